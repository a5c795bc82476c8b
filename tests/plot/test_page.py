"""What the pages say, read in headless Chromium."""

import pytest

import planted
from browsing import column, make_report
from helpers import copystep, rows

HOSTILE = 'x"<img src=x onerror=alert(1)><script>alert(2)--><!--{{7*7}}$a$'
HOSTILE_GENE = "</script><script>alert(3)</script>"


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    folder = tmp_path_factory.mktemp("full")
    files = planted.write_sample(folder) | planted.write_evidence(folder)
    planted.write_table(files["ratios"], "ratios", "S1", planted.ratio_rows().assign(panel_sd=0.125))
    copystep("plot", files.pop("ratios"), **files, report=folder / "report.html")
    return folder / "report.html"


def opening(page):
    return "\n".join(page.locator("#answer, #findings, #sample").all_inner_texts())


def test_without_scripts_and_in_print(visit, full):
    page = visit(full, ready="h1", java_script_enabled=False)
    assert (
        page.is_visible("#genome img") and page.is_visible("#quality img") and not page.is_visible("#viewer")
    )
    assert column(page, 3) == ["10 Mb", "2.2 Mb", "40 kb"]
    answer = opening(page)
    assert all(
        words in answer for words in ("Quality control\nPassed", "Female", "40 kb", "2 losses and 1 gain")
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
    page.click("#rows tbody a")
    assert "in 60% of tumor cells" in page.inner_text("#evidence")
    assert "between targets" not in full.read_text()


def test_names_stay_text(visit, tmp_path):
    files = planted.write_sample(tmp_path, HOSTILE, stem="s", purity=0.5, purity_note=HOSTILE_GENE)
    genes = [("chr22", 19_000_000, 19_100_000, "=cmd|'/c calc'!A1"), ("chr21", 21e6, 22e6, HOSTILE_GENE)]
    page = visit(make_report(tmp_path, files, genes=planted.write_rows(tmp_path / "genes.bed", genes)))
    assert page.inner_text("h1") == HOSTILE and HOSTILE_GENE in page.inner_text("#sample")
    page.click("#rows tbody a")
    assert HOSTILE_GENE in page.inner_text("#evidence") and page.locator("img[src=x]").count() == 0
    with page.expect_download() as download:
        page.click("#download")
    assert list(rows(download.value.path())["genes"]) == [HOSTILE_GENE, "'=cmd|'/c calc'!A1", "."]


def test_a_failed_sample_with_no_calls_does_not_reassure(visit, tmp_path):
    verdict = {"passed": False, "reasons": ["Too few reads."]}
    files = planted.write_sample(tmp_path, events=(), assay="tumor", quality_control=verdict, sex=None)
    answer = opening(visit(make_report(tmp_path, files)))
    for words in ("Failed quality control: no result", "Too few reads.", "Do not rely", "Not determined"):
        assert words in answer
    assert "No copy number" not in answer and "detectable\n" not in answer


def test_nipt_and_tumor_sections(visit, tmp_path):
    files = planted.write_sample(tmp_path, **planted.nipt_summary())
    planted.write_table(
        files["calls"], "calls", "S1", planted.call_rows().assign(origin=["fetal", "maternal", "fetal"])
    )
    page = visit(make_report(tmp_path, files), ready="h1", java_script_enabled=False)
    answer = opening(page)
    assert all(
        words in answer
        for words in ("8.1%", "Male", "Screen positive: trisomy 21", "z = 9.4", "in the mother")
    )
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
