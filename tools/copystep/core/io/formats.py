"""Tells inputs apart by their content. Imports nothing heavy."""

import gzip
import io
import re
import zlib
from pathlib import Path

from copystep.core.io.inputs import GZIP_MAGIC

SNIFFED_BYTES = 1 << 17
FIRST_FIELDS_BYTES = 512
ALIGNMENT_FORMATS = ("bam", "cram", "sam")
PIECE_MAGIC = b"CSP\1"
SAM_START = re.compile(rb"@(HD|SQ|RG|PG|CO)\t|[!-?A-~]+\t\d+\t\S+\t\d+\t\d+\t(\*|(\d+[MIDNSHP=X])+)\t")


def format_of(start: bytes) -> str:
    """`bam`, `cram`, `sam`, `npz`, `piece` or `text`, from a file's first bytes."""
    if start.startswith(GZIP_MAGIC):
        try:
            start = gzip.GzipFile(fileobj=io.BytesIO(start)).read(FIRST_FIELDS_BYTES)
        except (OSError, EOFError, zlib.error):
            return "text"  # whose reader names the damage
    magics = {b"BAM\1": "bam", b"CRAM": "cram", b"PK\3\4": "npz", PIECE_MAGIC: "piece"}
    return magics.get(start[:4], "sam" if SAM_START.match(start) else "text")


def is_alignments(path: Path) -> bool:
    """Whether a file is BAM, CRAM, SAM or counted pieces. A pipe cannot be read twice, so it passes."""
    if str(path) == "-" or (path.exists() and not path.is_file() and not path.is_dir()):
        return True
    with path.open("rb") as file:
        return format_of(file.read(SNIFFED_BYTES)) in (*ALIGNMENT_FORMATS, "piece")
