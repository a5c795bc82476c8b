"""Merges a batch's calls into sites."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from copystep.core.genome.contigs import Genome
from copystep.core.genome.positions import MAX_POSITION, chrom_column, genome_positions
from copystep.core.genome.runs import changes, contig_codes, run_numbers

ENDS = ("start", "start_low", "start_high", "end", "end_low", "end_high")
WIDEST_BREAK = 0.25  # of the shorter of two calls that are pieces of one variant
# Repeats and masks blur an end in windows by up to so many intervals, and this share of the length.
BLURRED_INTERVALS, BLURRED_SHARE = 3, 0.3
MICROHOMOLOGY = 20


class Spans(NamedTuple):
    """Each end is three rows: its genome position, and the bounds of its interval."""

    start: np.ndarray
    end: np.ndarray
    on_targets: np.ndarray

    def take(self, rows: np.ndarray | list[int]) -> Spans:
        return Spans(*(part[..., rows] for part in self))

    def typical(self) -> Spans:
        """Each of its ends is one that a call has, so that on targets it lies on a target's edge."""
        middle = len(self.on_targets) // 2
        start, end, on_targets = (np.sort(part, axis=-1) for part in self)
        return Spans(start[:, [-1 - middle]], end[:, [middle]], on_targets[[middle]])

    def are_alike(self, other: Spans) -> np.ndarray:
        shorter = np.minimum(self.end[0] - self.start[0], other.end[0] - other.start[0])
        alike = (
            2 * (np.minimum(self.end[0], other.end[0]) - np.maximum(self.start[0], other.start[0])) > shorter
        )
        for (own, low, high), (theirs, their_low, their_high) in zip(self[:2], other[:2], strict=True):
            # An interval always reaches the next target. It goes past it only if the call is unsure of it.
            is_within = ((low < theirs) & (theirs < high)) | ((their_low < own) & (own < their_high))
            blur = np.minimum(
                BLURRED_INTERVALS * (high - low + their_high - their_low), BLURRED_SHARE * shorter
            )
            blur = np.where(self.on_targets & other.on_targets, 0, blur)
            alike &= is_within | (abs(own - theirs) <= blur + MICROHOMOLOGY)
        return alike


def bounds_of(spans: pd.DataFrame) -> dict[str, np.ndarray]:
    """The ENDS. One with no interval is exact."""
    given = spans.reindex(columns=ENDS).to_numpy(np.float64)
    return dict(
        zip(
            ENDS,
            np.where(np.isnan(given), given[:, [0, 0, 0, 3, 3, 3]], given).T.astype(np.int64),
            strict=True,
        )
    )


def merge_calls(calls: pd.DataFrame, genome: Genome) -> tuple[pd.DataFrame, np.ndarray]:
    """The sites in genome order, and each call's row among them. A `member`'s calls are in genome order."""
    offset = genome_positions(calls, "start") - calls["start"].to_numpy()
    ends = calls[list(ENDS)].to_numpy(np.int64).T + offset
    variant, first, last = join_pieces(calls)
    spans = Spans(ends[:3, first], ends[3:, last], calls["on_targets"].to_numpy(bool)[first])
    found, site = gather(spans, calls["doubt"].to_numpy(float)[first])
    order = np.lexsort((found[3], found[0]))
    contig = found[0, order] // MAX_POSITION
    sites = pd.DataFrame({"chrom": chrom_column(contig, genome)})
    sites[list(ENDS)] = (found[:, order] - contig * MAX_POSITION).T
    return sites.assign(name=".", type=""), np.argsort(order)[site[variant]]


def join_pieces(calls: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each call's variant, and each variant's first and last call.

    Among calls that nearly touch, those of the commonest copy number are one. Others lie within or beside it.
    """
    start, end = calls["start"].to_numpy(), calls["end"].to_numpy()
    is_exact = calls["is_joined"].to_numpy(bool)
    is_apart = start - np.roll(end, 1) > WIDEST_BREAK * np.minimum(end - start, np.roll(end - start, 1))
    breaks = np.cumsum(is_apart | is_exact | np.roll(is_exact, 1))
    keys = calls["member"].to_numpy(), contig_codes(calls), calls["is_gain"].to_numpy(), breaks
    chain, rows = run_numbers(changes(*keys), len(calls)), pd.Series(np.arange(len(calls)))
    state = [chain, calls["copy_number"].fillna(-1).to_numpy(), calls["is_mosaic"].to_numpy()]
    bases = pd.Series(end - start).groupby(state).transform("sum")
    is_main = bases == bases.groupby(chain).transform("max")
    leader = rows.groupby(state).transform("min").where(is_main, rows)
    first, variant = np.unique(leader.to_numpy(), return_inverse=True)
    return variant, first, rows.groupby(variant).max().to_numpy()


def gather(spans: Spans, doubt: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ENDS of each site, and each span's site. The commonest ends found sites first."""
    start, end = spans.start[0], spans.end[0]
    repeats = pd.Series(start).groupby([start, end]).transform("size").to_numpy()
    by_start = np.argsort(start, kind="stable")
    # The spans that are like one start within it, or within its interval or a share of its length before it.
    reach = np.minimum(spans.start[1], start - 2 * (end - start))
    first, after = np.searchsorted(start[by_start], (reach, end))
    site, found = np.full(len(start), -1), list[np.ndarray]()
    for seed in np.lexsort((end, start, doubt, -repeats)):
        if site[seed] < 0:
            near = by_start[first[seed] : after[seed]]
            near = near[site[near] < 0]
            others = spans.take(near)
            alike = others.are_alike(spans.take([seed]))
            alike |= others.are_alike(others.take(alike).typical())
            site[near[alike]] = len(found)
            found.append(np.concatenate(others.take(alike).typical()[:2]).ravel())
    return np.array(found, np.int64).reshape(-1, len(ENDS)).T, site
