"""Runs of neighbouring bins, each given by its first row, and the segments that they make."""

import numpy as np
import pandas as pd

from copystep.core.genome.positions import genome_positions, widths


def run_sizes(first: np.ndarray, rows: int) -> np.ndarray:
    return np.diff(first, append=rows)


def run_numbers(first: np.ndarray, rows: int) -> np.ndarray:
    """The run that each row belongs to."""
    return np.repeat(np.arange(len(first)), run_sizes(first, rows))


def run_means(values: np.ndarray, weight: np.ndarray, first: np.ndarray) -> np.ndarray:
    return np.add.reduceat(values * weight, first) / np.add.reduceat(weight, first)


def changes(*columns: np.ndarray) -> np.ndarray:
    """The first rows of the runs in which all the columns are constant."""
    differs = np.arange(len(columns[0])) == 0
    for column in columns:
        differs[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(differs)


def runs_where(is_set: np.ndarray, bins: pd.DataFrame) -> np.ndarray:
    """Rows (first, after) of the runs of these bins. None goes on into the next contig."""
    first = changes(contig_codes(bins), is_set)
    return np.column_stack([first, first + run_sizes(first, len(bins))])[is_set[first]]


def contig_codes(frame: pd.DataFrame) -> np.ndarray:
    return frame["chrom"].array.codes


def contig_edges(bins: pd.DataFrame) -> np.ndarray:
    """The first row of each contig, and the number of rows."""
    return np.append(changes(contig_codes(bins)), len(bins))


def divide(bins: pd.DataFrame, first: np.ndarray, length: np.ndarray | int) -> np.ndarray:
    """Divide runs from the left into pieces of `length` bases. A bin goes where its middle lies."""
    run = run_numbers(first, len(bins))
    start, end = bins["start"].to_numpy(), bins["end"].to_numpy()
    offset = (start + end) // 2 - start[first][run]
    return changes(run, offset // np.broadcast_to(length, len(first))[run])


def usable_bins(ratios: pd.DataFrame) -> pd.DataFrame:
    """The bins that are not masked, numbered from zero."""
    usable = ratios["weight"].to_numpy() > 0
    return (ratios if usable.all() else ratios[usable]).reset_index(drop=True)


def segments_from_starts(bins: pd.DataFrame, first: np.ndarray, log2: np.ndarray) -> pd.DataFrame:
    """The segments table for runs of `bins` that begin at the sorted rows `first`.

    Each contig's first row must be among them.
    """
    after = np.append(first[1:], len(bins))
    segments = bins.iloc[first][["chrom", "start"]].reset_index(drop=True)
    return segments.assign(end=bins["end"].to_numpy()[after - 1], bins=after - first, log2=log2)


def bin_ranges(bins: pd.DataFrame, segments: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """For each segment, the first bin whose middle lies in it, and the one after the last."""
    middle = genome_positions(bins, "start") + widths(bins) // 2
    first = np.searchsorted(middle, genome_positions(segments, "start"))
    return first, np.searchsorted(middle, genome_positions(segments, "end"))
