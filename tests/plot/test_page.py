"""The reports, used in headless Chromium."""

import re

import numpy as np
import pytest

import planted
from copystep.plot.pages import view_data
from copystep.plot.settings import PlotSettings
from copystep.plot.stage import plot
from helpers import copystep, rows

HOSTILE = 'x"<img src=x onerror=alert(1)><script>alert(2)--><!--{{7*7}}$a$'
HOSTILE_GENE = "</script><script>alert(3)</script>"


def make_report(folder, files, **options):
    plot(PlotSettings(**files, **options, report=folder / "report.html"))
    return folder / "report.html"


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    folder = tmp_path_factory.mktemp("full")
    files = planted.write_sample(folder) | planted.write_evidence(folder)
    planted.write_table(files["ratios"], "ratios", "S1", planted.ratio_rows().assign(panel_sd=0.125))
    copystep("plot", files.pop("ratios"), **files, report=folder / "report.html")
    return folder / "report.html"


def place(page):
    """The contig, first and last base in view."""
    contig, start, end = re.match(r"(\w+):([\d,]+)-([\d,]+)", page.inner_text("#place")).groups()
    return contig, int(start.replace(",", "")), int(end.replace(",", ""))


def opening(page):
    return page.inner_text("#answer") + page.inner_text("#findings")


def drawn(page, layer):
    return page.evaluate("layer => genomeView.layers[layer].source.data", layer)


def go(page, text):
    page.fill("#locus", text)
    page.press("#locus", "Enter")


def column(page, number):
    return page.locator(f"#rows tbody td:nth-child({number})").all_inner_texts()


def test_zoom_pan_and_go_to(visit, full):
    page = visit(full)
    assert page.inner_text("#place").startswith("Chromosomes 21 to X")
    go(page, "22:10,000,001-19,000,000")
    assert place(page) == ("chr22", 10_000_001, 19_000_000)
    page.click("#zoom-in")
    assert place(page) == ("chr22", 13_000_001, 16_000_000)
    page.click("#pan-right")
    assert place(page) == ("chr22", 14_500_001, 17_500_000)

    box = page.locator("#plots").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + 180
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 200, y, steps=2)
    page.mouse.up()
    page.wait_for_selector("#place:not(:has-text('14,500,001'))")
    _, start, end = place(page)
    assert start < 14_500_001 and end - start == pytest.approx(3e6, abs=2)
    page.mouse.wheel(0, -300)
    page.wait_for_selector("#place:not(:has-text('(3 Mb)'))")
    assert place(page)[2] - place(page)[1] < 2.9e6

    go(page, "tbx1")
    contig, start, end = place(page)
    assert contig == "chr22" and 19e6 < start < 19_750_000 and 19_790_000 < end < 21e6
    assert drawn(page, "genesNames")["text"] == ["TBX1"]
    go(page, "NOSUCH")
    assert "not found" in page.inner_text("#message") and place(page) == (contig, start, end)


def test_sort_filter_and_download(visit, full, tmp_path):
    page = visit(full)
    page.click("th:has-text('Size')")
    assert column(page, 3) == ["40 kb", "2.2 Mb", "10 Mb"]
    page.click("th:has-text('Size')")
    assert column(page, 3) == ["10 Mb", "2.2 Mb", "40 kb"]
    page.fill("#filter", "digeorge")
    assert column(page, 1) == ["chr22:18,900,001-21,100,000"]
    page.fill("#filter", "")
    page.select_option("[data-column=Quality]", "30")
    assert column(page, 3) == ["2.2 Mb", "40 kb"]
    page.select_option("[data-column=Quality]", "")
    page.select_option("[data-column=Type]", "Loss")
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(tmp_path / "calls.tsv")
    saved = rows(tmp_path / "calls.tsv")[["chrom", "start", "end", "copy_number"]]
    assert list(saved.itertuples(index=False, name=None)) == list(planted.EVENTS[1:])
    page.check("#in-view")
    go(page, "chr22:30000000-45000000")
    assert column(page, 3) == ["40 kb"]


def test_choosing_a_call_shows_its_evidence(visit, full):
    page = visit(full)
    page.click("#rows tbody tr:has-text('TBX1')")
    contig, start, end = place(page)
    assert contig == "chr22" and start < 18_900_000 and 21_100_000 < end < start + 1e7
    evidence = page.inner_text("#evidence")
    assert "seq[GRCh38] 22q11.21(18,900,001_21,100,000)×1" in evidence and "DiGeorge(84%/95%)" in evidence

    truth = planted.ratio_rows().query(f"chrom == 'chr22' and {start} <= start + 10000 <= {end}")
    np.testing.assert_allclose(drawn(page, "points")["y"], truth["log2"], atol=0.02)
    assert drawn(page, "segments")["y0"] == [0, -1, 0]
    assert drawn(page, "junctionsNames")["text"] == [
        "DEL, 17 fragments",
        "BND to chr21:20,000,000, 5 fragments",
    ]
    arcs = drawn(page, "junctions")
    assert np.subtract(arcs["x1"], arcs["x0"]).tolist() == [2_200_000, 0]
    assert sum(fraction in (0, 1) for fraction in drawn(page, "alleles")["y"]) == 110
    np.testing.assert_allclose(drawn(page, "panel")["y2"], 0.25, atol=1e-3)

    page.click("#next")
    assert "Loss of 40 kb" in page.inner_text("#evidence")
    page.click("#whole")
    box = page.locator("#plots").bounding_box()
    share = 25e6 / sum(planted.HG38.values())
    page.mouse.click(box["x"] + 72 + share * (box["width"] - 144), box["y"] + 180)
    page.wait_for_selector("#evidence:has-text('Gain of 10 Mb')")
    assert "APP" in page.inner_text("tr[aria-current]")


def test_a_junction_between_contigs_shows_from_both_sides(visit, full):
    page = visit(full)
    arcs = drawn(page, "junctions")
    assert (20_000_000, planted.HG38["chr21"] + 22_500_000) in zip(arcs["x0"], arcs["x1"], strict=True)
    go(page, "chr21")
    assert drawn(page, "junctionsNames")["text"] == ["BND to chr22:22,500,000, 5 fragments"]


def test_without_scripts_and_in_print(visit, full):
    page = visit(full, ready="h1", java_script_enabled=False)
    assert (
        page.is_visible("#genome img") and page.is_visible("#quality img") and not page.is_visible("#viewer")
    )
    assert column(page, 3) == ["10 Mb", "2.2 Mb", "40 kb"]
    answer = opening(page)
    assert all(
        words in answer for words in ("Passed quality control", "Female", "40 kb", "2 losses and 1 gain")
    )
    assert "circular binary segmentation [1]" in page.inner_text("#methods")
    assert "kxh008" in page.inner_text("#methods") and "cbs_alpha=0.01" in page.inner_text("#methods")
    assert "download the file" in full.read_text()[:300]

    page = visit(full)
    assert not page.is_visible("#genome img")
    page.emulate_media(media="print")
    assert page.is_visible("#genome img") and page.is_visible("#rows") and not page.is_visible("#filters")


def test_a_tumor_on_targets_is_worded_as_one(visit, full, tmp_path):
    files = planted.write_sample(tmp_path, assay="tumor", purity=0.3)
    targets = planted.ratio_rows().assign(end=lambda bins: bins["start"] + 200)
    planted.write_table(files["ratios"], "ratios", "S1", targets)
    planted.write_table(files["calls"], "calls", "S1", planted.call_rows().assign(cell_fraction=0.6))
    page = visit(
        make_report(
            tmp_path, {"ratios": files["ratios"], "calls": files["calls"], "summary": files["summary"]}
        )
    )
    assert "in 60% of tumor cells" in opening(page) and "between targets" in opening(page)
    page.click("#rows tbody tr")
    assert "in 60% of tumor cells" in page.inner_text("#evidence")
    assert "between targets" not in full.read_text()


def test_names_stay_text(visit, tmp_path):
    files = planted.write_sample(tmp_path, HOSTILE, stem="s", purity=0.5, purity_note=HOSTILE_GENE)
    genes = [("chr22", 19_000_000, 19_100_000, "=cmd|'/c calc'!A1"), ("chr21", 21e6, 22e6, HOSTILE_GENE)]
    page = visit(make_report(tmp_path, files, genes=planted.write_rows(tmp_path / "genes.bed", genes)))
    assert page.inner_text("h1") == HOSTILE and HOSTILE_GENE in page.inner_text("#answer")
    page.click("#rows tbody tr")
    assert HOSTILE_GENE in page.inner_text("#evidence") and page.locator("img[src=x]").count() == 0
    with page.expect_download() as download:
        page.click("#download")
    assert list(rows(download.value.path())["genes"]) == [HOSTILE_GENE, "'=cmd|'/c calc'!A1", "."]


def test_merged_bins_keep_an_event_that_nothing_called(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(view_data, "MOST_BINS", 20_000)
    lengths = {"one": 50_000_000}
    frame = planted.ratio_rows([("one", 30_000_500, 30_003_500, 0)], lengths, width=500, reads=10)
    ratios = planted.write_table(tmp_path / "ratios.tsv", "ratios", "S", frame, lengths)
    page = visit(make_report(tmp_path, {"ratios": ratios}))
    points = drawn(page, "points")
    low = [x for x, shape in zip(points["x"], points["marker"], strict=True) if shape == "inverted_triangle"]
    assert len(points["x"]) < 3500 and any(30_000_500 < x < 30_003_500 for x in low)
    assert "merged in groups of 5" in page.inner_text("#genome") and "depth only" in opening(page)


def test_page_shrinks_to_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(view_data, "FEWEST_BINS", 100)
    files = planted.write_sample(tmp_path)
    sizes = []
    for room in (10**7, 9_000):
        monkeypatch.setattr(view_data, "ROOM_FOR_DATA", room)
        sizes.append(len(re.search(r'id="packed-bins">([^<]*)', make_report(tmp_path, files).read_text())[1]))
    assert sizes[1] < 9_000 < sizes[0]


def test_a_failed_sample_with_no_calls_does_not_reassure(visit, tmp_path):
    verdict = {"passed": False, "reasons": ["Too few reads."]}
    files = planted.write_sample(tmp_path, events=(), assay="tumor", quality_control=verdict, sex=None)
    answer = opening(visit(make_report(tmp_path, files)))
    for words in (
        "Failed quality control",
        "Too few reads.",
        "Do not rely",
        "Not detectable",
        "No copy number",
    ):
        assert words in answer


def test_nipt_and_tumor_sections(visit, tmp_path):
    files = planted.write_sample(tmp_path, **planted.nipt_summary())
    planted.write_table(
        files["calls"], "calls", "S1", planted.call_rows().assign(origin=["fetal", "maternal", "fetal"])
    )
    page = visit(make_report(tmp_path, files), ready="h1", java_script_enabled=False)
    answer = opening(page)
    assert all(words in answer for words in ("8.1%", "Male", "Chromosome 21: trisomy (z = 9.4)", "maternal"))
    assert "Not assessed: chromosome X" in answer
    assert "1 loss and 1 gain in the fetus" in answer and "The mother has 1 loss, covering 2.2 Mb" in answer
    assert "Chromosome 22" not in answer and page.is_visible("#chromosomes img")

    fits = [
        {"purity": 0.6, "ploidy": 2.1, "log_likelihood": -3},
        {"purity": 0.4, "ploidy": 4, "log_likelihood": -8},
    ]
    landscape = {
        "purity": [0.4, 0.6],
        "ploidy": [2, 3, 4],
        "log_likelihood": [[-30, -3], [-50, -20], [-8, -40]],
    }
    tumor = {"assay": "tumor", "purity": 0.6, "ploidy": 2.1, "alternatives": fits, "landscape": landscape}
    page = visit(
        make_report(tmp_path, planted.write_sample(tmp_path, **tumor)), ready="h1", java_script_enabled=False
    )
    assert "60%" in page.inner_text("#answer") and page.is_visible("#purity img")
    assert page.locator("#purity tr").last.inner_text().split() == ["2", "40%", "4.00", "5.0"]


def test_a_normal_pregnancy_with_no_fetal_fraction_promises_no_resolution(visit, tmp_path):
    summary = planted.nipt_summary() | {"fetal_fraction": None}
    del summary["chromosomes"][0]
    files = planted.write_sample(tmp_path, events=(), **summary)
    answer = opening(visit(make_report(tmp_path, files), ready="h1", java_script_enabled=False))
    assert "Unconfirmed: chromosome 22" in answer
    assert answer.startswith("⚠ Unconfirmed") and "40 kb" not in answer


def test_cohort_page(visit, tmp_path):
    depths = {"S1": 30, "S2": 31, "S10": 29, HOSTILE: 3, "S4": 32}
    samples = [
        planted.write_sample(tmp_path, name, width=1_000_000, events=(), stem=depth, mean_depth=depth)
        for name, depth in depths.items()
    ]
    files = {kind: [sample[kind] for sample in samples] for kind in ("segments", "summary")}
    page = visit(make_report(tmp_path, files), ready="#filters:not([hidden])")
    assert column(page, 1) == ["S1", "S2", "S4", "S10", HOSTILE]
    assert page.locator("#concerns li").all_inner_texts() == [f"{HOSTILE}: low depth"]
    page.click("th:has-text('Mean depth')")
    assert column(page, 1) == sorted(depths, key=depths.get)
