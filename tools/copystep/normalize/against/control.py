"""A matched normal as the sample's expectation."""

import math

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.contigs import bare_name
from copystep.core.genome.intervals import in_pseudoautosomal
from copystep.core.genome.positions import contig_slices, genome_positions
from copystep.core.stats.noise import modal_ratio, running_sum
from copystep.core.tables.facts import SexName
from copystep.core.tables.grids import check_counted_alike, regrid, typical_width
from copystep.core.tables.table import Table
from copystep.core.tables.whole_sample import whole_sample_facts
from copystep.normalize.against.masks import Mask

LOWEST_RELATIVE_DEPTH = 0.2
FRAGMENTS_TO_JUDGE_DEPTH = 50
FEWEST_FRAGMENTS = 15


def on_one_grid(counts: Table, control: Table) -> tuple[Table, Table]:
    """Both samples on the coarser of their two grids."""
    counts.genome.check_matches(control.genome, control.source, counts.source)
    check_counted_alike(counts, control)
    control = control.on(counts.genome)
    if typical_width(control.frame) > typical_width(counts.frame):
        counts = regrid(counts, control.frame, control.source)
    else:
        control = regrid(control, counts.frame, counts.source)
    grid = deep_enough(control.frame)
    return regrid(counts, grid, control.source), regrid(control, grid, control.source)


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


def control_exposure(control: Table, observed: np.ndarray, mask: Mask) -> np.ndarray:
    """The control's counts, as they would be at two copies of every chromosome. Masks its thin bins."""
    mask.add("control", np.isnan(observed))
    frame, observed = control.frame, np.nan_to_num(observed)
    width = (frame["end"] - frame["start"]).to_numpy(np.float64)
    usable = mask.usable
    per_base = modal_ratio(observed[usable], width[usable]) if usable.any() else 0
    if per_base * np.median(width) < 1:
        cause = "the control has almost no reads"
        raise DataError(control.source, cause, "use another control, or wider bins")
    exposure = observed * haploid_factor(control)
    reach = int(FRAGMENTS_TO_JUDGE_DEPTH / (per_base * np.median(width)) / 2)
    thin = running_sum(exposure, reach) < LOWEST_RELATIVE_DEPTH * per_base * running_sum(width, reach)
    mask.add("control", thin | (exposure == 0))
    return exposure


def sex_of(control: Table) -> SexName | None:
    """By Y where there is one, since captured X can be shallow in anyone."""
    facts = control.facts if control.facts.is_cut else whole_sample_facts(control.frame, control.genome)
    if facts.whole_y is not None:
        return "male" if facts.whole_y > 0.3 else "female"
    return None if facts.whole_x is None else "male" if facts.whole_x < 1.25 else "female"


def haploid_factor(control: Table) -> np.ndarray:
    """2 where a male control has one copy, so that ratios mean the same with and without a control."""
    frame, is_male = control.frame, sex_of(control) == "male"
    factor = np.ones(len(frame))
    for contig, rows in contig_slices(frame):
        # A female's stray reads on Y say nothing about it.
        factor[rows] = {"X": 1 + is_male, "Y": 2 * is_male}.get(bare_name(contig), 1)
    return np.where(in_pseudoautosomal(frame, control.genome), 1, factor)
