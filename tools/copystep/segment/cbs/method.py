"""Circular binary segmentation (Olshen et al. 2004; Venkatraman and Olshen 2007), with weights."""

import itertools
import math

import numpy as np
import pandas as pd

from copystep.core.genome.positions import contig_slices
from copystep.core.genome.runs import divide, run_means, segments_from_starts, usable_bins
from copystep.core.runtime.threads import map_threads
from copystep.core.stats.draws import stream
from copystep.core.stats.noise import LOWEST_RATIO
from copystep.core.tables.table import Table
from copystep.segment.cbs.arcs import best_arc, is_constant, running_sum, standardised
from copystep.segment.cbs.options import CbsOptions
from copystep.segment.cbs.outliers import noise_sd, pruned, smoothed, without_small_steps
from copystep.segment.cbs.permutations import (
    arc_is_significant,
    around,
    edge_is_significant,
    long_arc_tail,
    stopping_boundary,
)

HOPELESS_T, SURE_T, SURE_SIZE = 0.1, 7.0, 10
LONGEST_FULL_TEST, WIDEST_PERMUTED_ARC = 200, 25


def segment(ratios: Table, *, options: CbsOptions) -> pd.DataFrame:
    bins = usable_bins(ratios.frame)
    values, weight = prepared(bins, options.cbs_scale, options.cbs_smooth, options)
    return mean_segments(
        bins, segment_starts(bins, values, weight, options), values, weight, options.cbs_scale
    )


def prepared(
    bins: pd.DataFrame, column: str, smooth: bool, options: CbsOptions
) -> tuple[np.ndarray, np.ndarray]:
    """The values to segment, and their weights."""
    values = bins[column].to_numpy(np.float64, copy=True)
    if smooth:
        sd = noise_sd(values)
        values = np.concatenate([smoothed(values[rows], sd) for _, rows in contig_slices(bins)])
    weight = bins["weight"].to_numpy(np.float64, copy=True)
    return values, np.ones(len(bins)) if options.cbs_unweighted else weight


def mean_segments(
    bins: pd.DataFrame, first: np.ndarray, values: np.ndarray, weight: np.ndarray, column: str
) -> pd.DataFrame:
    means = run_means(values, weight, first)
    return segments_from_starts(bins, first, means if column == "log2" else np.log2(means.clip(LOWEST_RATIO)))


def segment_starts(
    bins: pd.DataFrame, values: np.ndarray, weight: np.ndarray, options: CbsOptions
) -> np.ndarray:
    """The first row of each segment in the genome."""
    smallest_step = options.cbs_undo_sd * noise_sd(values)

    def contig_starts(rows: slice) -> np.ndarray:
        first = change_points(values[rows], weight[rows], options)
        if options.cbs_undo == "sd":
            first = without_small_steps(values[rows], first, smallest_step)
        elif options.cbs_undo == "prune":
            first = pruned(values[rows], first, options.cbs_undo_prune)
        return rows.start + first

    return np.concatenate(
        map_threads(contig_starts, [rows for _, rows in contig_slices(bins)], options.threads)
    )


def change_points(values: np.ndarray, weight: np.ndarray, options: CbsOptions) -> np.ndarray:
    """The first row of each segment of one contig."""
    starts, waiting = [], [(0, len(values))]
    while waiting:
        start, end = waiting.pop()
        cuts = significant_cuts(values[start:end], weight[start:end], options, start)
        if cuts:
            edges = [start, *(start + cut for cut in cuts), end]
            waiting += itertools.pairwise(edges)
        else:
            starts.append(start)
    return np.sort(starts)


def significant_cuts(values: np.ndarray, weight: np.ndarray, options: CbsOptions, offset: int) -> list[int]:
    """Where to cut one stretch: at neither, one or both ends of its best arc."""
    size = len(values)
    if size < 2 * options.cbs_min_width or is_constant(values):
        return []
    values, weight = standardised(values, weight)
    between, i, j = best_arc(values, weight, options.cbs_min_width)
    if not arc_passes(values, weight, between, j - i, options, stream(options.seed, offset, size)):
        return []
    if i == 0 or j == size:
        return [i or j]
    boundary = boundary_for(options.cbs_alpha, options)

    def edge_passes(start: int, cut: int, end: int) -> bool:
        if min(cut - start, end - cut) == 1 or is_constant(values[start:end]):
            return False
        counter = stream(options.seed, offset, size, cut)
        return edge_is_significant(
            *standardised(values[start:end], weight[start:end]), cut - start, boundary, counter
        )

    return [cut for start, cut, end in ((0, i, j), (i, j, size)) if edge_passes(start, cut, end)]


def arc_passes(
    values: np.ndarray,
    weight: np.ndarray,
    between: float,
    width: int,
    options: CbsOptions,
    counter: np.uint64,
) -> bool:
    """The hybrid test: in a long stretch, only the short arcs are permuted."""
    size = len(values)
    statistic = math.sqrt((size - 2) * between / max(size - between, 1e-12))
    if statistic <= HOPELESS_T:
        return False
    if statistic >= SURE_T and min(width, size - width) >= SURE_SIZE:
        return True
    alpha, widest = options.cbs_alpha, size // 2
    if size > LONGEST_FULL_TEST:
        widest = WIDEST_PERMUTED_ARC
        weights = running_sum(around(weight, widest))
        alpha -= long_arc_tail(statistic, size, (weights[widest + 1 :] - weights[:size]).min() / size)
        if alpha < 0:
            return False
    widths = (options.cbs_min_width, widest)
    return arc_is_significant(values, weight, between, widths, boundary_for(alpha, options), counter)


def boundary_for(alpha: float, options: CbsOptions) -> np.ndarray:
    return stopping_boundary(int(alpha * options.cbs_permutations + 1e-9), options.cbs_permutations)


def segment_in_pieces(ratios: Table, *, options: CbsOptions, piece_length: int) -> pd.DataFrame:
    """CNV-PCC's two stages: CBS over the genome, then each segment into pieces of equal length."""
    bins = usable_bins(ratios.frame)
    values, weight = prepared(bins, "ratio", True, options)
    after_gaps = 1 + np.flatnonzero(bins["start"].to_numpy()[1:] > bins["end"].to_numpy()[:-1])
    first = np.union1d(segment_starts(bins, values, weight, options), after_gaps)
    return mean_segments(bins, divide(bins, first, piece_length), bins["ratio"].to_numpy(), weight, "ratio")
