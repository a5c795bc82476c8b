"""What the published callers share: depth relative to normal, averaged over runs of bins."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from copystep.call.evidence.sample import Evidence
from copystep.core.errors import DataError
from copystep.core.genome.runs import (
    bin_ranges,
    changes,
    contig_codes,
    run_means,
    run_numbers,
    run_sizes,
    segments_from_starts,
)
from copystep.core.stats.noise import LN2

LONGEST_GAP = 1_000_000


@dataclass(frozen=True)
class RelativeProfile:
    """The bins that lie in a segment and normally have a copy. Runs of them are given by their first rows.

    `depth` is 1 at the normal copy number, on a male X too, and `precision` is its inverse variance there.
    No call leaves a `stretch`: bins of one contig and one normal copy number, with no long gap.
    """

    all_bins: pd.DataFrame
    bins: pd.DataFrame
    depth: np.ndarray
    precision: np.ndarray
    normal: np.ndarray
    stretch: np.ndarray
    segment_starts: np.ndarray

    @classmethod
    def of(cls, evidence: Evidence) -> RelativeProfile:
        bins = evidence.bins
        first, after = bin_ranges(bins, evidence.segments)
        row = np.arange(len(bins))
        segment = np.searchsorted(first, row, "right") - 1
        kept = (row < np.append(after, 0)[segment]) & (bins["normal_copy_number"].to_numpy() > 0)
        if not kept.any():
            cause = "none of its bins can be called"
            raise DataError(evidence.ratios.source, cause, "check --sex and the segments")
        if not kept.all():
            bins = bins[kept].reset_index(drop=True)
        baseline, normal = bins["baseline"].to_numpy(), bins["normal_copy_number"].to_numpy(np.int64)
        start, end = bins["start"].to_numpy(), bins["end"].to_numpy()
        after_gap = np.append(False, start[1:] - end[:-1] > max(LONGEST_GAP, 2 * np.median(end - start)))
        stretches = changes(contig_codes(bins), normal, np.cumsum(~kept)[kept], np.cumsum(after_gap))
        stretch = run_numbers(stretches, len(bins))
        depth, precision = bins["ratio"].to_numpy() / baseline, bins["weight"].to_numpy() * baseline / LN2**2
        return cls(
            evidence.ratios.frame, bins, depth, precision, normal, stretch, changes(stretch, segment[kept])
        )

    def sizes(self, first: np.ndarray) -> np.ndarray:
        return run_sizes(first, len(self.bins))

    def means(self, first: np.ndarray) -> np.ndarray:
        return run_means(self.depth, self.precision, first)

    def precisions(self, first: np.ndarray) -> np.ndarray:
        return np.add.reduceat(self.precision, first)

    def calls(self, first: np.ndarray, direction: np.ndarray, **columns: np.ndarray) -> pd.DataFrame:
        """The runs whose `direction` is 1, a gain, or -1, a loss. `columns` have a value for every run."""
        runs = segments_from_starts(self.bins, first, direction)[["chrom", "start", "end"]]
        low, high = bin_ranges(self.all_bins, runs)
        verdict = np.where(2 * self.sizes(first) < high - low, "LowMappability", "PASS")
        runs = runs.assign(type=np.where(direction > 0, "DUP", "DEL"), filter=verdict, **columns)
        return runs[direction != 0].reset_index(drop=True)


def copies_at(
    depth: np.ndarray, direction: np.ndarray, normal: np.ndarray, purity: float = 1.0
) -> np.ndarray:
    """The nearest whole copy number that agrees with the direction of the change."""
    change = np.maximum(np.rint(direction * (depth - 1) * normal / purity), 1)
    return np.maximum(normal + direction * change, 0).astype(np.int64)
