"""The default panel: each bin's usual count, and the patterns in which libraries depart from it."""

import numpy as np

from copystep.core.errors import DataError
from copystep.core.panels.projection import Projection, band_sd, bias_of, soft_log
from copystep.core.runtime.threads import map_threads
from copystep.panel.controls.cohort import Cohort
from copystep.panel.controls.exposure import Controls
from copystep.panel.controls.fit import Fit, folds_of, in_use
from copystep.panel.projection.patterns import SharedBiases, known_patterns

FOLDS = 10
CELLS_AT_ONCE = 250_000
LOWEST_RELATIVE_DEPTH, ENOUGH_FRAGMENTS = 0.2, 20
USUAL_SCATTER = 0.08
MOST_STRAY_Y = 0.1


def fit(cohort: Cohort, controls: Controls, exposure: np.ndarray, *, components: int, threads: int) -> Fit:
    used = in_use(exposure)
    usual = robust_baseline(cohort.counts, exposure, np.flatnonzero(used), np.arange(exposure.shape[1]))
    bins = np.flatnonzero(usable_bins(cohort, controls, usual))
    autosomal = cohort.places.autosomal[bins]
    if not autosomal.any():
        raise DataError(cohort.sources[0], "no bin has reads in most controls", "give a larger --bin-size")
    known = Projection(usual[bins], known_patterns(cohort.grid.frame.iloc[bins]), autosomal)
    details, strengths = departures(cohort, exposure, bins, known)
    biases = SharedBiases(details, known.haar, used)

    def train(members: np.ndarray) -> Projection:
        learned, amounts = biases.learn(members, components)
        patterns = np.vstack([known.patterns, learned])
        bias = np.hstack([strengths[members], amounts]), patterns
        baseline = robust_baseline(cohort.counts, exposure, np.flatnonzero(members), bins, bias)
        # A bin that only held-out controls have reads in keeps a floor, so that nothing divides by zero.
        return Projection(np.fmax(baseline, usual[bins] / 100), patterns, autosomal)

    held_out = np.full(exposure.shape, np.nan, np.float32)

    def hold_out(fold: np.ndarray) -> None:
        projection = train(used & ~fold)
        others = exposure.max(axis=0, where=(used & ~fold)[:, None], initial=0)[bins]
        for row in np.flatnonzero(fold):
            share = exposure[row, bins] / controls.depth[row]
            share[others == 0] = 0
            observed = np.where(share > 0, cohort.counts[row, bins], np.nan).astype(np.float64)
            expected = projection.expected(observed) * share
            held_out[row, bins] = observed / np.where(expected > 0, expected, np.nan) - 1

    map_threads(hold_out, folds_of(used, FOLDS), threads)
    final = train(used)
    baseline, patterns = np.full(len(usual), np.nan), np.zeros((len(final.patterns), len(usual)), np.float32)
    baseline[bins], patterns[:, bins] = final.baseline, final.patterns
    return Fit(
        baseline, held_out, {"patterns": patterns}, {"components": len(patterns) - len(known.patterns)}
    )


def usable_bins(cohort: Cohort, controls: Controls, usual: np.ndarray) -> np.ndarray:
    places = cohort.places
    covered = usual[places.autosomal & (usual > 0)]
    lowest = min(LOWEST_RELATIVE_DEPTH * np.median(covered), ENOUGH_FRAGMENTS) if len(covered) else np.inf
    usable = usual >= lowest
    if (women := ~controls.male & (controls.depth > 0)).any():
        stray = np.nan_to_num(cohort.counts[:, places.y][women]).sum(axis=0) / controls.depth[women].sum()
        usable[places.y] &= stray < MOST_STRAY_Y * usual[places.y]
    return usable


def departures(
    cohort: Cohort, exposure: np.ndarray, bins: np.ndarray, known: Projection
) -> tuple[np.ndarray, np.ndarray]:
    """Each control's Haar differences that the known patterns leave unexplained, and their strengths."""
    haar, explained = known.haar, known.haar.forward(known.patterns)
    details = np.zeros((len(exposure), len(bins) - 1), np.float32)
    strengths = np.zeros((len(exposure), len(explained)), np.float32)
    for row in np.flatnonzero(exposure.any(axis=1)):
        own = haar.forward(soft_log(cohort.counts[row, bins], exposure[row, bins] * known.baseline))
        strengths[row] = known.strengths(own)
        own -= strengths[row] @ explained
        for band in haar.bands if len(own) else ():
            limit = 4 * band_sd(np.abs(own[band]))  # a control's own variants are no pattern
            details[row, band] = np.clip(own[band], -limit, limit)
    return details, strengths


def robust_baseline(
    counts: np.ndarray,
    exposure: np.ndarray,
    rows: np.ndarray,
    bins: np.ndarray,
    bias: tuple[np.ndarray, np.ndarray] | None = None,
) -> np.ndarray:
    """Each bin's mean count per exposure, over the controls that lie near its median."""
    baseline, step = np.zeros(len(bins)), max(CELLS_AT_ONCE // len(rows), 1)
    for first in range(0, len(bins), step):
        part = slice(first, first + step)
        span = slice(bins[part][0], bins[part][-1] + 1)
        observed, size = (
            values[rows, span].take(bins[part] - span.start, 1) for values in (counts, exposure)
        )
        if bias is not None:
            size *= bias_of(bias[0], bias[1][:, part])
        present = size > 0
        size[~present] = np.nan
        level = observed / size
        ranked, count = np.sort(level.T.copy(), axis=1), present.sum(axis=0)
        middle = [ranked[np.arange(len(count)), np.maximum(at, 0) // 2] for at in (count - 1, count)]
        median = (middle[0] + middle[1]) / 2
        near = np.square(level - median) <= 12 * ((median + 1) / size + np.square(USUAL_SCATTER * median))
        total = np.where(near, size, 0).sum(axis=0)
        baseline[part] = np.where(
            total > 0, np.where(near, observed, 0).sum(axis=0) / (total + 1e-20), median
        )
    return np.nan_to_num(baseline)
