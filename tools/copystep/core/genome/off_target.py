"""Kinds of bin: windows of the genome, targets, and the wide ones that hold a capture library's stray reads.

Only a table with both of the last has the column `off_target`. Either kind alone is an ordinary table.
"""

import numpy as np
import pandas as pd

from copystep.core.genome.positions import genome_positions
from copystep.core.genome.runs import contig_edges

OFF_TARGET = "off_target"
WIDEST_USUAL_TARGET, NARROWEST_USUAL_OFF_TARGET = 2000, 10_000
FEWEST_TARGETS, FEWEST_OFF_TARGET = 5, 20
MOST_IN_BETWEEN = 0.1
LEAST_ENRICHMENT = 3
SHORTEST_TILING = 5000


def is_off_target(bins: pd.DataFrame) -> np.ndarray:
    return bins[OFF_TARGET].to_numpy() > 0 if OFF_TARGET in bins else np.zeros(len(bins), bool)


def has_both_kinds(bins: pd.DataFrame) -> bool:
    return OFF_TARGET in bins and 0 < is_off_target(bins).sum() < len(bins)


def targets_of(bins: pd.DataFrame) -> pd.DataFrame:
    """All the bins, unless they are of both kinds."""
    return only(bins, ~is_off_target(bins)) if has_both_kinds(bins) else bins


def off_target_of(bins: pd.DataFrame) -> pd.DataFrame:
    return only(bins, is_off_target(bins))


def only(bins: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    return bins[rows].drop(columns=OFF_TARGET, errors="ignore").reset_index(drop=True)


def interleaved(targets: pd.DataFrame, off_target: pd.DataFrame) -> pd.DataFrame:
    """Both kinds in one table, in genome order."""
    parts = (part.assign(**{OFF_TARGET: kind}) for kind, part in enumerate((targets, off_target)))
    bins = pd.concat(parts, ignore_index=True)
    return bins.iloc[np.argsort(genome_positions(bins, "start"), kind="stable")].reset_index(drop=True)


def marked_by_width(bins: pd.DataFrame, by_depth: bool = True) -> pd.DataFrame:
    """A plain table, with the column if it has narrow, deep bins among wide ones that cover the genome."""
    if OFF_TARGET in bins:
        return bins
    start, end = bins["start"].to_numpy(), bins["end"].to_numpy()
    width = end - start
    narrow, wide = width <= WIDEST_USUAL_TARGET, width >= NARROWEST_USUAL_OFF_TARGET
    if wide.sum() < FEWEST_OFF_TARGET:
        return bins
    edges = contig_edges(bins)
    narrow[edges[1:] - 1] = False  # a contig's last window may have any width
    if (
        narrow.sum() < FEWEST_TARGETS
        or width[wide].sum() < (end[edges[1:] - 1] - start[edges[:-1]]).sum() / 2
    ):
        return bins
    divide = np.sqrt(np.median(width[narrow]) * np.median(width[wide]))
    # Bins that were cut to hold equal counts come in every width.
    if np.mean(abs(np.log(width / divide)) < np.log(1.5)) > MOST_IN_BETWEEN:
        return bins
    if by_depth and ("depth" in bins or "reads" in bins):
        depth = np.nan_to_num(bins["depth"] if "depth" in bins else bins["reads"] / width)
        if np.median(depth[narrow]) < LEAST_ENRICHMENT * np.median(depth[wide]):
            return bins
    return bins.assign(**{OFF_TARGET: (width > divide).astype(np.int64)})


def covers_genome(bins: pd.DataFrame) -> bool:
    """Whether the bins stand for most of the bases between them, as targets and probes do not."""
    start, end, edges = bins["start"].to_numpy(), bins["end"].to_numpy(), contig_edges(bins)
    runs = 1 + np.count_nonzero(start[1:] != end[:-1])
    if 2 * (runs - 1) >= len(bins) or has_both_kinds(bins):
        return False
    # Baits abut too, but only along an exon.
    spanned = np.sum(end[edges[1:] - 1] - start[edges[:-1]])
    return bool(np.sum(end - start) > min(SHORTEST_TILING * runs, spanned / 2))
