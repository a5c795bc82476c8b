"""The report's small charts: depth, GC bias, noise, the purity landscape and chromosome z-scores."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from copystep.core.genome.contigs import bare_name
from copystep.core.tables.summary import is_finding
from copystep.plot.figures.style import COLOURS, FAINT, INK, NEUTRAL
from copystep.plot.shown.sample import Sample
from copystep.plot.shown.wording import length_text

CHART_DPI = 110
WIDTH = 12.0
MOST_BINS = 300_000
GC_STEPS = 50
PILE_UP = 3.0  # amplicons and collapsed repeats would swamp the mean of their GC stratum


def quality_figure(sample: Sample) -> Figure | None:
    frame, genome = sample.ratios.frame, sample.ratios.genome
    frame = frame.iloc[:: 1 + len(frame) // MOST_BINS]
    frame = frame[frame["weight"] > 0]
    autosomal = genome.autosomal[frame["chrom"].cat.codes]
    frame = frame[autosomal] if autosomal.any() else frame
    signal = next((name for name in ("reads", "depth") if name in frame and frame[name].sum() > 0), None)
    charts: list[Callable[[Axes], None]] = []
    if signal:
        charts.append(partial(draw_depths, values=frame[signal].dropna().to_numpy(), signal=signal))
    if signal and "gc" in frame and frame["gc"].notna().any():
        charts.append(partial(draw_gc, bins=frame.dropna(subset=["gc", signal]), signal=signal))
    if noise := (sample.summary.get("noise") or {}).get("sd_by_length"):
        charts.append(partial(draw_noise, noise=noise))
    if not charts:
        return None
    figure = Figure((WIDTH, 2.9))
    for index, chart in enumerate(charts):
        axes = figure.add_axes((0.065 + index / 3.05, 0.18, 0.255, 0.7))
        axes.locator_params(nbins=4)
        chart(axes)
    return figure


def draw_depths(axes: Axes, values: np.ndarray, signal: str) -> None:
    top = 1.3 * np.quantile(values, 0.99) or values.max()
    step = np.ceil(top / 50) if signal == "reads" and top > 5 else top / 50  # whole reads, or bars alternate
    counts, edges = np.histogram(values, np.arange(0, top + 2 * step, step))
    axes.stairs(100 * counts / len(values), edges, fill=True, color=NEUTRAL)
    label = "Fragments in a bin" if signal == "reads" else "Mean depth of a bin"
    axes.set(title="Depth", xlabel=label, ylabel="Bins (%)")


def draw_gc(axes: Axes, bins: pd.DataFrame, signal: str) -> None:
    bins = bins[bins["ratio"] <= max(PILE_UP, bins["ratio"].quantile(0.95))]
    stratum = np.round(bins["gc"].to_numpy().clip(0, 1) * GC_STEPS).astype(int)
    count = np.bincount(stratum)
    enough = np.flatnonzero(count >= min(max(20, len(bins) / 2000), int(count.max())))
    raw = bins[signal] / (bins["end"] - bins["start"]) if signal == "reads" else bins[signal]
    for label, values, line, colour in (
        ("Before correction", raw, "--", NEUTRAL),
        ("After", bins["ratio"], "-", INK),
    ):
        means = np.bincount(stratum, values)[enough] / count[enough] / (values.mean() or 1)
        axes.plot(100 * enough / GC_STEPS, means, line, color=colour, label=label)
    low, high = axes.get_ylim()
    axes.set(title="GC bias", xlabel="GC (%)", ylabel="Relative depth", ylim=(min(low, 0.7), max(high, 1.3)))
    axes.legend(loc="lower right", bbox_to_anchor=(1, 0.97), ncols=2, borderaxespad=0, columnspacing=1)


def draw_noise(axes: Axes, noise: dict[str, float | None]) -> None:
    """Logarithms on linear axes, which draw in a fraction of the time of logarithmic ones."""
    known = sorted((float(length), sd) for length, sd in noise.items() if sd)
    if not known:
        return axes.set_axis_off()
    lengths, sds = np.log10(known).T
    axes.plot(lengths, sds[0] - (lengths - lengths[0]) / 2, "--", color=NEUTRAL, label="Independent bins")
    axes.plot(lengths, sds, "o-", color=INK, ms=3, label="Measured")
    powers = np.arange(np.ceil(lengths[0]), lengths[-1] + 0.01)
    powers = powers if len(powers) > 1 else lengths[[0, -1]]
    axes.set_xticks(powers, [length_text(10**power) for power in powers])
    low, high = axes.get_ylim()
    steps = range(1, 10) if high - low < 0.6 else [1, 2, 5] if high - low < 1.5 else [1, 3]
    ticks = [
        tick for power in range(-6, 2) for step in steps if low < np.log10(tick := step * 10.0**power) < high
    ]
    axes.set_yticks(np.log10(ticks), [f"{tick:g}" for tick in ticks])
    axes.set(title="Noise", xlabel="Length averaged over", ylabel="Standard deviation")
    axes.legend(loc="lower right", bbox_to_anchor=(1, 0.97), ncols=2, borderaxespad=0, columnspacing=1)


def landscape_figure(summary: dict[str, Any]) -> Figure | None:
    landscape = summary.get("landscape") or {}
    likelihood = np.array(landscape.get("log_likelihood") or [[None]], float)
    if min(likelihood.shape) < 2 or not np.isfinite(likelihood).any():
        return None
    figure = Figure((6.0, 3.8))
    axes = figure.add_axes((0.1, 0.13, 0.72, 0.83))
    loss = np.log10(1 + np.nanmax(likelihood) - likelihood)
    purity = 100 * np.array(landscape["purity"])
    mesh = axes.pcolormesh(purity, landscape["ploidy"], loss, cmap="cividis_r", shading="nearest")
    powers = np.arange(np.floor(np.nanmax(loss)) + 1)
    scale = figure.colorbar(
        mesh, figure.add_axes((0.84, 0.13, 0.025, 0.83)), label="Log-likelihood below the best"
    )
    scale.set_ticks(
        np.log10(1 + np.append(0, 10 ** powers[1:])), labels=["0", *(f"{10**p:,.0f}" for p in powers[1:])]
    )
    for rank, fit in enumerate(summary.get("alternatives") or [], 1):
        ring = {"boxstyle": "circle,pad=0.2", "facecolor": "white", "edgecolor": INK}
        axes.text(100 * fit["purity"], fit["ploidy"], str(rank), ha="center", va="center", size=8, bbox=ring)
    axes.set(xlabel="Tumor fraction (purity), %", ylabel="Ploidy")
    return figure


def z_score_figure(chromosomes: list[dict[str, Any]]) -> Figure:
    figure = Figure((WIDTH, 3.2))
    axes = figure.add_axes((0.065, 0.16, 0.885, 0.72))
    edges = np.arange(len(chromosomes) + 1) - 0.5
    normal, limits = (
        np.array([row.get(key) or [np.nan] * 2 for row in chromosomes]).T for key in ("z_normal", "z_limits")
    )
    if np.isfinite(limits).any():
        axes.stairs(normal[1], edges, baseline=normal[0], fill=True, color=FAINT, alpha=0.5, label="Normal")
        axes.hlines(
            limits.ravel(),
            np.tile(edges[:-1], 2),
            np.tile(edges[1:], 2),
            INK,
            "--",
            lw=0.8,
            label="Limit of a trisomy or monosomy",
        )
        axes.use_sticky_edges = False
    controls = [np.array(row.get("control_z") or [], float) for row in chromosomes]
    across = np.concatenate([index + np.linspace(-0.25, 0.25, len(z)) for index, z in enumerate(controls)])
    axes.plot(across, np.concatenate(controls), "o", color=NEUTRAL, ms=2.5, mew=0, label="Controls")
    z = np.array([row.get("z") for row in chromosomes], float)
    axes.plot(z, "D", color=INK, ms=5, label="This sample")
    flagged = [is_finding(row.get("verdict")) for row in chromosomes]
    for index in np.flatnonzero(flagged & np.isfinite(z)):
        axes.plot(index, z[index], "D", color=COLOURS["DUP" if z[index] > 0 else "DEL"], ms=7)
        axes.annotate(f"{z[index]:.1f}", (index, z[index]), (7, -3), textcoords="offset points", size=8)
    axes.set_xticks(range(len(z)), [bare_name(str(row["chrom"])) for row in chromosomes])
    axes.set(xlabel="Chromosome", ylabel="z-score", xlim=(-0.7, len(z) - 0.1))
    axes.margins(y=0.12)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=4)
    return figure
