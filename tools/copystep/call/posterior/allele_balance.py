"""What allele counts say of the minor allele's share along the genome."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from copystep.core.genome.positions import MAX_POSITION, genome_positions
from copystep.core.stats.viterbi import steady_path

SHARES = np.linspace(0, 0.5, 51)
READ_ERROR = 0.01
CONCENTRATION = 150  # of the beta-binomial, for the sites' own small biases
SITES_PER_BLOCK = 5
LOCUS, SITES_PER_LOCUS, FEWEST_LOCI = 30_000, 5, 20
SWITCH_COST = 15.0
SHARE_SD = 0.02  # however many sites there are, a stretch's share is known no better


@dataclass(frozen=True)
class AlleleRuns:
    """Runs of one allele balance, each with a log likelihood over SHARES that peaks at zero."""

    start: np.ndarray
    end: np.ndarray
    curves: np.ndarray

    def over(self, stretches: pd.DataFrame) -> np.ndarray:
        """The curve of the run at each stretch's middle; flat where there is none."""
        middle = ((stretches["start"] + stretches["end"]) // 2).to_numpy()
        run = np.searchsorted(self.start, middle, "right") - 1
        curves = np.zeros((len(stretches), len(SHARES)))
        inside = run >= 0
        inside[inside] = middle[inside] < self.end[run[inside]]
        curves[inside] = self.curves[run[inside]]
        return curves


def allele_runs(alleles: pd.DataFrame | None) -> AlleleRuns:
    sites = None if alleles is None else alleles[alleles["ref_reads"] + alleles["alt_reads"] >= 2]
    if sites is None or sites.empty:
        return AlleleRuns(np.empty(0, int), np.empty(0, int), np.empty((0, len(SHARES))))
    position = genome_positions(sites, "start")
    counts = np.sort(sites[["ref_reads", "alt_reads"]].to_numpy(np.int64), axis=1)
    kinds, kind, frequency = np.unique(
        counts[:, 0] << 32 | counts[:, 1], return_inverse=True, return_counts=True
    )
    fit = site_fits(kinds >> 32, kinds & 0xFFFFFFFF, frequency).astype(np.float32)
    starts, ends, curves = [], [], []
    for rows in np.split(np.arange(len(sites)), np.flatnonzero(np.diff(position // MAX_POSITION)) + 1):
        blocks = np.arange(0, len(rows), SITES_PER_BLOCK)
        # Sites close together share a haplotype, so they are not independent evidence.
        _, locus, crowd = np.unique(position[rows] // LOCUS, return_inverse=True, return_counts=True)
        weight = np.minimum(SITES_PER_LOCUS / crowd[locus], 1).astype(np.float32)
        block_fit = np.add.reduceat(fit[kind[rows]] * weight[:, None], blocks).astype(np.float64)
        path = steady_path(block_fit, SWITCH_COST)
        first = np.flatnonzero(np.diff(path, prepend=-1))
        edges = np.append(position[rows[blocks[first]]], position[rows[-1]] + 1)
        starts.append(edges[:-1])
        ends.append(edges[1:])
        loci = np.diff(np.append(locus[blocks[first]], locus[-1] + 1))
        curves.append(np.add.reduceat(block_fit, first) * (loci >= FEWEST_LOCI)[:, None])
    return AlleleRuns(np.concatenate(starts), np.concatenate(ends), blur(np.concatenate(curves)))


def site_fits(minor: np.ndarray, major: np.ndarray, frequency: np.ndarray) -> np.ndarray:
    """Log likelihood of each share. Sites need not be heterozygous: how many are is fitted too."""
    from scipy.special import betaln  # slow to import, and most runs have no alleles

    share = READ_ERROR + SHARES * (1 - 2 * READ_ERROR)
    a, b = share * CONCENTRATION, (1 - share) * CONCENTRATION
    one, other = minor[:, None], major[:, None]
    fit = np.logaddexp(betaln(one + a, other + b), betaln(other + a, one + b)) - betaln(a, b)
    likelihood = np.exp(fit - fit.max(axis=1, keepdims=True))
    homozygous, heterozygous = likelihood[:, :1], likelihood[:, SHARES >= 0.2].mean(axis=1, keepdims=True)
    rates = np.linspace(0.02, 0.98, 49)
    rate = rates[np.argmax(frequency @ np.log(rates * heterozygous + (1 - rates) * homozygous + 1e-12))]
    # The floor keeps one mismapped site from deciding anything.
    return np.log(rate * likelihood + (1 - rate) * homozygous + 1e-3)


def blur(curves: np.ndarray) -> np.ndarray:
    """Widen each curve by SHARE_SD."""
    miss = 0.5 * np.square((SHARES[:, None] - SHARES) / SHARE_SD)
    blurred = np.array([(curve - miss).max(axis=1) for curve in curves])
    return blurred - blurred.max(axis=1, keepdims=True)


def minor_copies(curves: np.ndarray, copies: np.ndarray, purity: float) -> tuple[np.ndarray, np.ndarray]:
    """The best minor copy number for each total, and its lead in log likelihood over the next best."""
    minor = np.arange(max(2, int(copies.max(initial=0)) // 2 + 1))
    total = np.maximum(purity * copies + 2 * (1 - purity), 1e-9)
    share = (purity * minor + 1 - purity) / total[:, None]
    column = np.rint(np.minimum(share, 0.5) / SHARES[1]).astype(int)
    fit = np.where(2 * minor <= copies[:, None], np.take_along_axis(curves, column, axis=1), -np.inf)
    ranked = np.sort(fit, axis=1)
    return fit.argmax(axis=1), ranked[:, -1] - ranked[:, -2]
