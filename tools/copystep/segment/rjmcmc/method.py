"""CONY (Wei and Huang 2020): the posterior of each window's copy number, sampled section by section."""

import itertools
import math

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.positions import contig_slices
from copystep.core.genome.runs import changes, contig_codes, run_means, segments_from_starts, usable_bins
from copystep.core.runtime.threads import map_threads
from copystep.core.stats.draws import stream
from copystep.core.stats.noise import LN2, LOWEST_RATIO
from copystep.core.stats.viterbi import steady_path
from copystep.core.tables.cells import DECIMALS
from copystep.core.tables.facts import Facts
from copystep.core.tables.posteriors import labels, state_columns
from copystep.core.tables.table import Table
from copystep.segment.rjmcmc.chain import advance, start_chain, visits
from copystep.segment.rjmcmc.model import HALF_A_COPY, Priors, log_densities
from copystep.segment.rjmcmc.options import RjmcmcOptions

NORMAL, THRESHOLD = 2, 20.0
FEWEST_WINDOWS, SMALLEST_SECTION = 20, 200
HIGHEST_BREAK_CHANCE = 0.01
CHECK_EVERY, ITERATIONS_PER_WINDOW = 1000, 10
STRAY_RATIO = 0.02  # the depth that mismapped reads leave where there is no copy
FALSE_EMPTY_RUNS = 0.01  # expected in a genome that has one copy throughout


def segment(ratios: Table, *, options: RjmcmcOptions) -> tuple[pd.DataFrame, Table]:
    """The segments, and the table of posteriors."""
    bins = usable_bins(ratios.frame)
    signal = np.log(np.maximum(bins["ratio"].to_numpy(), HALF_A_COPY))
    # Windows noisier than most, as at extreme GC, count for less.
    weight = np.minimum(bins["weight"].to_numpy() / bins["weight"].median(), 1)
    priors = priors_of(ratios, bins, signal, weight, options)
    empty = without_copies(bins, priors.power)
    size = max(round(options.rjmcmc_section / np.median(bins["end"] - bins["start"])), SMALLEST_SECTION)

    def section_runs(section: tuple[np.ndarray, slice]) -> tuple[np.ndarray, np.ndarray]:
        rows, core = section
        counter = stream(options.seed, rows[0], core.start)
        posterior = sample(signal[rows], priors.power * weight[rows], priors, options, counter)[core]
        first = changes(*posterior.T, rows[core] - np.arange(len(posterior)))
        return rows[core][first], posterior[first]

    present = [rows.start + np.flatnonzero(~empty[rows]) for _, rows in contig_slices(bins)]
    runs = map_threads(
        section_runs, [part for rows in present for part in sections(rows, size)], options.threads
    )
    blank = changes(contig_codes(bins), empty)
    blank = blank[empty[blank]]
    runs.append((blank, np.eye(len(priors.share) + 1)[np.zeros_like(blank)]))
    first, posterior = (np.concatenate(parts) for parts in zip(*runs, strict=True))
    first, posterior = np.sort(first), posterior[np.argsort(first)]

    state = labels(posterior, priors.share, NORMAL, THRESHOLD)[0]
    rows = changes(contig_codes(bins)[first], state)
    mean = run_means(bins["ratio"].to_numpy(), bins["weight"].to_numpy(), first[rows])
    segments = segments_from_starts(bins, first[rows], np.log2(mean.clip(LOWEST_RATIO))).assign(
        state=state[rows]
    )
    frame = segments_from_starts(bins, first, first).drop(columns="log2")
    frame[state_columns(len(priors.share))] = posterior
    return segments, ratios.holding(frame, "posteriors").knowing(Facts(state_priors=tuple(priors.share)))


def priors_of(
    ratios: Table, bins: pd.DataFrame, signal: np.ndarray, weight: np.ndarray, options: RjmcmcOptions
) -> Priors:
    if len(bins) < FEWEST_WINDOWS:
        cause = f"it has {len(bins)} usable bins, and rjmcmc needs {FEWEST_WINDOWS} to set its priors"
        raise DataError(ratios.source, cause, "use smaller bins or a longer region")
    autosomal = ratios.genome.autosomal[contig_codes(bins)]
    states = options.rjmcmc_states or (3 if ratios.facts.against == "control" else 5)
    width = float(np.median(bins["end"] - bins["start"]))
    break_chance = min(options.rjmcmc_break_rate * width / 100, HIGHEST_BREAK_CHANCE)
    basis = autosomal if autosomal.sum() >= FEWEST_WINDOWS else slice(None)
    return Priors.of(signal[basis], weight[basis], states, width, break_chance)


def without_copies(bins: pd.DataFrame, power: float) -> np.ndarray:
    """The windows in runs too empty to be chance under one copy. The ratio includes reads of low MAPQ."""
    fragments = power * bins["weight"].to_numpy() / LN2**2
    seen = np.minimum(bins["ratio"].to_numpy(), 2)
    evidence = fragments * (seen * math.log(STRAY_RATIO / 0.5) + 0.5 - STRAY_RATIO)
    needed = math.log(len(bins) / FALSE_EMPTY_RUNS)
    empty = np.zeros(len(bins), bool)
    for _, rows in contig_slices(bins):
        # A window that surely has a copy at each end makes every run pay for both of its ends.
        scores = np.pad(evidence[rows, None], ((1, 1), (1, 0)))
        scores[[0, -1], 1] = -needed
        empty[rows] = steady_path(scores, needed / 2)[1:-1]
    return empty


def sections(rows: np.ndarray, size: int) -> list[tuple[np.ndarray, slice]]:
    """Equal runs of a contig's rows, each with a margin of its neighbours' and the slice that is its own."""
    edges = np.linspace(0, len(rows), max(len(rows) // size, 1) + 1).astype(int)
    parts = []
    for start, end in itertools.pairwise(edges if len(rows) else ()):
        first = max(start - size // 10, 0)
        parts.append((rows[first : end + size // 10], slice(start - first, end - first)))
    return parts


def sample(
    signal: np.ndarray, worth: np.ndarray, priors: Priors, options: RjmcmcOptions, counter: np.uint64
) -> np.ndarray:
    """Each window's posterior for copy numbers 0 and up, once two labellings in a row agree."""
    section = priors.section(signal, worth)
    scores = worth[:, None] * log_densities(signal - priors.centre, priors.mean, priors.variance)
    chain = start_chain(steady_path(scores, -section.log_break_odds), len(priors.share), counter)
    advance(chain, section, options.rjmcmc_burn_in)
    discarded, done, before = visits(chain), 0, np.empty(0)
    # A chain that has yet to move would also agree with itself, so longer sections start with a longer run.
    step = int(
        np.clip(ITERATIONS_PER_WINDOW * len(signal), CHECK_EVERY, options.rjmcmc_iterations - CHECK_EVERY)
    )
    while True:
        advance(chain, section, step)
        done, step = done + step, CHECK_EVERY
        posterior = np.pad((visits(chain) - discarded) / done, ((0, 0), (1, 0))).round(DECIMALS)
        state = labels(posterior, priors.share, NORMAL, THRESHOLD)[0]
        if np.array_equal(state, before) or done >= options.rjmcmc_iterations:
            return posterior
        before = state
