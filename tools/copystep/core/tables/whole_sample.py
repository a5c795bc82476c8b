"""The raw depth of the whole sample, noted before regions or a control hide part of it.

Without it, a region that is lost or gained from end to end would be taken for the normal level.
"""

import numpy as np
import pandas as pd

from copystep.core.genome.contigs import Genome
from copystep.core.genome.off_target import covers_genome
from copystep.core.genome.positions import genome_positions, widths
from copystep.core.tables.facts import Facts
from copystep.core.tables.sex import Depths, measure_sex
from copystep.core.tables.table import Table

WINDOW = 100_000
LEAST_COVERED = 0.7  # of the autosomal windows; a file with less is itself only a slice


def raw_totals(frame: pd.DataFrame) -> np.ndarray:
    if "reads" not in frame:
        totals = frame["depth"].to_numpy(np.float64) * widths(frame)
    else:
        totals = frame["reads"].to_numpy(np.float64) + np.asarray(frame.get("ambiguous", 0))
    return np.where(np.isnan(totals), 0, totals)


def whole_sample(counts: Table) -> tuple[float, Depths] | None:
    """The usual autosomal total in a base, and the depths of X and Y. None for a mere slice."""
    frame = counts.frame
    window = genome_positions(frame, "start") // WINDOW
    first = np.flatnonzero(np.diff(window, prepend=-1))
    totals, width = raw_totals(frame), widths(frame)
    rate = np.add.reduceat(totals, first) / np.add.reduceat(width, first)
    autosomal = rate[counts.genome.autosomal[frame["chrom"].array.codes[first]]]
    if not len(autosomal) or np.mean(autosomal > 0) < LEAST_COVERED:
        return None
    usual = float(np.median(autosomal[autosomal > 0]))
    known = frame["reads" if "reads" in frame else "depth"].notna().to_numpy()
    bins = counts.holding(frame[known])
    return usual, measure_sex(bins, totals[known] / usual, width[known])


def raw_depths(counts: Table) -> Depths:
    """Of X and Y, before any correction."""
    facts = counts.facts
    whole = None if facts.is_cut else whole_sample(counts)
    return whole[1] if whole else Depths.plain(facts.whole_x, facts.whole_y, not covers_genome(counts.frame))


def region_facts(frame: pd.DataFrame, genome: Genome) -> Facts:
    """For a table that is about to be cut to regions."""
    if not (whole := whole_sample(Table("counts", "", genome, frame))):
        return Facts()
    return Facts(whole_per_mb=whole[0] * 1e6, whole_x=whole[1].usual_x, whole_y=whole[1].y, is_cut=True)
