"""Whole contigs can be a little too deep or shallow for reasons other than copy number.

Before a tumor's purity is known, a shift of several percent may be either, and the fit tries both readings.
Once the pieces have copy numbers, whatever shift they leave unexplained is bias.
"""

import numpy as np

from copystep.call.posterior.lattice import Measured

SUSPECTED_SD, LARGEST_BIAS = 0.025, 0.1
REMAINING_SD = 0.01


def suspected_biases(measured: Measured, length: np.ndarray, contig: np.ndarray, common: float) -> np.ndarray:
    """For each contig that lies mostly a little off the common level, by what factor; else 1."""
    size, relative = contig.max() + 1, measured.ratio / common
    near = length * (abs(relative - 1) < LARGEST_BIAS)
    bias = mean_factors(relative, near, contig, size, 1e-9)
    is_near = np.bincount(contig, near, size) > np.bincount(contig, length, size) / 2
    return np.where(is_near & (abs(bias - 1) > SUSPECTED_SD), bias, 1)


def remaining_biases(measured: Measured, level: np.ndarray, contig: np.ndarray, size: int) -> np.ndarray:
    """For each of `size` contigs, the factor by which its pieces stand above their `level`."""
    weight = np.square(level / measured.sd(level))
    return mean_factors(measured.ratio / level, weight, contig, size, REMAINING_SD**-2)


def mean_factors(
    factor: np.ndarray, weight: np.ndarray, contig: np.ndarray, size: int, prior_weight: float
) -> np.ndarray:
    """Each contig's weighted mean, drawn towards 1 by `prior_weight`."""
    excess = np.bincount(contig, weight * (factor - 1), size)
    return 1 + excess / (np.bincount(contig, weight, size) + prior_weight)
