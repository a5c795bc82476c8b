"""Writes BGZF, the blocked gzip that tabix can index (SAM specification, section 4.1)."""

import struct
from typing import IO

import deflate

BLOCK_DATA = 0xFF00
BLOCK_START = b"\x1f\x8b\x08\x04\x00\x00\x00\x00\x00\xff\x06\x00BC\x02\x00"
END_MARKER = BLOCK_START + b"\x1b\x00\x03\x00" + bytes(8)
FASTEST_LEVEL = 1


class BgzfWriter:
    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.pending = b""

    def write(self, data: bytes | memoryview) -> None:
        buffer = memoryview(self.pending + data)
        whole = len(buffer) - len(buffer) % BLOCK_DATA
        for start in range(0, whole, BLOCK_DATA):
            self.write_block(buffer[start : start + BLOCK_DATA])
        self.pending = bytes(buffer[whole:])

    def write_block(self, data: bytes | memoryview) -> None:
        packed = deflate.deflate_compress(data, FASTEST_LEVEL)
        size = struct.pack("<H", len(BLOCK_START) + 2 + len(packed) + 8 - 1)
        self.file.write(BLOCK_START + size + packed + struct.pack("<II", deflate.crc32(data), len(data)))

    def finish(self) -> None:
        if self.pending:
            self.write_block(self.pending)
        self.file.write(END_MARKER)
