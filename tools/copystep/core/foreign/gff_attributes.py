"""Finds a value in the last column of GTF or GFF3, at a fraction of the cost of a regular expression."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

SPACE, SEMICOLON, QUOTE = b' ;"'
HEAD_BYTES = 80  # most rows are exons, which name their transcript this early


def values_of(cells: pa.Array, keys: str) -> pa.Array:
    """What follows the first key in each cell, or an empty text. `keys` are such as "ID=|gene_id "."""
    cells = cells.view(pa.binary())
    values, is_closed = search(pc.binary_slice(cells, 0, HEAD_BYTES), keys)
    is_open = ~is_closed & (pc.binary_length(cells).to_numpy() > HEAD_BYTES)
    if is_open.any():
        values = pc.replace_with_mask(values, is_open, search(cells.filter(is_open), keys)[0])
    return pc.utf8_trim(values.view(pa.string()), '" ')


def search(cells: pa.Array, keys: str) -> tuple[pa.Array, np.ndarray]:
    """The values, and which of them end in their closing quote or semicolon."""
    _, offsets, buffer = cells.buffers()
    edges = np.frombuffer(offsets, np.int32)[cells.offset : cells.offset + len(cells) + 1].astype(np.int64)
    text, stop = np.frombuffer(buffer, np.uint8)[: edges[-1]], edges[1:]
    if not len(text):
        return cells, np.zeros(len(cells), bool)
    semicolons, quotes = (np.append(np.flatnonzero(text == mark), len(text)) for mark in (SEMICOLON, QUOTE))
    fields = past_spaces(text, np.concatenate([edges[:-1], semicolons + 1]))
    start = stop
    for key in keys.encode().split(b"|"):
        found = np.append(np.sort(holding(text, fields, key)), len(text))
        start = np.minimum(start, following(found, edges[:-1]) + len(key))
    start = np.minimum(past_spaces(text, start), stop)
    semicolon = following(semicolons, start)
    closing = np.where(text.take(start, mode="clip") == QUOTE, following(quotes, start + 1), semicolon)
    end = np.where(closing < stop, closing, np.minimum(semicolon, stop))
    bounds = np.append(np.column_stack([start, end]), len(text)).astype(np.int32)
    with_gaps = pa.Array.from_buffers(pa.binary(), 2 * len(cells), [None, pa.py_buffer(bounds), buffer])
    return with_gaps.take(np.arange(0, len(with_gaps), 2)), closing < stop


def following(marks: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The first mark at or after each place, or else the last one."""
    return marks.take(np.searchsorted(marks, places), mode="clip")


def holding(text: np.ndarray, places: np.ndarray, key: bytes) -> np.ndarray:
    for at, letter in enumerate(key):
        places = places[text.take(places + at, mode="clip") == letter]
    return places


def past_spaces(text: np.ndarray, places: np.ndarray) -> np.ndarray:
    places = places + (text.take(places, mode="clip") == SPACE)
    further = (text.take(places, mode="clip") == SPACE) & (places < len(text))
    if further.any():  # rare, and this search is slow
        places[further] = following(np.append(np.flatnonzero(text != SPACE), len(text)), places[further])
    return places
