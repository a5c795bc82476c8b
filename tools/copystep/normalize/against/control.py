"""A matched normal as the sample's expectation."""

import math

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.positions import genome_positions
from copystep.core.stats.noise import modal_ratio, running_sum
from copystep.core.tables.facts import SexName
from copystep.core.tables.grids import check_counted_alike, regrid, typical_width
from copystep.core.tables.places import Places
from copystep.core.tables.sex import (
    LEAST_Y,
    SAME_AS_CONTROL,
    SEXES,
    SURE,
    as_in_mammals,
    likeliest,
    normal_copies,
    sexes_together,
)
from copystep.core.tables.table import Table
from copystep.core.tables.whole_sample import raw_depths
from copystep.normalize.against.masks import Mask

LOWEST_RELATIVE_DEPTH = 0.2
FRAGMENTS_TO_JUDGE_DEPTH = 50
FEWEST_FRAGMENTS = 15
SLICE = 0.1
CHANGED_COPIES = 0.35  # raw depth misses by less


def on_one_grid(counts: Table, control: Table) -> tuple[Table, Table]:
    """Both samples on the coarser of their two grids."""
    counts.genome.check_matches(control.genome, control.source, counts.source)
    check_counted_alike(counts, control)
    # What the sample lacks of the control's bins must show as missing, unless it is a mere slice.
    is_short = SLICE < bases_in(counts) / bases_in(control) < 1 and not counts.facts.is_limited
    if is_short:
        counts = counts.on(counts.genome.joined(control.genome))
    control = control.on(counts.genome)
    if (typical_width(control.frame), is_short) > (typical_width(counts.frame), False):
        counts = regrid(counts, control.frame, control.source)
    else:
        control = regrid(control, counts.frame, counts.source)
    grid = control.frame if control.facts.read_length else deep_enough(control.frame)
    return regrid(counts, grid, control.source), regrid(control, grid, control.source)


def bases_in(counts: Table) -> int:
    return int((counts.frame["end"] - counts.frame["start"]).sum())


def deep_enough(control: pd.DataFrame) -> pd.DataFrame:
    """Adjacent bins merged until the control's are seldom empty. Masking empty ones biases the ratio."""
    if "reads" not in control or not (control["reads"] > 0).any():
        return control
    mean = control["reads"].clip(upper=10 * FEWEST_FRAGMENTS).mean()
    if mean >= FEWEST_FRAGMENTS or mean < 0.1:
        return control
    start, end = genome_positions(control, "start"), genome_positions(control, "end")
    cell = control["start"].to_numpy() // (typical_width(control) * math.ceil(FEWEST_FRAGMENTS / mean))
    first = np.flatnonzero(np.append(True, (start[1:] != end[:-1]) | (np.diff(cell) != 0)))
    grid = control.iloc[first][["chrom", "start"]].reset_index(drop=True)
    return grid.assign(end=np.maximum.reduceat(control["end"].to_numpy(), first))


def control_exposure(control: Table, observed: np.ndarray, factor: np.ndarray, mask: Mask) -> np.ndarray:
    """The control's counts, as they would be at two copies of every chromosome. Masks its thin bins."""
    mask.add("control", np.isnan(observed))
    frame, observed = control.frame, np.nan_to_num(observed)
    width = (frame["end"] - frame["start"]).to_numpy(np.float64)
    usable = mask.usable
    per_base = modal_ratio(observed[usable], width[usable]) if usable.any() else 0
    if per_base * max(np.median(width), control.facts.read_length or 0) < 1:
        cause = "the control has almost no reads"
        raise DataError(control.source, cause, "use another control, or wider bins")
    exposure = observed * factor
    reach = int(FRAGMENTS_TO_JUDGE_DEPTH / (per_base * np.median(width)) / 2)
    thin = running_sum(exposure, reach) < LOWEST_RELATIVE_DEPTH * per_base * running_sum(width, reach)
    mask.add("control", thin | (exposure == 0))
    return exposure


def control_copies(counts: Table, control: Table) -> tuple[SexName | None, float, float]:
    """The control's sex, and its copies of X and Y. They are 0 where it cannot stand for the sample."""
    own, samples = raw_depths(control), raw_depths(counts)
    known = np.zeros((2, 2))
    if given := as_in_mammals(counts.facts.sex, counts.genome):
        known[:, SEXES.index(given)] = SAME_AS_CONTROL, np.log(1000)
    sex, confidence = likeliest(sexes_together([own, samples], [1], known)[0])
    if told := as_in_mammals(counts.facts.control_sex, counts.genome):  # by the off-target bins
        sex = told
    elif confidence < SURE and not given:
        return None, 0 if own.usual_x is not None else 2, 0

    def copies(normal: int, measured: float | None, in_sample: float | None) -> float:
        """What the sample shares is bias, or is no change between the two."""
        if not normal or measured is None or own.on_targets or abs(measured - normal) < CHANGED_COPIES:
            return normal
        is_shared = in_sample is not None and abs(in_sample - measured) < 0.15 * measured
        return normal if is_shared else measured if measured > LEAST_Y else 0

    x, y = normal_copies(sex)
    return (
        as_in_mammals(sex, counts.genome),
        copies(x, own.usual_x, samples.usual_x),
        copies(y, own.y, samples.y),
    )


def to_two_copies(control: Table, x: float, y: float) -> np.ndarray:
    """A factor for each bin, so that ratios mean the same with and without a control."""
    places = Places.of(control)
    return np.select([places.x, places.y], [x and 2 / x, y and 2 / y], 1.0)
