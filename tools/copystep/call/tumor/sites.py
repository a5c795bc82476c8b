"""How a site's reads divide between its alleles, as the sample itself shows.

A heterozygous site leans to the reference and scatters beyond the binomial. Unless both are learned,
they pass for an imbalance of the haplotypes.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import betaln, gammaln

READ_ERROR = 0.003
# The other allele's share at a homozygous site: read errors, and then another person's DNA.
STRAY_SHARES = np.array([0.001, 0.005, 0.02, 0.05, 0.09, 0.15])
STRANGERS_DOSE = 0.33  # the share of another person's alleles that differ from a homozygote's
OVERDISPERSIONS = np.arange(1, 61) / 1000
USUAL_OVERDISPERSION, MOST_OVERDISPERSION, RUN_SD = 0.008, 0.03, 0.001
FEWEST_SITES = 200


def usual_weights() -> np.ndarray:
    return np.array([0.5, 0.002, *[0.2, 0.05, 0, 0, 0, 0] * 2])


@dataclass(frozen=True)
class Counts:
    """The distinct pairs of counts, which are far fewer than the sites."""

    ref: np.ndarray
    alt: np.ndarray

    @classmethod
    def distinct(cls, ref: np.ndarray, alt: np.ndarray) -> tuple[Counts, np.ndarray]:
        """Also gives each site's row."""
        pairs, row = np.unique(ref << 32 | alt, return_inverse=True)
        return cls(pairs >> 32, pairs & 0xFFFFFFFF), row

    def scale(self) -> np.ndarray:
        """The log likelihood of each if its alleles may have any shares. The others are relative to it."""
        return betaln(self.ref + 1, self.alt + 1)[:, None]

    def other_kinds(self) -> np.ndarray:
        """Likelihoods as a misplaced site, and as homozygous for REF and for ALT at each stray share."""
        alt = np.append(STRAY_SHARES, 1 - STRAY_SHARES)
        fit = self.alt[:, None] * np.log(alt) + self.ref[:, None] * np.log(1 - alt) - self.scale()
        return np.column_stack([np.ones(len(fit)), np.exp(fit)])


@dataclass(frozen=True)
class SiteModel:
    """`lean` is the log odds of ALT at a balanced site. `weights` are of heterozygous and `other_kinds`."""

    lean: float = 0.0
    overdispersion: float = USUAL_OVERDISPERSION
    weights: np.ndarray = field(default_factory=usual_weights)

    def heterozygous(self, counts: Counts, shares: np.ndarray) -> np.ndarray:
        """Likelihoods, with a column for each share of the minor haplotype."""
        alt = np.append(shares, 1 - shares).clip(READ_ERROR, 1 - READ_ERROR)
        alt, size = alt / (alt + (1 - alt) * np.exp(-self.lean)), 1 / self.overdispersion - 1

        def rising(reads: np.ndarray, base: np.ndarray) -> np.ndarray:
            distinct, row = np.unique(reads, return_inverse=True)
            return (gammaln(distinct[:, None] + base) - gammaln(base))[row]

        fit = rising(counts.alt, alt * size) + rising(counts.ref, (1 - alt) * size)
        fit = np.exp(fit - rising(counts.alt + counts.ref, np.array([size])) - counts.scale())
        return (fit[:, : len(shares)] + fit[:, len(shares) :]) / 2

    def fits(self, counts: Counts, shares: np.ndarray) -> np.ndarray:
        """Log likelihoods of sites that may be of any kind."""
        others = counts.other_kinds() @ self.weights[1:]
        return np.log(self.weights[0] * self.heterozygous(counts, shares) + others[:, None])

    def with_weights(self, counts: Counts, frequency: np.ndarray, shares: np.ndarray) -> SiteModel:
        """By expectation and maximization, if heterozygous sites lie at these shares."""
        kinds = np.column_stack([self.heterozygous(counts, shares).mean(axis=1), counts.other_kinds()])
        weights = self.weights
        for _ in range(40):
            weights = weights * ((frequency / (kinds @ weights)) @ kinds) / frequency.sum()
            weights[:2] = np.maximum(weights[:2], 0.002 * weights[0] + 1e-4)
        return replace(self, weights=weights)

    def learned(self, counts: Counts, in_runs: csr_array, may_lean: bool) -> SiteModel:
        """From nearly balanced runs. Imbalance only adds scatter, so the least scattered are the measure."""
        frequency, even = in_runs.sum(axis=0), np.array([0.5])
        model = replace(self, overdispersion=MOST_OVERDISPERSION, weights=self.weights + 0.002)
        model = model.with_weights(counts, frequency, even)
        mixed, others = (
            model.weights[0] * model.heterozygous(counts, even)[:, 0],
            counts.other_kinds() @ model.weights[1:],
        )
        sites = frequency * mixed / (mixed + others)
        if sites.sum() < FEWEST_SITES:
            return self
        alt = np.average(counts.alt / (counts.ref + counts.alt), weights=sites)
        model = replace(model, lean=float(np.log(alt / (1 - alt))) * may_lean)
        trials = [replace(model, overdispersion=value).fits(counts, even) for value in OVERDISPERSIONS]
        fits = in_runs @ np.hstack(trials)
        # Each run is either balanced, give or take a little, or has any scatter beyond that.
        excess = OVERDISPERSIONS[:, None] - OVERDISPERSIONS
        balanced = np.exp(-0.5 * np.square(excess / RUN_SD))
        prior = balanced / balanced.sum(axis=0) + (excess > 0) / len(excess)
        best = np.log(np.exp(fits - fits.max(axis=1, keepdims=True)) @ prior + 1e-6).sum(axis=0).argmax()
        return replace(model, overdispersion=min(OVERDISPERSIONS[best], MOST_OVERDISPERSION))

    def contamination(self, sites: int) -> float | None:
        """The share of another person's DNA, if enough of the sites are homozygous to show it."""
        sides = [
            side for side in self.weights[2:].reshape(2, -1) if side.sum() > max(FEWEST_SITES / sites, 0.005)
        ]
        if self.weights[2:].sum() < 0.2 or not sides:
            return None
        return max(max(side @ STRAY_SHARES / side.sum() for side in sides) - READ_ERROR, 0) / STRANGERS_DOSE
