"""How noisy each bin and each control is, from the held-out controls."""

from collections.abc import Iterable

import numpy as np

from copystep.core.panels.scatter import Scatter, shrunk
from copystep.core.stats.noise import median, ratio_variance
from copystep.panel.controls.cohort import Cohort
from copystep.panel.controls.fit import Fit

MOST_FOR_TREND = 20_000
WORST_FOR_TREND = 3.0


class BinNoise:
    """`noise` is each control's variance relative to a typical one's, which in a usual bin is `variance`."""

    def __init__(self, cohort: Cohort, fit: Fit, exposure: np.ndarray, bins: np.ndarray) -> None:
        self.cohort, self.fit, self.exposure, self.bins = cohort, fit, exposure, bins
        self.baseline = fit.baseline[bins]
        noise, shape = np.full(len(exposure), np.nan), np.zeros(len(bins))
        self.sums = np.zeros((len(Scatter._fields), len(bins)))

        def measure(row: int) -> tuple[Scatter, float, np.ndarray]:
            ratio, variance = self.control(row)
            size = exposure[row][bins]
            at_two_copies = variance * size / median(size[variance > 0])
            own = median((at_two_copies * self.baseline)[~np.isnan(at_two_copies)])
            return Scatter.of(ratio, variance), own, np.nan_to_num(at_two_copies / own)

        autosomal = bins[cohort.places.autosomal[bins]]
        self.rows = [row for row, own in enumerate(fit.held_out) if (~np.isnan(own[autosomal])).sum() >= 2]
        for row, (scatter, own, by_bin) in zip(self.rows, cohort.each(measure, self.rows), strict=True):
            self.sums += scatter
            noise[row] = own
            shape += by_bin
        seen = self.sums[0] + self.sums[2]
        usual = np.nanmedian(noise) if seen.any() else 1.0
        self.noise = noise / usual
        self.variance = usual * np.where(seen > 0, shape / np.maximum(seen, 1), 1 / self.baseline)

    def control(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """A held-out one's ratios, and their variance by its own noise from bin to bin."""
        ratio = 1 + self.fit.held_out[row][self.bins].astype(np.float64)
        known, variance = ~np.isnan(ratio), np.full(len(ratio), np.nan)
        expected = (self.baseline * self.exposure[row][self.bins])[known]
        variance[known] = ratio_variance(ratio[known] * expected, expected, self.cohort.signal == "reads")
        return ratio, variance

    def inflation(self, without: Iterable[int] = ()) -> np.ndarray:
        """Each bin's variance, relative to `variance`."""
        sums = self.sums - sum(np.array(Scatter.of(*self.control(r))) for r in without if r in self.rows)
        mean_square, number = Scatter(*sums).mean_square()
        if not number.any():
            return np.ones(len(number))
        trend = self.trend(mean_square, number)
        inflation = trend * shrunk(mean_square / trend, number)
        return inflation / np.median(inflation)

    def trend(self, mean_square: np.ndarray, number: np.ndarray) -> np.ndarray:
        """What a bin's depth and width say of its variance: a deep one is less steady than counting says."""
        frame = self.cohort.grid.frame
        width = (frame["end"] - frame["start"]).to_numpy()[self.bins]
        sizes = [np.log(size / np.median(size)).clip(-2, 2) for size in (self.baseline, width)]
        terms = np.column_stack([np.ones(len(width)), *sizes, *np.square(sizes)])
        rows = np.flatnonzero(number)[:: 1 + len(number) // MOST_FOR_TREND]
        design, fitted = terms[rows], np.zeros(terms.shape[1])
        fitted[0] = np.log(max(np.median(mean_square[rows]), 1e-3))
        curvature = design.T @ design + np.diag([0, 1, 1, 1, 1])
        for _ in range(6):
            miss = np.minimum(mean_square[rows] / np.exp(design @ fitted), WORST_FOR_TREND) - 1
            fitted += np.linalg.solve(curvature, design.T @ miss)
        return np.exp(terms @ fitted)
