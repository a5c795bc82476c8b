"""What every caller is given, and what it gives back."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from copystep.core.tables import Table

FILTERS = {
    "LowQuality": "The chance that the call is false is above the limit",
    "LowMappability": "Most of the region is masked or lies in repeats",
}


@dataclass(frozen=True)
class Evidence:
    """One sample's tables.

    `bins` (the unmasked ratios) and `segments` have `normal_copy_number`, which follows the sex, and
    `baseline`, the ratio that this number gives: 1 on autosomes, 0.5 on a male X. No segment spans two.
    """

    ratios: Table
    bins: pd.DataFrame
    segments: pd.DataFrame
    junctions: pd.DataFrame | None
    alleles: pd.DataFrame | None


@dataclass(frozen=True)
class Findings:
    """A caller's result.

    `calls` needs chrom, start, end and type. Whichever other columns of the calls table it leaves out
    are filled in from the bins or left missing, and its own go last. `summary` joins the JSON summary.
    """

    calls: pd.DataFrame
    summary: dict[str, Any] = field(default_factory=dict)
