"""Turns the options that say where to count into spans and bins."""

from pathlib import Path

import numpy as np
import pandas as pd

from copystep.core.command import note
from copystep.core.errors import DataError
from copystep.core.genome import Genome
from copystep.core.intervals import merge, read_bed
from copystep.core.kinds import read_junctions
from copystep.core.tables import Table, genome_positions
from copystep.count.grid import Spans
from copystep.count.records import CONTIG_SPAN

MIN_SPLIT_READS = 2


def spans_of(frame: pd.DataFrame) -> Spans:
    return Spans(genome_positions(frame, "start"), genome_positions(frame, "end"))


def read_spans(path: Path, genome: Genome, owner: Path) -> Spans:
    return spans_of(merge(read_bed(path, genome, owner)))


def read_targets(path: Path, genome: Genome, owner: Path) -> Spans:
    rows = read_bed(path, genome, owner)
    targets = merge(rows, touching=False)
    if lost := len(rows) - len(targets):
        note(f"{path}: {lost:,} overlapping, repeated or empty targets were merged into their neighbours")
    if targets.empty:
        raise DataError(path, "it has no targets", "give a BED file with at least one")
    return spans_of(targets)


def read_cuts(path: Path, genome: Genome, owner: Path) -> np.ndarray:
    """Both ends of the junctions that split reads fix within one contig."""
    rows = read_junctions(path, Table("counts", "", genome, pd.DataFrame(), source=owner))
    rows = rows[(rows["split_reads"] >= MIN_SPLIT_READS) & (rows["type"] != "BND")]
    contigs = rows["chrom"].cat.codes.to_numpy(np.int64) * CONTIG_SPAN
    return np.concatenate([contigs + rows[name].to_numpy() for name in ("position", "mate_position")])
