"""The raw depth of the whole sample, noted before regions or a control hide part of it.

Without it, a region that is lost or gained from end to end would be taken for the normal level.
"""

import numpy as np
import pandas as pd

from copystep.core.genome.contigs import Genome
from copystep.core.genome.intervals import in_pseudoautosomal
from copystep.core.genome.positions import MAX_POSITION, genome_positions
from copystep.core.stats.noise import window_sums
from copystep.core.tables.facts import Facts

WINDOW = 100_000
LEAST_COVERED = 0.7  # of the autosomal windows; a file with less is itself only a slice


def raw_totals(frame: pd.DataFrame) -> np.ndarray:
    if "reads" not in frame:
        return (frame["depth"] * (frame["end"] - frame["start"])).fillna(0).to_numpy()
    return (frame["reads"] + frame.get("ambiguous", 0)).fillna(0).to_numpy(np.float64)


def whole_sample_facts(frame: pd.DataFrame, genome: Genome) -> Facts:
    """The usual autosomal total in a megabase, and the copies of X and Y."""
    window = genome_positions(frame, "start") // WINDOW
    first = np.flatnonzero(np.diff(window, prepend=-1))
    totals, width = raw_totals(frame), (frame["end"] - frame["start"]).to_numpy()
    rate = np.add.reduceat(totals, first) / np.add.reduceat(width, first)
    contig = genome_positions(frame.iloc[first], "start") // MAX_POSITION
    autosomal = rate[genome.autosomal[contig]]
    if not len(autosomal) or np.mean(autosomal > 0) < LEAST_COVERED:
        return Facts()
    usual = float(np.median(autosomal[autosomal > 0]))
    copies = sex_chromosome_copies(frame, genome, totals / usual, width, with_gaps=True)
    return Facts(whole_per_mb=usual * 1e6, whole_x=copies.get("X"), whole_y=copies.get("Y"))


def sex_chromosome_copies(
    bins: pd.DataFrame, genome: Genome, observed: np.ndarray, expected: np.ndarray, with_gaps: bool
) -> dict[str, float]:
    """Of those among X and Y that have bins outside the PARs. `expected` is for two copies."""
    copies = {}
    # Over half of the human Y is a gap, which looks empty unless it has been masked.
    for name, quantile in (("X", 0.5), ("Y", 0.75 if with_gaps else 0.5)):
        rows = np.flatnonzero(bins["chrom"] == genome.find(name))
        rows = rows[~in_pseudoautosomal(bins.iloc[rows], genome)]
        if len(rows):
            copies[name] = 2 * typical_ratio(observed[rows], expected[rows], quantile)
    return copies


def typical_ratio(observed: np.ndarray, expected: np.ndarray, quantile: float = 0.5) -> float:
    """Among a hundred or so windows."""
    width = max(1, len(observed) // 100)
    return float(np.quantile(window_sums(observed, width) / window_sums(expected, width), quantile))


def region_facts(frame: pd.DataFrame, genome: Genome) -> Facts:
    """The same, for a table that is about to be cut to regions."""
    facts = whole_sample_facts(frame, genome)
    return facts and facts | Facts(is_cut=True)
