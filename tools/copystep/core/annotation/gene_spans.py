"""One span for each gene, from its exons or transcripts. Genes that only share a name stay apart."""

import numpy as np
import pandas as pd

from copystep.core.genome.positions import genome_positions
from copystep.core.genome.runs import run_numbers

LONGEST_INTRON = 1_200_000
LONG_INTRON = 300_000
OVERLAP = -1  # the longest gap between rows that must overlap


def from_features(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows that say which `gene` they are of or, failing that, which `transcript`."""
    transcripts = joined(*chains(rows, ["name", "gene", "transcript"], LONGEST_INTRON))
    return joined(*chains(transcripts.sort_values(["chrom", "start"]), ["name", "gene"], OVERLAP))


def from_transcripts(rows: pd.DataFrame) -> pd.DataFrame:
    """A gene's transcripts overlap."""
    return joined(*chains(rows, ["name"], OVERLAP))


def from_regions(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of a name are exons if at least half of the gaps between them are short and hold no whole gene."""
    rows = from_transcripts(rows).sort_values(["chrom", "start"], ignore_index=True)
    rows, begins = chains(rows, ["name"], LONGEST_INTRON)
    gap_start, gap_end = np.roll(genome_positions(rows, "end"), 1), genome_positions(rows, "start")
    spans = joined(rows, begins).sort_values(["chrom", "start"])
    first_end = np.minimum.accumulate(genome_positions(spans, "end")[::-1])[::-1]
    next_end = np.append(first_end, np.iinfo(np.int64).max)[
        np.searchsorted(genome_positions(spans, "start"), gap_start)
    ]
    is_intron = ~begins & (gap_end - gap_start < LONG_INTRON) & (next_end > gap_end)
    chain = run_numbers(np.flatnonzero(begins), len(rows))
    are_exons = 2 * np.bincount(chain, is_intron) >= np.bincount(chain, ~begins)
    return joined(rows, begins | ~are_exons[chain])


def chains(rows: pd.DataFrame, keys: list[str], longest_gap: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Sorted rows, grouped by their keys, and which of them begin a group or follow a longer gap."""
    rows = rows.sort_values(keys, kind="stable")
    is_new = (rows[keys] != rows[keys].shift()).any(axis=1).to_numpy()
    reach = pd.Series(genome_positions(rows, "end")).groupby(is_new.cumsum()).cummax().shift()
    return rows, is_new | (genome_positions(rows, "start") > reach.to_numpy() + longest_gap)


def joined(rows: pd.DataFrame, begins: np.ndarray) -> pd.DataFrame:
    ends = np.maximum.reduceat(rows["end"].to_numpy(), np.flatnonzero(begins))
    return rows[begins].assign(end=ends).reset_index(drop=True)
