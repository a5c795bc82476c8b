"""The track of junctions."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from copystep.plot.figures.style import COLOURS, JUNCTION, LETTER_WIDTH, as_strip
from copystep.plot.shown.axis import Axis
from copystep.plot.shown.wording import counted

DETAIL_BASES = 20_000_000  # a longer view has room only for the junctions of calls
MOST_DRAWN, MOST_EXPLAINED = 60, 2


def on_axis(junctions: pd.DataFrame, axis: Axis) -> pd.DataFrame:
    """Those with an end in view. `left` and `right` are the ends on the axis, or NaN."""
    left = axis.locate(junctions["chrom"], junctions["position"])
    right = axis.locate(junctions["mate_chrom"], junctions["mate_position"])
    return junctions.assign(left=left, right=right).dropna(subset=["left", "right"], how="all")


def visible(junctions: pd.DataFrame, axis: Axis) -> pd.DataFrame:
    placed = on_axis(junctions, axis)
    too_short = (placed["right"] - placed["left"]).abs() < axis.length / 100
    return placed[~too_short & (placed["at_call"] | (axis.length <= DETAIL_BASES))][:MOST_DRAWN]


def draw_junctions(track: Axes, junctions: pd.DataFrame, axis: Axis, inches: float) -> None:
    """An arc between two ends in view, or a pin on the only one. Labels go to the first that find room."""
    as_strip(track, "Junctions")
    turn, lines = np.linspace(0, np.pi, 25), []
    taken: list[tuple[float, float]] = []
    for row in junctions.itertuples():
        left, right, label = np.fmin(row.left, row.right), np.fmax(row.left, row.right), row.type
        lines.append(np.column_stack([left + (right - left) * (1 - np.cos(turn)) / 2, 0.6 * np.sin(turn)]))
        if left == right:
            contig, base = (
                (row.chrom, row.position) if np.isnan(row.left) else (row.mate_chrom, row.mate_position)
            )
            label += f" to {contig}:{base:,}"
        label += f", {counted(row.fragments, 'fragment')}"
        if (both := row.split_reads + row.pairs - row.fragments) > 0 and len(junctions) <= MOST_EXPLAINED:
            label += f" ({row.split_reads} split, {row.pairs} paired; {both} counted twice)"
        half = len(label) * LETTER_WIDTH * 0.4 * axis.length / inches
        middle = min(max((left + right) / 2, half), axis.length - half)
        if all(abs(middle - other) > half + reach for other, reach in taken):
            taken.append((middle, half))
            track.text(middle, 0.72, label, size=7, ha="center")
    colours = [COLOURS.get(kind, JUNCTION) for kind in junctions["type"]]
    track.add_collection(LineCollection(lines, colors=colours, linewidth=1), autolim=False)
