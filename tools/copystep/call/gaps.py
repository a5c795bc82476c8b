"""Without a reference, a track or a control, a gap in the assembly looks like a homozygous deletion."""

import numpy as np
import pandas as pd

from copystep.core.tables import Table, genome_positions

SHORTEST_GAP = 9_000  # human builds pad their gaps with 10 kb of N or more
LONGEST_DELETION = 1_000_000
JUNCTION_REACH = 2_000


def possible_gaps(ratios: Table, bins: pd.DataFrame, junctions: pd.DataFrame | None) -> np.ndarray:
    """Rows (first, after) of the runs of empty bins that nothing shows to be deletions."""
    if ratios.notes.get("normalize.gaps_known") != "false":
        return np.empty((0, 2), int)
    empty = bins["ratio"].to_numpy() == 0
    new_contig = np.diff(bins["chrom"].cat.codes.to_numpy(), prepend=-1, append=-1) != 0
    first = np.flatnonzero(empty & (new_contig[:-1] | ~np.roll(empty, 1)))
    after = np.flatnonzero(empty & (new_contig[1:] | ~np.roll(empty, -1))) + 1
    start, end = genome_positions(bins, "start")[first], genome_positions(bins, "end")[after - 1]
    # A bare table of an unknown genome may well have no gaps, so only the plainest are doubted there.
    has_gaps = ratios.genome.build is not None or "mapq" in ratios.frame
    doubted = end - start >= (SHORTEST_GAP if has_gaps else LONGEST_DELETION)
    doubted |= (new_contig[first] | new_contig[after]) & (end - start >= SHORTEST_GAP)
    if junctions is not None:
        deletions = junctions[(junctions["type"] == "DEL") & (junctions["fragments"] >= 2)]
        left, right = genome_positions(deletions, "position"), genome_positions(deletions, "mate_position")
        for i in np.flatnonzero(doubted):
            reach = JUNCTION_REACH + (end[i] - start[i]) / (after[i] - first[i])
            doubted[i] = not ((abs(left - start[i]) < reach) & (abs(right - end[i]) < reach)).any()
    first, after = first[doubted], after[doubted]
    # The bin on each side is partly in the gap.
    return np.column_stack([first - ~new_contig[first], after + ~new_contig[after]])
