"""Kernels that find changes in a run of counts.

`spans` has the number of bins of each kind among which a change is sought.
They avoid numba's array maths, such as `diff` and `all`, because loading it imports much of SciPy.
"""

import math
from typing import NamedTuple

import numpy as np

from copystep.core.runtime.jit import kernel

LENGTH_STEP = 1.3
STARTS_PER_LENGTH = 6
NEAR_MISS = 0.8  # the coarse grid can lose this share of an arc's score


class Counts(NamedTuple):
    """Running totals, one longer than the bins, and Profile.waves_by_kind."""

    observed: np.ndarray
    expected: np.ndarray
    off_bins: np.ndarray
    off_expected: np.ndarray
    waves: np.ndarray


@kernel
def fit(observed: float, expected: float) -> float:
    """Poisson log likelihood at the best ratio, less the terms that every division of the bins shares."""
    return observed * math.log(observed / expected) if observed > 1e-9 else 0.0


@kernel
def wave_at(waves: np.ndarray, bins: float) -> float:
    power = math.log2(max(bins, 1.0))
    return waves[int(power)] + (power - int(power)) * (waves[int(power) + 1] - waves[int(power)])


@kernel
def wave_and_places(
    counts: Counts, spans: np.ndarray, low: int, high: int, first: int, after: int
) -> tuple[float, float]:
    """For [low, high) without [first, after): the variance of its waves, and where else it might have been.

    Each kind is searched as if alone, so that off-target bins do not raise the price of an exon.
    """
    bins = float(high - low - (after - first))
    if len(spans) == 1:
        return wave_at(counts.waves[0], bins), spans[0] / bins
    off = counts.off_bins[high] - counts.off_bins[low] - (counts.off_bins[after] - counts.off_bins[first])
    own, every = counts.off_expected, counts.expected
    share = (own[high] - own[low] - (own[after] - own[first])) / (
        every[high] - every[low] - (every[after] - every[first])
    )
    wave = (1 - share) ** 2 * wave_at(counts.waves[0], bins - off) + share**2 * wave_at(counts.waves[1], off)
    return wave, 1 / max((bins - off) / spans[0], off / spans[1])


@kernel
def wave_and_price(
    counts: Counts, spans: np.ndarray, low: int, high: int, first: int, after: int, cost: float
) -> tuple[float, float]:
    """For telling [first, after) from the rest of [low, high). The shorter of the two sets the price."""
    wave, places = wave_and_places(counts, spans, first, after, first, first)
    rest_wave, rest_places = wave_and_places(counts, spans, low, high, first, after)
    return wave + rest_wave, NEAR_MISS * (cost + math.log(max(places, rest_places, 1.0)))


@kernel
def contrast(y1: float, e1: float, y2: float, e2: float, wave: float) -> float:
    """Log likelihood ratio that two counts have different ratios, discounted for waves."""
    gain = fit(y1, e1) + fit(y2, e2) - fit(y1 + y2, e1 + e2)
    return gain / (1 + wave * (y1 + y2) / (e1 + e2) / (1 / e1 + 1 / e2))


@kernel
def next_promising(
    observed: np.ndarray,
    expected: np.ndarray,
    starts: tuple[int, int, int],
    length: int,
    totals: tuple[float, float],
    bar: float,
) -> int:
    """The first of the `starts` (first, last, stride) whose run may score over `bar`, or -1.

    Most of the search is spent in this loop, which is faster on its own.
    """
    (low, last, stride), (mean, total_e) = starts, totals
    for start in range(low, last + stride, stride):
        first = min(start, last)
        left, right = np.uint64(first), np.uint64(first + length)  # unsigned indexes need no check
        y, e = observed[right] - observed[left], expected[right] - expected[left]
        # Pearson's statistic bounds the likelihood ratio, and needs no logarithm.
        if (y - mean * e) ** 2 * total_e > bar * mean * e * (total_e - e):
            return first
    return -1


@kernel
def best_arc(counts: Counts, low: int, high: int, spans: np.ndarray, cost: float) -> tuple[int, int]:
    """The run of bins in [low, high) that differs most from the rest, or (low, low) if none is worth it.

    A run of k bins must pay `cost` and log(span / k), for the many places where it might have been.
    """
    observed, expected, is_mixed = counts.observed, counts.expected, len(spans) > 1
    total_y, total_e = observed[high] - observed[low], expected[high] - expected[low]
    mean = total_y / total_e
    best, best_first, best_after = 0.0, low, low
    length = 1
    while length < high - low and mean > 0:
        rest = high - low - length
        lowest = NEAR_MISS * (cost + math.log(max(min(spans[0], spans[-1]) / min(length, rest), 1.0)))
        wave, price = wave_and_price(counts, spans, low, high, low, low + length, cost)
        stride = max(1, min(length, rest) // STARTS_PER_LENGTH)
        last, totals = high - length, (mean, total_e)
        first = next_promising(observed, expected, (low, last, stride), length, totals, best + lowest)
        while first >= 0:
            y, e = observed[first + length] - observed[first], expected[first + length] - expected[first]
            if is_mixed:
                wave, price = wave_and_price(counts, spans, low, high, first, first + length, cost)
            score = contrast(y, e, total_y - y, total_e - e, wave) - price
            if score > best:
                best, best_first, best_after = score, first, first + length
            starts = first + stride, last, stride
            first = next_promising(observed, expected, starts, length, totals, best + lowest)
        length = max(length + 1, int(length * LENGTH_STEP))
    return best_first, best_after


@kernel
def best_cut(observed: np.ndarray, expected: np.ndarray, low: int, high: int, cut: int) -> int:
    """The likeliest place for the cut between [low, cut) and [cut, high), searched near `cut`."""
    reach = max(2, min(cut - low, high - cut))
    best, best_place = -np.inf, cut
    for place in range(max(low + 1, cut - reach), min(high, cut + reach + 1)):
        left = fit(observed[place] - observed[low], expected[place] - expected[low])
        score = left + fit(observed[high] - observed[place], expected[high] - expected[place])
        if score > best + 1e-9:
            best, best_place = score, place
    return best_place


@kernel
def split(counts: Counts, low: int, high: int, spans: np.ndarray, cost: float) -> np.ndarray:
    """Cut out the best arc, and again in each piece, until none is left. Returns all the edges."""
    observed, expected = counts.observed, counts.expected
    edges, pending = [low, high], [(low, high)]
    while pending:
        left, right = pending.pop()
        first, after = best_arc(counts, left, right, spans, cost)
        if first == after:
            continue
        for _ in range(2):
            if first > left:
                first = best_cut(observed, expected, left, after, first)
            if after < right:
                after = best_cut(observed, expected, first, right, after)
        for piece in ((left, first), (first, after), (after, right)):
            if piece[1] > piece[0]:
                pending.append(piece)
                edges.append(piece[0])
    return np.unique(np.array(edges))


@kernel
def step_worth(counts: Counts, low: int, cut: int, high: int, spans: np.ndarray, cost: float) -> float:
    """The contrast between [low, cut) and [cut, high), less its price."""
    observed, expected = counts.observed, counts.expected
    left = observed[cut] - observed[low], expected[cut] - expected[low]
    right = observed[high] - observed[cut], expected[high] - expected[cut]
    wave, price = wave_and_price(counts, spans, low, high, low, cut, cost)
    return contrast(*left, *right, wave) - price


@kernel
def prune(counts: Counts, edges: np.ndarray, spans: np.ndarray, cost: float) -> np.ndarray:
    """Drop the edges that do not pay, weakest first, and settle the others in their best places."""
    while len(edges) > 2:
        last = len(edges) - 1
        for i in range(1, last):
            edges[i] = best_cut(counts.observed, counts.expected, edges[i - 1], edges[i + 1], edges[i])
        gain = np.full(last + 1, np.inf)
        for i in range(1, last):
            gain[i] = step_worth(counts, edges[i - 1], edges[i], edges[i + 1], spans, cost)
        keep = np.full(last + 1, True)
        for i in np.argsort(gain, kind="mergesort"):
            if gain[i] < 0 and keep[i - 1] and keep[i + 1]:
                keep[i] = False
        edges = edges[keep]
        if len(edges) > last:
            break
    return edges
