"""Stretches that have no reads, though the controls have some."""

import numpy as np
import pandas as pd

from copystep.core.genome.runs import contig_edges
from copystep.core.stats.viterbi import best_path

STRAY, ONE_COPY = 0.02, 0.5
EDGE_COST = 6.0
MANY_STRETCHES, MANY_BINS = 5, 0.02


def runs_that_pay(gain: np.ndarray, bins: pd.DataFrame, edge_cost: float) -> np.ndarray:
    """Rows (first, after) of the runs, each on one contig, whose `gain` is worth their two edges."""
    edges, cost = contig_edges(bins), np.full(len(gain), edge_cost)
    cost[edges[:-1]] = np.nan
    fit = np.column_stack([np.zeros(len(gain)), gain])
    fit[np.append(edges[:-1], edges[1:] - 1), 1] -= edge_cost / 2
    inside = best_path(fit, cost, np.zeros(2)) == 1
    joined = np.append(inside[1:] & inside[:-1] & ~np.isnan(cost[1:]), False)
    return np.column_stack(
        [np.flatnonzero(inside & ~np.roll(joined, 1)), np.flatnonzero(inside & ~joined) + 1]
    )


def emptied(observed: np.ndarray, expected: np.ndarray, bins: pd.DataFrame) -> np.ndarray:
    """Rows (first, after) of the runs that are far more like no copy than one."""
    if not len(bins):
        return np.zeros((0, 2), np.int64)
    gain = expected * (ONE_COPY - STRAY) - np.nan_to_num(observed) * np.log(ONE_COPY / STRAY)
    return runs_that_pay(gain, bins, EDGE_COST)


def are_too_many(runs: np.ndarray, bins: int) -> bool:
    """Whether no person lacks so much."""
    return len(runs) >= MANY_STRETCHES and np.diff(runs).sum() >= MANY_BINS * bins
