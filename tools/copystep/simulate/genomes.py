"""Random genomes, and the chromosomes of cells that carry planted events."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

BASES = np.frombuffer(b"ATCG", np.uint8)
GC_KNOT_SPACING = 3000
GC_RANGE = (0.30, 0.58)


@dataclass(frozen=True)
class Event:
    """[start, end) at `copies` copies, of which the second haplotype has `minor`: by default one, if it can.

    Without a `junction` no read spans its ends, as when repeats flank it.
    """

    contig: str
    start: int
    end: int
    copies: int
    junction: bool = True
    minor: int | None = None

    @property
    def type(self) -> str:
        return "DEL" if self.copies < 2 else "DUP" if self.copies > 2 else "LOH"

    def copies_on(self, haplotype: int) -> int:
        minor = min(self.copies, 1) if self.minor is None else self.minor
        return minor if haplotype else self.copies - minor


def random_sequence(length: int, rng: np.random.Generator) -> np.ndarray:
    knots = np.arange(0, length + GC_KNOT_SPACING, GC_KNOT_SPACING)
    gc = np.interp(np.arange(length), knots, rng.uniform(*GC_RANGE, len(knots)))
    return BASES[2 * (rng.random(length) < gc) + rng.integers(0, 2, length)]


def other_bases(bases: np.ndarray) -> np.ndarray:
    """The transition of each base."""
    return np.frombuffer(bases.tobytes().translate(bytes.maketrans(b"ACGT", b"GTAC")), np.uint8)


def gc_bias(sequence: np.ndarray, window: int) -> np.ndarray:
    """The relative chance that a fragment is centred on each position."""
    running = np.cumsum((sequence == ord("G")) | (sequence == ord("C")))
    gc = np.pad((running[window:] - running[:-window]) / window, (window // 2, window - window // 2), "edge")
    weight = np.exp(-0.5 * ((gc - 0.42) / 0.16) ** 2)
    return weight / weight.mean()


def rearrange(length: int, events: Sequence[Event], haplotype: int) -> tuple[np.ndarray, np.ndarray]:
    """For each base of one chromosome: its reference position, and how many times it counts."""
    pieces, weight, done = [], np.ones(length), 0
    for event in sorted(events, key=lambda event: event.start):
        if not done <= event.start < event.end <= length:
            raise ValueError(f"{event} overlaps another event or leaves its contig")
        whole = event.end - event.start == length
        copies = event.copies_on(haplotype)
        if whole or not event.junction or event.copies == 2:
            weight[event.start : event.end], copies = copies, 1
        pieces += [np.arange(done, event.start), *[np.arange(event.start, event.end)] * copies]
        done = event.end
    origin = np.concatenate([*pieces, np.arange(done, length)])
    return origin, weight[origin]
