"""Allele counts in the tables of GATK, TITAN, FACETS and their like."""

from pathlib import Path

import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome
from copystep.core.genome.positions import on_genome, whole_positions
from copystep.core.genome.same_build import check_stated_build
from copystep.core.io.columns import read_columns
from copystep.core.io.delimited import find_layout
from copystep.core.io.sam_header import sam_header
from copystep.core.tables.alleles import CONTROL_READS, READS
from copystep.core.tables.reader import require_columns
from copystep.core.tables.table import Table

SPELLINGS = {
    "position": ("position", "pos"),
    "ref_reads": ("ref_reads", "ref_count", "refcount"),
    "alt_reads": ("alt_reads", "alt_count", "altcount", "nrefcount"),
}
# The columns of snp-pileup for each file that it read. FACETS takes the normal first and the tumor second.
FIRST_FILE, SECOND_FILE, THIRD_FILE = ((f"file{number}r", f"file{number}a") for number in (1, 2, 3))


def whole_reads(path: Path, frame: pd.DataFrame) -> pd.DataFrame:
    reads = frame.filter([*READS, *CONTROL_READS])
    if not ((reads >= 0) & (reads < 2**31) & (reads % 1 == 0)).all(axis=None):
        cause = "a read count is missing, negative or not whole"
        raise DataError(path, cause, "give the reads of each allele")
    return frame.astype(dict.fromkeys(reads, "int64"))


def pileup_names(path: Path, columns: list[str], of_control: bool) -> dict[str, str]:
    if THIRD_FILE[0] in columns and not of_control:
        remedy = "keep two: the normal as File1 and this tumor as File2"
        raise DataError(path, "this pileup has more than two samples", remedy)
    if of_control or set(SECOND_FILE).isdisjoint(columns):
        return dict(zip(FIRST_FILE, READS, strict=True))
    require_columns(path, columns, [*FIRST_FILE, *SECOND_FILE])
    return dict(zip((*FIRST_FILE, *SECOND_FILE), (*CONTROL_READS, *READS), strict=True))


def parse_allele_counts(path: Path, data: bytes, main: Table, of_control: bool) -> pd.DataFrame:
    """A `position` column counts from 1."""
    layout = find_layout(path, data)
    names = {other: name for name, others in SPELLINGS.items() for other in others}
    names |= pileup_names(path, layout.names, of_control)
    numbers = [*names, "start"]
    frame = read_columns(path, data, layout, numbers, ["chrom", *numbers]).rename(columns=names)
    if frame.columns.has_duplicates:
        cause = f"two columns mean {frame.columns[frame.columns.duplicated()][0]!r}"
        raise DataError(path, cause, "rename or remove one")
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
