"""JointSLM: the shifting level model for several samples whose levels change at the same places."""

import hashlib
from collections.abc import Iterable

import numpy as np
import pandas as pd

from copystep.core.errors import DataError, UsageError
from copystep.core.genome.positions import contig_slices, genome_positions, on_genome
from copystep.core.genome.runs import bin_ranges, changes, contig_codes, segments_from_starts, usable_bins
from copystep.core.runtime.threads import map_threads
from copystep.core.tables.table import Table
from copystep.segment.slm.method import CentredProfile, decode, level_grid, median_segments
from copystep.segment.slm.options import SlmOptions

STEP = 0.2
SMOOTHED_SD = 0.1
MOST_SMOOTHED_STATES = 200


def segment(
    ratios: Table, *, cohort: Iterable[Table], shared: dict[str, pd.DataFrame], options: SlmOptions
) -> pd.DataFrame:
    """`shared` keeps the breakpoints for the cohort's other samples."""
    if "segments" not in shared:
        shared["segments"] = shared_segments(ratios, cohort, options)
    bins, segments = usable_bins(ratios.frame), on_genome(shared["segments"], ratios.genome)
    first, after = bin_ranges(bins, segments)
    own = median_segments(bins, first[after > first])
    return segments[after > first].reset_index(drop=True).join(own[["bins", "log2"]])


def shared_segments(ratios: Table, cohort: Iterable[Table], options: SlmOptions) -> pd.DataFrame:
    """Their places, on the bins that any sample measures."""
    own = ratios.frame["log2"].to_numpy()
    # Known by content, so that neither the order of the files nor their names can change the breakpoints.
    columns = [own, *(log2_beside(member, ratios) for member in cohort)]
    by_content = {
        hashlib.sha256(np.nan_to_num(log2, nan=np.inf).tobytes()).digest(): log2 for log2 in columns
    }
    if len(by_content) < 2:
        raise UsageError("joint-slm needs at least one other sample; give their ratios with --cohort")
    measured = np.any([np.isfinite(log2) for log2 in by_content.values()], axis=0)
    profiles = [CentredProfile.of(by_content[key][measured]) for key in sorted(by_content)]
    bins = ratios.frame.loc[measured, ["chrom", "start", "end"]].reset_index(drop=True)

    def contig_states(rows: slice) -> np.ndarray:
        shift = np.full(rows.stop - rows.start, options.slm_eta)
        return decode(profiles, rows, joint_levels(profiles, rows, shift, options), shift, options)

    contigs = [rows for _, rows in contig_slices(bins)]
    first = changes(contig_codes(bins), np.concatenate(map_threads(contig_states, contigs, options.threads)))
    return segments_from_starts(bins, first, first)[["chrom", "start", "end"]]


def log2_beside(member: Table, ratios: Table) -> np.ndarray:
    """Another sample's log2 ratios, which must be on the same bins."""
    ratios.genome.check_matches(member.genome, member.source, ratios.source)
    frame = on_genome(member.frame, ratios.genome)
    for column in ("start", "end"):
        if not np.array_equal(genome_positions(frame, column), genome_positions(ratios.frame, column)):
            remedy = "count every sample with the same --bin-size or --targets"
            raise DataError(member.source, f"its bins differ from those of {ratios.source}", remedy)
    return frame["log2"].to_numpy()


def joint_levels(
    profiles: list[CentredProfile], rows: slice, shift: np.ndarray, options: SlmOptions
) -> np.ndarray:
    """The states of one contig, as samples by states.

    The commonest vectors of smoothed values propose weak, shared events. Each sample's own path adds the
    short and private ones, which are too rare to be among those.
    """
    noisiest = max(profile.variance for profile in profiles)
    window = options.joint_window or int(np.ceil(noisiest / SMOOTHED_SD**2))
    values = pd.DataFrame({index: profile.values[rows] for index, profile in enumerate(profiles)})
    smoothed = quantised(values.rolling(window, min_periods=1, center=True).mean().fillna(0).to_numpy())
    commonest = pd.DataFrame(smoothed).value_counts(sort=False).nlargest(MOST_SMOOTHED_STATES)
    alone = np.zeros_like(smoothed)
    for index, profile in enumerate(profiles):
        grid = level_grid(profile.values[rows], STEP / 2)
        alone[:, index] = quantised(grid[decode([profile], rows, grid[None, :], shift, options)])
    neutral = np.zeros((1, len(profiles)), np.int8)
    vectors = np.unique(np.vstack([neutral, commonest.index.to_frame(), alone[changes(*alone.T)]]), axis=0)
    return (np.sign(vectors) * (np.abs(vectors) + 0.5) * STEP).T


def quantised(values: np.ndarray) -> np.ndarray:
    """Whole steps from zero: 0 stands for level 0, 1 for 0.3, 2 for 0.5 and so on."""
    return np.trunc(values / STEP).astype(np.int8)
