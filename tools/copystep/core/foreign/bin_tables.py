"""Tells whose table of bins a file is, and whether it holds counts or ratios."""

import itertools
from collections.abc import Collection, Iterable
from pathlib import Path

from copystep.core.errors import DataError
from copystep.core.foreign import cnvkit, qdnaseq
from copystep.core.io.delimited import Layout, find_layout, whole_lines
from copystep.core.io.sam_header import sam_header
from copystep.core.tables.reader import read_table, table_text
from copystep.core.tables.table import Table

GATK_SEGMENTS = {"num_points_copy_ratio", "mean_log2_copy_ratio"}


def foreign_layout(path: Path, start: bytes) -> Layout | None:
    """None for our own tables, and for what is no table: its reader says why."""
    try:
        layout = None if start.startswith(b"##kind=") else find_layout(path, start, qdnaseq.BED_COLUMNS)
    except DataError:
        return None
    if layout and GATK_SEGMENTS & set(layout.names):
        raise DataError(path, "these are GATK's segments, not bins", "give its counts or its denoised ratios")
    return layout


def peek_foreign(path: Path) -> tuple[bool, str | None]:
    """Whether another program's file holds ratios, and the sample that it names."""
    try:
        start = next(whole_lines(path))
    except DataError:  # it may be WisecondorX's .npz
        return False, None
    if not (layout := foreign_layout(path, start)):
        return False, None
    if export := qdnaseq.find_export(path, start, layout):
        return qdnaseq.holds_ratios(path, start, export), next(iter(export.columns))
    has_ratios = bool({"log2", "ratio"} & set(layout.names)) and not cnvkit.is_coverage(path, start, layout)
    return has_ratios, header.sample if (header := sam_header(start)) else None


def read_bins(
    path: Path,
    kind: str,
    numbers: Collection[str],
    only: Collection[str],
    sample: str | None,
    genome: str | None,
    text: Iterable[bytes] | None = None,
) -> Table:
    """Counts or ratios, ours or another program's, under our column names."""
    pieces = iter(text or table_text(path))
    text = itertools.chain([start := next(pieces)], pieces)
    layout = foreign_layout(path, start)
    if layout and (export := qdnaseq.find_export(path, start, layout)):
        table = qdnaseq.read_export(path, text, export, sample, genome)
        if ("reads" in table.frame) != (kind == "counts"):
            raise wrong_kind(path, "QDNAseq", kind)
        return table
    if layout and cnvkit.is_coverage(path, start, layout) and kind == "ratios":
        raise wrong_kind(path, "CNVkit", kind)
    return read_table(path, [kind], numbers, only=only, genome=genome, text=text)


def wrong_kind(path: Path, program: str, wanted: str) -> DataError:
    if wanted == "counts":
        return DataError(path, f"these are {program}'s ratios, not counts", "give them to segment or run")
    return DataError(path, f"this is {program}'s raw coverage, not ratios", "give it to normalize or run")
