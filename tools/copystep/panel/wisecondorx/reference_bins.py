"""For each bin, the bins of other chromosomes that behave most like it across the controls."""

import numpy as np

from copystep.core.runtime.jit import kernel
from copystep.core.runtime.threads import map_threads

CELLS_AT_ONCE = 8_000_000
PROBE_STEP = 16


def nearest_bins(
    values: np.ndarray,
    contig: np.ndarray,
    targets: np.ndarray,
    candidates: np.ndarray,
    wanted: int,
    threads: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Positions and squared distances, nearest first. `values` has a row for each control.

    Where other chromosomes have too few bins, the rest are at an infinite distance.
    """
    points = np.ascontiguousarray(np.nan_to_num(values - 1).T, np.float32)
    squares = np.square(points).sum(axis=1)
    # With its square as one more coordinate, one product ranks every candidate.
    left = np.column_stack([points, np.ones(len(points), np.float32)])
    right = np.vstack([-2 * points[candidates].T, squares[candidates]])
    wanted, step = min(wanted, len(candidates)), max(CELLS_AT_ONCE // len(candidates), 64)
    blocks = [
        same[first : first + step]
        for same in np.split(targets, np.flatnonzero(np.diff(contig[targets])) + 1)
        for first in range(0, len(same), step)
    ]

    def search(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        ranks = left[rows] @ right
        ranks[:, slice(*np.searchsorted(contig[candidates], contig[rows[0]] + np.arange(2)))] = np.inf
        index = smallest(ranks, wanted)
        distance = np.maximum(np.take_along_axis(ranks, index, 1) + squares[rows, None], 0)
        order = np.argsort(distance, axis=1)
        return candidates[np.take_along_axis(index, order, 1)].astype(np.int32), np.sort(distance, axis=1)

    found = map_threads(search, blocks, threads)
    return np.vstack([index for index, _ in found]), np.vstack([distance for _, distance in found])


def smallest(values: np.ndarray, wanted: int) -> np.ndarray:
    """The columns of each row's smallest values. A sample of the row bounds them, to save work."""
    room = 4 * wanted + 400
    if values.shape[1] < 2 * room:
        return np.argpartition(values, wanted - 1, axis=1)[:, :wanted]
    rank = 3 * wanted // (2 * PROBE_STEP) + 6
    bound = np.partition(values[:, ::PROBE_STEP], rank, axis=1)[:, rank].copy()
    columns, kept, counts = below(values, bound, room)
    index = np.take_along_axis(columns, np.argpartition(kept, wanted - 1, axis=1)[:, :wanted], 1)
    misled = (counts < wanted) | (counts >= room)
    index[misled] = np.argpartition(values[misled], wanted - 1, axis=1)[:, :wanted]
    return index


@kernel
def below(values: np.ndarray, bound: np.ndarray, room: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    columns = np.zeros((len(values), room), np.int32)
    kept = np.full((len(values), room), np.inf, np.float32)
    counts = np.zeros(len(values), np.int64)
    for row in range(len(values)):
        count, limit, line = 0, bound[row], values[row]
        for column in range(len(line)):
            if line[column] < limit and count < room:
                columns[row, count], kept[row, count] = column, line[column]
                count += 1
        counts[row] = count
    return columns, kept, counts
