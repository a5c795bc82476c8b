"""On targets alone, a gene is one look at the genome, however many targets it has.

They share a bias, which the differences between neighbouring targets do not show and no number of them
averages out. A fit that does not allow for it takes each gene's error for another copy number.
"""

from dataclasses import dataclass

import numpy as np

from copystep.call.evidence.sample import Evidence
from copystep.core.genome.positions import MAX_POSITION
from copystep.core.stats.depth import Profile, between, wave_variance

LONGEST_INTRON = 200_000
FARTHEST_REACH = 10_000_000
BIASES = np.geomspace(0.005, 0.4, 40)
# Between neighbouring loci, the log ratio steps by nothing, by about a copy, or by an amplification.
STEP_SDS, STEP_SHARES = np.array([0, 0.4, 2]), np.array([0.7, 0.27, 0.03])
LOWEST_RATIO = 0.1


@dataclass(frozen=True)
class Loci:
    """Runs of targets that lie close together. `bias` is the SD of each one's ratio, beyond its noise."""

    profile: Profile
    edges: np.ndarray
    bias: float

    @classmethod
    def of(cls, evidence: Evidence) -> Loci | None:
        """None if the bins cover the genome."""
        profile = evidence.profile
        if profile.is_tiled or profile.is_mixed:
            return None
        is_first = np.append(True, profile.start[1:] - profile.end[:-1] > LONGEST_INTRON)
        edges = np.append(np.flatnonzero(is_first), profile.size)
        return cls(profile, edges, likely_bias(profile, edges, evidence.waves))

    def variance(self, first: np.ndarray, after: np.ndarray) -> np.ndarray:
        """What the biases give the mean of runs: each locus enters by the square of its share of weight."""
        before = self.profile.expected_before[self.edges]
        low, high = (between(self.profile.expected_before, 0 * first, place) for place in (first, after))
        head, tail = (np.searchsorted(before[1:-1], weight, "right") for weight in (low, high))
        squares = np.append(0, np.cumsum(np.diff(before) ** 2))
        parts = (before[head + 1] - low) ** 2 + squares[tail] - squares[head + 1] + (high - before[tail]) ** 2
        return self.bias**2 * np.where(tail > head, parts / np.maximum(high - low, 1e-9) ** 2, 1)

    def length(self, first: np.ndarray, after: np.ndarray) -> np.ndarray:
        """The bases that runs stand for. A locus has the nearest, as far as loci usually lie apart."""
        start, end = self.profile.start[self.edges[:-1]], self.profile.end[self.edges[1:] - 1]
        gaps = np.concatenate([[np.inf], start[1:] - end[:-1], [np.inf]])
        reach = np.minimum(gaps / 2, min(np.median(gaps), FARTHEST_REACH))
        bases = reach[:-1] + end - start + reach[1:]
        before = np.append(0, np.cumsum(bases))
        return np.interp(after, self.edges, before) - np.interp(first, self.edges, before)


def likely_bias(profile: Profile, edges: np.ndarray, waves: np.ndarray) -> float:
    """From neighbouring loci of one chromosome, which mostly have the same copy number."""
    observed, expected = profile.totals(edges[:-1], edges[1:])
    ratio = np.maximum(observed / expected, LOWEST_RATIO)
    noise = 1 / (expected * ratio) + wave_variance(waves, np.diff(edges))
    is_pair = np.diff(profile.start[edges[:-1]] // MAX_POSITION) == 0
    steps, noise = np.diff(np.log(ratio))[is_pair, None], (noise[1:] + noise[:-1])[is_pair, None]
    variance = noise + STEP_SDS**2 + 2 * BIASES[:, None, None] ** 2
    fit = np.log(np.exp(-(steps**2) / variance / 2) / np.sqrt(variance) @ STEP_SHARES + 1e-300).sum(axis=1)
    return float(np.exp(np.average(np.log(BIASES), weights=np.exp(fit - fit.max()))))
