"""Tells inputs apart by their content. Imports nothing heavy."""

import contextlib
import gzip
import io
import re
import zlib
from pathlib import Path

from copystep.core.io.inputs import GZIP_MAGIC, Peeked

SNIFFED_BYTES = 1 << 17
MOST_SNIFFED_BYTES = 1 << 26
FIRST_FIELDS_BYTES = 512
ALIGNMENT_FORMATS = ("bam", "cram", "sam")
PIECE_MAGIC = b"CSP\1"
MAGICS = {b"BAM\1": "bam", b"CRAM": "cram", b"PK\3\4": "npz", PIECE_MAGIC: "piece"}
SAM_START = re.compile(rb"@(HD|SQ|RG|PG|CO)\t|[!-?A-~]+\t\d+\t\S+\t\d+\t\d+\t(\*|(\d+[MIDNSHP=X])+)\t")
AFTER_HEADER = re.compile(rb"\n([^@\r\n][^\n]{0,%d}+)(?:\n|.)" % FIRST_FIELDS_BYTES)
# GATK's tables and Picard's interval lists have a SAM header too.
TABLE_LINE = re.compile(rb"CONTIG\t[A-Z]|\S+\t\d+\t\d+\t[-+](\s|$)", re.IGNORECASE)


def format_of(file: Peeked) -> str:
    """`bam`, `cram`, `sam`, `npz`, `piece` or else `text`, whose reader names any damage."""
    start = inflated(file.start, FIRST_FIELDS_BYTES)
    if not SAM_START.match(start):
        return MAGICS.get(start[:4], "text")
    while start.startswith(b"@"):
        if line := AFTER_HEADER.search(inflated(file.start, MOST_SNIFFED_BYTES)):
            return "text" if TABLE_LINE.match(line[1]) else "sam"
        if len(file.start) >= MOST_SNIFFED_BYTES or not file.peek_further():
            break
    return "sam"


def inflated(start: bytes, size: int) -> bytes:
    """As much as a file's first bytes give, up to about `size`."""
    if not start.startswith(GZIP_MAGIC):
        return start
    text, file = bytearray(), gzip.GzipFile(fileobj=io.BytesIO(start))
    with contextlib.suppress(OSError, EOFError, zlib.error):
        while len(text) < size and (piece := file.read1(size)):
            text += piece
    return bytes(text)


def format_of_file(path: Path) -> str:
    with path.open("rb") as file:
        return format_of(Peeked(file, SNIFFED_BYTES))


def is_alignments(path: Path) -> bool:
    """Whether a file is BAM, CRAM, SAM or counted pieces. A pipe cannot be read twice, so it passes."""
    if str(path) == "-" or (path.exists() and not path.is_file() and not path.is_dir()):
        return True
    return format_of_file(path) in (*ALIGNMENT_FORMATS, "piece")
