"""Feeds mutated inputs to the count stage's own parsers.

    NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(mktemp -d) python tests/count/fuzz.py 100000

Each must be refused with a DataError, or be read as a plain Python parser reads it.
"""

import gzip
import io
import random
import struct
import sys
import tempfile
import zipfile
import zlib
from collections import Counter
from pathlib import Path

import numba
import numpy as np

from copystep.core.errors import DataError
from copystep.core.foreign import fasta
from copystep.core.foreign.wisecondorx import read_npz
from copystep.core.genome.contigs import Genome
from copystep.core.io.bgzf import BgzfWriter, block
from copystep.core.runtime.log import Progress
from copystep.count.alignments import inflate
from copystep.count.alignments.bam import BamReader
from copystep.count.alignments.cram import checked_pieces
from copystep.count.alignments.source import Source
from copystep.count.allele_tally import count_alleles
from copystep.count.bins import grid, tally
from copystep.count.junctions.finder import EvidenceGatherer, JunctionFinder
from copystep.count.junctions.insertions import place_insertions
from copystep.count.library.conversion import MARKS
from copystep.count.library.survey import Survey
from copystep.count.settings import CountSettings
from copystep.count.vcf_sites import read_sites

PATH = Path("fuzzed")
GENOME = Genome({"a": 3000, "b": 2000})
SITES = np.arange(0, 3000, 7)
EXTREMES = [struct.pack("<i", value) for value in (0, -1, -2, 1, 32, 65535, 2**28 - 4, 2**31 - 1, -(2**31))]


def mutate(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(len(data) + 1)
        new, replaced = rng.choice(
            [
                (rng.randbytes(1), 1),
                (bytes(byte ^ 1 << rng.randrange(8) for byte in data[at : at + 1]), 1),
                (bytes([rng.choice(b"\0,;>\n\t09MS-")]), 1),
                (rng.choice(EXTREMES), 4),
                (rng.randbytes(rng.randrange(3)), rng.randrange(3)),
                (b"", rng.choice([9, len(data)])),
            ]
        )
        data[at : at + replaced] = new
    return bytes(data)


def packed(cigar):
    return b"".join(struct.pack("<I", length << 4 | "MIDNSHP=X".index(kind)) for length, kind in cigar)


def record(name, flag, contig, start, cigar, mate=-1, tags=b""):
    bases = sum(length for length, kind in cigar if kind in "MIS")
    mate_fields = (contig if mate >= 0 else -1, mate, mate - start)
    body = struct.pack("<iiBBHHHiiii", contig, start, 2, 60, 0, len(cigar), flag, bases, *mate_fields)
    body += name + b"\0" + packed(cigar) + b"\x12" * ((bases + 1) // 2) + b"\x20" * bases + tags + b"RGZg\0"
    return struct.pack("<i", len(body)) + body


def seed_bam():
    header = b"BAM\1" + struct.pack("<iii2sii2si", 0, 2, 2, b"a", 3000, 2, b"b", 2000)
    long_cigar = b"CGBI" + struct.pack("<i", 3) + packed([(4, "M"), (400, "D"), (4, "M")])
    return header + b"".join(
        [
            record(b"p", 99, 0, 10, [(9, "M"), (2, "I"), (3, "M")], 15),
            record(b"p", 147, 0, 15, [(5, "M"), (2, "D"), (8, "M")], 10),
            record(
                b"s", 97, 0, 90, [(8, "M"), (16, "S")], 900, b"NMC\1SAZa,801,+,8S16M,60,0;b,9,-,4M20H,30,1;\0"
            ),
            record(b"s", 145, 0, 900, [(6, "M")], 90),
            record(
                b"g",
                2048,
                1,
                20,
                [(990, "H"), (5, "M"), (300, "I"), (5, "M"), (40, "D"), (5, "M"), (400, "D"), (5, "M")],
                tags=b"XGZCT\0SAZb,900,+,990M320S,60,0;\0",
            ),
            record(b"l", 0, 1, 1500, [(8, "S"), (408, "N")], tags=long_cigar),
            record(b"u", 4, -1, -1, []),
        ]
    )


def plain_fragments(data, at):
    total = 0
    while at < len(data):
        size, contig, start, _, _, _, _, flag, _, mate_contig, mate, length = struct.unpack_from(
            "<iiiBBHHHiiii", data, at
        )
        is_second = {0x40: False, 0x80: True}.get(flag & 0xC0, length < 0)
        later_mate = flag & 0xB == 0x3 and is_second and mate_contig == contig and mate >= 0
        total += contig >= 0 and start >= 0 and not flag & 0xF04 and not later_mate
        at += 4 + size
    assert at == len(data)
    return total


def read_bam(data, rng):
    cut = rng.randrange(len(data) + 1)
    reader = BamReader(
        PATH, (np.frombuffer(bytearray(piece), np.uint8) for piece in (data[:cut], data[cut:]))
    )
    first_record = 12 + len(reader.text.encode(errors="surrogateescape"))
    first_record += sum(9 + len(name) for name in reader.genome.lengths)
    rules, groups = rng.choice([("standard", None)] * 3 + [("wisecondorx", None), ("standard", ["g"])])
    settings = CountSettings(alignments=PATH, output=PATH, rules=rules, min_base_quality=rng.choice([0, 13]))
    spans = grid.whole_genome(reader.genome)
    counts = tally.Tally(grid.tile(PATH, spans, max(reader.genome.lengths.values()) // 20 + 1), settings)
    gatherer, finder = EvidenceGatherer(PATH, reader.genome, counts.unwanted), JunctionFinder(reader.genome)
    for content, records in reader.batches(groups):
        fresh = counts.add(content, records)
        Survey(on_targets=True).add(content, records)
        for rows in gatherer.rows_of(content, records):
            finder.add(rows)
        count_alleles(
            content,
            records,
            fresh,
            SITES,
            np.ones((len(SITES), 2), np.uint8),
            MARKS,
            np.zeros(2, np.int64),
            np.zeros((len(SITES), 3), np.uint32),
        )
    if rules == "standard" and not groups:
        assert counts.cells["reads"].sum() + counts.cells["ambiguous"].sum() == plain_fragments(
            data, first_record
        )
    if rng.random() < 0.2:
        place_insertions(finder.evidence)
        junctions = finder.frame(gatherer.library, spans, grid.NOWHERE)
        assert ((junctions.start <= junctions.position) & (junctions.position < junctions.end)).all()


def seed_bgzf():
    writer = BgzfWriter(io.BytesIO())
    writer.write_blocks(block(b"ACGT" * 20))
    writer.write_blocks(block(bytes(range(30))))
    writer.finish()
    return writer.file.getvalue()


def read_bgzf(data, _rng):
    chunks = inflate.inflated_chunks(PATH, io.BytesIO(data), 1)
    assert b"".join(chunk.tobytes() for chunk in chunks) == gzip.decompress(data)


def seed_cram():
    def checked(data):
        return data + struct.pack("<I", zlib.crc32(data))

    blocks = checked(b"\0\4\1\3\3abc") + checked(b"\0\4\xe0\1\2\3\x80\2\2de")
    container = checked(struct.pack("<i", len(blocks)) + b"\xff\xff\xff\xff\x0f\1\2\3\4\5\2\1\0") + blocks
    return b"CRAM\3\0" + bytes(20) + 2 * container


def read_cram(data, _rng):
    passed = b"".join(
        map(bytes, checked_pieces(Source(PATH, io.BytesIO(data), None, Progress("", None), True)))
    )
    assert passed == data and (data[4:5] != b"\3" or seed_cram()[26:].startswith(data[26:]))


def read_fasta(data, rng):
    fasta.CHUNK_BYTES = rng.randrange(3, 60)
    (path := FOLDER / "fasta").write_bytes(data)
    found = {}
    for name, piece in fasta.sequence_pieces(path):
        position, gc = found.setdefault(name, [0, np.zeros(1)])
        text = np.frombuffer(piece, np.uint8)
        found[name][0] = fasta.tally_bases(text, position, np.array([2]), np.array([9]), gc, np.zeros(1))
    expected, rest = [], data.partition(b">")[2]
    while b"\n" in rest:
        lines, _, rest = rest.partition(b"\n")[2].partition(b">")
        bases = bytes(byte for byte in lines.upper() if byte > 32)
        expected.append((len(bases), sum(byte in b"GC" for byte in bases[2:9])))
    assert [(size, gc[0]) for size, gc in found.values()] == expected


def read_vcf(data, _rng):
    (path := FOLDER / "vcf").write_bytes(data)
    places, codes = read_sites(path, GENOME, PATH)
    assert (np.diff(places) > 0).all() and np.isin(codes, [1, 2, 4, 8]).all()


def npy(value):
    np.save(file := io.BytesIO(), value)
    return file.getvalue()


def read_sample(data, _rng):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("binsize.npy", npy(5000.0))
        archive.writestr("sample.npy", data)
    assert len(read_npz(PATH, file.getvalue(), None).frame) in (2, 3, 5)


VCF = b"##contig=<ID=a,length=3000>\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
VCF += b"a\t15\t.\tA\tC\t.\t.\t.\nb\t7\t.\tg\tT,A\t.\tPASS\t.\n"
TARGETS = [  # a parser, its seed, and its share of the inputs
    (read_bam, seed_bam(), 0.7),
    (read_bgzf, seed_bgzf(), 0.05),
    (read_cram, seed_cram(), 0.05),
    (read_fasta, b">a one\nACGTN\nggcat\nAC\n>b\r\nGGGCCCATAT\r\nG\r\n", 0.1),
    (read_vcf, VCF, 0.03),
    (read_sample, npy({"1": np.arange(3, dtype="i4"), "2": None, "23": np.ones(2, "i4")}), 0.07),
]

if __name__ == "__main__":
    assert numba.config.BOUNDSCHECK, "set NUMBA_BOUNDSCHECK=1, and NUMBA_CACHE_DIR to an empty folder"
    tally.WAITING_MATES = (4, 2, 2)
    rng = random.Random(int(sys.argv[2]) if sys.argv[2:] else 1)
    with tempfile.TemporaryDirectory() as folder:
        FOLDER = Path(folder)
        for parse, seed, share in TARGETS:
            parse(seed, rng)
            outcomes = Counter()
            for _ in range(round(int(sys.argv[1]) * share)):
                data = mutate(seed, rng)
                try:
                    parse(data, rng)
                    outcomes["read"] += 1
                except DataError:
                    outcomes["refused"] += 1
                except Exception as error:
                    raise AssertionError(f"{parse.__name__} failed on {data!r}") from error
            print(parse.__name__, dict(outcomes))
