"""Where a deletion is common, the typical control has one copy, and must not be taken for normal."""

import numpy as np

SURELY_EMPTY = 12  # fragments expected in a bin that holds under a tenth of them
LEAST_SHARE = 0.1


def allow_for_common_deletions(counts: np.ndarray, exposure: np.ndarray, autosomal: np.ndarray) -> None:
    """Scale `exposure` to each control's copies, in the bins where the controls show 0, 1 and 2.

    With fewer levels than that, one copy cannot be told from two, and the bin is left as it is.
    """
    mean = sum(np.where(size > 0, row, 0) for row, size in zip(counts, exposure, strict=True))
    mean = mean / np.maximum(exposure.sum(axis=0), 1e-9)
    emptied = np.zeros(len(mean), bool)
    for row, size in zip(counts, exposure, strict=True):
        emptied |= (mean * size >= SURELY_EMPTY) & (row < 0.1 * mean * size)
    for column in np.flatnonzero(emptied & autosomal):
        rows = np.flatnonzero(exposure[:, column] > 0)
        level = counts[rows, column] / exposure[rows, column]
        carriers = level > 0.25 * mean[column]
        two = np.quantile(level[carriers], 1 - LEAST_SHARE, method="higher")
        for _ in range(3):
            copies = np.where(carriers, np.where(level > 0.72 * two, 2, 1), 0)
            two = 2 * level[carriers].sum() / copies.sum()
        ones, twos = level[copies == 1], level[copies == 2]
        if (
            min(len(ones), len(twos)) >= LEAST_SHARE * carriers.sum()
            and 1.5 < twos.mean() / ones.mean() < 2.8
        ):
            exposure[rows, column] *= copies / 2
