"""Every sample's genotype at one site, or the reason that it has none."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from copystep.core.tables.missing import EMPTY
from copystep.genotype.depths import Sample
from copystep.genotype.levels import (
    EACH_FURTHER_COPY,
    EXPECTED_COUNT,
    UNEXPECTED_COUNT,
    Levels,
    alleles_for,
    fit_levels,
    variant_counts,
)


class Verdict(IntEnum):
    PASS = 0
    UnlikeCall = 1
    OtherCall = 2
    NoPower = 3
    BetweenLevels = 4
    Mosaic = 5
    NoData = 6
    FailedSample = 7


MEANINGS = {
    Verdict.PASS: "All filters passed",
    Verdict.UnlikeCall: "The sample's own passing call gives another copy number, which is in CALL",
    Verdict.OtherCall: "The sample has a call of another extent here",
    Verdict.NoPower: "The sample's depth here cannot tell its copy number from the next",
    Verdict.BetweenLevels: "The sample's depth here fits no whole number of copies",
    Verdict.Mosaic: "The sample's own call is in only some of its cells",
    Verdict.NoData: "The sample has no usable bin here, or its sex has no such chromosome",
    Verdict.FailedSample: "The sample failed quality control",
}
GENOTYPE = np.dtype(
    [
        ("copies", np.int16),  # -1 if unknown, as are the haplotypes
        ("haplotypes", np.int8, 2),  # the copies on each; the second is -1 on a man's X
        *((name, np.int8) for name in ("quality", "haplotype_quality", "verdict")),
        ("measured", np.float32),
    ]
)
HIGHEST_QUALITY = 99
LOWEST_QUALITY, LOWEST_IF_CALLED = 10, 3  # that give a genotype
FAR_ENOUGH = 3.3  # SDs between two levels, at which 19 in 20 lie nearer their own
FARTHEST = 4.5  # SDs from the nearest level
CALLED = 0.3  # the prior that a sample's own call adds to its kind of change
# A junction's likelihood ratio for the call's copy number, and its share for each copy more or fewer.
JOINED, MISCOUNTED = 1e6, 0.05


class Calls(NamedTuple):
    """The columns of the batch's calls. A last row, which is blank, stands for no call."""

    copy_number: np.ndarray
    doubt: np.ndarray
    is_gain: np.ndarray
    has_passed: np.ndarray
    is_mosaic: np.ndarray
    is_joined: np.ndarray


@dataclass(frozen=True)
class Site:
    """`type` is the user's DEL, DUP or CNV, or is empty for a site that calls made."""

    length: int
    type: str
    cells: np.ndarray


class Typed(NamedTuple):
    """Each sample's GENOTYPE, and its `fit` and `chance` as in Levels. `doubt` is that no call is true."""

    genotypes: np.ndarray
    fit: np.ndarray
    chance: np.ndarray
    alleles: int
    expects: tuple[bool, bool]
    doubt: float


def phred(wrong: np.ndarray | float) -> np.ndarray:
    return np.floor(-10 * np.log10(np.clip(wrong, 10 ** (-HIGHEST_QUALITY / 10 - 0.01), 1)))


def type_site(
    site: Site, calls: Calls, kinds: list[tuple[Sample, np.ndarray]], has_failed: np.ndarray
) -> Typed:
    """`kinds` has one sample of each kind, and the rows of all that are like it."""
    cells = site.cells
    own, is_called = Calls(*(column[cells["call"]] for column in calls)), cells["call"] >= 0
    sides = is_called & ~own.is_gain, is_called & own.is_gain
    expects = site.type in ("DEL", "CNV") or sides[0].any(), site.type in ("DUP", "CNV") or sides[1].any()
    # Calls were sought all over the genome, so a site that rests on weak ones may not be there at all.
    doubts = [0.0 if site.type else float(own.doubt[side].prod()) for side in sides]
    doubt, ploidy = np.where(own.is_gain, *doubts[::-1]) * is_called, max(like.ploidy for like, _ in kinds)
    alleles = alleles_for(cells["ratio"], ploidy)
    variants = variant_counts(alleles, *np.where(expects, EXPECTED_COUNT, UNEXPECTED_COUNT))
    genotypes = np.zeros(len(cells), GENOTYPE)
    genotypes["copies"], genotypes["haplotypes"], genotypes["measured"] = -1, -1, np.nan
    genotypes["verdict"] = np.select(
        [has_failed, own.is_mosaic], [Verdict.FailedSample, Verdict.Mosaic], Verdict.NoData
    )
    fit, chance = np.ones((2, len(cells), max(ploidy, 2) * (alleles - 1) + 1))
    for like, rows in kinds:
        rows = rows[np.isfinite(cells["ratio"][rows]) & ~own.is_mosaic[rows]]
        may_be_gap = not (like.knows_gaps or is_called[rows].any() or (cells["ratio"][rows] > EMPTY).any())
        if not len(rows) or may_be_gap:
            continue
        theirs = Calls(*(column[rows] for column in own))
        levels = fit_levels(cells[rows], like.ploidy, variants, like.is_compared, site.length)
        levels = with_calls(levels, cells[rows], theirs, doubt[rows])
        genotypes[rows] = judged(levels, cells[rows], theirs, expects, bool(site.type))
        rows_used = genotypes["verdict"][rows] != Verdict.BetweenLevels
        for table, part in ((fit, levels.fit), (chance, levels.chance)):
            table[rows[rows_used]] = np.pad(part[rows_used], ((0, 0), (0, table.shape[1] - part.shape[1])))
    return Typed(genotypes, fit, chance, alleles, expects, doubts[0] * doubts[1])


def with_calls(levels: Levels, cells: np.ndarray, own: Calls, doubt: np.ndarray) -> Levels:
    change = np.arange(levels.fit.shape[1]) - cells["normal"][:, None]
    as_called = (change * np.where(own.is_gain, 1, -1)[:, None] > 0) & (cells["call"] >= 0)[:, None]
    off = abs(np.nan_to_num(own.copy_number - cells["normal"])[:, None] - change)
    junction = 1 + (as_called & own.is_joined[:, None]) * JOINED * MISCOUNTED**off
    added = as_called * CALLED * EACH_FURTHER_COPY ** abs(change)
    chance, fit = (levels.chance + added * levels.fit) * junction, levels.fit * junction
    chance *= (1 - doubt[:, None]) / chance.sum(axis=1, keepdims=True)
    return levels._replace(
        fit=fit / fit.sum(axis=1, keepdims=True), chance=chance + doubt[:, None] * (change == 0)
    )


def judged(
    levels: Levels, cells: np.ndarray, own: Calls, expects: tuple[bool, bool], is_asked: bool
) -> np.ndarray:
    rows, normal, copies = np.arange(len(cells)), cells["normal"].astype(int), levels.chance.argmax(axis=1)
    is_normal, sure = copies == normal, levels.chance[rows, copies]
    # That a variant is rare does not show that this sample lacks it.
    sure = np.where(is_normal, np.minimum(sure, levels.fit[rows, copies]), sure)
    apart = [
        levels.apart[rows, normal + step]
        for step, is_expected in zip((-1, 1), expects, strict=True)
        if is_expected
    ]
    is_alike = np.where(
        np.isnan(own.copy_number), (copies - normal) * (own.is_gain - 0.5) > 0, own.copy_number == copies
    )
    has_power = phred(1 - sure) >= np.where(own.has_passed & is_alike, LOWEST_IF_CALLED, LOWEST_QUALITY)
    has_power &= ~is_normal | (np.min(apart, axis=0) >= FAR_ENOUGH)
    reasons = {
        Verdict.BetweenLevels: (levels.misfit.min(axis=1) > FARTHEST) & ~own.is_joined,
        Verdict.NoPower: ~has_power,
        Verdict.UnlikeCall: own.has_passed & ~is_alike,
        Verdict.OtherCall: cells["is_covered"] | (cells["is_cut"] & is_asked),
    }
    found = np.zeros(len(cells), GENOTYPE)
    found["verdict"] = np.select(list(reasons.values()), list(reasons), Verdict.PASS)
    is_known = found["verdict"] < Verdict.NoPower
    haplotypes, likeliest = likeliest_haplotypes(levels.frequencies, copies, normal)
    found["copies"], found["measured"] = np.where(is_known, copies, -1), levels.measured
    found["haplotypes"] = np.where((is_known & ~cells["is_covered"] & (normal <= 2))[:, None], haplotypes, -1)
    found["quality"], found["haplotype_quality"] = phred(1 - sure), phred(1 - sure * likeliest)
    return found


def likeliest_haplotypes(
    frequencies: np.ndarray, copies: np.ndarray, normal: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The copies on each, and the chance that the fewer are rightly a loss, normal or a gain."""
    fewer = np.arange(len(frequencies))
    more = copies[:, None] - fewer
    joint = frequencies * np.append(frequencies, 0)[np.minimum(more.clip(0), len(frequencies))]
    joint *= np.sign(more - fewer) + 1  # a pair that differs comes about in two ways
    joint = joint / joint.sum(axis=1, keepdims=True).clip(1e-300)
    first = joint.argmax(axis=1)
    likeliest = (joint * (np.minimum(fewer, 2) == np.minimum(first, 2)[:, None])).sum(axis=1)
    pairs = np.where(
        (normal == 2)[:, None],
        np.column_stack([first, copies - first]),
        np.column_stack([copies, 0 * copies - 1]),
    )
    return pairs, np.where(normal == 2, likeliest, 1)
