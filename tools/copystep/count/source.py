"""The main input, a file or a pipe, read once from start to end."""

import contextlib
import io
import sys
from collections.abc import Iterator
from pathlib import Path

from copystep.core.errors import DataError
from copystep.core.progress import Progress
from copystep.count.formats import SNIFFED_BYTES, format_of


class Source:
    """A file whose first bytes have been looked at, and are read again."""

    def __init__(self, path: Path, file: io.BufferedIOBase, progress: Progress) -> None:
        self.path, self.file, self.progress = path, file, progress
        self.start = self.unread = file.read(SNIFFED_BYTES)
        if not self.start:
            raise DataError(path, "the file is empty", "check the step that made it")
        self.format = format_of(self.start)

    def readinto(self, buffer: memoryview, /) -> int:
        again, self.unread = self.unread[: len(buffer)], self.unread[len(buffer) :]
        buffer[: len(again)] = again
        size = len(again) + self.file.readinto(buffer[len(again) :])
        self.progress.advance(size)
        return size

    def read_all(self) -> bytes:
        return self.start + self.file.read()


@contextlib.contextmanager
def open_source(path: Path) -> Iterator[Source]:
    piped = str(path) == "-"
    size = path.stat().st_size if not piped and path.is_file() else None
    with (
        open(sys.stdin.fileno() if piped else path, "rb", closefd=not piped) as file,
        Progress(f"reading {path.name}", size) as progress,
    ):
        yield Source(path, file, progress)
