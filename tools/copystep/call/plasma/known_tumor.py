"""How much of one known tumor a sample holds: the regression of its windows on that tumor's copy numbers."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from copystep.call.plasma.any_tumor import TUMOR_PRIOR
from copystep.call.plasma.healthy import Healthy
from copystep.core.genome.intervals import mean_over

MOST_COPIES = 8  # an amplicon's copies vary from cell to cell, and would outweigh all the rest
OTHER_CHANGES = 0.01  # the prior chance of changes that the profile lacks
ODD_Z = 4.0


class Match(NamedTuple):
    """`p_value` is the chance that a sample without this tumor matches as well. `rest` is what remains."""

    fraction: float
    interval: tuple[float, float]
    ploidy: float
    p_value: float
    rest: Healthy


def copies_in_bins(profile: pd.DataFrame, bins: pd.DataFrame) -> np.ndarray:
    copies = mean_over(bins, profile, "copy_number")
    return np.where(copies <= MOST_COPIES, copies, np.nan)


def match(healthy: Healthy) -> Match:
    windows = healthy.windows
    ploidy = float(np.average(windows.copies, weights=1 / windows.variance))
    signal = windows.copies - ploidy
    step, variance = (values[:, 0] for values in healthy.regress(signal[None]))
    sd = np.sqrt(variance)
    chance = np.logaddexp(healthy.log_prior, TUMOR_PRIOR + np.log(OTHER_CHANGES))
    chance += healthy.log_likelihood + step**2 / variance / 2 + np.log(sd)
    chance = np.exp(chance - np.logaddexp.reduce(chance))
    best, reach = chance @ step, 6 * chance @ sd
    # No sample holds less than none, so one that falls short of that still gets a limit above it.
    trials = np.linspace(max(best - reach, 0), max(best, 0) + reach, 400)
    density = np.logaddexp.reduce(
        np.log(chance / sd + 1e-300) - np.square((trials[:, None] - step) / sd) / 2, axis=1
    )
    below = np.cumsum(np.exp(density - density.max()))
    steps = np.clip([best, *np.interp([0.025, 0.975], below / below[-1], trials)], 0, 1 / max(ploidy, 1))
    fraction, low, high = (2 * steps / (1 - steps * (ploidy - 2))).tolist()
    p_value = chance @ [math.erfc(z / math.sqrt(2)) / 2 for z in step / sd]
    return Match(fraction, (low, high), ploidy, float(p_value), healthy.without(best * signal))


def odd_contig(rest: Healthy) -> int | None:
    """The one that stands far from what a match leaves, if any does."""
    contigs = np.unique(rest.windows.contig)
    size, variance = rest.regress(rest.windows.contig == contigs[:, None])
    z = abs(size / np.sqrt(variance))[rest.log_prior.argmax()]
    return int(contigs[z.argmax()]) if z.max() > ODD_Z else None
