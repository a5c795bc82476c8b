"""What QDNAseq's exportBins writes as TSV, IGV or BED. Only the values show what they are."""

import dataclasses
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from copystep.core.errors import DataError
from copystep.core.io.columns import first_rows
from copystep.core.io.delimited import Layout, first_row
from copystep.core.tables.reader import read_table
from copystep.core.tables.table import Table

PLACE = ("chrom", "start", "end", "feature")
BED_COLUMNS = (*PLACE, "value", "strand")
BED_TRACK = re.compile(rb'track name="(.*)" description="(?:copynumber|read counts|segments|calls)"')
FEATURE = re.compile(r".+:(\d+)-\d+")
LOG_OF_ZERO = -1000  # an empty bin is written as -1022
LARGEST_LOG = 30
MOSTLY = 0.9


class Export(NamedTuple):
    layout: Layout
    columns: dict[str, str]  # by sample
    first_position: int


def find_export(path: Path, start: bytes, layout: Layout) -> Export | None:
    """`layout` has the names of BED_COLUMNS if the file has no header."""
    if not set(PLACE) <= set(layout.names) or {"reads", "depth", "log2", "ratio"} & set(layout.names):
        return None
    row = dict(zip(layout.names, first_row(path, start, layout), strict=False))
    if not (feature := FEATURE.fullmatch(row.get("feature", ""))):
        return None
    if layout.labels:
        labelled = zip(layout.labels, layout.names, strict=True)
        columns = {label: name for label, name in labelled if name not in ("", *PLACE)}
    elif (track := BED_TRACK.match(start)) and "value" in layout.names:
        columns = {track[1].decode(errors="replace"): "value"}
    else:
        return None
    return Export(layout, columns, int(feature[1] == row["start"])) if columns else None


def as_counts(values: np.ndarray) -> np.ndarray | None:
    """The reads, if the values are whole numbers or their logarithms."""
    known = ~np.isnan(values)
    if (values[known] == np.abs(values[known].round())).all():
        return values
    if (values > LARGEST_LOG).any():
        return None
    reads = np.exp2(values)
    return reads.round() if np.allclose(reads[known], reads[known].round(), 0.004, 1e-9) else None


def holds_ratios(path: Path, start: bytes, export: Export) -> bool:
    column = next(iter(export.columns.values()))
    return as_counts(first_rows(path, start, export.layout, [column])[column].to_numpy()) is None


def read_export(
    path: Path, text: Iterable[bytes], export: Export, sample: str | None, genome: str | None
) -> Table:
    """With a column of `reads`, `log2` or `ratio`."""
    if len(export.columns) == 1:
        [sample] = export.columns
    elif sample not in export.columns:
        cause = (
            f"this QDNAseq table holds {len(export.columns)} samples, such as {next(iter(export.columns))}"
        )
        raise DataError(path, cause, "choose one with --sample, or export each to its own file")
    column = export.columns[sample]
    table = read_table(path, (), [column], only=[column], genome=genome, unnamed=BED_COLUMNS, text=text)
    frame = table.frame.assign(start=(table.frame["start"] - export.first_position).clip(lower=0))
    values = frame.pop(column).to_numpy()
    measured = values[values > LOG_OF_ZERO]
    reads = as_counts(values)
    if np.count_nonzero(np.diff(measured) == 0) > MOSTLY * len(measured):
        cause = "nearly every bin repeats the one before, as in QDNAseq's segments and calls"
        raise DataError(path, cause, 'export the bins with type="copynumber"')
    if reads is not None:
        frame["reads"] = reads
    elif (middle := np.median(measured)) < 0.5:  # its ratios are scaled to a median of 1
        frame["log2"] = np.where(values < LOG_OF_ZERO, -np.inf, values)
    elif middle < 1.5 and measured.min() >= 0:
        frame["ratio"] = values
    else:
        cause = f"its values, around {middle:g}, are neither QDNAseq's counts nor its normalized ratios"
        raise DataError(path, cause, "export the read counts, or what normalizeBins gives")
    return dataclasses.replace(table, frame=frame, sample=sample)
