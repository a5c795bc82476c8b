"""What CBS does about noise: smoothing outliers before it, and undoing weak cuts after it."""

import numpy as np

from copystep.core.runtime.jit import kernel

TRIM = 0.025
TRIMMED_VARIANCE_FACTOR = 1.3178
NEIGHBOURS, OUTLIER_SDS, SHRUNK_SDS = 10, 4, 2


def noise_sd(values: np.ndarray) -> float:
    """From the smaller differences between neighbours."""
    kept = round((1 - 2 * TRIM) * (len(values) - 1))
    if kept == 0:
        return 0.0
    smallest = np.partition(np.abs(np.diff(values)), kept - 1)[:kept]
    return float(np.sqrt(TRIMMED_VARIANCE_FACTOR * np.mean(smallest**2) / 2))


@kernel
def smoothed(values: np.ndarray, sd: float) -> np.ndarray:
    """Move each value that lies far from all its neighbours to near their median."""
    result = values.copy()
    for index in range(len(values) if len(values) > 1 else 0):
        first, after = max(index - NEIGHBOURS, 0), min(index + NEIGHBOURS + 1, len(values))
        low, high = np.inf, -np.inf
        for other in range(first, after):
            if other != index:
                low, high = min(low, values[other]), max(high, values[other])
        side = int(values[index] > high + OUTLIER_SDS * sd) - int(values[index] < low - OUTLIER_SDS * sd)
        if side:
            result[index] = np.median(values[first:after]) + side * SHRUNK_SDS * sd
    return result


def without_small_steps(values: np.ndarray, first: np.ndarray, smallest: float) -> np.ndarray:
    """Remove the cut with the smallest step between medians until all steps are large enough."""
    edges = np.append(first, len(values))
    medians = np.array([np.median(part) for part in np.split(values, first[1:])])
    while len(medians) > 1:
        steps = np.abs(np.diff(medians))
        weakest = int(steps.argmin())
        if steps[weakest] >= smallest:
            break
        edges, medians = np.delete(edges, weakest + 1), np.delete(medians, weakest + 1)
        medians[weakest] = np.median(values[edges[weakest] : edges[weakest + 1]])
    return edges[:-1]


def pruned(values: np.ndarray, first: np.ndarray, allowance: float) -> np.ndarray:
    """The fewest cuts whose squared error is within `allowance` of that with all of them."""
    values = values - values.mean()
    edges = np.append(first, len(values))
    sums = np.concatenate([[0], np.cumsum(values)])[edges]
    total = float(values @ values)
    full_error = max(total - float((np.diff(sums) ** 2 / np.diff(edges)).sum()), 0)
    needed = total - (1 + allowance) * full_error - 1e-12 * total
    explained = np.concatenate([[-np.inf], sums[1:] ** 2 / edges[1:]])
    choices: list[np.ndarray] = []
    while explained[-1] < needed and len(choices) < len(first) - 1:
        explained, last_cut = with_one_more_cut(explained, sums, edges, len(choices) + 1)
        choices.append(last_cut)
    kept = [len(first)]
    for last_cut in reversed(choices):
        kept.append(last_cut[kept[-1]])
    return first[[0, *kept[:0:-1]]]


@kernel
def with_one_more_cut(
    explained: np.ndarray, sums: np.ndarray, edges: np.ndarray, cuts: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each edge, the most that `cuts` cuts before it can explain, and the last of those cuts."""
    best, last_cut = np.full(len(edges), -np.inf), np.zeros(len(edges), np.int32)
    for end in range(cuts + 1, len(edges)):
        for cut in range(cuts, end):
            value = explained[cut] + (sums[end] - sums[cut]) ** 2 / (edges[end] - edges[cut])
            if value > best[end]:
                best[end], last_cut[end] = value, cut
    return best, last_cut
