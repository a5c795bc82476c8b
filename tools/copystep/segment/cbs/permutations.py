"""The tests of CBS, permuted and analytic. Values and weights come from `cbs_arcs.standardised`."""

import functools
import math

import numpy as np

from copystep.core.runtime.jit import kernel
from copystep.core.stats.draws import shuffle
from copystep.segment.cbs.arcs import running_sum

TIE = 0.99999
BATCH = 128
RING = 128  # more than the widest arc, and a power of two
WRAP = RING - 1
SURE_T_SQUARED, SURE_SIZE = 25.0, 10
PANELS = 100
STOPPING_RISK = 0.05
MOST_TUNED = 200


@kernel
def around(values: np.ndarray, more: int) -> np.ndarray:
    """The values, and then the first few again, so that arcs may wrap."""
    return np.concatenate((values, values[:more]))


@kernel
def shuffles_reaching(
    residuals: np.ndarray,
    order: np.ndarray,
    root: np.ndarray,
    weights: np.ndarray,
    between: float,
    widths: tuple[int, int],
) -> np.ndarray:
    """For each of a batch of shuffles, whether an arc within `widths` reaches `between`.

    Shuffle s puts `residuals[order[i] + s]` at place i. Both arrays are in random order, so each shuffle
    is uniform and they are as good as independent; yet the batch lies side by side in memory, where
    vector instructions work on it. Only the latest running sums are kept.
    """
    size, (narrowest, widest) = len(order), widths
    batch = len(residuals) - size
    mean = np.zeros(batch, np.float32)
    for place in range(size):
        first, share = np.uint64(order[place]), np.float32(root[place] / size)
        for s in range(batch):
            mean[s] += residuals[first + np.uint64(s)] * share
    sums, reached = np.zeros((RING, batch), np.float32), np.zeros(batch, np.int32)
    limits = np.full(widest + 4, np.inf, np.float32)
    for end in range(1, size + widest):
        place = end - 1 if end <= size else end - 1 - size
        first, scale = np.uint64(order[place]), np.float32(root[place])
        now, before = end & WRAP, (end - 1) & WRAP
        for s in range(batch):
            sums[now, s] = sums[before, s] + (residuals[first + np.uint64(s)] - mean[s] * scale) * scale
        # Arcs that start past the end have been seen already.
        least, most = max(narrowest, end - size + 1), min(widest, end)
        for width in range(least, most + 1):
            inside = weights[end] - weights[np.uint64(end - width)]
            limits[np.uint64(width)] = inside * (size - inside) * (between / size)
        # Four widths at a time, to read and write `reached` less often.
        for width in range(least, most + 1, 4):
            a, b, c, d = (
                (end - width) & WRAP,
                (end - width - 1) & WRAP,
                (end - width - 2) & WRAP,
                (end - width - 3) & WRAP,
            )
            limit_a, limit_b, limit_c, limit_d = (
                limits[width],
                limits[width + 1],
                limits[width + 2],
                limits[width + 3],
            )
            for s in range(batch):
                here = sums[now, s]
                to_a, to_b, to_c, to_d = (
                    here - sums[a, s],
                    here - sums[b, s],
                    here - sums[c, s],
                    here - sums[d, s],
                )
                hit = (to_a * to_a >= limit_a) | (to_b * to_b >= limit_b)
                hit |= (to_c * to_c >= limit_c) | (to_d * to_d >= limit_d)
                reached[s] = np.int32(1) if hit else reached[s]
    return reached


@kernel
def arc_is_significant(
    values: np.ndarray,
    weight: np.ndarray,
    between: float,
    widths: tuple[int, int],
    boundary: np.ndarray,
    counter: np.uint64,
) -> bool:
    """Whether shuffles seldom give `between` on arcs from the narrowest to the widest of `widths`."""
    size = len(values)
    root, weights = np.sqrt(weight), running_sum(around(weight, widths[1]))
    residuals, order = (values * root).astype(np.float32), np.arange(size)
    batch = min(size, BATCH)
    batch -= batch % 64 if batch > 64 else batch % 16 if batch > 16 else 0  # whole vectors
    exceeded = done = 0
    while True:
        counter = shuffle(order, size, shuffle(residuals, size, counter))
        for reached in shuffles_reaching(
            around(residuals, batch), order, root, weights, between * TIE, widths
        ):
            done += 1
            exceeded += reached
            if exceeded == len(boundary) or done < boundary[exceeded, 0]:
                return False
            if done >= boundary[exceeded, 1]:
                return True


@kernel
def edge_is_significant(
    values: np.ndarray, weight: np.ndarray, cut: int, boundary: np.ndarray, counter: np.uint64
) -> bool:
    """A permutation test of whether the means differ on the two sides of `cut`."""
    size = len(values)
    few = min(cut, size - cut)
    side = slice(0, cut) if few == cut else slice(cut, size)
    root = np.sqrt(weight)
    residuals, side_root = values * root, root[side]
    observed, inside = abs((residuals[side] * side_root).sum()), weight[side].sum()
    between = observed**2 * size / (inside * (size - inside))
    if few >= SURE_SIZE and between * (size - 2) > SURE_T_SQUARED * (size - between):
        return True
    drawn = residuals[size - few :]
    exceeded = done = 0
    while done < boundary[exceeded, 1]:
        counter = shuffle(residuals, few, counter)
        total = 0.0
        for index in range(few):
            total += drawn[index] * side_root[index]
        done += 1
        exceeded += math.fabs(total) >= TIE * observed
        if exceeded == len(boundary) or done < boundary[exceeded, 0]:
            return False
    return True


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
