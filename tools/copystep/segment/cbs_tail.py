"""The analytic parts of the CBS test: the tail for long arcs, and when to stop permuting."""

import functools
import math

import numpy as np

from copystep.core.jit import kernel

PANELS = 100
STOPPING_RISK = 0.05
MOST_TUNED = 200


@kernel
def overshoot(x: float) -> float:
    """Siegmund's nu. Its series is slow to converge below 1, where two terms of its expansion give it."""
    if x < 1:
        return math.exp(-0.5825971579 * x + 0.0034556 * x**3)
    total = 0.0
    for k in range(1, int(100 / x**2) + 2):
        total += math.erfc(x * math.sqrt(k / 8)) / k
    return 2 / x**2 * math.exp(-total)


@kernel
def long_arc_tail(statistic: float, size: int, shortest_share: float) -> float:
    """The chance that noise gives `statistic` on an arc that holds at least this share of the stretch."""
    # The integrand is steep towards short arcs, so the panels are equal in the logarithm of the share.
    step = max(math.log(0.5 / shortest_share), 0.0) / PANELS
    integral = 0.0
    for panel in range(PANELS):
        share = 0.5 * math.exp(-(panel + 0.5) * step)
        spread = share * (1 - share)
        integral += (overshoot(statistic / math.sqrt(size * spread)) / spread) ** 2 * share * step
    return 0.5 * statistic**3 * math.exp(-(statistic**2) / 2) / math.sqrt(2 * math.pi) * integral


@functools.cache
def stopping_boundary(tolerated: int, permutations: int) -> np.ndarray:
    """Row c: a test with c exceedances fails before the first number of shuffles, and passes at the second.

    Where the full test would only just fail, the chance of passing early is STOPPING_RISK. Where it would
    only just pass, the chance of failing early is under 0.2%.
    """
    marked = tolerated + 1
    risk = STOPPING_RISK / marked  # Bonferroni's bound: safe, and kept where tuning would cost too much
    if 1 < marked <= MOST_TUNED:
        for _ in range(7):
            risk *= STOPPING_RISK / crossing_chance(boundary_at(risk, marked, permutations), permutations)
    # c is too many while it is over m + 4 sqrt(m) + 2, for the m expected of a test that just passes.
    expected = (np.sqrt(4 + np.maximum(np.arange(marked) - 2, 0)) - 2) ** 2
    too_soon = (expected * permutations / marked).astype(np.int64)
    return np.column_stack([too_soon, boundary_at(risk, marked, permutations)])


@kernel
def boundary_at(risk: float, marked: int, items: int) -> np.ndarray:
    """For each c, the fewest draws at which the chance of at most c marked items is down to `risk`."""
    boundary = np.empty(marked, np.int64)
    draws, exactly, at_most = 0, 1.0, 1.0
    for seen in range(marked):
        while at_most > risk * (1 + 1e-9) and draws < items:
            hit = (marked - seen) / (items - draws)
            at_most -= exactly * hit
            exactly *= (1 - hit) * (draws + 1) / (draws + 1 - seen)
            draws += 1
        boundary[seen] = draws
        exactly *= (marked - seen) * (draws - seen) / ((seen + 1) * (items - marked - draws + seen + 1))
        at_most += exactly
    return boundary


@kernel
def crossing_chance(boundary: np.ndarray, items: int) -> float:
    """The chance that, for some c, at most c marked items come in the first `boundary[c]` draws."""
    marked = len(boundary)
    # Mark items independently, which makes each step a convolution, and then condition on their number.
    rate = marked / items
    alive = np.zeros(marked + 1)
    alive[0] = 1.0
    for seen in range(marked + 1):
        draws = (boundary[seen] if seen < marked else items) - (boundary[seen - 1] if seen else 0)
        after, chance = np.zeros(marked + 1), (1 - rate) ** draws
        for more in range(min(draws, marked - seen) + 1):
            for count in range(seen, marked + 1 - more):
                after[count + more] += alive[count] * chance
            chance *= (draws - more) / (more + 1) * rate / (1 - rate)
            if more > draws * rate and chance < 1e-10:
                break
        alive = after
    ways = math.lgamma(items + 1) - math.lgamma(marked + 1) - math.lgamma(items - marked + 1)
    return 1 - alive[marked] / math.exp(ways + marked * math.log(rate) + (items - marked) * math.log1p(-rate))
