"""A long read is evidence wherever it aligns, and none inside its own gaps, so it counts by its bases.

Bases are counted in units of one read's length. Such a count is never noisier than a Poisson count of the
same mean, and is as noisy over stretches much longer than a read.
"""

import numpy as np

from copystep.core.genome.intervals import Spans
from copystep.core.runtime.jit import kernel
from copystep.count.alignments.records import ALIGNED, LONG, ON_REFERENCE, SUPPLEMENTARY, uint32_at
from copystep.count.bins import grid

BY_BASES = ("long_reads", "long_ambiguous", "long_mapq")
COVER = np.dtype([(name, np.int64) for name in (*BY_BASES, "bases")])  # the last is of supplementary pieces
FINEST_BIN = 500  # the shortest event that is called


@kernel
def add_cover(
    data: np.ndarray,
    records: np.ndarray,
    unwanted: int,
    min_mapq: int,
    edges: np.ndarray,
    cells: np.ndarray,
    lengths: np.ndarray,
) -> bool:
    """Add long reads' aligned bases, and say if any read was split. `lengths` sums them and their squares."""
    any_split = False
    for record in records:
        if not record.flag & LONG or record.flag & unwanted & ~SUPPLEMENTARY:
            continue
        place, total, is_sure = record.start, 0, record.mapq >= min_mapq
        cell = np.searchsorted(edges, place, "right") - 1
        for operation in range(record.operations):
            word = uint32_at(data, record.cigar + 4 * operation)
            low, place = place, place + (word >> 4) * (ON_REFERENCE >> (word & 15) & 1)
            while ALIGNED >> (word & 15) & 1 and low < min(place, record.limit):
                while low >= edges[cell + 1]:
                    cell += 1
                bases = min(place, record.limit, edges[cell + 1]) - low
                cells[cell].long_reads += bases * is_sure
                cells[cell].long_ambiguous += bases * (not is_sure)
                cells[cell].long_mapq += bases * record.mapq
                low, total = low + bases, total + bases
        lengths[0] += total
        lengths[1] += total * total
        any_split |= record.flag & SUPPLEMENTARY != 0
    return any_split


def add_copies(bins: Spans, sums: dict[str, np.ndarray], copied: np.ndarray) -> None:
    """Add the bases that reads hold as insertions: rows of a start, an end, its copies, and their MAPQ."""
    for start, end, copies, mapq in copied:
        rows = slice(np.searchsorted(bins.end, start, "right"), np.searchsorted(bins.start, end))
        bases = np.minimum(bins.end[rows], end) - np.maximum(bins.start[rows], start)
        for name, each in (("bases", copies), ("long_reads", copies), ("long_mapq", mapq)):
            sums[name][rows] += bases * each


def is_deep(bins: Spans, sums: dict[str, np.ndarray]) -> bool:
    """A shallow sample's bins are far wider than its reads, and there each read is best counted once."""
    depth = np.rint(sums["long_reads"] / (bins.end - bins.start)).astype(np.int64)
    return grid.typical_fragments(depth) >= grid.FRAGMENTS_IN_SMALL_BIN


def in_read_lengths(
    bins: Spans, cover: dict[str, np.ndarray], read_length: int, on_targets: bool
) -> dict[str, np.ndarray]:
    """A target stands for the bases around it too, as far as its reads reach and no other is nearer."""
    gaps = np.minimum(bins.start[1:] - bins.end[:-1], read_length) * on_targets
    beside = (np.append(0, gaps) + np.append(gaps, 0)) / 2
    scale = (1 + beside / (bins.end - bins.start)) / read_length
    return {name.removeprefix("long_"): bases * scale for name, bases in cover.items()}
