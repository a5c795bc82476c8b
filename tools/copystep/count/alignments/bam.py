"""Reads the content of a BAM: its header, then its records in batches."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome
from copystep.core.runtime.limits import MAX_CONTIGS
from copystep.count.alignments.chunks import ChunkReader
from copystep.count.alignments.records import (
    BROKEN,
    MALFORMED,
    RECORD,
    UNSORTED,
    decode,
    hash_names,
    keep_read_groups,
)

MAX_HEADER_BYTES = 256 << 20
RECORDS_PER_BATCH = 1 << 15
CONTIG_NAME = re.compile(rb"(?!#)[!#-~]+\0")

Batch = tuple[np.ndarray, np.ndarray]  # bytes, and the records that point into them


def malformed(path: Path, what: str = "an alignment record") -> DataError:
    return DataError(path, f"{what} is malformed", "copy or make the file again")


class BamReader(ChunkReader):
    def __init__(self, path: Path, chunks: Iterator[np.ndarray]) -> None:
        super().__init__(path, chunks)
        self.span: list[int] = []  # the first and last place read so far
        if self.take(4) != b"BAM\1":
            raise malformed(path, "the header")
        self.text = self.take(self.take_size(MAX_HEADER_BYTES, "bytes of header")).decode(
            errors="surrogateescape"
        )
        self.genome = Genome(self.take_contigs())

    def take_contigs(self) -> dict[str, int]:
        lengths: dict[str, int] = {}
        room = MAX_HEADER_BYTES
        for _ in range(self.take_size(MAX_CONTIGS, "contigs")):
            stored = self.take(self.take_size(room, "bytes in a contig name"))
            room -= len(stored)
            name = stored[:-1].decode(errors="replace")
            if not CONTIG_NAME.fullmatch(stored) or name in lengths:
                cause = f"the contig name {name[:60]!r} is repeated or not valid in SAM"
                raise DataError(self.path, cause, "repair the header with samtools reheader")
            lengths[name] = self.take_size(2**31 - 1, f"bases in {name}")
        if not any(lengths.values()):
            raise DataError(self.path, "its header lists no contigs", "give reads aligned to a reference")
        return lengths

    def samples(self) -> dict[str, list[str]]:
        """Each sample's read groups."""
        groups: dict[str, list[str]] = {}
        for line in re.findall(r"^@RG\t([^\r\n\0]*)", self.text, re.MULTILINE):
            fields = {field[:3]: field[3:] for field in line.split("\t")}
            if fields.get("SM:"):
                groups.setdefault(fields["SM:"], []).append(fields.get("ID:", ""))
        return groups

    def batches(self, read_groups: list[str] | None) -> Iterator[Batch]:
        """The records that have a place and, if `read_groups` are given, belong to one of them."""
        lengths = np.array(list(self.genome.lengths.values()), np.int64)
        groups = None if read_groups is None else hash_names(read_groups)
        records, previous = np.empty(RECORDS_PER_BATCH, RECORD), 0
        while self.has_more():
            data = self.rest
            status, used, kept, previous = decode(data, lengths, previous, records)
            self.rest = data[used:]
            if not status and not used:  # a record that runs on into the next chunk
                joined = self.take(4)
                data = np.frombuffer(joined, np.uint8).copy()
                if not (status := decode(data, lengths, previous, records)[0]):
                    data = np.frombuffer(joined + self.take(int.from_bytes(joined, "little")), np.uint8)
                    status, _, kept, previous = decode(data, lengths, previous, records)
            if status == UNSORTED:
                raise DataError(self.path, "it is not sorted by position", "sort it with samtools sort")
            if kept or previous:
                self.span = [*(self.span[:1] or [int(records["start"][0]) if kept else previous]), previous]
            if groups is not None:
                kept = keep_read_groups(data, records[:kept], groups)
            if status == MALFORMED or kept == BROKEN:
                raise malformed(self.path)
            yield data, records[:kept]
