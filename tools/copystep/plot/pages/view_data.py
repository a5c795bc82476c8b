"""One sample's page, with the data that the scripts of web/sample/ show."""

from typing import Any

import pandas as pd

from copystep.plot.figures import style
from copystep.plot.figures.arcs import DETAIL_BASES, MOST_DRAWN, on_axis
from copystep.plot.figures.profile import BROAD_SHARE, HIGHEST, LOWEST
from copystep.plot.pages.packed_bins import packed_bins
from copystep.plot.pages.page import as_list, packed_json, render, table_content
from copystep.plot.pages.places import places_content
from copystep.plot.report.document import Document
from copystep.plot.shown import thinning
from copystep.plot.shown.axis import BINS_AROUND_CALL
from copystep.plot.shown.sample import LOWEST_LOG2, Sample
from copystep.plot.shown.wording import support_text
from copystep.plot.words.calls import call_evidence

ROOM_FOR_DATA = 8_000_000  # with the pictures and the text, the page stays under 10 MB
MOST_SITES = 100_000
MOST_JUNCTIONS = 20_000
JUNCTION_ENDS = ("left", "right", "chrom", "position", "mate_chrom", "mate_position")
FILES = (
    *("header.html", "genome.html", "filters.html", "sample.css"),
    *("bins.js", "track.js", "depth.js", "strips.js", "junctions.js", "view.js"),
    *("steering.js", "calls.js", "answers.js", "way_back.js", "sample.js"),
)


def sample_page(document: Document, sample: Sample, genes_said: pd.DataFrame | None) -> str:
    content = packed_json(
        {
            "table": table_content(document),
            "places": places_content(sample.axis, sample.annotation),
            "view": view_content(sample),
            "evidence": evidence_content(sample),
            "genesSaid": None if genes_said is None else coded(genes_said["text"]),
            "hasFailed": sample.has_failed,
        }
    )
    layout, bins = packed_bins(sample, ROOM_FOR_DATA - len(content))
    data = {"content": content, "layout": packed_json(layout), "bins": bins}
    return render(document, [f"sample/{name}" for name in FILES], data)


def evidence_content(sample: Sample) -> dict[str, Any]:
    evidence = call_evidence(sample)
    parts = [(title, texts.tolist()) for title, texts in evidence.drop(columns="headline").items()]
    return {"headline": evidence["headline"].tolist(), "parts": parts}


def coded(texts: pd.Series) -> dict[str, Any]:
    return {"texts": texts.cat.categories.tolist(), "which": texts.cat.codes.tolist()}


def view_content(sample: Sample) -> dict[str, Any]:
    """All that is drawn, but the bins and the annotation. Positions are on the sample's axis."""

    def track(frame: pd.DataFrame, *names: str) -> dict[str, Any]:
        placed = sample.axis.place(frame)
        return {name: as_list(placed[name]) for name in ("left", "right", *names)}

    sites = sample.alleles
    if sites is not None:
        sites = thinning.thin_sites(sites, sample.calls, MOST_SITES).round({"fraction": 2})
    return {
        "segments": track(sample.levels, "log2"),
        "calls": track(sample.calls.assign(key=call_keys(sample.calls)), "key", "type", "log2", "quality"),
        "junctions": junctions_content(sample),
        "alleles": None if sites is None else track(sites, "fraction"),
        "copyLevels": list(sample.copy_levels().items()),
        "binsAroundCall": BINS_AROUND_CALL,
        "hasCalls": sample.has_calls,
        "scaleToEvents": sample.scale_to_events,
        "masked": track(sample.masked),
        "limits": {"lowest": LOWEST, "highest": HIGHEST, "broadShare": BROAD_SHARE, "floor": LOWEST_LOG2},
        "thinning": {"pointSd": sample.point_sd, "fewestPoints": thinning.FEWEST_POINTS},
        "colours": style.COLOURS
        | {
            name.lower(): getattr(style, name)
            for name in ("NEUTRAL", "INK", "FAINT", "PANEL", "JUNCTION", "MASKED")
        },
        "stains": style.STAINS,
    }


def call_keys(calls: pd.DataFrame) -> list[str]:
    """How the address names each call. A second one with the same ends has a number."""
    repeats = calls.groupby(["chrom", "start", "end"], observed=True).cumcount()
    return [
        f"{contig}:{start + 1}-{end}" + f".{repeat + 1}" * (repeat > 0)
        for contig, start, end, repeat in zip(
            calls["chrom"], calls["start"], calls["end"], repeats, strict=True
        )
    ]


def junctions_content(sample: Sample) -> dict[str, Any] | None:
    if sample.junctions is None:
        return None
    placed = on_axis(sample.junctions, sample.axis)[:MOST_JUNCTIONS]
    reads = placed.reindex(columns=["split_reads", "pairs"]).fillna(0).astype(int)
    support = [support_text(*row) if any(row) else "" for row in reads.itertuples(index=False)]
    columns = {name: as_list(placed[name]) for name in (*JUNCTION_ENDS, "type", "fragments", "at_call")}
    return columns | {"support": support, "detailBases": DETAIL_BASES, "mostDrawn": MOST_DRAWN}
