"""A reference's G, C and N content, counted once, from which any sample's bins get their exact shares.

Each contig is cut into cells every TILE bases, and also at the ends of targets and regions.
"""

import itertools
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.foreign.fasta import OwnName, Shares, as_shares, read_matched, tally_bases
from copystep.core.genome.contigs import bare_name
from copystep.core.genome.positions import contig_slices
from copystep.core.runtime.reuse import reused
from copystep.core.tables.table import Table
from copystep.count.frames import FrameReader, FrameWriter

MAGIC, FORMAT_VERSION = b"CSGC", 1
TILE = 100
NO_CUTS = np.empty(0, "<i8")


def write_composition(
    file: FrameWriter, sequence: Iterable[tuple[str, memoryview]], beds: list[pd.DataFrame]
) -> None:
    cuts = cuts_of(beds)
    file.put_json({"format": FORMAT_VERSION})
    for name, pieces in itertools.groupby(sequence, lambda piece: piece[0]):
        own = cuts.get(bare_name(name), NO_CUTS)
        length, cells = count_cells((text for _, text in pieces), own)
        file.put_json([name, length])
        file.put_array(own)
        file.put_array(cells)
    file.put_json(None)


def cuts_of(beds: list[pd.DataFrame]) -> dict[str, np.ndarray]:
    """By contig, the ends of the rows that lie off the tiling."""
    cuts: dict[str, np.ndarray] = {}
    for frame in beds:
        positions = frame[["start", "end"]].to_numpy()
        for contig, rows in contig_slices(frame):
            ends, name = positions[rows].ravel(), bare_name(contig)
            cuts[name] = np.union1d(cuts.get(name, NO_CUTS), ends[ends % TILE > 0])
    return cuts


def count_cells(pieces: Iterable[memoryview], cuts: np.ndarray) -> tuple[int, np.ndarray]:
    """A contig's length, and two rows of a byte for each cell: its G and C, and its A, C, G and T."""
    position, done, unfinished = 0, [], np.zeros((2, 1))
    for text in pieces:
        edges = np.arange(position - position % TILE, position + len(text) + TILE + 1, TILE)
        between = cuts[slice(*np.searchsorted(cuts, edges[[0, -1]]))]
        edges = np.insert(edges, np.searchsorted(edges, between), between)
        edges = edges[np.searchsorted(edges, position, "right") - 1 :]
        edges.flags.writeable = False  # as the kernel was compiled for
        sums = np.zeros((2, len(edges) - 1))
        sums[:, :1] = unfinished
        position = tally_bases(np.frombuffer(text, np.uint8), position, edges[:-1], edges[1:], *sums)
        finished = np.searchsorted(edges[1:], position, "right")
        done.append(sums[:, :finished].astype(np.uint8))
        unfinished = sums[:, finished : finished + 1]
    return position, np.concatenate([*done, unfinished.astype(np.uint8)], axis=1)


def stored_contigs(file: FrameReader) -> Iterator[tuple[str, int, np.ndarray, np.ndarray]]:
    if not file.has_more() or file.rest[: len(MAGIC)].tobytes() != MAGIC:
        raise DataError(file.path, "this is not a base composition", "make one with copystep composition")
    file.take(len(MAGIC))
    if (version := file.take_json()["format"]) != FORMAT_VERSION:
        cause = f"its format version is {version}, and this release reads {FORMAT_VERSION}"
        raise DataError(file.path, cause, "upgrade copystep")
    for name, length in iter(file.take_json, None):
        cuts = file.take_array(NO_CUTS.dtype)
        cells = length // TILE + np.searchsorted(cuts, length, "right") + 1
        yield name, length, cuts, file.take_array(np.uint8).reshape(2, cells)
    if file.has_more():
        raise ValueError("data after the last contig")


@reused(Table.grid_identity)
def stored_shares(path: Path, bins: Table) -> Shares | None:
    """None if a bin ends inside a cell."""
    lengths, sums = read_matched(bins.genome, partial(stored_bases, path, bins))
    return None if sums is None else as_shares(path, bins, lengths, *sums)


def stored_bases(path: Path, bins: Table, own_name: OwnName) -> tuple[dict[str, int], np.ndarray | None]:
    rows_of = dict(contig_slices(bins.frame))
    ends = [bins.frame[name].to_numpy() for name in ("start", "end")]
    sums, lengths, file = np.zeros((2, len(bins.frame))), {}, FrameReader(path)
    fits = True
    with file.checking():
        for name, length, cuts, cells in stored_contigs(file):
            lengths[name] = length
            if (rows := rows_of.get(own_name(name))) is None:
                continue
            places = np.stack([column[rows] for column in ends])
            if not np.isin(places[(places % TILE > 0) & (places < length)], cuts).all():
                fits = False
                continue
            cell = np.where(places < length, places // TILE + cuts.searchsorted(places, "right"), -1)
            for total, values in zip(sums, cells, strict=True):
                before = np.zeros(len(values) + 1, np.int64)
                np.cumsum(values, out=before[1:])
                total[rows] = before[cell[1]] - before[cell[0]]
    return lengths, sums if fits else None
