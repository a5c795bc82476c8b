"""Refuses controls of two kinds, if the panel cannot predict either."""

import numpy as np

from copystep.core.errors import DataError
from copystep.core.stats.noise import MAD_TO_SD
from copystep.panel.controls.cohort import Cohort

MOST_BINS = 5000
APART, LEAST_DIFFERENCE = 2.5, 0.12


def refuse_two_kits(cohort: Cohort, held_out: np.ndarray) -> None:
    """Batches that a panel has learned leave no trace in its held-out controls."""
    rows = np.flatnonzero([np.isfinite(row).any() for row in held_out])
    bins = np.flatnonzero(np.isfinite(held_out).sum(axis=0) > len(rows) / 2)
    if len(rows) < 4 or len(bins) < 2:
        return
    change = np.clip(np.nan_to_num(held_out[np.ix_(rows, bins[:: 1 + len(bins) // MOST_BINS])]), -1, 1)
    change -= change.mean(axis=0)
    group = np.linalg.eigh(change @ change.T)[1][:, -1] > 0
    if min(group.sum(), (~group).sum()) < 2:
        return
    centres = [change[members].mean(axis=0) for members in (group, ~group)]
    within = np.sqrt(np.square(change - np.where(group[:, None], *centres)).sum(axis=0) / (len(rows) - 2))
    # The median leaves out the few places where the groups may differ in copy number.
    difference = np.median(np.abs(centres[0] - centres[1])) * MAD_TO_SD
    if difference > max(APART * np.median(within), LEAST_DIFFERENCE):
        own, others = rows[group == group[0]], rows[group != group[0]]
        cause = (
            f"the controls are of two kinds, as from two capture kits: {cohort.listed(own)} "
            f"differ from {cohort.listed(others)} by {difference:.0%} in a typical bin"
        )
        raise DataError(cohort.sources[own[0]], cause, "build a panel for each")
