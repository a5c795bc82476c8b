"""What all figures share: colours, the genome's axis, and saving with the same bytes each time."""

import contextlib
import io
import warnings
from collections.abc import Iterator
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from copystep.core.tables.states import STATES
from copystep.plot.shown.axis import Axis
from copystep.plot.shown.wording import shortened

# Okabe and Ito's colours, which colour-blind readers can tell apart. Shape repeats what colour says.
COLOURS = {"DEL": "#0072b2", "DUP": "#d55e00", "LOH": "#009e73"}
MARKERS = {"DEL": "v", "DUP": "^", "LOH": "D"}
NEUTRAL, INK, FAINT, PANEL, JUNCTION = "#9aa1a9", "#1d2329", "#dfe3e7", "#f0e442", "#cc79a7"
MASKED = "#f1f2f4"
STATE_COLOURS = dict(zip(STATES, ("#0b2a55", "#56a5d8", "white", "#f0a468", "#9c2f00"), strict=True))
STAINS = {"gpos25": "#c8c8c8", "gpos50": "#969696", "gpos75": "#646464", "gpos100": "#323232"} | {
    "acen": "#b5524b",
    "gvar": "#dcdcf0",
    "stalk": "#dcdcf0",
}
LEFT, RIGHT, TOP, BOTTOM, GAP = 0.8, 0.6, 0.45, 0.55, 0.08  # inches
LETTER_WIDTH = 0.078
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,  # a $ in a name stays a $
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # fixed, which saves measuring every label
    "legend.frameon": False,
    "legend.fontsize": 8,
    "svg.fonttype": "none",
    "svg.hashsalt": "copystep",
    "pdf.fonttype": 42,
}
UNDATED = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


@contextlib.contextmanager
def house_style() -> Iterator[None]:
    """Figures are made and saved inside this, so that a user's matplotlibrc cannot change them."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def picture(figure: Figure, form: str, dpi: int) -> bytes:
    buffer = io.BytesIO()
    quickly: dict[str, Any] = {"pil_kwargs": {"compress_level": 3}} if form == "png" else {}
    figure.savefig(buffer, format=form, dpi=dpi, metadata=UNDATED[form], **quickly)
    return buffer.getvalue()


def stacked(
    axis: Axis, width: float, heights: dict[str, float], title: str, left: float = LEFT
) -> tuple[Figure, dict[str, Axes]]:
    """Named tracks, one above another, along the genome. Sizes are in inches."""
    height = TOP + BOTTOM + sum(heights.values()) + GAP * (len(heights) - 1)
    figure = Figure((width, height))
    figure.text(left / width, 1 - 0.27 / height, title, size=11, weight="bold")
    tracks, top, inner = {}, height - TOP, width - left - RIGHT
    for name, tall in heights.items():
        track = figure.add_axes((left / width, (top - tall) / height, inner / width, tall / height))
        track.set(xlim=(0, axis.length), xticks=[])
        tracks[name], top = track, top - tall - GAP
    label_axis(track, axis, inner)
    return figure, tracks


def label_axis(track: Axes, axis: Axis, inches: float) -> None:
    if axis.contig:
        start, end = axis.spans.iloc[0][["start", "end"]]
        unit, size = ("Mb", 1e6) if axis.length > 2e5 else ("kb", 1e3) if axis.length > 500 else ("bp", 1)
        ticks = np.array(
            MaxNLocator(int(inches / 1.1), steps=[1, 2, 5, 10], integer=True).tick_values(start, end)
        )
        ticks = ticks[(ticks >= start) & (ticks <= end)]
        track.set_xticks(ticks - start, [f"{tick / size:,.10g}" for tick in ticks])
        name = f"chromosome {axis.contig}" if len(axis.contig) <= 2 else shortened(axis.contig, 40)
        track.set_xlabel(f"Position on {name} ({unit})")
        return
    ticks_at, labels, taken = [], [], -1.0
    edges = axis.edges * inches / axis.length
    for index in np.flatnonzero(np.diff(edges) > LETTER_WIDTH / 2):
        label = shortened(axis.genome.common_name(axis.spans["chrom"].iloc[index]), 16)
        middle, half = (edges[index] + edges[index + 1]) / 2, len(label) * LETTER_WIDTH * 0.45
        if middle - half > taken:
            ticks_at.append(middle * axis.length / inches)
            labels.append(label)
            taken = middle + half + 0.015
    track.set_xticks(ticks_at, labels, size=8)
    track.tick_params("x", length=0)
    track.set_xlabel("Chromosome" if len(axis.spans) < 100 else f"{len(axis.spans):,} contigs")


def divide_contigs(track: Axes, axis: Axis, colour: str = FAINT, zorder: int = 0) -> None:
    borders = axis.edges[1:-1][np.diff(axis.edges)[:-1] > axis.length / 500]
    track.vlines(borders, 0, 1, colour, linewidth=0.7, transform=track.get_xaxis_transform(), zorder=zorder)


def as_strip(track: Axes, label: str) -> None:
    """A track with a name in place of a vertical scale."""
    track.set(ylim=(0, 1), yticks=[])
    track.spines[["left", "bottom"]].set_visible(False)
    track.text(-0.008, 0.5, label, ha="right", va="center", size=8, transform=track.transAxes)
