"""How likely each pair of major and minor copies is, given a tumor's history.

A genome is simple if few gains and losses lead to it from where it began. How often they happen is unknown,
and so is the share that only some cells have: each beginning is tried with several of both.
"""

import functools
import itertools
from typing import NamedTuple

import numpy as np

MOST_COPIES = 12
# The events that leave a haplotype with 0, 1, 2 ... copies. A doubling doubles the earlier ones.
SINGLE, DOUBLED, DOUBLED_AND_THINNED = (1, 0, 1, 1.7), (1.1, 1, 0, 1.6, 1.8), (1.4, 0.15, 0, 1.6, 2)
SINGLE_AND_THINNED, SINGLE_AND_GAINING = (0.5, 0, 1.5, 2.2), (2, 0, 1, 2)
KEPT, LOST, KEPT_DOUBLED, LOST_DOUBLED = (2, 0, 2), (0, 1, 3), (2, 2, 0, 2), (0, 2, 1, 3)
FURTHER_GAIN = 0.6
COPY_NEUTRAL_LOH = 1.4  # one event, though a rare one
# The two haplotypes, the share of tumors that begin so, and the log odds against one event.
BEGINNINGS = (
    (SINGLE, SINGLE, 0.5, (0.8, 1.4, 2.2, 3.3, 5.0)),
    (SINGLE_AND_GAINING, SINGLE_AND_GAINING, 0.06, (1.8,)),
    (SINGLE_AND_THINNED, SINGLE_AND_THINNED, 0.2, (1.2, 2.0)),
    (DOUBLED, DOUBLED, 0.115, (0.8, 1.3, 1.9)),
    (DOUBLED_AND_THINNED, DOUBLED_AND_THINNED, 0.05, (1.2, 2.0)),
    (DOUBLED, SINGLE, 0.045, (1.6,)),
    (KEPT, LOST, 0.02, (1.8,)),
    (KEPT_DOUBLED, LOST_DOUBLED, 0.01, (1.8,)),
)
SUBCLONAL_SHARES = (0.03, 0.3, 0.65)


class Histories(NamedTuple):
    """The last axis of each is the history.

    `clonal` goes by total and minor copies. `between` goes by the whole copies below a subclonal level, and
    by those of the haplotype that all cells share.
    """

    clonal: np.ndarray
    between: np.ndarray
    subclonal_share: np.ndarray
    chance: np.ndarray


@functools.cache
def histories() -> Histories:
    total, minor = np.ogrid[: MOST_COPIES + 1, : MOST_COPIES + 1]
    major, found = total - minor, []
    for one, other, share, prices in BEGINNINGS:
        either = [events(one, a) + events(other, b) for a, b in ((major, minor), (minor, major))]
        for cost in either if one in (SINGLE, SINGLE_AND_THINNED, SINGLE_AND_GAINING) else ():
            cost[2, 0] = COPY_NEUTRAL_LOH
        for price, subclonal in itertools.product(prices, SUBCLONAL_SHARES):
            odds = np.exp(-price * either[0]) + np.exp(-price * either[1]) * (major > minor)
            odds = np.where(major >= minor, odds, 0) / odds[(major >= minor) & (total > 0)].sum()
            changed = np.where(either[0] > 0, odds, 0) * (either[1] > 0)
            # A level between two states is as likely as the rarer of them.
            ends = [
                odds[n.clip(max=MOST_COPIES), np.minimum(minor, n - minor).clip(0)]
                for n in (total, total + 1)
            ]
            between = np.minimum(*ends) * (major >= 0)
            between *= subclonal * changed.sum() / between.sum()
            found.append((odds - subclonal * changed, between, subclonal, share / len(prices)))
    return Histories(*(np.stack(values, axis=-1) for values in zip(*found, strict=True)))


def events(first: tuple[float, ...], copies: np.ndarray) -> np.ndarray:
    listed = copies.clip(0, len(first) - 1)
    return np.array(first)[listed] + FURTHER_GAIN * np.maximum(copies - listed, 0)
