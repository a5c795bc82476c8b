"""How well a purity and a scale of depth explain a tumor's levels, over all its histories."""

import math

import numpy as np

from copystep.call.tumor.balance import INHERITED_HOMOZYGOSITY, SHARES
from copystep.call.tumor.histories import MOST_COPIES, Histories, histories
from copystep.call.tumor.levels import FOCAL_LENGTH, LEVEL_SD, Levels
from copystep.core.runtime.jit import kernel

CHANGE_MISFIT = 0.04  # the share by which depth may understate or overstate a change
WIDE_SHARE, WIDE_SCALE = 0.1, 3.0  # of levels that bias moves further
FOCAL_STEP = 0.35  # the odds of each further copy in one
LONG_OUTLIERS, FOCAL_OUTLIERS = 0.003, 0.4  # inherited variants, amplifications and artefacts
LONGEST_CHROMOSOME = 0.09  # of a human's autosomes
LONG_INHERITED = 1e6  # beyond it, inherited deletions grow rarer with the square of their length
NULLISOMY_LENGTH = 8e6  # a cell cannot lose every copy of much


def log_likelihoods(levels: Levels, common: float, purity: np.ndarray, neutral: np.ndarray) -> np.ndarray:
    """Of each pair of a purity and a ratio at two copies."""
    ratio, priors, main = levels.ratio, histories(), levels.main()
    focal = np.where(main == np.arange(len(main)), 0, 1 / (1 + levels.length / FOCAL_LENGTH))
    balance = np.exp(levels.curves)
    balance += INHERITED_HOMOZYGOSITY * balance[:, :1]
    outlier = (LONG_OUTLIERS + FOCAL_OUTLIERS * focal) * balance.mean(axis=1) / (common + abs(ratio - common))
    sd = np.sqrt(levels.sd**2 + (LEVEL_SD * common) ** 2 + (CHANGE_MISFIT * (ratio - common)) ** 2)
    inherited = 1 / (1 + np.square(levels.trusted / LONG_INHERITED))
    columns = np.column_stack([ratio, sd, focal, outlier, np.exp(-levels.span / NULLISOMY_LENGTH), inherited])
    scores = history_fits(columns, main, balance, priors, purity, neutral) + np.log(priors.chance)
    # Where there are few chromosomes, a level as long as several has escaped as many chances of an event.
    further = levels.length / levels.length.sum() / LONGEST_CHROMOSOME - 1
    for row in np.flatnonzero(further > 0):
        copies = np.rint(2 + 2 * (ratio[row] / neutral - 1) / purity).clip(1, MOST_COPIES).astype(int)
        scores += further[row] * np.log(priors.clonal.sum(axis=1))[copies]
    best = scores.max(axis=1)
    return best + np.log(np.exp(scores - best[:, None]).sum(axis=1))


@kernel
def history_fits(
    levels: np.ndarray,
    main: np.ndarray,
    balance: np.ndarray,
    priors: Histories,
    purities: np.ndarray,
    neutrals: np.ndarray,
) -> np.ndarray:
    """Log likelihood by pair and history."""
    fits = np.zeros((len(purities), len(priors.chance)))
    product, broad = np.ones(len(priors.chance)), np.zeros(len(priors.chance))
    for pair, purity in enumerate(purities):
        step = neutrals[pair] * purity / 2
        floor = neutrals[pair] - 2 * step
        for row in range(len(levels)):
            ratio, sd, focal, outlier, nullisomy, inherited = levels[row]
            # Under what the normal cells alone give, they too must lack a copy, or both.
            outlier *= inherited ** (2 - 2 * ratio / floor) if ratio < floor else 1.0
            place, around = (ratio - floor) / step, (levels[main[row], 0] - floor) / step
            broad[:], whole_step, part_step = 0, 0.0, 0.0
            reach = 1 + int(min(4 * sd / step, 5))
            for copies in range(max(round(place) - reach, 0), min(round(place) + reach, MOST_COPIES) + 1):
                viable = nullisomy if copies == 0 else 1.0
                depth = viable * density((place - copies) * step, sd)
                # A focal event is a whole step from its chromosome, even one that is biased or subclonal.
                away = copies - round(around)
                stepped = (depth + viable * density((place - around - away) * step, sd)) / 2 if focal else 0.0
                for minor in range(copies // 2 + 1 if depth + stepped > 1e-3 * outlier else 0):
                    alleles = allele_fit(balance[row], minor, copies, purity)
                    whole_step += stepped * alleles * focal_chance(abs(away)) / (copies // 2 + 1)
                    add_to(broad, depth * alleles, priors.clonal[copies, minor])
            # In a subclonal level, one haplotype is whole and the other lies between two numbers.
            below = math.floor(place)
            for whole in range(below + 1 if 0 <= below < MOST_COPIES else 0):
                alleles = allele_fit(balance[row], min(whole, place - whole), place, purity) / step
                alleles *= nullisomy ** (1 - place) if below == 0 else 1.0
                part_step += alleles * focal_chance(math.ceil(abs(place - around))) / (below + 1)
                add_to(broad, alleles, priors.between[below, whole])
            for history, share in enumerate(priors.subclonal_share):
                short = whole_step + share * (part_step - whole_step)
                product[history] *= broad[history] + focal * (short - broad[history]) + outlier
            if row % 16 == 15 or row == len(levels) - 1:  # far fewer logarithms
                fits[pair] += np.log(product)
                product[:] = 1
    return fits


@kernel
def add_to(total: np.ndarray, factor: float, values: np.ndarray) -> None:
    for i in range(len(total)):
        total[i] += factor * values[i]


@kernel
def focal_chance(copies: int) -> float:
    return (1 - FOCAL_STEP) / 2 * FOCAL_STEP ** (max(copies, 1) - 1)


@kernel
def density(miss: float, sd: float) -> float:
    square = (miss / sd) ** 2 / 2
    if square > 20 * WIDE_SCALE**2:
        return 0.0
    wide = WIDE_SHARE / WIDE_SCALE * math.exp(-square / WIDE_SCALE**2)
    return ((1 - WIDE_SHARE) * math.exp(-square) + wide) / (2.507 * sd)


@kernel
def allele_fit(balance: np.ndarray, minor: float, copies: float, purity: float) -> float:
    share = (purity * minor + 1 - purity) / max(purity * copies + 2 * (1 - purity), 1e-9)
    return balance[round(min(share, 0.5) / SHARES[1])]
