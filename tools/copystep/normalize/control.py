"""A matched normal as the sample's expectation."""

import dataclasses

import numpy as np

from copystep.core.errors import DataError
from copystep.core.genome import bare_name
from copystep.core.grids import check_counted_alike, regrid, typical_width
from copystep.core.noise import modal_ratio, running_sum
from copystep.core.tables import Table, contig_slices, on_genome
from copystep.normalize.masks import Mask

LOWEST_RELATIVE_DEPTH = 0.2
FRAGMENTS_TO_JUDGE_DEPTH = 50


def on_one_grid(counts: Table, control: Table) -> tuple[Table, Table]:
    """Both samples on the coarser of their two grids."""
    counts.genome.check_matches(control.genome, control.source, counts.source)
    check_counted_alike(counts, control)
    control = dataclasses.replace(
        control, genome=counts.genome, frame=on_genome(control.frame, counts.genome)
    )
    if typical_width(control.frame) > typical_width(counts.frame):
        return regrid(counts, control.frame, control.source), control
    return counts, regrid(control, counts.frame, counts.source)


def control_exposure(control: Table, observed: np.ndarray, mask: Mask) -> np.ndarray:
    """The control's counts, as they would be at two copies of every chromosome. Masks its thin bins."""
    mask.add("control", np.isnan(observed))
    frame, observed = control.frame, np.nan_to_num(observed)
    width = (frame["end"] - frame["start"]).to_numpy(np.float64)
    usable = mask.usable
    per_base = modal_ratio(observed[usable], width[usable]) if usable.any() else 0
    if per_base * np.median(width) < 1:
        raise DataError(
            control.source, "the control has almost no reads", "use another control, or wider bins"
        )
    exposure = observed * haploid_factor(control, observed / (per_base * width), usable)
    reach = int(FRAGMENTS_TO_JUDGE_DEPTH / (per_base * np.median(width)) / 2)
    thin = running_sum(exposure, reach) < LOWEST_RELATIVE_DEPTH * per_base * running_sum(width, reach)
    mask.add("control", thin | (exposure == 0))
    return exposure


def haploid_factor(control: Table, ratio: np.ndarray, usable: np.ndarray) -> np.ndarray:
    """2 where a male control has one copy, so that ratios mean the same with and without a control."""
    frame = control.frame
    factor = np.ones(len(frame))
    for contig, rows in contig_slices(frame):
        name, known = bare_name(contig), ratio[rows][usable[rows]]
        if name not in ("X", "Y") or not len(known):
            continue
        if name == "Y":
            # A female's stray reads on Y say nothing about it.
            factor[rows] = 2 if np.mean(np.minimum(known, 1)) > 0.12 else 0
        elif modal_ratio(known * 100, np.full(len(known), 100.0)) < 0.75:
            start = frame["start"].to_numpy()[rows]
            paired = np.zeros(len(start), bool)
            for low, high in control.genome.pseudoautosomal(contig):
                paired |= (start >= low) & (start < high)
            factor[rows] = np.where(paired, 1, 2)
    return factor
