"""Whole contigs can be a little too deep or shallow, which shows once the pieces have copy numbers."""

import numpy as np

from copystep.call.posterior.lattice import Measured

REMAINING_SD, ONE_GENE_SD = 0.01, 0.03
TARGETS_OF_LARGE_GENE = 80


def remaining_biases(
    measured: Measured, level: np.ndarray, contig: np.ndarray, size: int, on_targets: bool
) -> np.ndarray:
    """For each of `size` contigs, the factor by which its pieces stand above their `level`."""
    weight = np.square(level / measured.sd(level))
    excess = np.bincount(contig, weight * (measured.ratio / level - 1), size)
    # A gene panel may have a single gene on a contig, and it has a bias of its own.
    genes = np.maximum(np.bincount(contig, measured.bins, size) / TARGETS_OF_LARGE_GENE, 1)
    variance = np.maximum(REMAINING_SD**2, on_targets * ONE_GENE_SD**2 / genes)
    return 1 + excess / (np.bincount(contig, weight, size) + 1 / variance)
