"""How a sample's page behaves in Chromium: by mouse, by keyboard, on a phone and on paper."""

import re
from unicodedata import normalize
from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

import planted
from browsing import PHONE, column, go, labels, levels, make_report, place, shapes
from copystep.plot.pages import packed_bins, view_data
from helpers import rows

GAIN, LOSS, SMALL_LOSS = (f"{contig}:{start + 1}-{end}" for contig, start, end, _ in planted.EVENTS)
MASKED = ("chr22", 44_000_000, 46_000_000)
HOSTILE = 'x"}<style><img src=x onerror=alert(1)>'


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """With every kind of evidence, a masked stretch, and a chromosome Y that has a gene but no bins."""
    folder, lengths = tmp_path_factory.mktemp("view"), planted.HG38 | {"chrY": 57_227_415}
    files = planted.write_sample(folder) | planted.write_evidence(folder)
    bins = planted.ratio_rows().assign(panel_sd=0.125)
    masked = (bins["chrom"] == MASKED[0]) & bins["start"].between(MASKED[1], MASKED[2] - 1)
    bins.loc[masked, ["log2", "ratio", "mask"]] = np.nan, np.nan, "gap"
    planted.write_table(files["ratios"], "ratios", "S1", bins, lengths)
    genes = [("chrY", 2_786_000, 2_788_000, "SRY"), ("chr22", 45_000_000, 45_100_000, "HIDDEN")]
    genes += [("chr21", 21_000_000 + 50_000 * n, 21_040_000 + 50_000 * n, f"KAT{n}") for n in range(9)]
    genes = sorted([*planted.GENES, *genes])
    planted.write_rows(files["genes"], [*genes, ("chr17", 7_660_000, 7_690_000, "TP53")])
    table = pd.DataFrame([gene_row(*gene) for gene in genes])
    return make_report(
        folder, files, gene_table=planted.write_table(folder / "table", "genes", "S1", table, lengths)
    )


def gene_row(contig, start, end, name):
    copies = next((n for own, low, high, n in planted.EVENTS if own == contig and low <= start < high), 2)
    kind, state = {0: ("DEL", "homozygous_deletion"), 1: ("DEL", "loss"), 3: ("DUP", "gain")}.get(
        copies, (".", "neutral")
    )
    row = {"chrom": contig, "start": start, "end": end, "gene": name, "type": kind, "filtered_call": "."}
    if name in ("HIDDEN", "SRY"):
        return row | {"bins": 0}
    return row | {"bins": (end - start) // 20_000, "copy_number": copies, "state": state}


@pytest.fixture(scope="module")
def long_report(tmp_path_factory):
    """Of 240 calls, which alternate between losses and gains, and with no annotation."""
    folder = tmp_path_factory.mktemp("long")
    events = [("chrX", 600_000 * n, 600_000 * n + 300_000, 1 + n % 2 * 2) for n in range(1, 241)]
    return make_report(folder, planted.write_sample(folder, HOSTILE, events, width=100_000, stem="s"))


def state(page):
    return {name: value for name, [value] in parse_qs(page.evaluate("location.hash.slice(1)")).items()}


def downloaded(page):
    with page.expect_download() as download:
        page.click("#download")
    saved = rows(download.value.path())
    return [f"{row.chrom}:{row.start + 1}-{row.end}" for row in saved.itertuples()]


def listed(page):
    return [text.replace(",", "") for text in column(page, "Region")]


def over_plot(page):
    page.locator("#plots").scroll_into_view_if_needed()
    box = page.locator("[data-track=depth]").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_search_finds_places(visit, report):
    page = visit(report)
    assert page.inner_text("#place").startswith("Chromosomes 21 to X")
    places = {
        ("chr22", 1, planted.HG38["chr22"]): ["chr22", "22", " CHR22 ", "chromosome 22"],
        ("chrX", 60_000_001, planted.HG38["chrX"]): ["Xq", "chrxq", "Xq21"],
        ("chr22", 17_400_001, 21_700_000): ["22q11.21", "22q11.2"],
        ("chr21", 10_900_001, 25_000_000): ["21q11.1-q21", "21q11.1q21.1"],
        ("chr21", 25_000_001, 26_500_000): ["21:25M-26.5M", "chr21:25-26.5 Mb", "21: 25,000,001–26500kb"],
    }
    for wanted, texts in places.items():
        for text in texts:
            page.click("#whole")
            go(page, text)
            assert place(page) == wanted, text


def test_the_search_says_why_there_is_no_place_until_that_is_outdated(visit, report, long_report):
    page = visit(report, fragment="#at=chr21")
    reasons = {
        "SRY": "SRY is on chrY, which was not analysed",
        "tp53": "TP53 is on chr17, which was not analysed",
        "Y": "chrY was not analysed",
        "chr7:55M-56M": "Chromosome 7 was not analysed",
        "22p11": "The band file has no 22p11",
        "22:70M-80M": "outside what was analysed",
        "22:9M-8M": "ends before it starts",
        "NOSUCH": "“NOSUCH” is no chromosome, band, region or gene",
    }
    for text, reason in reasons.items():
        go(page, text)
        assert reason in page.inner_text("#message") and place(page)[0] == "chr21"
    page.click("#zoom-in")
    assert page.inner_text("#message") == ""
    go(page, "NOSUCH")
    page.press("#locus", "Backspace")
    assert page.inner_text("#message") == ""

    page = visit(long_report)
    for text, reason in (("22q11.2", "without a band file"), ("TBX1", "without a gene file")):
        go(page, text)
        assert reason in page.inner_text("#message")
    go(page, "Xp")  # the build tells where the centromere is
    assert place(page)[:2] == ("chrX", 1) and 58e6 < place(page)[2] < 63e6


def test_a_gene_gets_a_sentence_and_not_the_last_call(visit, report):
    page = visit(report, fragment=f"#call={GAIN}")
    assert page.is_visible("#evidence")
    go(page, "tbx1")
    contig, start, end = place(page)
    assert contig == "chr22" and 19e6 < start < 19_750_000 and 19_790_000 < end < 21e6
    assert re.match(r"TBX1: .*\b1 copy", page.inner_text("#message")) and labels(page, "genes") == ["TBX1"]
    assert not page.is_visible("#evidence") and not page.locator("tr[aria-current]").count()
    page.click("#calls-here a")
    assert state(page) == {"call": LOSS} and page.inner_text("#message") == ""
    go(page, "HIDDEN")
    assert "not measured" in page.inner_text("#message").lower()

    page = visit(report, fragment=f"#at=TBX1&call={GAIN}")
    assert not page.is_visible("#evidence")


def test_back_forward_and_reload_keep_the_place_and_the_call(visit, report):
    page = visit(report)
    page.click("#rows a:has-text('18,900,001')")
    around = place(page)
    go(page, "chr21")
    for _ in range(3):
        page.click("#zoom-in")
    zoomed = place(page)
    page.reload()
    page.wait_for_selector("body.interactive")
    assert place(page) == zoomed
    page.go_back()
    page.wait_for_selector("#place:has-text('46,709,983')")
    page.go_back()
    page.wait_for_selector("#evidence")
    assert place(page) == around and "2.2 Mb" in page.inner_text("tr[aria-current]")
    page.go_forward()
    page.wait_for_selector("#evidence", state="hidden")

    page.click("#whole")
    page.click("#zoom-in")  # a view of several chromosomes has an address too
    page.click("#pan-left")
    ticks = shapes(page, "depth", "borders")
    page.reload()
    page.wait_for_selector("body.interactive")
    assert len(ticks) > 3 and (shapes(page, "depth", "borders") == ticks).all()


def test_menus_table_and_download_agree_after_back(visit, report):
    page = visit(report)
    page.select_option("[name=type]", "DEL")
    page.click("th button:has-text('Size')")
    assert listed(page) == [SMALL_LOSS, LOSS]
    page.goto("about:blank")
    page.go_back()
    page.wait_for_selector("body.interactive")
    assert page.input_value("[name=type]") == "DEL"
    assert listed(page) == downloaded(page) == [SMALL_LOSS, LOSS]
    page.click("th button:has-text('Size')")
    assert listed(page) == [LOSS, SMALL_LOSS]
    page.select_option("[name=size]", "1e6")
    assert listed(page) == [LOSS]

    page = visit(report, fragment="#type=nonsense&size=7&quality=30&sort=nothing")
    assert listed(page) == [LOSS, SMALL_LOSS] and page.input_value("[name=type]") == ""


def test_the_filter_takes_places_and_only_words_in_view(visit, report):
    page = visit(report)
    cases = {
        "chr22": ([LOSS, SMALL_LOSS], ""),
        "21": ([GAIN], ""),  # though other rows show a 21
        "22q13": ([SMALL_LOSS], ""),
        "digeorge": ([LOSS], ""),
        "gain": ([GAIN], ""),
        "KAT3": ([GAIN], "KAT3: .*3 copies"),  # among "10 genes"
        "QUIET": ([], "QUIET: .*2 copies"),
        "KAT": ([], "“KAT” is no .* No row shows"),
        "SRY": ([], "not analysed"),
    }
    for text, (wanted, note) in cases.items():
        page.fill("#filter", text)
        assert listed(page) == wanted, text
        assert re.search(note or "^$", page.inner_text("#filter-note")), text


def test_next_call_follows_the_filters(visit, long_report):
    page = visit(long_report, fragment="#call=chrX:3000001-3300000")  # the third gain
    page.select_option("[name=type]", "DEL")
    page.click("#next")
    assert state(page)["call"] == "chrX:3600001-3900000" and page.inner_text("#step").startswith("3 of 120")
    page.click("#previous")
    assert page.inner_text("#step") == "2 of 120, filtered by Losses"

    go(page, "X:5.2M-8.5M")
    page.check("[name=in-view]")
    in_view = listed(page)
    for number in (1, 2, 3, 1):
        page.click("#next")
        assert page.inner_text("#step").startswith(f"{number} of 3")
        assert state(page)["call"] == in_view[number - 1] and listed(page) == in_view
    go(page, "chr21")
    assert listed(page) == [] and page.is_disabled("#next")


def test_keyboard_alone(visit, report):
    page = visit(report)
    page.focus("#heads th:last-child button")
    for _ in range(2):
        page.keyboard.press("Tab")
    assert page.inner_text(":focus").replace(",", "") == LOSS
    page.keyboard.press("Enter")
    assert state(page) == {"call": LOSS} and page.locator("#plots:focus").count()
    assert place(page) == ("chr22", 16_700_001, 23_300_000)
    page.keyboard.press("+")
    assert place(page) == ("chr22", 18_900_001, 21_100_000) and page.is_visible("#evidence")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    assert place(page) == ("chr22", 21_100_001, 23_300_000) and not page.is_visible("#evidence")
    page.keyboard.press("p")
    assert state(page) == {"call": SMALL_LOSS}
    page.keyboard.press("0")
    page.keyboard.press("Tab")
    assert state(page) == {} and not page.locator("#plots:focus").count()


def test_the_mouse_drags_and_clicks_and_its_wheel_scrolls_the_page(visit, report):
    page = visit(report, fragment="#at=22:14M-17M")
    x, y = over_plot(page)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 200, y, steps=2)
    page.mouse.up()
    _, start, end = dragged = place(page)
    assert 13e6 < start < 13.6e6 and end - start + 1 == 3e6 and state(page)["at"] == f"chr22:{start}-{end}"

    top = page.evaluate("scrollY")
    page.mouse.wheel(0, 60)
    page.wait_for_function("top => scrollY > top", arg=top)
    assert place(page) == dragged
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    page.wait_for_url(lambda url: str(end) not in url)
    assert place(page)[2] - place(page)[1] < 2.5e6

    go(page, "chr21")
    page.mouse.click(*over_plot(page))
    assert state(page) == {"call": GAIN} and "Gain of 10 Mb" in page.inner_text("#evidence")
    page.click("#whole")
    page.mouse.click(*over_plot(page))
    assert state(page) == {"at": "chrX"}


def test_a_chosen_call_is_drawn_with_its_evidence(visit, report):
    page = visit(report)
    assert len(shapes(page, "junctions", "arc")) == 2  # one joins two chromosomes
    page.click("#rows tr:has-text('TBX1') td:nth-child(3)")
    _, start, end = place(page)
    evidence = page.inner_text("#evidence")
    assert "seq[GRCh38] 22q11.21(18,900,001_21,100,000)×1" in evidence and "DiGeorge" in evidence

    truth = planted.ratio_rows().query(f"chrom == 'chr22' and {start} <= start + 10000 <= {end}")
    np.testing.assert_allclose(levels(page, "points"), truth["log2"], atol=0.02)
    np.testing.assert_allclose(levels(page, "segments"), [0, -1, 0], atol=0.005)
    np.testing.assert_allclose(levels(page, "panel"), 0.25, atol=0.005)
    heights = shapes(page, "alleles", "points")[:, 1]
    assert np.isin(heights, shapes(page, "alleles", "guides")[[0, 2], 1]).sum() == 110
    assert labels(page, "junctions") == ["DEL, 17 fragments", "BND to chr21:20,000,000, 5 fragments"]
    assert shapes(page, "junctions", "arc")[0, 0] == shapes(page, "depth", "chosen")[0, 0]
    assert re.search("17 fragments: 9 split reads and 8 read pairs.*both", page.inner_text("#plot-notes"))

    page.click("#next")
    assert labels(page, "junctions", "remark") == ["No junction"]
    go(page, "chr21")
    assert labels(page, "junctions") == ["BND to chr22:22,500,000, 5 fragments"]


def test_a_masked_stretch_has_no_level(visit, report):
    page = visit(report, fragment="#at=22:44.5M-45.5M")
    assert not len(shapes(page, "depth", "segments")) and not labels(page, "depth", "copies")
    assert "Not measured" in labels(page, "depth", "remark")[0]
    go(page, "22:43M-47M")
    assert len(shapes(page, "depth", "segments")) == 2
    go(page, "22:43,001,000-43,002,000")  # within one usable bin
    assert len(shapes(page, "depth", "points")) == 1 and not labels(page, "depth", "remark")


def test_on_a_phone(visit, tmp_path, serious_faults):
    files = planted.write_sample(tmp_path, assay="tumor", purity=0.9, ploidy=2)
    page = visit(make_report(tmp_path, files), **PHONE)
    finding, cards = (page.locator(part).first.bounding_box() for part in ("[data-call]", ".facts"))
    assert finding["y"] < min(cards["y"], 500)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator("[data-track=depth] .guides").bounding_box()["width"] > 300
    assert page.locator("#quality img").bounding_box()["width"] > 800
    copies = page.locator("#heads th:has-text('Copies')").first.bounding_box()
    assert copies["x"] + copies["width"] <= 380

    page.tap("#rows a >> nth=1")
    touch, around = page.context.new_cdp_session(page), place(page)

    def swipe(across, down):
        x, y = over_plot(page)
        for step, kind in enumerate(["touchStart", *["touchMove"] * 4]):
            points = [{"x": x + step * across / 4, "y": y + step * down / 4}]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(-80, 0)
    page.wait_for_url(re.compile("at="))
    moved, top = place(page), page.evaluate("scrollY")
    assert moved[1] > around[1]
    swipe(0, -120)
    page.wait_for_function("top => scrollY > top + 50", arg=top)
    assert place(page) == moved and not serious_faults(page)


def test_on_paper(visit, long_report, tmp_path):
    page = visit(long_report, fragment="#call=chrX:600001-900000&size=1e5")
    page.pdf(path=tmp_path / "page.pdf", format="A4")
    sheets = [normalize("NFKC", sheet.extract_text()) for sheet in PdfReader(tmp_path / "page.pdf").pages]
    text = "\n".join(sheets)
    assert all(HOSTILE in sheet for sheet in sheets)
    row = re.compile(r"^\s*chrX:[\d,-]+ +(?:Loss|Gain)", re.MULTILINE)
    with_rows = [sheet for sheet in sheets if row.search(sheet)]
    assert len(with_rows) > 2 and len(row.findall(text)) == 240
    for sheet in with_rows:
        assert re.search("Region +Type +Size", sheet) and "filtered by 100 kb or more" in sheet
    assert "Gain of 300 kb at chrX:600,001-900,000" in text and "on the Phred scale" in text


def test_nothing_serious_stands_in_a_disabled_readers_way(visit, report, serious_faults):
    page = visit(report)
    assert not serious_faults(page)
    page = visit(report, fragment=f"#at=TBX1&call={LOSS}&filter=TBX1&type=DEL&cohort=c.html")
    assert page.is_visible("#evidence") and not serious_faults(page)


def test_the_way_back_is_a_relative_path_and_the_address_stays_text(visit, report):
    page = visit(report)
    assert not page.is_visible("#to-cohort")

    def arrive(**values):
        page.evaluate(
            "hash => new Promise((done) => { onhashchange = () => done(); location.hash = hash; })",
            urlencode(values),
        )

    arrive(at="TBX1", cohort="../cohort/report.html")
    back = urlsplit(page.evaluate("document.querySelector('#to-cohort').href"))
    assert (back.path, back.fragment) == (f"{report.parent.parent}/cohort/report.html", "at=TBX1")
    for cohort in (
        "javascript:alert(1)",
        " java\tscript:alert(1)",
        "https://a.invalid",
        "//a.invalid",
        r"\\a",
    ):
        arrive(cohort=cohort)
        assert not page.is_visible("#to-cohort"), cohort
    for name, where in (("at", "#message"), ("call", "#message"), ("filter", "#row-count")):
        arrive(**{name: HOSTILE})
        assert HOSTILE in page.inner_text(where) and not page.locator("img[src=x]").count()


def test_merged_bins_keep_an_event_that_nothing_called(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(packed_bins, "MOST_BINS", 20_000)
    lengths = {"one": 50_000_000}
    frame = planted.ratio_rows([("one", 30_000_500, 30_003_500, 0)], lengths, width=500, reads=10)
    ratios = planted.write_table(tmp_path / "ratios.tsv", "ratios", "S", frame, lengths)
    page = visit(make_report(tmp_path, {"ratios": ratios}))
    width = shapes(page, "depth", "borders")[-1, 0]
    assert any(abs(x / width - 0.6) < 0.001 and y > 200 for x, y in shapes(page, "depth", "beyond"))
    assert len(shapes(page, "depth", "points")) < 3500
    assert "merged in groups of 5" in page.inner_text("#genome") and "depth only" in page.inner_text("main")


def test_page_shrinks_to_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(packed_bins, "FEWEST_BINS", 100)
    files = planted.write_sample(tmp_path)
    sizes = []
    for room in (10**7, 9_000):
        monkeypatch.setattr(view_data, "ROOM_FOR_DATA", room)
        sizes.append(len(re.search(r'id="packed-bins">([^<]*)', make_report(tmp_path, files).read_text())[1]))
    assert sizes[1] < 9_000 < sizes[0]


def test_genes_with_no_room_for_a_name_are_counted_inside_their_strip(visit, report):
    page = visit(report)
    (remark,) = labels(page, "genes", "remark")
    assert remark == f"Zoom in to name these {len(shapes(page, 'genes', 'unnamed'))}"
    strip, last = (page.locator(f"[data-track=genes]{part}").bounding_box() for part in ("", " .remark"))
    assert last["y"] + last["height"] <= strip["y"] + strip["height"]
