"""CONY's model: the priors that it takes from the data, and the likelihood of a region."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from copystep.core.jit import kernel
from copystep.core.noise import clipped_variance
from copystep.segment.levels import neutral_level

SHAPE = 5.0
LOWEST_PRIOR = 1e-4
LOWEST_LOG_VARIANCE = 1e-4
SHARED_READS_REACH = 2000  # bases, beyond which two windows hold no fragment in common
FEWEST_BLOCKS = 100
MOST_WINDOWS_FOR_PRIOR = 1_000_000


class Section(NamedTuple):
    """All that a chain needs. State k is copy number k + 1."""

    sums: np.ndarray  # running sums of the signal
    squares: np.ndarray
    mean: np.ndarray  # by state: the normal and inverse-gamma priors of a region's mean and variance
    kappa: np.ndarray
    beta: np.ndarray
    follows: np.ndarray  # the Dirichlet prior of the state after each state; its last row is for the first
    log_break_odds: float
    power: float  # tempers the likelihood


@dataclass(frozen=True)
class Priors:
    """`mean` is about `centre`. Windows that share reads are together worth `power` of their number."""

    centre: float
    mean: np.ndarray
    variance: np.ndarray
    share: np.ndarray
    power: float
    break_chance: float

    @classmethod
    def of(cls, signal: np.ndarray, states: int, width: float, break_chance: float) -> "Priors":
        """From the logarithm of depth in the autosomes' windows."""
        centre, reach = neutral_level(signal, np.mean), math.ceil(SHARED_READS_REACH / width)
        lag = reach if len(signal) > 10 * reach else 1
        spread = max(clipped_variance(signal[lag:] - signal[:-lag]) / 2, LOWEST_LOG_VARIANCE)
        # Depth is log-normal, and both its mean and its variance grow in step with the copy number.
        copies = np.arange(1, states + 1)
        variance = np.log1p(2 * np.expm1(spread) / copies)
        mean = spread / 2 + np.log(copies / 2) - variance / 2
        sample = signal[:: len(signal) // MOST_WINDOWS_FOR_PRIOR + 1] - centre
        nearest = log_densities(sample, mean, variance).argmax(axis=1)
        share = np.maximum(np.bincount(nearest, minlength=states) / len(sample), LOWEST_PRIOR)
        return cls(centre, mean, variance, share / share.sum(), worth(signal, spread, reach), break_chance)

    def section(self, signal: np.ndarray) -> Section:
        centred = np.append(0, signal - self.centre)
        kappa = np.maximum(self.share * len(signal), 1)
        beta = (SHAPE - 1) * self.variance * kappa / (kappa + 1)
        others = np.where(np.eye(len(kappa), dtype=bool), 0, self.share)
        follows = np.vstack([others / others.sum(axis=1, keepdims=True), self.share])
        odds = math.log(self.break_chance / (1 - self.break_chance))
        return Section(
            np.cumsum(centred), np.cumsum(centred**2), self.mean, kappa, beta, follows, odds, self.power
        )


def log_densities(centred: np.ndarray, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    return -0.5 * ((centred[:, None] - mean) ** 2 / variance + np.log(variance))


def worth(signal: np.ndarray, variance: float, reach: int) -> float:
    """The variance of a block's mean if its windows were independent, as a share of the true one."""
    size = min(2 * reach, len(signal) // FEWEST_BLOCKS)
    if size < 2:
        return 1.0
    means = signal[: len(signal) // size * size].reshape(-1, size).mean(axis=1)
    return variance / max(size * clipped_variance(np.diff(means)) / 2, variance)


@kernel
def region_score(section: Section, start: int, end: int, state: int) -> float:
    """A region's log likelihood, its mean and variance integrated out, less a constant per window."""
    size, total = end - start, section.sums[end] - section.sums[start]
    kappa, mean, beta = section.kappa[state], section.mean[state], section.beta[state]
    scatter = (
        kappa * mean**2
        + section.squares[end]
        - section.squares[start]
        - (kappa * mean + total) ** 2 / (kappa + size)
    )
    return section.power * (
        0.5 * math.log(kappa / (kappa + size))
        + math.lgamma(SHAPE + size / 2)
        - math.lgamma(SHAPE)
        + SHAPE * math.log(beta)
        - (SHAPE + size / 2) * math.log(beta + max(scatter, 0.0) / 2)
    )


@kernel
def best_path(scores: np.ndarray, switch: float) -> np.ndarray:
    """The path through rows of log scores that has the highest sum, less `switch` for each change."""
    rows, states = scores.shape
    total, stayed = np.zeros(states), np.empty((rows, states), np.bool_)
    leader = np.empty(rows + 1, np.int8)
    for row in range(rows):
        leader[row] = total.argmax()
        entry = total[leader[row]] - switch
        for state in range(states):
            stayed[row, state] = total[state] >= entry
            total[state] = max(total[state], entry) + scores[row, state]
    path, state = np.empty(rows, np.int8), total.argmax()
    for row in range(rows - 1, -1, -1):
        path[row] = state
        state = state if stayed[row, state] else leader[row]
    return path
