"""One sample's depth along the genome, a chromosome or a region."""

import itertools

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from copystep.core.genome.runs import bin_ranges
from copystep.core.tables.grids import typical_width
from copystep.plot.figures import strips, style
from copystep.plot.figures.arcs import DETAIL_BASES, draw_junctions, visible
from copystep.plot.shown.axis import Axis
from copystep.plot.shown.sample import Sample, log2_of
from copystep.plot.shown.thinning import average, bins_per_point, thin_sites
from copystep.plot.shown.wording import length_text, shortened

MOST_POINTS = 6_000
MOST_SITES = 20_000
LOWEST, HIGHEST = -2.0, 1.8  # an event stretches the scale no further, unless it fills this much of the view:
BROAD_SHARE = 0.01
LANE_INCHES = 0.24


def profile_figure(
    sample: Sample, axis: Axis, width: float, depth_inches: float = 2.7, title: str = ""
) -> Figure:
    inches, annotation = width - style.LEFT - style.RIGHT, sample.annotation
    heights = {"ideogram": 0.2} if axis.contig and has_ideogram(sample, axis.contig) else {}
    heights |= {"calls": 0.32} if sample.has_calls else {}
    heights["depth"] = depth_inches
    junctions, features = None, {}
    if sample.alleles is not None:
        heights["alleles"] = 1.0
    if axis.contig and sample.junctions is not None and len(junctions := visible(sample.junctions, axis)):
        heights["junctions"] = 0.45
    for label, frame in (("Known", annotation.known), ("Genes", annotation.genes)):
        placed = axis.place(frame) if axis.contig and frame is not None else []
        if len(placed) and (axis.length <= DETAIL_BASES or len(placed) <= 100):
            features[label] = strips.lay_out(placed, axis, inches)
            heights[label] = LANE_INCHES * (features[label]["lane"].max() + 1)

    title = title or "  ·  ".join(filter(None, [shortened(sample.name, 36), axis.title]))
    figure, drawn = style.stacked(axis, width, heights, title)
    calls = axis.place(sample.calls)
    draw_depth(drawn["depth"], sample, axis, calls)
    if "calls" in drawn:
        strips.draw_calls(drawn["calls"], calls, axis)
    if "ideogram" in drawn:
        strips.draw_ideogram(drawn["ideogram"], axis, annotation.bands, inches)
    if sample.alleles is not None:
        strips.draw_alleles(drawn["alleles"], thin_sites(axis.place(sample.alleles), calls, MOST_SITES))
        style.divide_contigs(drawn["alleles"], axis)
    if "junctions" in drawn:
        draw_junctions(drawn["junctions"], junctions, axis, inches)
    for label, frame in features.items():
        strips.draw_features(drawn[label], frame, label, axis.title)
    corner = (1 - style.RIGHT / width, 1 - 0.1 / figure.get_figheight())
    figure.legend(loc="upper right", bbox_to_anchor=corner, ncols=8, handletextpad=0.3, columnspacing=1.0)
    return figure


def has_ideogram(sample: Sample, contig: str) -> bool:
    bands = sample.annotation.bands
    return bool(
        (bands["chrom"] == contig).any() if bands is not None else sample.ratios.genome.centromere(contig)
    )


def draw_depth(track: Axes, sample: Sample, axis: Axis, calls: pd.DataFrame) -> None:
    bins = axis.place(sample.bins)
    most = MOST_POINTS if axis.contig is None else MOST_POINTS // 2
    size = bins_per_point(bins["weight"].to_numpy(), most, sample.point_sd)
    points = average(bins, size)
    size = min(size, int(points["count"].to_numpy().max(initial=1)))  # scaffolds may be shorter
    level, middle = log2_of(points["ratio"]), points["middle"].to_numpy()
    segments = axis.place(sample.levels)
    events = (calls if sample.has_calls else axis.place(sample.segments)).dropna(subset="log2")
    events = events[events["bins"] > 0]  # a fetus's Y has none, and would only flatten the rest
    broad = events["right"] - events["left"] > BROAD_SHARE * axis.length
    short = events.loc[~broad & sample.scale_to_events, "log2"].clip(LOWEST, HIGHEST)
    low, high = depth_limits(level[points["count"] > size / 2], np.append(events.loc[broad, "log2"], short))
    track.set(ylim=(low, high), ylabel="Depth ratio (log2)")
    track.locator_params("y", nbins=7, steps=[1, 2, 5, 10])
    style.divide_contigs(track, axis)
    draw_copy_levels(track, sample.copy_levels(), low, high)
    masked = axis.place(sample.masked)
    if len(masked := masked[masked["right"] - masked["left"] > axis.length / 400]):
        strips.boxes(
            track, masked, low, high, facecolor=style.MASKED, linewidth=0, zorder=-0.2, label="Masked"
        )
    if points.empty:
        track.text(0.5, 0.7, "No usable bins here", ha="center", transform=track.transAxes)
        return
    if "panel_sd" in points:
        spread = 2 * points["panel_sd"]
        label = "Controls (±2 SD)"
        track.fill_between(
            middle, -spread, spread, color=style.PANEL, alpha=0.3, lw=0, zorder=-0.5, label=label
        )

    colours = np.full(len(points), style.NEUTRAL)
    for first, after, kind in zip(*bin_ranges(points, calls), calls["type"], strict=True):
        colours[first:after] = style.COLOURS[kind]
    floor, ceiling = low + 0.015 * (high - low), high - 0.015 * (high - low)
    shapes = np.select([level < floor, level > ceiling], ["v", "^"], "o")
    dot = float(np.interp(len(points), [100, 1000, 5000], [4.5, 2.8, 1.8]))
    span = f"Mean of {size:,} bins" if size > 1 else "Bin"
    span += f" ({length_text(size * typical_width(bins))})"
    for colour, shape in itertools.product((style.NEUTRAL, *style.COLOURS.values()), "ov^"):
        if (chosen := (colours == colour) & (shapes == shape)).any():
            label = span if (colour, shape) == (style.NEUTRAL, "o") else ""
            height, marker_size = level[chosen].clip(floor, ceiling), dot if shape == "o" else 4.5
            track.plot(middle[chosen], height, shape, c=colour, ms=marker_size, mew=0, label=label)
    if len(segments):
        # One line with breaks. Its square caps keep a segment narrower than a pixel in sight.
        x = np.column_stack([segments["left"], segments["right"], np.full(len(segments), np.nan)])
        y = np.repeat(segments["log2"].where(segments["log2"].between(floor, ceiling)).to_numpy(), 3)
        track.plot(
            x.ravel(), y, color=style.INK, lw=1.4, solid_capstyle="projecting", snap=False, label="Segment"
        )


def depth_limits(points: np.ndarray, events: np.ndarray) -> tuple[float, float]:
    """Room for nearly all points and for the events. What lies beyond is drawn as a triangle at the edge."""
    low, high = np.quantile(points, [0.005, 0.995]) if len(points) else (-1.0, 1.0)
    low, high = max(events.min(initial=low), 1.5 * LOWEST), events.max(initial=high)
    reach = max(high - low, 0.2)
    return min(low, -reach / 4) - 0.12 * reach, max(high, reach / 4) + 0.12 * reach


def draw_copy_levels(track: Axes, levels: dict[int, float], low: float, high: float) -> None:
    """A second scale, of copy number, wherever its lines lie far enough apart to read."""
    shown: list[float] = []
    place = track.get_yaxis_transform()
    line_height = (high - low) * 0.135 * track.figure.dpi / track.bbox.height
    for copies, level in levels.items():
        if low < level < high and (not shown or level - shown[-1] > line_height):
            shown.append(level)
            track.text(1.006, level, str(copies), size=8, va="center", transform=place)
    track.hlines(shown or [0], 0, 1, style.FAINT, linewidth=0.8, transform=place, zorder=0)
    if shown:
        track.text(1.03, 0.5, "Copies", rotation=90, va="center", transform=track.transAxes)
