"""A cohort's page, in a browser."""

import numpy as np
import pandas as pd
import pytest

import planted
from copystep.core.genome.positions import on_genome
from copystep.plot.inputs_of_cohort import read_cohort
from copystep.plot.settings import PlotSettings
from copystep.plot.shown.answers import answers_at
from plot import cohorts
from plot.cohorts import HOSTILE

CELL = """([name, at]) => {
  const { heatmap, places, findings } = cohortPage, { left, right } = places.find(at);
  const sample = findings.samples.find((own) => own.name === name);
  return { x: heatmap.x((left + right) / 2), y: heatmap.y(sample) + heatmap.rowHeight / 2 };
}"""
COLOUR = """({ x, y }) => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  pen.drawImage(byId("map"), -Math.round(x), -Math.round(y));
  return [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}"""
WHITE = [255, 255, 255]


@pytest.fixture(scope="module")
def germline(tmp_path_factory):
    files, options = cohorts.germline(folder := tmp_path_factory.mktemp("germline"))
    return cohorts.report(folder, files, **options, link_reports="run")


def ask(page, text):
    page.fill("#at", text)
    page.press("#at", "Enter")
    return page.inner_text("#sentence")


def group(page, name):
    return page.locator(f"[data-group={name}] li").all_text_contents()


def names(page):
    return page.locator("#rows tbody td:first-child").all_inner_texts()


def colour(page, name, at):
    return page.evaluate(COLOUR, page.evaluate(CELL, [name, at]))


def test_a_place_gets_a_sentence_that_counts_every_sample(visit, germline, serious_faults):
    page = visit(germline)
    assert ask(page, "tbx1") == (
        "TBX1: of 6 samples, lost in 1; no change in 3; not measured in 1; 1 failed quality control."
    )
    assert group(page, "changed") == ["kid (<b>F child) – Loss, 1 copy"]
    assert group(page, "unmeasured") == ["masked – Not measured"]
    assert (
        colour(page, "masked", "TBX1")
        == colour(page, "failed", "TBX1")
        != colour(page, "mum", "TBX1")
        == WHITE
    )
    assert not serious_faults(page)
    assert "gained in 2; no change in 2; unclear in 1" in ask(page, "APP")
    assert "3 copies around it, but not measured itself" in group(page, "unclear")[0]
    ask(page, "DMD")
    assert "dad (<b>F father) – No change called, 1 copy" in group(page, "normal")
    ask(page, "QUIET")
    assert "not judged: exon 2-3" in group(page, "partly")[0]
    for place, words in {
        "21q": "gained in 1; part of it gained in 2;",
        "22q11.21": "lost in 1",
        "chr21:31M-32M": "gained in 1",
        "chr10": "not analysed",
        "<i>KAT": "“<i>KAT” is no chromosome",
    }.items():
        assert words in ask(page, place)
    ask(page, "21")
    assert group(page, "changed")[0] == f"{HOSTILE} – Gain, 3 copies"
    assert "share of the place: Gain 21%" in group(page, "changed")[1]


def test_the_watched_genes_lead_and_agree_with_the_search(visit, germline):
    page = visit(germline)
    lines = page.locator("#watched li").all_inner_texts()
    assert [line.split()[0] for line in lines[:2]] == ["TBX1", "APP"] and len(lines) == 6
    for line in (line for line in lines if not line.startswith("NOPE – Not found")):
        page.click(f"#watched a:text-is('{line.split()[0]}')")
        page.wait_for_selector(f"#sentence:has-text('{line.split()[0]}:')")
        assert line.startswith(page.inner_text("#sentence").replace(":", " –", 1))
    assert page.locator("#findings li").first.inner_text() == f"{HOSTILE} – Trisomy 21."


def test_the_table_is_filtered_by_place_and_not_by_digits(visit, germline):
    page = visit(germline)
    for text, expected in {
        "chr22": ["kid"],
        "22": ["kid"],
        "21": ["kid", "mum", HOSTILE],
        "mas": ["masked"],
    }.items():
        page.fill("#filter", text)
        assert names(page) == expected
    page.fill("#filter", "22")
    assert "1 failed quality control" in page.inner_text("#filter-note")
    assert "#at=22&call=chr22:18900001-21100000&" in page.get_attribute("#rows tbody a", "href")


def test_the_place_and_the_chosen_call_live_in_the_address(visit, germline):
    page = visit(germline)
    ask(page, "chr22")
    page.click("#map", position=page.evaluate(CELL, ["kid", "TBX1"]))
    chosen = "kid – Loss, 1 copy: 2.2 Mb at chr22:18,900,001-21,100,000. Open its report"
    assert page.inner_text("#chosen") == chosen
    assert page.url.endswith("#at=chr22&sample=kid&call=chr22:18900001-21100000")
    ask(page, "APP")
    page.go_back()
    page.reload()
    page.wait_for_selector("body.interactive")
    assert (page.input_value("#at"), page.inner_text("#chosen")) == ("chr22", chosen)


def test_the_keyboard_walks_the_heatmap_and_leaves_it(visit, germline):
    page = visit(germline)
    page.focus("#map")
    for key in ("Down", "Down", "Down", "Right", "Right", "Left"):
        page.keyboard.press(f"Arrow{key}")
    assert page.inner_text("#chosen").startswith("kid – Gain, 3 copies: 10 Mb")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.textContent") == "Open its report"


def test_a_family_is_side_by_side_with_de_novo_first(visit, germline):
    page = visit(germline, ready="h1", java_script_enabled=False)
    assert "kid: the father may be wrong" in page.locator(".verdict").first.inner_text()
    heads, *rows = (row.split("\t") for row in page.locator("#families tr").all_inner_texts())
    assert heads[2:6] == ["Inheritance", "mum (mother)", "dad (father)", "kid (child)"]
    assert [row[2:6] for row in rows] == [["De novo", "2", "2", "1"], ["From the mother", "3", "2", "3"]]
    assert page.is_visible("#heatmap img") and page.is_hidden("#ask")


def test_a_phone_and_paper(visit, germline, serious_faults):
    page = visit(germline, has_touch=True)
    page.set_viewport_size({"width": 390, "height": 800})
    ask(page, "22q11.21")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator("#map").bounding_box()["width"] > 330
    page.tap("#map", position=page.evaluate(CELL, ["kid", "TBX1"]))
    assert page.inner_text("#chosen").startswith("kid – Loss")
    assert not serious_faults(page)
    page.emulate_media(media="print")
    assert page.is_visible("#heatmap img") and page.is_hidden("#map") and page.is_hidden("#ask")
    assert page.is_visible("#sentence") and page.is_visible("[data-group=changed] li")


def test_outliers_are_named_and_the_table_sorts(visit, tmp_path):
    depths = {"S1": 30, "S2": 31, "S10": 29, HOSTILE: 3, "S4": 32}
    files = cohorts.written(tmp_path, {name: ([], {"mean_depth": depth}) for name, depth in depths.items()})
    page = visit(cohorts.report(tmp_path, files, ratios=(), calls=()))
    assert names(page) == ["S1", "S2", "S4", "S10", HOSTILE]
    assert page.locator("#concerns li").all_inner_texts() == [f"{HOSTILE} – low depth"]
    page.click("th button:has-text('Mean depth')")
    assert names(page) == sorted(depths, key=depths.get)
    assert "without the ratios" in page.inner_text("#map-help")


def test_of_two_boys_only_the_trisomy_stands_out(visit, tmp_path):
    page = visit(cohorts.report(tmp_path, cohorts.prenatal(tmp_path)))
    assert [colour(page, name, "X") for name in ("boy", "t21")] == [WHITE, WHITE]
    assert colour(page, "t21", "21:35M-36M") != WHITE == colour(page, "boy", "21:35M-36M")
    assert page.locator("#prenatal li").all_inner_texts() == ["t21 – chromosome 21: trisomy"]
    assert "gained in 1; no change in 1" in ask(page, "21")
    assert "the mother's own" in group(page, "normal")[0]


def test_tumors_carry_their_doubts_and_a_bare_page_has_no_links(visit, tmp_path):
    genes = planted.write_rows(tmp_path / "genes.bed", planted.GENES)
    page = visit(cohorts.report(tmp_path, cohorts.tumors(tmp_path), genes=genes))
    at = page.locator("#heads button").all_inner_texts().index("Tumor fraction (purity)") + 1
    assert page.locator(f"#rows tbody td:nth-child({at})").all_inner_texts() == [
        "–",
        "⚠ 71.0% (65.5–90.0%)",
    ]
    assert "rich – Another fit is as good." in page.inner_text("#samples")
    assert page.inner_text("#findings li").startswith("rich – APP amplified; chromosome 22 lost. ⚠")
    assert ask(page, "TBX1") == "TBX1: of 2 samples, lost in 1; unclear in 1."
    assert group(page, "changed") == ["rich – Loss, 2 copies, with LOH"]
    page.press("#map", "ArrowDown")
    assert page.inner_text("#chosen").startswith("rich") and not page.locator("a:not([href^='#'])").count()


def test_the_page_and_the_pdf_have_one_rule_for_any_place(visit, germline, tmp_path):
    cohort = read_cohort(PlotSettings(**cohorts.together(cohorts.germline(tmp_path)[0])), True)
    rng = np.random.default_rng(1)
    start = rng.integers(15_000_000, 35_000_000, 300)
    places = pd.DataFrame({"chrom": rng.choice(["chr21", "chr22"], 300), "start": start, "name": ""})
    places = on_genome(
        places.assign(end=start + (10 ** rng.uniform(3, 7, 300)).astype(int)), cohort.axis.genome
    )
    typed = [f"{row.chrom}:{row.start + 1}-{row.end}" for row in places.itertuples()]
    on_page = visit(germline).evaluate(
        "all => all.map((at) => cohortPage.find(at).answers.map((a) => [a.kind, a.text, !!a.isPart]))",
        typed,
    )
    in_pdf = [answers_at(one, cohort.stretches[one.name], places).to_numpy() for one in cohort.members]
    assert on_page == np.stack(in_pdf, axis=1).tolist()
    assert {kind for row in on_page for kind, *_ in row} >= {
        "loss",
        "gain",
        "unclear",
        "unmeasured",
        "normal",
    }


def test_a_change_in_either_gene_of_one_name_counts(visit, tmp_path):
    twins = [("chr21", 40_000_000, 40_200_000, "TWIN"), ("chr22", 19_700_000, 19_900_000, "TWIN")]
    genes, watch = (
        planted.write_rows(tmp_path / "g.bed", twins),
        planted.write_rows(tmp_path / "w", [["TWIN"]]),
    )
    files = cohorts.written(tmp_path, {"A": ([cohorts.LOSS], {}), "B": ([], {})})
    page = visit(cohorts.report(tmp_path, files, genes=genes, watch=watch))
    assert ask(page, "twin") == "TWIN (2 places have this name): of 2 samples, lost in 1; no change in 1."
    assert group(page, "changed") == ["A – Loss, 1 copy; at chr22:19,700,001"] and page.is_visible(
        "#own-bins"
    )
    assert page.locator("#watched a").all_inner_texts() == [
        "TWIN at chr22:19,700,001",
        "TWIN at chr21:40,000,001",
    ]
