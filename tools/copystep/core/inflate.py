"""Streams BGZF through libdeflate on several threads, checking every block's CRC."""

import ctypes
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

import numpy as np
from deflate import _deflate

from copystep.core.bgzf import BLOCK_START, END_MARKER
from copystep.core.binary import uint16_at, uint32_at
from copystep.core.errors import DataError
from copystep.core.inputs import CUT_OFF
from copystep.core.jit import kernel
from copystep.core.native import address_of, call_c

PACKED_BYTES = 1 << 20
INFLATED_BYTES = 8 << 20
MAX_BLOCK = 1 << 16
HEADER_BYTES, TRAILER_BYTES = 18, 8
MAX_THREADS = 8  # one reader cannot use what more would inflate

LIBDEFLATE = ctypes.CDLL(_deflate.__file__)
LIBDEFLATE.libdeflate_alloc_decompressor.restype = ctypes.c_void_p
GUNZIP = address_of(LIBDEFLATE.libdeflate_gzip_decompress)


class Readable(Protocol):
    def readinto(self, buffer: memoryview, /) -> int: ...


def is_bgzf(start: bytes) -> bool:
    return start[:4] == BLOCK_START[:4] and start[10:16] == BLOCK_START[10:16]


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
def inflate_blocks(gunzip: int, state: int, packed: np.ndarray, out: np.ndarray) -> int:
    """The number of bytes written, or -1 if a block fails its length or CRC."""
    at = written = 0
    while at < len(packed):
        size = uint16_at(packed, at + 16) + 1
        inflated = uint32_at(packed, at + size - 4)
        source, target = np.int64(packed.ctypes.data) + at, np.int64(out.ctypes.data) + written
        if call_c(gunzip, (state, source, size, target, inflated, 0)):
            return -1
        at += size
        written += inflated
    return written


def damaged(path: Path) -> DataError:
    return DataError(path, "a compressed block is damaged", "copy or make the file again")


def inflate(path: Path, packed: np.ndarray, out: np.ndarray) -> np.ndarray:
    state = LIBDEFLATE.libdeflate_alloc_decompressor()
    if not state:
        raise MemoryError
    try:
        size = inflate_blocks(GUNZIP, state, packed, out)
    finally:
        LIBDEFLATE.libdeflate_free_decompressor(ctypes.c_void_p(state))
    if size < 0:
        raise damaged(path)
    return out[:size]


def batches(
    path: Path, file: Readable, in_use: int, no_end: DataError | None
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Runs of whole blocks, each with room to inflate into. Buffers come round again after `in_use`."""
    buffers = deque(
        (np.empty(PACKED_BYTES, np.uint8), np.empty(INFLATED_BYTES, np.uint8)) for _ in range(in_use)
    )
    rest, ended = np.empty(0, np.uint8), False
    while True:
        buffers.rotate()
        packed, out = buffers[0]
        packed[: len(rest)] = rest
        size = len(rest) + file.readinto(packed[len(rest) :].data)
        if size == 0:
            break
        whole = whole_blocks(packed[:size], len(out))
        if whole < 0:
            raise damaged(path)
        if whole == 0:
            raise DataError(path, "it ends inside a compressed block", CUT_OFF)
        ended = packed[:whole][-len(END_MARKER) :].tobytes() == END_MARKER
        rest = packed[whole:size]
        yield packed[:whole], out
    if no_end and not ended:
        raise no_end


def inflated_chunks(
    path: Path, file: Readable, threads: int, no_end: DataError | None
) -> Iterator[np.ndarray]:
    """The content, in arrays that each last until the next is asked for.

    `file.readinto` must fill its buffer unless the file ends. `no_end` is raised if there is no end marker.
    """
    if threads == 1:
        yield from (inflate(path, *batch) for batch in batches(path, file, 1, no_end))
        return
    threads = min(threads, MAX_THREADS)
    ahead = threads + 2
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[np.ndarray]] = deque()
        for batch in batches(path, file, ahead, no_end):
            pending.append(pool.submit(inflate, path, *batch))
            if len(pending) == ahead:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
