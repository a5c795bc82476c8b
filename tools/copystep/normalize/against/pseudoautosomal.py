"""A reference with the PARs on both X and Y divides their reads, and a filter on MAPQ then drops them all."""

import numpy as np

from copystep.core.tables.places import Places
from copystep.core.tables.table import Table
from copystep.normalize.against.masks import Mask

STRAY_SHARE = 0.2
WHOLE_PAR = 1_500_000  # a shorter part, such as SHOX, may truly be absent


def with_paired_share(counts: Table, observed: np.ndarray, exposure: np.ndarray, mask: Mask) -> np.ndarray:
    """The exposure, with each PAR of X at its share of the reads. Masks the PARs if they have none."""
    places, start = Places.of(counts), counts.frame["start"].to_numpy()
    on_x, on_y = (
        np.flatnonzero(where & mask.usable) for where in (places.on_x & ~places.x, places.on_y & ~places.y)
    )

    def depth(rows: np.ndarray) -> float:
        return observed[rows].sum() / max(exposure[rows].sum(), 1)

    if not len(on_x):
        return exposure
    exposure, usual = exposure.copy(), depth(places.autosomal & mask.usable) or np.inf
    if exposure[on_x].sum() > WHOLE_PAR and depth(on_x) < STRAY_SHARE * depth(places.x & mask.usable):
        mask.add("low_mappability", places.on_x & ~places.x)
    for is_first in (True, False):
        x, y = (rows[(start[rows] < 10 * WHOLE_PAR) == is_first] for rows in (on_x, on_y))
        # An aligner that cannot choose gives each about half.
        if not (0 < 0.7 * depth(x) < depth(y) and depth(x) < 0.8 * usual):
            break  # the second is too short to judge alone
        exposure[x] *= depth(x) / (depth(x) + depth(y))
    return exposure
