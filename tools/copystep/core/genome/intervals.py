"""Sets of regions, and how bins lie in them."""

import bisect
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from copystep.core.genome.contigs import Genome
from copystep.core.genome.positions import contig_slices, genome_positions, widths


def merge(regions: pd.DataFrame, touching: bool = True) -> pd.DataFrame:
    """Join sorted regions that overlap and, if `touching`, those that abut."""
    regions = regions[widths(regions) > 0]
    start, end = genome_positions(regions, "start"), genome_positions(regions, "end")
    first = np.ones(len(regions), bool)
    first[1:] = start[1:] >= np.maximum.accumulate(end)[:-1] + touching
    merged = {name: regions[name].array[first] for name in ("chrom", "start")}
    ends = np.maximum.reduceat(regions["end"].to_numpy(), np.flatnonzero(first))
    return pd.DataFrame(merged | {"end": ends})


def integrate(bins: pd.DataFrame, regions: pd.DataFrame, per_base: np.ndarray | float = 1.0) -> np.ndarray:
    """For each bin, the sum over its bases of the value of disjoint, sorted regions."""
    if regions.empty:
        return np.zeros(len(bins))
    start = genome_positions(regions, "start")
    width = widths(regions)
    value = np.broadcast_to(per_base, len(regions))
    before = np.concatenate([[0], np.cumsum(width * value, dtype=np.float64)])

    def up_to(column: str) -> np.ndarray:
        position = genome_positions(bins, column)
        last = np.maximum(np.searchsorted(start, position, "right") - 1, 0)
        return before[last] + np.clip(position - start[last], 0, width[last]) * value[last]

    return up_to("end") - up_to("start")


def covered_share(bins: pd.DataFrame, regions: pd.DataFrame) -> np.ndarray:
    """The share of each bin that lies in any of the sorted regions."""
    return integrate(bins, merge(regions)) / widths(bins)


def in_pseudoautosomal(bins: pd.DataFrame, genome: Genome) -> np.ndarray:
    """Whether each bin's middle lies where X and Y are alike."""
    middle = bins["start"].to_numpy() + widths(bins) // 2
    inside = np.zeros(len(bins), bool)
    for contig, rows in contig_slices(bins):
        for start, end in genome.pseudoautosomal(contig):
            inside[rows] |= (middle[rows] >= start) & (middle[rows] < end)
    return inside


class Disjoint:
    """Intervals that are chosen one at a time, best first, and must not overlap."""

    def __init__(self) -> None:
        self.starts: list[float] = []
        self.ends: list[float] = []

    def overlapping(self, start: float, end: float) -> list[tuple[float, float]]:
        rows = slice(bisect.bisect_right(self.ends, start), bisect.bisect_left(self.starts, end))
        return list(zip(self.starts[rows], self.ends[rows], strict=True))

    def add(self, start: float, end: float) -> None:
        row = bisect.bisect_left(self.starts, start)
        self.starts.insert(row, start)
        self.ends.insert(row, end)


def overlap_pairs(left: pd.DataFrame, right: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The row in `left`, the row in sorted `right` and the shared bases of every overlap, in that order."""
    start, end = genome_positions(left, "start"), genome_positions(left, "end")
    right_start, right_end = genome_positions(right, "start"), genome_positions(right, "end")
    first = np.searchsorted(np.maximum.accumulate(right_end), start, "right")
    count = np.maximum(np.searchsorted(right_start, end) - first, 0)
    rows = np.repeat(np.arange(len(left)), count)
    others = np.arange(count.sum()) + np.repeat(first - (np.cumsum(count) - count), count)
    shared = np.minimum(end[rows], right_end[others]) - np.maximum(start[rows], right_start[others])
    return rows[shared > 0], others[shared > 0], shared[shared > 0]


def overlaps_by_row(left: pd.DataFrame, right: pd.DataFrame) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each row of `left`, the rows of `right` that it overlaps, and by how many bases."""
    rows, others, shared = overlap_pairs(left, right)
    for first, after in itertools.pairwise(np.searchsorted(rows, np.arange(len(left) + 1))):
        yield others[first:after], shared[first:after]


def mean_over(spans: pd.DataFrame, segments: pd.DataFrame, column: str) -> np.ndarray:
    """For each span, the mean of a column over the bases that segments cover. NaN if there are none."""
    segments = segments[segments[column].notna()]
    rows, others, shared = overlap_pairs(spans, segments)
    total = np.bincount(rows, shared * segments[column].to_numpy(float)[others], len(spans))
    bases = np.bincount(rows, shared, len(spans))
    return total / np.where(bases > 0, bases, np.nan)


class Spans(NamedTuple):
    """Sorted, disjoint intervals of places."""

    start: np.ndarray
    end: np.ndarray

    def take(self, rows: np.ndarray) -> Spans:
        return Spans(self.start[rows], self.end[rows])

    def overlaps(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """Whether each of some other intervals shares a base with these."""
        return np.searchsorted(self.start, end) > np.searchsorted(self.end, start, "right")

    def within(self, other: Spans) -> Spans:
        """The parts that lie in `other`, each still an interval of its own."""
        edges = np.union1d(np.concatenate(self), np.concatenate(other))
        start, end = edges[:-1], edges[1:]
        return Spans(start, end).take(self.overlaps(start, end) & other.overlaps(start, end))
