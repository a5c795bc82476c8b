"""Makes bins of targets that are too narrow to hold a fragment's midpoint, or that overlap like tiles."""

import numpy as np

from copystep.core.genome.intervals import Spans
from copystep.core.genome.positions import MAX_POSITION
from copystep.core.tables.grids import NARROW_TARGET
from copystep.count.bins.grid import add_runs

REACH = 100  # a fragment whose midpoint is this near most likely covers the target
SHORTEST_PIECE = 200  # about a fragment, so that one bait's yield falls in few pieces
BY_MIDPOINT = ("reads", "ambiguous", "mapq")


def cut_tiles(merged: Spans, starts: np.ndarray) -> Spans:
    """Cut runs of overlapping rows where rows start, or one lost exon would be lost in its gene's mean."""
    owner = np.searchsorted(merged.start, starts, "right") - 1
    room = np.minimum(starts - merged.start[owner], merged.end[owner] - starts) >= SHORTEST_PIECE
    cuts = [-SHORTEST_PIECE]
    for start in starts[room].tolist():
        if start - cuts[-1] >= SHORTEST_PIECE:
            cuts.append(start)
    inner = np.array(cuts[1:], np.int64)
    return Spans(np.union1d(merged.start, inner), np.union1d(merged.end, inner))


def catchments(targets: Spans) -> Spans:
    """Where each target's midpoints may lie. Only lone, narrow ones reach out, up to half way to the next."""
    start, end = targets
    reach = REACH * ((end - start < NARROW_TARGET) & ~np.isin(start, end) & ~np.isin(end, start))
    halves = (start[1:] - end[:-1]) // 2
    before = np.minimum(np.append(REACH, halves), start % MAX_POSITION)
    return Spans(start - np.minimum(reach, before), end + np.minimum(reach, np.append(halves, REACH)))


def with_flanks(targets: Spans) -> Spans:
    """The targets, and as bins of their own the rest of their catchments."""
    wide = catchments(targets)
    edges = np.union1d(np.concatenate(targets), np.concatenate(wide))
    return Spans(edges[:-1], edges[1:]).take(wide.overlaps(edges[:-1], edges[1:]))


def without_flanks(targets: Spans, bins: Spans, sums: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Fragments in the flanks count for the target. Its depth is its own."""
    first, own = (np.searchsorted(bins.start, spans.start) for spans in (catchments(targets), targets))
    return {
        name: add_runs(values, first) if name in BY_MIDPOINT else values[own] for name, values in sums.items()
    }
