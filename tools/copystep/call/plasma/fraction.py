"""How much of an unknown tumor a sample can hold, over every path of copy numbers along its windows."""

import math
from typing import NamedTuple

import numpy as np

from copystep.call.plasma.healthy import SPREADS, Healthy
from copystep.core.genome.runs import changes
from copystep.core.runtime.jit import kernel

LOWEST, TRIALS = 0.002, 32
PER_SPREAD = (1.2, 12)  # the fractions that can give a spread of 1
STEPS = np.arange(-3, 5)  # copies beside the commonest number
MEAN_STEPS = np.linspace(-0.6, 0.6, 25)
NEW_ARM = 0.8  # the chance that the copy number is drawn anew after a centromere
MISFIT = 0.1  # of a copy
SUBCLONAL, OUTLIER = 0.1, 1e-3


class Kind(NamedTuple):
    """Of tumor. `further` is the odds of each further event, and `broken` the rate of steps in a window."""

    share: float
    common: int
    changed: float
    further: float
    broken: float


KINDS = (
    Kind(0.05, 2, 0.05, 0.1, 0.03),
    Kind(0.15, 2, 0.17, 0.1, 0.03),
    Kind(0.15, 2, 0.35, 0.1, 0.03),
    Kind(0.3, 2, 0.27, 0.25, 0.25),
    Kind(0.1, 2, 0.55, 0.2, 0.15),
    Kind(0.25, 4, 0.42, 0.25, 0.06),
)
QUIET = (Kind(1, 2, 1 / 6, 0.1, 0.25),)  # an upper limit must hold for a tumor that is hard to see


def fraction_quantiles(healthy: Healthy, tumors: tuple[Kind, ...]) -> np.ndarray:
    """The median and the ends of the 95% interval, from a prior that is even over the fractions."""
    windows, (change, variance) = healthy.windows, healthy.cleaned()
    change = change - np.average(change, weights=1 / windows.variance)
    spreads = SPREADS[healthy.log_likelihood > healthy.log_likelihood.max() - 3]
    lowest, highest = np.clip(spreads[[0, -1]] * PER_SPREAD, (LOWEST, 0.01), (0.3, 1))
    fractions = np.geomspace(lowest, highest, TRIALS)
    anew, length, fits = np.zeros(len(change)), np.clip(np.diff(windows.place, prepend=0), 1, 3), []
    anew[changes(windows.arm)], anew[changes(windows.contig)] = NEW_ARM, 1
    for common in sorted({kind.common for kind in tumors}):
        kinds = [kind for kind in tumors if kind.common == common]
        broken = -np.expm1(-np.outer(length, [kind.broken for kind in kinds]))
        steps = fractions[:, None] / (2 + fractions[:, None] * (common + MEAN_STEPS - 2))
        prior = np.array([step_chances(kind) for kind in kinds])
        fit = path_fits(change, variance, anew, broken, steps, prior)
        fits.append(np.logaddexp.reduce(fit, axis=2) + np.log([[kind.share] for kind in kinds]))
    fit = np.logaddexp.reduce(np.vstack(fits))
    chance = np.exp(fit - fit.max()) * fractions
    below = (np.cumsum(chance) - chance / 2) / chance.sum()
    return np.interp([0.5, 0.025, 0.975], below, fractions)


def step_chances(kind: Kind) -> np.ndarray:
    """A doubling makes the earlier steps two copies high. No long stretch has lost every copy."""
    events = np.maximum(abs(STEPS) + 1 - kind.common / 2, 1)
    odds = kind.further**events * (STEPS != 0) * (kind.common + STEPS > 0)
    return np.where(STEPS == 0, 1 - kind.changed, kind.changed * odds / odds.sum())


@kernel
def path_fits(
    change: np.ndarray,
    variance: np.ndarray,
    anew: np.ndarray,
    broken: np.ndarray,
    steps: np.ndarray,
    prior: np.ndarray,
) -> np.ndarray:
    """Log likelihood by kind, fraction and mean, by the forward algorithm. `steps` are a copy's ratio.

    The copy number is drawn `anew` before a window, or inside one that is `broken`, which then lies halfway.
    """
    fits, size = np.zeros((len(prior), *steps.shape)), len(STEPS)
    whole, halfway, before = np.zeros(size), np.zeros(2 * size - 1), np.zeros(size)
    for row, column in np.ndindex(steps.shape):
        step, state = steps[row, column], prior.copy()
        for i in range(len(change)):
            above = change[i] + MEAN_STEPS[column] * step
            for j in range(len(halfway)):
                halfway[j] = density(above - (STEPS[0] + j / 2) * step, variance[i] + step**2 / 12)
            for j, copies in enumerate(STEPS):
                whole[j] = density(above - copies * step, variance[i] + abs(copies) * (MISFIT * step) ** 2)
                if copies:
                    whole[j] += SUBCLONAL * (halfway[2 * j - np.sign(copies)] - whole[j])
            for kind in range(len(prior)):
                total = 0.0
                for j in range(size):
                    before[j] = state[kind, j] + anew[i] * (prior[kind, j] - state[kind, j])
                for j in range(size):
                    across = before[j] * (whole[j] - halfway[2 * j])
                    for k in range(size):
                        across += before[k] * halfway[j + k]
                    stays = before[j] * (whole[j] + OUTLIER)
                    state[kind, j] = stays + broken[i, kind] * (prior[kind, j] * across - stays)
                    total += state[kind, j]
                for j in range(size):
                    state[kind, j] /= total
                fits[kind, row, column] += math.log(total)
    return fits


@kernel
def density(miss: float, variance: float) -> float:
    return math.exp(-(miss**2) / variance / 2) / math.sqrt(variance) if miss**2 < 36 * variance else 0.0
