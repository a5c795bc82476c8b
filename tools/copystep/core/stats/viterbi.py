"""The best path through states when any change of state has a price."""

import math

import numpy as np

from copystep.core.runtime.jit import kernel


def steady_path(fit: np.ndarray, switch_cost: float) -> np.ndarray:
    """The best path when every change has the same price."""
    return best_path(fit, np.full(len(fit), switch_cost), np.zeros(fit.shape[1]))


@kernel
def best_path(fit: np.ndarray, switch_cost: np.ndarray, entry: np.ndarray) -> np.ndarray:
    """`fit[t, k]` is a log likelihood. Entering state k at step t scores `entry[k] - switch_cost[t]`.

    Where the cost is NaN, as at a new contig, the path starts afresh.
    """
    steps, states = fit.shape
    came_from = np.empty((steps, states), np.int16)
    score = np.full(states, -np.inf)
    leader, lead = 0, 0.0
    for t in range(steps):
        base = lead - switch_cost[t]
        if math.isnan(base):
            score[:], base = -np.inf, 0.0
        for k in range(states):
            switched = base + entry[k]
            came_from[t, k] = k if score[k] >= switched else leader
            score[k] = max(score[k], switched) + fit[t, k]
        for k in range(states):
            if k == 0 or score[k] > lead:
                leader, lead = k, score[k]
    path = np.empty(steps, np.int64)
    for t in range(steps - 1, -1, -1):
        path[t] = leader
        leader = came_from[t, leader]
    return path
