"""Making a report, and reading its page as a user sees it."""

import re

import numpy as np

from copystep.plot.settings import PlotSettings
from copystep.plot.stage import plot

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}


def make_report(folder, files, **options):
    plot(PlotSettings(**files, **options, report=folder / "report.html"))
    return folder / "report.html"


def go(page, text):
    page.fill("#locus", text)
    page.press("#locus", "Enter")


def place(page):
    """The contig, first and last base in view."""
    contig, start, end = re.match(r"(\w+):([\d,]+)-([\d,]+)", page.inner_text("#place")).groups()
    return contig, int(start.replace(",", "")), int(end.replace(",", ""))


def column(page, which):
    """The cells of the main table under a title, or in a column counted from 1."""
    if isinstance(which, str):
        which = page.locator("#heads th").all_inner_texts().index(which) + 1
    return page.locator(f"#rows tbody td:nth-child({which})").all_inner_texts()


def labels(page, track, kind="name"):
    return page.locator(f"[data-track={track}] text.{kind}").all_text_contents()


def shapes(page, track, kind):
    """The pixel at which each shape starts, from left to right."""
    paths = page.locator(f"[data-track={track}] path.{kind}")
    text = "".join(paths.evaluate_all("paths => paths.map((path) => path.getAttribute('d'))"))
    return np.array(sorted((float(x), float(y)) for x, y in re.findall(r"M([\d.]+) ([\d.]+)", text)))


def levels(page, kind):
    """The log2 ratios of shapes, as the labels of the scale give them."""
    ticks = page.locator("[data-track=depth] text.log2").evaluate_all(
        "ticks => ticks.map((tick) => [+tick.getAttribute('y'), +tick.textContent.replace('−', '-')])"
    )
    return np.polyval(np.polyfit(*np.transpose(ticks), 1), shapes(page, "depth", kind)[:, 1])
