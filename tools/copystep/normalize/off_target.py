"""Normalizes a capture library's targets and its off-target bins apart, and brings them to one level."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.off_target import has_both_kinds, interleaved, off_target_of, targets_of
from copystep.core.genome.positions import genome_positions
from copystep.core.genome.runs import changes, run_means, usable_bins
from copystep.core.panels.file import Panel
from copystep.core.panels.kinds import parted
from copystep.core.runtime.log import note
from copystep.core.stats.noise import LN2, LOWEST_RATIO, MAD_TO_SD
from copystep.core.tables.facts import Facts
from copystep.core.tables.faults import OF_WHOLE_LIBRARY
from copystep.core.tables.table import Table

WINDOW = 2_000_000
SPIKE_Z = 4.0
MEASURED = ["log2", "expected", "corrected_depth", "ratio", "panel_sd", "zscore"]
LEAST_SCATTER, SHIFT_Z = 0.1, 3.0  # in log2, between a window's targets and its off-target bins

type Against = Table | Panel | None


def by_kind(counts: Table, against: Against, normalize: Callable[[Table, Against], Table]) -> Table:
    """Off-target bins that cannot be used are left out. Only what they show of a control fails the sample."""
    if isinstance(against, Panel) and not has_both_kinds(against.grid.frame) and holds_both(against, counts):
        return normalize(counts, against)
    targets, between = kinds_of(counts)
    for_targets, for_between = parted(against) if isinstance(against, Panel) else kinds_of(against)
    assert targets is not None
    if between is None:
        return normalize(targets, for_targets)
    wide, unfit = off_target_ratios(between, against, for_between, normalize)
    if wide:  # the targets may be too few to show them
        targets = targets.knowing(targets.facts.failing(*OF_WHOLE_LIBRARY & {*(wide.facts.faults or ())}))
    if unfit or not wide:
        note(f"{counts.sample}: its off-target bins are left out: {unfit}")
        return normalize(targets, for_targets)
    # All of X and Y tell the sex better than a few targets do.
    facts = wide.facts
    sex = Facts(whole_x=facts.whole_x, whole_y=facts.whole_y, control_sex=facts.control_sex)
    ratios = normalize(targets.knowing(sex), for_targets).knowing(sex)
    genome = ratios.genome.joined(wide.genome)
    on, off = ratios.on(genome), without_spikes(wide.on(genome).frame)
    return on.holding(interleaved(rescaled(on.frame, level_among(on.frame, off)), off))


def off_target_ratios(
    counts: Table, against: Against, for_them: Against, normalize: Callable[[Table, Against], Table]
) -> tuple[Table | None, str | None]:
    """Their ratios, if they have any, and why they cannot be used, if so."""
    if against and not for_them:
        return None, f"the {'panel' if isinstance(against, Panel) else 'control'} has none"
    try:
        ratios = normalize(counts, for_them)
    except DataError as error:
        return None, error.cause
    faults = [fault for fault in ratios.facts.faults or () if fault not in (counts.facts.faults or ())]
    return ratios, f"they fail the check {faults[0]}" if faults else None


def kinds_of(counts: Table | None) -> tuple[Table | None, Table | None]:
    if counts is None or not has_both_kinds(counts.frame):
        return counts, None
    return counts.holding(targets_of(counts.frame)), counts.holding(off_target_of(counts.frame))


def holds_both(panel: Panel, counts: Table) -> bool:
    """Whether the panel has the sample's off-target bins, though it does not tell the kinds apart."""
    theirs, own = (
        genome_positions(frame, "start") for frame in (panel.grid.frame, off_target_of(counts.frame))
    )
    return bool(len(own) and np.isin(own, theirs).mean() > 0.5)


def without_spikes(ratios: pd.DataFrame) -> pd.DataFrame:
    """Masks lone high bins. One stray bait, or a trace of another kit, outweighs a wide bin's other reads."""
    usable = ratios[ratios["weight"] > 0]
    root = np.sqrt(usable["ratio"])  # which gives every copy number the same noise
    rise = 2 * (root - np.fmax(root.shift(1), root.shift(-1))) * np.sqrt(usable["weight"]) / LN2
    spikes, ratios = usable.index[rise > SPIKE_Z], ratios.copy()
    ratios.loc[spikes, ratios.columns.intersection(MEASURED)] = np.nan
    ratios.loc[spikes, ["weight", "mask"]] = 0, "spike"
    return ratios


def level_among(targets: pd.DataFrame, off_target: pd.DataFrame) -> float:
    """The targets' ratio to the bins around them, or 1 if they may well be level.

    Each kind has its own commonest copy number at 1, and a tumor's genes need not share the genome's.
    """

    def by_window(ratios: pd.DataFrame) -> pd.Series:
        bins = usable_bins(ratios)
        window = genome_positions(bins, "start") // WINDOW
        first = changes(window)
        means = run_means(bins["ratio"].to_numpy(), bins["weight"].to_numpy(), first)
        return pd.Series(np.log2(np.maximum(means, LOWEST_RATIO)), window[first])

    apart = (by_window(targets) - by_window(off_target)).dropna().to_numpy()
    if not len(apart):
        return 1.0
    shift = np.median(apart)
    scatter = max(MAD_TO_SD * np.median(abs(apart - shift)), LEAST_SCATTER)
    return float(2**shift) if abs(shift) > SHIFT_Z * scatter / np.sqrt(len(apart)) else 1.0


def rescaled(ratios: pd.DataFrame, level: float) -> pd.DataFrame:
    """With `level` as the ratio 1."""
    ratios = ratios.assign(
        log2=ratios["log2"] - np.log2(level),
        weight=ratios["weight"] * level,
        expected=ratios["expected"] * level,
        ratio=ratios["ratio"] / level,
    )
    if "zscore" in ratios:
        ratios["zscore"] = (ratios["ratio"] - 1) * np.sqrt(ratios["weight"]) / LN2
    return ratios
