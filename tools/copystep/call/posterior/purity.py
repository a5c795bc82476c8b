"""A tumor's purity and ploidy: the lattice of copy numbers that its segments sit on best."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from copystep.call.posterior.allele_balance import SHARES
from copystep.call.posterior.contig_bias import SUSPECTED_SD, suspected_biases
from copystep.call.posterior.lattice import Measured, Mixture
from copystep.core.runtime.jit import kernel

PURITIES = np.arange(3, 101) / 100
PLOIDIES = np.arange(65, 276) / 50
MOST_PIECES = 400
FULL_VOTE = 1 / 300  # of the genome; shorter pieces are more often inherited or artefacts
LEVEL_SD, CHANGE_MISFIT = 0.01, 0.05
SUBCLONAL, OUTLIER = 0.2, 0.005
PLOIDY_COST = 2.5  # per copy away from two, since adding a copy everywhere fits the depth as well
FAINT_PURITY = 0.2  # below it, levels blur together and say ever less about ploidy
NULLISOMY_LENGTH = 8e6  # a cell cannot lose every copy of much
# Purity is reported only if changes this sure and this large cover this much of the genome.
SURE_Z, SMALLEST_CHANGE, CHANGED_SHARE = 5.0, 0.025, 0.03
CLOSE_FIT = 3.0
AMPLIFIED = 3.0


def fit_tumor(
    measured: Measured,
    length: np.ndarray,
    contig: np.ndarray,
    curves: np.ndarray,
    purity: float | None,
    ploidy: float | None,
) -> tuple[Mixture, dict[str, Any]]:
    """Fit the autosomal pieces, holding `purity` and `ploidy` where given. Also returns the summary."""
    common = common_level(measured, length)
    if purity is None and not is_aberrant(measured, length, curves, common):
        note = "No copy number change is large and sure enough to show tumor DNA."
        if ploidy is not None:
            note += f" So the given ploidy of {ploidy:g} is not used; give --purity too to apply it."
        return Mixture(1.0, common, 2), {"ploidy": None, "purity_note": note, "alternatives": []}
    purities = PURITIES if purity is None else np.array([purity])
    ploidies = PLOIDIES if ploidy is None else np.array([ploidy])
    landscape, mean = score_fits(measured, length, curves, common, purities, ploidies)
    # A contig a little off the common level may be biased, not changed. The likelier reading wins.
    bias = suspected_biases(measured, length, contig, common)
    level = replace(measured, ratio=measured.ratio / bias[contig])
    if (bias != 1).any() and is_aberrant(level, length, curves, common):
        other, other_mean = score_fits(level, length, curves, common, purities, ploidies)
        other -= np.square((bias - 1) / SUSPECTED_SD).sum() / 2
        if other.max() > landscape.max():
            landscape, mean = other, other_mean
    landscape -= PLOIDY_COST * abs(ploidies[:, None] - 2) * np.maximum(FAINT_PURITY / purities, 1)
    landscape -= landscape.max()
    fits = ranked_fits(landscape, purities, ploidies)
    best = fits[0]
    neutral = 2 * mean / (best["purity"] * best["ploidy"] + 2 * (1 - best["purity"]))
    close = len(fits) > 1 and fits[1]["log_likelihood"] > -CLOSE_FIT
    return centred(Mixture(best["purity"], neutral, 2), common), {
        "purity": best["purity"],
        "ploidy": best["ploidy"],
        "purity_note": "Another fit is about as good: see the alternatives." if close else None,
        "alternatives": fits,
        "landscape": thinned(landscape, purities, ploidies),
    }


def centred(mixture: Mixture, common: float) -> Mixture:
    """The grid of ploidies is coarser than a long segment's error, so centre on the commonest level."""
    level = float(mixture.ratio(np.round(mixture.copies(common, 2)), 2))
    is_near = abs(common - level) < 0.15 * mixture.step
    return replace(mixture, neutral=mixture.neutral * common / level) if is_near else mixture


def score_fits(
    measured: Measured,
    length: np.ndarray,
    curves: np.ndarray,
    common: float,
    purities: np.ndarray,
    ploidies: np.ndarray,
) -> tuple[np.ndarray, float]:
    """Log likelihood by ploidy and purity, and the mean ratio that the ploidy stands for."""
    # An amplification would raise the mean, and so push every other level down a copy.
    mean = float(
        np.average(np.where(measured.ratio > AMPLIFIED * common, common, measured.ratio), weights=length)
    )
    vote = np.minimum(np.sqrt(length / length.sum() / FULL_VOTE), 2)
    rows = np.argsort(-length, kind="stable")[:MOST_PIECES]
    variance = measured.sd(np.maximum(measured.ratio, 0.1)) ** 2 + LEVEL_SD**2
    variance += (CHANGE_MISFIT * (measured.ratio - common)) ** 2
    pieces = np.column_stack([measured.ratio, np.sqrt(variance), vote, length / NULLISOMY_LENGTH])[rows]
    return score_lattices(pieces, np.exp(curves[rows]), mean, common, purities, ploidies), mean


def common_level(measured: Measured, length: np.ndarray) -> float:
    """The ratio that most of the genome shares."""
    order = np.argsort(measured.ratio, kind="stable")
    trials = measured.ratio[order][
        np.searchsorted(np.cumsum(length[order]), np.linspace(0.2, 0.8, 25) * length.sum())
    ]
    reach = np.hypot(measured.sd(np.maximum(measured.ratio, 0.1)), 2 * LEVEL_SD)
    pull = length * np.exp(-0.5 * np.square((measured.ratio - trials[:, None]) / reach))
    return max(float(np.average(measured.ratio, weights=pull[pull.sum(axis=1).argmax()])), 0.05)


def is_aberrant(measured: Measured, length: np.ndarray, curves: np.ndarray, common: float) -> bool:
    change = abs(measured.ratio - common)
    changed = (change > SURE_Z * measured.sd(common)) & (change > SMALLEST_CHANGE * common)
    # Alleles out of balance show tumor too, unless one is wholly absent, as in inherited homozygosity.
    changed |= np.maximum(curves[:, -1], curves[:, 0]) < -(SURE_Z**2) / 2
    return bool(length[changed].sum() >= CHANGED_SHARE * length.sum())


@kernel
def score_lattices(
    pieces: np.ndarray,
    balance: np.ndarray,
    mean: float,
    common: float,
    purities: np.ndarray,
    ploidies: np.ndarray,
) -> np.ndarray:
    """Log likelihood by ploidy and purity. A row of `pieces` is ratio, sd, vote and nullisomy cost."""
    scores = np.zeros((len(ploidies), len(purities)))
    for row, ploidy in enumerate(ploidies):
        for column, purity in enumerate(purities):
            step = mean * purity / (purity * ploidy + 2 * (1 - purity))
            floor = mean - step * ploidy
            usual = max(round((common - floor) / step), 1)
            for i in range(len(pieces)):
                ratio, sd, vote, nullisomy = pieces[i]
                place = (ratio - floor) / step
                reach = 1 + int(min(3 * sd / step, 6))
                density = OUTLIER
                for copies in range(max(round(place) - reach, 0), min(round(place) + reach + 1, 40)):
                    # Copy numbers near the usual one are likelier, or a fine lattice would fit anything.
                    log_prior = -abs(copies - usual) - (nullisomy if copies == 0 else 0)
                    miss = (place - copies) * step / sd
                    if abs(miss) < 6:
                        fit = math.exp(log_prior - miss * miss / 2) / (2.507 * sd)
                        density += fit * allele_fit(balance[i], copies, purity)
                    if abs(place - copies) < 1 and place > 0:
                        density += SUBCLONAL * math.exp(log_prior) * (1 - abs(place - copies)) / step
                scores[row, column] += vote * math.log(density)
    return scores


@kernel
def allele_fit(balance: np.ndarray, copies: int, purity: float) -> float:
    """Likelihood of a piece's allele counts, over the minor copy numbers that its total allows."""
    total, weights = 0.0, 0.0
    for minor in range(copies // 2 + 1):
        share = (purity * minor + 1 - purity) / max(purity * copies + 2 * (1 - purity), 1e-9)
        weight = 1.0 if minor else 0.5
        total += weight * balance[round(min(share, 0.5) / SHARES[1])]
        weights += weight
    return total / weights


def ranked_fits(landscape: np.ndarray, purities: np.ndarray, ploidies: np.ndarray) -> list[dict[str, float]]:
    """The best peaks of the landscape that differ from each other."""
    padded = np.pad(landscape, 2, constant_values=-np.inf)
    nearby = np.lib.stride_tricks.sliding_window_view(padded, (5, 5)).max(axis=(2, 3))
    peaks = sorted(np.argwhere(landscape == nearby).tolist(), key=lambda peak: -landscape[*peak])
    fits: list[dict[str, float]] = []
    for row, column in peaks:
        purity, ploidy = float(purities[column]), float(ploidies[row])
        if len(fits) < 6 and all(
            abs(f["purity"] - purity) > 0.07 or abs(f["ploidy"] - ploidy) > 0.3 for f in fits
        ):
            score = round(float(landscape[row, column]), 2)
            fits.append({"purity": purity, "ploidy": ploidy, "log_likelihood": score})
    return fits


def thinned(landscape: np.ndarray, purities: np.ndarray, ploidies: np.ndarray) -> dict[str, list[Any]]:
    """The landscape on a grid small enough for the summary, keeping its peaks."""
    rows, columns = np.arange(0, len(ploidies), 5), np.arange(0, len(purities), 2)
    peaks = np.maximum.reduceat(np.maximum.reduceat(landscape, rows), columns, axis=1)
    return {
        "purity": purities[columns].tolist(),
        "ploidy": ploidies[np.minimum(rows + 2, len(ploidies) - 1)].tolist(),
        "log_likelihood": peaks.round(1).tolist(),
    }
