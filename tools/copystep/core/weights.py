"""How much each bin can be trusted, learned from the sample's own scatter."""

import numpy as np

from copystep.core.noise import LOWEST_VARIANCE, dispersion, neighbour_scores

FEWEST_BINS_TO_SPLIT = 1000
DEEP_BIN = 30


def ratio_variance(observed: np.ndarray, expected: np.ndarray, poisson: bool) -> np.ndarray:
    """Variance of a neutral bin's ratio: counting noise, plus a floor if deep bins show one.

    With `poisson`, the counts are of independent fragments and cannot be quieter than that.
    """
    scores = neighbour_scores(observed, expected)
    overall = dispersion(scores)
    size = 2 / (1 / expected[:-1] + 1 / expected[1:])
    counting, floor = overall, 0.0
    if len(scores) >= FEWEST_BINS_TO_SPLIT:
        low, middle, high = np.quantile(size, [0.25, 0.5, 0.75])
        # Only uneven bins, such as exons, can tell the two kinds of noise apart.
        if high > 2 * low and middle > DEEP_BIN:
            small, large = size < middle, size >= middle
            rise = dispersion(scores[large]) - dispersion(scores[small])
            floor = float(np.clip(rise / (high - low), 0, 0.9 * overall / middle))
            counting = overall - floor * middle
    return np.maximum(max(counting, float(poisson)) / expected + floor, LOWEST_VARIANCE)
