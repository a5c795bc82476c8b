"""Takes fields of any length from a stream that comes in chunks."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from copystep.core.errors import DataError
from copystep.core.io.inputs import CUT_OFF, Readable, content_pieces


def content_chunks(path: Path, opened: Readable | None = None) -> Iterator[np.ndarray]:
    return (np.frombuffer(piece, np.uint8) for piece in content_pieces(path, opened))


class ChunkReader:
    """Each of the `chunks` need only last until the next is taken."""

    def __init__(self, path: Path, chunks: Iterator[np.ndarray]) -> None:
        self.path = path
        self.continue_with(chunks)

    def continue_with(self, chunks: Iterator[np.ndarray]) -> None:
        self.chunks, self.rest = chunks, np.empty(0, np.uint8)

    def take(self, size: int) -> bytearray:
        taken = bytearray()
        while len(taken) < size:
            if not self.has_more():
                raise DataError(self.path, "it ends inside its header or a record", CUT_OFF)
            piece, self.rest = self.rest[: size - len(taken)], self.rest[size - len(taken) :]
            taken += piece.data
        return taken

    def has_more(self) -> bool:
        while not len(self.rest):
            if (chunk := next(self.chunks, None)) is None:
                return False
            self.rest = chunk
        return True

    def take_size(self, limit: int, what: str) -> int:
        size = int.from_bytes(self.take(4), "little")
        if size > limit:
            cause = f"it states {size:,} {what}, over the limit of {limit:,}"
            raise DataError(self.path, cause, "check that the file is not damaged")
        return size
