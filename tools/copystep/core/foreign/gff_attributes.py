"""Finds a value in the last column of GTF or GFF3, at a tenth of the cost of a regular expression."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from copystep.core.runtime.jit import kernel

SPACE, SEMICOLON, QUOTE = b' ;"'


def values_of(cells: pa.Array, keys: str) -> pa.Array:
    """What follows the first key in each cell, or an empty text. `keys` are such as "ID=|gene_id "."""
    _, offsets, text = cells.buffers()
    edges = np.frombuffer(offsets, np.int32)[cells.offset : cells.offset + len(cells) + 1].astype(np.int64)
    padded = np.array(keys.split("|"), "S")[:, None].view(np.uint8)
    bounds = find_values(np.frombuffer(memoryview(text).toreadonly(), np.uint8), edges, padded)
    with_gaps = pa.StringArray.from_buffers(2 * len(cells), pa.py_buffer(bounds), text)
    return pc.utf8_trim(with_gaps.take(np.arange(0, len(with_gaps), 2)), '" ')


@kernel
def find_values(text: np.ndarray, edges: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The start and end of each value in turn, and then the end of the last cell."""
    bounds = np.full(2 * len(edges) - 1, edges[-1], np.int32)
    for row in range(len(edges) - 1):
        at, stop, found = edges[row], edges[row + 1], 0
        while at < stop and not found:
            while at < stop and text[at] == SPACE:
                at += 1
            for key in range(len(keys)):
                size = 0
                while size < min(keys.shape[1], stop - at) and 0 < keys[key, size] == text[at + size]:
                    size += 1
                if size == keys.shape[1] or not keys[key, size]:
                    found = size
            at += found
            while not found and at < stop:
                at += 1
                if text[at - 1] == SEMICOLON:
                    break
        while at < stop and text[at] == SPACE:
            at += 1
        end = at + 1
        is_quoted = at < stop and text[at] == QUOTE
        while is_quoted and end < stop and text[end] != QUOTE:
            end += 1
        if not (is_quoted and end < stop):
            end = at
            while end < stop and text[end] != SEMICOLON:
                end += 1
        bounds[2 * row], bounds[2 * row + 1] = at, end
    return bounds
