"""Finds the reads that span a junction: split alignments, long gaps and discordant pairs.

Each record gives its own rows, so a junction is seen from both of its ends. Clustering joins them by name.
"""

import numpy as np

from copystep.core.genome.positions import MAX_POSITION
from copystep.core.runtime.jit import kernel
from copystep.count.alignments.records import (
    BROKEN,
    CLIPS,
    DELETION,
    INSERTION,
    LONG,
    MATE_REVERSE,
    MATE_UNMAPPED,
    ON_READ,
    ON_REFERENCE,
    PAIRED,
    PROPER_PAIR,
    REVERSE,
    SA_TAG,
    SUPPLEMENTARY,
    find_tag,
    hash_bytes,
    uint32_at,
)

MIN_MAPQ = 20
MIN_SPAN = 300
MIN_CLIP = 15  # aligners report no shorter piece, so the tags of most reads need no search
MAX_UNALIGNED = 100  # bases of a read between two pieces that still count as adjacent
MAX_FRAGMENT = 4096
# Errors blur a long read's junctions, and break one gap into several around short chance matches.
LEAST_BLUR, MOST_BLUR, SMALLEST_GAP_PART, LONGEST_CHANCE_MATCH = 50, 300, 30, 200
MAX_GAPS = 61
MAX_ROWS_PER_RECORD = 2 * MAX_GAPS + 3

# An end of a junction is a place and a side. SIDES holds a bit for each end, set if the side is right.
# `first` and `second` are exact for a split read. For a pair they are the inner ends of the mates, of which
# only the record's own is known; `aligned` is its length, and the mate's is taken to be the same.
# A few ORDINARY rows give the length of a fragment as `aligned`, so that rows alone can be thinned.
# For a long read, `aligned` is how far each end may be off. An INSERTED row is an insertion in one, given as
# the duplication that it may be.
SPLIT, FIRST_MATE, LATER_MATE, ORDINARY, INSERTED = 0, 1, 2, 3, 4
PAIRS_PER_ORDINARY = 1021
EVIDENCE = np.dtype(
    [
        *((name, np.int64) for name in ("first", "second", "name")),
        ("aligned", np.int32),
        *((name, np.uint8) for name in ("sides", "source", "mapq", "clipped")),
    ]
)
OPERATIONS = np.full(256, -1, np.int64)
OPERATIONS[list(b"MIDNSHP=X")] = range(9)

Piece = tuple[int, int, int, int, bool, int]  # start, end, start and end on the read, reverse, MAPQ


@kernel
def make_piece(start: int, end: int, left: int, aligned: int, right: int, reverse: bool, mapq: int) -> Piece:
    """One alignment of a read, from its clips and its aligned bases."""
    offset = right if reverse else left
    return start, end, offset, offset + aligned, reverse, mapq


@kernel
def read_number(data: np.ndarray, at: int) -> tuple[int, int]:
    number = 0
    while ord("0") <= data[at] <= ord("9") and number < 1 << 31:
        number = 10 * number + np.int64(data[at]) - ord("0")  # type: ignore[assignment]
        at += 1
    return number, at


@kernel
def read_piece(data: np.ndarray, at: int, contigs: np.ndarray) -> tuple[Piece, int]:
    """Parse `contig,position,strand,CIGAR,MAPQ,edits;` in text that ends in a zero byte.

    An entry that is malformed or off the genome comes back with MAPQ 0.
    """
    stop = at
    while data[stop] and data[stop] != ord(";"):
        stop += 1
    unusable, following = make_piece(0, 0, 0, 0, 0, False, 0), stop + (data[stop] != 0)
    comma = at
    while comma < stop and data[comma] != ord(","):
        comma += 1
    name = hash_bytes(data, at, comma)
    row = min(np.searchsorted(contigs[0], name), contigs.shape[1] - 1)
    if comma == stop or contigs[0, row] != name:
        return unusable, following
    position, at = read_number(data, comma + 1)
    if at + 3 >= stop or data[at] != ord(",") or data[at + 2] != ord(","):
        return unusable, following
    reverse = data[at + 1] == ord("-")
    at += 3
    left = aligned = right = span = 0
    while data[at] != ord(","):
        length, at = read_number(data, at)
        kind = OPERATIONS[data[at]]
        if kind < 0:
            return unusable, following
        if CLIPS >> kind & 1:
            left, right = (left, right + length) if span else (left + length, right)
        else:
            aligned += length * (ON_READ >> kind & 1)
            span += length * (ON_REFERENCE >> kind & 1)
        at += 1
    if position < 1 or position - 1 + span > contigs[2, row]:
        return unusable, following
    start = contigs[1, row] * MAX_POSITION + position - 1
    mapq = min(read_number(data, at + 1)[0], 255)
    return make_piece(start, start + span, left, aligned, right, reverse, mapq), following


@kernel
def put(
    row: np.record, one: int, one_right: bool, other: int, other_right: bool, name: int, mapq: int
) -> None:
    if other < one:
        one, one_right, other, other_right = other, other_right, one, one_right
    row.first, row.second, row.sides = one, other, 2 * one_right + other_right
    row.name, row.mapq, row.source, row.aligned, row.clipped = name, mapq, SPLIT, 0, 0


@kernel
def blur_of(span: int) -> int:
    return min(max(span // 4, LEAST_BLUR), MOST_BLUR)


@kernel
def put_gaps(data: np.ndarray, record: np.record, wanted: int, rows: np.ndarray) -> int:
    """Write a row for each long deletion, or each long insertion, while there is room. Returns how many."""
    is_long, is_insertion = record.flag & LONG != 0, wanted == INSERTION
    smallest, reach = (SMALLEST_GAP_PART, LONGEST_CHANCE_MATCH) if is_long else (MIN_SPAN, -1)
    place, start, end, size, filled = record.start, 0, -MAX_POSITION, 0, 0
    for operation in range(record.operations):
        word = uint32_at(data, record.cigar + 4 * operation)
        kind, length = word & 15, word >> 4
        before, place = place, place + length * (ON_REFERENCE >> kind & 1)
        if kind != wanted or length < smallest:
            continue
        if before - end > reach:
            filled, start, size = filled + (size >= MIN_SPAN), before, 0
            if filled == len(rows):
                break
        size, end = size + length, place
        row, name = rows[filled], hash_bytes(data, record.name, record.name_end)
        put(row, start, is_insertion, start + size, not is_insertion, name, record.mapq)
        row.source, row.aligned = INSERTED if is_insertion else SPLIT, blur_of(size) * is_long
    return filled + (size >= MIN_SPAN)


@kernel
def put_split(row: np.record, before: Piece, after: Piece, name: int, is_long: bool) -> bool:
    """The junction between two pieces that follow each other on the read, if they make a usable one."""
    leaves, enters = before[0] if before[4] else before[1], after[1] if after[4] else after[0]
    shared, mapq = before[3] - after[2], min(before[5], after[5])
    # Bases that align on both sides go to the later end, so that every read gives the same answer.
    if shared > 0 and leaves <= enters:
        leaves += shared if before[4] else -shared
    elif shared > 0:
        enters += -shared if after[4] else shared
    inside = before[0] <= leaves <= before[1] and after[0] <= enters <= after[1]
    put(row, leaves, before[4], enters, not after[4], name, mapq)
    span = abs(leaves - enters)
    row.aligned = blur_of(span) * is_long
    return inside and mapq >= MIN_MAPQ and -shared <= max(MAX_UNALIGNED, 2 * row.aligned) and span >= MIN_SPAN


@kernel
def record_evidence(
    data: np.ndarray, record: np.record, discordant: bool, contigs: np.ndarray, rows: np.ndarray
) -> int:
    """Write a record's rows, and return how many, or BROKEN."""
    filled = left = aligned = right = 0
    reverse, is_long, mapq = record.flag & REVERSE != 0, record.flag & LONG != 0, record.mapq
    for operation in range(record.operations):
        word = uint32_at(data, record.cigar + 4 * operation)
        kind, length = word & 15, word >> 4
        if CLIPS >> kind & 1:
            left, right = (left, right + length) if aligned else (left + length, right)
            continue
        aligned += length * (ON_READ >> kind & 1)
    if record.end - record.start >= MIN_SPAN:
        filled += put_gaps(data, record, DELETION, rows[:MAX_GAPS])
    if is_long:
        filled += put_gaps(data, record, INSERTION, rows[filled : filled + MAX_GAPS])
    at = find_tag(data, record.tags, record.stop, SA_TAG, ord("Z")) if max(left, right) >= MIN_CLIP else -1
    if at == BROKEN:
        return BROKEN
    if at < 0 and not discordant:
        return filled
    name = hash_bytes(data, record.name, record.name_end)

    if discordant:
        span, mate_reverse = record.end - record.start, record.flag & MATE_REVERSE != 0
        own = record.start if reverse else record.end
        mate = record.mate if mate_reverse else record.mate + span
        row = rows[filled]
        leads = record.start < record.mate
        put(row, own, reverse, mate, mate_reverse, name, mapq)
        if leads != (own <= mate):  # keep the order on which both mates agree
            row.first, row.second, row.sides = row.second, row.first, row.sides >> 1 | (row.sides & 1) << 1
        row.source, row.aligned = FIRST_MATE if leads else LATER_MATE, min(span, MAX_FRAGMENT)
        row.clipped = (left if reverse else right) > 0
        filled += 1

    own_piece = before = after = make_piece(record.start, record.end, left, aligned, right, reverse, mapq)
    while at >= 0 and data[at]:
        piece, at = read_piece(data, at, contigs)
        if piece[2] < own_piece[2] and piece[3] > 0 and (before[2] == own_piece[2] or piece[2] > before[2]):
            before = piece
        if piece[2] > own_piece[2] and (after[2] == own_piece[2] or piece[2] < after[2]):
            after = piece
    if before[2] != own_piece[2]:
        filled += put_split(rows[filled], before, own_piece, name, is_long)
    if after[2] != own_piece[2]:
        filled += put_split(rows[filled], own_piece, after, name, is_long)
    return filled


@kernel
def gather_evidence(
    data: np.ndarray,
    records: np.ndarray,
    unwanted: int,
    contigs: np.ndarray,
    fragment_lengths: np.ndarray,
    rows: np.ndarray,
) -> tuple[int, int]:
    """Write `rows` until they are full. Returns the records done and the rows filled, or BROKEN."""
    filled = 0
    for index, record in enumerate(records):
        if filled + MAX_ROWS_PER_RECORD >= len(rows):
            return index, filled
        flag = record.flag
        if flag & unwanted & ~SUPPLEMENTARY or record.mapq < MIN_MAPQ:
            continue
        discordant = False
        if flag & (PAIRED | MATE_UNMAPPED | SUPPLEMENTARY) == PAIRED and record.mate >= 0:
            distance, strands = abs(record.mate - record.start), flag & (REVERSE | MATE_REVERSE)
            leading = (strands == MATE_REVERSE) & (record.mate >= record.start)
            length = min(abs(record.template), MAX_FRAGMENT)
            fragment_lengths[np.uint64(length)] += leading
            if leading & (record.start % PAIRS_PER_ORDINARY == 0):
                put(rows[filled], 0, False, 0, False, 0, 0)
                rows[filled].source, rows[filled].aligned = ORDINARY, length
                filled += 1
            discordant = not flag & PROPER_PAIR and distance >= MIN_SPAN // 2
        if (discordant or record.gapped_or_clipped) and record.end <= record.limit:
            added = record_evidence(data, record, discordant, contigs, rows[filled:])
            if added == BROKEN:
                return index, BROKEN
            filled += added
    return len(records), filled
