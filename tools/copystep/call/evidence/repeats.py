"""Counts that leave out ambiguous reads dip at every repeat. With no mappability, dips look like losses."""

import numpy as np
import pandas as pd

from copystep.core.genome.off_target import covers_genome
from copystep.core.genome.positions import contig_slices
from copystep.core.genome.runs import bin_ranges, changes, contig_codes, run_means, run_numbers, runs_where
from copystep.core.tables.missing import EMPTY
from copystep.core.tables.table import Table

LONGEST_REPEAT = 1_000_000  # away from centromeres
REACH, STEP = 3_000_000, 100_000
DIP, HOLE = 0.85, 0.4  # of the depth around. A loss of one copy is no hole, even in a pure tumor
FEWEST_HOLES, LEAST_IN_HOLES = 15, 0.003  # more than a person or a tumor has lost outright


def possible_repeats(ratios: Table, bins: pd.DataFrame, segments: pd.DataFrame) -> np.ndarray:
    """Rows (first, after) of the short dips, if the sample has too many holes for them to be deletions."""
    facts, genome, none = ratios.facts, ratios.genome, np.empty((0, 2), int)
    is_judged = facts.is_foreign or facts.compared_with or {"mapq", "mappability"} & set(bins)
    if is_judged or not genome.build or len(bins) < 2 or not covers_genome(bins):
        return none
    start, width = bins["start"].to_numpy(), (bins["end"] - bins["start"]).to_numpy()
    first = np.union1d(changes(contig_codes(bins)), bin_ranges(bins, segments)[0].clip(max=len(bins) - 1))
    segment = run_numbers(first, len(bins))
    level = run_means((bins["ratio"] / bins["baseline"]).to_numpy(), width, first)[segment]
    around, is_central = np.ones(len(bins)), np.zeros(len(bins), bool)
    step = max(round(STEP / np.median(width)), 1)
    window = 2 * int(REACH / (step * np.median(width))) + 1
    for contig, rows in contig_slices(bins):
        low, high = genome.satellites(contig)
        is_central[rows] = (start[rows] >= low) & (start[rows] < high)
        usual = pd.Series(level[rows][::step]).rolling(window, center=True, min_periods=1).median()
        around[rows] = np.repeat(usual.to_numpy(), step)[: rows.stop - rows.start]
    is_short = np.bincount(segment, width)[segment] < LONGEST_REPEAT
    is_hole = is_short & (level < HOLE * np.minimum(around, 1)) & ~is_central
    if len(runs_where(is_hole, bins)) < FEWEST_HOLES or is_hole.mean() < LEAST_IN_HOLES:
        return none
    # Beside a centromere, holes can be the rule, and run on for many megabases.
    stretch = run_numbers(changes(contig_codes(bins), level < HOLE), len(bins))
    is_satellite = (np.bincount(stretch, is_central)[stretch] > 0) & (level < np.where(is_short, HOLE, EMPTY))
    return runs_where(is_satellite | (is_short & (level < np.minimum(DIP * around, 1))), bins)
