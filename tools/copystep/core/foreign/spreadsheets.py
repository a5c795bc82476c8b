"""Plain rows for spreadsheets, IGV and the like, in which a user's text stays text."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from copystep.core.tables.cells import spelled
from copystep.core.tables.reader import require_columns
from copystep.core.tables.table import Table

FORMULA_STARTS = ("=", "+", "-", "@")


def as_text_cell(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    return "'" + text if text.startswith(FORMULA_STARTS) else text


SEG_COLUMNS = ("chrom", "start", "end", "bins", "log2")


def tab_separated(frame: pd.DataFrame) -> bytes:
    """Plain rows, with numbers written as in our tables. It needs no kernel, since plot's image has none."""
    columns = (spelled(column) for _, column in frame.items())
    rows = pc.binary_join_element_wise(*columns, pa.scalar("\t", pa.large_string()))
    return "\n".join(["\t".join(frame.columns), *rows.to_pylist(), ""]).encode()


def spreadsheet_text(frame: pd.DataFrame) -> str:
    """Tab-separated, with quotes around any name that holds one."""
    return frame.to_csv(sep="\t", index=False, na_rep="NA", float_format="%.12g", lineterminator="\n")


def seg_text(samples: list[Table], without_chr: bool) -> str:
    """Segments in the SEG format of IGV, GISTIC and cBioPortal."""
    lines = ["ID\tchrom\tloc.start\tloc.end\tnum.mark\tseg.mean\n"]
    for table in samples:
        require_columns(table.source, table.frame.columns, SEG_COLUMNS)
        rows = zip(*(table.frame[name].tolist() for name in SEG_COLUMNS), strict=True)
        lines += [
            f"{table.sample}\t{as_text_cell(table.genome.common_name(contig) if without_chr else contig)}"
            f"\t{start + 1}\t{end}\t{bins:.0f}\t{round(log2, 4) + 0.0:.4f}\n"
            for contig, start, end, bins, log2 in rows
            if not (pd.isna(bins) or pd.isna(log2))
        ]
    return "".join(lines)
