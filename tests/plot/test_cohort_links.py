"""From the cohort's page of `copystep run` to its samples' reports, and back."""

import pytest

from cases import kit
from copystep.core.errors import DataError
from copystep.run import cohort, driver
from copystep.run.settings import RunSettings
from helpers import followed_links, save

NAMES = ["kid #1 & 50%25", """mum's "own"?"""]
LOSS = kit.Change("chr1", 4_000_000, 6_000_000, 1)


def run(folder, **options):
    bins = kit.windows({"chr1": 20_000_000, "chr2": 20_000_000}, 100_000)
    inputs = [
        save(kit.counts(name, changes, bins=bins), folder / f"{name}.tsv")
        for name, changes in zip(NAMES, ([LOSS], []), strict=True)
    ]
    pedigree = kit.write_rows(folder / "run.ped", [("F", NAMES[0], 0, NAMES[1], 0, 2)])
    driver.run(RunSettings(inputs=inputs, outdir=folder / "out", pedigree=pedigree, threads=1, **options))
    return folder / "out/cohort/report.html"


def test_every_link_leads_to_a_report_and_back(browser, tmp_path):
    report = run(tmp_path)
    assert followed_links(report) == {tmp_path / f"out/{name}.report.html" for name in NAMES}
    assert "Not determined" in report.read_text().partition('id="families"')[2]
    page = browser.new_page(offline=True)
    page.goto(report.as_uri())
    page.wait_for_selector("body.interactive")
    for key in ("ArrowDown", "ArrowDown", "ArrowRight"):
        page.press("#map", key)
    chosen, address = page.inner_text("#chosen"), page.url
    assert chosen.startswith(f"{NAMES[0]} – Loss, 1 copy: 2 Mb")
    page.press("#map", "Enter")
    page.wait_for_selector("#rows tr[aria-current]")
    assert page.inner_text("h1") == NAMES[0] and "#at=chr1:4000001-6000000&" in page.url
    page.click("#to-cohort")
    page.wait_for_selector("#chosen a")
    assert (page.inner_text("#chosen"), page.url) == (chosen, address)


def test_a_failed_genotyping_does_not_cost_the_page(tmp_path, monkeypatch):
    def fail(*_):
        raise DataError("sites", "it is damaged", "repair it")

    monkeypatch.setattr(cohort, "genotype", fail)
    with pytest.raises(DataError, match="damaged"):
        run(tmp_path)
    assert "Inheritance was not determined" in (tmp_path / "out/cohort/report.html").read_text()
