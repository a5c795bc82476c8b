"""Finds the lines, header and delimiter of our tables, and of files as people and spreadsheets save them."""

import codecs
import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from copystep.core.errors import DataError
from copystep.core.io.inputs import PIECE_BYTES, Readable, text_pieces
from copystep.core.io.sam_header import sam_header
from copystep.core.runtime.limits import MAX_CONTIGS, check_limit

SYNONYMS = dict.fromkeys(("chr", "chromosome", "contig", "seqnames"), "chrom")
SYNONYMS |= {"chromstart": "start", "chromend": "end", "stop": "end", "count": "reads", "counts": "reads"}
SYNONYMS |= {"log2_copy_ratio": "log2", "linear_copy_ratio": "ratio", "gc_content": "gc"}  # GATK's
DELIMITERS = "\t,; "
MAX_TITLE_LINES = 50
MAX_HEADER_LINES = MAX_CONTIGS + 100_000
MAX_LINE = 100_000
MAX_HEADER_BYTES = 256 << 20
LONG_LINE = f"it has a line of over {MAX_LINE:,} characters"
LINE = re.compile(rb"([^\r\n]+)(?:\r\n?|\n|$)")
CONTIG = re.compile(r"chr\w+|\d\d?|[XY]", re.IGNORECASE)
BROWSER_LINE = re.compile(r"track\s.*=|track |browser ")
PLACE_AS_TEXT = re.compile(r"\S+:[\d,]+-[\d,]+")
NUMBER = re.compile(r"\d+(\.\d*)?([eE]\+?\d+)?")


@dataclass(frozen=True)
class Layout:
    header: list[tuple[str, str]]  # the ##key=value lines
    names: list[str]
    delimiter: str
    body: int  # offset of the first row
    labels: Sequence[str] = ()  # the names as written, if they are


def column_name(text: str) -> str:
    name = re.sub(r"[\s-]+", "_", text.lstrip("#").strip().lower())
    return SYNONYMS.get(name, name)


def split(line: str, delimiter: str) -> list[str]:
    return [field.strip() for field in next(csv.reader([line], delimiter=delimiter))]


def lines(path: Path, data: bytes) -> Iterator[tuple[int, int, str]]:
    for match in LINE.finditer(data):
        if len(match[1]) > MAX_LINE:
            raise DataError(path, LONG_LINE, "give a table with one row per line")
        if match[1].strip():
            yield match.start(), match.end(), match[1].decode(errors="replace")


def header_entry(line: str) -> tuple[str, str]:
    return line[2:].rstrip("\t,;").partition("=")[::2]


def first_entries(start: bytes) -> dict[str, str]:
    """The ##key=value lines in a file's first bytes, which need not hold all of its header."""
    return dict(
        header_entry(line.decode(errors="replace")) for line in start.splitlines() if line[:2] == b"##"
    )


def find_layout(path: Path, data: bytes, unnamed: Sequence[str] = (), key: str = "chrom") -> Layout:
    """Find the header, the line that names `key`. Rows with none above them get the `unnamed` columns."""
    header: list[tuple[str, str]] = []
    titles: list[str] = []
    for number, (start, end, line) in enumerate(lines(path, data)):
        check_limit(path, number, MAX_HEADER_LINES, "header lines", "give fewer contigs")
        if line.startswith("##"):
            header.append(header_entry(line))
            continue
        if line.startswith("@") or BROWSER_LINE.match(line):
            continue
        for delimiter in DELIMITERS:
            fields = split(line, delimiter)
            names = [column_name(field) for field in fields]
            if key in names and sum(map(bool, names)) > 1 and (delimiter != " " or "start" in names):
                return Layout(header, names, delimiter, end, fields)
            # One position is enough, so that a first row with a damaged number is refused and not skipped.
            positions = sum(NUMBER.fullmatch(field) is not None for field in fields[1:3])
            is_row = len(fields) >= 3 and positions > (delimiter == " ") and not line.startswith("#")
            if is_row and unnamed:
                check_titles(path, titles, delimiter)
                if len(fields) == 5 and fields[3] in ("+", "-") and sam_header(data[:start]):
                    unnamed = (*unnamed[:3], "", *unnamed[3:4])  # an interval list has its name last
                return Layout(header, [*unnamed, *[""] * len(fields)][: len(fields)], delimiter, start)
        titles += [line] * (not line.startswith("#"))
        if len(titles) > MAX_TITLE_LINES:
            break
    if not data.strip():
        raise DataError(path, "the file is empty", "check the step that made it")
    if data.startswith(b">"):
        raise DataError(path, "this is a FASTA file, not a table", "give a reference genome with --reference")
    if titles and PLACE_AS_TEXT.fullmatch(titles[-1].strip()):
        cause = f"it lists places such as {titles[-1][:60]}, as GATK's .list files do"
        raise DataError(path, cause, "give BED, or a Picard interval list")
    expected = (
        f"rows that start with {', '.join(unnamed[:3])}" if unnamed else f"a header line with a {key} column"
    )
    raise DataError(path, "no table was found", f"it needs {expected}")


def first_row(path: Path, data: bytes, layout: Layout) -> list[str]:
    rows = lines(path, data[layout.body : layout.body + 2 * MAX_LINE])
    return next((split(line, layout.delimiter) for _, _, line in rows), [])


def check_titles(path: Path, titles: list[str], delimiter: str) -> None:
    """With no header to mark the start, a damaged first row would pass for a title."""
    for title in titles:
        first, *others = [cell.strip('" ') for cell in title.split(delimiter)]
        is_row = any(others) and (CONTIG.fullmatch(first) or NUMBER.fullmatch(others[0]))
        if NUMBER.fullmatch(title) or (is_row and delimiter != " "):
            cause = f"the row {title[:60]!r} has no start and end"
            raise DataError(path, cause, "repair it or, if it is a title, put # before it")


def whole_lines(path: Path, opened: Readable | None = None) -> Iterator[bytes]:
    """The text in pieces that end with a line, of which the first, perhaps empty, holds all of the header."""
    held, in_header = bytearray(), True
    for piece in text_pieces(path, opened):
        end = after_last_line(piece, len(piece))
        if not end and len(held) > MAX_LINE:
            raise DataError(path, LONG_LINE, "give a table with one row per line")
        tail = max(end - MAX_LINE, 0)
        last_line = after_last_line(piece, tail + len(piece[tail:end].rstrip()))
        in_header &= piece.startswith((b"#", b"@"), last_line)
        if in_header or len(piece) < PIECE_BYTES - len(codecs.BOM_UTF8) or not end:
            held += piece
            if in_header and len(held) > MAX_HEADER_BYTES:
                raise DataError(path, f"its header is over {MAX_HEADER_BYTES >> 20} MB", "give fewer contigs")
        else:
            yield b"".join((held, memoryview(piece)[:end]))
            held = bytearray(piece[end:])
    yield bytes(held)


def after_last_line(text: bytes, stop: int) -> int:
    newline = text.rfind(b"\n", 0, stop)
    return max(newline, text.rfind(b"\r", newline + 1, stop)) + 1
