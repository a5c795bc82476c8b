"""Walks a CRAM's containers to check every block's CRC (CRAM specification, sections 7 and 8).

htslib checks only the blocks that it decodes, and counting leaves out most of them.
"""

from collections.abc import Callable, Iterator

import deflate

from copystep.core.errors import DataError
from copystep.core.inflate import damaged
from copystep.core.inputs import CUT_OFF
from copystep.count.source import Source

DEFINITION_BYTES = 26
CHECKED_VERSION = 3  # earlier ones have no CRCs
MAX_CONTAINER_BYTES = 1 << 30
MAX_SLICES = 100_000
CRC_OF_CHECKED_DATA = 0x2144DF1C  # of any bytes followed by their own CRC
Take = Callable[[int], memoryview]


def take_integer(take: Take, widest: int = 4) -> int:
    """ITF-8, or LTF-8 if `widest` is 8: the first byte's leading ones count the bytes that follow."""
    first = take(1)[0]
    if first < 0x80:
        return first
    more = min(8 - (first ^ 0xFF).bit_length(), widest)
    rest = int.from_bytes(take(more), "big")
    if more == widest == 4:
        return (first & 15) << 28 | rest >> 8 << 4 | rest & 15
    return (first & 0x7F >> more) << 8 * more | rest


def blocks_are_whole(body: memoryview, blocks: int) -> bool:
    at = 0

    def take(size: int) -> memoryview:
        nonlocal at
        at += size
        return body[at - size : at]

    for _ in range(blocks):
        if (start := at) == len(body):  # some writers state too many
            break
        try:
            take(2)  # method and content type
            _content, stored, _raw = (take_integer(take) for _ in range(3))
        except IndexError:
            return False
        at += stored + 4
        if at > len(body) or deflate.crc32(body[start:at]) != CRC_OF_CHECKED_DATA:
            return False
    return True


def checked_pieces(source: Source) -> Iterator[memoryview]:
    """The whole file, each piece once it is known to be sound."""
    header = bytearray()

    def read(size: int) -> memoryview:
        if source.readinto(piece := memoryview(bytearray(size))) < size:
            raise DataError(source.path, "it ends inside a container", CUT_OFF)
        return piece

    def take(size: int) -> memoryview:
        header.extend(piece := read(size))
        return piece

    yield (definition := read(DEFINITION_BYTES))
    if definition[4] != CHECKED_VERSION:
        yield from source.pieces()
        return
    while source.readinto(first := memoryview(bytearray(1))):
        header[:] = first
        take(3)
        size = int.from_bytes(header, "little")
        *_, blocks, slices = (take_integer(take, widest) for widest in (4, 4, 4, 4, 8, 8, 4, 4))
        for _ in range(min(slices, MAX_SLICES)):
            take_integer(take)
        take(4)
        if deflate.crc32(header) != CRC_OF_CHECKED_DATA or size > MAX_CONTAINER_BYTES:
            raise damaged(source.path)
        if not blocks_are_whole(body := read(size), blocks):
            raise damaged(source.path)
        yield memoryview(bytes(header))
        yield body
