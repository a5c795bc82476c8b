"""CIRCNV's purity: losses of one copy and of two lower the depth by one and two times the purity."""

import numpy as np

FEWEST_TO_CLUSTER = 3
CLEARLY = 3.0  # standard errors
NEAR_TWO = (1.6, 2.5)
WHOLE_COPY_SLACK = 0.15


def two_means(values: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Which values are in the upper of the two clusters with the least squared error."""
    order = np.argsort(values, kind="stable")
    centred = values[order] - np.average(values, weights=weight)
    held, total = np.cumsum(weight[order])[:-1], np.cumsum(centred * weight[order])[:-1]
    between = total**2 / held + total**2 / np.cumsum(weight[order][::-1])[-2::-1]
    return values > values[order[between.argmax()]]


def copies_lost(drop: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """1 or 2 for each loss. `drop` is the mean number of copies lost per cell."""
    both = drop > 1 + np.maximum(WHOLE_COPY_SLACK, CLEARLY * np.sqrt(variance))
    upper = two_means(drop, 1 / variance) if len(drop) >= FEWEST_TO_CLUSTER else np.zeros(len(drop), bool)
    if upper.any():
        one, two = (np.average(drop[side], weights=1 / variance[side]) for side in (~upper, upper))
        error = np.sqrt(1 / (1 / variance[upper]).sum() + 1 / (1 / variance[~upper]).sum())
        # Two clusters are always found, so they count only if they look like one copy and two.
        if two - one > CLEARLY * error and NEAR_TWO[0] < two / one < NEAR_TWO[1]:
            both |= upper
    return 1 + both


def purity_of(drop: np.ndarray, variance: np.ndarray) -> float:
    lost = copies_lost(drop, variance)
    return float(min(np.average(drop / lost, weights=lost**2 / variance), 1))
