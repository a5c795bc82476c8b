"""The shifting level model (SLM) and its form for sparse targets (HSLM)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from copystep.core.genome import runs
from copystep.core.genome.positions import contig_slices
from copystep.core.runtime.jit import kernel
from copystep.core.runtime.threads import map_threads
from copystep.core.stats.noise import LOWEST_VARIANCE, MAD_TO_SD, clipped_variance
from copystep.core.tables.table import Table
from copystep.segment.slm.options import SlmOptions

LOWEST_LEVEL, HIGHEST_LEVEL = -5.0, 8.0
LOWEST_LOG_PRIOR = -20.0
FEWEST_BLOCKS, LONGEST_BLOCK = 50, 100


@dataclass(frozen=True)
class CentredProfile:
    """One sample's log2 ratios about its commonest level, and their variance."""

    values: np.ndarray
    variance: float

    @classmethod
    def of(cls, log2: np.ndarray) -> CentredProfile:
        known = log2[np.isfinite(log2)]
        # The medians of blocks are so precise that gains and losses barely move their median.
        size = int(np.clip(len(known) // FEWEST_BLOCKS, 1, LONGEST_BLOCK))
        centre = np.median(np.median(known[: len(known) // size * size].reshape(-1, size), axis=1))
        spread = (MAD_TO_SD * np.median(np.abs(known - centre))) ** 2
        # The MAD takes aneuploidy for noise, and is 0 when most counts tie. Steps suffer from neither.
        steps = clipped_variance(np.diff(known)) / 2
        variance = max(float(np.clip(spread, steps / 2, steps * 2)), LOWEST_VARIANCE)
        return cls(np.clip(log2 - centre, LOWEST_LEVEL, HIGHEST_LEVEL), variance)


def segment(ratios: Table, *, options: SlmOptions) -> pd.DataFrame:
    bins = runs.usable_bins(ratios.frame)
    return level_segments(bins, np.full(len(bins), options.slm_eta), options)


def segment_sparse(ratios: Table, *, options: SlmOptions) -> pd.DataFrame:
    bins = runs.usable_bins(ratios.frame)
    middle = (bins["start"] + bins["end"]).to_numpy() / 2
    return level_segments(bins, shift_chance(middle, options.slm_eta, options.slm_distance), options)


def shift_chance(position: np.ndarray, base: float, scale: float) -> np.ndarray:
    """The chance of a shift before each target grows with its distance from the one before."""
    distance = np.maximum(np.diff(position, prepend=position[0]), 1e-9)
    return base + (1 - base) * np.exp(np.log(base) * scale / distance)


def level_segments(bins: pd.DataFrame, shift: np.ndarray, options: SlmOptions) -> pd.DataFrame:
    profile = CentredProfile.of(bins["log2"].to_numpy())

    def contig_states(rows: slice) -> np.ndarray:
        levels = level_grid(profile.values[rows], options.slm_step)
        return decode([profile], rows, levels[None, :], shift[rows], options)

    contigs = [rows for _, rows in contig_slices(bins)]
    states = np.concatenate(map_threads(contig_states, contigs, options.threads))
    return median_segments(bins, runs.changes(runs.contig_codes(bins), states))


def level_grid(values: np.ndarray, step: float) -> np.ndarray:
    """Multiples of the step from -1 to 1, or further where the values go further."""
    low, high = np.nanmin(values, initial=-1), np.nanmax(values, initial=1)
    return np.arange(round(low / step), round(high / step) + 1) * step


def level_log_prior(levels: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """Normal in each sample, with a floor so that far levels stay within reach."""
    exponent = np.maximum(-(levels**2) / (2 * variance[:, None]), LOWEST_LOG_PRIOR).sum(axis=0)
    return exponent - np.logaddexp.reduce(exponent)


def decode(
    profiles: list[CentredProfile],
    rows: slice,
    levels: np.ndarray,
    shift: np.ndarray,
    options: SlmOptions,
) -> np.ndarray:
    """The state of each bin of one contig."""
    values = np.column_stack([profile.values[rows] for profile in profiles])
    variance = np.array([profile.variance for profile in profiles])
    log_prior = level_log_prior(levels, options.slm_omega * variance)
    noise = (1 - options.slm_omega) * variance
    states = likeliest_levels(values, noise, np.ascontiguousarray(levels), log_prior, shift)
    return without_short_runs(states, options.slm_short_segment)


def without_short_runs(states: np.ndarray, longest: int) -> np.ndarray:
    """A short run takes the state of the run to its left, or to its right at the start."""
    first = runs.changes(states)
    sizes = runs.run_sizes(first, len(states))
    kept = np.flatnonzero(sizes > longest)
    if not len(kept):
        return np.zeros_like(states)
    donor = kept[np.maximum(np.searchsorted(kept, np.arange(len(first)), "right") - 1, 0)]
    return np.repeat(states[first[donor]], sizes)


def median_segments(bins: pd.DataFrame, first: np.ndarray) -> pd.DataFrame:
    medians = bins["log2"].groupby(runs.run_numbers(first, len(bins))).median()
    return runs.segments_from_starts(bins, first, medians.to_numpy())


@kernel
def likeliest_levels(
    values: np.ndarray, variance: np.ndarray, levels: np.ndarray, log_prior: np.ndarray, shift: np.ndarray
) -> np.ndarray:
    """The state at each bin. `values` is bins by samples, NaN where missing; `levels` is samples by states.

    Before bin t, with chance `shift[t]`, the state is drawn anew from the prior. A draw does not depend on
    the state it leaves, so it always comes from the best one, and each bin need only remember that state
    and where its run began.
    """
    bins, states = len(values), len(log_prior)
    score, began = np.zeros(states), np.zeros(states, np.int64)
    stay, arrive = np.empty(states), np.empty(states)
    best_state, best_began = np.empty(bins, np.int32), np.empty(bins, np.int64)
    prior = np.exp(log_prior)
    best, chance = 0.0, -1.0
    for t in range(bins):
        if t > 0:
            if shift[t] != chance:
                chance = shift[t]
                for k in range(states):
                    stay[k] = np.log(1 - chance + chance * prior[k])
                    arrive[k] = np.log(chance) + log_prior[k]
            for k in range(states):
                stayed, arrived = score[k] - best + stay[k], arrive[k]
                began[k] = t if arrived > stayed else began[k]
                score[k] = max(stayed, arrived)
        for sample in range(len(variance)):
            value, scale = values[t, sample], 0.5 / variance[sample]
            if not np.isnan(value):
                for k in range(states):
                    score[k] -= scale * (value - levels[sample, k]) ** 2
        winner, best = 0, score[0]
        for k in range(1, states):
            if score[k] > best:
                winner, best = k, score[k]
        best_state[t], best_began[t] = winner, began[winner]
    path = np.empty(bins, np.int32)
    end = bins
    while end > 0:
        start = best_began[end - 1]
        path[start:end] = best_state[end - 1]
        end = start
    return path
