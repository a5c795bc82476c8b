"""Allele counts in the tables of GATK, TITAN and their like."""

from pathlib import Path

import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome
from copystep.core.genome.positions import on_genome, whole_positions
from copystep.core.genome.same_build import check_stated_build
from copystep.core.io.columns import read_columns
from copystep.core.io.delimited import find_layout
from copystep.core.io.sam_header import sam_header
from copystep.core.tables.reader import require_columns
from copystep.core.tables.table import Table

READS = ("ref_reads", "alt_reads")
SPELLINGS = {
    "position": ("position", "pos"),
    "ref_reads": ("ref_reads", "ref_count", "refcount"),
    "alt_reads": ("alt_reads", "alt_count", "altcount", "nrefcount"),
}


def whole_reads(path: Path, frame: pd.DataFrame) -> pd.DataFrame:
    reads = frame[list(READS)]
    if not ((reads >= 0) & (reads < 2**31) & (reads % 1 == 0)).all(axis=None):
        cause = "a read count is missing, negative or not whole"
        raise DataError(path, cause, "give the reads of each allele")
    return frame.astype(dict.fromkeys(READS, "int64"))


def parse_allele_counts(path: Path, data: bytes, main: Table) -> pd.DataFrame:
    """A `position` column counts from 1."""
    names = {other: name for name, others in SPELLINGS.items() for other in others}
    numbers = [*names, "start"]
    frame = read_columns(path, data, find_layout(path, data), numbers, ["chrom", *numbers]).rename(
        columns=names
    )
    if "position" in frame:
        frame["start"] = frame["position"] - 1
    require_columns(path, frame.columns, ["chrom", "start", *READS])
    sites = whole_positions(path, frame.assign(end=frame["start"] + 1))
    stated = Genome(header.lengths) if (header := sam_header(data)) and header.lengths else None
    check_stated_build(path, data, sites, main.genome, main.source, stated)
    frame = on_genome(whole_reads(path, sites), main.genome, stated)
    if frame.empty and len(sites):
        raise DataError(path, f"it shares no contig with {main.source}", "use files of one genome build")
    return frame
