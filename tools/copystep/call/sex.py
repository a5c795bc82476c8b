"""Sex from the depth of X and Y, and the normal copy number that follows for every bin."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from copystep.core.genome import Genome, bare_name
from copystep.core.noise import window_sums
from copystep.core.tables import contig_slices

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
X_SD, Y_SD = 0.12, 0.08


@dataclass(frozen=True)
class Sex:
    name: str | None
    confidence: float | None
    copies: dict[str, float | None]


def in_pseudoautosomal(bins: pd.DataFrame, genome: Genome, contig: str) -> np.ndarray:
    middle = ((bins["start"] + bins["end"]) // 2).to_numpy()
    inside = np.zeros(len(bins), bool)
    for start, end in genome.pseudoautosomal(contig):
        inside |= (middle >= start) & (middle < end)
    return inside


def infer_sex(bins: pd.DataFrame, genome: Genome, given: str | None, gaps_known: bool) -> Sex:
    """Ratios are relative to the autosomes, so a sample with none has no sex to infer."""
    slices = dict(contig_slices(bins))
    copies: dict[str, float | None] = {"X": None, "Y": None}
    for name in copies:
        contig = genome.find(name)
        if contig in slices and any(map(genome.is_autosome, slices)):
            rows = bins.iloc[slices[contig]]
            rows = rows[~in_pseudoautosomal(rows, genome, contig)]
            # Over half of the human Y is a gap, which looks empty unless it has been masked.
            copies[name] = typical_copies(rows, 0.5 if name == "X" or gaps_known else 0.75)
    if given or copies["X"] is None:
        return Sex(given, None, copies)
    odds = {"female": 0.0, "male": 0.0}
    for x, y, sex, prior in KARYOTYPES:
        y_fit = 1 if copies["Y"] is None else closeness(copies["Y"], y, Y_SD * (1 + y))
        odds[sex] += prior * closeness(copies["X"], x, X_SD) * y_fit
    best = max(odds, key=odds.__getitem__)
    return Sex(best, round(odds[best] / sum(odds.values()), 4), copies)


def typical_copies(rows: pd.DataFrame, quantile: float) -> float | None:
    if rows.empty:
        return None
    width = max(1, len(rows) // 100)
    weight = rows["weight"].to_numpy()
    ratio = window_sums(rows["ratio"].to_numpy() * weight, width) / window_sums(weight, width)
    return round(2 * float(np.quantile(ratio, quantile)), 3)


def closeness(measured: float, copies: float, sd: float) -> float:
    """A Student density with four degrees of freedom, up to a constant."""
    return (1 + ((measured - copies) / sd) ** 2 / 4) ** -2.5 / sd


def normal_copy_numbers(bins: pd.DataFrame, genome: Genome, sex: str | None, ploidy: int) -> np.ndarray:
    """Zero where nothing can be called: Y unless the sample is male, and Y's copy of the PARs."""
    normal = np.full(len(bins), ploidy)
    for contig, rows in contig_slices(bins):
        name = bare_name(contig)
        if name == "Y" and sex != "male":
            normal[rows] = 0
        elif name in ("X", "Y") and sex == "male":
            paired = in_pseudoautosomal(bins.iloc[rows], genome, contig)
            normal[rows] = np.where(paired, ploidy if name == "X" else 0, max(ploidy // 2, 1))
    return normal
