"""Groups the evidence of one junction, and estimates where its ends lie."""

from typing import NamedTuple

import numpy as np

from copystep.count.junctions.evidence import FIRST_MATE, LATER_MATE, MIN_SPAN, SPLIT

SLACK = 20  # how far an alignment may run past a junction by chance
LEFT_RIGHT, RIGHT_LEFT = 1, 2
SPLITTING_ROUNDS = 2
LABEL_SHIFT = 34  # a label and a rank or hash are packed into one integer, which sorts fast


class Library(NamedTuple):
    median: int
    longest: int  # no ordinary fragment is longer


UNKNOWN_LIBRARY = Library(400, 800)


def library_of(histogram: np.ndarray) -> Library | None:
    """From the counts of each fragment length, whose first and last entries hold the unknown and the huge."""
    total = np.cumsum(histogram[1:-1])
    if not total[-1]:
        return None
    low, median, high = np.searchsorted(total, total[-1] * np.array([0.16, 0.5, 0.84])) + 1
    return Library(int(median), int(median + 4 * max(high - median, median - low, 10)))


def directions(sides: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each end, +1 if its reads lie left of the junction and -1 if right."""
    return 1 - (sides & 2).astype(np.int8), 1 - 2 * (sides & 1).astype(np.int8)


def starts_of(labels: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.diff(labels, prepend=-1))


def informative(rows: np.ndarray, library: Library | None) -> np.ndarray:
    """Not the pairs that a long but ordinary fragment explains."""
    if library is None:
        return np.ones(len(rows), bool)
    length = rows["second"] - rows["first"] + 2 * rows["aligned"]
    return (rows["source"] == SPLIT) | (rows["sides"] != LEFT_RIGHT) | (length > library.longest)


def ranked_ranges(low: np.ndarray, width: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ranges as ranks among their starts: they overlap as before, and leave bits free for a label."""
    order = np.argsort(low)
    low = low[order]
    first, last = np.empty((2, len(low)), np.int32)
    first[order] = np.arange(len(low))
    last[order] = np.searchsorted(low, low + width[order], "right") - 1
    return first, last


def label_clusters(rows: np.ndarray, library: Library) -> np.ndarray:
    """Rows share a label if they have the same sides and, at both ends, a chain of overlapping ranges."""
    reach = np.where(rows["source"] == SPLIT, 0, np.maximum(library.longest - 2 * rows["aligned"], 0))
    slack = SLACK + np.where(rows["source"] == SPLIT, rows["aligned"], 0)
    ranges = [
        ranked_ranges(rows[end] - slack - reach * (direction < 0), reach + 2 * slack)
        for end, direction in zip(("first", "second"), directions(rows["sides"]), strict=True)
    ]
    labels = rows["sides"].astype(np.int64)
    for first, last in ranges * SPLITTING_ROUNDS:
        labels <<= LABEL_SHIFT
        order = np.argsort(labels + first)
        reached = np.maximum.accumulate((labels + last)[order])
        opens = np.zeros(len(rows), bool)
        opens[1:] = (labels + first)[order][1:] > reached[:-1]
        labels[order] = np.cumsum(opens)
    return labels


def distinct(labels: np.ndarray, names: np.ndarray, clusters: int) -> np.ndarray:
    """How many different hashed names each cluster has."""
    keys = np.sort(labels << LABEL_SHIFT | names & (1 << LABEL_SHIFT) - 1)
    return np.bincount(keys[starts_of(keys)] >> LABEL_SHIFT, minlength=clusters)


def join_mates(rows: np.ndarray) -> np.ndarray:
    """One row for each pair of which both mates were good enough, with the inner end of each."""
    mates = rows[rows["source"] != SPLIT]
    mates = mates[np.lexsort((mates["source"], mates["name"]))]
    one, other = mates[:-1], mates[1:]
    agree = (one["name"] == other["name"]) & (one["sides"] == other["sides"])
    agree &= (one["source"] == FIRST_MATE) & (other["source"] == LATER_MATE)
    pairs, other = one[agree], other[agree]
    pairs["second"], pairs["mapq"] = other["second"], np.minimum(pairs["mapq"], other["mapq"])
    pairs["aligned"] = (pairs["aligned"] + other["aligned"]) // 2
    pairs["clipped"] = 2 * pairs["clipped"] + other["clipped"]
    return np.concatenate([rows[rows["source"] == SPLIT], pairs])


Ends = np.ndarray  # [first or second end][best, lowest or highest place][cluster]


def ends_from_splits(rows: np.ndarray, labels: np.ndarray) -> Ends:
    """The junction that most of a cluster's split reads agree on."""
    keys, votes = np.unique(np.stack([labels, rows["first"], rows["second"]], 1), axis=0, return_counts=True)
    keys = keys[np.lexsort((-votes, keys[:, 0]))]
    return keys[starts_of(keys[:, 0]), 1:].T[:, None, :].repeat(3, 1)


def ends_from_long_reads(rows: np.ndarray, labels: np.ndarray) -> Ends:
    """Their errors scatter them, so each end is their median, between their quartiles."""
    order = np.argsort(labels)
    starts = starts_of(labels[order])
    last = np.diff(starts, append=len(rows)) - 1
    ranks = starts + np.array([last // 2, last // 4, last - last // 4])
    return np.array([rows[end][np.lexsort((rows[end], labels))][ranks] for end in ("first", "second")])


def ends_from_pairs(rows: np.ndarray, labels: np.ndarray, library: Library) -> Ends:
    """Each end lies past the innermost read, by a share of what the fragments lack of their usual length."""
    order = np.argsort(labels, kind="stable")
    rows, starts = rows[order], starts_of(labels[order])
    pairs = np.diff(starts, append=len(rows))
    length, innermost, clipped = 2 * rows["aligned"].astype(np.int64), [], []
    for end, direction, bit in zip(("first", "second"), directions(rows["sides"]), (2, 1), strict=True):
        inward = rows[end] * direction
        furthest = np.maximum.reduceat(inward, starts)
        behind = furthest.repeat(pairs) - inward
        length += behind
        innermost.append((furthest * direction[starts], direction[starts]))
        clipped.append(np.logical_or.reduceat((rows["clipped"] & bit > 0) & (behind <= SLACK), starts))
    lacking = np.maximum(library.median - np.add.reduceat(length, starts) // pairs, 0)
    room = np.maximum(library.longest - np.maximum.reduceat(length, starts), SLACK)
    ends = []
    for (place, direction), own, other in zip(innermost, clipped, clipped[::-1], strict=True):
        # A clipped read stops at the junction. Otherwise, the more reads, the nearer the innermost.
        step = np.where(
            own, 0, np.minimum(np.where(other, lacking, lacking // 2), library.median // (pairs + 1))
        )
        back, forward = place - SLACK * direction, place + np.maximum(room, step) * direction
        ends.append([place + step * direction, np.minimum(back, forward), np.maximum(back, forward)])
    return np.array(ends)


def summarize(rows: np.ndarray, library: Library) -> dict[str, np.ndarray]:
    """One entry for each junction: its `ends`, `sides`, and support."""
    labels = label_clusters(rows, library)
    clusters = labels.max(initial=-1) + 1
    split = rows["source"] == SPLIT
    ends = np.zeros((2, 3, clusters), np.int64)
    if not split.all():
        ends[:, :, np.unique(labels[~split])] = ends_from_pairs(rows[~split], labels[~split], library)
    if split.any():
        ends[:, :, np.unique(labels[split])] = ends_from_splits(rows[split], labels[split])
    if (long := split & (rows["aligned"] > 0)).any():
        ends[:, :, np.unique(labels[long])] = ends_from_long_reads(rows[long], labels[long])
    sides = np.zeros(clusters, np.uint8)
    sides[labels] = rows["sides"]
    found = {
        "ends": ends,
        "sides": sides,
        "fragments": distinct(labels, rows["name"], clusters),
        "split_reads": distinct(labels[split], rows["name"][split], clusters),
        "pairs": np.bincount(labels[~split], minlength=clusters),
        "mapq": np.bincount(labels, rows["mapq"]) / np.bincount(labels),
    }
    long_enough = ends[1, 0] - ends[0, 0] >= MIN_SPAN
    return {name: values[..., long_enough] for name, values in found.items()}
