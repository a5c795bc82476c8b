"""How the windows of a healthy sample vary together, as the panel's held-out controls show it.

Beside each window's own noise there are the controls' patterns, and a `spread` of whole arms and their long
parts. A tumor that is not known looks like a larger spread.
"""

import itertools
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from copystep.call.plasma.windows import Windows

SPREADS = np.geomspace(2e-4, 0.5, 36)  # the SD of an arm's ratio
PART_LENGTH = 4  # in windows
PATTERN_SHARES = np.array([0, 0.1, 0.3, 1])
MOST_SCORED = 30
# Without controls, a spread is about this large, give or take this many e-folds.
USUAL_SPREAD, USUAL_RANGE = 0.004, 1.2
OWN_RANGES = (0.2, 0.5)  # the e-folds by which one sample's spread may differ from its laboratory's
WAVE_GROWTH, WAVE_RANGE = 3.0, 0.25  # the variance of arms for that of short waves, and its e-folds
NOISE_POWERS = (0, 0.5)  # it may be the same at any depth, or grow with a window's own noise


@dataclass(frozen=True)
class Healthy:
    """`log_prior` goes by spread, and `variance` by spread and axis. Along the `axes` nothing covaries."""

    windows: Windows
    log_prior: np.ndarray
    usual_spread: float
    patterns: np.ndarray
    axes: np.ndarray
    variance: np.ndarray

    @classmethod
    def of(cls, windows: Windows) -> Healthy:
        shape = spread_shape(windows)
        share, log_prior = learn_from_controls(windows, shape)
        usual = float(np.exp(np.exp(log_prior) @ np.log(SPREADS)))
        log_prior = with_own_waves(log_prior, windows.waves)
        patterns = np.sqrt(share) * patterns_of(windows.controls, windows.noise)
        # The 1 leaves the level of the whole sample free.
        axes, power = joint_axes(shape, np.diag(windows.variance) + patterns.T @ patterns + 1)
        return cls(windows, log_prior, usual, patterns, axes, 1 + np.outer(SPREADS**2, power))

    def without(self, change: np.ndarray) -> Healthy:
        return replace(self, windows=replace(self.windows, change=self.windows.change - change))

    @cached_property
    def scores(self) -> np.ndarray:
        return self.windows.change @ self.axes

    @cached_property
    def log_likelihood(self) -> np.ndarray:
        """Of each spread."""
        return -0.5 * (np.log(self.variance) + self.scores**2 / self.variance).sum(axis=1)

    def regress(self, signals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How much of each row of `signals` the sample holds, and the variance of that, by spread and row."""
        signals = signals @ self.axes
        precision = (1 / self.variance) @ np.square(signals).T + 1e-9
        return (self.scores / self.variance) @ signals.T / precision, 1 / precision

    def cleaned(self) -> tuple[np.ndarray, np.ndarray]:
        """The changes without the controls' patterns, and variances that allow for the controls' spread."""
        precise = self.axes @ (self.scores / self.variance[self.log_likelihood.argmax()])
        alike = spread_shape(self.windows).sum(axis=1)
        change = self.windows.change - self.patterns @ precise @ self.patterns
        return change, self.windows.variance + self.usual_spread**2 * alike


def spread_shape(windows: Windows) -> np.ndarray:
    """The correlation of windows. Half is of whole arms, and half fades along the chromosome."""
    near = np.exp(-abs(windows.place[:, None] - windows.place) / PART_LENGTH)
    return ((windows.arm[:, None] == windows.arm) + near * (windows.contig[:, None] == windows.contig)) / 2


def joint_axes(shape: np.ndarray, noise: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Columns along which `noise` has variance 1 and neither has covariance, and the variance of `shape`."""
    whiten = np.linalg.inv(np.linalg.cholesky(noise))
    power, axes = np.linalg.eigh(whiten @ shape @ whiten.T)
    return whiten.T @ axes, np.maximum(power, 0)


def patterns_of(controls: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """Rows whose products add up to the controls' covariance. Quiet controls count for more."""
    weight = 1 / noise / (1 / noise).sum()
    return np.sqrt(weight)[:, None] * (controls - weight @ controls)


def learn_from_controls(windows: Windows, shape: np.ndarray) -> tuple[float, np.ndarray]:
    """The share of the controls' covariance that recurs, and the log chance of each spread in a new sample.

    Both are judged by how well they foresee each control from the others.
    """
    axes, power = joint_axes(shape, np.diag(windows.variance) + 1)
    controls, noise = windows.controls @ axes, windows.noise
    fits = np.zeros((min(len(noise), MOST_SCORED), len(PATTERN_SHARES), len(SPREADS)))
    for row, fit in enumerate(fits):
        others = patterns_of(np.delete(controls, row, axis=0), np.delete(noise, row))
        variance = noise[row] + np.outer(SPREADS**2, power)
        strength, directions = np.linalg.eigh(others / variance[:, None] @ others.T)
        along = np.einsum("sk,skj->sj", controls[row] / variance @ others.T, directions)
        widened = 1 + PATTERN_SHARES[:, None, None] * strength
        explained = PATTERN_SHARES[:, None, None] * along**2 / widened - np.log(widened)
        fit[:] = (explained.sum(axis=2) - (np.log(variance) + controls[row] ** 2 / variance).sum(axis=1)) / 2
    return likeliest_prior(fits, noise[: len(fits)])


def likeliest_prior(fits: np.ndarray, noise: np.ndarray) -> tuple[float, np.ndarray]:
    """From log likelihoods by control, share and spread, summed over the ways in which samples may differ."""
    joint, priors = [], []
    for power, e_folds in itertools.product(NOISE_POWERS, OWN_RANGES):
        own = np.exp(log_bell(SPREADS[:, None] * noise[:, None, None] ** power, e_folds))
        each = np.exp(fits - fits.max(axis=(1, 2), keepdims=True)) @ own.transpose(0, 2, 1)
        joint.append(np.log(each + 1e-300).sum(axis=0) + log_bell(USUAL_SPREAD, USUAL_RANGE))
        priors.append(log_bell(SPREADS[:, None], e_folds))
    best = np.logaddexp.reduce(joint, axis=(0, 2)).argmax()
    prior = np.logaddexp.reduce(np.array(joint)[:, best, :, None] + priors, axis=(0, 1))
    return float(PATTERN_SHARES[best]), prior - np.logaddexp.reduce(prior)


def with_own_waves(log_prior: np.ndarray, waves: float) -> np.ndarray:
    """A library that is wavier than the controls over megabases is so over arms. The larger spread holds."""
    return larger_of(log_prior, log_bell(np.sqrt(WAVE_GROWTH * waves), WAVE_RANGE)) if waves else log_prior


def larger_of(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The log chances of the larger of two spreads, from those of each."""
    below = np.logaddexp.accumulate([one, other], axis=1)
    either = np.logaddexp(one + below[1], other + below[0])
    return either - np.logaddexp.reduce(either)


def log_bell(centre: np.ndarray | float, e_folds: float) -> np.ndarray:
    """Log chances of the spreads, along the last axis."""
    bell = -0.5 * np.square(np.log(SPREADS / centre) / e_folds)
    return bell - np.logaddexp.reduce(bell, axis=-1, keepdims=True)
