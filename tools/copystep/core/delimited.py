"""The one reader of delimited text, for our tables and for files as people and spreadsheets save them."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from copystep.core.errors import DataError

MISSING = ["", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "."]
SYNONYMS = {
    "chr": "chrom",
    "chromosome": "chrom",
    "contig": "chrom",
    "seqnames": "chrom",
    "chromstart": "start",
    "chromend": "end",
    "stop": "end",
    "count": "reads",
    "counts": "reads",
}
DELIMITERS = "\t,; "
MAX_TITLE_LINES = 50
LINE = re.compile(rb"([^\r\n]*)(?:\r\n?|\n|$)")
NUMBER = re.compile(r"\d+(\.\d*)?([eE]\+?\d+)?")


@dataclass(frozen=True)
class Layout:
    header: list[tuple[str, str]]  # the ##key=value lines
    names: list[str]
    delimiter: str
    body: int  # offset of the first row


def column_name(text: str) -> str:
    name = re.sub(r"[\s-]+", "_", text.lstrip("#").strip().lower())
    return SYNONYMS.get(name, name)


def split(line: str, delimiter: str) -> list[str]:
    return [field.strip() for field in next(csv.reader([line], delimiter=delimiter))]


def lines(path: Path, data: bytes) -> Iterator[tuple[int, int, str]]:
    for match in LINE.finditer(data):
        if len(match[1]) > 100_000:
            raise DataError(
                path, "it has a line of over 100,000 characters", "give a table with one row per line"
            )
        if match[1].strip():
            yield match.start(), match.end(), match[1].decode(errors="replace")


def find_layout(path: Path, data: bytes, unnamed: Sequence[str] = (), key: str = "chrom") -> Layout:
    """Find the header, the line that names `key`. Rows with none above them get the `unnamed` columns."""
    header, titles = [], 0
    for start, end, line in lines(path, data):
        if line.startswith("##"):
            name, _, value = line[2:].rstrip("\t,;").partition("=")
            header.append((name, value))
            continue
        for delimiter in DELIMITERS:
            fields = split(line, delimiter)
            names = [column_name(field) for field in fields]
            if key in names and sum(map(bool, names)) > 1 and (delimiter != " " or "start" in names):
                return Layout(header, names, delimiter, end)
            # One position is enough, so that a first row with a damaged number is refused and not skipped.
            positions = sum(NUMBER.fullmatch(field) is not None for field in fields[1:3])
            is_row = len(fields) >= 3 and positions > (delimiter == " ") and not line.startswith("#")
            if is_row and unnamed:
                return Layout(header, [*unnamed, *[""] * len(fields)][: len(fields)], delimiter, start)
        titles += not line.startswith(("#", "@"))
        if titles > MAX_TITLE_LINES:
            break
    if not data.strip():
        raise DataError(path, "the file is empty", "check the step that made it")
    expected = (
        f"rows that start with {', '.join(unnamed[:3])}" if unnamed else f"a header line with a {key} column"
    )
    raise DataError(path, "no table was found", f"it needs {expected}")


def read_columns(
    path: Path, data: bytes, layout: Layout, numbers: Collection[str], only: Collection[str] | None = None
) -> pd.DataFrame:
    """Columns in `numbers` as floats, others as categories of text. Blank and comment rows are dropped."""
    wanted = [name for name in layout.names if name and (only is None or name in only)]
    if repeated := [name for name in wanted if wanted.count(name) > 1]:
        raise DataError(path, f"two columns mean {repeated[0]!r}", "rename or remove one")
    numeric = [name for name in wanted if name in numbers]
    try:
        table = parse(path, data, layout, wanted, numeric)
    except pa.ArrowInvalid:
        # Slower, but it knows padded cells and comment rows, and can name the bad value.
        table = parse(path, data, layout, wanted, [])
        table = table.filter(pc.invert(pc.starts_with(table[0].cast(pa.string()), "#")))
        for name in numeric:
            table = table.set_column(wanted.index(name), name, to_numbers(path, name, table[name]))
    frame = table.to_pandas(split_blocks=True)
    blank = pd.Series(True, frame.index)
    for name in wanted:
        if name in numeric:
            blank &= frame[name].isna()
        else:
            if any(text != text.strip() for text in frame[name].cat.categories):
                frame[name] = frame[name].str.strip().astype("category")
            blank &= frame[name] == ""
    return frame[~blank].reset_index(drop=True) if blank.any() else frame


def parse(path: Path, data: bytes, layout: Layout, wanted: list[str], numeric: list[str]) -> pa.Table:
    text = pa.dictionary(pa.int32(), pa.string())
    types = {name: pa.float64() if name in numeric else text for name in wanted}
    if not re.compile(rb"\S").search(data, layout.body):
        return pa.schema(types).empty_table()
    if not data.isascii():
        try:
            data[layout.body :].decode()
        except UnicodeDecodeError as error:
            raise DataError(
                path, "this is not UTF-8 text", "from a spreadsheet, save it as CSV UTF-8"
            ) from error
    ragged = []

    def on_ragged_row(row: pyarrow.csv.InvalidRow) -> str:
        if row.text.strip(DELIMITERS) and not row.text.startswith(("#", "track ", "browser ")):
            ragged.append(
                f"the row {row.text[:60]!r} has {row.actual_columns} columns, not {row.expected_columns}"
            )
            return "error"
        return "skip"

    try:
        return pyarrow.csv.read_csv(
            pa.py_buffer(data)[layout.body :],
            pyarrow.csv.ReadOptions(column_names=layout.names, block_size=1 << 22, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=layout.delimiter,
                quote_char=False if layout.header else '"',  # our own tables never quote
                invalid_row_handler=on_ragged_row,
            ),
            pyarrow.csv.ConvertOptions(column_types=types, include_columns=wanted, null_values=MISSING),
        )
    except pa.ArrowInvalid as error:
        if numeric and not ragged:
            raise
        cause = ragged[0] if ragged else f"it cannot be read as a table ({error})"
        raise DataError(path, cause, "repair the row, or copy the file again if it was cut off") from error


def to_numbers(path: Path, name: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
    text = pc.utf8_trim_whitespace(column.cast(pa.string()))
    text = pc.if_else(pc.is_in(text, pa.array(MISSING)), None, text)
    try:
        return text.cast(pa.float64())
    except pa.ArrowInvalid as error:
        value = re.search(r"'(.*)'", str(error))
        cause = f"column {name} holds {value[0] if value else 'text'}, which is not a number"
        raise DataError(
            path, cause, "write numbers with a decimal point and no thousands separator"
        ) from error
