"""Which exons of which transcripts each call covers, in words."""

import numpy as np
import pandas as pd

from copystep.core.annotation.gene_models import GeneModels
from copystep.core.annotation.names import joined
from copystep.core.genome.intervals import overlap_pairs
from copystep.core.genome.positions import MAX_POSITION, genome_positions
from copystep.core.genome.runs import bin_ranges

MOST_GENES = 10  # of a call over more, only those that it does not hold whole are listed

type Range = list[int]


def exons_of_calls(calls: pd.DataFrame, models: GeneModels, targets: pd.DataFrame | None) -> pd.Series:
    """Such as DMD NM_004006.3 exons 45-50 of 79. `targets` are the usable ones, or None for a genome."""
    call, gene, _ = overlap_pairs(calls, models.spans)
    ends = calls.filter(regex="^(start|end)(_low|_high)?$").iloc[call].astype(np.int64)
    start, end, outer = ends["start"], ends["end"], [ends["start_low"], ends["end_high"]]
    stated = models.touched(gene, start, end)
    if targets is None:
        least, most = models.touched(gene, ends["start_high"], ends["end_low"]), models.touched(gene, *outer)
    else:  # A change may go on unseen up to the next target, which may be of the same exon.
        before, behind = (places[call] for places in neighbours(calls, targets))
        free = models.held(gene, np.maximum(before[:, 1], outer[0]), np.minimum(behind[:, 0], outer[1]))
        least, most = stated, (np.minimum(stated[0], free[0]), np.maximum(stated[1], free[1]))
        outer = [np.maximum(before.sum(1) // 2, outer[0]), np.minimum(behind.sum(1) // 2, outer[1])]
    broken = [models.touched(gene, place, place) for place in outer]
    ranges = np.stack(
        [np.column_stack(models.numbers(gene, *rows)) for rows in (stated, least, most, *broken)], 1
    )
    (low, high), count = ranges[:, 0].T, models.count(gene)
    is_inside = (high > 0) & (low <= count)
    is_whole = (high - low + 1 == count) & (ranges[:, 3:, 0] > ranges[:, 3:, 1]).all(axis=1)
    is_crowded = np.bincount(call, is_inside, len(calls))[call] > MOST_GENES
    shown = is_inside & ~(is_whole & is_crowded)
    names, transcripts = (column.iloc[gene[shown]] for column in (models.names, models.chosen["transcript"]))
    texts = [
        " ".join([name, *[transcript] * (transcript not in (".", name)), in_words(total, *numbers)])
        for name, transcript, total, numbers in zip(
            names, transcripts, count[shown], ranges[shown].tolist(), strict=True
        )
    ]
    return joined(call[shown], pd.Series(texts, dtype="str"), len(calls))


def neighbours(calls: pd.DataFrame, targets: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The start and end of the target before each call and of the one after it, or else the contig's ends."""
    first, after = bin_ranges(targets, calls)
    places = np.column_stack([genome_positions(targets, end) for end in ("start", "end")])
    places = np.vstack([[0, 0], places, [np.iinfo(np.int64).max] * 2])
    origin = (genome_positions(calls, "start") - calls["start"].to_numpy())[:, None]
    before, behind = (np.clip(places[rows] - origin, 0, MAX_POSITION - 1) for rows in (first, after + 1))
    return before, behind


def in_words(count: int, stated: Range, least: Range, most: Range, *broken: Range) -> str:
    low, high = stated
    words = f"intron {high}" if low > high else f"{exon_range(low, high)} of {count}"
    if partly := sorted({one for one, other in broken if low <= one == other <= high}):
        words += f" ({' and '.join(map(str, partly))} in part)"
    if least != stated and least[0] <= least[1]:
        words += f" (at least {exon_range(*least)})"
    return words + (f" (at most {exon_range(*most)})" if most != stated and most[0] <= most[1] else "")


def exon_range(low: int, high: int) -> str:
    return f"exon {low}" if low == high else f"exons {low}-{high}"
