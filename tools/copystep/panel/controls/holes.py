"""Finds the controls that lack what others have: files cut short, rows lost, or another capture kit."""

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.panels.emptied import are_too_many, emptied
from copystep.core.stats.noise import median
from copystep.core.tables.grids import is_tiled
from copystep.panel.controls.cohort import Cohort

LONGEST_DELETION = 2_000_000  # of both copies, in a healthy person
COVERED, HIGHEST = 0.2, 3.0  # of a control's usual count
FEWEST_ON_Y = 30


def find_holes(cohort: Cohort, pregnant: bool) -> list[str]:
    """For each control, where it is incomplete, or an empty string. Most must be whole."""
    places, counts = cohort.places, cohort.counts
    usual = np.array([usual_count(row[places.autosomal]) for row in counts])
    rows = np.flatnonzero(usual > 0)
    mean = np.zeros(counts.shape[1])
    for row in rows:
        mean += np.minimum(np.nan_to_num(counts[row]) / usual[row], HIGHEST) / len(rows)
    judged = np.flatnonzero((places.autosomal | places.on_x) & (mean >= COVERED))
    bins, holes = cohort.grid.frame.iloc[judged], [""] * len(counts)
    on_x, tiled = places.on_x[judged], is_tiled(cohort.grid.frame)
    found = cohort.each(lambda row: emptied(counts[row][judged], usual[row] * mean[judged], bins), rows)
    for row, runs in zip(rows, found, strict=True) if len(judged) else ():
        length = lengths_of(runs, bins, tiled)
        # A gene panel may have little of X, but no one lacks all of it.
        length[on_x[runs[:, 0]] & (np.diff(runs)[:, 0] == on_x.sum())] = LONGEST_DELETION
        if length.max(initial=0) >= LONGEST_DELETION or are_too_many(runs, len(bins)):
            first, after = runs[length.argmax()]
            place = (
                f"{bins['chrom'].iloc[first]}:{bins['start'].iloc[first] + 1}-{bins['end'].iloc[after - 1]}"
            )
            holes[row] = place + (f" and {len(runs) - 1:,} more" if len(runs) > 1 else "")
    if pregnant and len(rows):
        # A mother's stray reads on Y are the background against which a fetus is sexed.
        on_y = np.array([np.nansum(row[places.y]) for row in counts])
        background = np.quantile(on_y[rows] / usual[rows], 0.25, method="higher") * usual
        for row in np.flatnonzero((on_y == 0) & (background >= FEWEST_ON_Y)):
            holes[row] = holes[row] or "Y"
    refuse_if_most(cohort, holes, len(rows))
    return holes


def usual_count(counts: np.ndarray) -> float:
    """Of the bins that have reads. A control with under one read in two bins is too thin to judge."""
    read = counts[counts > 0]
    usual = median(read) if len(read) else 0.0
    return usual if usual > 1 else 0.0


def lengths_of(runs: np.ndarray, bins: pd.DataFrame, tiled: bool) -> np.ndarray:
    start, end = bins["start"].to_numpy(), bins["end"].to_numpy()
    if not tiled:
        return end[runs[:, 1] - 1] - start[runs[:, 0]]
    return np.diff(np.append(0, np.cumsum(end - start))[runs])[:, 0]


def refuse_if_most(cohort: Cohort, holes: list[str], judged: int) -> None:
    rows = np.flatnonzero(holes)
    if len(rows) and 2 * len(rows) >= judged:
        cause = f"it has no reads on {holes[rows[0]]}, where other controls have"
        if len(rows) > 1:
            cause += f"; also incomplete: {cohort.listed(rows[1:])}"
        raise DataError(cohort.sources[rows[0]], cause, "give whole files, all from one capture kit")


def forget_lost_y(cohort: Cohort, exposure: np.ndarray) -> None:
    """Where a man has no reads on Y and other men have, he says nothing of its depth."""
    columns = np.flatnonzero(cohort.places.y)
    counts, size = cohort.counts[:, columns], exposure[:, columns]
    mean = np.where(size > 0, counts, 0).sum(axis=0) / np.maximum(size.sum(axis=0), 1e-9)
    for row in np.flatnonzero(size.any(axis=1)):
        for first, after in emptied(counts[row], size[row] * mean, cohort.grid.frame.iloc[columns]):
            cohort.counts[row, columns[first:after]] = np.nan
