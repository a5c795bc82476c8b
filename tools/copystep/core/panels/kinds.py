"""A panel with off-target bins is two panels, each fitted alone, on one grid."""

import hashlib

import numpy as np

from copystep.core.genome.off_target import (
    OFF_TARGET,
    has_both_kinds,
    interleaved,
    is_off_target,
    off_target_of,
    targets_of,
)
from copystep.core.panels.batch import BY_MEMBER
from copystep.core.panels.file import Panel

BY_BIN = ("baseline", "inflation", "sd", "gc", "patterns", "held_out", *BY_MEMBER)
# The arrays that the off-target bins have a second of, and its name.
OWN = {"held_out_noise": "off_target_noise", "waves": "off_target_waves"}
TO_NORMALIZE = ("baseline", "inflation", "sd", "gc", "patterns", "held_out_noise")


def joined(targets: Panel, off_target: Panel, members: np.ndarray) -> Panel:
    """The controls are those of the targets, of whom `members` have off-target bins too.

    A row of `patterns` holds one pattern of each kind.
    """
    grid = interleaved(targets.grid.frame, off_target.grid.frame)
    is_off, theirs = is_off_target(grid), dict(off_target.arrays)
    names = off_target.about["held_out"]
    rows = [names.index(name) if name in names else -1 for name in targets.about["held_out"]]
    unknown = np.full((1, is_off.sum()), np.nan, theirs["held_out"].dtype)
    theirs["held_out"] = np.append(theirs["held_out"], unknown, axis=0)[rows]
    theirs["held_out_noise"] = np.append(theirs["held_out_noise"], 1)[rows]
    for name in filter(theirs.__contains__, BY_MEMBER):
        theirs[name] = np.full((len(targets.arrays[name]), is_off.sum()), np.nan, theirs[name].dtype)
        theirs[name][members] = off_target.arrays[name]
    arrays = dict(targets.arrays) | {second: theirs[name] for name, second in OWN.items()}
    for name in filter(arrays.__contains__, BY_BIN):
        parts = arrays[name], theirs[name]
        arrays[name] = np.zeros((*max(part.shape[:-1] for part in parts), len(grid)), parts[0].dtype)
        for part, columns in zip(parts, (~is_off, is_off), strict=True):
            np.atleast_2d(arrays[name])[: len(np.atleast_2d(part)), columns] = part
    arrays[OFF_TARGET] = is_off
    identity = hashlib.sha256((targets.about["id"] + off_target.about["id"]).encode()).hexdigest()[:16]
    return Panel(targets.grid.holding(grid), targets.about | {"id": identity}, arrays)


def parted(panel: Panel) -> tuple[Panel, Panel | None]:
    """What normalizing needs of the targets' panel, and of the off-target bins' if there is one."""
    frame, stored = panel.grid.frame, panel.arrays
    if not has_both_kinds(frame):
        return panel, None
    is_off = is_off_target(frame)

    def arrays(columns: np.ndarray) -> dict[str, np.ndarray]:
        names = filter(stored.__contains__, TO_NORMALIZE)
        return {name: stored[name][..., columns] if name in BY_BIN else stored[name] for name in names}

    fetal = {"y_weight": stored["y_weight"]} if "y_weight" in stored else {}
    noise = {"held_out_noise": stored[OWN["held_out_noise"]]}
    return (
        Panel(panel.grid.holding(targets_of(frame)), panel.about, arrays(~is_off) | fetal),
        Panel(
            panel.grid.holding(off_target_of(frame)),
            panel.about | {"by_blocks": False},
            arrays(is_off) | noise,
        ),
    )


def noise_by_bin(panel: Panel, control: int) -> np.ndarray:
    """A held-out control's variance, relative to a typical one's."""
    noise, frame = panel.arrays["held_out_noise"][control], panel.grid.frame
    if not has_both_kinds(frame):
        return noise
    return np.where(is_off_target(frame), panel.arrays[OWN["held_out_noise"]][control], noise)
