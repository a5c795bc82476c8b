"""A tumor's alleles beside its matched normal's."""

import numpy as np
import pandas as pd
import pytest

from cases.kit import (
    AS_TUMOR,
    HG19,
    MB,
    TUMOR,
    Change,
    answer,
    copies,
    copystep,
    failed_for,
    human,
    inside,
    near,
    random,
    run,
    sample,
    save,
    save_alleles,
    whole,
    windows,
)
from copystep import api
from copystep.simulate.alignments import simulate_sample
from helpers import real_data, rows

SITES = windows({chrom: size for chrom, size in human().items() if chrom not in ("chrX", "chrY")}, 100_000)
FREQUENCY = random("frequency").beta(0.8, 1.2, len(SITES))
BIAS = random("bias").lognormal(-0.08, 0.15, len(SITES))  # the same in every library
LOH = Change("chr6", 0, 50 * MB, 2)
INHERITED = [Change("chr6", 50 * MB, 120 * MB, 2), Change("chr12", 40 * MB, 100 * MB, 2)]


def person(name, homozygous=()):
    """Whether each haplotype has ALT at each site."""
    first, second = random(name).random((2, len(SITES))) < FREQUENCY
    for stretch in homozygous:
        second = np.where(inside(SITES, *stretch[:3]), first, second)
    return np.array([first, second])


def reads(name, haplotypes, changes=(), purity=0.0, loh=(), depth=40, stranger=0.0):
    """Depth and reads of ALT. Changes are of the first haplotype, which in `loh` replaces the other."""
    rng, total = random(name), copies(SITES, changes, purity=purity)
    second = copies(SITES, [stretch._replace(copies=1) for stretch in loh], purity=purity) - 1
    share = ((total - second) * haplotypes[0] + second * haplotypes[1]) / total
    share = (1 - stranger) * share + stranger * person("stranger").mean(axis=0)
    share = (BIAS * share / (BIAS * share + 1 - share)).clip(0.002, 0.998)
    found = rng.poisson(depth * total / 2)
    return found, rng.binomial(found, share)


def pair(own, control, where=slice(None)):
    def saved(name, counted):
        return save_alleles(name, SITES[where], *(column[where] for column in counted))

    return "--alleles", saved("t.tsv", own), "--control-alleles", saved("n.tsv", control)


@pytest.mark.parametrize(("changes", "depth"), [(TUMOR, 40), (TUMOR, 3), ([], 40)])
def test_inherited_homozygosity_is_no_loh_in_a_pure_tumor(changes, depth):
    """Not even beside true LOH, by a shallow normal, or in a tumor whose depth never changes."""
    patient, lost = person("patient", INHERITED), [LOH, whole("chr4", 2)]
    alleles = pair(reads("t", patient, changes, 1, lost), reads("n", patient, depth=depth))
    result = answer(sample("a.tsv", changes), *HG19, *AS_TUMOR, *alleles)
    assert result.fits(1, [*changes, *lost]), result
    assert all(result.over(s.chrom, s.start + 3 * MB, s.end).empty for s in INHERITED), result
    control = result.summary["control_alleles"]
    assert control["same_person"] and near(control["homozygous_share"], 130 / 3000, 0.006), control
    assert "homozygous on 4% of the genome" in result.summary["purity_note"]


@pytest.mark.parametrize("relative", ["stranger", "sibling"])
@pytest.mark.parametrize("heterozygous_only", [False, True])
def test_another_persons_normal(relative, heterozygous_only):
    patient, other = person("patient"), person("other")
    if relative == "sibling":
        stretch = np.arange(len(SITES)) // 500
        other = np.where(random("shared").random((2, stretch[-1] + 1))[:, stretch] < 0.5, patient, other)
    where = other[0] != other[1] if heterozygous_only else slice(None)
    alleles = pair(reads("t", patient, TUMOR, 0.6), reads("n", other), where)
    result = run(sample("a.tsv", TUMOR, purity=0.6), *HG19, *AS_TUMOR, *alleles)
    assert failed_for(result, "OtherPerson", "") and result.summary["control_alleles"]["same_person"] is False


def test_a_near_haploid_tumor_is_still_the_same_person():
    patient, losses = person("patient"), [whole(f"chr{number}", 1) for number in range(1, 18)]
    alleles = pair(reads("t", patient, losses, 1), reads("n", patient), patient[0] != patient[1])
    result = answer(sample("a.tsv", losses), *HG19, *AS_TUMOR, *alleles)
    assert result.summary["control_alleles"]["same_person"], result


def test_a_germline_samples_control_may_be_anyone():
    alleles = pair(reads("t", person("patient", INHERITED)), reads("n", person("other")))
    result = answer(sample("a.tsv"), *HG19, *alleles)
    assert result.shows(INHERITED) and result.summary["control_alleles"]["same_person"] is False, result


@pytest.mark.parametrize(("in_normal", "stranger"), [(0, 0), (0.1, 0), (0, 0.08)])
def test_tumor_in_the_normal_and_a_stranger_in_the_tumor(in_normal, stranger):
    patient = person("patient")
    alleles = pair(
        reads("t", patient, TUMOR, 0.7, [LOH], stranger=stranger),
        reads("n", patient, TUMOR, in_normal, [LOH]),
    )
    summary = answer(sample("a.tsv", TUMOR, purity=0.7 * (1 - stranger)), *HG19, *AS_TUMOR, *alleles).summary
    assert near(summary["control_alleles"]["tumor_fraction"], in_normal, 0.025), summary["control_alleles"]
    assert near(summary["alleles"]["contamination"], stranger, 0.02), summary["alleles"]
    note = summary["purity_note"] or ""
    assert ("control is tumor" in note, "another person" in note) == (in_normal > 0, stranger > 0), note


def test_swapped_or_repeated_alleles():
    patient, tumor = person("patient"), sample("a.tsv", TUMOR, purity=0.6)
    own, normal = reads("t", patient, TUMOR, 0.6), reads("n", patient)
    assert failed_for(run(tumor, *HG19, *AS_TUMOR, *pair(normal, own)), "AneuploidControl", "out of balance")
    assert failed_for(run(tumor, *HG19, *AS_TUMOR, *pair(own, own)), "SameLibrary", "allele counts")


def test_a_pileup_stands_for_both_tables():
    patient, tumor = person("patient", INHERITED), sample("a.tsv", TUMOR, purity=0.6)
    own, normal = reads("t", patient, TUMOR, 0.6), reads("n", patient)
    table = pd.DataFrame(
        {"Chromosome": SITES["chrom"], "Position": SITES["start"] + 1, "Ref": "A", "Alt": "C"}
    )
    for number, (depth, alt) in enumerate((normal, own, own), 1):
        names = (f"File{number}{letter}" for letter in "RAED")
        table = table.assign(**dict(zip(names, (depth - alt, alt, 1, 0), strict=True)))
    table.iloc[:, :12].to_csv("pileup.csv", index=False)
    apart = answer(tumor, *HG19, *AS_TUMOR, *pair(own, normal))
    assert answer(tumor, *HG19, *AS_TUMOR, "--alleles", "pileup.csv").summary == apart.summary

    figure = api.plot(apart.file("ratios.tsv.gz"), alleles="pileup.csv", locus="chr2")
    [track] = [axes for axes in figure.axes if axes.get_ylabel() == "Allele fraction"]
    drawn = track.lines[0].get_ydata() if track.lines else track.collections[0].get_offsets()[:, 1]
    assert len(drawn) > 500 and np.mean(abs(drawn - 0.5) < 0.3) > 0.99

    assert run(tumor, *HG19, "--alleles", save(table, "three.tsv")).refused("more than two samples")
    shifted = save_alleles("shifted.tsv", SITES.assign(start=SITES["start"] + 1), *normal)
    assert run(tumor, *HG19, "--alleles", "t.tsv", "--control-alleles", shifted).refused("almost no site")
    assert run(tumor, *HG19, "--control-alleles", "n.tsv").refused("needs the sample's own")


def test_a_controls_alignments_are_counted_at_the_sites(tmp_path):
    tumor, normal = (
        simulate_sample(tmp_path, snp_spacing=2000, depth=12, **details)
        for details in ({"sample": "T", "purity": 0.7}, {"sample": "N", "events": (), "seed": 2})
    )
    common = ("--reference", tumor.reference, *AS_TUMOR)
    result = answer(tumor.alignments, "--control", normal.alignments, "--snps", tumor.snps, *common)
    assert result.summary["control_alleles"]["same_person"], result
    copystep("count", normal.alignments, "--snps", tumor.snps, "--alleles", "n.tsv", "-o", "n.counts")
    assert rows(result.file("control_alleles.tsv.gz")).equals(rows("n.tsv"))

    kept = {name: result.file(f"{name}.tsv.gz") for name in ("junctions", "alleles", "control_alleles")}
    given = [word for name, path in kept.items() for word in (f"--{name.replace('_', '-')}", path)]
    again = answer(result.file("ratios.tsv.gz"), *given, *common)
    assert again.calls.equals(result.calls)


def test_a_real_stomach_tumor():
    folder = real_data("facets_stomach")
    files = ("--control", folder / "normal_counts.tsv.gz", "--alleles", folder / "stomach.csv.gz")
    result = answer(folder / "tumor_counts.tsv.gz", *HG19, *AS_TUMOR, *files)
    summary = result.summary
    assert near(summary["purity"], 0.89, 0.05) and near(summary["ploidy"], 2.07, 0.2), result
    assert summary["control_alleles"]["same_person"] and summary["control_alleles"]["tumor_fraction"] < 0.02
    assert summary["alleles"]["contamination"] < 0.01
