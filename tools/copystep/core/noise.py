"""Robust measures of noise that copy number changes do not inflate."""

import math

import numpy as np

LN2 = math.log(2)
MAD_TO_SD = 1.4826
CLIP = 3.0
VARIANCE_KEPT_BY_CLIP = 0.9733  # of a normal distribution cut at three standard deviations
LOWEST_VARIANCE = 1e-6  # keeps noiseless test profiles from having infinite weight


def clipped_variance(values: np.ndarray) -> float:
    """The variance about zero of values that are mostly normal, leaving out those that are not."""
    squares = np.square(values)
    if not len(squares):
        return 0.0
    # Small counts tie so often that the median can be zero, so the start is the upper quartile.
    variance = float(np.quantile(squares, 0.75)) / 1.3233
    for _ in range(8):
        variance = float(squares[squares <= CLIP**2 * variance].mean()) / VARIANCE_KEPT_BY_CLIP
    return variance


def noise_weights(ratio: np.ndarray) -> np.ndarray:
    """Inverse variance of a neutral bin's ratio, from the differences between neighbours."""
    known = ratio[np.isfinite(ratio)]
    level = (known[1:] + known[:-1]) / 2
    steps = np.diff(known)[level > 0] / np.sqrt(2 * level[level > 0])
    return np.full(len(ratio), 1 / max(clipped_variance(steps), LOWEST_VARIANCE))
