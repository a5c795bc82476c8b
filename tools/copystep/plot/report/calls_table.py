"""The report's table of calls."""

import numpy as np
import pandas as pd

from copystep.core.foreign.spreadsheets import as_text_cell
from copystep.plot.report.document import Column, MainTable, number_column
from copystep.plot.shown.changes import KINDS, tumor_ploidy
from copystep.plot.shown.sample import Sample
from copystep.plot.shown.wording import ABSENT, TYPE_WORDS, length_text, names_text, region_text

# column: title, format, explanation
NUMBER_COLUMNS = {
    "copy_number": ("Copies", ".0f", "in the cells that carry the variant"),
    "by_depth": ("By depth", ".1f", "the mean copies that the depth alone gives"),
    "minor_copy_number": ("Minor copies", ".0f", "of the rarer allele"),
    "log2": ("log2", ".2f", "depth against normal, where −1 is half and +1 is double"),
    "cell_fraction": ("Cells", ".0%", "the share of cells, or of tumor cells, that carry it"),
    "quality": ("Quality", ".0f", "at 10, one such call in 10 is false; at 20, one in 100"),
    "bins": ("Bins", ",.0f", "usable windows in the call"),
    "split_reads": ("Split reads", ",.0f", "reads that cross the junction"),
    "pairs": ("Pairs", ",.0f", "read pairs that straddle the junction"),
}
# column: title, what a long list is counted as, the most to list, explanation
NAME_COLUMNS = {
    "origin": ("Origin", "", 1, "whose variant it is, where that can be told"),
    "bands": ("Bands", "", 1, ""),
    "genes": ("Genes", "genes", 5, "overlapped wholly or in part"),
    "exons": ("Exons", "transcripts", 3, "of the transcript named, counted from its start"),
    "known_regions": ("Known regions", "regions", 2, "with the share of the region / of the call"),
}


def calls_table(sample: Sample) -> MainTable:
    """A column that would say nothing of any call is left out."""
    calls = sample.described_calls
    size = calls["end"] - calls["start"]
    regions = [region_text(*row) for row in zip(calls["chrom"], calls["start"], calls["end"], strict=True)]
    loh = "LOH is loss of heterozygosity" if (calls["type"] == "LOH").any() else ""
    columns = [
        Column("Region", regions, calls.index.to_series(), "first and last base, counted from 1"),
        Column("Type", [TYPE_WORDS[kind] for kind in calls["type"]], None, loh),
        Column("Size", [length_text(bases) for bases in size], size, is_number=True),
    ]
    calls = calls if calls["off_copies"].any() else calls.assign(by_depth=np.nan)
    for key, (title, style, help) in NUMBER_COLUMNS.items():
        plain = {"cell_fraction": 1, "split_reads": 0, "pairs": 0}.get(key)
        implied = (calls["copy_number"] < 2) & (key == "minor_copy_number")
        if (calls[key].notna() & (calls[key] != plain) & ~implied).any():
            columns.append(number_column(title, calls[key], style, help))
    states = [KINDS[kind][0] if kind in KINDS else "No change" for kind in calls["kind"]]
    if tumor_ploidy(sample.summary) and states != columns[1].texts:
        columns.insert(  # after the copies, which a phone then has in view
            4, Column("State", states, None, "against the tumor's ploidy; Type is against a normal cell")
        )
    for key, (title, plural, most, help) in NAME_COLUMNS.items():
        if key in calls:
            texts = [names_text(cell, plural, most) or ABSENT for cell in calls[key].astype(str)]
            if key != "origin" or set(texts) != {ABSENT}:
                columns.append(Column(title, texts, None, help))
    return MainTable(columns, download=spreadsheet_rows(calls), file_name=f"{sample.name}.calls.tsv")


def spreadsheet_rows(calls: pd.DataFrame) -> pd.DataFrame:
    hidden = ["score", "strand", "kind", "by_depth", "off_copies", "is_at_junction"]
    calls = calls.drop(columns=hidden, errors="ignore")
    calls = calls.dropna(axis="columns", how="all") if len(calls) else calls
    for column in calls.select_dtypes(exclude="number"):
        text = calls[column].astype(str).str.replace(r"[\t\r\n]", " ", regex=True)
        if pd.to_numeric(text[text != "NA"], errors="coerce").isna().any():  # else a method's own numbers
            calls[column] = text.map(as_text_cell)
    return calls.rename(columns=as_text_cell)
