"""CIRCNV's circular profile: a point for each segment, with its depth as radius and its rank as angle."""

import numpy as np
from matplotlib.figure import Figure

from copystep.core.errors import UsageError
from copystep.core.genome.runs import bin_ranges
from copystep.plot.figures.style import COLOURS, FAINT, INK, MARKERS, NEUTRAL
from copystep.plot.shown.axis import Axis
from copystep.plot.shown.sample import Sample
from copystep.plot.shown.wording import TYPE_WORDS, counted, shortened

LARGEST_RADIUS = 4.0


def polar_figure(sample: Sample, axis: Axis, width: float) -> Figure:
    segments = axis.place(sample.segments).dropna(subset="log2")
    if segments.empty:
        raise UsageError("the polar view needs segments; give --segments, and a --locus that has some")
    angle = 2 * np.pi * np.arange(len(segments)) / len(segments)
    radius = np.exp2(segments["log2"].to_numpy())
    kinds = np.full(len(segments), "   ")
    for first, after, kind in zip(*bin_ranges(segments, sample.calls), sample.calls["type"], strict=True):
        kinds[first:after] = kind
    rim = float(np.clip(1.2 * np.quantile(radius, 0.95), 1.6, LARGEST_RADIUS))

    figure = Figure((width * 0.55, width * 0.58))
    title = f"{shortened(sample.name, 35)}  ·  {counted(len(segments), 'segment')}"
    figure.text(0.04, 0.96, title, size=11, weight="bold")
    figure.text(
        0.04,
        0.025,
        f"Radius: depth ratio, cut off at {rim:.1f}. Angle: rank of the segment, clockwise.",
        size=8,
    )
    circle = figure.add_axes((0.09, 0.09, 0.82, 0.78), polar=True, theta_offset=np.pi / 2, theta_direction=-1)
    circle.grid(color=FAINT)
    circle.plot(np.linspace(0, 2 * np.pi, 200), np.ones(200), color=INK, lw=0.7)
    for kind in np.unique(kinds):
        chosen = kinds == kind
        colour, shape, label = (
            COLOURS.get(kind, NEUTRAL),
            MARKERS.get(kind, "o"),
            TYPE_WORDS.get(kind, "No call"),
        )
        circle.plot(angle[chosen], radius[chosen].clip(max=rim), shape, c=colour, ms=5, mew=0, label=label)
    firsts = np.flatnonzero(np.diff(segments["chrom"].cat.codes.to_numpy(), prepend=-1))
    firsts = firsts[np.diff(firsts, append=len(segments)) > len(segments) / 80]
    circle.set_xticks(
        angle[firsts],
        [shortened(axis.genome.common_name(name), 10) for name in segments["chrom"].iloc[firsts]],
    )
    circle.set_ylim(0, rim * 1.05)
    circle.set_yticks(np.arange(0.5, rim, 0.5) if rim < 2.5 else np.arange(1, rim))
    figure.legend(loc="upper right", handletextpad=0.2)
    return figure
