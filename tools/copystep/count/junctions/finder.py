"""Gathers junction evidence in bounded memory, and makes the junctions table."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from copystep.core.genome.contigs import Genome
from copystep.core.genome.intervals import Spans
from copystep.core.genome.positions import MAX_POSITION, chrom_column
from copystep.core.tables.table import Table
from copystep.count.alignments.bam import malformed
from copystep.count.alignments.records import BROKEN, hash_names
from copystep.count.bins.grid import NOWHERE
from copystep.count.junctions.clusters import (
    LEFT_RIGHT,
    RIGHT_LEFT,
    UNKNOWN_LIBRARY,
    Library,
    distinct,
    informative,
    join_mates,
    label_clusters,
    library_of,
    summarize,
)
from copystep.count.junctions.evidence import EVIDENCE, INSERTED, MAX_FRAGMENT, ORDINARY, gather_evidence

ROWS_AT_ONCE = 10_000
EVIDENCE_ROWS = 600_000
GROWING_PART = 30
MAX_JUNCTIONS = 200_000
# The fragments that a deletion or duplication needs, and that any other junction needs. A library moves
# down this list only as far as it must to fit the two limits above.
SUPPORT_LEVELS = ((1, 2), (1, 3), (2, 3), (3, 5), (4, 8))


def changes_copies(sides: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.isin(sides, (LEFT_RIGHT, RIGHT_LEFT)) & (first // MAX_POSITION == second // MAX_POSITION)


class EvidenceGatherer:
    def __init__(self, path: Path, genome: Genome, unwanted: int) -> None:
        self.path, self.unwanted = path, unwanted
        names, lengths = hash_names(list(genome.lengths)), np.array(list(genome.lengths.values()), np.int64)
        order = np.argsort(names)
        self.contigs = np.stack([names[order], order, lengths[order]])
        self.fragment_lengths = np.zeros(MAX_FRAGMENT + 1, np.int64)
        self.rows = np.empty(ROWS_AT_ONCE, EVIDENCE)

    @property
    def library(self) -> Library | None:
        return library_of(self.fragment_lengths)

    def rows_of(self, data: np.ndarray, records: np.ndarray) -> Iterator[np.ndarray]:
        """Arrays that are never empty, and last until the next is asked for."""
        while len(records):
            done, filled = gather_evidence(
                data, records, self.unwanted, self.contigs, self.fragment_lengths, self.rows
            )
            if filled == BROKEN:
                raise malformed(self.path)
            if filled:
                yield self.rows[:filled]
            records = records[done:]


class JunctionFinder:
    """What it keeps depends on the sequence of rows alone, and not on how they were handed over."""

    def __init__(self, genome: Genome) -> None:
        self.genome, self.lengths = genome, np.array(list(genome.lengths.values()), np.int64)
        self.sampled_lengths = np.zeros(MAX_FRAGMENT + 1, np.int64)
        self.rows, self.filled, self.level = np.empty(EVIDENCE_ROWS, EVIDENCE), 0, 0

    @property
    def evidence(self) -> np.ndarray:
        return self.rows[: self.filled]

    def add(self, rows: np.ndarray) -> None:
        while len(rows):
            fitting = min(len(rows), len(self.rows) - self.filled)
            self.rows[self.filled : self.filled + fitting] = rows[:fitting]
            self.filled, rows = self.filled + fitting, rows[fitting:]
            if self.filled == len(self.rows):
                self.make_room()

    def supported(
        self, fragments: np.ndarray, copies: np.ndarray, fixed: np.ndarray | bool, limit: int
    ) -> np.ndarray:
        """What is `fixed` or has enough support, at the first level that leaves no more than `limit`."""
        while True:
            keep = fixed | (fragments >= np.where(copies, *SUPPORT_LEVELS[self.level]))
            if keep.sum() <= limit or self.level == len(SUPPORT_LEVELS) - 1:
                return keep
            self.level += 1

    def make_room(self) -> None:
        """Drop weak clusters, except the latest, which may still grow."""
        rows = self.rows
        ordinary = rows["source"] == ORDINARY
        np.add.at(self.sampled_lengths, rows["aligned"][ordinary], 1)
        library = library_of(self.sampled_lengths)
        rows = rows[~ordinary & informative(rows, library)]
        labels = label_clusters(rows, library or UNKNOWN_LIBRARY)
        fragments = distinct(labels, rows["name"], 0)[labels]
        growing = np.arange(len(rows)) >= len(rows) - len(self.rows) // GROWING_PART
        limit = len(self.rows) * 2 // 3
        rows = rows[
            self.supported(
                fragments, changes_copies(rows["sides"], rows["first"], rows["second"]), growing, limit
            )
        ]
        if len(rows) > limit:  # so much strong evidence is worth the memory
            self.rows = np.empty(2 * len(self.rows), EVIDENCE)
        self.rows[: len(rows)], self.filled = rows, len(rows)

    def frame(self, library: Library | None, regions: Spans, excluded: Spans) -> pd.DataFrame:
        """The junctions with an end in the regions, and none in what is excluded."""
        rows = join_mates(self.evidence[~np.isin(self.evidence["source"], (ORDINARY, INSERTED))])
        found = summarize(rows[informative(rows, library)], library or UNKNOWN_LIBRARY)
        ends, sides = found.pop("ends"), found.pop("sides")
        copies = changes_copies(sides, ends[0, 0], ends[1, 0])
        keep = self.supported(found["fragments"], copies, False, MAX_JUNCTIONS)
        best = ends[:, 0]
        keep &= regions.overlaps(best - 1, best + 1).any(0) & ~excluded.overlaps(best, best + 1).any(0)
        first, second = (self.end_columns(end, sides & bit) for end, bit in zip(ends, (2, 1), strict=True))
        kind = np.select(
            [first["chrom"] != second["chrom"], ~copies, sides == LEFT_RIGHT], ["BND", "INV", "DEL"], "DUP"
        )
        columns = {name: first[name] for name in ("chrom", "start", "end")} | {"type": kind} | first
        columns |= {f"mate_{name}": values for name, values in second.items()} | found
        order = np.lexsort((sides, ends[1, 0], first["end"], first["start"], first["chrom"]))
        columns = {name: values[order[keep[order]]] for name, values in columns.items()}
        contigs = {name: chrom_column(columns[name], self.genome) for name in ("chrom", "mate_chrom")}
        return pd.DataFrame(columns | contigs)

    def end_columns(self, places: np.ndarray, right: np.ndarray) -> dict[str, np.ndarray]:
        contig = (places[0] + MAX_POSITION // 2) // MAX_POSITION  # an estimate may lie just before its contig
        best, low, high = np.clip(places - contig * MAX_POSITION, 0, self.lengths[contig])
        side = np.where(right, "right", "left")
        return {"chrom": contig, "start": low, "end": high + 1, "side": side, "position": best}


def no_junctions(counts: Table) -> pd.DataFrame:
    return JunctionFinder(counts.genome).frame(None, NOWHERE, NOWHERE)
