"""The one place that decides what kind of library a sample is."""

import numpy as np

from copystep.core.runtime.jit import kernel
from copystep.core.tables.facts import Trait
from copystep.count.alignments.records import LONG, REVERSE, SECONDARY, SUPPLEMENTARY, UNMAPPED
from copystep.count.library.conversion import MARKS, TRIED_READS, UNCONVERTED, conversion_of

TOTALS = SHORT_BASES, LONG_BASES, LONG_READS, SAMPLED, CONVERTED, FORWARD, PILED = range(7)
NOT_PRIMARY = UNMAPPED | SECONDARY | SUPPLEMENTARY
FEWEST_LONG_READS, ENOUGH_BASES = 20, 100_000
WINDOW_BITS, SMALLEST_PILE, MOST_PILES_IN_WINDOW = 7, 10, 4


@kernel
def survey_reads(
    data: np.ndarray, records: np.ndarray, marks: np.ndarray, sampling: np.ndarray, totals: np.ndarray
) -> None:
    """`sampling` holds the end of the contig, and how many of its reads are yet to have their tags read."""
    short_bases, limit, left = 0, sampling[0], sampling[1]
    for record in records:
        if record.flag & NOT_PRIMARY:
            continue
        if record.flag & LONG:
            totals[LONG_BASES] += record.end - record.start
            totals[LONG_READS] += 1
        else:
            short_bases += record.end - record.start
        if record.limit != limit:
            limit, left = record.limit, TRIED_READS
        if left:
            left -= 1
            totals[SAMPLED] += 1
            totals[CONVERTED] += conversion_of(data, record, marks) != UNCONVERTED
    totals[SHORT_BASES] += short_bases
    sampling[0], sampling[1] = limit, left


@kernel
def survey_piles(records: np.ndarray, state: np.ndarray, totals: np.ndarray) -> None:
    """Count the forward reads of windows in which many start at one base, as they do at a primer.

    The totals always include the open window, whose share is taken back as it grows.
    """
    place, pile, tallest, reads, piled = state[0], state[1], state[2], state[3], state[4]
    starts, forward, total = np.empty(len(records), np.int64), 0, 0
    for record in records:  # no branch could foresee the strand
        starts[forward] = record.start
        forward += record.flag & (NOT_PRIMARY | REVERSE) == 0
    for start in starts[:forward]:
        if start >> WINDOW_BITS != place >> WINDOW_BITS:
            tallest = reads = piled = 0
        pile = pile * (start == place) + 1
        place, tallest, reads = start, max(tallest, pile), reads + 1
        before, piled = piled, reads * (tallest >= SMALLEST_PILE and tallest * MOST_PILES_IN_WINDOW >= reads)
        total += piled - before
    totals[PILED] += total
    totals[FORWARD] += forward
    state[0], state[1], state[2], state[3], state[4] = place, pile, tallest, reads, piled


class Survey:
    def __init__(self, on_targets: bool) -> None:
        self.on_targets, self.sampling = on_targets, np.zeros(2, np.int64)
        self.totals, self.piles = np.zeros(len(TOTALS), np.int64), np.full(5, -1)

    def add(self, data: np.ndarray, records: np.ndarray) -> None:
        survey_reads(data, records, MARKS, self.sampling, self.totals)
        if self.on_targets:
            survey_piles(records, self.piles, self.totals)

    @property
    def is_long(self) -> bool:
        totals = self.totals
        return bool(totals[LONG_READS] >= FEWEST_LONG_READS and totals[LONG_BASES] > totals[SHORT_BASES])

    @property
    def is_amplicon(self) -> bool:
        return bool(2 * self.totals[PILED] > self.totals[FORWARD])

    @property
    def has_seen_enough(self) -> bool:
        return bool(self.totals[SHORT_BASES] >= ENOUGH_BASES or self.may_need_tags)

    @property
    def may_need_tags(self) -> bool:
        return bool(self.totals[LONG_READS] or self.totals[CONVERTED])

    def traits(self, is_captured: bool) -> tuple[Trait, ...]:
        shown: dict[Trait, bool] = {
            "short": not self.is_long,
            "long": self.is_long,
            "amplicon": self.is_amplicon,
            "capture": is_captured,
            "bisulfite": 2 * self.totals[CONVERTED] > self.totals[SAMPLED],
        }
        return tuple(trait for trait, holds in shown.items() if holds)
