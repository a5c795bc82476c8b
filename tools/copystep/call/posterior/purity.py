"""The mixture of cells in a sample: none altered, or a tumor's."""

from typing import Any

import numpy as np
import pandas as pd

from copystep.call.evidence.prepare import normal_ploidy
from copystep.call.evidence.sample import Evidence
from copystep.call.plasma.search import search_arms
from copystep.call.posterior.lattice import Measured, Mixture
from copystep.call.posterior.stretches import measure
from copystep.call.tumor.balance import SHARES, Balance, blurred
from copystep.call.tumor.fit import fit_tumor
from copystep.call.tumor.levels import Levels, common_level, levels_of
from copystep.core.genome.positions import MAX_POSITION

# Purity is reported only if changes this sure and this large cover this much of the genome.
SURE_Z, SMALLEST_CHANGE, CHANGED_SHARE = 5.0, 0.025, 0.03
# Or if a chromosome's changes are this clear, and too long to be inherited.
CLEAR_CHANGE, CLEAR_Z, LONGEST_INHERITED = 0.07, 8.0, 20_000_000
NO_CHANGE = "No copy number change is large and sure enough to show tumor DNA."


def fit_mixture(
    evidence: Evidence,
    pieces: pd.DataFrame,
    balance: Balance,
    is_tumor: bool,
    purity: float | None,
    ploidy: float | None,
) -> tuple[Mixture, dict[str, Any]]:
    """From the autosomal pieces. Also gives the summary."""
    genome, normal = evidence.ratios.genome, normal_ploidy(ploidy, is_tumor)
    basis = genome.autosomal[pieces["start"] // MAX_POSITION]
    basis = basis if basis.any() else (pieces["normal"] == pieces["normal"].max()).to_numpy()
    pieces, curves = pieces[basis], balance.over(pieces[basis])
    measured, length = measure(evidence, pieces), evidence.profile.length(pieces)
    sd = measured.sd(np.maximum(measured.ratio, 0.1))
    common = common_level(measured.ratio, sd, length)
    if not is_tumor:
        neutral = common * normal / pieces["normal"].max()
        if evidence.ratios.facts.is_cut and not 0.8 < neutral < 1.25:
            neutral = 1.0  # the regions' commonest level is itself a change
        return Mixture(1.0, neutral, normal), {}
    start, end = pieces["start"].to_numpy(), pieces["end"].to_numpy()
    found = Levels(measured.ratio, sd, length, np.minimum(end - start, length), start // MAX_POSITION, curves)
    changed, change = is_changed(measured, common), abs(measured.ratio / common - 1)
    clear, any_size = (
        np.bincount(found.contig, found.span * rows) >= LONGEST_INHERITED
        for rows in ((change > CLEAR_CHANGE) & (change * common > CLEAR_Z * sd), changed)
    )
    is_plain = purity is not None or bool(clear.any())
    is_plain |= length[changed | is_unbalanced(curves, balance)].sum() >= CHANGED_SHARE * length.sum()
    # A faint tumor shows in many arms. A clear change or two tell their own size.
    is_quiet = clear.any() and any_size.sum() < 3
    seen = None if purity else search_arms(evidence, is_plain, bool(ploidy or curves.any() or is_quiet))
    if is_plain and seen and seen.fraction and seen.has_other_changes:
        neutral, summary = fit_tumor(levels_of(found), common, None, ploidy)
        return Mixture(summary["purity"], neutral, 2), seen.beside(summary)
    if not is_plain or (seen and not seen.gives_copies):
        summary = seen.over(None) if seen else {"ploidy": None, "purity_note": NO_CHANGE, "alternatives": []}
        if ploidy is not None:
            summary["purity_note"] += (
                f" The given ploidy of {ploidy:g} is not used; give --purity too to apply it."
            )
        return Mixture(1.0, common, 2), summary
    if seen:
        purity, ploidy = seen.fraction, seen.ploidy
    neutral, summary = fit_tumor(levels_of(found), common, purity, ploidy)
    return Mixture(summary["purity"], neutral, 2), seen.over(summary) if seen else summary


def is_changed(measured: Measured, common: float) -> np.ndarray:
    change = abs(measured.ratio - common)
    return (change > SURE_Z * measured.sd(common)) & (change > SMALLEST_CHANGE * common)


def is_unbalanced(curves: np.ndarray, balance: Balance) -> np.ndarray:
    """An allele that is wholly absent may be so from birth, unless a normal has it."""
    curves = blurred(curves)
    return np.maximum(curves[:, -1], -np.inf if balance.is_matched else curves[:, 0]) < -(SURE_Z**2) / 2


def unless_contradicted(balance: Balance, evidence: Evidence, pieces: pd.DataFrame) -> Balance:
    """A tumor changes one haplotype at a time, so sites that are balanced throughout are not its own."""
    pieces = pieces[evidence.ratios.genome.autosomal[pieces["start"] // MAX_POSITION]]
    if not len(balance.position) or pieces.empty:
        return balance
    measured, length, curves = (
        measure(evidence, pieces),
        evidence.profile.length(pieces),
        balance.over(pieces),
    )
    common = common_level(measured.ratio, measured.sd(np.maximum(measured.ratio, 0.1)), length)
    ratio, wide = np.maximum(measured.ratio / common, 0.5), blurred(curves)
    share = np.minimum(0.5, ratio - 0.5) / ratio
    lead = wide[:, -1] - wide[np.arange(len(wide)), np.rint(share / SHARES[1]).astype(int)]
    stays_even = is_changed(measured, common) & (lead > SURE_Z)
    contigs = np.unique(pieces["start"][stays_even] // MAX_POSITION)
    if len(contigs) < 3 or length[is_unbalanced(curves, balance)].sum() > length[stays_even].sum() / 20:
        return balance
    return Balance(unused="The alleles are balanced wherever depth changes, as a normal's are")
