"""Which of a pedigree's parents the data bear out."""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from copystep.core.foreign.pedigree import Pedigree
from copystep.core.runtime.log import note
from copystep.genotype.copies import phred
from copystep.genotype.depths import Sample
from copystep.genotype.inheritance import Origin, Origins, Trios

ROLES = ("mother", "father")
WRONG = {(False, False): 0.97, (True, False): 0.01, (False, True): 0.01, (True, True): 0.01}
# The share of a parent's variants that the child seems to have from no one, as false calls do.
UNEXPLAINED = {0.05: 0.9, 0.4: 0.1}
SHARED_BY_CHANCE = (0.02, 0.2, 0.35)  # with a stranger: from rare variants alone to a genome's common ones
MOST_DE_NOVO = 3  # a child seldom has one


@dataclass(frozen=True)
class Families:
    """`variants` has each `site`'s Origins, with the `child` and `quality`. `remarks` are on each trio."""

    pedigree: Pedigree
    trios: Trios
    variants: pd.DataFrame
    remarks: list[list[str]]


def trios_of(pedigree: Pedigree, samples: list[Sample]) -> tuple[Trios, list[list[str]]]:
    """Those with a parent in the pedigree, and remarks on each. A sample of the wrong sex is nobody's kin."""
    row = {sample.name: at for at, sample in enumerate(samples)}
    if strangers := sorted(row.keys() - pedigree.named()):
        more = f" and {len(strangers) - 1} more" * (len(strangers) > 1)
        note(f"{pedigree.source} does not name the sample {strangers[0]}{more}")
    stated = {sample.name: sample.sex and pedigree.sex_of(sample.name, None) for sample in samples}
    swapped = {
        sample.name: f"{sample.name} is {stated[sample.name]} in the pedigree, but its sample is {sample.sex}"
        for sample in samples
        if stated[sample.name] not in (None, sample.sex)
    }
    children = [name for name in row if name in pedigree.people and pedigree.people[name].parents]
    parents, remarks = (
        np.full((2, len(children)), -1),
        [[swapped[name]] if name in swapped else [] for name in children],
    )
    for (trio, child), (side, role) in itertools.product(enumerate(children), enumerate(ROLES)):
        parent = pedigree.people[child].parents.get(role, "")
        if parent in swapped:
            remarks[trio].append(swapped[parent])
        elif child not in swapped:
            parents[side, trio] = row.get(parent, -1)
    return Trios(
        np.array([row[name] for name in children], np.int64), parents, pedigree.families([*row])
    ), remarks


def wrong_parents(from_each: np.ndarray, de_novo: float) -> tuple[bool, bool]:
    """The likeliest reason for so many variants from the mother, from the father, and from neither."""

    def likelihood(is_wrong: tuple[bool, bool]) -> float:
        terms = []
        for (unexplained, prior), shared in itertools.product(UNEXPLAINED.items(), SHARED_BY_CHANCE):
            share = np.where(is_wrong, shared, 1 - unexplained) / 2
            terms.append(
                np.log(prior * WRONG[is_wrong])
                + from_each @ np.log(share)
                + de_novo * np.log(1 - share.sum())
            )
        return float(np.logaddexp.reduce(terms))

    return max(WRONG, key=likelihood) if de_novo > MOST_DE_NOVO else (False, False)


def families_of(
    pedigree: Pedigree, samples: list[Sample], trios: Trios, origins: list[Origins], remarks: list[list[str]]
) -> Families:
    """`origins` are those of each site."""
    none = Origins(*[np.empty(0, np.int64)] * len(Origins._fields))
    found = Origins(*map(np.concatenate, zip(none, *origins, strict=True)))
    origin, chance = found.origin, found.chance.astype(np.float64)
    for trio, rows in pd.Series(found.trio).groupby(found.trio).indices.items():
        origin[rows], chance[rows], more = checked(origin[rows], chance[rows])
        remarks[trio] += more
    for child, own in zip(trios.child, remarks, strict=True):
        for remark in own:
            note(f"{samples[child].name}: {remark}")
    site = np.repeat(np.arange(len(origins)), [len(own.trio) for own in origins])
    variants = pd.DataFrame(found._asdict()).assign(
        site=site, child=trios.child[found.trio], quality=phred(1 - chance)
    )
    return Families(pedigree, trios, variants, remarks)


def checked(origin: np.ndarray, chance: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """One child's origins and their chances, without those that rest on a doubtful parent; and remarks."""
    expected = np.bincount(origin, np.nan_to_num(chance), len(Origin))
    is_wrong, de_novo = wrong_parents(expected[:2], expected[Origin.de_novo]), expected[Origin.de_novo]
    counted = f"{np.count_nonzero(origin == Origin.de_novo)} of {len(origin)} variants are in neither parent"
    if any(is_wrong):
        is_kept = np.isin(origin, np.flatnonzero(~np.array(is_wrong)))
        doubted = " and ".join(itertools.compress(ROLES, is_wrong))
        remark = f"{counted}, so the {doubted} may be wrong, or a sample swapped"
        return np.where(is_kept, origin, Origin.unknown), np.where(is_kept, chance, np.nan), [remark]
    if de_novo > MOST_DE_NOVO:
        chance = np.where(origin == Origin.de_novo, chance * MOST_DE_NOVO / de_novo, chance)
        return origin, chance, [f"{counted}, which is too many for all to be de novo"]
    return origin, chance, []
