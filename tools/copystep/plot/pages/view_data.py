"""One sample's page, with the data of its interactive view packed small. web/data.js unpacks it."""

import zlib
from typing import Any

import numpy as np
import pandas as pd

from copystep.core.genome.runs import bin_ranges
from copystep.core.stats.noise import LN2
from copystep.plot.figures import style
from copystep.plot.figures.arcs import DETAIL_BASES, MOST_DRAWN, on_axis
from copystep.plot.figures.profile import BROAD_SHARE, HIGHEST, LOWEST
from copystep.plot.pages.page import (
    as_list,
    bokeh_script,
    packed,
    packed_json,
    render,
    table_content,
)
from copystep.plot.pages.places import places_content
from copystep.plot.report.document import Document
from copystep.plot.shown import thinning
from copystep.plot.shown.axis import BINS_AROUND_CALL
from copystep.plot.shown.sample import LOWEST_LOG2, Sample

ROOM_FOR_DATA = 7_000_000  # with the script and the pictures, the page stays under 10 MB
MOST_BINS = 3_300_000
FINE_BINS = 1_000_000
FEWEST_BINS = 100_000
MOST_SITES = 100_000
MOST_JUNCTIONS = 20_000
JUNCTION_COLUMNS = (
    "left",
    "right",
    "type",
    "fragments",
    "at_call",
    "chrom",
    "position",
    "mate_chrom",
    "mate_position",
)
WHOLE_BINS_AT_ENDS = 30
STEPS_PER_OCTAVE = 3
OCTAVES_BELOW_ONE = 30


def sample_page(document: Document, sample: Sample) -> str:
    content = packed_json(
        {
            "table": table_content(document),
            "view": view_content(sample),
            "cells": sample.cells,
            "places": places_content(sample.axis, sample.annotation),
        }
    )
    layout, bins = packed_bins(sample, ROOM_FOR_DATA - len(content))
    files = [
        f"sample/{name}"
        for name in ("genome.html", "filters.html", "bins.js", "points.js", "view.js", "sample.js")
    ]
    return render(
        document,
        files,
        {"content": content, "layout": packed_json(layout), "bins": bins},
        bokeh_script() + "\n",
    )


def view_content(sample: Sample) -> dict[str, Any]:
    """All but the bins. Positions are on the sample's axis."""
    axis, annotation = sample.axis, sample.annotation

    def track(frame: pd.DataFrame | None, *names: str) -> dict[str, Any] | None:
        if frame is None:
            return None
        placed = axis.place(frame)
        return {name: as_list(placed[name]) for name in ("left", "right", *names)}

    junctions: dict[str, Any] | None = None
    sites = sample.alleles
    if sample.junctions is not None:
        placed = on_axis(sample.junctions, axis)[:MOST_JUNCTIONS]
        junctions = {name: as_list(placed[name]) for name in JUNCTION_COLUMNS}
        junctions |= {"detailBases": DETAIL_BASES, "mostDrawn": MOST_DRAWN}
    if sites is not None:
        sites = thinning.thin_sites(sites, sample.calls, MOST_SITES).round({"fraction": 2})
    return {
        "contigs": track(axis.spans, "chrom", "start"),
        "segments": track(sample.segments.dropna(subset="log2"), "log2"),
        "calls": track(sample.calls, "type", "log2"),
        "genes": track(annotation.genes, "name"),
        "known": track(annotation.known, "name"),
        "bands": track(annotation.bands, "name", "stain"),
        "junctions": junctions,
        "alleles": track(sites, "fraction"),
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


def packed_bins(sample: Sample, room: int) -> tuple[dict[str, Any], str]:
    """The bins as at most `room` characters, and how to read them.

    If they do not fit, neighbours are merged, except around the ends of calls.
    """
    bins = sample.axis.place(sample.bins)
    size = -(-len(bins) // MOST_BINS)
    while True:
        points = thinning.average(whole_at_ends(bins, sample.calls), size) if size > 1 else bins
        layout, text = pack_columns(points)
        if len(text) <= room or len(bins) // size < FEWEST_BINS:
            return layout | {"merged": size}, text
        size *= 2


def whole_at_ends(bins: pd.DataFrame, calls: pd.DataFrame) -> pd.DataFrame:
    reach = min(WHOLE_BINS_AT_ENDS, FEWEST_BINS // max(len(calls), 1))
    near = np.concatenate(bin_ranges(bins, calls))[:, None] + np.arange(-reach, reach + 1)
    cut = bins["cut"].to_numpy().copy()
    cut[near.clip(0, len(bins) - 1)] = True
    return bins.assign(cut=cut)


def pack_columns(bins: pd.DataFrame) -> tuple[dict[str, Any], str]:
    """Whole numbers, stored one byte of each at a time, so that the bytes that seldom change vanish."""
    left, right, weight = (bins[name].to_numpy() for name in ("left", "right", "weight"))
    # Counts have even noise on the scale of their root. Steps of a third of it leave averages unchanged.
    noise = LN2 / 2 / np.sqrt(np.median(weight))
    step = float(np.clip(noise / 3, 0.0005, 0.02)) / (1 if len(bins) > FINE_BINS else 8)
    columns = {
        "gap": left - np.append(0, right[:-1]),
        "width": right - left,
        "root": np.sqrt(bins["ratio"].to_numpy().clip(max=1e6)) / step,
        "weight": octave_steps(weight),
        "cut": bins["cut"].to_numpy().astype(np.uint8),
    }
    if "panel_sd" in bins:
        columns["spread"] = octave_steps(bins["panel_sd"].fillna(0).to_numpy())
    planes, sizes = [], {}
    for name, values in columns.items():
        whole = values.round().astype("<u8")
        sizes[name] = max(-(-int(whole.max()).bit_length() // 8), 1)
        planes.append(whole.view(np.uint8).reshape(-1, 8)[:, : sizes[name]].T.tobytes())
    scales = {"step": step, "stepsPerOctave": STEPS_PER_OCTAVE, "octavesBelowOne": OCTAVES_BELOW_ONE}
    return {"count": len(bins), "bytes": sizes, **scales}, packed(b"".join(planes), zlib.Z_RLE)


def octave_steps(values: np.ndarray) -> np.ndarray:
    reach = 2.0**OCTAVES_BELOW_ONE
    return STEPS_PER_OCTAVE * (np.log2(values.clip(1 / reach, reach)) + OCTAVES_BELOW_ONE)
