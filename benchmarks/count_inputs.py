"""Builds the large inputs of the count benchmarks. Each is kept, and reused if it is already there."""

import itertools
import re
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

import deflate
import numba
import numpy as np
import pysam

from copystep.core.genome.builds import HG38
from copystep.core.io.bgzf import BLOCK_DATA, BLOCK_START, END_MARKER
from copystep.core.runtime.threads import map_threads
from copystep.count.alignments.bam import BamReader
from copystep.count.alignments.inflate import inflated_chunks
from copystep.count.alignments.records import int32_at

HUMAN = {f"chr{name}": facts[0] for name, facts in HG38.chromosomes.items()}
NAME_BYTES = 32
FIXED_FIELDS = [
    *[("size", "<i4"), ("contig", "<i4"), ("start", "<i4"), ("name_bytes", "u1"), ("mapq", "u1")],
    *[("bin", "<u2"), ("operations", "<u2"), ("flag", "<u2"), ("bases", "<i4"), ("mate_contig", "<i4")],
    *[("mate_start", "<i4"), ("template", "<i4"), ("name", "u1", NAME_BYTES), ("cigar", "<u4")],
]
TWO_BASES = np.array([one << 4 | other for one in (1, 2, 4, 8) for other in (1, 2, 4, 8)], np.uint8)
QUALITIES = np.array([37] * 29 + [25, 25, 11], np.uint8)


def write_bam(
    path: Path, lengths: dict[str, int], records: Iterable[np.ndarray], level: int, groups: str = ""
) -> Path:
    def block(data: np.ndarray) -> bytes:
        packed = deflate.deflate_compress(data, level)
        size = struct.pack("<H", len(packed) + 25)
        return BLOCK_START + size + packed + struct.pack("<II", deflate.crc32(data), len(data))

    def blocks(data: np.ndarray) -> list[bytes]:
        return map_threads(block, [data[at : at + BLOCK_DATA] for at in range(0, len(data), BLOCK_DATA)], 2)

    text = "@HD\tVN:1.6\tSO:coordinate\n" + "".join(
        f"@SQ\tSN:{n}\tLN:{size}\n" for n, size in lengths.items()
    )
    text += groups
    header = b"BAM\1" + struct.pack("<i", len(text)) + text.encode() + struct.pack("<i", len(lengths))
    for name, size in lengths.items():
        header += struct.pack(f"<i{len(name) + 1}si", len(name) + 1, name.encode(), size)
    with path.with_suffix(".part").open("wb") as file:
        file.writelines(blocks(np.frombuffer(header, np.uint8)))
        for data in records:
            file.writelines(blocks(data))
        file.write(END_MARKER)
    return path.with_suffix(".part").rename(path)


@numba.njit
def move_records(data: np.ndarray, contigs: int, copy: int) -> int:
    """Move the placed records `contigs` further on and mark their names. Returns how many bytes they take."""
    at = 0
    while at < len(data) and int32_at(data, at + 4) >= 0:
        for field in (at + 4, at + 24):
            contig = int32_at(data, field)
            if contig >= 0:
                for byte in range(4):
                    data[field + byte] = (contig + contigs) >> 8 * byte
        data[at + 36] = ord("A") + copy % 58
        at += 4 + int32_at(data, at)
    return at


def tiled_bam(path: Path, small: Path, size: int) -> Path:
    """Copies of a BAM, each on contigs of its own, at the usual compression level, until `size` is passed."""
    if path.exists():
        return path
    with small.open("rb") as file:
        reader = BamReader(small, inflated_chunks(small, file, 1))
        data = np.concatenate([reader.rest.copy(), *(chunk.copy() for chunk in reader.chunks)])
    own, copies = reader.genome.lengths, -(-size // small.stat().st_size)
    lengths = {f"{name}_{copy}" if copy else name: own[name] for copy in range(copies) for name in own}
    records = (data[: move_records(data, len(own) * (copy > 0), copy)] for copy in range(copies))
    return write_bam(path, lengths, records, 6, "".join(re.findall(r"^@RG.*\n", reader.text, re.MULTILINE)))


def tiled_fasta(path: Path, small: Path, tiled: Path) -> Path:
    if path.exists():
        return path
    with pysam.FastxFile(str(small)) as contigs, pysam.AlignmentFile(str(tiled)) as bam:
        sequences = {contig.name: contig.sequence for contig in contigs}
        originals = itertools.cycle(itertools.takewhile(sequences.__contains__, bam.references))
        with path.with_suffix(".part").open("w") as file:
            file.writelines(f">{name}\n{sequences[next(originals)]}\n" for name in bam.references)
    return path.with_suffix(".part").rename(path)


def human_records(reads: int, length: int, seed: int, chr21: float) -> Iterator[np.ndarray]:
    rng = np.random.default_rng(seed)
    kind = np.dtype([*FIXED_FIELDS, ("sequence", "u1", ((length + 1) // 2,)), ("qualities", "u1", (length,))])
    for contig, (name, size) in enumerate(HUMAN.items()):
        share = {"chrY": 0, "chr21": chr21}.get(name, 1) * size / sum(HUMAN.values())
        starts = np.sort(rng.integers(0, size - length, rng.poisson(reads * share)))
        for part in np.array_split(starts, 1 + len(starts) // 100_000):
            records = np.zeros(len(part), kind)
            records["size"], records["name_bytes"], records["mapq"] = kind.itemsize - 4, NAME_BYTES, 60
            records["contig"], records["start"], records["flag"] = (
                contig,
                part,
                16 * rng.integers(0, 2, len(part)),
            )
            records["operations"], records["cigar"], records["bases"] = 1, length << 4, length
            records["mate_contig"] = records["mate_start"] = -1
            records["name"][:, :20] = np.frombuffer(b"A00001:7:HXXXXXXXX:1", np.uint8)
            records["name"][:, 20:-1] = rng.integers(ord("0"), ord("9") + 1, (len(part), 11), np.uint8)
            for field, values in (("sequence", TWO_BASES), ("qualities", QUALITIES)):
                records[field] = values[rng.integers(0, len(values), records[field].shape, np.uint8)]
            yield records.view(np.uint8)


def human_reads(path: Path, reads: int, length: int, seed: int, chr21: float = 1) -> Path:
    """Single reads of a woman, with random bases, all over contigs as long as the human ones."""
    return (
        path if path.exists() else write_bam(path, HUMAN, human_records(reads, length, seed, chr21), level=1)
    )


def human_fasta(path: Path) -> Path:
    if path.exists():
        return path
    lines = np.random.default_rng(1).choice(np.frombuffer(b"ACGTacgt", np.uint8), (100_000, 61))
    lines[:, -1] = ord("\n")
    with path.with_suffix(".part").open("wb") as file:
        for name, length in HUMAN.items():
            repeats, rest = divmod(length, 60 * len(lines))
            file.write(f">{name}\n".encode())
            file.writelines([lines.data] * repeats)
            file.write(lines.tobytes()[: rest + rest // 60].rstrip() + b"\n")
    pysam.faidx(str(path.with_suffix(".part").rename(path)))
    return path
