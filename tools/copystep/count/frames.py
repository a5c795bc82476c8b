"""The form of count's two binary files: BGZF that holds a magic number, then frames of JSON or numbers."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from copystep.core.errors import DataError
from copystep.core.io.bgzf import BgzfWriter
from copystep.core.io.inputs import Readable
from copystep.core.io.outputs import Outputs
from copystep.count.alignments.chunks import ChunkReader, content_chunks

MAX_FRAME_BYTES = 1 << 30


class FrameWriter(BgzfWriter):
    def put_array(self, values: np.ndarray) -> None:
        self.write(values.nbytes.to_bytes(4, "little"))
        self.write(values.tobytes())

    def put_json(self, content: Any) -> None:
        self.put_array(np.frombuffer(json.dumps(content).encode(), np.uint8))


@contextlib.contextmanager
def writing_frames(outputs: Outputs, path: Path, magic: bytes) -> Iterator[FrameWriter]:
    with outputs.open_plain(path) as file:
        writer = FrameWriter(file)
        writer.write(magic)
        yield writer
        writer.finish()


class FrameReader(ChunkReader):
    def __init__(self, path: Path, opened: Readable | None = None) -> None:
        super().__init__(path, content_chunks(path, opened))

    def take_array(self, kind: Any) -> np.ndarray:
        return np.frombuffer(self.take(self.take_size(MAX_FRAME_BYTES, "bytes in a frame")), kind)

    def take_json(self) -> Any:
        return json.loads(self.take_array(np.uint8).tobytes())

    @contextlib.contextmanager
    def checking(self) -> Iterator[None]:
        """Frames that do not hold what their reader expects are damage."""
        try:
            yield
        except (ValueError, LookupError, TypeError) as error:
            raise DataError(self.path, "its content is malformed", "make the file again") from error
