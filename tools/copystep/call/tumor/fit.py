"""A tumor's purity and ploidy, with the odds of each rival."""

from dataclasses import dataclass
from typing import Any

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


@dataclass(frozen=True)
class Grid:
    """Trial fits. `neutral` is the ratio at two copies, and `posterior` is on the log scale."""

    purity: np.ndarray
    ploidy: np.ndarray
    neutral: np.ndarray
    posterior: np.ndarray


def fit_tumor(
    levels: Levels, common: float, purity: float | None, ploidy: float | None
) -> tuple[float, dict[str, Any]]:
    """The ratio at two copies, and the summary. `purity` and `ploidy` are held where given."""
    grid = scored_grid(levels, common, purity, ploidy)
    peaks, odds = rivals(grid)
    fits = [
        {
            "purity": float(grid.purity[peak]),
            "ploidy": round(float(grid.ploidy[peak]), 2),
            "log_likelihood": round(float(score), 2),
        }
        for peak, score in zip(peaks, odds, strict=True)
    ]
    is_close = len(fits) > 1 and odds[1] > -np.log(CLOSE_ODDS)
    # Depth alone never rules out that the whole genome has doubled.
    doubled = [fit for fit in fits if abs(fit["ploidy"] / fits[0]["ploidy"] - 2) < 0.15][:1]
    doubled = [] if levels.curves.any() else [fit for fit in doubled if fit not in fits[:MOST_FITS]]
    return float(grid.neutral[peaks[0]]), {
        "purity": fits[0]["purity"],
        "purity_interval": interval(grid) if purity is None else None,
        "ploidy": fits[0]["ploidy"],
        "purity_note": "Another fit is about as good: see the alternatives." if is_close else None,
        "alternatives": fits[: MOST_FITS - len(doubled)] + doubled,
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


def rivals(grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """The best trial of each distinct fit, likeliest first, and its log odds against the first."""
    left, peaks, masses = np.ones(len(grid.purity), bool), list[int](), list[float]()
    while left.any() and len(peaks) < 10 * MOST_FITS:
        peak = int(np.where(left, grid.posterior, -np.inf).argmax())
        near = (abs(grid.purity - grid.purity[peak]) <= SAME_PURITY) & (
            abs(grid.ploidy - grid.ploidy[peak]) <= SAME_PLOIDY
        )
        peaks.append(peak)
        masses.append(np.logaddexp.reduce(grid.posterior[left & near]))
        left &= ~near
    order = np.argsort(-np.array(masses), kind="stable")
    return np.array(peaks)[order], np.array(masses)[order] - max(masses)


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
