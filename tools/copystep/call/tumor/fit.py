"""A tumor's purity and ploidy, with the odds of each rival."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from copystep.call.tumor.levels import Levels
from copystep.call.tumor.likelihood import log_likelihoods

PURITIES = np.append(np.arange(4, 20) / 200, np.arange(10, 101) / 100)
CELL_LINES = 0.04  # the prior chance of a purity of exactly 1
COMMON_COPIES = np.arange(1, 8)
# The commonest level is at a whole number of copies, give or take these shares of its ratio.
OFFSETS = np.array([-0.07, -0.045, -0.025, -0.012, -0.005, 0, 0.005, 0.012, 0.025, 0.045, 0.07])
LOWEST_PLOIDY, HIGHEST_PLOIDY = 0.95, 8
AMPLIFIED = 3.0
SAME_PURITY, SAME_PLOIDY, MOST_FITS = 0.07, 0.3, 6
CLOSE_ODDS = 50


class Rival(NamedTuple):
    """The best of some trials that amount to one fit, and the log posterior of them all."""

    trial: int
    mass: float


@dataclass(frozen=True)
class Grid:
    """Trial fits. `neutral` is the ratio at two copies, and `posterior` is on the log scale."""

    purity: np.ndarray
    ploidy: np.ndarray
    neutral: np.ndarray
    posterior: np.ndarray

    def near(self, purity: float, ploidy: float) -> np.ndarray:
        return (abs(self.purity - purity) <= SAME_PURITY) & (abs(self.ploidy - ploidy) <= SAME_PLOIDY)

    def best(self, trials: np.ndarray) -> int:
        return int(np.where(trials, self.posterior, -np.inf).argmax())

    def rival(self, trials: np.ndarray) -> Rival:
        return Rival(self.best(trials), float(np.logaddexp.reduce(self.posterior[trials])))


def fit_tumor(
    levels: Levels, common: float, purity: float | None, ploidy: float | None
) -> tuple[float, dict[str, Any]]:
    """The ratio at two copies, and the summary. `purity` and `ploidy` are held where given."""
    grid = scored_grid(levels, common, purity, ploidy)
    listed = rivals(grid)[:MOST_FITS]
    best = listed[0]
    is_close = len(listed) > 1 and best.mass - listed[1].mass < np.log(CLOSE_ODDS)
    # Depth alone never rules out that the whole genome has doubled, which leaves every ratio as it is.
    share = grid.purity[best.trial]
    doubled = grid.near(share / (2 - share), 2 * grid.ploidy[best.trial])
    if not levels.curves.any() and doubled.any() and not any(doubled[rival.trial] for rival in listed):
        listed[MOST_FITS - 1 :] = [grid.rival(doubled)]
        listed[1:] = sorted(listed[1:], key=lambda rival: -rival.mass)
    fits = [
        {
            "purity": float(grid.purity[trial]),
            "ploidy": round(float(grid.ploidy[trial]), 2),
            "log_likelihood": round(mass - best.mass, 2),
        }
        for trial, mass in listed
    ]
    return float(grid.neutral[best.trial]), {
        "purity": fits[0]["purity"],
        "purity_interval": interval(grid) if purity is None else None,
        "ploidy": fits[0]["ploidy"],
        "purity_note": "Another fit is about as good: see the alternatives." if is_close else None,
        "alternatives": fits,
        "landscape": landscape(grid),
    }


def scored_grid(levels: Levels, common: float, purity: float | None, ploidy: float | None) -> Grid:
    # An amplification would raise the mean, and so push every other level down a copy.
    mean = np.average(
        np.where(levels.ratio > AMPLIFIED * common, common, levels.ratio), weights=levels.length
    )
    purities, prior = np.array([purity]), np.ones(1)
    if purity is None:
        purities, prior = PURITIES, np.gradient(PURITIES) + CELL_LINES * (PURITIES == 1)
    share, copies, offset = np.meshgrid(purities, COMMON_COPIES, OFFSETS, indexing="ij")
    prior = prior[:, None, None] * np.gradient(OFFSETS) * np.ones(share.shape)
    if ploidy is None:
        neutral = 2 * common * (1 + offset) / (share * copies + 2 * (1 - share))
        ploidies = 2 + 2 * (mean / neutral - 1) / share
        is_tried = abs(offset) * common <= neutral * share / 4  # further off, it is another number of copies
        is_tried &= (ploidies > LOWEST_PLOIDY) & (ploidies < HIGHEST_PLOIDY)
    else:
        neutral, ploidies = (
            2 * mean * (1 + offset / 4) / (share * ploidy + 2 * (1 - share)),
            0 * share + ploidy,
        )
        is_tried = copies == 1
    share, ploidies, neutral, prior = (values[is_tried] for values in (share, ploidies, neutral, prior))
    posterior = log_likelihoods(levels, common, share, neutral) + np.log(prior)
    return Grid(share, ploidies, neutral, posterior - np.logaddexp.reduce(posterior))


def rivals(grid: Grid) -> list[Rival]:
    """The distinct fits, likeliest first."""
    left, found = np.ones(len(grid.purity), bool), list[Rival]()
    while left.any() and len(found) < 10 * MOST_FITS:
        peak = grid.best(left)
        near = grid.near(grid.purity[peak], grid.ploidy[peak])
        found.append(grid.rival(left & near))
        left &= ~near
    return sorted(found, key=lambda rival: -rival.mass)


def interval(grid: Grid) -> list[float]:
    """It holds 95% of the posterior, over all the rivals."""
    below = np.cumsum(np.exp(grid.posterior))
    low, high = grid.purity[np.searchsorted(below, [0.025, 0.975])]
    return [round(float(low) - 0.005, 3), round(min(float(high) + 0.005, 1), 3)]


def landscape(grid: Grid) -> dict[str, list[Any]]:
    """The best score near each point of a grid that is small enough for the summary."""
    purities, ploidies = (
        np.unique(values) if np.ptp(values) == 0 else axis
        for values, axis in ((grid.purity, np.arange(1, 51) / 50), (grid.ploidy, np.arange(4, 25) / 4))
    )
    rows, columns = (
        abs(values[:, None] - axis).argmin(axis=1)
        for values, axis in ((grid.ploidy, ploidies), (grid.purity, purities))
    )
    scores = grid.posterior - grid.posterior.max()
    best = np.full((len(ploidies), len(purities)), scores.min())
    np.maximum.at(best, (rows, columns), scores)
    return {
        "purity": purities.tolist(),
        "ploidy": ploidies.tolist(),
        "log_likelihood": best.round(1).tolist(),
    }
