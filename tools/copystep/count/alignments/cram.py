"""Walks a CRAM's containers to check every block's CRC (CRAM specification, sections 7 and 8).

htslib checks only the blocks that it decodes, and counting leaves out most of them.
"""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from isal.isal_zlib import crc32

from copystep.core.errors import DataError
from copystep.core.io.inputs import CUT_OFF
from copystep.count.alignments.inflate import damaged
from copystep.count.alignments.source import Source

DEFINITION_BYTES = 26
CHECKED_VERSION = b"\3"  # earlier ones have no CRCs
MAX_CONTAINER_BYTES = 1 << 30
MAX_SLICES = 100_000
CRC_OF_CHECKED_DATA = 0x2144DF1C  # of any bytes followed by their own CRC
FIRST_MIXED = 1 << 31  # from here up: the negative contigs of containers with several, or none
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
        if at > len(body) or crc32(body[start:at]) != CRC_OF_CHECKED_DATA:
            return False
    return True


def take_container_header(source: Path, take: Take) -> tuple[bytes, int, int, int]:
    """Its bytes, the size of its body, its contig and its number of blocks."""
    header = bytearray()

    def keep(size: int) -> memoryview:
        header.extend(piece := take(size))
        if len(piece) < size:
            raise DataError(source, "it ends inside a container", CUT_OFF)
        return piece

    size = int.from_bytes(keep(4), "little")
    contig, *_, blocks, slices = (take_integer(keep, widest) for widest in (4, 4, 4, 4, 8, 8, 4, 4))
    for _ in range(min(slices, MAX_SLICES)):
        take_integer(keep)
    keep(4)
    if crc32(header) != CRC_OF_CHECKED_DATA or size > MAX_CONTAINER_BYTES:
        raise damaged(source)
    return bytes(header), size, contig, blocks


def checked_pieces(source: Source) -> Iterator[memoryview]:
    """The whole file, each piece once it is known to be sound."""
    yield (definition := source.read(DEFINITION_BYTES))
    if definition[4:5] != CHECKED_VERSION:
        yield from source.pieces()
        return
    while source.has_more():
        header, size, _, blocks = take_container_header(source.path, source.read)
        if len(body := source.read(size)) < size:
            raise DataError(source.path, "it ends inside a container", CUT_OFF)
        if not blocks_are_whole(body, blocks):
            raise damaged(source.path)
        yield memoryview(header)
        yield body


def container_starts(path: Path, most: int | None = None) -> list[int]:
    """The offsets of the first container of reads, and of those that surely start another contig."""
    starts: list[int] = []
    with path.open("rb") as file:
        if file.read(DEFINITION_BYTES)[4:5] != CHECKED_VERSION:
            return []
        previous = None
        while len(starts) != most and file.peek(1):
            start = file.tell()
            _, size, contig, _ = take_container_header(path, lambda size: memoryview(file.read(size)))
            file.seek(size, os.SEEK_CUR)
            if start > DEFINITION_BYTES:
                if previous is None or previous < contig < FIRST_MIXED:
                    starts.append(start)
                previous = contig
    return starts
