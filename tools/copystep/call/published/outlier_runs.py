"""From outlying pieces to events: where each one ends, and whether noise could explain it.

Both CNV-PCC and CIRCNV flag a share of the pieces whatever the data, and miss some inside long events.
"""

import math
from dataclasses import dataclass

import numpy as np

from copystep.call.published.relative_depth import RelativeProfile
from copystep.core.genome.runs import changes, run_means
from copystep.core.runtime.jit import kernel
from copystep.core.stats.noise import MAD_TO_SD

FEWEST_BLOCKS = 50
ENDLESS = 2**40
DOUBT = 20
ROUNDS = 3
WAVE_LENGTH = 1_000_000
FALSE_CALLS_PER_GENOME = 0.05
TRIES_PER_LENGTH = 50  # ways to place an event, for each one that fits side by side
GIVE_UP = 12.0  # an end stops advancing when the log likelihood has fallen this far
LOWEST_SEED_Z = 2.5


@dataclass(frozen=True)
class Noise:
    """How much more a run's mean varies than its bins' weights promise, by the run's length in bins."""

    bins: int
    log_sizes: np.ndarray
    log_inflation: np.ndarray

    @classmethod
    def of(cls, profile: RelativeProfile, calm: np.ndarray) -> Noise:
        """From the `calm` bins, by comparing blocks that are too far apart to ride on the same wave."""
        depth, precision = profile.depth[calm], profile.precision[calm]
        apart = int(WAVE_LENGTH / (profile.bins["end"] - profile.bins["start"]).median())
        bins = max(len(depth), 1)
        sizes = 2 ** np.arange(int(math.log2(max(bins / FEWEST_BLOCKS, 1))) + 1)
        inflation = np.ones(len(sizes))
        for index, size in enumerate(sizes if bins > 1 else ()):
            first = np.arange(0, bins, size)
            root = np.sqrt(run_means(depth, precision, first))
            variance = 1 / np.add.reduceat(precision, first)
            lag = max(min(apart, sizes[-1]) // size, 1)
            steps = 2 * (root[lag:] - root[:-lag]) / np.sqrt(variance[lag:] + variance[:-lag])
            # Few blocks measure the noise poorly, and Student's t would ask about this much more of z.
            inflation[index] = (MAD_TO_SD * np.median(np.abs(steps)) * (1 + DOUBT / len(steps))) ** 2
        grown = np.maximum.accumulate(np.maximum(inflation, 1))
        # Past the longest blocks that can be measured, a longer run is taken to be no more precise.
        return cls(len(calm), np.log([*sizes, ENDLESS]), np.log([*grown, grown[-1] * ENDLESS / sizes[-1]]))

    def variance(self, sizes: np.ndarray, precision: np.ndarray) -> np.ndarray:
        return np.exp(np.interp(np.log(sizes), self.log_sizes, self.log_inflation)) / precision

    def z(self, depth: np.ndarray, sizes: np.ndarray, precision: np.ndarray) -> np.ndarray:
        """On the square root of depth, whose noise is the same at every copy number."""
        return 2 * (np.sqrt(depth) - 1) / np.sqrt(self.variance(sizes, precision))

    def significant(self, z: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """Short events have more places in which to arise by chance, so they need a larger z."""
        chance = np.array([math.erfc(value) for value in np.abs(z) / math.sqrt(2)])
        return chance * TRIES_PER_LENGTH * self.bins / sizes < FALSE_CALLS_PER_GENOME


@dataclass(frozen=True)
class Pieces:
    """Runs of a profile's bins, with their depth as a share of the neutral level."""

    first: np.ndarray
    depth: np.ndarray
    sizes: np.ndarray
    precision: np.ndarray
    stretch: np.ndarray

    @classmethod
    def of(cls, profile: RelativeProfile, first: np.ndarray, neutral: float = 1.0) -> Pieces:
        depth = profile.means(first) / neutral
        return cls(first, depth, profile.sizes(first), profile.precisions(first), profile.stretch[first])

    def joined(self, runs: np.ndarray) -> Pieces:
        depth = run_means(self.depth, self.precision, runs)
        sizes, precision = np.add.reduceat(self.sizes, runs), np.add.reduceat(self.precision, runs)
        return Pieces(self.first[runs], depth, sizes, precision, self.stretch[runs])

    def z(self, noise: Noise) -> np.ndarray:
        return noise.z(self.depth, self.sizes, self.precision)


def settle(
    profile: RelativeProfile, pieces: Pieces, flagged: np.ndarray, min_change: float
) -> tuple[np.ndarray, Noise]:
    """1 for the pieces of gains and -1 for those of losses, given the `flagged` ones in the same form.

    Events inflate the noise of long runs, so it is measured again without those that have been found.
    """
    direction = np.zeros(len(flagged), np.int64)
    for _ in range(ROUNDS):
        calm = np.repeat(direction == 0, pieces.sizes)
        noise = Noise.of(profile, calm)
        direction = significant_directions(pieces, flagged, noise, min_change)
    return direction, noise


def significant_directions(
    pieces: Pieces, flagged: np.ndarray, noise: Noise, min_change: float
) -> np.ndarray:
    """Grow an event from each run of flagged pieces, strongest first, and keep those that pass."""
    runs = changes(pieces.stretch, flagged)
    strength = np.where(flagged[runs] != 0, np.abs(pieces.joined(runs).z(noise)), 0)
    edges = np.append(runs, len(flagged))
    precision = 1 / noise.variance(pieces.sizes, pieces.precision)
    direction = np.zeros(len(flagged), np.int64)
    for seed in np.argsort(-strength, kind="stable")[: (strength > LOWEST_SEED_Z).sum()]:
        free = edges[seed] + np.flatnonzero(direction[edges[seed] : edges[seed + 1]] == 0)
        if not len(free):
            continue
        start, end, depth = extent(pieces.depth, precision, pieces.stretch, direction, free)
        size = pieces.sizes[start:end].sum(keepdims=True)
        z = noise.z(np.array([depth]), size, pieces.precision[start:end].sum(keepdims=True))
        if abs(depth - 1) >= min_change and noise.significant(z, size)[0]:
            direction[start:end] = np.sign(depth - 1)
    return direction


@kernel
def extent(
    depth: np.ndarray, precision: np.ndarray, stretch: np.ndarray, taken: np.ndarray, seed: np.ndarray
) -> tuple[int, int, float]:
    """The run around the seed's strongest piece that best fits one level against normal, and that level."""
    level = (depth[seed] * precision[seed]).sum() / precision[seed].sum()
    anchor = seed[((depth[seed] - 1) * np.sign(level - 1) * np.sqrt(precision[seed])).argmax()]
    ends = np.array([anchor, anchor])
    for _ in range(3):
        root = math.sqrt(level)
        for side, step in enumerate((-1, 1)):
            at, gain, best, ends[side] = anchor + step, 0.0, 0.0, anchor
            while (
                0 <= at < len(depth)
                and stretch[at] == stretch[anchor]
                and not taken[at]
                and gain > best - GIVE_UP
            ):
                gain += 4 * precision[at] * (root - 1) * (math.sqrt(depth[at]) - (root + 1) / 2)
                if gain > best:
                    best, ends[side] = gain, at
                at += step
        inside = slice(ends[0], ends[1] + 1)
        level = (depth[inside] * precision[inside]).sum() / precision[inside].sum()
    return ends[0], ends[1] + 1, level
