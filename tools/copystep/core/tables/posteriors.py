"""CONY's table of posteriors, which the rjmcmc segmenter writes and the bayes-factor caller reads.

Columns p0, p1 ... are the chances that a bin has that copy number. Neighbouring bins that agree in all of
them share a row. The header's `rjmcmc.prior` has the priors of p1 onwards.
"""

import numpy as np

from copystep.core.tables.cells import DECIMALS

MOST_STATES = 12
PSEUDOCOUNT = 10.0**-DECIMALS


def state_columns(states: int) -> list[str]:
    return [f"p{state}" for state in range(states + 1)]


def labels(
    posterior: np.ndarray, prior: np.ndarray, normal: np.ndarray | int, threshold: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's state and that state's Bayes factor against the normal one.

    The state is the likeliest of those that pass. It must also be likelier than the normal state, or a
    state with a tiny prior would pass on a few stray visits.
    """
    row = np.arange(len(posterior))
    prior = np.append(prior[0], prior)  # no copy is tested against one copy, and takes its prior
    odds = (posterior + PSEUDOCOUNT) / (posterior[row, normal] + PSEUDOCOUNT)[:, None]
    factor = odds * prior[2] / prior
    # Where the normal state is not 2, as on a male X, the two trade priors.
    factor[:, 2] = odds[:, 2] * prior[2] / prior[normal]
    passes = (odds > 1) & (factor > threshold)
    state = np.where(passes.any(axis=1), np.where(passes, posterior, 0).argmax(axis=1), normal)
    return state, factor[row, state]
