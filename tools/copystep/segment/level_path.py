"""The likeliest path through the shifting level model, in time linear in bins and in levels."""

import numpy as np

from copystep.core.jit import kernel


@kernel
def likeliest_levels(
    values: np.ndarray, variance: np.ndarray, levels: np.ndarray, log_prior: np.ndarray, shift: np.ndarray
) -> np.ndarray:
    """The state at each bin. `values` is bins by samples, NaN where missing; `levels` is samples by states.

    Before bin t, with chance `shift[t]`, the state is drawn anew from the prior. A draw does not depend on
    the state it leaves, so it always comes from the best one, and each bin need only remember that state
    and where its run began.
    """
    bins, states = len(values), len(log_prior)
    score, began = np.zeros(states), np.zeros(states, np.int64)
    stay, arrive = np.empty(states), np.empty(states)
    best_state, best_began = np.empty(bins, np.int32), np.empty(bins, np.int64)
    prior = np.exp(log_prior)
    best, chance = 0.0, -1.0
    for t in range(bins):
        if t > 0:
            if shift[t] != chance:
                chance = shift[t]
                for k in range(states):
                    stay[k] = np.log(1 - chance + chance * prior[k])
                    arrive[k] = np.log(chance) + log_prior[k]
            for k in range(states):
                stayed, arrived = score[k] - best + stay[k], arrive[k]
                began[k] = t if arrived > stayed else began[k]
                score[k] = max(stayed, arrived)
        for sample in range(len(variance)):
            value, scale = values[t, sample], 0.5 / variance[sample]
            if not np.isnan(value):
                for k in range(states):
                    score[k] -= scale * (value - levels[sample, k]) ** 2
        winner, best = 0, score[0]
        for k in range(1, states):
            if score[k] > best:
                winner, best = k, score[k]
        best_state[t], best_began[t] = winner, began[winner]
    path = np.empty(bins, np.int32)
    end = bins
    while end > 0:
        start = best_began[end - 1]
        path[start:end] = best_state[end - 1]
        end = start
    return path
