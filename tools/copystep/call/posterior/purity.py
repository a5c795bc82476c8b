"""The mixture of cells in a sample: none altered, or a tumor's."""

from typing import Any

import numpy as np
import pandas as pd

from copystep.call.evidence.prepare import normal_ploidy
from copystep.call.evidence.sample import Evidence
from copystep.call.plasma.search import search_arms
from copystep.call.posterior.lattice import Measured, Mixture
from copystep.call.posterior.stretches import measure
from copystep.call.tumor.balance import Balance, blurred
from copystep.call.tumor.fit import fit_tumor
from copystep.call.tumor.levels import Levels, common_level, levels_of
from copystep.core.genome.positions import MAX_POSITION

# Purity is reported only if changes this sure and this large cover this much of the genome.
SURE_Z, SMALLEST_CHANGE, CHANGED_SHARE = 5.0, 0.025, 0.03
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
    is_plain = purity is not None or is_aberrant(
        measured, length, blurred(curves), common, balance.is_matched
    )
    seen = None if purity else search_arms(evidence, is_plain, bool(ploidy or curves.any()))
    if not is_plain or (seen and not seen.gives_copies):
        summary = seen.over(None) if seen else {"ploidy": None, "purity_note": NO_CHANGE, "alternatives": []}
        if ploidy is not None:
            summary["purity_note"] += (
                f" The given ploidy of {ploidy:g} is not used; give --purity too to apply it."
            )
        return Mixture(1.0, common, 2), summary
    if seen:
        purity, ploidy = seen.fraction, seen.ploidy
    start, end = pieces["start"].to_numpy(), pieces["end"].to_numpy()
    levels = levels_of(
        Levels(measured.ratio, sd, length, np.minimum(end - start, length), start // MAX_POSITION, curves)
    )
    neutral, summary = fit_tumor(levels, common, purity, ploidy)
    return Mixture(summary["purity"], neutral, 2), seen.over(summary) if seen else summary


def is_aberrant(
    measured: Measured, length: np.ndarray, curves: np.ndarray, common: float, is_matched: bool
) -> bool:
    change = abs(measured.ratio - common)
    changed = (change > SURE_Z * measured.sd(common)) & (change > SMALLEST_CHANGE * common)
    # Alleles out of balance show tumor too, unless one is wholly absent, as in inherited homozygosity.
    changed |= np.maximum(curves[:, -1], -np.inf if is_matched else curves[:, 0]) < -(SURE_Z**2) / 2
    return bool(length[changed].sum() >= CHANGED_SHARE * length.sum())
