"""The mixture of cells in a sample: none altered, or a tumor's."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from copystep.call.evidence.prepare import normal_ploidy
from copystep.call.evidence.sample import Evidence
from copystep.call.posterior.lattice import Measured, Mixture
from copystep.call.posterior.stretches import measure
from copystep.call.tumor.balance import SHARES, Balance, blurred
from copystep.call.tumor.levels import Levels, common_level, levels_of
from copystep.call.tumor.loci import Loci
from copystep.core.genome.positions import MAX_POSITION
from copystep.core.tables.summary import with_notes

# Purity is reported only if changes this sure and this large cover this much of the genome.
SURE_Z, SMALLEST_CHANGE, CHANGED_SHARE = 5.0, 0.025, 0.03
# Or if a chromosome's changes are this clear, and too long to be inherited.
CLEAR_CHANGE, CLEAR_Z, LONGEST_INHERITED = 0.07, 8.0, 20_000_000
FEWEST_TRUSTED = 3  # bins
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
    normal = normal_ploidy(ploidy, is_tumor)
    found, measured, common = survey(evidence, pieces, balance, is_tumor)
    if not is_tumor:
        neutral = common * normal / basis_of(evidence, pieces)["normal"].max()
        if evidence.ratios.facts.is_cut and not 0.8 < neutral < 1.25:
            neutral = 1.0  # the regions' commonest level is itself a change
        return Mixture(1.0, neutral, normal), {}
    from copystep.call.plasma.search import search_arms  # spares germline runs these imports
    from copystep.call.tumor.fit import fit_tumor

    sd, length, curves = found.sd, found.length, found.curves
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
            unused = f"The given ploidy of {ploidy:g} is not used; give --purity too to apply it."
            summary = with_notes(summary, [unused])
        return Mixture(1.0, common, 2), summary
    if seen:
        purity, ploidy = seen.fraction, seen.ploidy
    neutral, summary = fit_tumor(levels_of(found), common, purity, ploidy)
    return Mixture(summary["purity"], neutral, 2), seen.over(summary) if seen else summary


def basis_of(evidence: Evidence, pieces: pd.DataFrame) -> pd.DataFrame:
    """The autosomal pieces or, if there is none, those with the most copies."""
    is_autosomal = evidence.ratios.genome.autosomal[pieces["start"].to_numpy() // MAX_POSITION]
    return pieces[is_autosomal if is_autosomal.any() else pieces["normal"] == pieces["normal"].max()]


def survey(
    evidence: Evidence, pieces: pd.DataFrame, balance: Balance, is_tumor: bool
) -> tuple[Levels, Measured, float]:
    """The pieces that a fit rests on, their depth, and their commonest ratio."""
    pieces, profile = basis_of(evidence, pieces), evidence.profile
    measured, length = measure(evidence, pieces), profile.length(pieces)
    start, end = pieces["start"].to_numpy(), pieces["end"].to_numpy()
    span = np.minimum(end - start, length)
    if is_tumor and (loci := Loci.of(evidence)):
        run = profile.ends(pieces)
        measured = replace(measured, systematic=measured.systematic + loci.variance(*run))
        length = loci.length(*run)
    sd = measured.sd(np.maximum(measured.ratio, 0.1))
    # Other samples show that a hole is not the reference's, and a lone bin may always fail.
    trusted = length * (measured.bins >= FEWEST_TRUSTED) * bool(evidence.ratios.facts.compared_with)
    found = Levels(measured.ratio, sd, length, span, trusted, start // MAX_POSITION, balance.over(pieces))
    return found, measured, common_level(measured.ratio, sd, length)


def is_changed(measured: Measured, common: float) -> np.ndarray:
    change = abs(measured.ratio - common)
    return (change > SURE_Z * measured.sd(common)) & (change > SMALLEST_CHANGE * common)


def is_unbalanced(curves: np.ndarray, balance: Balance) -> np.ndarray:
    """An allele that is wholly absent may be so from birth, unless a normal has it."""
    curves = blurred(curves)
    return np.maximum(curves[:, -1], -np.inf if balance.is_matched else curves[:, 0]) < -(SURE_Z**2) / 2


def unless_contradicted(balance: Balance, evidence: Evidence, pieces: pd.DataFrame) -> Balance:
    """A tumor changes one haplotype at a time, so sites that are balanced throughout are not its own."""
    if not len(balance.position):
        return balance
    found, measured, common = survey(evidence, pieces, balance, is_tumor=True)
    length, curves = found.length, found.curves
    ratio, wide = np.maximum(measured.ratio / common, 0.5), blurred(curves)
    share = np.minimum(0.5, ratio - 0.5) / ratio
    lead = wide[:, -1] - wide[np.arange(len(wide)), np.rint(share / SHARES[1]).astype(int)]
    stays_even = is_changed(measured, common) & (lead > SURE_Z)
    contigs = np.unique(found.contig[stays_even])
    if len(contigs) < 3 or length[is_unbalanced(curves, balance)].sum() > length[stays_even].sum() / 20:
        return balance
    return Balance(unused="The alleles are balanced wherever depth changes, as a normal's are")
