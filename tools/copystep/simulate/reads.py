"""Read pairs from a chromosome, as SAM lines that an ideal aligner would write."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

READ_LENGTH = 150
FRAGMENT_MEAN, FRAGMENT_SD = 400, 50
LONGEST_PROPER = FRAGMENT_MEAN + 5 * FRAGMENT_SD
SHORTEST_PIECE = 30
QUALITIES = "F" * READ_LENGTH


class Piece(NamedTuple):
    start: int
    end: int
    cigar: str


def draw_fragments(weight: np.ndarray, depth: float, rng: np.random.Generator) -> np.ndarray:
    """The starts of both reads of each fragment, where a `weight` of 1 gives `depth`."""
    total = np.cumsum(weight)
    count = rng.poisson(total[-1] * depth / (2 * READ_LENGTH))
    length = np.clip(rng.normal(FRAGMENT_MEAN, FRAGMENT_SD, count), READ_LENGTH, LONGEST_PROPER).astype(int)
    start = np.searchsorted(total, np.sort(rng.random(count)) * total[-1]) - length // 2
    return np.stack([start, start + length - READ_LENGTH], 1)[(start >= 0) & (start + length <= len(weight))]


def align_across(origin: np.ndarray) -> list[Piece]:
    """The alignments, longest first, of a read whose bases come from these reference positions."""
    edges = [0, *(np.flatnonzero(np.diff(origin) != 1) + 1).tolist(), READ_LENGTH]
    pieces = []
    for low, high in pairwise(edges):
        cigar = f"{low}S" * (low > 0) + f"{high - low}M" + f"{READ_LENGTH - high}S" * (high < READ_LENGTH)
        pieces.append(Piece(int(origin[low]), int(origin[low]) + high - low, cigar))
    pieces.sort(key=lambda piece: piece.start - piece.end)
    return pieces[:1] + [piece for piece in pieces[1:2] if piece.end - piece.start >= SHORTEST_PIECE]


def sam_lines(
    contig: str, prefix: str, bases: str, origin: np.ndarray, starts: np.ndarray
) -> Iterator[tuple[int, str]]:
    """Each record with its position. `origin` gives the reference position of each of the `bases`."""
    jumps = np.cumsum(np.diff(origin, prepend=origin[0] - 1) != 1)
    crosses = jumps[starts] != jumps[starts + READ_LENGTH - 1]
    whole = f"{READ_LENGTH}M"
    fragments = zip(starts.tolist(), origin[starts].tolist(), crosses.tolist(), strict=True)
    for number, (offsets, places, crossing) in enumerate(fragments):
        reads = [
            align_across(origin[at : at + READ_LENGTH])
            if split
            else [Piece(place, place + READ_LENGTH, whole)]
            for at, place, split in zip(offsets, places, crossing, strict=True)
        ]
        length = reads[1][0].end - reads[0][0].start
        proper = 2 * (0 < length <= LONGEST_PROPER)
        for side, flag in enumerate((97, 145) if number % 2 else (161, 81)):
            pieces, at = reads[side], offsets[side]
            tail = f"=\t{reads[1 - side][0].start + 1}\t{-length if side else length}"
            tail += f"\t{bases[at : at + READ_LENGTH]}"
            for rank, piece in enumerate(pieces):
                line = f"{prefix}{number}\t{flag + proper + 2048 * rank}\t{contig}\t{piece.start + 1}\t60"
                line += f"\t{piece.cigar}\t{tail}\t{QUALITIES}\tRG:Z:1"
                if len(pieces) > 1:
                    other = pieces[1 - rank]
                    line += f"\tSA:Z:{contig},{other.start + 1},{'+-'[side]},{other.cigar},60,0;"
                yield piece.start, line
