"""BGZF, the blocked gzip that tabix can index (SAM specification, section 4.1)."""

import struct
from typing import IO

from isal.isal_zlib import crc32

from copystep.core.io.libdeflate import deflated

BLOCK_DATA = 0xFF00
BLOCK_START = b"\x1f\x8b\x08\x04\x00\x00\x00\x00\x00\xff\x06\x00BC\x02\x00"
END_MARKER = BLOCK_START + b"\x1b\x00\x03\x00" + bytes(8)
FASTEST_LEVEL = 1


def is_bgzf(start: bytes) -> bool:
    return start[:4] == BLOCK_START[:4] and start[10:16] == BLOCK_START[10:16]


def block(data: bytes | memoryview) -> bytes:
    packed = deflated(bytes(data), FASTEST_LEVEL)
    size = struct.pack("<H", len(BLOCK_START) + 2 + len(packed) + 8 - 1)
    return BLOCK_START + size + packed + struct.pack("<II", crc32(data), len(data))


def compress(data: bytes | memoryview) -> bytes:
    """Whole blocks, which can follow any others."""
    view = memoryview(data)
    return b"".join(block(view[start : start + BLOCK_DATA]) for start in range(0, len(view), BLOCK_DATA))


class BgzfWriter:
    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.pending = b""

    def write(self, data: bytes | memoryview) -> None:
        buffer = memoryview(self.pending + data)
        whole = len(buffer) - len(buffer) % BLOCK_DATA
        self.file.write(compress(buffer[:whole]))
        self.pending = bytes(buffer[whole:])

    def write_blocks(self, blocks: bytes) -> None:
        """Add what `compress` made, perhaps on another thread."""
        self.file.writelines([compress(self.pending), blocks])
        self.pending = b""

    def finish(self) -> None:
        self.write_blocks(END_MARKER)
