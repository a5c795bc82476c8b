"""What one sample's report says, section by section."""

from typing import Any

import pandas as pd

from copystep.plot.figures.profile import profile_figure
from copystep.plot.figures.quality import CHART_DPI, WIDTH, landscape_figure, quality_figure
from copystep.plot.figures.style import INK, picture
from copystep.plot.report import answer, cards
from copystep.plot.report.calls_table import calls_table
from copystep.plot.report.document import (
    Block,
    CloseUp,
    Column,
    Document,
    Findings,
    Grid,
    Picture,
    Section,
    Text,
    number_column,
)
from copystep.plot.report.methods_text import methods_blocks
from copystep.plot.report.of_pregnancy import chromosome_blocks, microdeletion_blocks
from copystep.plot.report.of_targets import target_blocks
from copystep.plot.report.of_tumor import arm_blocks, tumor_blocks
from copystep.plot.shown.axis import surroundings
from copystep.plot.shown.sample import Sample
from copystep.plot.shown.wording import length_text, mask_text, shortened, subject_text
from copystep.plot.words.calls import call_headline, evidence_of, known_rows
from copystep.plot.words.findings import Found

CLOSE_UP_INCHES = 1.7
LONGEST_EVIDENCE = 600
FIGURE_KEY = "Grey shading is masked. A triangle at the edge of the plot is a point beyond the scale."
JUNCTION_KEY = (
    " An arc joins the two ends of a junction, and a pin marks one whose other end is out of view."
    " INV is an inversion, and BND joins two chromosomes. A fragment can show a junction both by "
    "a split read and by its pair, so those may add up to more than the fragments."
)
X_KEY = " X is drawn against the depth that is normal for the sex of this fetus."


def sample_document(sample: Sample, found: Found, overview: bytes) -> Document:
    summary = sample.summary
    key = (
        FIGURE_KEY
        + JUNCTION_KEY * (sample.junctions is not None)
        + X_KEY * bool(summary.get("normal_x_ratio"))
    )
    genome = Picture(overview, "Depth ratio along the genome, with segments and calls")
    sections = [
        Section("answer", "", answer.banners(sample, found)),
        Section("findings", "Findings", answer.findings_blocks(sample, found)),
        Section("watched", "Your list", answer.watched_blocks(found)),
        Section("sample", "The sample", [cards.facts(sample)]),
        Section("genome", "Genome", [genome, Text(key, "note")]),
        Section("tumor", "Copies in the tumor", tumor_blocks(sample)),
        Section("calls", "Calls", calls_blocks(sample)),
        Section("targets", "Exons and targets", target_blocks(sample)),
        Section("chromosomes", "Whole chromosomes", chromosome_blocks(summary) or arm_blocks(sample)),
        Section("microdeletions", "Microdeletions", microdeletion_blocks(summary)),
        Section("purity", "Tumor fraction (purity) and ploidy", purity_blocks(summary)),
        Section("quality", "Quality", quality_blocks(sample)),
        Section("methods", "Methods", methods_blocks(sample)),
    ]
    assay = {"nipt": "NIPT"}.get(summary.get("assay", ""), summary.get("assay"))
    subject = subject_text("Copy number report", assay, sample.ratios.genome)
    return Document(sample.name, subject, [section for section in sections if section.blocks])


def with_close_ups(document: Document, sample: Sample) -> Document:
    """For a report that cannot zoom: the evidence for each leading call, before the quality section."""
    findings = next((section.blocks for section in document.sections if section.id == "findings"), [])
    items = findings[0].items if findings and isinstance(findings[0], Findings) else []
    titles = {one.call: one.title for one in reversed(items) if one.call is not None}
    blocks = [close_up(sample, row, title) for row, title in reversed(titles.items())]
    sections = list(document.sections)
    if blocks:
        sections.insert(-2, Section("close-ups", "The leading calls, close up", blocks))
    return Document(document.name, document.subject, sections)


def close_up(sample: Sample, row: int, finding: str) -> CloseUp:
    (call,) = known_rows(sample.described_calls.loc[[row]])
    rows = [
        (title, shortened(text, LONGEST_EVIDENCE))
        for title, text in evidence_of(call, sample).items()
        if text
    ]
    if call.get("bins") == 0 and call.get("origin") == "fetal":  # a fetus's Y has no depth to draw
        return CloseUp(finding, None, rows)
    axis = surroundings(sample.axis, sample.calls.loc[row], sample.bin_size)
    figure = profile_figure(sample, axis, WIDTH, CLOSE_UP_INCHES, call_headline(call))
    ends = axis.place(sample.calls.loc[[row]])[["left", "right"]].to_numpy().ravel()
    for track in figure.axes:
        track.vlines(ends, 0, 1, INK, ":", linewidth=0.7, transform=track.get_xaxis_transform())
    return CloseUp(finding, picture(figure, "png", CHART_DPI), rows)


def calls_blocks(sample: Sample) -> list[Block]:
    if sample.calls.empty:
        return []
    table = calls_table(sample)
    glossary = " ".join(f"{column.title}: {column.help}." for column in table.columns if column.help)
    return [table, Text(glossary, "note")]


def purity_blocks(summary: dict[str, Any]) -> list[Block]:
    blocks: list[Block] = []
    if fits := summary.get("alternatives"):
        likelihood = pd.Series([fit.get("log_likelihood") for fit in fits], dtype=float)
        columns = [
            Column("Fit", [str(rank + 1) for rank in range(len(fits))]),
            number_column("Tumor fraction", [fit["purity"] for fit in fits], ".0%"),
            number_column("Ploidy", [fit["ploidy"] for fit in fits], ".2f"),
            number_column("Log-likelihood below the best", likelihood.max() - likelihood, ",.1f"),
        ]
        advice = (
            "Several fits can explain the same depths, and each gives other copy numbers. If pathology or "
            "flow cytometry favours another, ask for the calls to be made again with that purity and ploidy."
        )
        blocks = [Grid(columns), Text(advice, "note")]
    if figure := landscape_figure(summary):
        return [Picture(picture(figure, "png", CHART_DPI), "How well each purity and ploidy fits", blocks)]
    return blocks


def quality_blocks(sample: Sample) -> list[Block]:
    figure = quality_figure(sample)
    charts = (
        [Picture(picture(figure, "png", CHART_DPI), "Charts of depth, GC bias and noise")] if figure else []
    )
    limits = "Depth says nothing of masked sequence, nor of balanced inversions and translocations."
    return [*charts, mask_grid(sample), Text(limits, "note")]


def mask_grid(sample: Sample) -> Grid:
    """For usable bins and for each reason to mask: the number of bins, their length and their share."""
    masked = sample.masked_bins
    reasons = masked["mask"].astype(str) if "mask" in masked else pd.Series(".", masked.index)
    groups = (masked["end"] - masked["start"]).groupby(reasons).agg(["size", "sum"])
    groups = groups.sort_values("sum", ascending=False, kind="stable")
    titles = [f"Masked: {mask_text(reason)}" for reason in groups.index]
    bases = pd.Series([sample.usable_bases, *groups["sum"]])
    return Grid(
        [
            Column("Sequence", ["Usable", *titles]),
            number_column("Bins", [len(sample.bins), *groups["size"]], ",.0f"),
            Column("Length", list(map(length_text, bases)), is_number=True),
            number_column("Share", bases / bases.sum(), ".1%"),
        ]
    )
