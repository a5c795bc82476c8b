"""Where a deletion is common, the typical control may have one copy, and must not be taken for normal."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from copystep.core.genome.runs import contig_codes
from copystep.core.panels.emptied import runs_that_pay
from copystep.core.stats.noise import MAD_TO_SD, median, ratio_variance, window_sums
from copystep.core.stats.viterbi import steady_path
from copystep.core.tables.grids import is_tiled, typical_width
from copystep.panel.controls.cohort import Cohort
from copystep.panel.controls.fit import in_use

LONGEST = 3_000_000  # the audit deals with longer ones
FLANK, FLANK_BINS, FLANK_WINDOWS = 500_000, 30, 15
GENOTYPE_VARIANCE, EDGE_COST = 0.06, 4.0
# The depth at 0 to 4 copies, as a share of that at two, and its SD beyond counting.
LEVELS, SCATTER = np.array([0.04, 0.5, 1, 1.5, 2]), np.array([0.05, 0.05, 0.08, 0.12, 0.16])
GAINS, ANY_LEVEL = np.array([0.01, 0.002]), 0.003
FREQUENCIES = np.array([0.002, 0.02, 0.06, 0.12, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9])
PRIORS = np.column_stack(
    [FREQUENCIES**2, 2 * FREQUENCIES * (1 - FREQUENCIES), np.outer((1 - FREQUENCIES) ** 2, [1, *GAINS])]
)
DECISIVE, COMMON = 2.0, 0.2
DISTINCT_LEVELS = 0.2  # in log likelihood, for each control
OVERLAPS = np.array([0, 0.25, 0.5, 0.75, 0.9, 0.98])  # of a bin with the deletion
TOO_LITTLE_LEFT = 0.3
COMPARED_BINS, HALF_WAY, RARELY = 20_000, np.log(1.5), 0.02
LEAST_COVERED = 0.03  # of a usual bin, which one carrier among many without a copy still gives
# More controls than this do not all have one copy by chance: there the reference is at fault.
MOST_ALL_CARRIERS = 6
PLATEAU, PLATEAU_BINS = (10_000, 300_000), 10

Part = tuple[np.ndarray, np.ndarray]


def restore_two_copies(cohort: Cohort, exposure: np.ndarray) -> None:
    """Scale the counts of the controls that carry a common deletion. Those with no copy become unknown."""
    pairs = zip(cohort.counts, exposure, strict=True)
    mean = sum(np.where(size > 0, row, 0) for row, size in pairs) / np.maximum(exposure.sum(axis=0), 1e-9)
    covered = cohort.places.autosomal & (mean > 0)
    columns = np.flatnonzero(covered & (mean > LEAST_COVERED * np.median(mean[covered])))
    counts, size = cohort.counts.take(columns, 1), exposure.take(columns, 1)
    counts[size == 0] = 0
    bins, mean = cohort.grid.frame.iloc[columns], mean[columns]
    left = np.ones(len(columns), bool)
    for near, share in common_deletions(cohort, counts, size, mean, bins):
        cohort.counts[:, columns[near]] /= np.where(share < TOO_LITTLE_LEFT, np.nan, share)
        left[near] = False
    if in_use(exposure).sum() <= MOST_ALL_CARRIERS and is_tiled(bins):
        for run in halved(mean, bins):
            if left[run].all():
                cohort.counts[:, columns[run]] *= 2


def halved(mean: np.ndarray, bins: pd.DataFrame) -> Iterator[slice]:
    """Plateaus at half the depth of their flanks. Repeats lower the depth too, but unevenly."""
    ratio, width = mean / np.median(mean), typical_width(bins)
    ratio = ratio / long_waves(ratio, np.ones(len(ratio)), max(FLANK // width, FLANK_BINS))
    sd = max(MAD_TO_SD * float(np.median(np.abs(ratio - 1))), SCATTER[1])
    for first, after in runs_that_pay(np.clip((0.75 - ratio) / sd**2 / 2, -2, 2), bins, EDGE_COST):
        inside, fewest = ratio[first:after], max(PLATEAU_BINS, PLATEAU[0] / width)
        is_level = abs(inside.mean() - 0.5) < SCATTER[1] and inside.std() < sd
        if is_level and fewest <= after - first <= PLATEAU[1] / width:
            yield slice(first, after)


def common_deletions(
    cohort: Cohort, counts: np.ndarray, size: np.ndarray, mean: np.ndarray, bins: pd.DataFrame
) -> Iterator[Part]:
    """The bins of each, and each control's share of two copies there. A control should hold `size * mean`."""
    tiled = is_tiled(bins)
    start, end, contig = bins["start"].to_numpy(), bins["end"].to_numpy(), contig_codes(bins)
    reach = max(FLANK // typical_width(bins) if tiled else 0, FLANK_BINS)
    gain, noise = scatter_among_controls(cohort, counts, size, mean, reach)
    done = 0
    for first, after in runs_that_pay(gain, bins, EDGE_COST):
        margin, first = 1 + (after - first) // 2, max(first, done)
        near = np.arange(max(first - margin, done), min(after + margin, len(mean)))
        near = near[contig[near] == contig[after - 1]]
        rows = np.flatnonzero(size[:, first:after].all(axis=1))
        if first >= after or end[after - 1] - start[first] >= LONGEST or len(rows) < 2:
            continue
        cells = np.ix_(rows, near)
        locus = Locus(counts[cells], size[cells] * mean[near], noise[rows])
        core = locus.core((near >= first) & (near < after))
        flanks = np.median(mean[max(first - reach, 0) : after + reach]) / mean[near[core]].mean()
        copies = genotypes(*locus.levels(core), flanks if tiled else None)
        if copies is None:
            continue
        if not tiled and copies.max() < 2:  # with no flanks, only a second level shows that one is halved
            copies = 2 * copies
        around = np.arange(max(first - COMPARED_BINS // 2, 0), min(after + COMPARED_BINS // 2, len(mean)))
        elsewhere = np.ix_(rows, np.setdiff1d(around, near, assume_unique=True))
        widths = [core.sum()] if tiled else [1, core.sum()]  # a bait's yield is its own
        if copies.all() and splits_often(counts[elsewhere], size[elsewhere], copies < 2, widths):
            continue
        lost, share = np.maximum(1 - copies / 2, 0), np.ones((len(counts), len(near)), np.float32)
        overlap = locus.overlaps(lost)
        if not tiled:  # a target that keeps reads without a copy has a paralogue's, and cannot be genotyped
            overlap[overlap < OVERLAPS[-2]] = 0
        # An erratic bait fits three levels too, and would then seem steady.
        if np.count_nonzero(overlap) > (not tiled):
            share[rows] -= np.outer(lost, overlap)
            done = near[overlap > 0][-1] + 1
            yield near, share


class Locus(NamedTuple):
    """Some controls in some bins. `noise` is each one's variance over Poisson's."""

    counts: np.ndarray
    expected: np.ndarray
    noise: np.ndarray

    def levels(self, bins: np.ndarray) -> Part:
        """Each control's depth relative to the mean, and the variance of that from counting."""
        expected = np.maximum(self.expected[:, bins].sum(axis=1), 1e-9)
        return self.counts[:, bins].sum(axis=1) / expected, self.noise / expected

    def core(self, bins: np.ndarray) -> np.ndarray:
        """Towards a deletion's ends, and where a paralogue lends it reads, the genotypes are blurred."""
        for _ in range(2):
            level = self.levels(bins)[0]
            overlap = self.overlaps(
                np.maximum(1 - level / max(np.quantile(level, 0.9, method="higher"), 1), 0)
            )
            bins = overlap >= 0.9 * overlap.max() if overlap.any() else bins
        return bins

    def overlaps(self, lost: np.ndarray) -> np.ndarray:
        """How much of each bin a deletion takes, from how its counts follow what each control has `lost`."""
        weight = 1 / (self.noise[:, None] + SCATTER[2] ** 2 * self.counts.mean(axis=0))
        left = np.maximum(self.expected * (1 - OVERLAPS[:, None, None] * lost[:, None]), 1e-9)
        share = left / (weight * left).sum(axis=1, keepdims=True)
        fit = (weight * self.counts * np.log(share)).sum(axis=1)
        return OVERLAPS[steady_path(np.ascontiguousarray(fit.T), EDGE_COST)]


def scatter_among_controls(
    cohort: Cohort, counts: np.ndarray, size: np.ndarray, mean: np.ndarray, reach: int
) -> Part:
    """Each bin's log odds that the controls differ in copies, and each control's variance over Poisson's.

    Their long waves are taken into `size`.
    """
    squares, seen, spread = (np.zeros(len(mean)) for _ in range(3))
    noise = np.ones(len(counts))

    def measure(row: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        size[row] *= long_waves(counts[row], size[row] * mean, reach)
        known = size[row] > 0
        observed, expected = counts[row][known].astype(np.float64), (size[row] * mean)[known]
        variance = ratio_variance(observed, expected, False) + SCATTER[1] ** 2
        noise[row] = max(median((variance - SCATTER[1] ** 2) * expected), 0.1)
        # A gain is no sign of a deletion, but two copies stand above the mean of carriers.
        return known, np.square(np.minimum(observed / expected - 1, 1)) / variance, variance

    rows = np.flatnonzero(np.count_nonzero(size, axis=1) > 1).tolist()
    for known, square, variance in cohort.each(measure, rows):
        squares[known] += square
        spread[known] += GENOTYPE_VARIANCE / variance
        seen += known
    wider = 1 + spread / np.maximum(seen, 1)
    return (squares * (1 - 1 / wider) - np.maximum(seen - 1, 0) * np.log(wider)) / 2, noise


def long_waves(observed: np.ndarray, expected: np.ndarray, reach: int) -> np.ndarray:
    width = 2 * reach // FLANK_WINDOWS
    total = window_sums(expected, width)
    ratio = pd.Series(window_sums(observed, width) / np.where(total > 0, total, np.nan))
    smooth = ratio.rolling(FLANK_WINDOWS, center=True, min_periods=FLANK_WINDOWS).median().dropna()
    if smooth.empty:
        return np.ones(len(observed))
    return np.interp(np.arange(len(observed)), (smooth.index + 0.5) * width, smooth.clip(0.75, 1.33))


def genotypes(level: np.ndarray, counting: np.ndarray, flanks: float | None) -> np.ndarray | None:
    """Each control's copies, if their levels are those of a deletion, and show which is two copies.

    `level` has a mean near 1, at which its variance is `counting`. Two copies tend to be as deep as the
    `flanks`, and genotypes to be as common as Hardy and Weinberg's law says.
    """
    two = np.geomspace(0.5, 4 * level.max() + 1, 80)[:, None, None]
    # Stray reads must not favour one reading of the other levels over another.
    scale = np.where(np.arange(len(LEVELS))[:, None] == 0, level.max(), two)
    # In single precision, since an exome has thousands of places to try.
    mean, sd = ((by_copies[:, None] * scale).astype(np.float32) for by_copies in (LEVELS, SCATTER))
    variance = counting.astype(np.float32) * mean + np.square(sd) + 1e-9
    density = np.exp(-np.minimum(np.square(level.astype(np.float32) - mean) / (2 * variance), 50))
    density /= np.sqrt(2 * np.pi * variance)
    mixed = PRIORS.astype(np.float32) @ density + (ANY_LEVEL / two).astype(np.float32)
    by_frequency = np.log(mixed).sum(axis=2)
    fit, two = by_frequency.max(axis=1), two.ravel()
    score = fit + (0 if flanks is None else likeness(two / flanks))
    best = int(score.argmax())
    chance = density[best].T * PRIORS[by_frequency[best].argmax()]
    copies = np.where(chance.max(axis=1) > ANY_LEVEL / two[best], chance.argmax(axis=1), 2)
    rival = score[np.abs(np.log(two / two[best])) > np.log(1.5)].max()
    erratic = -len(level) / 2 * (np.log(2 * np.pi * (level.var() + 1e-9)) + 1)
    carriers, is_emptied = np.count_nonzero(copies < 2), bool((copies == 0).any())
    is_common = is_emptied or carriers >= min(2, COMMON * len(level))
    # An erratic bait has no flanks to give it away, and any wide scatter fits three levels a little better.
    lead = fit[best] - erratic - (flanks is None) * DISTINCT_LEVELS * len(level)
    is_clear = lead > (-DECISIVE if is_emptied else DECISIVE)
    return copies if is_common and is_clear and score[best] - rival > DECISIVE else None


def splits_often(counts: np.ndarray, size: np.ndarray, group: np.ndarray, widths: list[int]) -> bool:
    """Whether a group of controls stands apart from the rest elsewhere too, as a batch would."""
    totals = np.array([[values[rows].sum(axis=0) for values in (counts, size)] for rows in (group, ~group)]).T
    for windows in (window_sums(totals, width) for width in widths):
        read, exposure = windows[:, 0] + 1, windows[:, 1] + 1e-9
        apart = np.abs(np.diff(np.log(read / exposure))[:, 0])
        if np.count_nonzero(apart > np.maximum(HALF_WAY, 4 * np.sqrt((1 / read).sum(axis=1)))) > RARELY * len(
            apart
        ):
            return True
    return False


def likeness(ratio: np.ndarray) -> np.ndarray:
    """The log prior of a depth relative to its flanks. Repeats lower it more often than they raise it."""
    return np.log(np.exp(-np.square(np.log(ratio) / 0.2) / 2) + np.where(ratio < 1, 0.05, 0.01))
