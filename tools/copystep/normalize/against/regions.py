"""The level of `--regions` in the whole sample, of which only the usual raw depth is known."""

import numpy as np
import pandas as pd

from copystep.core.genome.off_target import covers_genome
from copystep.core.genome.positions import genome_positions
from copystep.core.genome.runs import changes
from copystep.core.stats.noise import modal_ratio
from copystep.core.tables.table import Table
from copystep.core.tables.whole_sample import WINDOW, raw_totals

USUAL_HUMAN_GC = 0.4
FEWEST_WINDOWS, LARGEST_MISFIT, ROUNDS = 20, 0.2, 5
# The share by which healthy regions of one megabase may still miss their level, and long ones.
MISS_OF_MEGABASE, LEAST_MISS = 0.35, 0.1


def level_of_regions(counts: Table, basis: np.ndarray) -> float:
    """The ratio of their commonest level to the whole sample's: a whole copy number, if it may be one."""
    if not (counts.facts.is_cut and counts.facts.whole_per_mb):
        return 1.0
    frame = counts.frame[basis]
    totals, width = raw_totals(frame), (frame["end"] - frame["start"]).to_numpy(np.float64)
    bias = gc_bias(frame, totals, width) if counts.genome.build else None
    level = modal_ratio(totals, width if bias is None else width * bias) * 1e6 / counts.facts.whole_per_mb
    whole = max(round(2 * level), 1) / 2
    if bias is None:  # GC alone can move a region's raw depth by a quarter
        return 1.0 if 0.7 < level < 1.35 else whole
    miss = max(MISS_OF_MEGABASE / np.cbrt(width.sum() / 1e6), LEAST_MISS)
    return next((near for near in (1.0, whole) if abs(level / near - 1) < miss), level)


def gc_bias(bins: pd.DataFrame, totals: np.ndarray, width: np.ndarray) -> np.ndarray | None:
    """Against a usual human window. It comes from neighbours' differences, which steps rarely touch."""
    first = changes(genome_positions(bins, "start") // WINDOW)
    if "gc" not in bins or len(first) < FEWEST_WINDOWS or not covers_genome(bins):
        return None
    gc = bins["gc"].to_numpy() - USUAL_HUMAN_GC
    reads, gc_bases, bases = (np.add.reduceat(values, first) for values in (totals, gc * width, width))
    rise, richer = np.diff(np.log((reads + 1) / bases)), np.diff(gc_bases / bases)
    if not richer.any():
        return None
    slope = 0.0
    for _ in range(ROUNDS):
        slope += (rise - slope * richer).clip(-LARGEST_MISFIT, LARGEST_MISFIT) @ richer / (richer @ richer)
    return np.exp(slope * gc)
