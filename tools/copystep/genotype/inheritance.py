"""Whom each child has a variant from, at one site."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from copystep.genotype.copies import Typed
from copystep.genotype.levels import EXPECTED_COUNT, NORMAL_COUNT, variant_counts


class Origin(IntEnum):
    mother = 0
    father = 1
    both = 2
    de_novo = 3
    either = 4
    unknown = 5


DE_NOVO_ODDS = 0.05  # of a variant that no one outside the family has, before the parents are seen
UNSEEN_COUNT = 1e-5
CLEAR = 0.8  # the chance at which an origin is named
SHOWN = 5.0  # the likelihood ratio at which a parent's own depth shows the variant


class Trios(NamedTuple):
    """The children's rows among the samples, their mothers' and fathers' or -1, and each sample's family."""

    child: np.ndarray
    parents: np.ndarray
    families: np.ndarray


class Origins(NamedTuple):
    """For some of the trios. `chance` is that the child has the variant, and has it so."""

    trio: np.ndarray
    origin: np.ndarray
    chance: np.ndarray
    others: np.ndarray
    carriers: np.ndarray


def origins_at(typed: Typed, cells: np.ndarray, usual: np.ndarray, trios: Trios) -> Origins:
    """Of the children who have the variant or a call of it. `usual` is a woman's and a man's copies here."""
    copies, haplotypes, normal = typed.genotypes["copies"], typed.genotypes["haplotypes"], cells["normal"]
    side = np.sign(copies - normal) * (haplotypes[:, 0] >= 0)
    trio = np.flatnonzero(((side != 0) | (cells["call"] >= 0))[trios.child])
    child, parents = trios.child[trio], trios.parents[:, trio]

    def outside(values: np.ndarray) -> np.ndarray:
        """Sums over the samples of other families."""
        by_family = np.zeros((len(values), *values.shape[1:]), np.int64)
        np.add.at(by_family, trios.families, values.astype(np.int64))
        return by_family.sum(axis=0) - by_family[trios.families[child]]

    others = outside(haplotypes[:, 0] >= 0)
    carriers = np.where(side[child] < 0, outside(side < 0), outside(side > 0))
    origin, chance = np.full(len(trio), Origin.unknown), np.full(len(trio), np.nan)
    if (known := (side[child] != 0) & (usual.max() <= 2)).any():
        is_seen = (side < 0).any(), (side > 0).any()
        floor = variant_counts(typed.alleles, *np.where(is_seen, EXPECTED_COUNT, UNSEEN_COUNT))
        counts = outside((haplotypes[:, :, None] == np.arange(typed.alleles)).sum(axis=1))[known] + floor
        counts[:, 1] += NORMAL_COUNT
        total = counts.sum(axis=1, keepdims=True)
        # A variant that others have is likelier to be inherited, though it may also arise more often.
        rates = counts / total, DE_NOVO_ODDS * np.sqrt(floor * counts) / total
        origin[known], chance[known] = judge(typed, child[known], parents[:, known], normal, usual, *rates)
    return Origins(trio, origin, chance, others, carriers)


def judge(
    typed: Typed,
    child: np.ndarray,
    parents: np.ndarray,
    normal: np.ndarray,
    usual: np.ndarray,
    frequency: np.ndarray,
    mutation: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Arrays have a row for each child, then the mother's haplotype and the father's."""
    alleles, states = np.arange(typed.alleles), np.arange(typed.fit.shape[1])
    copies, own = typed.genotypes["copies"], normal[child, None]
    side = np.sign(copies[child, None] - own)
    gives = (own.T == 2) | (usual > usual[::-1])[:, None]  # a son has one parent's X, and the other's Y
    fits = np.where((parents >= 0)[..., None], typed.fit[parents], 1)
    is_variant = ((alleles - 1) * side > 0) & gives[..., None]
    new = mutation * gives[..., None]

    def passed_on(fit: np.ndarray) -> np.ndarray:
        """The chance of each haplotype from each parent."""
        paired = (fit[..., alleles[:, None] + alleles] * frequency[:, None]).sum(axis=-1)
        passed = frequency * np.where((usual == 2)[:, None, None], paired, fit[..., alleles]) + 1e-300
        return np.where(gives[..., None], passed / passed.sum(axis=-1, keepdims=True), alleles == 0)

    def by_copies(mother: np.ndarray, father: np.ndarray) -> np.ndarray:
        return np.einsum("ca,cb,abk->ck", mother, father, alleles[:, None, None] + alleles[:, None] == states)

    passed = passed_on(fits)
    # Each of the child's copy numbers, as far as the parents bear it out.
    weight = typed.chance[child] / by_copies(*passed_on(np.ones_like(fits)) + new).clip(1e-300)
    with_it, without = passed * is_variant, (passed + new) * ~is_variant
    ways = {
        Origin.mother: by_copies(with_it[0], without[1]),
        Origin.father: by_copies(without[0], with_it[1]),
        Origin.both: by_copies(*with_it),
        Origin.de_novo: by_copies(new[0] * is_variant[0], passed[1] + new[1])
        + by_copies(with_it[0] + without[0], new[1] * is_variant[1]),
    }
    is_changed = (states - own) * side > 0
    mass = np.array([(weight * way * is_changed).sum(axis=1) for way in ways.values()])
    if_real = mass / mass.sum(axis=0).clip(1e-300)
    is_real = mass.sum(axis=0) / (weight * by_copies(*passed + new)).sum(axis=1).clip(1e-300)
    if_real = np.vstack([if_real, if_real[Origin.mother] + if_real[Origin.father]])

    # A parent is named for what their own data show, and cleared only if they had the power to show it.
    change = (states - usual[:, None, None]) * side
    shows = (fits * (change > 0)).max(axis=-1) > SHOWN * (fits * (change == 0)).max(axis=-1)
    is_typed = ((parents >= 0) & (copies[parents] >= 0)) | ~gives
    may_be = np.array([*shows, shows.all(axis=0), is_typed.all(axis=0), shows.all(axis=0)])
    is_clear = may_be & (if_real >= CLEAR)
    origin, is_named = is_clear.argmax(axis=0), is_clear.any(axis=0)
    chance = is_real * if_real[origin, np.arange(len(child))]
    return np.where(is_named, origin, Origin.unknown), np.where(is_named, chance, np.nan)
