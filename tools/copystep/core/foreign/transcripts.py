"""Transcripts as any annotation gives them, and from tables that have one in each row."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from copystep.core.errors import DataError

BED12_COLUMNS = (
    *("score", "strand", "thickstart", "thickend", "itemrgb", "blockcount", "blocksizes", "blockstarts"),
)
NUMBERS = r"^\d{1,12}(,\d{1,12})*$"
UNMARKED = 2


class Transcripts(NamedTuple):
    """`about` has chrom, the gene's name, transcript, strand and rank: 0 for MANE Select, 1 for canonical.
    Its `stated_length`, with the introns, is 0 unless the transcript has a row apart from its exons'.

    `parts` are exons and coding stretches: start, end, is_coding, and their `owner`, a row of `about`.
    """

    about: pd.DataFrame
    parts: pd.DataFrame


def from_rows(path: Path, rows: pd.DataFrame) -> Transcripts | None:
    """Of genePred or BED12, or None if the rows list no exons."""
    if {"exonstarts", "exonends", "strand"} <= set(rows):
        owner, start, end = listed(path, rows, "exonstarts", "exonends")
    elif {"blocksizes", "blockstarts", "strand"} <= set(rows) and is_bed12(rows):
        owner, offset, size = listed(path, rows, "blockstarts", "blocksizes")
        start = rows["start"].to_numpy()[owner] + offset
        end = start + size
    else:
        return None
    thick = rows.reindex(columns=["thickstart", "thickend"]).astype(str).apply(pd.to_numeric, errors="coerce")
    low, high = thick.fillna(0).to_numpy(np.int64)[owner].T
    exons = pd.DataFrame({"owner": owner, "start": start, "end": end, "is_coding": False})
    coding = exons.assign(start=np.maximum(start, low), end=np.minimum(end, high), is_coding=True)
    about = rows[["chrom", "name"]].assign(
        transcript=rows["transcript"].astype(str) if "transcript" in rows else "",
        strand=rows["strand"].astype(str),
        rank=UNMARKED,
        stated_length=0,
    )
    return Transcripts(about, pd.concat([exons, coding[coding["end"] > coding["start"]]]))


def is_bed12(rows: pd.DataFrame) -> bool:
    """Other tables have twelve columns too, but their first block does not start at 0."""
    return bool(rows["blockstarts"].astype(str).str.match(r"0(,|$)").mean() > 0.5)


def listed(path: Path, rows: pd.DataFrame, *columns: str) -> tuple[np.ndarray, ...]:
    """Each exon's row, and its number in each of two columns of lists."""
    texts = [rows[column].astype(str).str.rstrip(",") for column in columns]
    one, other = (pc.split_pattern(pa.array(text.to_numpy(object), pa.string()), ",") for text in texts)
    is_good = texts[0].str.match(NUMBERS) & texts[1].str.match(NUMBERS)
    is_good &= one.value_lengths().to_numpy() == other.value_lengths().to_numpy()
    if not is_good.all():
        cause = f"the exons of {rows['name'][~is_good].iloc[0][:40]!r} are not two like lists of numbers"
        raise DataError(path, cause, "repair the row, or copy the file again")
    numbers = (lists.flatten().cast(pa.int64()).to_numpy() for lists in (one, other))
    return pc.list_parent_indices(one).to_numpy(), *numbers
