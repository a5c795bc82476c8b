"""The one model of sex: which baseline for X and Y explains their depth with the likeliest changes.

Depths are in copies, with the autosomes' commonest level as 2. docs/model.md explains the priors.
"""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from copystep.core.genome.contigs import Genome
from copystep.core.genome.off_target import covers_genome
from copystep.core.genome.runs import run_sizes
from copystep.core.stats.noise import window_sums
from copystep.core.stats.steps import level_starts, window_sd
from copystep.core.tables.facts import SexName
from copystep.core.tables.places import Places
from copystep.core.tables.table import Table

SEXES: tuple[SexName, SexName] = ("female", "male")
WINDOWS = 100
SURE = 0.9
SAME_AS_CONTROL = 3.0  # log odds that a sample has its control's sex
# The relative error of a whole X's depth: as a rule, in a tumor of unknown ploidy, and on raw targets.
EVEN_BIAS, TUMOR_BIAS, CAPTURE_BIAS = 0.06, 0.2, 0.25
MIXED_SHARES = np.linspace(0.2, 0.8, 13)  # of a man's DNA among a woman's
ANEUPLOID, TUMOR_ANEUPLOID = 0.003, 0.2
MANY_STRAYS = 0.16  # the SD of a woman's Y, where reads that are placed badly were kept
UNIQUE_Y = 12_000_000  # the rest of a human Y is gaps and repeats, which may well be empty
LEAST_Y = 0.12  # below this, stray reads explain a Y better


@dataclass(frozen=True)
class Depths:
    """X as runs of one level, each with its copies, their SD and its number of windows; and all of Y."""

    x: np.ndarray
    x_sd: np.ndarray
    windows: np.ndarray
    y: float | None
    y_sd: float = 0.0
    on_targets: bool = False

    @classmethod
    def plain(cls, x: float | None, y: float | None, on_targets: bool = False) -> Depths:
        levels = np.array([] if x is None else [x])
        return cls(levels, 0 * levels, np.full(len(levels), WINDOWS), y, on_targets=on_targets)

    @property
    def usual_x(self) -> float | None:
        return float(np.median(np.repeat(self.x, self.windows))) if len(self.x) else None


def measure_sex(bins: Table, observed: np.ndarray, expected: np.ndarray) -> Depths:
    """`expected` is for two copies."""
    places = Places.of(bins)

    def windows(where: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each one's copies, and their SD, as windows of the autosomes show it."""
        width = max(where.sum() // WINDOWS, 1)
        auto = np.flatnonzero(places.autosomal)[: 2 * WINDOWS * width]
        worth, usual = (window_sums(expected[rows], width) for rows in (where, auto))
        sd = 2 * window_sd(window_sums(observed[auto], width) / usual) if len(usual) > 2 else 0.2
        scale = np.sqrt(np.median(usual) / worth) if len(usual) else np.ones(len(worth))
        return 2 * window_sums(observed[where], width) / worth, sd * scale

    depths = Depths.plain(None, None, not covers_genome(bins.frame))
    if places.x.any():
        copies, sd = windows(places.x)
        first = level_starts(copies, 1 / (sd**2 + (2 * EVEN_BIAS) ** 2))
        sizes = run_sizes(first, len(copies))
        levels = np.array([np.median(run) for run in np.split(copies, first[1:])])
        depths = replace(depths, x=levels, x_sd=np.sqrt(np.add.reduceat(sd**2, first)) / sizes, windows=sizes)
    if places.y.any():
        copies, sd = windows(places.y)
        high = np.quantile(copies, y_quantile(bins.frame[places.y]))
        y = float(min(high, np.median(copies[copies >= high / 2])))  # the middle of what is there
        depths = replace(depths, y=y, y_sd=float(np.median(sd) / np.sqrt(2 * len(sd))))
    return depths


def y_quantile(y_bins: pd.DataFrame) -> float:
    """Where Y's unique sequence ranks among its bins by depth, even if a man lacks the long arm."""
    bases = (y_bins["end"] - y_bins["start"]).sum()
    return max(0.75, 1 - UNIQUE_Y / 2 / bases) if covers_genome(y_bins) else 0.5


def as_in_mammals(sex: Any, genome: Genome) -> Any:
    """The model's male has one X, which a hen has of Z. This turns a sex into the model's, and back."""
    return SEXES[1 - SEXES.index(sex)] if sex and genome.has_z else sex


def normal_copies(sex: str | None, ploidy: int = 2) -> tuple[int, int]:
    """Of X and of Y."""
    return (ploidy - ploidy // 2, max(ploidy // 2, 1)) if sex == "male" else (ploidy, 0)


def bell(miss: np.ndarray | float, sd: np.ndarray | float) -> np.ndarray:
    return np.exp(-0.5 * np.square(miss / sd)) / (2.507 * sd)


def x_fit(depths: Depths, normal: float, bias: float, is_tumor: bool) -> np.ndarray:
    """All of X may be changed. Any run of it may differ from the rest, a long one less often than a short."""
    measured, windows = depths.x[..., None, :], depths.windows
    # X may be lost or gained in any share of the cells, though mostly in all of them.
    steps = np.linspace(-0.9 * normal, 2, 30 if is_tumor else 60)
    prior = np.append([1, 0.45, 0.35], np.diff(steps)[0] * spread(steps) * (1 if is_tumor else 0.1))
    prior[1:] *= [0, 0, *[TUMOR_ANEUPLOID] * len(steps)] if is_tumor else ANEUPLOID
    whole = normal + np.append([0, -1, 1], steps)[:, None]

    def at(copies: np.ndarray) -> np.ndarray:
        return bell(measured - copies, np.hypot(depths.x_sd, bias * np.maximum(copies, 1)))

    if is_tumor:
        changed = 0.5 / windows**0.25 * spread(measured - whole)
    else:
        changed = 0.1 * spread(measured - whole) + 0.55 * at(whole - 1) + 0.25 * at(whole + 1)
        changed = 0.1 / windows**1.5 * (changed + 0.05 * (at(whole - 2) + at(whole + 2)))
    fits = np.log(at(whole) + changed).sum(axis=-1)
    return np.logaddexp.reduce(fits[..., prior > 0] + np.log(prior[prior > 0]), axis=-1)


def spread(change: np.ndarray) -> np.ndarray:
    """The density of a change that is no whole number of copies."""
    return 1 / (1 + np.square(change / 0.6)) ** 2


def y_fit(depths: Depths, normal: float, is_tumor: bool) -> float:
    """A woman's Y has stray reads. A man's is often lost, but from all cells only in a cell line."""
    if (y := depths.y) is None:
        return 0.0
    stray = math.hypot(0.07 if depths.on_targets else 0.03, depths.y_sd / 3)
    absent = 0.9 * math.exp(-min(y / stray, 60)) / stray + 0.2 * bell(y, MANY_STRAYS)
    if not normal:
        return math.log(absent)
    sd = math.hypot(depths.y_sd, normal * (0.3 if depths.on_targets or is_tumor else 0.22))
    present = (bell(y - normal, sd) + (0.16 if is_tumor else 0.02)) * min(y / LEAST_Y, 1) ** 6
    return math.log(present + (0.03 if is_tumor else 1e-5) * absent)


def sex_fits(depths: Depths, bias: float = EVEN_BIAS, is_tumor: bool = False, ploidy: int = 2) -> np.ndarray:
    """The log likelihood of each of the SEXES."""
    bias = max(bias, TUMOR_BIAS * is_tumor)
    levels = (2 * np.array(normal_copies(sex, ploidy)) / ploidy for sex in SEXES)
    return np.array([x_fit(depths, x, bias, is_tumor) + y_fit(depths, y, is_tumor) for x, y in levels])


def likeliest(fits: np.ndarray) -> tuple[SexName, float]:
    return SEXES[fits.argmax()], float(np.exp(fits.max() - np.logaddexp(*fits)))


def sexes_together(
    libraries: Sequence[Depths], tumors: Container[int] = (), known: np.ndarray | float = 0.0
) -> np.ndarray:
    """Fits of libraries whose raw X shares one unknown bias, so that two sexes among them settle it.

    `known` is added to the fits, as a log prior.
    """
    sd = CAPTURE_BIAS if libraries[0].on_targets else EVEN_BIAS
    scores = np.linspace(-4, 4, 33)
    biases = np.exp(sd * scores)[:, None]

    def under_each_bias(one: Depths, is_tumor: bool) -> np.ndarray:
        whole = Depths.plain(one.usual_x, one.y, one.on_targets)
        fits = sex_fits(replace(whole, x=whole.x * biases), is_tumor=is_tumor)
        return fits.T + len(whole.x) * np.log(biases)  # as a density of the depth that was measured

    fits = known + np.stack(
        [under_each_bias(one, row in tumors) for row, one in enumerate(libraries)], axis=1
    )
    own = np.logaddexp.reduce(fits, axis=2, keepdims=True)
    others = own.sum(axis=1, keepdims=True) - own - scores[:, None, None] ** 2 / 2
    return np.logaddexp.reduce(fits + others, axis=0)


def is_mixed(depths: Depths) -> bool:
    """Whether X and Y lie between the sexes, as in 69,XXY, 69,XYY or the DNA of two people."""
    if (x := depths.usual_x) is None or depths.y is None or depths.windows.sum() < WINDOWS / 2:
        return False
    men = np.append(MIXED_SHARES, 4 / 3)
    mixed = bell(x - (2 - men), EVEN_BIAS * (2 - men)) * bell(depths.y - men, 0.15 * men)
    one_person = np.exp(sex_fits(Depths.plain(x, depths.y, depths.on_targets))).mean()
    return bool(ANEUPLOID * mixed.mean() * (1 - SURE) > one_person * SURE)
