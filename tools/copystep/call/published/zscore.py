"""WisecondorX's calls: each segment's mean against the same bins of held-out controls."""

import itertools

import numpy as np
import pandas as pd

from copystep.call.evidence.findings import Findings
from copystep.call.evidence.sample import Evidence
from copystep.call.published.relative_depth import RelativeProfile, copies_at
from copystep.core.errors import UsageError
from copystep.core.genome.positions import genome_positions
from copystep.core.genome.runs import changes, run_means, run_numbers, segments_from_starts
from copystep.core.panels.null import Null

LONGEST_GAP = 2_000_000
HIGHEST_Z = 1000
FEWEST_HELD_OUT = 3


def bin_log2(bins: pd.DataFrame) -> np.ndarray:
    """Relative to the normal copy number, on a male X too."""
    return (bins["log2"] - np.log2(bins["baseline"])).to_numpy()


def scored_runs(bins: pd.DataFrame, first: np.ndarray, null: Null) -> pd.DataFrame:
    """Runs of bins with their weighted mean `log2`, and its `z` among the controls."""
    runs = segments_from_starts(bins, first, run_means(bin_log2(bins), bins["weight"].to_numpy(), first))
    z = np.full(len(runs), np.nan)
    for row, (low, high) in enumerate(itertools.pairwise([*first, len(bins)])):
        means = null.means(low, high, log2=True)
        means = means[np.isfinite(means)].astype(np.float64)
        if len(means) >= FEWEST_HELD_OUT:
            z[row] = (runs["log2"].iloc[row] - means.mean()) / max(means.std(), 1e-9)
    return runs.assign(z=np.clip(z, -HIGHEST_Z, HIGHEST_Z), first=first)


def scored_segments(evidence: Evidence) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The segments, split at long gaps and without pieces of one bin, and the bins that they number."""
    assert evidence.panel is not None
    profile = RelativeProfile.of(evidence)
    bins = profile.bins
    gaps = genome_positions(bins, "start")[1:] - genome_positions(bins, "end")[:-1] > LONGEST_GAP
    first = changes(run_numbers(profile.segment_starts, len(bins)), np.append(0, np.cumsum(gaps)))
    segments = scored_runs(bins, first, Null(evidence.panel, bins))
    segments["normal"] = profile.normal[first]
    return segments[segments["bins"] > 1].reset_index(drop=True), bins


def call(evidence: Evidence, *, purity: float | None, min_zscore: float, beta: float | None) -> Findings:
    assert evidence.panel is not None
    if beta is None and len(evidence.panel.about["held_out"]) < FEWEST_HELD_OUT:
        raise UsageError(f"z-scores need {FEWEST_HELD_OUT} controls; give --beta, or use the default caller")
    segments, _ = scored_segments(evidence)
    depth, normal = np.exp2(segments["log2"].to_numpy()), segments["normal"].to_numpy()
    if beta is None:
        distance, limit = segments["z"].to_numpy(), np.array(min_zscore)
    else:
        distance, limit = depth - 1, beta / (2 * normal)
    direction = (distance > limit).astype(int) - (distance < -limit)
    calls = segments[["chrom", "start", "end", "z"]].assign(
        type=np.where(direction > 0, "DUP", "DEL"),
        copy_number=copies_at(depth, direction, normal, purity or 1.0),
    )
    return Findings(calls[direction != 0], {"purity": purity})
