"""GC bias at several scales, fitted to differences between neighbouring windows.

A step in copy number touches few such differences and a GC wave touches them all, so a robust fit
learns the waves without learning the sample's own gains and losses.
"""

import numpy as np
import pandas as pd

from copystep.core.jit import kernel
from copystep.core.noise import dispersion, running_sum, window_sums
from copystep.core.options import Settings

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


def gc_bias(bins: pd.DataFrame, _settings: Settings) -> np.ndarray:
    widest = min(len(bins) / FEWEST_WINDOWS, WIDEST_WINDOW / (bins["end"] - bins["start"]).median())
    gc = bins["gc"].to_numpy()
    curves = [Curve(gc, 14, effect_sd=1.0, bend_sd=0.08)]
    reach = 1
    while 2 * reach + 1 <= max(widest, 3):
        smooth = running_sum(gc, reach) / running_sum(np.ones(len(gc)), reach)
        curves.append(Curve(smooth, 6, effect_sd=0.3 if reach < 4 else 0.1, bend_sd=0.03))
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
    widths = [2**power for power in range(int(np.log2(max(widest, 1))) + 1)]
    pairs = [np.arange(0, len(bins) // w - 1, 1 + len(bins) // w // PAIRS_PER_WIDTH) for w in widths]
    designs = [
        np.hstack([knot_differences(c.place, c.knots, exposure, left * width, width) for c in curves])
        for width, left in zip(widths, pairs, strict=True)
    ]
    offsets = np.cumsum([0] + [curve.knots for curve in curves])
    penalty = np.zeros((offsets[-1], offsets[-1]))
    for curve, first in zip(curves, offsets, strict=False):
        penalty[first : first + curve.knots, first : first + curve.knots] = curve.penalty
    counts = [window_sums(observed, width) for width in widths]
    effects, bias = np.zeros(offsets[-1]), np.ones(len(bins))
    for round_number in range(ROUNDS):
        curvature, slope = penalty.copy(), -penalty @ effects
        expected = exposure * bias
        for count, left, design in zip(counts, pairs, designs, strict=True):
            residual, weight = pair_residuals(count, expected, left, robust=round_number > 0)
            curvature += design.T @ (design * weight[:, None])
            slope += design.T @ (residual * weight)
            expected = expected[: len(expected) // 2 * 2 : 2] + expected[1::2]
        effects += np.linalg.solve(curvature, slope)
        log_bias = np.zeros(len(bins))
        for curve, first in zip(curves, offsets, strict=False):
            add_effect(log_bias, curve.place, effects[first : first + curve.knots])
        bias = np.exp(log_bias)
    return bias / np.median(bias)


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
def knot_differences(
    place: np.ndarray, knots: int, exposure: np.ndarray, firsts: np.ndarray, width: int
) -> np.ndarray:
    """For windows of `width` bins from `firsts`: each knot's mean pull there, less that in the next."""
    design = np.zeros((len(firsts), knots))
    for row in range(len(firsts)):
        for side in range(2):
            first = firsts[row] + side * width
            scale = (1 - 2 * side) / exposure[first : first + width].sum()
            for i in range(first, first + width):
                knot = int(place[i])
                upper = place[i] - knot
                design[row, knot] += (1 - upper) * exposure[i] * scale
                design[row, knot + 1] += upper * exposure[i] * scale
    return design


@kernel
def add_effect(total: np.ndarray, place: np.ndarray, effects: np.ndarray) -> None:
    for i in range(len(total)):
        knot = int(place[i])
        total[i] += effects[knot] + (place[i] - knot) * (effects[knot + 1] - effects[knot])
