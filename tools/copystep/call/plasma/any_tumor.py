"""Whether a sample's arms spread further than a healthy person's do."""

import numpy as np

from copystep.call.plasma.healthy import SPREADS, Healthy, larger_of
from copystep.core.genome.runs import changes

IS_TUMORS = (SPREADS > 0.002) & (SPREADS < 0.2)
TUMOR_PRIOR = np.where(IS_TUMORS, -np.log(IS_TUMORS.sum()), -np.inf)
# Part of one chromosome may be off in anyone: from a fetus, a clone in the blood or an artefact.
ODD_ONE, ODD_SIZE = 0.1, 0.05
DRAWS = 5000


def p_value_of_spread(healthy: Healthy) -> float:
    """The share of simulated healthy samples whose odds of a tumor are as high as this one's."""
    rng = np.random.default_rng(0)
    spread = np.searchsorted(np.cumsum(np.exp(healthy.log_prior)), (np.arange(DRAWS) + 0.5) / DRAWS)
    squares = healthy.variance[spread] * np.square(rng.standard_normal((DRAWS, len(healthy.scores))))
    fits = -0.5 * (np.log(healthy.variance).sum(axis=1) + squares @ (1 / healthy.variance.T))
    own = log_odds(healthy.log_likelihood + odd_one_gain(healthy), healthy)
    return float(np.count_nonzero(log_odds(fits, healthy) >= own) + 1) / (DRAWS + 1)


def log_odds(fits: np.ndarray, healthy: Healthy) -> np.ndarray:
    priors = np.exp([larger_of(healthy.log_prior, TUMOR_PRIOR), healthy.log_prior])
    tumor, none = np.log(priors @ np.exp(fits - fits.max(axis=-1, keepdims=True)).T + 1e-300)
    return tumor - none


def odd_one_gain(healthy: Healthy) -> np.ndarray:
    """What the log likelihood of each spread gains if one run of windows may be off."""
    contig, arm = healthy.windows.contig, healthy.windows.arm
    first, last = np.nonzero(np.triu(contig[:, None] == contig))
    odd = (first[:, None] <= np.arange(len(arm))) & (np.arange(len(arm)) <= last[:, None])
    # Whole arms and chromosomes are as likely as all the other runs together.
    is_whole = np.isin(first, changes(arm)) & np.isin((last + 1) % len(arm), changes(arm))
    chance = ODD_ONE * (is_whole / is_whole.sum() + 1 / len(odd)) / 2
    size, variance = healthy.regress(odd)
    wider = variance + ODD_SIZE**2
    gain = (size**2 / variance - size**2 / wider + np.log(variance / wider)) / 2
    return np.logaddexp(np.log(1 - ODD_ONE), np.logaddexp.reduce(gain + np.log(chance), axis=1))
