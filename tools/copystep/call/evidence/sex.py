"""Sex from the depth of X and Y, and the normal copy number that follows for every bin."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from copystep.core.genome.contigs import Genome, bare_name
from copystep.core.genome.intervals import in_pseudoautosomal
from copystep.core.genome.positions import contig_slices
from copystep.core.tables.table import Table
from copystep.core.tables.whole_sample import sex_chromosome_copies, typical_ratio

# Copies of X and Y, the sex whose baseline applies, and how common that is.
KARYOTYPES = (
    (2, 0, "female", 0.49),
    (1, 0, "female", 0.002),
    (3, 0, "female", 0.002),
    (1, 1, "male", 0.47),
    (1, 0.5, "male", 0.03),  # Y is often lost from blood and tumors, and maps poorly
    (2, 1, "male", 0.002),
    (1, 2, "male", 0.002),
    (2, 2, "male", 0.001),
)
# A tumor's X and Y drift from those, by their own changes and by the ploidy of the rest.
TUMOR_KARYOTYPES = (
    (1.45, 0, "female", 0.2),
    (2.6, 0, "female", 0.1),
    (1.4, 0.7, "male", 0.1),
    (1, 0.2, "male", 0.05),
)
X_SD, Y_SD = 0.12, 0.08


@dataclass(frozen=True)
class Sex:
    name: str | None
    confidence: float | None
    copies: dict[str, float | None]


def measured_copies(bins: pd.DataFrame, ratios: Table) -> dict[str, float | None]:
    """Copies of X and Y, relative to the autosomes; None where either is missing."""
    genome, facts = ratios.genome, ratios.facts
    copies = {"X": facts.whole_x, "Y": facts.whole_y}
    autosomal = genome.autosomal[bins["chrom"].cat.codes]
    if facts.is_cut or not autosomal.any():
        return copies
    weight = bins["weight"].to_numpy()
    observed = bins["ratio"].to_numpy() * weight
    if facts.is_foreign:  # a user's table may be off centre
        observed /= typical_ratio(observed[autosomal], weight[autosomal]) or 1.0
    found = sex_chromosome_copies(bins, genome, observed, weight, facts.gaps_known is False)
    return copies | {name: round(value, 3) for name, value in found.items()}


def against_own_sex(ratios: Table, copies: dict[str, float | None]) -> bool:
    """Whether a user's ratios have a flat X and Y, as an array against a reference of the same sex does."""
    return ratios.facts.is_foreign and all(
        value is not None and abs(value - 2) < 0.4 for value in copies.values()
    )


def infer_sex(copies: dict[str, float | None], given: str | None, is_tumor: bool) -> Sex:
    if given or copies["X"] is None:
        return Sex(given, None, copies)
    odds = {"female": 0.0, "male": 0.0}
    for x, y, sex, prior in KARYOTYPES + TUMOR_KARYOTYPES * is_tumor:
        y_fit = 1 if copies["Y"] is None else closeness(copies["Y"], y, Y_SD * (1 + y))
        odds[sex] += prior * closeness(copies["X"], x, X_SD) * y_fit
    best = max(odds, key=odds.__getitem__)
    return Sex(best, round(odds[best] / sum(odds.values()), 4), copies)


def closeness(measured: float, copies: float, sd: float) -> float:
    """A Student density with four degrees of freedom, up to a constant."""
    return (1 + ((measured - copies) / sd) ** 2 / 4) ** -2.5 / sd


def normal_copy_numbers(bins: pd.DataFrame, genome: Genome, sex: str | None, ploidy: int) -> np.ndarray:
    """Zero where nothing can be called: Y unless the sample is male, and Y's copy of the PARs."""
    normal, paired = np.full(len(bins), ploidy), in_pseudoautosomal(bins, genome)
    single = max(ploidy // 2, 1)
    for contig, rows in contig_slices(bins):
        if bare_name(contig) == "Y":
            normal[rows] = np.where(paired[rows], 0, single if sex == "male" else 0)
        elif bare_name(contig) == "X":
            # With no sex, the rest of X cannot say what the PARs' level should be.
            normal[rows] = np.where(paired[rows], ploidy if sex else 0, single if sex == "male" else ploidy)
    return normal
