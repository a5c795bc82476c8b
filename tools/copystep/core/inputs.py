"""Reads a text input whole, compressed or not, whatever its name."""

import codecs
import functools
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

import deflate

from copystep.core import bgzf
from copystep.core.errors import DataError

GZIP_MAGIC = b"\x1f\x8b"
MAX_TEXT_BYTES = 8 << 30
CUT_OFF = "it may have been cut off, so copy or make it again"
SUFFIXES = re.compile(
    r"(\.(counts|ratios|regions|reads))?(\.(bam|cram|sam|tsv|csv|txt|bed|wig|npz|dat))?(\.b?gz)?$",
    re.IGNORECASE,
)


def read_bytes(path: Path) -> bytes:
    """The file's content, without compression or a byte-order mark."""
    return unpacked(path, path.read_bytes())


def unpacked(path: Path, data: bytes) -> bytes:
    """The same for content that is already in memory, as a pipe's must be."""
    if data.startswith(GZIP_MAGIC):
        data = gunzip(path, data)
    if b"\0" in data[:4096]:
        raise DataError(
            path, "this is not UTF-8 text", "give a text table; from a spreadsheet, save as CSV UTF-8"
        )
    return data.removeprefix(codecs.BOM_UTF8)


def read_start(path: Path) -> bytes:
    """Enough of a text file to see its header, or nothing if it is damaged: its reader will say how."""
    with path.open("rb") as file:
        try:
            text = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP_MAGIC) else file
            return text.read(1 << 16).removeprefix(codecs.BOM_UTF8)
        except (OSError, EOFError, zlib.error):
            return b""


def gunzip(path: Path, data: bytes) -> bytes:
    pieces: Iterator[bytes | bytearray]
    if data[:4] == bgzf.BLOCK_START[:4] and data[12:14] == b"BC":
        if not data.endswith(bgzf.END_MARKER):
            raise DataError(path, "the bgzip end marker is missing", CUT_OFF)
        pieces = bgzf.decompress(data)
    else:
        pieces = iter(functools.partial(gzip.GzipFile(fileobj=io.BytesIO(data)).read, 1 << 24), b"")
    text = io.BytesIO()
    try:
        for piece in pieces:
            text.write(piece)
            if text.tell() > MAX_TEXT_BYTES:
                raise DataError(path, f"it holds over {MAX_TEXT_BYTES >> 30} GB of text", "use wider bins")
    except (OSError, EOFError, ValueError, zlib.error, deflate.DeflateError) as error:
        raise DataError(path, f"the compressed data is damaged ({error})", CUT_OFF) from error
    return text.getvalue()


def sample_name(path: Path, given: str | None, inside: str | None) -> str:
    """The user's choice, else the name inside the file, else the file's stem."""
    name = given if given is not None else inside or SUFFIXES.sub("", path.name)
    # It becomes part of file names, and a cell that spreadsheets must not take for a formula.
    if (
        not name
        or not name.isprintable()
        or re.search(r'^[-=+@.#"\s]|[/\\]|\s$', name)
        or len(name.encode()) > 200
    ):
        raise DataError(
            path,
            f"the sample name {name!r} cannot be used",
            'give --sample a name of at most 200 bytes, with no slash, not starting with - = + @ . # "',
        )
    return name
