"""Reads a text input, compressed or not, whatever its name."""

import codecs
import contextlib
import io
import os
import re
from collections.abc import Iterator
from gzip import BadGzipFile
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from isal import igzip, isal_zlib

from copystep.core.errors import DataError
from copystep.core.io.bgzf import END_MARKER, is_bgzf
from copystep.core.runtime.limits import check_rows, check_text_size

GZIP_MAGIC = b"\x1f\x8b"
GZIP_ERRORS: Any = (BadGzipFile, EOFError, isal_zlib.IsalError)  # the stubs give IsalError as an instance
PIECE_BYTES = 1 << 22
TAIL_BYTES = 38  # the longest end marker, CRAM 3's
READ_UNMEASURED = 64 << 20
CUT_OFF = "it may have been cut off, so copy or make it again"
SUFFIXES = re.compile(
    r"(\.(counts|ratios|regions|reads|targetcoverage))?"
    r"(\.(bam|cram|sam|tsv|csv|txt|bed|wig|npz|dat|cnn))?(\.b?gz)?$",
    re.IGNORECASE,
)
BCF_MAGIC = b"BCF\2"
NOT_TEXT: dict[tuple[bytes, ...], tuple[str, str]] = {
    (b"BAI\1", b"CSI\1", b"TBI\1"): ("an index", "give the file that it belongs to"),
    (BCF_MAGIC,): ("BCF", "only --snps reads it, and from a file; convert it with bcftools view"),
    (b"\x89HDF",): ("HDF5, as GATK writes", "run CollectReadCounts with --format TSV"),
    (b"X\n\0\0\0", b"RDX"): ("R's own format", "write it as a table, as with QDNAseq's exportBins"),
    (b"\x26\xfc\x8f\x88", b"\xeb\xf2\x89\x87"): ("bigWig or bigBed", "convert it to bedGraph or BED"),
}


class Readable(Protocol):
    def readinto(self, buffer: memoryview, /) -> int:
        """Fill the buffer, unless the file ends first."""


class Peeked:
    """A file or pipe, read once from start to end, whose first and latest bytes can be looked at."""

    def __init__(self, file: Readable, size: int) -> None:
        self.file = file
        start = memoryview(bytearray(size))
        self.start = bytes(start[: file.readinto(start)])
        self.unread, self.tail = memoryview(self.start), self.start[-TAIL_BYTES:]

    def peek_further(self) -> bool:
        """Doubles `start`, before anything is read. False at the end of the file."""
        more = memoryview(bytearray(len(self.start)))
        self.start += more[: (size := self.file.readinto(more))]
        self.unread, self.tail = memoryview(self.start), self.start[-TAIL_BYTES:]
        return size > 0

    def readinto(self, buffer: memoryview, /) -> int:
        again, self.unread = self.unread[: len(buffer)], self.unread[len(buffer) :]
        buffer[: len(again)] = again
        size = len(again) + self.file.readinto(buffer[len(again) :])
        self.tail = (self.tail + buffer[max(size - TAIL_BYTES, len(again)) : size])[-TAIL_BYTES:]
        return size

    def read(self, size: int) -> memoryview:
        buffer = np.empty(size, np.uint8).data  # which a small file does not pay to have cleared
        return buffer[: self.readinto(buffer)]

    def has_more(self) -> bool:
        self.unread = self.unread or self.read(1)
        return bool(self.unread)


def content_pieces(path: Path, opened: Readable | None = None, size: int = PIECE_BYTES) -> Iterator[bytes]:
    """The content, without compression. A pipe that is already open is given as `opened`."""
    with contextlib.nullcontext(opened) if opened else path.open("rb") as raw:
        file = Peeked(raw, len(END_MARKER))
        content = igzip.GzipFile(fileobj=file, mode="rb") if file.start.startswith(GZIP_MAGIC) else file
        try:
            while piece := content.read(size):
                yield bytes(piece)
        except GZIP_ERRORS as error:
            raise DataError(path, f"the compressed data is damaged ({error})", CUT_OFF) from error
        if is_bgzf(file.start) and not file.tail.endswith(END_MARKER):
            raise DataError(path, "the bgzip end marker is missing", CUT_OFF)


def text_pieces(path: Path, opened: Readable | None = None) -> Iterator[bytes]:
    """The same, without a byte-order mark, for what must be text."""
    check_text_file(path)
    stored, total, unmeasured = path.stat().st_size if path.is_file() else 0, 0, path.is_file()
    for piece in content_pieces(path, opened):
        if not total and b"\0" in piece[:4096]:
            for magics, (what, remedy) in NOT_TEXT.items():
                if piece.startswith(magics):
                    raise DataError(path, f"this is {what}", remedy)
            cause = "this is not UTF-8 text"
            raise DataError(path, cause, "give a text table; from a spreadsheet, save as CSV UTF-8")
        unmeasured &= not piece.startswith(b"##kind=")  # our own tables state their rows
        yield piece if total else piece.removeprefix(codecs.BOM_UTF8)
        total += len(piece)
        check_text_size(path, total, stored or total)
        if unmeasured and total > READ_UNMEASURED:
            measure(path, stored)
            unmeasured = False


def measure(path: Path, stored: int) -> None:
    """A pass that holds nothing, so that a file past a limit is refused before it fills the memory."""
    size = rows = 0
    for piece in content_pieces(path):
        lines = np.count_nonzero(np.frombuffer(piece, np.uint8) == ord("\n"))  # faster than bytes.count
        size, rows = size + len(piece), rows + (int(lines) or piece.count(b"\r"))
        check_text_size(path, size, stored)
        check_rows(path, rows)


def read_bytes(path: Path) -> bytes:
    text = io.BytesIO()  # joining would hold it twice
    text.writelines(text_pieces(path))
    return text.getvalue()


def read_start(path: Path) -> bytes:
    """Enough of a text file to see its header, or nothing if it is damaged: its reader will say how."""
    try:
        return next(content_pieces(path, size=1 << 16), b"").removeprefix(codecs.BOM_UTF8)
    except DataError:
        return b""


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
        remedy = 'give --sample a name of at most 200 bytes, with no slash, not starting with - = + @ . # "'
        raise DataError(path, f"the sample name {name!r} cannot be used", remedy)
    return name


def check_text_file(path: Path) -> None:
    """Refuse a file by its size or, if it is bgzipped, by the sizes that its blocks state."""
    if not path.is_file():
        return
    stored, text, at = path.stat().st_size, 0, 0
    check_text_size(path, stored, stored)
    with path.open("rb") as file:
        while is_bgzf(head := os.pread(file.fileno(), 18, at)):
            at += max(int.from_bytes(head[16:], "little") + 1, 18)
            text += min(int.from_bytes(os.pread(file.fileno(), 4, at - 4), "little"), 1 << 16)
    check_text_size(path, text, stored)
