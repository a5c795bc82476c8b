"""Whether a sample is enough like a panel's controls to be compared with them."""

import numpy as np
import pandas as pd

from copystep.core.genome.runs import changes, contig_codes, run_means, run_sizes
from copystep.core.panels.emptied import are_too_many, emptied
from copystep.core.panels.file import Panel
from copystep.core.tables.facts import Facts
from copystep.core.tables.grids import is_tiled

FAR_NOISIER, NOISIER = 3.0**2, 1.4**2  # times the variance of a typical control
HOPELESS_SD = 0.25
STEADY_SD = 0.25
WINDOW, BETWEEN_COPIES, WIDESPREAD = 16, 0.12, 0.15


def with_likeness(
    facts: Facts,
    panel: Panel,
    usable: np.ndarray,
    observed: np.ndarray,
    expected: np.ndarray,
    variance: np.ndarray,
) -> Facts:
    """`variance` is that of the sample's ratios from bin to bin, which copy number does not raise."""
    bins, sd = panel.grid.frame[usable], panel.arrays["sd"][usable]
    observed, expected, variance = observed[usable], expected[usable], variance[usable]
    usual = sd**2 * np.maximum(panel.arrays["baseline"][usable] / expected, 1)
    noise, worst = np.nanmedian(variance / usual), panel.arrays["held_out_noise"].max(initial=0)
    if noise > max(FAR_NOISIER, worst) and np.nanmedian(variance - usual) > HOPELESS_SD**2:
        return facts.failing("UnlikePanel")
    if is_tiled(bins):
        return facts
    steady = sd < STEADY_SD
    if are_too_many(emptied(observed[steady], expected[steady], bins[steady]), steady.sum()):
        return facts.failing("UnlikePanel")
    is_noisier = worst > 0 and noise > max(NOISIER, worst)
    is_off = is_noisier and is_between_copies(bins, observed / expected, variance)
    return facts | Facts(off_panel=True) if is_off else facts


def is_between_copies(bins: pd.DataFrame, ratio: np.ndarray, variance: np.ndarray) -> bool:
    """Whether much of the sample is at no whole copy number, as when a kit baits genes otherwise."""
    first = changes(contig_codes(bins), np.arange(len(bins)) // WINDOW)
    level, sd = run_means(ratio, 1 / variance, first), np.add.reduceat(1 / variance, first) ** -0.5
    astray = np.abs(level - np.round(2 * level) / 2) > np.maximum(BETWEEN_COPIES, 2 * sd)
    return bool(np.average(astray, weights=run_sizes(first, len(bins))) > WIDESPREAD)
