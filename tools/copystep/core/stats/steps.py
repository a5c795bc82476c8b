"""Steps in a short profile of windows, for the checks that come before a sample is segmented."""

import itertools

import numpy as np

from copystep.core.stats.noise import clipped_variance

STEP_Z = 5.0


def level_starts(values: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """The first window of each run of one level. `weight` is an inverse variance."""
    total, held = (np.append(0, np.cumsum(column)) for column in (values * weight, weight))
    inside = held - held[:, None]
    excess = total - total[:, None] - inside * total[-1] / held[-1]
    proper = (inside > 0) & (inside < held[-1] * (1 - 1e-9))
    gain = np.square(excess) / np.where(proper, inside * (1 - inside / held[-1]), np.inf)
    first, after = np.unravel_index(gain.argmax(), gain.shape)
    if not gain[first, after] > STEP_Z**2:
        return np.zeros(1, np.int64)
    parts = itertools.pairwise(sorted({0, int(first), int(after), len(values)}))
    return np.concatenate([low + level_starts(values[low:high], weight[low:high]) for low, high in parts])


def window_sd(values: np.ndarray) -> float:
    """From neighbours, so that steps do not inflate it."""
    return float(np.sqrt(clipped_variance(np.diff(values)) / 2))
