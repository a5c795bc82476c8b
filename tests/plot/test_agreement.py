"""A report agrees with a call's own numbers, with the other tables, and with the cohort's report."""

import pandas as pd
import pytest

import planted
from cases.kit import MB
from copystep import api
from copystep.plot.inputs import read_sample
from copystep.plot.inputs_of_cohort import read_cohort
from copystep.plot.report import of_pregnancy, of_tumor
from copystep.plot.report.cohort.findings import sample_findings
from copystep.plot.report.cohort.links import Links
from copystep.plot.settings import PlotInputs
from copystep.plot.words.findings import found_in
from plot.test_words import END, GENES, GLIOMA, banner, ratios_with, sentences, shown

TUMOR = {"assay": "tumor", "purity": 0.7, "ploidy": 2.0}
APP, TBX1, DMD = (next(gene for gene in planted.GENES if gene[3] == name) for name in ("APP", "TBX1", "DMD"))


def inputs(folder, calls, rows=None, **summary):
    """Of a sample with these calls and, if `rows`, a copy number table."""
    files = planted.write_sample(folder, events=(), width=200_000, **summary)
    files["genes"] = planted.write_rows(folder / "genes.bed", planted.GENES)
    planted.write_table(files["calls"], "calls", "S1", calls)
    if rows is not None:
        rows = rows.assign(minor=pd.NA, loh="NA")
        files["copy_number"] = planted.write_table(folder / "rows", "copy_number", "S1", rows)
    return PlotInputs(**files)


def emptied(gene, **columns):
    return planted.call_rows([(gene[0], gene[1] - 400_000, gene[2] + 400_000, 0)]).assign(
        **{"quality": 50, "cell_fraction": 1.0} | columns
    )


def cohorts_line(settings):
    return sample_findings(read_cohort(settings, True), Links(None))[0][1].lines[0].partition(" – ")[2]


@pytest.mark.parametrize(
    ("changes", "purity", "assay"),
    [
        (GLIOMA, 0.7, "tumor"),
        ([("chr21", 0, END, 3), ("chr10", 88 * MB, 91 * MB, 1)], 1, "germline"),
        ([("chr8", 0, END, 3), ("chr12", 0, 35 * MB, 1)], 0.4, "germline"),
    ],
)
def test_a_cohorts_line_is_the_samples_own(changes, purity, assay, tmp_path):
    ratios, genes = ratios_with(changes, purity), planted.write_rows(tmp_path / "genes.bed", GENES)
    called, sample = shown(ratios, genes, assay=assay)
    tables = dict.fromkeys(["calls", "summary", *["copy_number"] * (assay == "tumor")], called)
    settings = api.settings_of(PlotInputs, ratios=ratios, segments=api.segment(ratios), genes=genes, **tables)
    assert "; " in banner(sample).headline
    assert cohorts_line(settings).partition(" ⚠")[0] == f"{banner(sample).headline}."


@pytest.mark.parametrize(
    ("columns", "headline", "weight"),
    [
        ({}, "TBX1 homozygously deleted", 2),
        ({"cell_fraction": 0.7}, "TBX1 homozygously deleted in 70% of tumor cells", 2),
        ({"cell_fraction": 0.44}, "TBX1 lost", 0),
        ({"normal_copy_number": 1}, "TBX1 completely lost", 2),
        ({"quality": 8}, "TBX1 homozygously deleted (uncertain)", 1),
        ({"quality": 20, "bins": 1}, "TBX1 homozygously deleted (uncertain)", 1),
        ({"quality": 20, "bins": 1, "split_reads": 5}, "TBX1 homozygously deleted", 2),
    ],
)
def test_a_headline_and_its_weight_follow_the_calls_numbers(columns, headline, weight, tmp_path):
    calls = emptied(TBX1, **columns)
    settings = inputs(tmp_path, calls, calls.assign(state="homozygous_deletion"), **TUMOR)
    sample, cohort = read_sample(settings, True), read_cohort(settings, True)
    ((finding,), kind) = found_in(sample).findings, cohort.stretches["S1"]["kind"].item()
    assert (finding.headline, finding.weight, finding.kind) == (headline, weight, kind)
    assert cohorts_line(settings) == f"{headline}."
    assert sentences(sample)["TBX1"].lower().startswith(headline.split()[1])
    assert bool(of_tumor.extremes(sample, sample.copy_number)) == (kind != "loss")


def test_an_uncertain_call_does_not_lead(tmp_path):
    calls = pd.concat([emptied(APP, quality=20, bins=1), emptied(DMD, copy_number=9, type="DUP", log2=2)])
    assert banner(read_sample(inputs(tmp_path, calls, **TUMOR), True)).headline.startswith(
        "DMD amplified; APP"
    )


def test_a_gene_is_not_plainly_normal_where_a_cohort_counts_it_as_lost(tmp_path):
    contig, start, *_ = APP
    calls = planted.call_rows([(contig, 20 * MB, 30 * MB, 3)]).assign(cell_fraction=1.0)
    rows = pd.concat([calls.assign(end=start + 50_000), calls.assign(start=start + 50_000, copy_number=2)])
    settings = inputs(tmp_path, calls, rows.assign(state=["neutral", "loss"]), **TUMOR | {"ploidy": 3.0})
    (watch := tmp_path / "watch").write_text("APP")
    ((text, kind),) = (
        found_in(read_sample(settings.but(watch=watch), True)).watched[["text", "kind"]].to_numpy()
    )
    assert kind == "unknown" and text.startswith("No change of the gene as a whole, 3 copies")
    assert "A stretch over part of it is lost, 2 copies." in text


def test_no_region_is_normal_in_a_tumor_with_no_purity(tmp_path):
    (watch := tmp_path / "watch").write_text("21q\nAPP")
    settings = inputs(tmp_path, emptied(TBX1), assay="tumor", purity=None).but(watch=watch)
    assert set(found_in(read_sample(settings, True)).watched["kind"]) == {"unknown"}


def test_a_screen_reported_without_its_calls_hides_no_partial_change(tmp_path):
    summary = planted.nipt_summary()
    summary["chromosomes"][0]["verdict"] = "partial gain"
    settings = inputs(tmp_path, emptied(TBX1), **summary).but(calls=())
    assert banner(read_sample(settings, True)).headline == "Screen positive: partial gain of chromosome 21"
    summary["chromosomes"] = summary["chromosomes"][1:2]
    quiet = banner(read_sample(inputs(tmp_path, emptied(TBX1), **summary).but(calls=()), True))
    assert quiet.headline.endswith("in what could be assessed") and "No table of calls" in quiet.remarks[0]


def test_a_boy_with_no_karyotype_is_explained():
    assert of_pregnancy.key_figures(planted.nipt_summary() | {"fetal_sex": "male"})[2][1:] == (
        "Not determined",
        "Y alone tells the sex. The copies of X were not assessed",
    )


def test_without_a_chromosome_table_a_whole_chromosome_is_still_named(tmp_path):
    calls = planted.call_rows([("chr21", 5 * MB, 46_700_000, 3)])
    assert banner(read_sample(inputs(tmp_path, calls), True)).headline == "Trisomy 21"
    (finding,) = found_in(read_sample(inputs(tmp_path, calls, **TUMOR), True)).findings
    assert finding.title == "Chromosome 21 gained" and finding.detail.startswith("3 copies, against a ploidy")
    tables = inputs(tmp_path, calls, calls.assign(state="gain", cell_fraction=1.0)).but(summary=())
    assert banner(read_sample(tables, True)).headline == "Chromosome 21 gained"  # a tumor has no trisomy


@pytest.mark.parametrize(("assay", "why"), [("germline", "a woman has none"), ("nipt", "a screen does not")])
def test_stray_reads_do_not_make_a_womans_y_normal(assay, why, tmp_path):
    lengths = planted.HG38 | {"chrY": 57_227_415}
    files = planted.write_sample(tmp_path, "S1", (), lengths, width=500_000, sex="female", assay=assay)
    (watch := tmp_path / "watch").write_text("chrY")
    (row,) = found_in(read_sample(PlotInputs(**files, watch=watch), True)).watched.itertuples()
    assert row.kind == "unknown" and why in row.text


def test_a_gene_that_a_call_only_clips_is_worded_as_a_part(tmp_path):
    calls = planted.call_rows([(DMD[0], DMD[1], DMD[1] + 600_000, 0)]).assign(
        normal_copy_number=1, quality=50
    )
    sample = read_sample(inputs(tmp_path, calls, sex="male"), True)
    assert sentences(sample)["DMD"] == "Part of it is completely lost, 0 copies."
