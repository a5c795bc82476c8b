"""Cuts a BAM or CRAM, between contigs, into ranges of bytes that can be counted apart.

The ranges tile the file, and each must end where a record does. So an index that is wrong can move the cuts
or have the pieces refused, but cannot change a count.
"""

import contextlib
import itertools
import struct
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from copystep.core.errors import DataError
from copystep.core.io.bgzf import is_bgzf
from copystep.count.alignments.chunks import ChunkReader, content_chunks
from copystep.count.alignments.cram import container_starts
from copystep.count.alignments.inflate import MAX_BLOCK, inflated_chunks
from copystep.count.alignments.source import Source

OFFSET_BITS = 16  # a BAM's virtual offset is a block's place in the file, then a place in its content
BAI_DEPTH = 5


class Excerpts:
    """Ranges of a file, read as one."""

    def __init__(self, file: BinaryIO, *ranges: tuple[int, int]) -> None:
        self.file, self.ranges = file, [(start, stop) for start, stop in ranges if stop > start]

    def readinto(self, buffer: memoryview, /) -> int:
        filled = 0
        while self.ranges and filled < len(buffer):
            start, stop = self.ranges.pop(0)
            self.file.seek(start)
            size = self.file.readinto(buffer[filled : filled + stop - start])  # type: ignore[attr-defined]
            filled += size
            if size and start + size < stop:
                self.ranges.insert(0, (start + size, stop))
        return filled


def block_at(path: Path, file: BinaryIO, offset: int) -> np.ndarray:
    """The content of the block that holds a virtual offset."""
    file.seek(start := offset >> OFFSET_BITS)
    size = int.from_bytes(file.read(18)[16:], "little") + 1
    return next(inflated_chunks(path, Excerpts(file, (start, start + size)), 1), np.empty(0, np.uint8))


def bam_range(path: Path, start: int, stop: int, threads: int) -> Generator[np.ndarray]:
    """The content between two virtual offsets."""
    with path.open("rb") as file:
        last = block_at(path, file, stop)[: stop % MAX_BLOCK]
        chunks = inflated_chunks(path, Excerpts(file, (start >> OFFSET_BITS, stop >> OFFSET_BITS)), threads)
        skipped = start % MAX_BLOCK
        for chunk in itertools.chain(chunks, [last]):
            yield chunk[skipped:]
            skipped = 0


def indexed_starts(index: Path) -> dict[int, int]:
    """By virtual offset, the contig that a BAI or CSI index says starts there (SAM specification, 5.2)."""
    reader = ChunkReader(index, content_chunks(index))

    def size() -> int:
        return reader.take_size(1 << 24, "entries")

    is_csi, depth = reader.take(4) == b"CSI\1", BAI_DEPTH
    if is_csi:
        _shift, depth = size(), min(size(), 20)
        reader.take(size())
    statistics_bin, starts = (8 ** (depth + 1) - 1) // 7 + 1, {}
    for contig in range(size()):
        offsets = []
        for _ in range(size()):
            number = int.from_bytes(reader.take(12 if is_csi else 4)[:4], "little")
            chunks = reader.take(16 * size())
            if chunks and number != statistics_bin:
                offsets.append(struct.unpack_from("<Q", chunks)[0])
        reader.take(0 if is_csi else 8 * size())
        if offsets:
            starts[min(offsets)] = contig
    return starts


def nearest_cuts(starts: list[int], end: int, pieces: int) -> list[int]:
    """Offsets that cut a file into `pieces` of like size. The first contig stays with the header."""
    choices = [*sorted(starts)[1:], end]
    return [0, *(min(choices, key=lambda at: abs(at - end * k // pieces)) for k in range(1, pieces)), end]


def bam_cuts(path: Path, size: int, pieces: int) -> list[int] | None:
    indexes = [Path(f"{stem}{end}") for stem in (path, path.with_suffix("")) for end in (".bai", ".csi")]
    for index in filter(Path.is_file, indexes):
        with contextlib.suppress(DataError):
            starts = indexed_starts(index)
            cuts = nearest_cuts(list(starts), size << OFFSET_BITS, pieces)
            if all(contig_at(path, cut, cuts[-1]) == starts[cut] for cut in cuts if cut in starts):
                return cuts
    return None


def contig_at(path: Path, offset: int, end: int) -> int:
    with contextlib.closing(bam_range(path, offset, end, 1)) as content:
        return int.from_bytes(ChunkReader(path, content).take(8)[4:], "little")


def plan_cuts(source: Source, pieces: int) -> list[int] | None:
    """The offsets at which the pieces start, then the end. None if the file cannot be cut."""
    if not source.size:
        return None
    if source.format == "bam" and is_bgzf(source.start):
        return bam_cuts(source.path, source.size, pieces)
    if source.format == "cram" and (starts := container_starts(source.path)):
        return nearest_cuts(starts, source.size, pieces)
    return None


@contextlib.contextmanager
def cram_range(source: Source, start: int, stop: int) -> Iterator[Source]:
    """A CRAM of the header and the containers between two offsets."""
    header = (0, container_starts(source.path, 1)[0] if start else 0)
    with source.path.open("rb") as file:
        yield Source(source.path, Excerpts(file, header, (start, stop)), None, source.progress, True)
