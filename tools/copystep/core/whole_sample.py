"""The raw depth of the whole sample, noted before regions or a control hide part of it.

Without it, a region that is lost or gained from end to end would be taken for the normal level.
"""

import numpy as np
import pandas as pd

from copystep.core.genome import Genome, bare_name
from copystep.core.tables import MAX_POSITION, genome_positions

WINDOW = 100_000
LEAST_COVERED = 0.7  # of the autosomal windows; a file with less is itself only a slice


def raw_totals(frame: pd.DataFrame) -> np.ndarray:
    if "reads" not in frame:
        return (frame["depth"] * (frame["end"] - frame["start"])).fillna(0).to_numpy()
    return (frame["reads"] + frame.get("ambiguous", 0)).fillna(0).to_numpy(np.float64)


def whole_sample_notes(frame: pd.DataFrame, genome: Genome) -> dict[str, str]:
    """`whole.per_mb` is the usual autosomal total in a megabase; `whole.X` and `whole.Y` are copies."""
    window = genome_positions(frame, "start") // WINDOW
    first = np.flatnonzero(np.diff(window, prepend=-1))
    rate = np.add.reduceat(raw_totals(frame), first) / np.add.reduceat(
        (frame["end"] - frame["start"]).to_numpy(), first
    )
    contig = genome_positions(frame.iloc[first], "start") // MAX_POSITION
    autosomal = rate[genome.autosomal()[contig]]
    if not len(autosomal) or np.mean(autosomal > 0) < LEAST_COVERED:
        return {}
    usual = float(np.median(autosomal[autosomal > 0]))
    notes = {"whole.per_mb": f"{usual * 1e6:.6g}"}
    # Over half of the human Y is a gap.
    for name, quantile in (("X", 0.5), ("Y", 0.75)):
        rates = rate[np.array([bare_name(other) == name for other in genome.lengths])[contig]]
        if len(rates):
            notes[f"whole.{name}"] = f"{2 * np.quantile(rates, quantile) / usual:.3f}"
    return notes


def region_notes(frame: pd.DataFrame, genome: Genome) -> dict[str, str]:
    """The same, for a table that is about to be cut to regions."""
    notes = whole_sample_notes(frame, genome)
    return notes | {"whole.cut": "true"} if notes else {}
