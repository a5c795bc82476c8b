"""Lays out the bins, and chooses their size from the depth."""

from pathlib import Path

import numpy as np

from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome
from copystep.core.genome.intervals import Spans
from copystep.core.genome.positions import MAX_POSITION
from copystep.core.runtime.jit import kernel
from copystep.core.tables.grids import LADDER
from copystep.core.tables.whole_sample import WINDOW
from copystep.count.alignments.records import UNPLACED

MAX_AUTOMATIC_BINS = 6_500_000
MAX_BINS = 40_000_000
SMALL_BIN, FRAGMENTS_IN_SMALL_BIN, FRAGMENTS_IN_LARGE_BIN = 1000, 5, 30
PILE_UP = 1000  # no bin weighs more, so that mitochondria cannot make a shallow sample look deep


NOWHERE = Spans(*np.empty((2, 0), np.int64))


def whole_genome(genome: Genome) -> Spans:
    lengths = np.array(list(genome.lengths.values()), np.int64)
    start = np.arange(len(lengths)) * MAX_POSITION
    return Spans(start, start + lengths).take(lengths > 0)


def with_surroundings(path: Path, bins: Spans, regions: Spans, genome: Genome) -> Spans:
    """The bins, which lie in `regions`, and coarse ones over the rest of the genome."""
    between = Spans(np.append(0, regions.end), np.append(regions.start, UNPLACED))
    rest = tile(path, whole_genome(genome).within(between), WINDOW)
    return Spans(np.sort(np.append(bins.start, rest.start)), np.sort(np.append(bins.end, rest.end)))


def grid_steps(spans: Spans, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Where each span's first bin would start on its contig's grid, and how many bins it has."""
    origin = spans.start - spans.start % MAX_POSITION % size
    return origin, -((origin - spans.end) // size)


def lay_bins(path: Path, spans: Spans, origin: np.ndarray, bins: np.ndarray, size: int) -> Spans:
    """Steps of `size` from each origin. A span's first and last bin reach exactly to its ends."""
    if bins.sum() > MAX_BINS:
        cause = f"bins of {size:,} bp would number {bins.sum():,}, over the limit of {MAX_BINS:,}"
        raise DataError(path, cause, "give a larger --bin-size, or --regions")
    first = np.cumsum(bins) - bins
    start = np.arange(0, bins.sum() * size, size)
    start += (origin - first * size).repeat(bins)
    end = start + size
    start[first], end[first + bins - 1] = spans
    return Spans(start, end)


def tile(path: Path, spans: Spans, size: int) -> Spans:
    return lay_bins(path, spans, *grid_steps(spans, size), size)


def tile_between(path: Path, spans: Spans, cuts: np.ndarray, size: int) -> Spans:
    """CNV-PCC's bins: tiled from each cut, with the remainder joining the last bin before the next."""
    cuts = np.unique(cuts)
    cuts = cuts[spans.overlaps(cuts, cuts + 1)]
    owner = np.searchsorted(spans.start, cuts, "right") - 1
    before = np.maximum(np.concatenate([[0], cuts])[:-1], spans.start[owner])
    cuts = cuts[np.minimum(cuts - before, spans.end[owner] - cuts) >= size // 2]
    pieces = Spans(np.union1d(spans.start, cuts), np.union1d(spans.end, cuts))
    return lay_bins(path, pieces, pieces.start, np.maximum((pieces.end - pieces.start) // size, 1), size)


def finest_size(spans: Spans) -> int:
    return next(
        (size for size in LADDER if grid_steps(spans, size)[1].sum() <= MAX_AUTOMATIC_BINS), LADDER[-1]
    )


def cell_edges(bins: Spans) -> tuple[np.ndarray, np.ndarray]:
    """Edges that cut all places into cells, and which of those cells are the bins."""
    gaps = np.flatnonzero(np.append(bins.start[1:] != bins.end[:-1], True))
    rows = np.concatenate([[0], gaps + 1, [len(bins.start)]])
    edges = np.insert(bins.start, rows, np.concatenate([[-1], bins.end[gaps], [UNPLACED]]))
    return edges, np.insert(np.ones(len(bins.start), bool), rows[:-1], False)


@kernel
def group_starts(start: np.ndarray, end: np.ndarray, size: int) -> np.ndarray:
    """The first row of each run of adjacent bins that make one bin of a coarser grid."""
    first, runs, limit = np.empty(len(start), np.int64), 0, 0
    for row in range(len(start)):
        if not row or start[row] >= limit or start[row] != end[row - 1]:
            first[runs], runs = row, runs + 1
            limit = start[row] - start[row] % MAX_POSITION % size + size
    return first[:runs]


def typical_fragments(reads: np.ndarray) -> int:
    """The median, over fragments, of how many others share the bin.

    For evenly spread reads this is the mean of a bin, and in a slice of a genome it describes the slice.
    """
    bins = np.bincount(np.minimum(reads, PILE_UP))
    fragments = np.cumsum(bins * np.arange(len(bins)))
    return int(np.searchsorted(fragments, fragments[-1] / 2)) - 1


def choose_size(bins: Spans, reads: np.ndarray, size: int) -> int:
    """The smallest size on the ladder, from that of `bins` up, at which a typical bin holds enough."""
    for wider in LADDER[LADDER.index(size) + 1 :]:
        if typical_fragments(reads) >= (
            FRAGMENTS_IN_SMALL_BIN if size <= SMALL_BIN else FRAGMENTS_IN_LARGE_BIN
        ):
            break
        bins, sums = coarsen(bins, {"reads": reads}, wider)
        size, reads = wider, sums["reads"]
    return size


@kernel
def add_runs(values: np.ndarray, first: np.ndarray) -> np.ndarray:
    """As np.add.reduceat, which is slow on millions of short runs."""
    sums = np.zeros(len(first), values.dtype)
    for run, row in enumerate(first):
        for value in values[row : first[run + 1] if run + 1 < len(first) else len(values)]:
            sums[run] += value
    return sums


def coarsen(bins: Spans, sums: dict[str, np.ndarray], size: int) -> tuple[Spans, dict[str, np.ndarray]]:
    """Merge bins into those of a grid in which they nest. `sums` is emptied on the way."""
    first = group_starts(*bins, size)
    merged = {name: add_runs(sums.pop(name), first) for name in list(sums)}
    return Spans(bins.start[first], bins.end[np.append(first[1:], len(bins.end)) - 1]), merged
