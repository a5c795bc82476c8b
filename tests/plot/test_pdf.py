"""The PDF reports, read back with pypdf."""

import pandas as pd
from pypdf import PdfReader

import planted
from copystep.plot.settings import PlotSettings
from copystep.plot.stage import plot
from helpers import copystep, rows

MARKUP = '<img src="none.png"><b>&amp;é'


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def test_a_sample_has_the_whole_report_and_repeats_to_the_byte(tmp_path):
    files = planted.write_sample(tmp_path) | planted.write_evidence(tmp_path)
    plot(PlotSettings(**files, pdf_report=tmp_path / "one.pdf"))
    copystep("plot", files.pop("ratios"), **files, pdf_report=tmp_path / "two.pdf")
    assert (tmp_path / "one.pdf").read_bytes() == (tmp_path / "two.pdf").read_bytes()
    text = text_of(tmp_path / "one.pdf")
    for words in (
        "Quality control Passed",
        "2 losses and 1 gain",
        "On chr21, chr22 and chrX",
        "chr22:18,900,001-21,100,000 Loss 2.2 Mb 1 −1.00 35 110 22q11.21 TBX1 DiGeorge(84%/95%)",
        "circular binary segmentation [1]",
        "doi:10.1093/biostatistics/kxh008",
    ):
        assert words in text
    pictures = sum(len(page.images) for page in PdfReader(tmp_path / "one.pdf").pages)
    assert pictures == 2 + len(planted.EVENTS)  # the genome, the quality charts and a close-up of each call


def test_names_stay_text_and_a_long_table_goes_last_and_whole(tmp_path):
    events = [("chr22", start, start + 100_000, 1) for start in range(1_000_000, 41_000_000, 400_000)]
    files = planted.write_sample(tmp_path, MARKUP, events, stem="s")
    names = [("chr22", 1_000_000, 1_050_000, f"{MARKUP}{letter * 70}") for letter in "ABCDE"]
    genes = planted.write_rows(tmp_path / "genes.bed", names)
    plot(PlotSettings(**files, genes=genes, pdf_report=tmp_path / "report.pdf"))
    text = text_of(tmp_path / "report.pdf")
    table = text[text.index("Methods") :]
    assert f"GRCh38 {MARKUP}" in text and "EEEE" in table
    assert all(f"chr22:{start + 1:,}-{end:,}" in table for _, start, end, _ in events)


def test_a_prenatal_batch_names_its_trisomies(tmp_path):
    affected = planted.nipt_summary() | {"fragments": 13_451_610}
    normal = affected | {"chromosomes": affected["chromosomes"][1:2], "fetal_sex": "female"}
    normal["microdeletions"] = [
        {"name": "R", "chrom": "chr22", "start": 0, "end": 9, "verdict": "not assessed"}
    ]
    samples = [
        planted.write_sample(tmp_path, name, (), width=1_000_000, **summary)
        for name, summary in (("A", normal), ("B", affected))
    ]
    files = {kind: [sample[kind] for sample in samples] for kind in ("segments", "summary")}
    plot(PlotSettings(**files, pdf_report=tmp_path / "both.pdf", quality_table=tmp_path / "quality.tsv"))
    text = text_of(tmp_path / "both.pdf")
    assert (
        "in 1 of 2 samples, of which 1 could not be assessed" in text
        and "• B – chromosome 21: trisomy" in text
    )
    assert "13,451,610" in text  # however many columns there are, no number is broken
    quality = rows(tmp_path / "quality.tsv")
    assert list(quality["chromosomes"]) == ["normal", "21: trisomy; X: not assessed"]
    assert list(quality["fetal_sex"]) == ["female", "male"] and pd.isna(quality["sex"]).all()

    plot(PlotSettings(segments=samples[0]["segments"], pdf_report=tmp_path / "one.pdf"))
    assert "Cohort copy number report · GRCh38 1 sample" in text_of(tmp_path / "one.pdf")


def test_each_page_has_the_name_and_its_headings_and_a_finding_its_evidence(tmp_path):
    events = [("chr22", start, start + 100_000, 1) for start in range(1_000_000, 49_000_000, 400_000)]
    files = planted.write_sample(tmp_path, "Sample 7", events, stem="s")
    plot(PlotSettings(**files, pdf_report=tmp_path / "report.pdf"))
    pages = [page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages]
    assert all("Sample 7" in page for page in pages)
    assert "Calls, continued" in pages[-1] and "Region" in pages[-1] and "Quality" in pages[-1]
    assert "Depth: log2 ratio −1.00, over 5 bins" in " ".join(pages)
