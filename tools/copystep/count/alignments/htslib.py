"""Has pysam's htslib decode CRAM and SAM into the content of a BAM, so that the same kernels count them.

htslib reads from a pipe. It never sees the input's name, which it might take for a URL.
"""

import contextlib
import ctypes
import fcntl
import os
import struct
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_char_p, c_int, c_int64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from copystep.core.errors import DataError
from copystep.core.runtime.internals import checked
from copystep.core.runtime.jit import kernel
from copystep.core.runtime.scratch import scratch_folder
from copystep.count.alignments.cram import checked_pieces
from copystep.count.alignments.cram_reference import stand_in_reference, true_reference
from copystep.count.alignments.records import CG_TAG, FIXED_BYTES, MAX_RECORD_BYTES, SKIP, SOFT_CLIP
from copystep.count.alignments.source import Decoding, Source

PIPE_BYTES = CHUNK_BYTES = 1 << 20
LOG_OFF = 0
# Bits of htslib's sam_fields. Without the bases, a CRAM needs no reference.
PLACE_FIELDS, BASE_FIELDS, TAG_FIELDS = 0x11FF, 0x600, 0x800

HTS = ctypes.CDLL(checked("pysam").libchtslib.__file__)
for function, result, arguments in (
    (HTS.hdopen, c_void_p, [c_int, c_char_p]),
    (HTS.hclose_abruptly, None, [c_void_p]),
    (HTS.hts_hopen, c_void_p, [c_void_p, c_char_p, c_char_p]),
    (HTS.hts_close, c_int, [c_void_p]),
    (HTS.hts_opt_apply, c_int, [c_void_p, c_void_p]),
    (HTS.hts_opt_free, None, [c_void_p]),
    (HTS.sam_hdr_read, c_void_p, [c_void_p]),
    (HTS.sam_hdr_str, c_char_p, [c_void_p]),
    (HTS.sam_hdr_nref, c_int, [c_void_p]),
    (HTS.sam_hdr_tid2name, c_char_p, [c_void_p, c_int]),
    (HTS.sam_hdr_tid2len, c_int64, [c_void_p, c_int]),
    (HTS.sam_hdr_destroy, None, [c_void_p]),
    (HTS.bam_init1, c_void_p, []),
    (HTS.bam_destroy1, None, [c_void_p]),
    (HTS.sam_read1, c_int, [c_int64] * 3),  # kernels pass pointers as numbers
    (MEMCPY := ctypes.CDLL(None).memcpy, None, [c_int64] * 3),
):
    function.restype, function.argtypes = result, arguments  # type: ignore[assignment]
# The start of bam1_t, which htslib's public sam.h has fixed since release 1.10.
DECODED = np.dtype(
    [
        *[("position", "i8"), ("contig", "i4"), ("bin", "u2"), ("mapq", "u1"), ("padding", "u1")],
        *[("flag", "u2"), ("name_bytes", "u2"), ("operations", "u4"), ("bases", "i4"), ("mate_contig", "i4")],
        *[("mate_position", "i8"), ("template", "i8"), ("id", "u8"), ("data", "i8"), ("data_bytes", "i4")],
    ]
)
MAX_OPERATIONS = 0xFFFF
LONG_CIGAR_BYTES = 16  # a placeholder of two operations, and the head of the tag
FULL, ENDED, FAILED = 0, -1, -2


def open_handle(stack: contextlib.ExitStack, descriptor: int) -> int | None:
    """An htsFile that owns the descriptor."""
    stream = HTS.hdopen(descriptor, b"r")
    if handle := HTS.hts_hopen(stream, b"pipe", b"r"):
        stack.callback(HTS.hts_close, handle)
    else:
        HTS.hclose_abruptly(stream)
    return handle


def apply_options(stack: contextlib.ExitStack, handle: int, options: list[str]) -> bool:
    chain = c_void_p()
    failed = any(HTS.hts_opt_add(ctypes.byref(chain), os.fsencode(option)) for option in options)
    stack.callback(HTS.hts_opt_free, chain)
    return not (failed or HTS.hts_opt_apply(handle, chain))


def contigs_of(header: int) -> list[tuple[bytes, int]]:
    indexes = range(HTS.sam_hdr_nref(header))
    return [
        (HTS.sam_hdr_tid2name(header, at), min(HTS.sam_hdr_tid2len(header, at), 2**32 - 1)) for at in indexes
    ]


def cram_options(folder: Path, path: Path, header: int, decoding: Decoding) -> list[str]:
    contigs, threads = dict(contigs_of(header)), decoding.threads
    reference = decoding.reference if decoding.bases_for else None
    fasta = (
        true_reference(folder, reference, contigs, path) if reference else stand_in_reference(folder, contigs)
    )
    fields = PLACE_FIELDS | (BASE_FIELDS if reference else 0)
    fields |= TAG_FIELDS if decoding.with_tags else 0
    options = ["decode_md=0", f"required_fields={fields}", f"reference={fasta}"]
    # Without bases there is no MD5 to check, and the option also spares checking our CRCs again.
    options += [] if reference else ["ignore_md5=1"]
    return [*options, f"nthreads={threads}"] if threads > 1 else options


def bam_header(header: int) -> np.ndarray:
    def sized(text: bytes) -> bytes:
        return struct.pack("<I", len(text)) + text

    contigs = [sized(name + b"\0") + struct.pack("<I", size) for name, size in contigs_of(header)]
    start = b"BAM\1" + sized(HTS.sam_hdr_str(header) or b"") + struct.pack("<I", len(contigs))
    return np.frombuffer(bytearray().join([start, *contigs]), np.uint8)


def record_chunks(file: int, header: int, record: int) -> Generator[np.ndarray, None, bool]:
    """Returns whether the file was read to its end."""
    decoded = np.ctypeslib.as_array((ctypes.c_uint8 * DECODED.itemsize).from_address(record)).view(DECODED)
    out, status = np.empty(CHUNK_BYTES, np.uint8), None
    while status in (None, FULL):
        filled, status = take_records(HTS.sam_read1, MEMCPY, file, header, decoded, status == FULL, out)
        yield out[:filled]
        if not filled and status == FULL:
            out = np.empty(2 * len(out), np.uint8)
    return status == ENDED


def feed(pieces: Iterator[memoryview], descriptor: int) -> None:
    with contextlib.suppress(AttributeError, OSError):  # only faster, and only on Linux
        fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    # If htslib gives up, it will say so itself.
    with contextlib.suppress(BrokenPipeError), open(descriptor, "wb") as pipe:
        pipe.writelines(pieces)


def converted_chunks(source: Source, decoding: Decoding) -> Iterator[np.ndarray]:
    """Of a CRAM, only what is needed is decoded."""
    is_cram, whole = source.format == "cram", False
    if is_cram and decoding.bases_for and not decoding.reference:
        cause = f"{decoding.bases_for} needs the bases of this CRAM"
        instead = "" if decoding.bases_for == "--snps" else ", or --min-base-quality 0"
        raise DataError(source.path, cause, f"give the --reference that it was written with{instead}")
    # Once glibc has freed so large a block, it keeps the memory of each slice for the next.
    np.empty(30 << 20, np.uint8)
    with ThreadPoolExecutor(1) as pool, contextlib.ExitStack() as stack:
        stack.callback(HTS.hts_set_log_level, HTS.hts_get_log_level())
        HTS.hts_set_log_level(LOG_OFF)
        folder = stack.enter_context(scratch_folder()) if is_cram else None
        incoming, outgoing = os.pipe()
        fed = pool.submit(feed, checked_pieces(source) if is_cram else source.pieces(), outgoing)
        if (file := open_handle(stack, incoming)) and (header := HTS.sam_hdr_read(file)):
            stack.callback(HTS.sam_hdr_destroy, header)
            stack.callback(HTS.bam_destroy1, record := HTS.bam_init1())
            yield bam_header(header)  # before a reference can change its lengths
            options = cram_options(folder, source.path, header, decoding) if folder else []
            if apply_options(stack, file, options):
                whole = yield from record_chunks(file, header, record)
    fed.result()  # damage found while feeding ends the pipe early, which htslib may take for the end
    if not whole:
        doubt = ", or --reference is not its own" if is_cram and decoding.bases_for else ""
        cause = f"it is not valid {source.format.upper()}{doubt}"
        raise DataError(source.path, cause, "samtools view will name the fault")


@kernel
def put_words(out: np.ndarray, at: int, words: tuple[Any, ...]) -> int:
    for word in words:
        for byte in range(4):
            out[np.uint64(at + byte)] = word >> 8 * byte
        at += 4
    return at


@kernel
def put_bytes(copy: Callable[..., None], out: np.ndarray, at: int, address: Any, size: Any) -> int:
    copy(np.int64(out.ctypes.data) + at, address, size)
    return at + size


@kernel
def put_record(copy: Callable[..., None], record: np.record, out: np.ndarray, at: int) -> int:
    name, cigar = np.int64(record.name_bytes) - record.padding, 4 * np.int64(record.operations)
    rest = record.data_bytes - record.name_bytes
    is_long = record.operations > MAX_OPERATIONS
    fixed = (
        FIXED_BYTES - 4 + name + rest + LONG_CIGAR_BYTES * is_long,
        np.int64(record.contig),
        record.position,
        name | np.int64(record.mapq) << 8,
        (2 if is_long else np.int64(record.operations)) | np.int64(record.flag) << 16,
        np.int64(record.bases),
        np.int64(record.mate_contig),
        record.mate_position,
        record.template,
    )
    at = put_bytes(copy, out, put_words(out, at, fixed), record.data, name)
    after_name = record.data + record.name_bytes
    if not is_long:
        return put_bytes(copy, out, at, after_name, rest)
    at = put_words(out, at, (np.int64(record.bases) << 4 | SOFT_CLIP, SKIP))
    at = put_bytes(copy, out, at, after_name + cigar, rest - cigar)
    at = put_words(out, at, (CG_TAG | ord("B") << 16 | ord("I") << 24, cigar // 4))
    return put_bytes(copy, out, at, after_name, cigar)


@kernel
def take_records(
    read: Callable[..., int],
    copy: Callable[..., None],
    file: int,
    header: int,
    decoded: np.ndarray,
    held: bool,
    out: np.ndarray,
) -> tuple[int, int]:
    """Returns the bytes filled and a status. After FULL, `decoded` holds a record that found no room."""
    filled, record = 0, decoded[0]
    while True:
        status = 0 if held else read(file, header, np.int64(decoded.ctypes.data))
        if status < 0:
            return filled, ENDED if status == ENDED else FAILED
        size, held = FIXED_BYTES + LONG_CIGAR_BYTES + record.data_bytes, False
        too_far = max(record.position, record.mate_position, abs(record.template)) >= 1 << 31
        if size > MAX_RECORD_BYTES or too_far or record.name_bytes - record.padding > 255:
            return filled, FAILED
        if filled + size > len(out):
            return filled, FULL
        filled = put_record(copy, record, out, filled)
