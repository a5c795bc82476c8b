"""Learns from pregnant controls how Y tells the sex and the fraction of a fetus."""

import dataclasses
from collections.abc import Callable

import numpy as np

from copystep.core.panels.fetus import FetalModel, y_level
from copystep.core.stats.noise import MAD_TO_SD

FEWEST_FEMALES, FEWEST_MALES = 4, 3
FETAL_LEVEL, STRAY_LEVEL = 0.01, 0.005  # of an autosomal bin
SCATTERS = (0.0, 0.05)
NO_FETAL_Y = 3e-4  # below what a male fetus at 1% would give


def learn_y(
    counts: np.ndarray, typical: np.ndarray, good: np.ndarray
) -> tuple[FetalModel, np.ndarray, np.ndarray]:
    """The model, the weight of each bin of Y, and each control's level with its SD.

    Reads of the mother that are placed wrongly gather in certain bins, which then count for little.
    A first pass finds the controls with a female fetus, who show those bins best.
    """
    shares = np.nan_to_num(counts) / typical[:, None]

    def measure(
        members: np.ndarray, weigh: Callable[[np.ndarray], np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        total, count = shares[members].sum(axis=0), members.sum()
        # A control must not weigh its own reads.
        usual = np.where(members[:, None] & (count > 1), (total - shares) / max(count - 1, 1), total / count)
        levels = [y_level(*control) for control in zip(counts, typical, weigh(usual), strict=True)]
        return weigh(total / count), np.array(levels)

    weight, levels = measure(good, lambda usual: 1 / (1 + usual / FETAL_LEVEL))
    model = find_background(levels[good])
    female = good & np.array([model.sex(*level) == "female" for level in levels])
    if female.sum() < FEWEST_FEMALES:
        return model, weight, levels
    weight, levels = measure(female, lambda usual: 1 / (1 + usual / STRAY_LEVEL) ** 2)
    level, sd = levels[female].T
    centre = float(np.median(level))
    scatter = np.sqrt(max((MAD_TO_SD * np.median(np.abs(level - centre))) ** 2 - np.median(sd) ** 2, 0))
    return FetalModel(centre, True, scatter=float(scatter)), weight, levels


def find_background(levels: np.ndarray) -> FetalModel:
    """Female fetuses form a tight cluster at the lowest level, with a gap above it. Males vary."""
    level = levels[:, 0]
    lowest = float(np.quantile(level, 0.1, method="lower"))
    for relative_scatter in SCATTERS:
        centre, sd = lowest, np.hypot(levels[:, 1], relative_scatter * lowest)
        for _ in range(5):
            members = np.abs(level - centre) <= 3 * sd
            centre = float(level[members].mean()) if members.any() else centre
        just_above = ((level - centre) > 3 * sd) & ((level - centre) < 6 * sd)
        stands_apart = members.sum() >= max(FEWEST_FEMALES, len(level) / 5, 3 * just_above.sum())
        if stands_apart and np.std((level[members] - centre) / sd[members]) < 1.5:
            return FetalModel(centre, True, scatter=relative_scatter * lowest)
    return FetalModel(lowest, lowest < NO_FETAL_Y, scatter=SCATTERS[-1] * lowest)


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
