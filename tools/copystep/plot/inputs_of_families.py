"""Reads the family table that the genotype stage wrote."""

from pathlib import Path

import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome
from copystep.core.genome.positions import on_genome, whole_positions
from copystep.core.io.delimited import find_layout, lines, split
from copystep.core.io.inputs import CUT_OFF, read_bytes
from copystep.core.tables.reader import require_columns
from copystep.plot.shown.families import FamilyTable

NUMBERS = (
    *("start", "end", "copies", "called_copies", "inheritance_quality", "mother_copies", "father_copies"),
    *("unrelated_carriers", "unrelated_samples"),
)
WORDS = ("child", "chrom", "type", "inheritance", "remarks")
CHOICES = {
    "type": ("DEL", "DUP"),
    "inheritance": ("de_novo", "unknown", "both", "mother", "father", "either"),
}
BLANK, NOT_OF_PARENTS = ("", "NA", "."), ("no variant", "failed quality control")
REMEDY = "give the table that copystep-genotype wrote as --family-table"


def read_family_table(path: Path, genome: Genome) -> FamilyTable:
    """It is read cell by cell, since a child with no variant has a row with no place."""
    data = read_bytes(path)
    layout = find_layout(path, data, key="child")
    require_columns(path, layout.names, [*WORDS, *NUMBERS])
    rows = [split(text, layout.delimiter) for _, _, text in lines(path, data[layout.body :])]
    rows = [row for row in rows if any(row)]
    if short := next((row for row in rows if len(row) != len(layout.names)), None):
        raise DataError(path, f"a row has {len(short)} cells, and the header {len(layout.names)}", CUT_OFF)
    frame = pd.DataFrame(
        {name: [row[layout.names.index(name)] for row in rows] for name in (*WORDS, *NUMBERS)}, dtype="str"
    )
    remarks = {
        child: [text for text in cell.removeprefix("'").split("; ") if text not in (*BLANK, *NOT_OF_PARENTS)]
        for child, cell in zip(frame["child"], frame["remarks"], strict=True)
    }
    frame = frame[~frame["chrom"].isin(BLANK)]
    for name in NUMBERS:
        numbers = pd.to_numeric(frame[name], errors="coerce").astype(float)
        if odd := frame[name][numbers.isna() & ~frame[name].isin(BLANK)].tolist():
            raise DataError(path, f"its {name} column has {odd[0]!r}", REMEDY)
        frame[name] = numbers
    for name, words in CHOICES.items():
        if odd := sorted(set(frame[name]) - set(words)):
            raise DataError(path, f"its {name} column has {odd[0]!r}", REMEDY)
    if odd := [contig for contig in frame["chrom"].unique() if not genome.find(contig)]:
        raise DataError(path, f"it has the contig {odd[0]}, which the samples lack", REMEDY)
    return FamilyTable(on_genome(whole_positions(path, frame), genome), remarks, path)
