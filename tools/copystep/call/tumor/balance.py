"""What allele counts say of the minor haplotype's share along the genome."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from copystep.core.genome.positions import MAX_POSITION, genome_positions
from copystep.core.genome.runs import changes, run_numbers
from copystep.core.stats.viterbi import best_path

SHARES = np.linspace(0, 0.5, 51)
READS = ("ref_reads", "alt_reads")
MOST_BLOCKS = 100_000
LOCUS, SITES_PER_LOCUS, FEWEST_LOCI = 30_000, 5, 10
SWITCH_COST, AT_A_SEGMENTS_END = 15.0, 4.0
# However many sites there are, a share is known no better. Near balance, only its square shows.
SHARE_SD, SQUARE_SD = 0.012, 0.0006
NEARLY_BALANCED = 0.34
INHERITED_HOMOZYGOSITY = 0.02  # the chance that a stretch has no heterozygous site from birth
LEAST_ON_ONE_SIDE = 0.2
NOTED_CONTAMINATION = NOTED_HOMOZYGOSITY = 0.03


@dataclass(frozen=True)
class Balance:
    """Sites in blocks. `fit_before` sums their log likelihoods over SHARES. The share changes at `cuts`."""

    position: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    fit_before: np.ndarray = field(default_factory=lambda: np.zeros((1, len(SHARES))))
    cuts: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    summary: dict[str, Any] | None = None
    unused: str = ""  # why the sites were set aside
    is_matched: bool = False  # whether a normal has shown the sites to be heterozygous
    inherited: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # the ends of its homozygous runs

    def over(self, stretches: pd.DataFrame) -> np.ndarray:
        """Each one's log likelihoods. See `blurred`."""
        ends = (stretches[end].to_numpy(np.int64) for end in ("start", "end"))
        first, after = (np.searchsorted(self.position, end) for end in ends)
        return self.fit_before[after] - self.fit_before[first]

    def pooled(self, pieces: pd.DataFrame) -> np.ndarray:
        """The same, over a run's pieces of one copy number, which short events may have cut to crumbs."""
        if not len(self.position):
            return self.over(pieces)
        middle = (pieces["start"] + pieces["end"]) // 2
        keys = [pieces["block"], pieces["copies"], np.searchsorted(self.cuts, middle, "right")]
        curves = self.over(pieces) * is_outside(self.inherited, middle.to_numpy())[:, None]
        return pd.DataFrame(curves, pieces.index).groupby(keys).transform("sum").to_numpy()

    def notes(self, pieces: pd.DataFrame, purity: float | None) -> list[str]:
        """What the sites show that is not the tumor's doing."""
        if self.unused:
            return [f"{self.unused}, so they were not used."]
        notes = []
        if (share := (self.summary or {}).get("contamination") or 0) >= NOTED_CONTAMINATION:
            notes.append(f"About {share:.0%} of the DNA is another person's.")
        if self.is_matched:
            return notes
        curves, length = (
            blurred(self.pooled(pieces.assign(copies=0))),
            (pieces["end"] - pieces["start"]).to_numpy(),
        )
        least = max(round((1 - (purity or 0)) / 4 / SHARES[1]), 3)  # half of what the normal cells keep
        is_homozygous = (curves[:, least:].max(axis=1) < -SWITCH_COST) & (pieces["normal"] == 2)
        if (purity or 0) < 0.85 and (
            share := length[is_homozygous].sum() / length.sum()
        ) > NOTED_HOMOZYGOSITY:
            notes.append(
                f"About {share:.0%} of the genome is homozygous from birth, which hides any LOH there."
            )
        return notes


def allele_balance(alleles: pd.DataFrame | None, segments: pd.DataFrame) -> Balance:
    """`segments` are those of depth, at whose ends the balance changes more easily."""
    sites = None if alleles is None else alleles[alleles["ref_reads"] + alleles["alt_reads"] >= 2]
    if sites is None or sites.empty:
        return Balance()
    from scipy.sparse import csr_array  # slow to import, and most runs have no alleles

    from copystep.call.tumor.sites import Counts, SiteModel

    position, ref, alt = genome_positions(sites, "start"), *(sites[name].to_numpy(np.int64) for name in READS)
    if (sides := sides_of(ref, alt)) == "somatic":
        return Balance(unused="The sites look somatic, not inherited")
    counts, pair = Counts.distinct(ref, alt)
    # Sites close together share a haplotype, so they are not independent evidence.
    _, locus, crowd = np.unique(position // LOCUS, return_inverse=True, return_counts=True)
    is_mixed = 5 * np.minimum(ref, alt) > ref + alt
    weight = np.minimum(SITES_PER_LOCUS / np.maximum(np.bincount(locus, is_mixed), 1)[locus], 1)
    segment_starts = genome_positions(segments, "start")
    segment = np.searchsorted(segment_starts, position, "right")
    first = changes(
        position // MAX_POSITION, segment, np.arange(len(sites)) // (1 + len(sites) // MOST_BLOCKS)
    )
    block = run_numbers(first, len(sites))
    in_blocks = csr_array((weight, (block, pair)), (len(first), len(counts.ref)))
    cost = np.where(np.diff(segment[first], prepend=-1) == 0, SWITCH_COST, AT_A_SEGMENTS_END)
    cost[changes(position[first] // MAX_POSITION)] = np.nan

    def runs(model: SiteModel) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The blocks' fits, the first block of each run of one share, and that share."""
        fit = in_blocks @ model.fits(counts, SHARES)
        path = best_path(fit, cost, np.zeros(len(SHARES)))
        starts = changes(path, position[first] // MAX_POSITION)
        return fit, starts, SHARES[path[starts]]

    model = SiteModel().with_weights(counts, np.bincount(pair), SHARES[SHARES >= 0.2])
    _, starts, shares = runs(model)
    in_runs = csr_array(
        (weight, (run_numbers(starts, len(first))[block], pair)), (len(starts), len(counts.ref))
    )
    if (even := in_runs[np.flatnonzero(shares >= NEARLY_BALANCED)]).nnz:
        model = model.learned(counts, even, may_lean=sides == "both")
    fit, starts, _ = runs(model)
    contamination = model.contamination(round(even.sum()) + 1)
    summary = {
        "sites": len(sites),
        "heterozygous": round(float(model.weights[0]), 3),
        "alt_fraction": round(float(1 / (1 + np.exp(-model.lean))), 3),
        "overdispersion": round(float(model.overdispersion), 4),
        "contamination": contamination and round(float(contamination), 3),
    }
    run = run_numbers(starts, len(first))
    is_enough = np.bincount(run[block], 1 / crowd[locus])[run] >= FEWEST_LOCI
    fit = (fit - fit.max(axis=1, keepdims=True)) * is_enough[:, None]
    # A cut at a segment's end goes there, and not to the first site after it.
    cuts = np.where(cost == SWITCH_COST, position[first], segment_starts[segment[first] - 1])[starts]
    return Balance(position[first], np.vstack([0 * SHARES, np.cumsum(fit, axis=0)]), np.sort(cuts), summary)


def is_outside(ends: np.ndarray, position: np.ndarray) -> np.ndarray:
    return np.searchsorted(ends, position, "right") % 2 == 0


def sides_of(ref: np.ndarray, alt: np.ndarray) -> str:
    """At inherited sites ALT has the majority about as often as REF, unless a table lists the minor first."""
    is_mixed = (np.minimum(ref, alt) >= 2) & (10 * np.minimum(ref, alt) >= ref + alt)
    fewer, ties, more = np.bincount(1 + np.sign(alt - ref)[is_mixed], minlength=3)
    if min(fewer, more) == 0 and ties >= FEWEST_LOCI:
        return "sorted"
    return (
        "somatic" if fewer > 100 and more + ties / 2 < LEAST_ON_ONE_SIDE * (fewer + ties + more) else "both"
    )


def blurred(curves: np.ndarray) -> np.ndarray:
    """Log likelihoods that peak at zero and allow for the model's own errors."""
    if not curves.any():
        return curves
    off = 0.5 - SHARES
    miss = 0.5 * np.square((off[:, None] ** 2 - off**2) / (SQUARE_SD + SHARE_SD * (off[:, None] + off)))
    wide = np.array([(curve - miss).max(axis=1) for curve in curves]).reshape(curves.shape)
    return wide - wide.max(axis=1, keepdims=True)


def minor_copies(curves: np.ndarray, copies: np.ndarray, purity: float) -> tuple[np.ndarray, np.ndarray]:
    """The best minor copy number for each total, and its lead in log likelihood over any other reading."""
    minor = np.arange(max(2, int(copies.max(initial=0)) // 2 + 1))
    total = np.maximum(purity * copies + 2 * (1 - purity), 1e-9)
    share = (purity * minor + 1 - purity) / total[:, None]
    column = np.rint(np.minimum(share, 0.5) / SHARES[1]).astype(int)
    fit = np.where(2 * minor <= copies[:, None], np.take_along_axis(curves, column, axis=1), -np.inf)
    ranked = np.sort(fit, axis=1)
    # Normal cells keep the other allele in sight, unless the person was born without it.
    inherited = np.where(
        (column[:, 0] > 2) & (copies > 1), curves[:, 0] + np.log(INHERITED_HOMOZYGOSITY), -np.inf
    )
    return fit.argmax(axis=1), ranked[:, -1] - np.maximum(ranked[:, -2], inherited)
