"""Parses the rows of delimited text, whose layout is known, into columns of numbers or text."""

import contextlib
import itertools
import re
from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from copystep.core.errors import DataError
from copystep.core.io.delimited import BROWSER_LINE, DELIMITERS, Layout, after_last_line
from copystep.core.io.inputs import PIECE_BYTES
from copystep.core.runtime.limits import check_rows
from copystep.core.runtime.threads import map_stream

MISSING = ["", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "."]
TEXT = pa.dictionary(pa.int32(), pa.string())
# A position of 41.000 may be 41 or 41,000. With other digits after the point it is refused as not whole.
POINT_AND_ZEROS, POSITIONS = re.compile(rb"\.000(?!\d)"), ("start", "end", "position", "pos")
FIRST_ROWS_BYTES = 1 << 18

pa.enable_signal_handlers(False)  # while it parses, Arrow would take Ctrl-C for itself, and sometimes lose it


def read_columns(
    path: Path,
    data: bytes,
    layout: Layout,
    numbers: Collection[str],
    only: Collection[str] | None = None,
    rest: Iterable[bytes] = (),
) -> pd.DataFrame:
    """Columns in `numbers` as floats, others as categories of text. `rest` are the lines after `data`."""
    types = column_types(path, layout, numbers, only)
    texts = itertools.chain([data[layout.body :]], rest)
    parts, rows = [], 0
    for part in map_stream(lambda text: parse_rows(path, text, layout, types), texts, min(pa.cpu_count(), 8)):
        parts.append(part)
        check_rows(path, rows := rows + len(part))
    frame = without_blanks(pa.concat_tables(parts))
    parts.clear()
    pa.default_memory_pool().release_unused()  # NumPy cannot use what Arrow keeps
    return frame


def first_rows(path: Path, start: bytes, layout: Layout, numbers: Collection[str]) -> pd.DataFrame:
    """Enough of these columns to tell what they hold."""
    end = after_last_line(start, layout.body + FIRST_ROWS_BYTES)
    return read_columns(path, start[:end], layout, numbers, ["chrom", *numbers])


def column_types(
    path: Path, layout: Layout, numbers: Collection[str], only: Collection[str] | None
) -> pa.Schema:
    wanted = [name for name in layout.names if name and (only is None or name in only)]
    if repeated := [name for name in wanted if wanted.count(name) > 1]:
        raise DataError(path, f"two columns mean {repeated[0]!r}", "rename or remove one")
    return pa.schema({name: pa.float64() if name in numbers else TEXT for name in wanted})


def parse_rows(path: Path, text: bytes, layout: Layout, types: pa.Schema) -> pa.Table:
    if any(key == "kind" for key, _ in layout.header) or not POINT_AND_ZEROS.search(text):
        with contextlib.suppress(pa.ArrowInvalid):
            return parse(path, text, layout, types)
    # Slower, but it knows padded cells and comment rows, and can name the bad value.
    table = parse(path, text, layout, pa.schema(dict.fromkeys(types.names, TEXT)))
    table = table.filter(pc.invert(pc.starts_with(table[0].cast(pa.string()), "#")))
    columns = [table[f.name] if f.type == TEXT else to_numbers(path, f.name, table[f.name]) for f in types]
    return pa.table(columns, types)


def without_blanks(table: pa.Table) -> pd.DataFrame:
    frame = table.to_pandas(split_blocks=True)
    blank = np.ones(len(frame), bool)
    commented = np.zeros(len(frame), bool)
    for name, kind in zip(table.column_names, table.schema.types, strict=True):
        words = frame[name].array.categories.tolist() if kind == TEXT else []
        if any(text != text.strip() for text in words):
            frame[name] = frame[name].str.strip().astype("category")
        if name == "chrom" and any(text.lstrip().startswith("#") for text in words):
            commented = frame[name].str.startswith("#").to_numpy(bool)
        if blank.any():
            blank &= np.asarray(frame[name].array == "" if kind == TEXT else frame[name].array.isna())
    blank |= commented
    return frame[~blank].reset_index(drop=True) if blank.any() else frame


def parse(path: Path, text: bytes, layout: Layout, types: pa.Schema) -> pa.Table:
    if not text or text.isspace():
        return types.empty_table()
    if not text.isascii():
        try:
            text.decode()
        except UnicodeDecodeError as error:
            cause = "this is not UTF-8 text"
            raise DataError(path, cause, "from a spreadsheet, save it as CSV UTF-8") from error
    if b"\0" in text:
        raise DataError(path, "it holds zero bytes, as after a failed copy", "copy or make it again")
    if not layout.header and b'"' in text:
        check_quotes(path, text, layout.delimiter)
    ragged = []

    def on_ragged_row(row: pyarrow.csv.InvalidRow) -> str:
        if row.text.strip(DELIMITERS) and not (row.text.startswith("#") or BROWSER_LINE.match(row.text)):
            ragged.append(
                f"the row {row.text[:60]!r} has {row.actual_columns} columns, not {row.expected_columns}"
            )
            return "error"
        return "skip"

    try:
        return pyarrow.csv.read_csv(
            pa.py_buffer(text),
            pyarrow.csv.ReadOptions(column_names=layout.names, block_size=2 * PIECE_BYTES, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=layout.delimiter,
                quote_char=False if layout.header else '"',  # our own tables never quote
                invalid_row_handler=on_ragged_row,
            ),
            pyarrow.csv.ConvertOptions(column_types=types, include_columns=types.names, null_values=MISSING),
        )
    except pa.ArrowInvalid as error:
        if pa.float64() in types.types and not ragged:
            raise
        cause = ragged[0] if ragged else f"it cannot be read as a table ({error})"
        raise DataError(path, cause, "repair the row, or copy the file again if it was cut off") from error


def check_quotes(path: Path, text: bytes, delimiter: str) -> None:
    """A cell whose quote stays open would swallow the rows after it."""
    opens = rb'"(?<![^%b\r\n]")' % delimiter.encode()
    whole_cells = re.compile(rb'(?:[^"]++|%b(?:[^"\r\n]++|"")*+"|(?!%b)")*+' % (opens, opens))
    stop = next(whole_cells.finditer(text)).end()
    if stop < len(text):
        row = text[after_last_line(text, stop) : stop + 30].splitlines()[0].decode(errors="replace")
        cause = f"the row {row[:60]!r} opens a quote that it does not close"
        raise DataError(path, cause, "keep each row on one line")


def to_numbers(path: Path, name: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
    text = pc.utf8_trim_whitespace(column.cast(pa.string()))
    text = pc.if_else(pc.is_in(text, pa.array(MISSING)), None, text)
    remedy = "write numbers with a decimal point and no thousands separator"
    if name in POSITIONS and len(odd := text.filter(pc.match_substring_regex(text, r"^[1-9]\d?\d?\.000$"))):
        raise DataError(path, f"column {name} holds '{odd[0]}', whose point may separate thousands", remedy)
    try:
        return text.cast(pa.float64())
    except pa.ArrowInvalid as error:
        value = re.search(r"'(.*)'", str(error))
        cause = f"column {name} holds {value[0] if value else 'text'}, which is not a number"
        raise DataError(path, cause, remedy) from error
