"""WIG, in fixed or variable steps."""

import itertools
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from copystep.core.errors import DataError
from copystep.core.genome.positions import MAX_POSITION, on_genome, whole_positions
from copystep.core.io.columns import to_numbers
from copystep.core.io.inputs import CUT_OFF
from copystep.core.runtime.limits import check_contigs
from copystep.core.tables.reader import table_genome
from copystep.core.tables.table import Table

DECLARATION = re.compile(rb"\n[ \t]*(fixedStep|variableStep)([ \t].*)")
COMMENT = re.compile(rb"\n(#|track\b|browser\b).*")
# In a block that starts with a line end, each finds a line with another number of words.
WRONG_LINE = {
    "fixedStep": re.compile(rb"\n[ \t]*+\S++[ \t]++\S"),
    "variableStep": re.compile(rb"\n[ \t]*+\S++(?![ \t]++\S++[ \t]*+(\n|\Z))"),
}
NUMBERS_ALONE = re.compile(rb"^[ \t]*-?\d[-\d. \t]*$", re.MULTILINE)
KEYS = {"chrom", "start", "step", "span"}


def is_wig(data: bytes) -> bool:
    return re.search(rb"(^|[\r\n])[ \t]*(fixed|variable)Step", data[:65536]) is not None


def parse_wig(path: Path, data: bytes, column: str, genome: str | None = None) -> Table:
    """A WIG file as a table with its values in `column`."""
    above, *pieces = DECLARATION.split(COMMENT.sub(b"", b"\n" + data.replace(b"\r", b"\n")))
    if NUMBERS_ALONE.search(above) or not pieces:
        cause = "it has values above its first fixedStep or variableStep line"
        raise DataError(path, cause, "restore that line")
    contigs: dict[str, int] = {}
    blocks = []
    for style, declaration, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        title = (style + declaration).decode(errors="replace")
        try:
            contig, start, span, values = parse_block(path, style.decode(), declaration.decode(), body)
        except (KeyError, ValueError) as error:
            cause = f"the WIG block {title[:80]!r} is malformed ({str(error)[:80]})"
            raise DataError(path, cause, CUT_OFF) from error
        code = contigs.setdefault(contig, len(contigs))
        check_contigs(path, len(contigs))
        blocks.append((np.full(len(start), code), start, start + span, values))
    codes, start, end, values = map(np.concatenate, zip(*blocks, strict=True))
    if (start < 0).any():
        raise DataError(path, "a WIG block starts before position 1", "WIG positions count from 1")
    chrom = pd.Categorical.from_codes(codes, list(contigs))
    frame = whole_positions(path, pd.DataFrame({"chrom": chrom, "start": start, "end": end, column: values}))
    found = table_genome(path, frame, {}, genome)
    return Table("", "", found, on_genome(frame, found), source=path)


def parse_block(
    path: Path, style: str, declaration: str, body: bytes
) -> tuple[str, np.ndarray, float, np.ndarray]:
    """The contig, the starts, the width and the values."""
    keys = dict(pair.split("=", 1) for pair in declaration.split())
    if unknown := keys.keys() - KEYS:
        raise ValueError(f"{min(unknown)} is no key")
    if WRONG_LINE[style].search(body):
        raise ValueError("a line has too many or too few values")
    values = numbers_in(path, body)
    if style == "fixedStep":
        first, step = whole_number(keys["start"], 0), whole_number(keys.get("step", "1"), 1)
        start = first + step * np.arange(len(values))
    else:
        start, values = values.reshape(-1, 2).T
    return keys["chrom"], start - 1, whole_number(keys.get("span", "1"), 1), values


def numbers_in(path: Path, body: bytes) -> np.ndarray:
    """Read a piece at a time, since a list of words is many times the size of the text."""
    cuts = {body.find(b"\n", at) for at in range(0, len(body), 1 << 22)} - {-1}
    pieces = (body[start:end].decode().split() for start, end in itertools.pairwise([0, *sorted(cuts), None]))
    words = pa.chunked_array([pa.array(piece, pa.string()) for piece in pieces])
    return to_numbers(path, "value", words).to_numpy()


def whole_number(text: str, lowest: int) -> float:
    """R writes 100000 as 1e+05."""
    value = float(text) if re.fullmatch(r"[0-9.eE+]+", text) else -1
    if not lowest <= value < MAX_POSITION or value % 1:
        raise ValueError(f"{text} is no position or width")
    return value
