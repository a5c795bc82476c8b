"""A batch's panel, whose controls are its samples. Each sees it without itself and its relatives."""

from collections import ChainMap
from collections.abc import Collection

import numpy as np

from copystep.core.errors import DataError
from copystep.core.panels.file import Panel
from copystep.core.panels.grid import fingerprint
from copystep.core.tables.grids import without_empty_columns
from copystep.core.tables.table import Table
from copystep.core.tables.whole_sample import raw_totals

BY_MEMBER = ("own_bias", "own_inflation")
NOISE = ("held_out_noise", "off_target_noise")
FEWEST_FAMILIES, FEWEST_UNRELATED = 3, 3
TOO_FEW = f"{FEWEST_FAMILIES} families, and {FEWEST_UNRELATED} unrelated samples for each"


def are_enough_families(families: np.ndarray) -> bool:
    """Given the number of each sample's family."""
    sizes = np.bincount(families, minlength=1)
    return bool(np.count_nonzero(sizes) >= FEWEST_FAMILIES and sizes.sum() - sizes.max() >= FEWEST_UNRELATED)


def identity(counts: Table) -> str:
    """Of counts as they were read, whatever their name."""
    frame = without_empty_columns(counts).frame
    return fingerprint(raw_totals(frame) if "reads" in frame or "depth" in frame else np.zeros(len(frame)))


def to_normalize(panel: Panel, counts: Table) -> tuple[Panel, str | None]:
    """The panel for these counts, and their name in its batch. To other samples it is an ordinary one."""
    if "members" not in panel.about:
        return panel, None
    own = identity(counts)
    for kit in (panel, *panel.other_kits):
        for row, member in enumerate(kit.about["members"]):
            if member["identity"] == own:
                return of_member(kit, row), member["sample"]
    if own in panel.about["unmatched"]:
        cause = "too few samples of the batch have its genome and targets, and were counted alike"
        raise DataError(counts.source, cause, f"run it with a panel, or in a batch with {TOO_FEW}")
    if any(member["sample"] == counts.sample for member in panel.about["members"]):
        cause = f"{panel.grid.source} has other counts of {counts.sample}, which would be its control"
        raise DataError(
            counts.source, cause, "run the batch again or, if it is another person, give --sample"
        )
    if panel.other_kits:
        cause = f"it is not of the batch of {panel.grid.source}, which has several kits"
        raise DataError(counts.source, cause, "add it to the batch, or build a panel of its own kit")
    return panel, None


def to_call(panel: Panel, member: str | None) -> Panel:
    """The controls against which the calls of a `member` are weighed."""
    for kit in (panel, *panel.other_kits):
        names = [other["sample"] for other in kit.about.get("members", ())]
        if member in names:
            return without(kit, relatives(kit, names.index(member)))
    return panel


def of_member(panel: Panel, row: int) -> Panel:
    """Its baseline is what the others predict of it, so no pattern is left to fit."""
    bias, inflation = (panel.arrays[name][row].astype(np.float64) for name in BY_MEMBER)
    own = {
        "baseline": panel.arrays["baseline"] * np.exp(bias),
        "inflation": inflation,
        "sd": panel.arrays["sd"] * np.sqrt(inflation / panel.arrays["inflation"]),
        "patterns": np.zeros((0, len(bias)), np.float32),
    }
    others = without(panel, relatives(panel, row), NOISE)
    return Panel(panel.grid, others.about, ChainMap(own, others.arrays))  # type: ignore[arg-type]


def relatives(panel: Panel, row: int) -> set[str]:
    members = panel.about["members"]
    return {member["sample"] for member in members if member["family"] == members[row]["family"]}


def without(panel: Panel, names: Collection[str], arrays: tuple[str, ...] = ("held_out", *NOISE)) -> Panel:
    """The named controls leave the lists, and these `arrays` of the held-out."""
    kept = [row for row, name in enumerate(panel.about["held_out"]) if name not in names]
    about = {
        "held_out": [panel.about["held_out"][row] for row in kept],
        "controls": [control for control in panel.about["controls"] if control["sample"] not in names],
    }
    cut = {name: panel.arrays[name][kept] for name in arrays if name in panel.arrays}
    return Panel(panel.grid, panel.about | about, ChainMap(cut, panel.arrays))  # type: ignore[arg-type]
