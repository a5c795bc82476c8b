"""Robust measures of noise that copy number changes do not inflate."""

import math

import numpy as np

LN2 = math.log(2)
MAD_TO_SD = 1.4826
CLIP = 3.0
VARIANCE_KEPT_BY_CLIP = 0.9733  # of a normal distribution cut at three standard deviations
LOWEST_VARIANCE = 1e-6  # keeps noiseless test profiles from having infinite weight
FEWEST_BINS_TO_SPLIT = 1000
DEEP_BIN = 30
LOWEST_RATIO = 2.0**-8


def quantile(values: np.ndarray, share: float) -> float:
    """As NumPy's of at least one value, in a fifth of the time: it selects quickly only for a single rank."""
    rank, beyond = divmod(share * (len(values) - 1), 1)
    parted = np.partition(values, rank := int(rank))
    low, high = parted[rank], parted[min(rank + 1, len(values) - 1) :].min()
    return float(low * (1 - beyond) + high * beyond if beyond and low != high else np.minimum(low, high))


def median(values: np.ndarray) -> float:
    return quantile(values, 0.5)


def clipped_variance(values: np.ndarray) -> float:
    """The variance about zero of values that are mostly normal, leaving out those that are not."""
    squares = np.square(values)
    if not len(squares):
        return 0.0
    # Small counts tie so often that the median can be zero, so the start is the upper quartile.
    variance = quantile(squares, 0.75) / 1.3233
    for _ in range(8):
        before = variance
        variance = float(squares[squares <= CLIP**2 * variance].mean()) / VARIANCE_KEPT_BY_CLIP
        if variance == before:
            break
    return variance


def noise_weights(ratio: np.ndarray) -> np.ndarray:
    """Inverse variance of a neutral bin's ratio, from the differences between neighbours."""
    known = ratio[np.isfinite(ratio)]
    level = (known[1:] + known[:-1]) / 2
    steps = np.diff(known)[level > 0] / np.sqrt(2 * level[level > 0])
    return np.full(len(ratio), 1 / max(clipped_variance(steps), LOWEST_VARIANCE))


def window_sums(values: np.ndarray, width: int) -> np.ndarray:
    """Sums over consecutive whole windows of `width` values."""
    values = values[: len(values) // width * width]
    if width == 2:  # many times faster than summing rows of two
        return values[::2] + values[1::2]
    return values.reshape(-1, width, *values.shape[1:]).sum(axis=1)


def neighbour_scores(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """How each count differs from the next, scaled to variance 1 under Poisson noise at any copy number.

    NaN where both are empty.
    """
    cross = observed[:-1] * expected[1:] - observed[1:] * expected[:-1]
    variance = expected[:-1] * expected[1:] * (observed[:-1] + observed[1:])
    return cross / np.sqrt(np.where(variance > 0, variance, np.nan))


def dispersion(scores: np.ndarray) -> float:
    """The variance of neighbour scores: 1 for Poisson counts."""
    known = scores[np.isfinite(scores)]
    return clipped_variance(known[:: 1 + len(known) // 200_000])


def modal_ratio(observed: np.ndarray, expected: np.ndarray) -> float:
    """The ratio of the commonest copy number near the median, to a precision that the median lacks."""
    wanted = 4000 * len(expected) / max(observed.sum(), 1e-9)  # windows with under 2% of counting noise
    width = max(1, int(min(max(wanted, len(expected) / 5000), len(expected) / 50)))
    ratio = window_sums(observed, width) / window_sums(expected, width)
    level = float(np.quantile(ratio, 0.5, method="nearest"))
    reach = 2 * math.sqrt(clipped_variance(np.diff(ratio)) / 2)
    if level == 0 or reach == 0:
        return level
    for _ in range(30):
        before, weight = level, np.exp(-0.5 * np.square((ratio - level) / reach))
        level = float((ratio * weight).sum() / weight.sum())
        if level == before:
            break
    return level


def running_sum(values: np.ndarray, reach: int) -> np.ndarray:
    """For each value, the sum of those within `reach` places of it."""
    total, after = np.zeros(len(values) + 2 * reach + 1), len(values) + reach + 1
    np.cumsum(values, dtype=np.float64, out=total[reach + 1 : after])
    total[after:] = total[after - 1]
    return total[2 * reach + 1 :] - total[: len(values)]


def running_mean(values: np.ndarray, reach: int) -> np.ndarray:
    count, lacking = np.full(len(values), 2.0 * reach + 1), np.arange(reach, 0, -1)[: len(values)]
    count[:reach] -= lacking
    count[::-1][:reach] -= lacking
    return running_sum(values, reach) / count


def ratio_variance(observed: np.ndarray, expected: np.ndarray, poisson: bool) -> np.ndarray:
    """Variance of a neutral bin's ratio: counting noise, plus a floor if deep bins show one.

    With `poisson`, the counts are of independent fragments and cannot be quieter than that.
    """
    scores = neighbour_scores(observed, expected)
    overall = dispersion(scores)
    size = 2 / (1 / expected[:-1] + 1 / expected[1:])
    counting, floor = overall, 0.0
    if len(scores) >= FEWEST_BINS_TO_SPLIT:
        low, middle, high = (quantile(size, share) for share in (0.25, 0.5, 0.75))
        # Only uneven bins, such as exons, can tell the two kinds of noise apart.
        if high > 2 * low and middle > DEEP_BIN:
            small, large = size < middle, size >= middle
            rise = dispersion(scores[large]) - dispersion(scores[small])
            floor = float(np.clip(rise / (high - low), 0, 0.9 * overall / middle))
            counting = overall - floor * middle
    return np.maximum(max(counting, float(poisson)) / expected + floor, LOWEST_VARIANCE)
