"""Decodes BAM records (SAM specification, section 4.2).

Every length is checked here, so the kernels that follow may trust the offsets in a decoded record.
"""

import numpy as np

from copystep.core.genome.positions import MAX_POSITION
from copystep.core.runtime.jit import kernel

PAIRED, PROPER_PAIR, UNMAPPED, MATE_UNMAPPED, REVERSE, MATE_REVERSE = 0x1, 0x2, 0x4, 0x8, 0x10, 0x20
FIRST_READ, SECOND_READ, SECONDARY, QC_FAIL, DUPLICATE, SUPPLEMENTARY = 0x40, 0x80, 0x100, 0x200, 0x400, 0x800
LONG, LONG_READ = 0x10000, 1000  # a flag of our own, for a piece of an unpaired read of so many bases

# CIGAR operations are numbered in the order MIDNSHP=X. A set of them is a bit mask.
INSERTION, DELETION, SKIP, SOFT_CLIP, HARD_CLIP, LAST_OPERATION = 1, 2, 3, 4, 5, 8
ALIGNED, ON_READ, ON_REFERENCE, CLIPS = 0b110000001, 0b110010011, 0b110001101, 0b000110000

FIXED_BYTES = 36
MAX_RECORD_BYTES = 1 << 28
UNPLACED = 1 << 62

RECORD = np.dtype(
    [
        *(
            (name, np.int64) for name in ("start", "end", "mate", "limit")
        ),  # places; limit is the contig's end
        *((name, np.int64) for name in ("mapq", "template")),
        *((name, np.int32) for name in ("flag", "operations", "bases", "gapped_or_clipped")),
        *((name, np.int32) for name in ("name", "name_end", "cigar", "sequence", "tags", "stop")),  # offsets
    ]
)

FINE, MALFORMED, UNSORTED = 0, 1, 2
ABSENT, BROKEN = -1, -2
CG_TAG, RG_TAG, SA_TAG = (int.from_bytes(name, "little") for name in (b"CG", b"RG", b"SA"))
HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
VALUE_BYTES = np.zeros(256, np.int64)
VALUE_BYTES[list(b"AcCsSiIfd")] = 1, 1, 1, 2, 2, 4, 4, 4, 8


@kernel
def tag_end(data: np.ndarray, at: int, stop: int) -> int:
    """The offset after the tag that starts at `at`, or BROKEN if no whole one does."""
    if at + 4 > stop:
        return BROKEN
    value, kind = at + 3, data[at + 2]
    end = value + VALUE_BYTES[kind]
    if kind == ord("Z") or kind == ord("H"):
        while end < stop and data[end]:
            end += 1
        end += 1
    elif kind == ord("B") and value + 5 <= stop and VALUE_BYTES[data[value]]:
        end = value + 5 + VALUE_BYTES[data[value]] * uint32_at(data, value + 1)
    return BROKEN if end == value or end > stop else end


@kernel
def find_tag(data: np.ndarray, at: int, stop: int, name: int, kind: int) -> int:
    """The offset of a tag's value, which is whole; or ABSENT, or BROKEN."""
    while at < stop:
        end = tag_end(data, at, stop)
        if end == BROKEN:
            return BROKEN
        if uint16_at(data, at) == name and data[at + 2] == kind:
            return at + 3
        at = end
    return ABSENT


@kernel
def hash_bytes(data: np.ndarray, start: int, stop: int) -> int:
    """A number that stands for a name, taking eight bytes at a time while it can."""
    state, at = np.uint64(stop - start) * HASH_FACTOR, start
    while at < stop:
        wide = at + 8 <= stop
        word = uint32_at(data, at) | uint32_at(data, at + 4) << 32 if wide else uint8_at(data, at)
        at += 8 if wide else 1
        state = (state ^ np.uint64(word)) * HASH_FACTOR + HASH_FACTOR
        state ^= state >> np.uint64(32)
    return np.int64(state >> np.uint64(1))  # type: ignore[return-value]


@kernel
def decode(
    data: np.ndarray, lengths: np.ndarray, previous: int, records: np.ndarray
) -> tuple[int, int, int, int]:
    """Decode the whole records that start `data`, as far as there is room, and keep those with a place.

    Returns a status, the bytes used, the records kept, and the last place, to be passed on as `previous`.
    """
    at = kept = 0
    while at + 4 <= len(data) and kept < len(records):
        size = int32_at(data, at) + 4
        if size < FIXED_BYTES or size > MAX_RECORD_BYTES:
            return MALFORMED, at, kept, previous
        stop = at + size
        if stop > len(data):
            break
        contig, position = int32_at(data, at + 4), int32_at(data, at + 8)
        operations, flag, bases = uint16_at(data, at + 16), uint16_at(data, at + 18), uint32_at(data, at + 20)
        mate_contig, mate_position = int32_at(data, at + 24), int32_at(data, at + 28)
        cigar = name_end = at + FIXED_BYTES + uint8_at(data, at + 12)
        sequence = cigar + 4 * operations
        tags = sequence + (bases + 1) // 2 + bases
        if (
            tags > stop
            or name_end == at + FIXED_BYTES
            or max(contig, mate_contig) >= len(lengths)
            or min(contig, mate_contig, position, mate_position) < -1
        ):
            return MALFORMED, at, kept, previous
        if contig < 0 or position < 0:
            previous = UNPLACED if contig < 0 else previous
            at = stop
            continue
        start = contig * MAX_POSITION + position
        if start < previous:
            return UNSORTED, at, kept, previous
        previous = start

        # A CIGAR of over 65,535 operations is kept in a tag, behind a placeholder.
        if operations == 2 and uint32_at(data, cigar) == bases << 4 | SOFT_CLIP:
            value = find_tag(data, tags, stop, CG_TAG, ord("B"))
            if value == BROKEN:
                return MALFORMED, at, kept, previous
            if value >= 0 and data[value] == ord("I"):
                cigar, operations = value + 5, uint32_at(data, value + 1)
        on_read = on_reference = cut_off = seen = 0
        for index in range(operations):
            word = uint32_at(data, cigar + 4 * index)
            on_read += (word >> 4) * (ON_READ >> (word & 15) & 1)
            on_reference += (word >> 4) * (ON_REFERENCE >> (word & 15) & 1)
            cut_off += (word >> 4) * (word & 15 == HARD_CLIP)
            seen |= 1 << (word & 15)
        disagree = on_read != bases and bases > 0 and operations > 0 and not flag & UNMAPPED
        if disagree or seen >> LAST_OPERATION > 1 or on_reference >= 1 << 32:
            return MALFORMED, at, kept, previous

        flag |= LONG * (on_read + cut_off >= LONG_READ and not flag & PAIRED)

        record = records[kept]
        record.start, record.end = start, start + max(on_reference, 1)
        record.mate = (
            mate_contig * MAX_POSITION + mate_position if min(mate_contig, mate_position) >= 0 else -1
        )
        record.limit = contig * MAX_POSITION + lengths[contig]
        record.flag, record.mapq, record.template = flag, uint8_at(data, at + 13), int32_at(data, at + 32)
        record.operations, record.bases, record.gapped_or_clipped = operations, bases, seen & ~ALIGNED
        record.name, record.name_end, record.cigar = at + FIXED_BYTES, name_end, cigar
        record.sequence, record.tags, record.stop = sequence, tags, stop
        kept += 1
        at = stop
    return FINE, at, kept, previous


@kernel
def keep_read_groups(data: np.ndarray, records: np.ndarray, groups: np.ndarray) -> int:
    """Move the records of the hashed `groups` to the front. Returns how many, or BROKEN."""
    kept = 0
    for index in range(len(records)):
        value = end = find_tag(data, records[index].tags, records[index].stop, RG_TAG, ord("Z"))
        if value == BROKEN:
            return BROKEN
        if value == ABSENT:
            continue
        while data[end]:
            end += 1
        if hash_bytes(data, value, end) in groups:
            records[kept] = records[index]
            kept += 1
    return kept


def hash_names(names: list[str]) -> np.ndarray:
    texts = (np.frombuffer(bytearray(name, "utf-8", "surrogateescape"), np.uint8) for name in names)
    return np.array([hash_bytes(text, 0, len(text)) for text in texts], np.int64)


@kernel
def uint8_at(data: np.ndarray, at: int) -> int:
    """Unsigned indices let the compiler fuse the bytes of wider numbers into one load."""
    return np.int64(data[np.uint64(at)])  # type: ignore[return-value]


@kernel
def uint16_at(data: np.ndarray, at: int) -> int:
    return uint8_at(data, at) | uint8_at(data, at + 1) << 8


@kernel
def uint32_at(data: np.ndarray, at: int) -> int:
    return uint16_at(data, at) | uint16_at(data, at + 2) << 16


@kernel
def int32_at(data: np.ndarray, at: int) -> int:
    return np.int64(np.int32(uint32_at(data, at)))  # type: ignore[return-value]
