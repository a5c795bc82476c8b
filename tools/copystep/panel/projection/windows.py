"""Learns the biases of windows, which are many and thin, from their differences at every width."""

import numpy as np

from copystep.core.panels.projection import Projection, band_sd, soft_log
from copystep.panel.controls.cohort import Cohort
from copystep.panel.controls.fit import in_use
from copystep.panel.projection.baseline import robust_baseline
from copystep.panel.projection.patterns import SharedBiases


class WindowBiases:
    """`usual` is the plain baseline of the usable `bins`, and `known` their patterns from the sequence."""

    def __init__(
        self, cohort: Cohort, exposure: np.ndarray, bins: np.ndarray, usual: np.ndarray, known: np.ndarray
    ) -> None:
        self.cohort, self.exposure, self.bins = cohort, exposure, bins
        self.known = Projection(usual, known, cohort.places.autosomal[bins])
        details, self.strengths = departures(cohort, exposure, bins, self.known)
        self.shared = SharedBiases(details, self.known.haar, in_use(exposure))

    def train(self, members: np.ndarray, components: int) -> Projection:
        learned, amounts = self.shared.learn(members, components)
        patterns = np.vstack([self.known.patterns, learned])
        bias = np.hstack([self.strengths[members], amounts]), patterns
        baseline = robust_baseline(
            self.cohort.counts, self.exposure, np.flatnonzero(members), self.bins, bias
        )
        # A bin that only held-out controls have reads in keeps a floor, so that nothing divides by zero.
        floor = self.known.baseline / 100
        return Projection(np.fmax(baseline, floor), patterns, self.cohort.places.autosomal[self.bins])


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
