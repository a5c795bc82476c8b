"""Lines up a sample's tables for the callers: usable bins, their baselines, and segments that fit them."""

import numpy as np
import pandas as pd

from copystep.call.evidence.gaps import possible_gaps
from copystep.call.evidence.repeats import possible_repeats
from copystep.core.errors import DataError, UsageError
from copystep.core.genome.positions import MAX_POSITION, chrom_column, genome_positions
from copystep.core.genome.runs import bin_ranges, usable_bins
from copystep.core.stats.noise import LOWEST_RATIO
from copystep.core.tables.baselines import Sex, Stated, find_sex, with_baselines
from copystep.core.tables.table import Table


def normal_ploidy(ploidy: float | None, is_tumor: bool) -> int:
    if is_tumor or ploidy is None:
        return 2
    if ploidy != round(ploidy):
        raise UsageError("--ploidy must be a whole number, except with --assay tumor")
    return round(ploidy)


def prepare(
    ratios: Table,
    segments: pd.DataFrame,
    junctions: pd.DataFrame | None,
    given: Stated,
    ploidy: int,
    assay: str,
) -> tuple[pd.DataFrame, Sex, pd.DataFrame]:
    """The bins to call, the sex, and the losses that were set aside, each with its filter."""
    bins = usable_bins(ratios.frame)
    sex = find_sex(ratios.holding(bins), given, assay, ploidy)
    bins = with_baselines(ratios.holding(bins), sex, ploidy)
    aside = []
    if len(runs := possible_gaps(ratios, bins, junctions)):
        bins, gaps = set_aside(bins, runs)
        aside.append(gaps.assign(copy_number=0, log2=np.log2(LOWEST_RATIO), filter="PossibleGap"))
    if len(runs := possible_repeats(ratios, bins, segments)):
        bins, repeats = set_aside(bins, runs)
        aside.append(repeats.assign(filter="PossibleRepeat"))
    if bins.empty:
        raise DataError(ratios.source, "no bin is left to call", "check --sex and the masks")
    return bins, sex, pd.concat(aside, ignore_index=True) if aside else pd.DataFrame({"filter": []})


def set_aside(bins: pd.DataFrame, runs: np.ndarray) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The other bins, and these runs (first, after) as losses."""
    first, after = runs.T
    losses = bins.iloc[first][["chrom", "start", "normal_copy_number"]].reset_index(drop=True)
    losses = losses.assign(end=bins["end"].to_numpy()[after - 1], bins=after - first, type="DEL")
    kept = np.ones(len(bins), bool)
    kept[np.concatenate([np.arange(*run) for run in runs])] = False
    rest = bins[kept].reset_index(drop=True)
    return rest, losses.assign(log2=mean_log2(bins, first, after))


def fit_segments(segments: Table, bins: pd.DataFrame, ratios: Table) -> pd.DataFrame:
    """The segments that hold usable bins, cut where the normal copy number changes."""
    frame, normal = segments.frame, bins["normal_copy_number"].to_numpy()
    bin_start, bin_end = genome_positions(bins, "start"), genome_positions(bins, "end")
    start, end = genome_positions(frame, "start"), genome_positions(frame, "end")
    cuts = bin_start[np.flatnonzero(np.diff(normal)) + 1]
    home = np.searchsorted(start, cuts) - 1
    cuts = cuts[(home >= 0) & (cuts < end[home])]
    new_start, end = np.sort(np.append(start, cuts)), np.sort(np.append(end, cuts))
    frame = frame.iloc[np.searchsorted(start, new_start, "right") - 1].reset_index(drop=True)
    frame = frame.assign(chrom=chrom_column(new_start // MAX_POSITION, ratios.genome))
    frame = frame.assign(start=new_start % MAX_POSITION, end=end % MAX_POSITION)
    first, after = bin_ranges(bins, frame)
    if (after - first).sum() < len(bins) / 2:
        cause = f"its segments cover under half of the bins of {ratios.source}"
        raise DataError(segments.source, cause, "give the segments that were made from these ratios")
    kept = after > first
    frame, first, after = frame[kept].reset_index(drop=True), first[kept], after[kept]
    unchanged = frame["bins"].to_numpy() == after - first if "bins" in frame and "log2" in frame else False
    if ratios.facts.is_foreign:  # whose single copies may have been rescaled
        unchanged &= normal[first] == normal.max()
    log2 = np.where(unchanged, frame.get("log2", 0), mean_log2(bins, first, after))
    # An end stays where the segmenter put it, unless the bins there have been set aside.
    width = bin_end - bin_start
    start, end = new_start[kept], end[kept]
    start = np.where(bin_start[first] - start >= width[first], bin_start[first], start)
    end = np.where(end - bin_end[after - 1] >= width[after - 1], bin_end[after - 1], end)
    frame = frame.assign(start=start % MAX_POSITION, end=end % MAX_POSITION, bins=after - first, log2=log2)
    return frame.assign(normal_copy_number=normal[first], baseline=bins["baseline"].to_numpy()[first])


def mean_log2(bins: pd.DataFrame, first: np.ndarray, after: np.ndarray) -> np.ndarray:
    weight = np.concatenate([[0], np.cumsum(bins["weight"].to_numpy())])
    total = np.concatenate([[0], np.cumsum(bins["weight"].to_numpy() * bins["ratio"].to_numpy())])
    ratio = (total[after] - total[first]) / np.where(after > first, weight[after] - weight[first], np.nan)
    return np.log2(np.maximum(ratio, LOWEST_RATIO))
