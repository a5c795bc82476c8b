"""One sample's HTML report."""

from typing import Any

import pandas as pd

from copystep.core.describe import describe_calls
from copystep.core.handover import as_text_cell
from copystep.plot import answer
from copystep.plot.methods_text import methods_text
from copystep.plot.page import Column, PageTable, bokeh_script, own_script, packed_json, render
from copystep.plot.quality_figures import landscape_figure, quality_figure, z_score_figure
from copystep.plot.sample import Sample
from copystep.plot.style import picture
from copystep.plot.view_data import packed_bins, view_content
from copystep.plot.wording import ABSENT, TYPE_WORDS, length_text, number_text, region_text

ROOM_FOR_DATA = 7_000_000  # with the script and the pictures, the page stays under 10 MB
CHART_DPI = 110
# column: title, format, explanation
NUMBER_COLUMNS = {
    "copy_number": ("Copies", ".0f", "Copies in the cells that carry the variant"),
    "minor_copy_number": ("Minor copies", ".0f", "Copies of the rarer allele"),
    "log2": ("log2", ".2f", "Depth against normal: −1 is half, +1 is double"),
    "cell_fraction": ("Cells", ".0%", "The share of cells, or of tumor cells, that carry it"),
    "quality": ("Quality", ".0f", "Phred scale: at 10, one such call in 10 is false; at 20, one in 100"),
    "bins": ("Bins", ",.0f", "Usable bins in the call"),
    "split_reads": ("Split reads", ",.0f", "Reads that cross the junction"),
    "pairs": ("Pairs", ",.0f", "Read pairs that straddle the junction"),
}
MASK_REASONS = {
    ".": "no value",
    "missing": "no value",
    "excluded": "excluded on request",
    "not_chromosome": "mitochondria, scaffolds and decoys",
    "gap": "unknown in the reference",
    "no_reads": "contigs with no reads",
    "low_mappability": "repeats, where reads cannot be placed",
    "control": "unreliable in the control",
    "panel": "unreliable in the panel of controls",
    "extreme_gc": "extreme GC content",
}


def sample_report(sample: Sample, overview: bytes) -> str:
    summary = sample.summary
    calls = describe_calls(sample.calls, sample.annotation, sample.ratios.genome)
    table = calls_table(calls, sample.name)
    content = packed_json({"table": table.content(), "view": view_content(sample)})
    layout, bins = packed_bins(sample, ROOM_FOR_DATA - len(content))
    chromosomes = summary.get("chromosomes") or []
    charts = {
        "quality": quality_figure(sample),
        "landscape": landscape_figure(summary),
        "z_scores": z_score_figure(chromosomes) if chromosomes else None,
    }
    build = sample.ratios.genome.build
    return render(
        "sample.html",
        [bokeh_script(), own_script("data.js", "table.js", "points.js", "view.js", "sample.js")],
        name=sample.name,
        build=build.assembly if build else None,
        assay={"nipt": "NIPT"}.get(summary.get("assay", ""), summary.get("assay")),
        control=summary.get("quality_control") or {},
        facts=answer.facts(sample),
        calls_sentence=answer.calls_sentence(sample),
        chromosome_findings=answer.chromosome_findings(summary),
        leading=answer.leading_calls(calls),
        filtered=(summary.get("calls") or {}).get("filtered"),
        table=table,
        overview=overview,
        charts={name: picture(figure, "png", CHART_DPI) for name, figure in charts.items() if figure},
        masks=mask_rows(sample),
        fits=fit_rows(summary),
        chromosomes=chromosomes,
        number=number_text,
        methods=methods_text(sample),
        merged=layout["merged"],
        data={"content": content, "layout": packed_json(layout), "bins": bins},
    )


def calls_table(calls: pd.DataFrame, name: str) -> PageTable:
    """A column that would say nothing of any call is left out."""
    size = calls["end"] - calls["start"]
    regions = [region_text(*row) for row in zip(calls["chrom"], calls["start"], calls["end"], strict=True)]
    columns = [
        Column("Region", regions, calls.index.to_series(), "First and last base, counted from 1"),
        Column("Type", [TYPE_WORDS[kind] for kind in calls["type"]], None, "LOH: loss of heterozygosity"),
        Column("Size", [length_text(bases) for bases in size], size),
    ]
    for key, (title, style, help) in NUMBER_COLUMNS.items():
        plain = {"cell_fraction": 1, "split_reads": 0, "pairs": 0}.get(key)
        implied = (calls["copy_number"] < 2) & (key == "minor_copy_number")
        if (calls[key].notna() & (calls[key] != plain) & ~implied).any():
            columns.append(
                Column(title, [number_text(value, style) for value in calls[key]], calls[key], help)
            )
    for key, title, plural, most, help in (
        ("origin", "Origin", "", 1, "Whose variant it is, where that can be told"),
        ("bands", "Bands", "", 1, ""),
        ("genes", "Genes", "genes", 5, "Genes that it overlaps, wholly or in part"),
        ("known_regions", "Known regions", "regions", 2, "With the share of the region / of the call"),
    ):
        if key in calls:
            texts = [answer.names_text(cell, plural, most) or ABSENT for cell in calls[key].astype(str)]
            if key != "origin" or set(texts) != {ABSENT}:
                columns.append(Column(title, texts, None, help))
    return PageTable(columns, spreadsheet_rows(calls), f"{name}.calls.tsv")


def spreadsheet_rows(calls: pd.DataFrame) -> pd.DataFrame:
    calls = calls.drop(columns=["score", "strand"], errors="ignore")
    calls = calls.dropna(axis="columns", how="all") if len(calls) else calls
    for column in calls.select_dtypes(exclude="number"):
        text = calls[column].astype(str).str.replace(r"[\t\r\n]", " ", regex=True)
        if pd.to_numeric(text[text != "NA"], errors="coerce").isna().any():  # else a method's own numbers
            calls[column] = text.map(as_text_cell)
    return calls.rename(columns=as_text_cell)


def mask_rows(sample: Sample) -> list[tuple[str, str, str, str]]:
    """For usable bins and for each reason to mask: the number of bins, their length and their share."""
    frame = sample.ratios.frame
    width, masked = frame["end"] - frame["start"], frame["weight"] == 0
    reasons = (
        frame.loc[masked, "mask"].astype(str) if "mask" in frame else pd.Series(".", frame.index[masked])
    )
    groups = (
        width[masked].groupby(reasons).agg(["size", "sum"]).sort_values("sum", ascending=False, kind="stable")
    )
    rows = [("Usable", len(sample.bins), width[~masked].sum())]
    for reason, count, bases in groups.itertuples():
        words = MASK_REASONS.get(reason, reason.replace("_", " "))
        rows.append((f"Masked: {words}", count, bases))
    total = width.sum()
    return [(text, f"{count:,}", length_text(bases), f"{bases / total:.1%}") for text, count, bases in rows]


def fit_rows(summary: dict[str, Any]) -> list[tuple[str, str, str]]:
    fits = summary.get("alternatives") or []
    likelihood = pd.Series([fit.get("log_likelihood") for fit in fits], dtype=float)
    return [
        (f"{fit['purity']:.0%}", f"{fit['ploidy']:.2f}", number_text(loss, ",.1f"))
        for fit, loss in zip(fits, likelihood.max() - likelihood, strict=True)
    ]
