"""What a report says of planted changes, from the stages' own tables."""

import re

import numpy as np
import pandas as pd
import pytest

import planted
from cases import kit
from cases.kit import MB
from copystep import api
from copystep.core.errors import DataError
from copystep.plot.inputs import read_sample
from copystep.plot.report import answer
from copystep.plot.report.of_targets import target_blocks
from copystep.plot.settings import PlotInputs
from copystep.plot.shown.changes import with_kinds
from copystep.plot.words.calls import call_evidence
from copystep.plot.words.findings import found_in
from copystep.plot.words.genes import genes_said
from helpers import real_data
from panel.simulated import Laboratory, tiles

END = 250 * MB
BINS = kit.genome(width=250_000)
GENES = [
    ("chr7", 55 * MB, 55 * MB + 300_000, "EGFR"),
    ("chr7", 55 * MB + 400_000, 55 * MB + 600_000, "BYSTANDER"),
    *(("chr9", 20 * MB + n * 300_000, 20 * MB + n * 300_000 + 250_000, f"IFNA{n}") for n in range(9)),
    ("chr9", 23 * MB, 23 * MB + 250_000, "CDKN2A"),
    ("chr10", 89 * MB, 90 * MB, "PTEN"),
    ("chr12", 20 * MB, 30 * MB, "QUIET"),
    ("chr12", 40 * MB, 40 * MB + 2_000, "TINY"),
    ("chr12", 35 * MB, 36 * MB, "CENTRAL"),
    ("chrY", 7 * MB, 8 * MB, "ON_Y"),
    ("chr21", 20 * MB, 22 * MB, "ON_21"),
    ("chr22", 19_700_000, 19_800_000, "TBX1"),
]
GLIOMA = [
    ("chr7", 54 * MB, 56 * MB, 40),
    ("chr9", 19 * MB, 25 * MB, 0),
    ("chr10", 0, END, 1),
    ("chr1", 140 * MB, END, 3),
    ("chr3", 10 * MB, 40 * MB, 1),
    ("chr5", 100 * MB, 130 * MB, 3),
]


def shown(ratios, genes=None, watch=None, **options):
    """The call stage's tables, and the sample as the report gets it."""
    segments = api.segment(ratios)
    called = api.call(segments, ratios, genes=genes, **options)
    names = ["calls", "summary", "chromosomes", "exons", "copy_number", *["gene_table"] * bool(genes)]
    given = dict.fromkeys(names, called) | {"segments": segments, "genes": genes, "watch": watch}
    return called, read_sample(api.settings_of(PlotInputs, ratios=ratios, **given), for_report=True)


def ratios_with(changes, purity=1.0, usual=2):
    copies = np.full(len(BINS), float(usual))
    for *place, count in changes:
        copies[kit.inside(BINS, *place)] = count
    level = (purity * copies + 2 * (1 - purity)) * (BINS["chrom"] != "chrY")
    return api.normalize(BINS.assign(reads=np.random.default_rng(1).poisson(1000 * level)), genome="hg19")


def banner(sample):
    return answer.banners(sample, found_in(sample))[0]


def sentences(sample):
    return dict(zip(sample.annotation.genes["name"], genes_said(sample)["text"], strict=True))


@pytest.fixture(scope="module")
def genes(tmp_path_factory):
    return planted.write_rows(tmp_path_factory.mktemp("genes") / "genes.bed", GENES)


@pytest.fixture(scope="module")
def glioma():
    return ratios_with(GLIOMA, purity=0.7)


def test_a_tumor_leads_with_its_genes_and_chromosomes(glioma, genes):
    _, sample = shown(glioma, genes, assay="tumor")
    findings = found_in(sample).findings
    assert [(one.title, one.weight) for one in findings] == [
        ("EGFR amplified", 2),
        ("CDKN2A homozygously deleted", 2),
        ("Chromosome 10 lost", 1),
        ("Arm 1q gained", 1),
        ("Loss of 30 Mb on 3p", 0),
        ("Gain of 30 Mb on 5q", 0),
    ]
    assert "10 genes, among them CDKN2A" in findings[1].detail
    assert banner(sample).is_warning and re.search(
        r"\(purity\) is (69|70|71)%, likely 6", banner(sample).remarks[0]
    )


def test_each_sentence_has_the_gene_tables_copies_or_none(glioma, genes):
    called, sample = shown(glioma, genes, assay="tumor")
    said = sentences(sample)
    for row in called.genes.frame.itertuples():
        has_copies = f", {row.copy_number:.0f} cop" in said[row.gene]
        assert has_copies == (not np.isnan(row.copy_number)) == (" cop" in said[row.gene]), row.gene
    assert said["PTEN"] == "Lost, 1 copy." and said["QUIET"] == "No change, 2 copies."
    assert said["TINY"].endswith("could have been missed.")
    assert said["CENTRAL"] == "Not measured: its bins are masked (centromere)."
    assert said["ON_Y"].startswith("Not assessed")


def test_the_users_list_comes_first_and_each_entry_has_a_sentence(glioma, genes, tmp_path):
    (watch := tmp_path / "watch").write_text("pten\nQUIET\nNOSUCH\nchr5:120M-140M\n12p\nCENTRAL\n")
    _, sample = shown(glioma, genes, watch, assay="tumor")
    found = found_in(sample)
    assert [one.title for one in found.findings[:3]] == ["PTEN lost", "Gain of 30 Mb on 5q", "EGFR amplified"]
    assert dict(zip(found.watched["name"], found.watched["text"], strict=True)) == {
        "PTEN": "Lost, 1 copy.",
        "chr5:120M-140M": "Gained in 50% of it, 3 copies.",
        "NOSUCH": "Not found: the gene file has no such name.",
        "CENTRAL": "Not measured: its bins are masked (centromere).",
        "12p": "No change was called.",
        "QUIET": "No change, 2 copies.",
    }
    assert answer.banners(sample, found)[-1].headline.endswith("not checked: NOSUCH")


def test_a_long_list_hides_no_major_finding(glioma, genes, tmp_path):
    (watch := tmp_path / "watch").write_text("PTEN\n1q\nchr3:20M-21M\nchr5:110M-111M\n")
    findings = found_in(shown(glioma, genes, watch, assay="tumor")[1]).findings
    assert [one.is_watched for one in findings[:6]] == [True, True, True, False, False, True]


def test_a_mothers_watched_variant_is_no_positive_screen(tmp_path):
    summary = planted.nipt_summary()
    files = planted.write_sample(tmp_path, **summary) | planted.write_evidence(tmp_path)
    planted.write_table(files["calls"], "calls", "S1", planted.call_rows()[1:2].assign(origin="maternal"))
    (watch := tmp_path / "watch").write_text("TBX1")
    inputs = PlotInputs(**files, watch=watch)
    assert (
        banner(read_sample(inputs, True)).headline == "Screen positive: trisomy 21; TBX1 lost in the mother"
    )
    planted.write_sample(tmp_path, stem="other", **summary | {"chromosomes": summary["chromosomes"][1:]})
    sample = read_sample(inputs.but(summary=(tmp_path / "other.summary.dat",)), True)
    assert banner(sample).headline == "To follow up: TBX1 lost in the mother"
    sample = read_sample(inputs.but(summary=(tmp_path / "other.summary.dat",), watch=None), True)
    assert (banner(sample).passed, banner(sample).remarks[0]) == (None, "1 chromosome could not be assessed.")


def test_two_copies_are_a_loss_in_a_triploid_tumor(genes):
    changes = [("chr10", 0, END, 2), ("chr3", 0, END, 4), ("chr4", 0, END, 1), ("chr5", 0, END, 5)]
    _, sample = shown(ratios_with(changes, 0.7, usual=3), genes, assay="tumor", purity=0.7, ploidy=3)
    titles = [one.title for one in found_in(sample).findings]
    assert titles == ["Chromosomes 4 and 10 lost", "Chromosomes 3 and 5 gained"]
    said = sentences(sample)
    assert said["PTEN"].startswith("Lost, 2 copies, against a ploidy of 3")
    assert said["QUIET"].startswith("No change, 3 copies")


def test_a_trisomy_has_the_only_coloured_banner_and_nothing_is_green(genes):
    _, affected = shown(ratios_with([("chr21", 0, END, 3)]), genes)
    _, healthy = shown(ratios_with([]), genes)
    assert (banner(affected).headline, banner(affected).is_warning) == ("Trisomy 21", True)
    assert (banner(healthy).headline, banner(healthy).passed) == ("No copy number variant was called", None)
    assert not any(box.passed for one in (affected, healthy) for box in answer.banners(one, found_in(one)))


@pytest.mark.parametrize("share", [0.35, 0.5, 0.65, 1])
def test_a_call_agrees_with_its_own_depth_or_says_so(share):
    changes = [*GLIOMA[2:], ("chr2", 0, 50 * MB, 2 - share), ("chr4", 60 * MB, 61 * MB, 2 + share)]
    _, sample = shown(ratios_with(changes, purity=0.6), assay="tumor", purity=0.6)
    calls = sample.described_calls
    (long,) = calls[calls["chrom"] == "chr2"].itertuples()
    assert long.copy_number == 1 and long.cell_fraction == pytest.approx(share, abs=0.06)
    assert long.by_depth == pytest.approx(2 - share, abs=0.06) and not long.off_copies
    # The same depth, given as one copy in every cell.
    wrong = with_kinds(calls[calls["chrom"] == "chr2"].assign(cell_fraction=1.0), sample.summary)
    assert wrong["off_copies"].item() == (share < 1)


def test_the_evidence_names_a_depth_that_is_off_and_a_missing_junction(tmp_path):
    files = planted.write_sample(tmp_path) | planted.write_evidence(tmp_path)
    calls = planted.call_rows().assign(log2=[0.32, -1, -8], split_reads=[0, 9, 0], pairs=[0, 8, 0])
    planted.write_table(files["calls"], "calls", "S1", calls)
    evidence = call_evidence(read_sample(PlotInputs(**files)))
    assert list(evidence["Copy number"].str.contains("but its depth gives 2.5")) == [True, False, False]
    assert (
        "one fragment can give both" in evidence["Junction"][1] and evidence["Junction"][2] == "No junction"
    )
    assert evidence["Junction"][0] == "One lies near an end, but the call does not rest on it"


def test_a_masked_stretch_has_no_level(tmp_path):
    files, bins = planted.write_sample(tmp_path), planted.ratio_rows()
    bins.loc[(bins["chrom"] == "chrX") & bins["start"].between(50 * MB, 60 * MB - 1), ["log2", "ratio"]] = (
        np.nan
    )
    planted.write_table(files["ratios"], "ratios", "S1", bins)
    levels = read_sample(PlotInputs(**files)).levels.query("chrom == 'chrX'")
    assert levels[["start", "end"]].to_numpy().tolist() == [[0, 50 * MB], [60 * MB, 156_040_000]]


def test_exons_that_changed_or_were_not_judged_are_listed(tmp_path):
    files = planted.write_sample(tmp_path)
    verdicts = ["normal", "loss", "loss", "not judged", "not judged", "normal", "not judged"]
    exons = pd.DataFrame({"chrom": "chrX", "start": 31 * MB + 1000 * np.arange(7), "verdict": verdicts})
    exons = exons.assign(end=exons["start"] + 100, gene="DMD", exon=np.arange(7) + 1, reason="low_power")
    exons["copy_number"] = exons["verdict"].map({"normal": 2, "loss": 1})
    files["exons"] = planted.write_table(tmp_path / "exons", "exons", "S1", exons)
    _, changed, _, failed = target_blocks(read_sample(PlotInputs(**files), for_report=True))
    assert [column.texts for column in changed.columns[:3]] == [["DMD"], ["2-3"], ["Loss, 1 copy"]]
    assert failed.columns[1].texts == ["4-5, 7"] and "Too noisy" in failed.columns[2].texts[0]


def test_a_gene_table_of_other_genes_is_refused(glioma, genes, tmp_path):
    called, _ = shown(glioma, genes, assay="tumor")
    others = planted.write_rows(tmp_path / "others.bed", GENES[1:])
    with pytest.raises(DataError, match="not the genes of --genes"):
        read_sample(api.settings_of(PlotInputs, ratios=glioma, genes=others, gene_table=called), True)


def test_a_pregnancy_is_shown_by_the_limits_that_judged_it(genes, tmp_path):
    lab = Laboratory(tmp_path, tiles(500_000))
    controls = [lab.sample(f"mother{n}", male=(0.04 + n / 200) * (n % 2)) for n in range(16)]
    panel = lab.build(controls, assay="nipt")[0]
    case = lab.sample("boy", [("21", 0, 1e9, 1.05)], male=0.1, reads=4e6)
    called, sample = shown(api.normalize(case, panel=panel), genes, panel=panel, assay="nipt")
    assert banner(sample).headline == "Screen positive: trisomy 21" and banner(sample).is_warning

    for row in called.summary["chromosomes"][:22]:
        assert row["z_limits"] == [-4, 3 if row["chrom"] in ("13", "18", "21") else 4]
        assert (row["z_normal"][0] < row["z"] < row["z_normal"][1]) == (row["verdict"] == "normal")
    on_x = sample.bins.query("chrom == 'X' and 3e6 < start < 150e6")
    assert on_x["ratio"].mean() == pytest.approx(1, abs=0.01)
    assert np.median(sample.levels.query("chrom == 'X' and bins > 50")["log2"]) == pytest.approx(0, abs=0.015)

    assert called.summary["microdeletions"][0]["verdict"] == "not assessed"
    copies, said = called.genes.frame.set_index("gene")["copy_number"], sentences(sample)
    assert np.isnan(copies["TBX1"]) and said["TBX1"].startswith("Not assessed")
    assert copies["QUIET"] == 2 and said["ON_21"] == "Gained in the fetus, 3 copies."


def test_the_real_glioma():
    counts = real_data("qdnaseq_lgg150/LGG150_15kb.tsv.gz")
    genes = real_data("annotation/clingen/ClinGen_haploinsufficiency_gene_GRCh37.bed.gz")
    _, sample = shown(api.normalize(counts, genome="hg19"), genes, assay="tumor")
    assert banner(sample).headline.startswith(
        "EGFR amplified; CDKN2A homozygously deleted; chromosome 10 lost"
    )
