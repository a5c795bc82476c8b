"""Without a reference, a track or a control, a gap in the assembly looks like a homozygous deletion."""

import numpy as np
import pandas as pd

from copystep.core.genome.positions import genome_positions
from copystep.core.genome.runs import contig_codes, runs_where
from copystep.core.tables.missing import EMPTY
from copystep.core.tables.table import Table

# The shortest empty run that is doubted, allowing for the bins at its ends that are not empty.
HUMAN_GAP = 9_000  # human builds have hundreds of gaps from 10 kb up
PLACEHOLDER_GAP = 48_000  # assemblies mark a gap of unknown size with 50 kb of N
PLAIN_TABLE_GAP = 1_000_000  # a bare table of an unknown genome may well have no gaps
JUNCTION_REACH = 2_000


def possible_gaps(ratios: Table, bins: pd.DataFrame, junctions: pd.DataFrame | None) -> np.ndarray:
    """Rows (first, after) of the runs of empty bins that nothing shows to be deletions."""
    if ratios.facts.gaps_known is not False:
        return np.empty((0, 2), int)
    first, after = runs_where(bins["ratio"].to_numpy() < EMPTY, bins).T
    new_contig = np.diff(contig_codes(bins), prepend=-1, append=-1) != 0
    start, end = genome_positions(bins, "start")[first], genome_positions(bins, "end")[after - 1]
    shortest = HUMAN_GAP if ratios.genome.build else PLACEHOLDER_GAP if "mapq" in bins else PLAIN_TABLE_GAP
    doubted = end - start >= np.where(new_contig[first] | new_contig[after], HUMAN_GAP, shortest)
    if junctions is not None:
        deletions = junctions[(junctions["type"] == "DEL") & (junctions["fragments"] >= 2)]
        left, right = genome_positions(deletions, "position"), genome_positions(deletions, "mate_position")
        for i in np.flatnonzero(doubted):
            reach = JUNCTION_REACH + (end[i] - start[i]) / (after[i] - first[i])
            doubted[i] = not ((abs(left - start[i]) < reach) & (abs(right - end[i]) < reach)).any()
    first, after = first[doubted], after[doubted]
    # The bin on each side is partly in the gap.
    return np.column_stack([first - ~new_contig[first], after + ~new_contig[after]])
