"""Where a profile's neutral level lies."""

from collections.abc import Callable

import numpy as np

LONGEST_BLOCK = 100
FEWEST_BLOCKS = 50


def neutral_level(values: np.ndarray, average: Callable[..., np.ndarray]) -> float:
    """The median over blocks of their `average`, which gains and losses barely move."""
    size = int(np.clip(len(values) // FEWEST_BLOCKS, 1, LONGEST_BLOCK))
    blocks = values[: len(values) // size * size].reshape(-1, size)
    return float(np.median(average(blocks, axis=1)))
