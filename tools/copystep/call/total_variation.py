"""Total-variation denoising, solved exactly in linear time by dynamic programming (Johnson 2013)."""

import numpy as np

from copystep.core.jit import kernel


@kernel
def denoised(values: np.ndarray, penalty: float) -> np.ndarray:
    """The x that minimises sum((values - x) ** 2) / 2 + penalty * sum(abs(diff(x))).

    The least cost so far, as a function of the latest x, has a piecewise linear derivative. Each step clips
    it to [-penalty, penalty]. Where it is clipped bounds that x, given the next one.
    """
    size = len(values)
    if penalty == 0:
        return values.copy()
    # Knots from `left` to `right`, each with what it adds to the derivative's slope and intercept.
    knot, slope, intercept = np.empty(2 * size), np.empty(2 * size), np.empty(2 * size)
    left, right = size, size - 1
    low, high = np.empty(size), np.empty(size)
    for index in range(size):
        tail, bound = penalty if index else 0.0, penalty if index < size - 1 else 0.0
        a, b = 1.0, -values[index] - tail
        while left <= right and a * knot[left] + b < -bound:
            a, b, left = a + slope[left], b + intercept[left], left + 1
        low[index] = (-bound - b) / a
        c, d = 1.0, -values[index] + tail
        while left <= right and c * knot[right] + d > bound:
            c, d, right = c - slope[right], d - intercept[right], right - 1
        high[index] = (bound - d) / c
        left, right = left - 1, right + 1
        knot[left], slope[left], intercept[left] = low[index], a, b + bound
        knot[right], slope[right], intercept[right] = high[index], -c, bound - d
    result = low.copy()
    for index in range(size - 2, -1, -1):
        result[index] = min(max(result[index + 1], low[index]), high[index])
    return result
