"""CNV-PCC: pieces that stand out in depth, GC content and mapping quality."""

import numpy as np

from copystep.call.evidence.findings import Findings
from copystep.call.evidence.sample import Evidence
from copystep.call.published.outlier_runs import Pieces, settle
from copystep.call.published.relative_depth import RelativeProfile
from copystep.core.errors import DataError
from copystep.core.genome.runs import changes, divide, run_means, segments_from_starts
from copystep.core.runtime.jit import kernel

FEWEST_PIECES = 10
MIN_CHANGE, MIN_TUMOR_CHANGE = 0.25, 0.1
LOWEST_MAPQ_SHARE = 0.5
NEARLY_EMPTY = 0.1


def call(
    evidence: Evidence, *, assay: str, piece_length: int, pcc_denoising: float, pcc_min_change: float | None
) -> Findings:
    profile = RelativeProfile.of(evidence)
    first = piece_starts(profile, piece_length)
    if len(first) < FEWEST_PIECES:
        cause = f"it gives {len(first)} pieces, and pcc needs {FEWEST_PIECES} to tell which stand out"
        raise DataError(evidence.ratios.source, cause, "use a longer region or a shorter --piece-length")
    stretches = np.split(profile.means(first), changes(profile.stretch[first])[1:])
    depth = np.concatenate([denoised(part, pcc_denoising) for part in stretches])
    gc, mapq = feature(profile, "gc", first), feature(profile, "mapq", first)
    least = pcc_min_change or (MIN_TUMOR_CHANGE if assay == "tumor" else MIN_CHANGE)

    features, flagged, neutral = np.column_stack([depth, gc, mapq]), np.zeros(len(first), np.int64), 1.0
    # The second pass finds what the first one's outliers hid by inflating the variances.
    for _ in range(2):
        rest = np.flatnonzero(flagged == 0)
        score = scores(features[rest])
        outlying = score >= otsu_threshold(score)
        if outlying.all():
            outlying = np.abs(depth[rest] - 1) > least
        if outlying.all():
            break
        neutral = float(
            np.average(depth[rest][~outlying], weights=profile.precisions(first)[rest][~outlying])
        )
        change = depth[rest] / neutral - 1
        flagged[rest] = np.sign(change) * (outlying & (np.abs(change) > least))

    pieces = Pieces.of(profile, first, neutral)
    direction, noise = settle(profile, pieces, flagged, least)
    runs = changes(pieces.stretch, direction)
    events = pieces.joined(runs)
    repeats = feature(profile, "mapq", events.first) < LOWEST_MAPQ_SHARE * np.median(mapq)
    calls = profile.calls(events.first, direction[runs], z=events.z(noise))
    calls.loc[(repeats & (events.depth > NEARLY_EMPTY))[direction[runs] != 0], "filter"] = "LowMappability"
    return Findings(calls)


def piece_starts(profile: RelativeProfile, length: int) -> np.ndarray:
    """The segments, with those divided that another segmenter than two-stage has left long."""
    first = profile.segment_starts
    segments = segments_from_starts(profile.bins, first, first)
    span = (segments["end"] - segments["start"]).to_numpy()
    return divide(profile.bins, first, np.where(span > 2 * length, length, span))


def feature(profile: RelativeProfile, column: str, first: np.ndarray) -> np.ndarray:
    """A column's mean in each run. What is unknown is typical, and so says nothing."""
    if column not in profile.bins or profile.bins[column].isna().all():
        return np.zeros(len(first))
    values = profile.bins[column].fillna(profile.bins[column].median()).to_numpy()
    return run_means(values, (profile.bins["end"] - profile.bins["start"]).to_numpy(), first)


def scores(features: np.ndarray) -> np.ndarray:
    """Each standardised row's distance from the tip of the first axis, over that axis's share of variance."""
    spread = features.std(axis=0)
    varies = spread > 1e-9
    if not varies.any():
        return np.zeros(len(features))
    standard = (features - features.mean(axis=0)) / np.where(varies, spread, np.inf)
    variances, axes = np.linalg.eigh(standard.T @ standard / len(standard))
    axis = axes[:, -1] * (1 if axes[0, -1] >= 0 else -1)
    return (np.linalg.norm(standard - axis, axis=1) * variances.sum() / variances[-1]).round(2)


def otsu_threshold(score: np.ndarray, low_share: float = 0.35, high_share: float = 0.85) -> float:
    """The hundredth, between two quantiles, that best separates the scores below it from the rest."""
    hundredths = np.rint(score * 100).astype(np.int64)
    low = np.quantile(hundredths, low_share, method="lower")
    high = np.quantile(hundredths, high_share, method="higher")
    tried = np.arange(low + 10 * (low == hundredths.min()), high)
    if not len(tried):
        return float(np.median(score))
    counts = np.bincount(hundredths)
    below, total = np.cumsum(counts)[tried - 1], np.cumsum(counts * np.arange(len(counts)))[tried - 1]
    above = len(score) - below
    between = below * above * (total / below - (hundredths.sum() - total) / above) ** 2
    return float(tried[between.argmax()] / 100)


@kernel
def denoised(values: np.ndarray, penalty: float) -> np.ndarray:
    """The x that minimises sum((values - x) ** 2) / 2 + penalty * sum(abs(diff(x))) (Johnson 2013).

    The least cost so far, as a function of the latest x, has a piecewise linear derivative. Each step clips
    it to [-penalty, penalty]. Where it is clipped bounds that x, given the next one.
    """
    size = len(values)
    if penalty == 0:
        return values.copy()
    # Knots from `left` to `right`, each with what it adds to the derivative's slope and intercept.
    knot, slope, intercept = np.empty(2 * size), np.empty(2 * size), np.empty(2 * size)
    left, right = size, size - 1
    low, high = np.empty(size), np.empty(size)
    for index in range(size):
        tail, bound = penalty if index else 0.0, penalty if index < size - 1 else 0.0
        a, b = 1.0, -values[index] - tail
        while left <= right and a * knot[left] + b < -bound:
            a, b, left = a + slope[left], b + intercept[left], left + 1
        low[index] = (-bound - b) / a
        c, d = 1.0, -values[index] + tail
        while left <= right and c * knot[right] + d > bound:
            c, d, right = c - slope[right], d - intercept[right], right - 1
        high[index] = (bound - d) / c
        left, right = left - 1, right + 1
        knot[left], slope[left], intercept[left] = low[index], a, b + bound
        knot[right], slope[right], intercept[right] = high[index], -c, bound - d
    result = low.copy()
    for index in range(size - 2, -1, -1):
        result[index] = min(max(result[index + 1], low[index]), high[index])
    return result
