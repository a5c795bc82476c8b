"""Whole contigs can be a little too deep or shallow, which shows once the pieces have copy numbers."""

import numpy as np

from copystep.call.posterior.lattice import Measured

REMAINING_SD = 0.01


def remaining_biases(measured: Measured, level: np.ndarray, contig: np.ndarray, size: int) -> np.ndarray:
    """For each of `size` contigs, the factor by which its pieces stand above their `level`."""
    weight = np.square(level / measured.sd(level))
    excess = np.bincount(contig, weight * (measured.ratio / level - 1), size)
    return 1 + excess / (np.bincount(contig, weight, size) + REMAINING_SD**-2)
