"""GC correction by local quadratic regression, with tricube weights."""

import numpy as np
import pandas as pd

from copystep.normalize.gc.strata import FEWEST_BINS, LOWEST_BIAS, fragment_gc, totals

STEPS = 1000


def gc_bias(bins: pd.DataFrame, *, loess_span: float) -> np.ndarray:
    """Bins of equal GC, to a thousandth, enter as one point. That gives the same fit in linear time."""
    step = np.rint(fragment_gc(bins) * STEPS).astype(np.int64)
    sizes = np.bincount(step)
    present = np.flatnonzero(sizes)
    observed, expected = (total[present] for total in totals(bins, step))
    near = min(len(bins), max(int(loess_span * len(bins)), FEWEST_BINS))
    curve = np.ones(len(sizes))
    for at in present:
        curve[at] = local_fit(present - at, observed / expected, expected, sizes[present], near)
    return np.maximum(curve, LOWEST_BIAS)[step]


def local_fit(
    offset: np.ndarray, value: np.ndarray, weight: np.ndarray, sizes: np.ndarray, near: int
) -> float:
    """The fit at offset zero to the `near` closest bins, where each point stands for `sizes` bins."""
    distance = np.abs(offset)
    order = np.argsort(distance, kind="stable")
    reach = max(distance[order][np.searchsorted(np.cumsum(sizes[order]), near)], 1)
    inside = distance < reach
    root = np.sqrt(weight[inside] * (1 - (distance[inside] / reach) ** 3) ** 3)
    terms = np.vander(offset[inside] / reach, min(3, int(inside.sum())), increasing=True)
    return float(np.linalg.lstsq(terms * root[:, None], value[inside] * root)[0][0])
