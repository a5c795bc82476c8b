"""Streams BGZF through libdeflate on several threads, checking every block's CRC."""

from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from copystep.core.errors import DataError
from copystep.core.io.inputs import CUT_OFF, Readable
from copystep.core.io.libdeflate import LIBRARY
from copystep.core.runtime.jit import kernel
from copystep.core.runtime.threads import items_in_use, map_stream
from copystep.count.alignments.records import uint16_at, uint32_at

PACKED_BYTES = 1 << 19
INFLATED_BYTES = 4 << 20
MAX_BLOCK = 1 << 16
HEADER_BYTES, TRAILER_BYTES = 18, 8
MAX_THREADS = 8  # one reader cannot use what more would inflate


@kernel
def whole_blocks(packed: np.ndarray, room: int) -> int:
    """How many leading bytes are whole blocks that inflate into `room`; -1 if one is not a block."""
    at = 0
    while at + HEADER_BYTES <= len(packed):
        size = uint16_at(packed, at + 16) + 1
        magic = uint32_at(packed, at) == 0x04088B1F and uint32_at(packed, at + 12) == 0x00024342
        if not magic or size < HEADER_BYTES + TRAILER_BYTES:
            return -1
        if at + size > len(packed):
            break
        inflated = uint32_at(packed, at + size - 4)
        if inflated > MAX_BLOCK:
            return -1
        room -= inflated
        if room < 0:
            break
        at += size
    return at


@kernel
def inflate_blocks(gunzip: Callable[..., int], state: int, packed: np.ndarray, out: np.ndarray) -> int:
    """The number of bytes written, or -1 if a block fails its length or CRC."""
    at = written = 0
    while at < len(packed):
        size = uint16_at(packed, at + 16) + 1
        inflated = uint32_at(packed, at + size - 4)
        source, target = np.int64(packed.ctypes.data) + at, np.int64(out.ctypes.data) + written
        if gunzip(state, source, size, target, inflated, 0):
            return -1
        at += size
        written += inflated
    return written


def damaged(path: Path) -> DataError:
    return DataError(path, "a compressed block is damaged", "copy or make the file again")


def inflate(path: Path, packed: np.ndarray, out: np.ndarray) -> np.ndarray:
    state = LIBRARY.libdeflate_alloc_decompressor()
    if not state:
        raise MemoryError
    try:
        size = inflate_blocks(LIBRARY.libdeflate_gzip_decompress, state, packed, out)
    finally:
        LIBRARY.libdeflate_free_decompressor(state)
    if size < 0:
        raise damaged(path)
    return out[:size]


def batches(path: Path, file: Readable, in_use: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Runs of whole blocks, each with room to inflate into. Buffers come round again after `in_use`."""
    buffers = deque(
        (np.empty(PACKED_BYTES, np.uint8), np.empty(INFLATED_BYTES, np.uint8)) for _ in range(in_use)
    )
    rest = np.empty(0, np.uint8)
    while True:
        buffers.rotate()
        packed, out = buffers[0]
        packed[: len(rest)] = rest
        size = len(rest) + file.readinto(packed[len(rest) :].data)
        if size == 0:
            return
        whole = whole_blocks(packed[:size], len(out))
        if whole < 0:
            raise damaged(path)
        if whole == 0:
            raise DataError(path, "it ends inside a compressed block", CUT_OFF)
        rest = packed[whole:size]
        yield packed[:whole], out


def inflated_chunks(path: Path, file: Readable, threads: int) -> Iterator[np.ndarray]:
    """The content, in arrays that each last until the next is asked for."""
    threads = min(threads, MAX_THREADS)
    return map_stream(
        lambda batch: inflate(path, *batch), batches(path, file, items_in_use(threads)), threads
    )
