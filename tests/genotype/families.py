"""Simulated families, whose haplotypes are known, through the stages in memory."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from cases import kit
from copystep import api

WINDOWS = kit.genome(width=250_000)
GENES = [(f"chr{name}", at * kit.MB, 12) for name in [*range(1, 17), "X"] for at in (30, 60, 80)]
TARGETS = kit.targets(GENES)


def called(name, changes=(), sex="XX", reads=200, bins=WINDOWS, panel=None, **options):
    """The ratios and the calls of a sample with `reads` in a typical bin."""
    if bins is TARGETS:
        reads = reads * kit.random("yields").lognormal(0, 0.3, len(bins))
        reads = reads * kit.random(f"{name} noise").lognormal(0, 0.03, len(bins))
    ratios = api.normalize(
        kit.counts(name, changes, sex, bins=bins, reads=reads), sample=name, genome="hg19", panel=panel
    )
    return ratios, api.call(api.segment(ratios), ratios, panel=panel, **options)


@cache
def target_panel():
    yields = 600 * kit.random("yields").lognormal(0, 0.3, len(TARGETS))
    controls = {
        f"c{n}": kit.counts(
            f"c{n}",
            sex=["XX", "XY"][n % 2],
            bins=TARGETS,
            reads=yields * kit.random(f"c{n} noise").lognormal(0, 0.03, len(TARGETS)),
        )
        for n in range(20)
    }
    return api.panel(controls, genome="hg19").panel


def genotyped(samples, folder=None, pedigree=(), sites=(), **options):
    """`pedigree` and `sites` are rows."""
    files = {"pedigree": pedigree, "genotype": sites}
    options |= {key: kit.write_rows(folder / key, rows) for key, rows in files.items() if rows}
    return api.genotype([ratios for ratios, _ in samples], calls=[calls for _, calls in samples], **options)


def trio_rows(family="f", child="kid", mother="mum", father="dad", sex=2):
    return [
        (family, child, father, mother, sex, 2),
        (family, mother, 0, 0, 2, 1),
        (family, father, 0, 0, 1, 1),
    ]


@dataclass
class Population:
    """`places` are where variants may lie. A haplotype is an array of their copies."""

    places: pd.DataFrame
    rng: np.random.Generator

    @classmethod
    def of(cls, on_targets, seed):
        rng = np.random.default_rng(seed)
        if on_targets:
            first = 12 * np.arange(len(GENES)) + rng.integers(0, 6, len(GENES))
            bins, last = TARGETS, first + rng.integers(0, 6, len(first))
        else:
            first = np.arange(60, (WINDOWS["chrom"] != "chrY").sum() - 60, 120)
            bins, last = WINDOWS, first + rng.integers(1, 10, len(first))
        places = bins.iloc[first][["chrom", "start"]].assign(end=bins["end"].to_numpy()[last])
        places = places[places["chrom"] == bins["chrom"].to_numpy()[last]].reset_index(drop=True)
        frequency = rng.choice([0.01, 0.03, 0.2], len(places), p=[0.4, 0.45, 0.15])
        return cls(places.assign(copies=rng.choice([0, 2], len(places)), frequency=frequency), rng)

    def haplotype(self):
        return np.where(
            self.rng.random(len(self.places)) < self.places["frequency"], self.places["copies"], 1
        )

    def changes(self, haplotypes, sex):
        is_single = (self.places["chrom"] == "chrX").to_numpy() & (sex == "XY")
        copies = np.where(is_single, haplotypes[0], haplotypes.sum(axis=0))
        rows = np.flatnonzero(copies != 2 - is_single)
        return [kit.Change(*self.places.iloc[row, :3], copies[row]) for row in rows]

    def trio(self, sex):
        """The mother's, father's and child's changes, and the right answers at each place. One is de novo."""
        mother, father = (np.array([self.haplotype(), self.haplotype()]) for _ in range(2))
        on_x, every = (self.places["chrom"] == "chrX").to_numpy(), np.arange(len(self.places))
        father[1, on_x] = father[0, on_x]
        child = np.array(
            [parent[self.rng.integers(2, size=len(every)), every] for parent in (mother, father)]
        )
        if sex == "XY":
            child[1, on_x] = 1
        has = child != 1
        truth = np.select([has.all(axis=0), *has], ["both", "mother", "father"], "").astype(object)
        new = self.rng.choice(np.flatnonzero((np.vstack([mother, father]) == 1).all(axis=0)))
        child[0, new], truth[new] = self.places["copies"][new], "de_novo"
        # Depth cannot tell which of two carriers gave the one copy.
        is_either = (
            (has.sum(axis=0) == 1) & (mother.sum(axis=0) == father.sum(axis=0)) & ~on_x & (truth != "de_novo")
        )
        truth[is_either] = "either"
        people = (self.changes(*person) for person in ((mother, "XX"), (father, "XY"), (child, sex)))
        return *people, self.places.assign(truth=truth)


def simulated_trios(folder, on_targets, number, seed, parents_depth=1.0):
    """The family table, with the `truth` at the place of each row, and whether a parent was called there."""
    population, samples, pedigree, truths = Population.of(on_targets, seed), {}, [], []
    how = {"bins": TARGETS, "panel": target_panel()} if on_targets else {}
    for family in range(number):
        sex, names = ["XX", "XY"][family % 2], [f"{role}{seed}.{family}" for role in ("mum", "dad", "kid")]
        *people, truth = population.trio(sex)
        depths = (600 if on_targets else 200) * np.array([parents_depth, parents_depth, 1])
        for name, *person in zip(names, people, ("XX", "XY", sex), depths, strict=True):
            samples[name] = called(name, *person, **how)
        pedigree += trio_rows(family, names[2], *names[:2], sex=2 - family % 2)
        truths.append(truth.assign(child=names[2]))
    table = genotyped(samples.values(), folder, pedigree).families.astype({"chrom": str})
    truths = pd.concat(truths)

    def judged(row):
        place = kit.Change(row.chrom, row.start, row.end, 0)
        truth = truths["truth"][(truths["child"] == row.child) & (kit.overlap(truths, place) > 0)]
        calls = (samples[parent][1].calls.frame for parent in (row.mother, row.father))
        return next(iter(truth), ""), any(kit.overlap(frame, place).any() for frame in calls)

    table[["truth", "is_called_in_parent"]] = list(map(judged, table.itertuples()))
    return table
