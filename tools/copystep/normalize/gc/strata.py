"""GC correction by the mean depth of bins with like GC content."""

import numpy as np
import pandas as pd

from copystep.core.stats.noise import running_mean

FEWEST_BINS = 20
LOWEST_BIAS = 0.01
HIGHEST_RATIO = 10
FRAGMENT_REACH = 300


def gc_bias(bins: pd.DataFrame, *, strata_width: float) -> np.ndarray:
    stratum = np.rint(fragment_gc(bins) / strata_width).astype(np.int64)
    stratum = pooled(np.bincount(stratum))[stratum]
    observed, expected = totals(bins, stratum)
    return np.maximum(observed / expected, LOWEST_BIAS)[stratum]


def fragment_gc(bins: pd.DataFrame) -> np.ndarray:
    """The bias follows the GC of whole fragments, so bins narrower than those borrow their neighbours'."""
    gc, start, end = (bins[column].to_numpy() for column in ("gc", "start", "end"))
    reach = int(FRAGMENT_REACH // np.median(end - start))
    if reach == 0 or len(bins) < 2 or np.median(start[1:] - end[:-1]) > 0:
        return gc
    return running_mean(gc, reach)


def totals(bins: pd.DataFrame, group: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each group's observed and expected signal. Pile-ups are capped, so that one cannot move a group."""
    observed, expected = bins["observed"].to_numpy(), bins["expected"].to_numpy()
    ratio = observed / expected
    typical = np.median(ratio[ratio > 0]) if ratio.any() else 0.0
    capped = np.minimum(observed, HIGHEST_RATIO * typical * expected)
    return np.bincount(group, capped), np.bincount(group, expected)


def pooled(sizes: np.ndarray) -> np.ndarray:
    """Number the strata so that neighbours share a number until they hold enough bins."""
    number = np.zeros(len(sizes), np.int64)
    current = held = 0
    for index, (size, left) in enumerate(zip(sizes, np.cumsum(sizes[::-1])[::-1], strict=True)):
        if held >= FEWEST_BINS and left >= FEWEST_BINS:
            current, held = current + 1, 0
        number[index] = current
        held += size
    return number
