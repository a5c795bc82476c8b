"""Random numbers for kernels: SplitMix64, in which each draw is a hash of a counter.

Each piece of work has its own stream, so results do not depend on the order in which threads run.
"""

import hashlib

import numpy as np

from copystep.core.runtime.jit import kernel

STRIDE = np.uint64(0x9E3779B97F4A7C15)
HALF = np.uint64(32)
LOW_HALF = np.uint64(0xFFFFFFFF)


def stream(*key: int) -> np.uint64:
    """The counter at which the stream for a seed and a piece of work starts."""
    digest = hashlib.blake2b(repr([int(part) for part in key]).encode(), digest_size=8).digest()
    return np.uint64(int.from_bytes(digest, "little"))


@kernel
def scrambled(counter: np.uint64) -> np.uint64:
    bits = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def below(bits: np.uint64, bound: int) -> np.uint64:
    """A whole number under `bound`, from the low half of the bits."""
    return ((bits & LOW_HALF) * np.uint64(bound)) >> HALF


@kernel
def uniform(counter: np.ndarray) -> float:
    """A draw from [0, 1). It advances `counter[0]`."""
    counter[0] += STRIDE
    return (scrambled(counter[0]) >> np.uint64(11)) * 2.0**-53


@kernel
def shuffle(values: np.ndarray, count: int, counter: np.uint64) -> np.uint64:
    """Make the last `count` values a random sample of them all, in random order. Returns the next counter."""
    size = len(values)
    for last in range(size - 1, max(size - 1 - count, 0), -2):
        counter += STRIDE
        bits = scrambled(counter)
        # Unsigned indexes spare the check for negative ones.
        here, there = np.uint64(last), below(bits, last + 1)
        values[here], values[there] = values[there], values[here]
        here, there = np.uint64(last - 1), below(bits >> HALF, last)
        values[here], values[there] = values[there], values[here]
    return counter
