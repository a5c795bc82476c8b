"""GC bias at several scales, fitted to differences between neighbouring windows.

A step in copy number touches few such differences and a GC wave touches them all, so a robust fit
learns the waves without learning the sample's own gains and losses.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from copystep.core.runtime.jit import kernel
from copystep.core.stats.noise import dispersion, running_mean, window_sums

WIDEST_WINDOW = 5_000_000
FEWEST_WINDOWS = 32
PAIRS_PER_WIDTH = 20_000
ROUNDS = 6
OUTLIER_SCORE = 4.7  # Tukey's biweight


class Curve:
    """A piecewise linear effect of one covariate on the log of the expected count."""

    def __init__(self, values: np.ndarray, knots: int, effect_sd: float, bend_sd: float) -> None:
        low, high = np.quantile(values[:: 1 + len(values) // 100_000], [0.0005, 0.9995])
        scaled = (values - low) * ((knots - 1) / max(high - low, 1e-3))
        self.place = np.clip(scaled, 0, knots - 1.001).astype(np.float32)
        self.knots = knots
        bends = np.diff(np.eye(knots), 2, axis=0)
        self.penalty = np.eye(knots) / effect_sd**2 + bends.T @ bends / bend_sd**2


def gc_bias(bins: pd.DataFrame) -> np.ndarray:
    widest = min(len(bins) / FEWEST_WINDOWS, WIDEST_WINDOW / (bins["end"] - bins["start"]).median())
    gc = bins["gc"].to_numpy()
    curves = [Curve(gc, 14, effect_sd=1.0, bend_sd=0.08)]
    reach = 1
    while 2 * reach + 1 <= max(widest, 3):
        curves.append(Curve(running_mean(gc, reach), 6, effect_sd=0.3 if reach < 4 else 0.1, bend_sd=0.03))
        reach = 3 * reach + 1
    return fit_curves(bins, curves + mappability_curves(bins), widest)


def mappability_curves(bins: pd.DataFrame) -> list[Curve]:
    if "mappability" not in bins:
        return []
    return [Curve(bins["mappability"].to_numpy(), 6, effect_sd=1.0, bend_sd=0.1)]


def mappability_bias(bins: pd.DataFrame) -> np.ndarray:
    """For methods that know only GC: how the count falls with a mappability track."""
    return fit_curves(bins, mappability_curves(bins), 4)


def fit_curves(bins: pd.DataFrame, curves: list[Curve], widest: float) -> np.ndarray:
    observed, exposure = bins["observed"].to_numpy(), bins["expected"].to_numpy()
    if len(bins) < FEWEST_WINDOWS or not curves:
        return np.ones(len(bins))
    # The knots of all the curves are numbered in one series.
    offsets = np.cumsum([0] + [curve.knots for curve in curves]).tolist()
    places = np.stack([curve.place + first for curve, first in zip(curves, offsets, strict=False)])
    penalty = np.zeros((offsets[-1], offsets[-1]))
    for curve, first in zip(curves, offsets, strict=False):
        penalty[first : first + curve.knots, first : first + curve.knots] = curve.penalty
    scales = list(window_pairs(observed, exposure, places, offsets[-1], widest))
    effects, bias = np.zeros(offsets[-1]), np.ones(len(bins))
    for round_number in range(ROUNDS):
        curvature, slope = penalty.copy(), -penalty @ effects
        expected = exposure * bias
        for count, left, design in scales:
            residual, weight = pair_residuals(count, expected, left, robust=round_number > 0)
            root = np.sqrt(weight).astype(np.float32)
            weighted = design * root[:, None]
            curvature += weighted.T @ weighted
            slope += (residual * root).astype(np.float32) @ weighted
            expected = window_sums(expected, 2)
        effects += np.linalg.solve(curvature, slope)
        bias = np.exp(total_effect(places, effects))
    return bias / np.median(bias)


def window_pairs(
    observed: np.ndarray, exposure: np.ndarray, places: np.ndarray, knots: int, widest: float
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For windows of 1, 2, 4 ... bins: their counts, the left one of each pair to fit, and the design.

    A row of the design has each knot's mean pull in the left window, less that in the next.
    """
    sizes, pulls = exposure, None
    for power in range(int(np.log2(max(widest, 1))) + 1):
        width, step = 2**power, 1 + len(sizes) // PAIRS_PER_WIDTH
        left = np.arange(0, len(sizes) - 1, step)
        if step > 1:
            here, beside = (
                knot_pulls(places, knots, exposure, windows, width) / sizes[windows, None].astype(np.float32)
                for windows in (left, left + 1)
            )
        else:  # once all windows are in use, the wider ones are their sums
            if pulls is None:
                pulls = knot_pulls(places, knots, exposure, np.arange(len(sizes)), width)
            means = pulls / sizes[:, None].astype(np.float32)
            here, beside, pulls = means[:-1], means[1:], window_sums(pulls, 2)
        yield observed, left, here - beside
        observed, sizes = window_sums(observed, 2), window_sums(sizes, 2)


def pair_residuals(
    observed: np.ndarray, expected: np.ndarray, left: np.ndarray, robust: bool
) -> tuple[np.ndarray, np.ndarray]:
    """How much higher each window stands than the next, in logs, and how far to trust that."""
    total = np.maximum(observed[left] + observed[left + 1], 1e-9)
    share = expected[left] / (expected[left] + expected[left + 1])
    information = total * share * (1 - share)
    residual = (observed[left] - total * share) / information
    # A huge amplification must not outvote the rest of the genome by its count alone.
    information = np.minimum(information, 4 * np.median(information))
    score = residual * np.sqrt(information)
    spread = max(dispersion(np.where(total > 1e-9, score, np.nan)), 1e-6)
    limit = OUTLIER_SCORE * (1 if robust else 3)
    return residual, information / spread * np.square(np.maximum(1 - score**2 / (spread * limit**2), 0))


@kernel
def knot_pulls(
    places: np.ndarray, knots: int, exposure: np.ndarray, windows: np.ndarray, width: int
) -> np.ndarray:
    """For each of some windows of `width` bins, the exposure that rests on each knot."""
    pulls = np.zeros((len(windows), knots), np.float32)
    for row in range(len(windows)):
        for i in range(windows[row] * width, (windows[row] + 1) * width):
            for curve in range(len(places)):
                knot = int(places[curve, i])
                upper = (places[curve, i] - knot) * exposure[i]
                pulls[row, knot] += exposure[i] - upper
                pulls[row, knot + 1] += upper
    return pulls


@kernel
def total_effect(places: np.ndarray, effects: np.ndarray) -> np.ndarray:
    total = np.zeros(places.shape[1])
    for i in range(len(total)):
        for curve in range(len(places)):
            knot = int(places[curve, i])
            total[i] += effects[knot] + (places[curve, i] - knot) * (effects[knot + 1] - effects[knot])
    return total
