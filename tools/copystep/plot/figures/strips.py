"""The strips above and below a profile: calls, ideogram, genes, known regions and alleles."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from copystep.plot.figures.style import COLOURS, INK, LETTER_WIDTH, MARKERS, NEUTRAL, STAINS, as_strip
from copystep.plot.shown.axis import Axis
from copystep.plot.shown.wording import TYPE_WORDS, shortened

MOST_LANES = 5


def boxes(track: Axes, rows: pd.DataFrame, low: float, high: float, **style: Any) -> None:
    corners = np.empty((len(rows), 4, 2))
    corners[:, :, 0] = rows[["left", "right", "right", "left"]]
    corners[:, :, 1] = low, low, high, high
    track.add_collection(PolyCollection(list(corners), **style), autolim=False)


def draw_calls(track: Axes, calls: pd.DataFrame, axis: Axis) -> None:
    """A bar for each call, and a marker for one too short to see. Gains lie above losses."""
    as_strip(track, "Calls")
    for kind, height in (("DUP", 0.78), ("LOH", 0.5), ("DEL", 0.22)):
        rows = calls[calls["type"] == kind]
        if rows.empty:
            continue
        boxes(track, rows, height - 0.13, height + 0.13, facecolor=COLOURS[kind], linewidth=0)
        short = rows[rows["right"] - rows["left"] < axis.length / 300]
        middle = (short["left"] + short["right"]) / 2
        heights, label = np.full(len(short), height), TYPE_WORDS[kind]
        track.plot(
            middle,
            heights,
            MARKERS[kind],
            c=COLOURS[kind],
            ms=6.5,
            mew=0.5,
            mec="w",
            clip_on=False,
            label=label,
        )


def draw_ideogram(track: Axes, axis: Axis, bands: pd.DataFrame | None, inches: float) -> None:
    """Stained bands with their names or, without them, the arms and centromere of a known build."""
    as_strip(track, "Bands" if bands is not None else "Arms")
    if bands is None:
        start, end = axis.genome.centromere(axis.contig or "") or (0, 0)
        length = axis.genome.lengths[axis.contig or ""]
        arms = {"start": [0, start, end], "end": [start, end, length], "name": ["p", "", "q"]}
        bands = pd.DataFrame(
            {"chrom": axis.spans["chrom"].array.repeat(3), "stain": ["", "acen", ""], **arms}
        )
    bands = axis.place(bands)
    centromere = bands["stain"] == "acen"
    fills = [STAINS.get(stain, "white") for stain in bands.loc[~centromere, "stain"]]
    boxes(track, bands[~centromere], 0.1, 0.9, facecolor=fills, edgecolor=INK, linewidth=0.3)
    boxes(track, bands[centromere], 0.33, 0.67, facecolor=STAINS["acen"], linewidth=0)
    for band in bands[~centromere].itertuples():
        if (band.right - band.left) / axis.length * inches > (len(band.name) + 0.5) * LETTER_WIDTH * 0.7:
            colour = "white" if band.stain in ("gpos75", "gpos100") else INK
            middle = (band.left + band.right) / 2
            track.text(middle, 0.47, band.name, size=6.5, color=colour, ha="center", va="center")


def lay_out(features: pd.DataFrame, axis: Axis, inches: float) -> pd.DataFrame:
    """Give a lane to each named feature that finds room: the one asked for first, then the longest."""
    rank = (features["right"] - features["left"]).where(features["name"] != axis.title, np.inf)
    lanes: list[list[tuple[float, float]]] = [[] for _ in range(MOST_LANES)]
    features = features.assign(lane=-1, middle=0.0)
    for row in features.loc[rank.nlargest(400).index].itertuples():
        half = (len(shortened(row.name, 40)) + 1) * LETTER_WIDTH * 0.42 * axis.length / inches
        middle = min(max((row.left + row.right) / 2, half), axis.length - half)
        left, right = min(row.left, middle - half), max(row.right, middle + half)
        for lane, taken in enumerate(lanes):
            if all(right < start or left > end for start, end in taken):
                taken.append((left, right))
                features.loc[row.Index, ["lane", "middle"]] = lane, middle
                break
    return features


def draw_features(track: Axes, features: pd.DataFrame, label: str, chosen: str) -> None:
    shown = features[features["lane"] >= 0]
    as_strip(
        track, label if len(shown) == len(features) else f"{label}\n({len(shown)} of\n{len(features):,})"
    )
    track.set_ylim(shown["lane"].max() + 1, 0)
    for lane, rows in shown.groupby("lane"):
        boxes(track, rows, lane + 0.1, lane + 0.3, color="#4a5560", linewidth=0.5)
    for row in shown.itertuples():
        weight = "bold" if row.name == chosen else "normal"
        track.text(
            row.middle, row.lane + 0.42, shortened(row.name, 40), size=7, ha="center", va="top", weight=weight
        )


def draw_alleles(track: Axes, sites: pd.DataFrame) -> None:
    size = 1.5 if len(sites) > 1000 else 3.5
    track.plot(sites["left"], sites["fraction"], "o", color=NEUTRAL, ms=size, mew=0, rasterized=True)
    track.set(ylim=(-0.03, 1.03), yticks=[0, 0.5, 1], ylabel="Allele fraction")
