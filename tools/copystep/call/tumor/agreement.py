"""Whether a sample and its control are one person's, and which of the two holds the tumor."""

from typing import NamedTuple

import numpy as np

from copystep.call.tumor.balance import SHARES, sides_of
from copystep.call.tumor.genotypes import Genotypes
from copystep.call.tumor.sites import READ_ERROR, STRANGERS_DOSE, STRAY_SHARES, Counts, SiteModel
from copystep.core.tables.alleles import is_mixed

WINDOW = 10_000_000  # much longer than a haplotype block, so that windows err independently
FEWEST_WINDOWS, FEWEST_SITES, SURE_Z, SURE_ODDS = 5, 20, 4.0, 5.0
SURE_GENOTYPE = 0.9
MOST_FOREIGN = 0.25  # a sibling's alleles are as foreign as 0.4 of a stranger's DNA
CLEAR_IMBALANCE = 0.1
CHANGED_WINDOWS = 0.05  # more than the one arm that a clone in healthy blood may have lost
SITE_BIAS = 0.002  # the most variance in allele fraction that two libraries usually share


class Reads(NamedTuple):
    ref: np.ndarray
    alt: np.ndarray

    def take(self, rows: np.ndarray) -> Reads:
        return Reads(self.ref[rows], self.alt[rows])

    @property
    def depth(self) -> np.ndarray:
        return self.ref + self.alt

    @property
    def fraction(self) -> np.ndarray:
        return self.alt / np.maximum(self.depth, 1)

    def squared_imbalance(self) -> np.ndarray:
        """An estimate of (the true fraction - 1/2)^2 that is unbiased at any depth from two."""
        return 0.25 - self.ref * self.alt / np.maximum(self.depth * (self.depth - 1), 1)


class Estimate(NamedTuple):
    value: float
    error: float

    def is_over(self, limit: float) -> bool:
        """Whether it is above the limit, and surely above zero."""
        return self.value > max(limit, SURE_Z * self.error)


class Sites(NamedTuple):
    """Those with reads in both samples."""

    position: np.ndarray
    own: Reads
    control: Reads

    def take(self, rows: np.ndarray) -> Sites:
        return Sites(self.position[rows], self.own.take(rows), self.control.take(rows))

    def windows(self) -> np.ndarray:
        return np.unique(self.position // WINDOW, return_inverse=True)[1]


def foreign_share(sites: Sites, genotypes: Genotypes) -> Estimate | None:
    """The share of a stranger's DNA that would bring as much REF to where the control has only ALT.

    A tumor cannot gain REF there, whereas its mutations and read errors put ALT all over the other sites.
    """
    rows = genotypes.only_alt > SURE_GENOTYPE
    if rows.sum() < FEWEST_SITES:
        return None
    expected = READ_ERROR + (1 - genotypes.only_alt[rows]) / 2
    excess = (1 - sites.own.fraction[rows] - expected) / STRANGERS_DOSE
    return Estimate(float(excess.mean()), float(excess.std() / np.sqrt(len(excess))))


def is_one_person(foreign: Estimate | None, heterozygous: Sites | None) -> bool | None:
    """None if it cannot be told. Some tables hold the control's heterozygous sites and no other."""
    if foreign and foreign.is_over(MOST_FOREIGN):
        return False
    if foreign and foreign.value + SURE_Z * foreign.error < MOST_FOREIGN:
        return True
    return shares_heterozygous_sites(heterozygous) if heterozygous and len(heterozygous.position) else None


def shares_heterozygous_sites(sites: Sites) -> bool | None:
    """A tumor lacks alleles of the control in stretches, and another person here and there."""
    counts, row = Counts.distinct(*sites.own)
    mixed = SiteModel().heterozygous(counts, SHARES[::2])
    single = counts.other_kinds()[:, [1, 1 + len(STRAY_SHARES)]].mean(axis=1, keepdims=True)
    window = sites.windows()

    def best_fit(homozygous: float) -> np.ndarray:
        fit = np.log((1 - homozygous) * mixed + homozygous * single + 1e-3)
        return np.max([np.bincount(window, column[row]) for column in fit.T], axis=0)

    lead = best_fit(0.02) - best_fit(0.5)
    same, other = (lead > SURE_ODDS).sum(), (lead < -SURE_ODDS).sum()
    return bool(same >= other) if same + other >= FEWEST_WINDOWS else None


def control_is_less_balanced(sites: Sites) -> bool:
    """Sites that lean to REF are left out, since paralogs and a tumor's mutations do."""
    own, control = sites.own, sites.control
    rows = (is_mixed(*own) | is_mixed(*control)) & (own.fraction + control.fraction > 1)
    sites = sites.take(rows & (np.minimum(own.depth, control.depth) > 1))
    excess, window = sites.control.squared_imbalance() - sites.own.squared_imbalance(), sites.windows()
    size, total = np.bincount(window), np.bincount(window, excess)
    error = np.sqrt(np.bincount(window, (excess - (total / size)[window]) ** 2))
    changed = (total > np.maximum(CLEAR_IMBALANCE**2 * size, SURE_Z * error))[size >= FEWEST_SITES / 2]
    return bool(changed.sum() >= max(FEWEST_WINDOWS, CHANGED_WINDOWS * len(changed)))


def lean_in_control(sites: Sites, share: np.ndarray, ratio: np.ndarray) -> Estimate | None:
    """How much of the tumor's imbalance, times its depth `ratio`, the control's heterozygous sites repeat.

    A site's own bias also moves both samples one way, but does so where the tumor is balanced too.
    """
    if sides_of(*sites.own) != "both" or len(sites.position) < FEWEST_SITES:
        return None
    window, square = sites.windows(), (0.5 - share) ** 2
    own = sites.own.fraction - sites.own.fraction.mean()
    control = sites.control.fraction - sites.control.fraction.mean()
    terms = np.column_stack([square * ratio, 1 - 4 * square])
    if len(np.unique(window[square > CLEAR_IMBALANCE**2])) < FEWEST_WINDOWS:
        return None
    # The prior on the bias matters only in a tumor that is balanced nowhere.
    prior = np.diag([0, np.var(own * control) / SITE_BIAS**2])
    inverse = np.linalg.inv(terms.T @ terms + prior)
    fitted = inverse @ terms.T @ (own * control)
    misses = terms * (own * control - terms @ fitted)[:, None]
    by_window = np.column_stack([np.bincount(window, column) for column in misses.T])
    variance = inverse @ (by_window.T @ by_window + prior * np.var(own * control)) @ inverse
    return Estimate(float(fitted[0]), float(np.sqrt(variance[0, 0])))
