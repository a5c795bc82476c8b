"""Writes the tables that stages exchange."""

import io
import json
from collections.abc import Mapping
from pathlib import Path, PosixPath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from copystep import __version__
from copystep.core.io.bgzf import BgzfWriter, compress
from copystep.core.io.outputs import Outputs
from copystep.core.runtime.threads import map_stream
from copystep.core.tables.cells import is_float, spelled
from copystep.core.tables.table import FORMAT_VERSION, Table

ROWS_PER_WRITE = 25_000
LARGEST_PLAIN, WIDEST_NUMBER = 9e9, 18  # bytes. Arrow spells larger numbers, some with an exponent


def write_tables(outputs: Outputs, tables: Mapping[Path | None, Table | None]) -> None:
    """Those that were asked for."""
    for path, table in tables.items():
        if path and table:
            write_table(outputs, path, table)


def write_table(outputs: Outputs, path: Path, table: Table) -> None:
    """Floats are rounded to four decimals; NaN is written as NA."""
    parts = (table.frame.iloc[at : at + ROWS_PER_WRITE] for at in range(0, len(table.frame), ROWS_PER_WRITE))
    with outputs.open(path) as file:
        file.write(header_text(table))
        if isinstance(file, BgzfWriter):
            for blocks in map_stream(lambda part: compress(format_rows(part)), parts, outputs.threads):
                file.write_blocks(blocks)
        else:
            file.writelines(map_stream(format_rows, parts, outputs.threads))


def format_rows(frame: pd.DataFrame) -> memoryview:
    """Tab-separated rows with no header."""
    from copystep.core.io.row_text import fill_rows  # readers need not load the compiler

    numbers, texts, is_text = [], [pa.array([], pa.large_string())], np.ones(frame.shape[1], bool)
    for at, (_, column) in enumerate(frame.items()):
        if column.dtype.kind == "i" or is_float(column):
            values = column.to_numpy(np.float64, na_value=np.nan)
            if not (np.abs(values) >= LARGEST_PLAIN).any():
                numbers.append(values)
                is_text[at] = False
                continue
        texts += spelled(column).chunks
    cells = pa.concat_arrays(texts)
    edges, text = np.frombuffer(cells.buffers()[1], np.int64), cells.buffers()[2].to_pybytes()
    if any(mark in text for mark in b'\t\n\r"'):
        raise ValueError("a cell holds a tab, a line break or a quote")
    out = np.empty(len(text) + WIDEST_NUMBER * frame.size, np.uint8)
    by_column = np.array(numbers).reshape(len(numbers), len(frame))
    return out[: fill_rows(out, is_text, by_column, text, edges)].data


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
