"""Tumors with few changes, and allele counts that are not an even draw from two inherited haplotypes."""

import numpy as np
import pytest

from cases.kit import (
    AS_TUMOR,
    HG19,
    MB,
    TUMOR,
    Change,
    answer,
    copies,
    human,
    inside,
    near,
    random,
    sample,
    save_alleles,
    whole,
    windows,
)

AUTOSOMES = {chrom: length for chrom, length in human().items() if chrom not in ("chrX", "chrY")}
SITES = windows(AUTOSOMES, 150_000)


def with_alleles(changes, purity, alt_share, depth=40):
    """`alt_share` takes each site's total copies, and a random generator."""
    rng, total = random(f"{purity} {depth}"), copies(SITES, changes, purity=purity)
    reads = rng.poisson(depth * total / 2)
    alleles = save_alleles(
        "b.tsv", SITES, reads, rng.binomial(reads, alt_share(total, rng).clip(0.002, 0.998))
    )
    return answer(sample("a.tsv", changes, purity=purity), *HG19, *AS_TUMOR, "--alleles", alleles)


def inherited(total, rng):
    return np.where(rng.random(len(total)) < 0.5, 1, total - 1) / total


@pytest.mark.parametrize(("purity", "lean", "scatter"), [(0.92, -0.1, 0.25), (0.3, -0.25, 0.3)])
def test_alleles_that_lean_to_the_reference(purity, lean, scatter):
    gains = [Change("chr1", 145 * MB, 249 * MB, 3), whole("chr8", 3)]
    one_haplotype = [whole("chr3", 1), Change("chr6", 0, 100 * MB, 1)]
    minor = copies(SITES, one_haplotype, purity=purity) - 1

    def leaning(total, rng):
        odds = (minor / (total - minor)) ** rng.choice([-1, 1], len(total)) * rng.lognormal(
            lean, scatter, len(total)
        )
        return odds / (1 + odds)

    result = with_alleles(gains, purity, leaning, 70)
    assert result.fits(purity, [*gains, *(change._replace(copies=2) for change in one_haplotype)]), result
    learned = result.summary["alleles"]
    assert near(learned["alt_fraction"], 0.5 + lean / 4, 0.01) and near(
        learned["overdispersion"], scatter**2 / 4, 0.005
    )


def test_scattered_alleles_invent_no_tumor():
    result = with_alleles([], 1, lambda total, rng: rng.beta(23, 27, len(total)), 100)
    assert result.shows([]) and result.summary["purity"] is None, result


@pytest.mark.parametrize("purity", [0.6, 0.3])
def test_somatic_mutations_given_as_sites(purity):
    result = with_alleles(TUMOR, purity, lambda total, _: purity / total, 60)
    assert result.fits(purity, TUMOR) and "somatic" in result.summary["purity_note"], result


def test_sites_that_list_the_minor_allele_first():
    rng, total = random("sorted"), copies(SITES, TUMOR, purity=0.6)
    reads = rng.poisson(20 * total)
    alt = rng.binomial(reads, inherited(total, rng))
    alleles = save_alleles("b.tsv", SITES, reads, np.minimum(alt, reads - alt))
    result = answer(sample("a.tsv", TUMOR, purity=0.6), *HG19, *AS_TUMOR, "--alleles", alleles)
    assert result.fits(0.6, TUMOR) and result.over("chr3")["minor_copy_number"].tolist() == [0], result


@pytest.mark.parametrize("stranger", [0, 0.06, 0.15])
def test_another_persons_dna(stranger):
    def mixed(total, rng):
        frequency = rng.uniform(0.15, 0.85, len(total))
        first, second, other = (rng.binomial(number, frequency) for number in (1, 1, 2))
        return (first + second * (total - 1) + stranger * (other - first - second)) / total

    result = with_alleles(TUMOR, 0.51, mixed, 60)
    assert result.fits(0.51, TUMOR) and near(result.summary["alleles"]["contamination"], stranger, 0.04), (
        result
    )
    assert ("another person" in (result.summary["purity_note"] or "")) == bool(stranger)


@pytest.mark.parametrize("changes", [TUMOR, []], ids=["tumor", "none"])
def test_inbred_genome(changes):
    is_run = inside(SITES, "chr2", 20 * MB, 120 * MB) | inside(SITES, "chr11", 0, 90 * MB)

    def inbred(total, rng):
        is_homozygous = is_run | (rng.random(len(total)) < 0.6)
        return np.where(is_homozygous, rng.random(len(total)) < 0.3, inherited(total, rng))

    result = with_alleles(changes, 0.6, inbred)
    assert "homozygous from birth" in result.summary["purity_note"]
    assert result.fits(0.6, changes) if changes else result.summary["purity"] is None, result


@pytest.mark.parametrize(("purity", "kept"), [(0.85, (10, 14, 18, 21)), (0.4, (5, 7, 12, 20))])
def test_near_haploid_tumor(purity, kept):
    losses = [whole(f"chr{number}", 1) for number in range(1, 23) if number not in kept]
    result = with_alleles(losses, purity, inherited, 36)
    assert near(result.summary["purity"], purity, 0.05) and result.summary["ploidy"] < 1.3, result
    assert "Another fit" in result.summary["purity_note"]  # its doubled genome


@pytest.mark.parametrize(
    ("change", "purity"),
    [(whole("chr3", 1), 0.6), (whole("chr12", 3), 0.2), (Change("chr5", 90 * MB, 160 * MB, 1), 0.9)],
)
def test_tumor_with_one_change(change, purity):
    for name in ("a.tsv", "b.tsv"):
        result = answer(sample(name, [change], purity=purity), *HG19, *AS_TUMOR)
        low, high = result.summary["purity_interval"]
        assert result.fits(purity, [change]) and low <= purity <= high, result
        assert any(near(fit["ploidy"], 4, 0.2) for fit in result.summary["alternatives"])


def test_the_normals_alleles_given_as_the_tumors():
    result = with_alleles(TUMOR, 0.6, lambda total, _: 0.5 + 0 * total, 60)
    assert result.fits(0.6, TUMOR) and "as a normal's" in result.summary["purity_note"], result
