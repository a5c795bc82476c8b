"""Reads the copy numbers of a patient's tumor."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from copystep.core.errors import DataError
from copystep.core.genome.same_build import check_extent, check_stated_build
from copystep.core.tables.bins import as_bins, check_ranges
from copystep.core.tables.reader import read_table, require_columns
from copystep.core.tables.table import Table

NUMBERS = ("copy_number", "cell_fraction")


def read_profile(path: Path, ratios: Table) -> Table:
    """The autosomal rows that are known, on the sample's genome, with `copy_number` as a mean over cells."""
    table = read_table(path, ["copy_number"], NUMBERS, only=NUMBERS)
    require_columns(path, table.frame.columns, ["chrom", "start", "end", "copy_number"])
    check_ranges(table, "give copies, such as 1, 2 and 3, and not log ratios")
    table = as_bins(table, table.kind, None)
    # Rows that end where a build's chromosomes do show that build.
    own = replace(table.genome, exact=table.genome.exact or bool(table.genome.build))
    ratios.genome.check_matches(own, path, ratios.source)
    check_stated_build(path, b"", table.frame, ratios.genome, ratios.source, own)
    table = table.on(ratios.genome)
    check_extent(path, frame := table.frame, ratios.genome, ratios.source)
    frame = frame[ratios.genome.autosomal[frame["chrom"].cat.codes] & frame["copy_number"].notna()]
    if frame.empty:
        cause = "it has no copy number on an autosome, as when its own sample had too little tumor"
        raise DataError(path, cause, "give the table of a biopsy, or of a plasma rich in tumor")
    copies, cells = frame["copy_number"], frame.reindex(columns=NUMBERS)["cell_fraction"].fillna(1)
    if cells.max() > 1:
        raise DataError(path, f"its cell_fraction reaches {cells.max():g}", "give shares from 0 to 1")
    if np.average(copies, weights=frame["end"] - frame["start"]) < 1.1 and (copies % 1 > 0).any():
        raise DataError(path, "its copy numbers are about 1, as ratios are", "give absolute copies")
    # The cells that lack a subclonal change are one copy nearer to normal.
    return table.holding(frame.assign(copy_number=copies - np.sign(copies - 2) * (1 - cells)))
