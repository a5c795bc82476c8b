"""A long read that spans a tandem duplication is aligned with an insertion, which adds no depth.

An insertion could be any sequence, and a CRAM is read without its bases. It is taken for a copy if a split
read shows a duplication of its length, or if reads place it all along that length, where only a copy fits.
"""

from collections.abc import Iterator

import numpy as np

from copystep.count.junctions.clusters import RIGHT_LEFT, UNKNOWN_LIBRARY, summarize
from copystep.count.junctions.evidence import INSERTED, LEAST_BLUR, SPLIT

LENGTH_ERROR = 0.15
FEWEST_SCATTERED = 3
# As shares of the length. Aligners prefer the leftmost place, so two reads there fix the start.
SCATTER, SCATTER_WITH_FIXED_START = 0.75, 0.3


def split_duplications(rows: np.ndarray, longest: int) -> np.ndarray:
    """Their starts and ends, the best supported first."""
    found = summarize(rows[(rows["source"] == SPLIT) & (rows["sides"] == RIGHT_LEFT)], UNKNOWN_LIBRARY)
    ends = found["ends"][:, 0, np.argsort(-found["fragments"], kind="stable")].T
    return ends[(ends[:, 1] - ends[:, 0]) * (1 - LENGTH_ERROR) <= longest]


def scattered_duplications(place: np.ndarray, length: np.ndarray) -> Iterator[tuple[int, int]]:
    unseen = np.ones(len(place), bool)
    for first, after in enumerate(np.searchsorted(place, place + length, "right").tolist()):
        if not unseen[first]:
            continue
        alike = first + np.flatnonzero(abs(length[first:after] / length[first] - 1) <= LENGTH_ERROR)
        alike = alike[unseen[alike]]
        unseen[alike] = False
        if len(alike) >= FEWEST_SCATTERED:
            offsets, size = place[alike] - place[first], int(np.median(length[alike]))
            needed = SCATTER_WITH_FIXED_START if offsets[1] <= LEAST_BLUR else SCATTER
            if offsets[-1] >= needed * size and offsets[-2] > LEAST_BLUR:  # one read alone may be misaligned
                yield place[first], place[first] + size


def place_insertions(rows: np.ndarray) -> np.ndarray:
    """Turn the insertions that are copies into split reads of their duplication.

    Returns a row for each such duplication: its start and end, the copies inserted, and their total MAPQ.
    """
    inserted = np.flatnonzero(rows["source"] == INSERTED)
    inserted = inserted[np.argsort(rows["first"][inserted], kind="stable")]
    place = rows["first"][inserted]
    length, free = rows["second"][inserted] - place, np.ones(len(inserted), bool)

    def claim(start: int, end: int) -> tuple[int, int, int, int]:
        size, slack = end - start, int(LENGTH_ERROR * (end - start))
        near = np.arange(*np.searchsorted(place, [start - slack, end + slack]))
        copies = np.maximum(np.rint(length[near] / size).astype(np.int64), 1)
        fits = free[near] & (abs(length[near] - copies * size) <= slack)
        own, free[near[fits]] = inserted[near[fits]], False
        rows["first"][own], rows["second"][own], rows["source"][own] = start, end, SPLIT
        return start, end, copies[fits].sum(), copies[fits] @ rows["mapq"][own]

    copied = [claim(*ends) for ends in split_duplications(rows, length.max(initial=0))]
    copied += [claim(*ends) for ends in scattered_duplications(place[free], length[free])]
    return np.array(copied, np.int64).reshape(-1, 4)
