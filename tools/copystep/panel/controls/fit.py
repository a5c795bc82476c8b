"""What a panel method gives back, and how controls are held out."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Fit:
    """`held_out` is each control's ratio, less 1, to a panel without it, at its own copies of X and Y.

    It is NaN where a bin is masked. `baseline` is a typical control's count at two copies, or NaN.
    """

    baseline: np.ndarray
    held_out: np.ndarray
    arrays: dict[str, np.ndarray]
    about: dict[str, Any] = field(default_factory=dict)


def in_use(exposure: np.ndarray) -> np.ndarray:
    """Which controls have not been left out."""
    return exposure.max(axis=1) > 0


def folds_of(used: np.ndarray, most: int) -> list[np.ndarray]:
    """For each fold, which of the controls it holds out. A single control cannot be."""
    count = min(most, int(used.sum()))
    return [used & (np.cumsum(used) % count == fold) for fold in range(count)] if count > 1 else []
