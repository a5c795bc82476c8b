"""Fits a capture library's targets and its off-target bins apart: they share no depth, bias or noise."""

import dataclasses

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.off_target import is_off_target, only
from copystep.core.panels.grid import fingerprint
from copystep.core.panels.kinds import joined
from copystep.core.runtime.log import SUBJECT, note
from copystep.core.tables.places import Places
from copystep.panel.build import Built, build_panel
from copystep.panel.controls.cohort import Cohort
from copystep.panel.settings import PanelOptions

AUDITED = ["used", "verdict", "fragments", "bin_sd", "large_variants"]


def build_by_kind(cohort: Cohort, options: PanelOptions) -> Built:
    """The targets' panel stands, whatever becomes of the other."""
    is_off = is_off_target(cohort.grid.frame)
    if is_off.all() or not is_off.any():
        return build_panel(cohort, options)
    targets = part_of(cohort, np.arange(len(cohort.names)), ~is_off)
    rows = np.flatnonzero([np.nansum(row[is_off]) > 0 for row in cohort.counts])
    try:
        if options.method != "projection":
            raise DataError(cohort.grid.source, f"--method {options.method} has no use for them", "")
        if 2 * len(rows) < len(cohort.names):
            raise DataError(cohort.grid.source, "most controls have none", "")
        with SUBJECT.set("off-target bins: "):
            between = build_panel(part_of(cohort, rows, is_off), options)
    except DataError as error:
        note(f"the panel leaves out the off-target bins: {error.cause}")
        return build_panel(targets, options)
    # All of X tells a control's sex better than a few targets do, and both kinds must agree on it.
    sexes = between.panel.about["controls"] if (cohort.places.x & is_off).any() else []
    males = {control["sample"]: control["male"] for control in sexes}
    on = build_panel(dataclasses.replace(targets, known_males=males), options)
    audit = (
        between.audit[AUDITED]
        .add_prefix("off_target_")
        .set_axis(rows)
        .astype({"off_target_fragments": "Int64"})
    )
    return Built(joined(on.panel, between.panel, rows), pd.concat([on.audit, audit], axis=1))


def part_of(cohort: Cohort, rows: np.ndarray, columns: np.ndarray) -> Cohort:
    grid, counts = cohort.grid.holding(only(cohort.grid.frame, columns)), cohort.counts[np.ix_(rows, columns)]
    names, sources = [cohort.names[row] for row in rows], [cohort.sources[row] for row in rows]
    part = Cohort(
        grid, cohort.signal, names, sources, list(map(fingerprint, counts)), counts, Places.of(grid)
    )
    return dataclasses.replace(
        part,
        families=None if cohort.families is None else cohort.families[rows],
        strays=None if cohort.strays is None else cohort.strays[rows],
        stated_males=cohort.stated_males,
        is_between_targets=bool(is_off_target(cohort.grid.frame)[columns].all()),
    )
