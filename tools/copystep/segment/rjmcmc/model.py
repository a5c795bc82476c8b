"""CONY's model: the priors that it takes from the data, and the likelihood of a region."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from copystep.core.genome.runs import run_means
from copystep.core.runtime.jit import kernel
from copystep.core.stats.noise import clipped_variance

SHAPE = 5.0
HALF_A_COPY = 0.25  # the floor of a ratio, or a few thin windows would outweigh many full ones
LOWEST_PRIOR = 1e-4
LOWEST_LOG_VARIANCE = 1e-4
SHARED_READS_REACH = 2000  # bases, beyond which two windows hold no fragment in common
FEWEST_BLOCKS, CENTRING_BLOCK = 100, 200
MOST_WINDOWS_FOR_PRIOR = 1_000_000


class Section(NamedTuple):
    """All that a chain needs. State k is copy number k + 1."""

    sizes: np.ndarray  # running sums of the windows' worth, then of the signal and its square, weighted by it
    sums: np.ndarray
    squares: np.ndarray
    mean: np.ndarray  # by state: the normal and inverse-gamma priors of a region's mean and variance
    beta: np.ndarray
    kappa: float
    follows: np.ndarray  # the Dirichlet prior of the state after each state; its last row is for the first
    log_break_odds: float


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
    def of(
        cls, signal: np.ndarray, weight: np.ndarray, states: int, width: float, break_chance: float
    ) -> Priors:
        """From the logarithm of depth in the autosomes' windows, and their weights of at most 1."""
        centre = float(np.median(block_means(signal, weight, CENTRING_BLOCK)[0]))
        reach = math.ceil(SHARED_READS_REACH / width)
        lag = reach if len(signal) > 10 * reach else 1
        spread = max(clipped_variance(signal[lag:] - signal[:-lag]) / 2, LOWEST_LOG_VARIANCE)
        # Depth is log-normal, and both its mean and its variance grow in step with the copy number.
        copies = np.arange(1, states + 1)
        variance = np.log1p(2 * np.expm1(spread) / copies)
        mean = spread / 2 + np.log(copies / 2) - variance / 2
        mean, variance = floored(mean, variance, math.log(HALF_A_COPY) - centre)
        sample = signal[:: len(signal) // MOST_WINDOWS_FOR_PRIOR + 1] - centre
        nearest = log_densities(sample, mean, variance).argmax(axis=1)
        share = np.maximum(np.bincount(nearest, minlength=states) / len(sample), LOWEST_PRIOR)
        means, weights = block_means(signal, weight, 2 * reach)
        observed = clipped_variance(np.diff(means) / np.sqrt(1 / weights[1:] + 1 / weights[:-1]))
        return cls(centre, mean, variance, share / share.sum(), spread / max(observed, spread), break_chance)

    def section(self, signal: np.ndarray, worth: np.ndarray) -> Section:
        centred = signal - self.centre
        sizes, sums, squares = (np.append(0, np.cumsum(worth * centred**power)) for power in range(3))
        # Equal for all states: one with a looser mean would take in any region that fits no state well.
        kappa = max(sizes[-1] / len(self.share), 1.0)
        beta = (SHAPE - 1) * self.variance * kappa / (kappa + 1)
        others = np.where(np.eye(len(self.share), dtype=bool), 0, self.share)
        follows = np.vstack([others / others.sum(axis=1, keepdims=True), self.share])
        odds = math.log(self.break_chance / (1 - self.break_chance))
        return Section(sizes, sums, squares, self.mean, beta, kappa, follows, odds)


def log_densities(centred: np.ndarray, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    return -0.5 * ((centred[:, None] - mean) ** 2 / variance + np.log(variance))


def floored(mean: np.ndarray, variance: np.ndarray, floor: float) -> tuple[np.ndarray, np.ndarray]:
    """The states' moments once the signal has a floor. State 2's were measured with it, so they stay."""
    steps = np.linspace(-6, 6, 241)
    chance = np.exp(-(steps**2) / 2) / np.exp(-(steps**2) / 2).sum()
    values = np.maximum(mean[:, None] + np.sqrt(variance)[:, None] * steps, floor)
    lifted = values @ chance
    narrowed = np.maximum((values - lifted[:, None]) ** 2 @ chance, LOWEST_LOG_VARIANCE)
    return lifted - lifted[1] + mean[1], narrowed / narrowed[1] * variance[1]


def block_means(signal: np.ndarray, weight: np.ndarray, longest: int) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the weight of each block of windows."""
    first = np.arange(0, len(signal), int(np.clip(len(signal) // FEWEST_BLOCKS, 1, longest)))
    return run_means(signal, weight, first), np.add.reduceat(weight, first)


def borrowing[Function](compiled: Function) -> Function:
    """For a kernel that makes no array. Counting references to the chain's arrays would double its time."""
    compiled.targetoptions["_nrt"] = False  # type: ignore[attr-defined]
    return compiled


@borrowing
@kernel
def region_score(section: Section, start: int, end: int, state: int) -> float:
    """A region's log likelihood, its mean and variance integrated out, less a constant per window."""
    size, total = section.sizes[end] - section.sizes[start], section.sums[end] - section.sums[start]
    kappa, mean, beta = section.kappa, section.mean[state], section.beta[state]
    scatter = (
        kappa * mean**2
        + section.squares[end]
        - section.squares[start]
        - (kappa * mean + total) ** 2 / (kappa + size)
    )
    return (
        0.5 * math.log(kappa / (kappa + size))
        + math.lgamma(SHAPE + size / 2)
        - math.lgamma(SHAPE)
        + SHAPE * math.log(beta)
        - (SHAPE + size / 2) * math.log(beta + max(scatter, 0.0) / 2)
    )
