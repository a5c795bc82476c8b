"""Purity, ploidy, subclones and alleles, on planted truth."""

import numpy as np
import pandas as pd
import pytest

from chain import analyse, copy_numbers
from copystep.simulate.counts import simulate_counts
from copystep.simulate.genomes import Event
from helpers import refusal, save

LENGTH = 100_000_000
CONTIGS = {f"c{number}": LENGTH for number in range(1, 13)}


def arms(*copies):
    """The first half of each contig in turn at these copy numbers."""
    return [Event(name, 0, LENGTH // 2, number) for name, number in zip(CONTIGS, copies, strict=False)]


def tumor(events, purity, seed=1):
    return simulate_counts(CONTIGS, events, bin_size=100_000, fragments=800, purity=purity, seed=seed)


def allele_counts(events, purity, heterozygous):
    rng, tables = np.random.default_rng(1), []
    position = np.arange(1, LENGTH, 50_000)
    for contig in CONTIGS:
        share = np.full(len(position), 0.5)
        for event in (event for event in events if event.contig == contig):
            minor = purity * event.copies_on(1) + 1 - purity
            share[(position > event.start) & (position <= event.end)] = minor / (
                purity * event.copies + 2 - 2 * purity
            )
        share = np.where(rng.random(len(share)) < heterozygous, share, 0.002)
        depth = rng.poisson(40, len(share))
        alt = rng.binomial(depth, np.where(rng.random(len(share)) < 0.5, share, 1 - share))
        tables.append(
            pd.DataFrame({"chrom": contig, "position": position, "ref_reads": depth - alt, "alt_reads": alt})
        )
    return pd.concat(tables)


@pytest.mark.parametrize("purity", [0.12, 0.3, 0.55, 0.8, 1.0])
def test_purity_and_absolute_copy_numbers(tmp_path, purity):
    events = arms(1, 3, 1, 4, 3, 1)
    calls, summary = analyse(tmp_path, tumor(events, purity), assay="tumor")
    assert summary["purity"] == pytest.approx(purity, abs=0.03)
    assert summary["ploidy"] == pytest.approx(2 + 1 / 24, abs=0.05)
    assert copy_numbers(calls, events) == [event.copies for event in events]
    assert len(calls) == len(events)


def test_a_triploid_tumor(tmp_path):
    rest = [Event(name, LENGTH // 2, LENGTH, 3) for name in CONTIGS]
    calls, summary = analyse(
        tmp_path, tumor(arms(1, 1, 2, 2, 2, 4, 4, 4, 5, 3, 3, 2) + rest, 0.6), assay="tumor"
    )
    assert (summary["purity"], summary["ploidy"]) == pytest.approx((0.6, 2.875), abs=0.05)
    assert calls["copy_number"].min() == 1
    assert len(summary["alternatives"]) > 1


def test_either_can_be_fixed(tmp_path):
    counts = tumor(arms(1, 3, 1, 3), 0.4)
    assert analyse(tmp_path, counts, assay="tumor", ploidy=3)[1]["purity"] == pytest.approx(0.5, abs=0.03)
    calls, summary = analyse(tmp_path, counts, assay="tumor", purity=0.2)
    assert summary["purity"] == 0.2
    assert calls["copy_number"].max() >= 4


def test_a_subclone_is_marked(tmp_path):
    events = arms(1, 3, 1, 4, 3, 1, 2.5)
    calls, summary = analyse(tmp_path, tumor(events, 0.7), assay="tumor")
    assert summary["purity"] == pytest.approx(0.7, abs=0.03)
    assert list(calls["cell_fraction"]) == pytest.approx([1] * 6 + [0.5], abs=0.08)


def test_inherited_variants_invent_no_purity(tmp_path):
    events = [Event("c1", 5_000_000, 6_000_000, 1), Event("c2", 5_000_000, 7_000_000, 3)]
    calls, summary = analyse(tmp_path, tumor(events, 1), assay="tumor")
    assert summary["purity"] is None
    assert "tumor DNA" in summary["purity_note"]
    assert copy_numbers(calls, events) == [1, 3]


@pytest.mark.parametrize("heterozygous", [1, 0.3], ids=["heterozygous sites", "population sites"])
def test_alleles_give_minor_copy_numbers_and_neutral_loh(tmp_path, heterozygous):
    events = [
        *arms(1, 3, 4),
        Event("c4", 0, LENGTH // 2, 4, minor=2),
        Event("c5", 30_000_000, LENGTH, 2, minor=0),
    ]
    alleles = save(allele_counts(events, 0.6, heterozygous), tmp_path / "alleles.tsv")
    calls, _ = analyse(tmp_path, tumor(events, 0.6), assay="tumor", alleles=alleles)
    assert list(calls["type"]) == ["DEL", "DUP", "DUP", "DUP", "LOH"]
    assert list(calls["minor_copy_number"]) == [0, 1, 1, 2, 0]
    assert calls["start"].iloc[-1] == pytest.approx(30_000_000, abs=1_000_000)


def test_alleles_reveal_a_ploidy_that_depth_cannot(tmp_path):
    events = arms(2, 4, 2, 4, 5, 3, 3, 3, 3, 3, 3, 3) + [
        Event(name, LENGTH // 2, LENGTH, 3) for name in CONTIGS
    ]
    counts, alleles = tumor(events, 0.5), save(allele_counts(events, 0.5, 1), tmp_path / "alleles.tsv")
    assert analyse(tmp_path, counts, assay="tumor")[1]["ploidy"] < 2.5
    summary = analyse(tmp_path, counts, assay="tumor", alleles=alleles)[1]
    assert (summary["purity"], summary["ploidy"]) == pytest.approx((0.5, 3.08), abs=0.05)


def test_an_amplification_does_not_move_the_fit(tmp_path):
    events = [*arms(1, 3, 1, 4, 3, 1), Event("c9", 10_000_000, 30_000_000, 150)]
    calls, summary = analyse(tmp_path, tumor(events, 0.8), assay="tumor")
    assert summary["purity"] == pytest.approx(0.8, abs=0.03)
    assert len(calls) == len(events)


def test_a_few_linked_sites_are_not_loh(tmp_path):
    position = np.concatenate([start + 200 * np.arange(15) for start in (20_000_000, 60_000_000)])
    sites = pd.concat(
        pd.DataFrame({"chrom": name, "position": position, "ref_reads": 20, "alt_reads": 20 * (i % 3 > 0)})
        for i, name in enumerate(CONTIGS)
    )
    assert analyse(tmp_path, tumor([], 1), alleles=save(sites, tmp_path / "alleles.tsv"))[0].empty


def test_a_contig_a_little_too_deep_is_not_a_copy(tmp_path):
    events = [Event("c1", start, start + 4_000_000, copies) for start, copies in ((10**7, 1), (3 * 10**7, 4))]
    events += [
        Event("c2", start * 10**6, (start + 1) * 10**6, 1 + 2 * (start % 20 == 5))
        for start in range(5, 95, 10)
    ]
    counts = simulate_counts(
        {"c1": 150_000_000, "c2": LENGTH}, events, bin_size=100_000, fragments=8000, purity=0.4, waves=0.01
    )
    counts.loc[counts["chrom"] == "c2", "reads"] = (counts["reads"] * 1.07).round()
    assert analyse(tmp_path, counts, assay="tumor")[1]["purity"] == pytest.approx(0.4, abs=0.05)


def test_a_given_purity_or_ploidy_is_never_dropped_in_silence(tmp_path, capsys):
    analyse(tmp_path, tumor([], 1), assay="tumor", ploidy=4)
    assert "ploidy of 4 is not used" in capsys.readouterr().err
    files = {"ratios": tmp_path / "S.ratios.tsv.gz", "output": tmp_path / "calls.bed", "assay": "tumor"}
    for method, given in (("pcc", "purity"), ("cutoff", "ploidy")):
        line = refusal("call", tmp_path / "S.segments.tsv", method=method, **files, **{given: 1})
        assert f"--{given}" in line


def test_a_small_genome_that_is_mostly_unchanged_is_diploid(tmp_path):
    changes = ((2, 0), (6, 1), (10, 3), (14, 4))
    events = [Event("c1", at * 10**6, (at + 1) * 10**6, copies) for at, copies in changes]
    events += [Event("c2", at * 10**6, (at + 1) * 10**6, copies) for at, copies in ((1, 0), (4, 4))]
    counts = simulate_counts({"c1": 22_000_000, "c2": 10_000_000}, events, purity=0.4)
    calls, summary = analyse(tmp_path, counts, assay="tumor")
    assert summary["purity"] == pytest.approx(0.4, abs=0.03)
    assert copy_numbers(calls, events) == [event.copies for event in events]


@pytest.mark.parametrize("purity", [0.5, 1.0])
def test_the_doubled_genome_is_an_alternative(tmp_path, purity):
    fits = analyse(tmp_path, tumor(arms(1, 3, 1, 4, 3, 1), purity), assay="tumor")[1]["alternatives"]
    doubled = [fit["purity"] for fit in fits if abs(fit["ploidy"] - 2 * fits[0]["ploidy"]) <= 0.3]
    assert pytest.approx(purity / (2 - purity), abs=0.07) in doubled


def test_a_long_empty_stretch_rules_out_normal_cells(tmp_path):
    """Levels of 2, 3 and 4 copies in a cell line are also those of 1, 2 and 3 at a purity of 2/3."""
    events = arms(2, 4, 2, 4, *[3] * 8) + [Event(name, LENGTH // 2, LENGTH, 3) for name in list(CONTIGS)[1:]]
    events += [Event("c1", LENGTH // 2, 54_000_000, 0), Event("c1", 54_000_000, LENGTH, 3)]
    control = save(tumor([], 1, seed=2), tmp_path / "control.tsv")
    summary = analyse(tmp_path, tumor(events, 1), assay="tumor", control=control)[1]
    assert (summary["purity"], summary["ploidy"]) == pytest.approx((1, 3), abs=0.05)


def test_a_long_inherited_loss_does_not_raise_a_low_purity(tmp_path):
    counts = tumor(arms(1, 3, 1, 4, 3, 1), 0.2)
    inherited = (counts["chrom"] == "c9") & counts["start"].between(10_000_000, 13_000_000)
    counts.loc[inherited, "reads"] //= 2
    control = save(tumor([], 1, seed=2), tmp_path / "control.tsv")
    summary = analyse(tmp_path, counts, assay="tumor", control=control)[1]
    assert summary["purity"] == pytest.approx(0.2, abs=0.03)


def gene_panel(copies, purity, seed):
    """Four genes on each contig. The first contig's have half of the targets, and each has a bias of 6%."""
    rng, genes = np.random.default_rng(seed), []
    for contig, number in zip(CONTIGS, copies, strict=True):
        for place in range(10_000_000, LENGTH, 25_000_000):
            start = place + 2000 * np.arange(60 if contig == "c1" else 6)
            level = (1 + purity * (number / 2 - 1)) * rng.normal(1, 0.06)
            ratio = level * rng.normal(1, 0.05, len(start))
            genes.append(pd.DataFrame({"chrom": contig, "start": start, "end": start + 150, "ratio": ratio}))
    return pd.concat(genes)


@pytest.mark.parametrize("seed", range(3))
def test_a_gene_counts_once_however_many_targets_it_has(tmp_path, seed):
    copies = [3, 1, 1, 4, *[2] * 8]
    summary = analyse(tmp_path, gene_panel(copies, 0.7, seed), assay="tumor")[1]
    assert summary["purity"] == pytest.approx(0.7, abs=0.1)
    assert summary["ploidy"] == pytest.approx(np.mean(copies), abs=0.15)


@pytest.mark.parametrize("seed", range(3))
def test_the_biases_of_genes_are_not_a_tumor(tmp_path, seed):
    assert analyse(tmp_path, gene_panel([2] * 12, 0, seed), assay="tumor")[1]["purity"] is None


@pytest.mark.parametrize("seed", range(3))
def test_the_bias_of_a_gene_is_not_a_copy(tmp_path, seed):
    calls, _ = analyse(tmp_path, gene_panel([2, 1, 1, 4, *[2] * 8], 0.3, seed), assay="tumor", purity=0.3)
    assert set(calls["chrom"]) == {"c2", "c3", "c4"}
