"""A tumor's total and minor copies along the genome."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from copystep.plot.figures import style
from copystep.plot.shown.axis import Axis
from copystep.plot.shown.wording import state_text

FEWEST_SHOWN, MOST_SHOWN = 4, 9
APART = 0.09  # copies, so that the two lines do not hide each other at zero
COLOURS = style.STATE_COLOURS | {"neutral": style.NEUTRAL}


def copies_figure(rows: pd.DataFrame, ploidy: float | None, axis: Axis, width: float) -> Figure:
    figure, tracks = style.stacked(axis, width, {"copies": 2.1}, "")
    track, rows = tracks["copies"], axis.place(rows)
    top = int(np.clip(rows["copy_number"].max(), FEWEST_SHOWN, MOST_SHOWN))
    rows = rows.assign(height=rows["copy_number"].clip(upper=top + 0.6) + APART)
    for state, colour in COLOURS.items():
        own = rows[rows["state"] == state]
        for is_subclonal, part in own.groupby(own["cell_fraction"] < 1):
            track.hlines(part["height"], part["left"], part["right"], colour, lw=1.5 if is_subclonal else 4)
        track.plot([], color=colour, lw=4, label=state_text(state))
        if marker := {"amplification": style.MARKERS["DUP"], "homozygous_deletion": style.MARKERS["DEL"]}.get(
            state
        ):
            track.plot((own["left"] + own["right"]) / 2, own["height"], marker, color=colour, ms=5)
    known = rows.dropna(subset="minor")
    minor = known["minor"].clip(upper=top) - APART
    track.hlines(minor, known["left"], known["right"], style.INK, lw=1.3, label="Minor copies")
    if ploidy:
        track.axhline(ploidy, color=style.INK, lw=0.6, ls=":", label="Ploidy")
    track.set(ylim=(-0.5, top + 1), yticks=range(top + 1), ylabel="Copies")
    track.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=len(COLOURS) + 2, borderaxespad=0.2)
    style.divide_contigs(track, axis)
    return figure
