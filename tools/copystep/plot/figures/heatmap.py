"""A cohort's heatmap, and how often each place is gained or lost."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from copystep.core.annotation.describe import strongest, strongest_call
from copystep.core.genome.intervals import mean_over, merge, overlap_pairs
from copystep.plot.figures import style
from copystep.plot.shown.axis import Axis
from copystep.plot.shown.cohort import Cohort
from copystep.plot.shown.levels import LOG2_THRESHOLD, changes, relative_profile
from copystep.plot.shown.members import Member, goes_by_state
from copystep.plot.shown.wording import counted, shortened, state_text

COLUMNS_PER_INCH = 60
ROW_INCHES, THINNEST_ROW, PAGE_INCHES, TALLEST_MAP = 0.14, 0.021, 11.0, 100.0
LIMITS, PRENATAL_LIMITS = (
    (0.25, 0.5),
    (0.1, 0.25, 0.5),
)  # of the colours: a fetal trisomy has a log2 near 0.07
NO_DATA = "#e9ebee"
SCALE = LinearSegmentedColormap.from_list(
    "depth", [style.COLOURS["DEL"], "white", style.COLOURS["DUP"]]
).with_extremes(bad=NO_DATA)
STATE_SCALE = ListedColormap(list(style.STATE_COLOURS.values())).with_extremes(bad=NO_DATA)


def counted_members(members: list[Member]) -> list[Member]:
    """Those in which a change could have been seen."""
    if goes_by_state(members):
        return [member for member in members if member.states is not None and len(member.states)]
    return [member for member in members if not member.failed]


def title_of(members: list[Member], axis: Axis) -> str:
    failed, shown = sum(member.failed for member in members), len(counted_members(members))
    left_out = {"failed quality control": failed, "with no purity": len(members) - failed - shown}
    others = [f"{count} more {words}" for words, count in left_out.items() if count]
    return "  ·  ".join(filter(None, [counted(shown, "sample"), *others, axis.title]))


def frequency_figure(cohort: Cohort, axis: Axis, width: float) -> Figure:
    members = cohort.members
    figure, tracks = style.stacked(axis, width, {"frequency": 2.4}, title_of(members, axis))
    draw_frequencies(tracks["frequency"], members, axis, width)
    return figure


def heatmap_figure(cohort: Cohort, axis: Axis, width: float) -> Figure:
    members = cohort.side_by_side
    labels = ((shortened(member.name, 28), shortened(cohort.role_of(member.name), 20)) for member in members)
    names = [" · ".join(filter(None, parts)) for parts in labels]
    left = max(style.LEFT, 0.25 + 0.85 * style.LETTER_WIDTH * max(map(len, names)))
    tall = float(np.clip(ROW_INCHES * len(members), 1.2, PAGE_INCHES))
    tall = min(max(tall, THINNEST_ROW * len(members)), TALLEST_MAP)
    figure, tracks = style.stacked(
        axis, width, {"frequency": 1.3, "map": tall}, title_of(members, axis), left
    )
    draw_frequencies(tracks["frequency"], members, axis, width)
    columns = axis.columns(int(COLUMNS_PER_INCH * (width - left - style.RIGHT)))
    even = (np.arange(2 * len(columns)) + 0.5) * axis.length / (2 * len(columns))
    rows_of = state_rows if (by_state := goes_by_state(members)) else heatmap_rows
    cells = np.vstack([rows_of(member, columns) for member in members])
    cells = cells[:, np.searchsorted(columns["right"], even)]
    track = tracks["map"]
    limits = PRENATAL_LIMITS if all(member.is_prenatal for member in members) else LIMITS
    colours = state_key(figure, track) if by_state else depth_key(figure, track, cells, limits)
    extent = (0, axis.length, len(members) - 0.5, -0.5)
    track.imshow(colours.to_rgba(cells, bytes=True), aspect="auto", extent=extent, interpolation="nearest")
    step = int(np.ceil(0.11 * len(members) / tall))
    track.set_yticks(range(0, len(members), step), names[::step], size=7)
    track.tick_params("y", length=2 * (step > 1))
    style.divide_contigs(track, axis, style.NEUTRAL, zorder=2)
    mark_families(track, cohort, axis)
    return figure


def mark_families(track: Axes, cohort: Cohort, axis: Axis) -> None:
    """A line under each family, and a ring around each de novo variant."""
    if not cohort.families:
        return
    ends = np.cumsum([len(family.roles) for family in cohort.families])
    track.hlines(ends - 0.5, 0, axis.length, style.INK, linewidth=0.6)
    middles = [
        (middle, row)
        for row, member in enumerate(cohort.side_by_side)
        if (new := cohort.de_novo(member.name)) is not None
        for middle in axis.place(new)[["left", "right"]].mean(axis="columns")
    ]
    if middles:
        x, y = zip(*middles, strict=True)
        track.plot(x, y, "o", mfc="none", c=style.INK, ms=7, label="De novo", scalex=False, scaley=False)
        track.figure.legend(handles=track.lines[-1:], loc="lower right", borderaxespad=0.3)


def state_key(figure: Figure, track: Axes) -> ScalarMappable:
    patches = [
        Patch(facecolor=colour, edgecolor=style.NEUTRAL, lw=0.5, label=state_text(state))
        for state, colour in style.STATE_COLOURS.items()
    ]
    corner = (track.get_position().x1, 0)
    figure.legend(
        handles=patches,
        loc="lower right",
        bbox_to_anchor=corner,
        ncols=5,
        borderaxespad=0,
        columnspacing=0.8,
        handlelength=1,
    )
    return ScalarMappable(Normalize(-2.5, 2.5), STATE_SCALE)


def depth_key(figure: Figure, track: Axes, cells: np.ndarray, limits: tuple[float, ...]) -> ScalarMappable:
    spread = np.nanquantile(np.abs(cells), 0.99) if np.isfinite(cells).any() else 1
    limit = next((limit for limit in limits if spread < limit), 1.0)
    colours = ScalarMappable(Normalize(-limit, limit), SCALE)
    top, (width, height) = track.get_position().y1, figure.get_size_inches()
    bar = figure.add_axes(
        (1 - (style.RIGHT - 0.08) / width, top - 1.15 / height, 0.09 / width, 0.95 / height)
    )
    figure.colorbar(colours, bar, ticks=[-limit, 0, limit], format="%g")
    bar.tick_params(labelsize=7, length=2)
    bar.set_title("log2", size=8)
    return colours


def state_rows(member: Member, columns: pd.DataFrame) -> np.ndarray:
    """As `heatmap_rows`. A tumor with no purity has no states, so it shows only its calls."""
    rows = member.states
    if rows is None or rows.empty:
        calls = changes(member)
        rows = calls.assign(change=calls["type"].map({"DEL": -1.0, "DUP": 1.0})).dropna(subset="change")
    column, row, shared = overlap_pairs(columns, rows)
    change = rows["change"].to_numpy(float)[row]
    is_short = (rows["end"] - rows["start"]).to_numpy()[row] < (columns["end"] - columns["start"]).max()
    broad, focal = (
        np.append(change, np.nan)[strongest(column, rank, len(columns))]
        for rank in (shared, is_short * abs(change) + shared / (1 + shared.max(initial=0)))
    )
    return np.array([broad, focal, broad])


def heatmap_rows(member: Member, columns: pd.DataFrame) -> np.ndarray:
    """Three rows of cells. The middle one shows calls too short to move a column's mean."""
    profile = relative_profile(member)
    mean = mean_over(columns, profile, "log2")
    events = changes(member).dropna(subset="log2")
    if member.calls is not None:
        events = events.assign(log2=events["log2"] - np.log2(member.normal_share(events).clip(min=0.5)))
    focal = np.append(events["log2"].to_numpy(), np.nan)[strongest_call(columns, events)]
    return np.array([mean, np.where(np.abs(focal) > np.abs(np.nan_to_num(mean)), focal, mean), mean])


def peak_counts(spans: pd.DataFrame, columns: pd.DataFrame) -> np.ndarray:
    """For each column, the most spans that cover any one of its bases."""
    starts, ends = np.sort(spans["left"]), np.sort(spans["right"])
    places = np.union1d(starts, columns["left"])
    depth = np.searchsorted(starts, places, "right") - np.searchsorted(ends, places, "right")
    return np.maximum.reduceat(depth, np.searchsorted(places, columns["left"]))


def draw_frequencies(track: Axes, members: list[Member], axis: Axis, width: float) -> None:
    columns = axis.columns(int(COLUMNS_PER_INCH * width))
    edges, highest = np.append(columns["left"], axis.length), 0.0
    by_state = goes_by_state(members)
    states = pd.concat([member.states for member in members]) if by_state else None  # one's never overlap
    events = [] if by_state else [changes(member) for member in members]
    for kind, sign, label in (("DUP", 1, "Gain"), ("DEL", -1, "Loss")):
        if states is None:
            spans = pd.concat([merge(frame[frame["type"] == kind]) for frame in events])
        else:
            spans = states[sign * states["change"] > 0]
        percent = 100 * peak_counts(axis.place(spans), columns) / max(len(counted_members(members)), 1)
        if by_state:
            label += " against ploidy"
        elif members[0].calls is None:
            label += f" (log2 {'>' if sign > 0 else '< −'}{LOG2_THRESHOLD})"
        track.stairs(sign * percent, edges, fill=True, color=style.COLOURS[kind], label=label)
        highest = max(highest, percent.max())
    top = next(limit for limit in (10, 20, 50, 100) if highest <= limit)
    track.set_yticks(np.linspace(-top, top, 5), [f"{abs(tick):g}" for tick in np.linspace(-top, top, 5)])
    track.set(ylim=(-1.04 * top, 1.04 * top), ylabel="Samples (%)")
    track.axhline(0, color=style.INK, lw=0.5)
    track.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0.2)
    style.divide_contigs(track, axis)
