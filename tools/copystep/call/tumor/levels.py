"""Each chromosome's levels of depth and allele balance. Pieces at one level are one piece of evidence."""

from typing import NamedTuple

import numpy as np

from copystep.call.tumor.balance import blurred

LEVEL_SD = 0.008  # of a ratio, however long the stretch
SAME_Z, SAME_BALANCE = 2.0, -4.0
MOST_PIECES = 600
FOCAL_LENGTH = 7_500_000  # a level this long is as likely a focal event as part of the history
SURE_FOCAL = 8


class Levels(NamedTuple):
    """`length` is the genome that each stands for, and `span` its longest stretch, which on targets is less.

    `trusted` is the longest whose depth cannot be an artefact. `curves` are of allele balance.
    """

    ratio: np.ndarray
    sd: np.ndarray
    length: np.ndarray
    span: np.ndarray
    trusted: np.ndarray
    contig: np.ndarray
    curves: np.ndarray

    def take(self, rows: np.ndarray) -> Levels:
        return Levels(*(column[rows] for column in self))

    def main(self) -> np.ndarray:
        """The row of each one's contig that stands for the most."""
        return np.where(self.contig[:, None] == self.contig, self.length, 0).argmax(axis=1)


def levels_of(pieces: Levels) -> Levels:
    """Each piece, longest first, joins the first level of its contig that it resembles."""
    pieces = pieces.take(np.argsort(-pieces.length, kind="stable")[:MOST_PIECES])
    ratio, sd, contig, share = pieces.ratio, pieces.sd, pieces.contig, pieces.length / pieces.length.sum()
    wide, error = blurred(pieces.curves), np.hypot(sd, LEVEL_SD * ratio)
    leader, is_short = np.arange(len(ratio)), pieces.length < FOCAL_LENGTH
    for row in range(len(ratio)):
        rivals = np.flatnonzero((contig[:row] == contig[row]) & (leader[:row] == np.arange(row)))
        z = abs(ratio[rivals] - ratio[row]) / np.hypot(error[rivals], error[row])
        is_alike = (z < SAME_Z) & ((wide[rivals] + wide[row]).max(axis=1) > SAME_BALANCE)
        if is_alike.any():
            leader[row] = rivals[is_alike.argmax()]
        # The search for segments also finds dips of noise, which would favor any fine lattice.
        elif len(rivals) and is_short[row] and z[0] ** 2 < SURE_FOCAL - 2 * np.log(share[row]):
            leader[row] = -1
    pieces = pieces.take(leader >= 0)
    _, first, level = np.unique(leader[leader >= 0], return_index=True, return_inverse=True)
    precision, curves = np.bincount(level, pieces.sd**-2), np.zeros((len(first), wide.shape[1]))
    np.add.at(curves, level, pieces.curves)
    trusted = np.zeros(len(first))
    np.maximum.at(trusted, level, pieces.trusted)
    return pieces.take(first)._replace(
        trusted=trusted,
        ratio=np.bincount(level, pieces.ratio * pieces.sd**-2) / precision,
        sd=precision**-0.5,
        length=np.bincount(level, pieces.length),
        curves=blurred(curves),
    )


def common_level(ratio: np.ndarray, sd: np.ndarray, length: np.ndarray) -> float:
    """The ratio that most of the genome shares."""
    order = np.argsort(ratio, kind="stable")
    trials = ratio[order][np.searchsorted(np.cumsum(length[order]), np.linspace(0.2, 0.8, 25) * length.sum())]
    pull = length * np.exp(-0.5 * np.square((ratio - trials[:, None]) / np.hypot(sd, 0.02)))
    return max(float(np.average(ratio, weights=pull[pull.sum(axis=1).argmax()])), 0.05)
