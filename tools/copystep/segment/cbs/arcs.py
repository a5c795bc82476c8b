"""The arc of a stretch that differs most from the rest."""

import numpy as np

from copystep.core.runtime.jit import kernel

LEAF = 8


@kernel
def is_constant(values: np.ndarray) -> bool:
    low, high = values.min(), values.max()
    return high - low <= 1e-12 * max(abs(low), abs(high))


@kernel
def standardised(values: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights with mean 1, and values with weighted mean 0 and mean square 1."""
    weight = weight / weight.mean()
    centred = values - (values * weight).mean()
    return centred / np.sqrt((centred * centred * weight).mean()), weight


@kernel
def running_sum(values: np.ndarray) -> np.ndarray:
    total = np.zeros(len(values) + 1)
    for index in range(len(values)):
        total[index + 1] = total[index] + values[index]
    return total


@kernel
def extrema_tree(sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and highest sum under each node of a binary tree, where n has children 2n and 2n + 1."""
    leaves = 1
    while leaves * LEAF < len(sums):
        leaves *= 2
    low, high = np.full(2 * leaves, np.inf), np.full(2 * leaves, -np.inf)
    for index in range(len(sums)):
        node = leaves + index // LEAF
        low[node], high[node] = min(low[node], sums[index]), max(high[node], sums[index])
    for node in range(leaves - 1, 0, -1):
        low[node] = min(low[2 * node], low[2 * node + 1])
        high[node] = max(high[2 * node], high[2 * node + 1])
    return low, high


@kernel
def best_arc(values: np.ndarray, weight: np.ndarray, min_width: int) -> tuple[float, int, int]:
    """The largest between-group sum of squares, and the arc [i, j) that has it. Values must be centred.

    The search descends through pairs of blocks, one for each end of the arc, and leaves out a pair when
    the extrema of its running sums show that it cannot win. The answer is that of trying every arc.
    """
    size = len(values)
    sums, weights = running_sum(values * weight), running_sum(weight)
    total, lightest = weights[-1], min_width * weight.min()
    low, high = extrema_tree(sums)
    leaves = len(low) // 2
    best, best_i, best_j = -1.0, 0, min_width
    # A good arc at the outset rules out most pairs at once.
    lowest, highest = int(sums.argmin()), int(sums.argmax())
    i, j = min(lowest, highest), max(lowest, highest)
    if min_width <= j - i <= size - min_width:
        inside = weights[j] - weights[i]
        best, best_i, best_j = (sums[j] - sums[i]) ** 2 / (inside * (total - inside)), i, j
    pairs = [(1, 1, leaves * LEAF, 0, 0)]
    while pairs:
        left, right, width, left_start, right_start = pairs.pop()
        if right_start > size:
            continue
        left_last, right_last = min(left_start + width - 1, size), min(right_start + width - 1, size)
        least = max(weights[right_start] - weights[left_last], lightest)
        most = min(weights[right_last] - weights[left_start], total - lightest)
        reach = max(high[right] - low[left], high[left] - low[right])
        if reach * reach < best * min(least * (total - least), most * (total - most)):
            continue
        if width > LEAF:
            half = width // 2
            for a in range(2):
                for b in range(a if left == right else 0, 2):
                    pairs.append(
                        (2 * left + a, 2 * right + b, half, left_start + a * half, right_start + b * half)
                    )
            continue
        for i in range(left_start, left_last + 1):
            for j in range(max(right_start, i + min_width), min(right_last, i + size - min_width) + 1):
                inside = weights[j] - weights[i]
                spread = inside * (total - inside)
                if (sums[j] - sums[i]) ** 2 > best * spread:
                    best, best_i, best_j = (sums[j] - sums[i]) ** 2 / spread, i, j
    return best * total, best_i, best_j
