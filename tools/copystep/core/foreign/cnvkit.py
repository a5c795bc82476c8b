"""CNVkit's tables. All have a `log2` column, but only in a .cnr does it hold the ratios of bins."""

from pathlib import Path

import numpy as np

from copystep.core.errors import DataError
from copystep.core.io.columns import first_rows
from copystep.core.io.delimited import Layout

FARTHEST_MEDIAN = 2  # of log2 ratios from 0


def is_coverage(path: Path, start: bytes, layout: Layout) -> bool:
    """Whether `log2` is that of the depth, as in a .cnn. CNVkit's references and segments are refused."""
    names = set(layout.names)
    if not {"gene", "log2"} <= names:
        return False
    remedy = "give the sample's coverage (.cnn) or its ratios (.cnr)"
    if "spread" in names:
        raise DataError(path, "this is a CNVkit reference, not a sample", remedy)
    if "probes" in names:
        raise DataError(path, "these are CNVkit's segments, not bins", remedy)
    if "weight" in names:
        return False
    rows = first_rows(path, start, layout, ["log2", "depth"])
    if "depth" in rows:
        covered = rows[rows["depth"] > 0]
        return bool(np.isclose(np.exp2(covered["log2"].clip(upper=60)), covered["depth"], 0.01, 0.01).all())
    if abs(rows["log2"].median()) > FARTHEST_MEDIAN:
        cause = "its log2 is not a ratio, but looks like CNVkit's coverage without the depth"
        raise DataError(path, cause, "add a depth column, of 2 to the power of log2")
    return False
