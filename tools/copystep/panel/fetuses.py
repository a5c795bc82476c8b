"""Learns from pregnant controls how Y tells the sex and the fraction of a fetus."""

import dataclasses

import numpy as np

from copystep.core.panel_fetus import FetalModel

FEWEST_FEMALES, FEWEST_MALES = 4, 3
NO_FETAL_Y = 5e-4  # below what a male fetus at 1% would give


def find_background(levels: np.ndarray) -> FetalModel:
    """Female fetuses form a tight cluster at the lowest level, with a gap above it. Males vary."""
    level, sd = levels.T
    centre = float(np.quantile(level, 0.1, method="lower"))
    for _ in range(5):
        members = np.abs(level - centre) <= 3 * sd
        centre = float(level[members].mean()) if members.any() else centre
    just_above = ((level - centre) > 3 * sd) & ((level - centre) < 7 * sd)
    stands_apart = members.sum() >= max(FEWEST_FEMALES, len(level) / 5, 3 * just_above.sum())
    tight = stands_apart and np.std((level[members] - centre) / sd[members]) < 1.5
    return FetalModel(centre, bool(tight or centre < NO_FETAL_Y))


def calibrated(model: FetalModel, levels: np.ndarray, x: np.ndarray) -> FetalModel:
    """A male fetus lowers X by half of its fraction. `x` is each control's ratio there."""
    known = x > 0
    levels, x = levels[known], x[known]
    male = np.array([model.sex(*level) == "male" for level in levels], bool)
    if not model.sure or male.sum() < FEWEST_MALES or male.all():
        return model
    female_x = float(np.median(x[~male]))
    slope = float(np.median(2 * (1 - x[male] / female_x) / (levels[male, 0] - model.background)))
    return dataclasses.replace(model, slope=slope, x_ratio=female_x) if slope > 0 else model
