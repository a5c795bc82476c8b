"""The row for MultiQC, and the table of genes."""

from typing import Any

import numpy as np
import pandas as pd

from copystep.core.annotation.describe import gene_copies, strongest_call
from copystep.core.foreign.spreadsheets import as_text_cell
from copystep.core.genome.intervals import covered_share, mean_over
from copystep.core.genome.runs import bin_ranges, usable_bins
from copystep.core.tables.summary import HEADLINE_TITLES, headline

MULTIQC_FORMATS = {"purity": "{:.2f}", "ploidy": "{:.2f}", "mean_depth": "{:,.2f}"} | dict.fromkeys(
    ("fetal_fraction", "noise", "masked_fraction"), "{:.3f}"
)


def multiqc_content(sample: str, summary: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": "copystep",
        "section_name": "copystep",
        "description": "Copy number variants from read depth.",
        "plot_type": "table",
        "pconfig": {"id": "copystep_table", "title": "copystep"},
        "headers": {
            key: {"title": title, "format": MULTIQC_FORMATS.get(key, "{:,.0f}")}
            for key, title in HEADLINE_TITLES.items()
        },
        "data": {sample: {key: value for key, value in headline(summary).items() if value is not None}},
    }


def gene_rows(
    genes: pd.DataFrame, ratios: pd.DataFrame, segments: pd.DataFrame, calls: pd.DataFrame
) -> pd.DataFrame:
    """A gene that no usable bin or call touches has no copy number, though a segment may span it."""
    passing, filtered = (calls[(calls["filter"] == "PASS") == wanted] for wanted in (True, False))
    bins = usable_bins(ratios[["chrom", "start", "end", "weight"]])
    first, after = bin_ranges(bins, genes)
    touched, called = covered_share(genes, bins) > 0, covered_share(genes, passing)
    normal = np.where(touched, mean_over(genes, segments, "normal_copy_number").round(), np.nan)

    def call_types(among: pd.DataFrame) -> np.ndarray:
        return np.append(among["type"].to_numpy(object), ".")[strongest_call(genes, among)]

    return genes[["chrom", "start", "end"]].assign(
        gene=genes["name"].map(as_text_cell),
        copy_number=gene_copies(genes, passing, normal),
        log2=np.where(touched | (called > 0), mean_over(genes, segments, "log2"), np.nan),
        type=call_types(passing),
        called_fraction=called,
        bins=np.maximum(after - first, touched),
        filtered_call=call_types(filtered),
    )
