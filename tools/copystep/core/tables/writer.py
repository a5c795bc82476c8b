"""Writes the tables that stages exchange."""

import io
import json
from collections.abc import Mapping
from pathlib import Path, PosixPath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from copystep import __version__
from copystep.core.io.bgzf import BgzfWriter, compress
from copystep.core.io.outputs import Outputs
from copystep.core.runtime.threads import map_stream
from copystep.core.tables.table import FORMAT_VERSION, Table

DECIMALS = 4
ROWS_PER_WRITE = 25_000


def write_tables(outputs: Outputs, tables: Mapping[Path | None, Table | None]) -> None:
    """Those that were asked for."""
    for path, table in tables.items():
        if path and table:
            write_table(outputs, path, table)


def write_table(outputs: Outputs, path: Path, table: Table) -> None:
    """Floats are rounded to four decimals; NaN is written as NA."""
    parts = (table.frame.iloc[at : at + ROWS_PER_WRITE] for at in range(0, len(table.frame), ROWS_PER_WRITE))
    rows = map(to_arrow, parts)
    with outputs.open(path) as file:
        file.write(header_text(table))
        if isinstance(file, BgzfWriter):
            for blocks in map_stream(lambda part: compress(as_text(part)), rows, outputs.threads):
                file.write_blocks(blocks)
        else:
            file.writelines(map_stream(as_text, rows, outputs.threads))


def format_rows(frame: pd.DataFrame) -> bytes:
    """Tab-separated rows with no header."""
    return as_text(to_arrow(frame))


def as_text(rows: pa.Table) -> bytes:
    style = pyarrow.csv.WriteOptions(
        include_header=False, delimiter="\t", null_string="NA", quoting_style="none"
    )
    pyarrow.csv.write_csv(rows, sink := pa.BufferOutputStream(), style)
    return sink.getvalue().to_pybytes()


def to_arrow(frame: pd.DataFrame) -> pa.Table:
    return pa.table([stored(column) for _, column in frame.items()], names=list(frame.columns))


def stored(column: pd.Series, nan_as_null: bool = True) -> pa.Array:
    if not (isinstance(column.dtype, np.dtype) and column.dtype.kind == "f"):
        return pa.array(column)
    rounded = column.to_numpy(np.float64).round(DECIMALS)
    rounded += 0.0  # turns -0.0 into 0.0
    return pa.array(rounded, from_pandas=nan_as_null)


def header_text(table: Table) -> bytes:
    frame, genome = table.frame, table.genome
    header = [("kind", table.kind), ("format", FORMAT_VERSION), ("copystep", __version__)]
    header += [("sample", table.sample), ("rows", len(frame))]
    header += [("build", genome.build.name)] if genome.build else []
    header += table.facts.lines().items()
    header += [
        ("contig", f"{name},{size if genome.exact else 'NA'}") for name, size in genome.lengths.items()
    ]
    return ("".join(f"##{key}={value}\n" for key, value in header) + "#" + "\t".join(frame) + "\n").encode()


class InMemory(PosixPath):
    """A table, summary or panel in the place of a file. Readers find in it what the file would hold."""

    content: Any

    @classmethod
    def of(cls, name: Path | str, content: Any) -> InMemory:
        held = cls(name)
        held.content = content
        return held

    def exists(self, **_how: Any) -> bool:
        return True

    def is_file(self, **_how: Any) -> bool:
        return False

    def open(self, *_mode: Any, **_how: Any) -> Any:
        if isinstance(content := self.content, Table):
            return io.BytesIO(header_text(content) + format_rows(content.frame))
        return io.BytesIO(content if isinstance(content, bytes) else json.dumps(content).encode())
