"""The main input, a file or a pipe, read once from start to end."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from copystep.core.errors import DataError
from copystep.core.io.bgzf import END_MARKER, is_bgzf
from copystep.core.io.formats import ALIGNMENT_FORMATS, SNIFFED_BYTES, format_of
from copystep.core.io.inputs import CUT_OFF, GZIP_MAGIC, TAIL_BYTES, Peeked, Readable
from copystep.core.runtime.log import Progress

PIECE_BYTES = 1 << 20
CRAM_END = b"\xe0EOF"


class Decoding(NamedTuple):
    """How to read alignments. `bases_for` is the option, if any, that needs their bases."""

    threads: int
    reference: Path | None
    bases_for: str | None
    with_tags: bool


class Source(Peeked):
    """Alignments must end as their format does. A file is checked at once, and a pipe when it ends."""

    def __init__(
        self, path: Path, file: Readable, size: int | None, progress: Progress, allow_missing_end: bool
    ) -> None:
        super().__init__(file, SNIFFED_BYTES)
        self.path, self.size, self.progress = path, size, progress
        if not self.start:
            raise DataError(path, "the file is empty", "check the step that made it")
        self.format = format_of(self)
        self.needs_end = self.format in ALIGNMENT_FORMATS and not allow_missing_end

    def check_end(self, tail: bytes) -> None:
        if is_bgzf(self.start):
            whole = tail.endswith(END_MARKER)
        elif self.format == "cram":
            whole = CRAM_END in (tail[-29:-25], tail[-21:-17])
        else:  # gzip has its own check
            whole = self.start.startswith(GZIP_MAGIC) or (self.format == "sam" and tail.endswith(b"\n"))
        if self.needs_end and not whole:
            remedy = f"{CUT_OFF}, or give --allow-missing-end if you know that it is whole"
            raise DataError(self.path, "its end marker is missing", remedy)

    def readinto(self, buffer: memoryview, /) -> int:
        size = super().readinto(buffer)
        if size < len(buffer):
            self.check_end(self.tail)
        self.progress.advance(size)
        return size

    def pieces(self) -> Iterator[memoryview]:
        """The rest of the file. Each piece lasts until the next is asked for."""
        buffer = memoryview(bytearray(PIECE_BYTES))
        while size := self.readinto(buffer):
            yield buffer[:size]


@contextlib.contextmanager
def open_source(path: Path, allow_missing_end: bool) -> Iterator[Source]:
    piped = str(path) == "-"
    size = path.stat().st_size if not piped and path.is_file() else None
    with (
        open(sys.stdin.fileno(), "rb", closefd=False) if piped else path.open("rb") as file,
        Progress(f"reading {path.name}", size) as progress,
    ):
        source = Source(path, file, size, progress, allow_missing_end)
        if size:
            source.check_end(os.pread(file.fileno(), TAIL_BYTES, max(size - TAIL_BYTES, 0)))
        yield source
