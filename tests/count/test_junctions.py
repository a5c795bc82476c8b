import re

import numpy as np
import pytest

from copystep.count.junctions import finder
from helpers import real_data

HEADER = "@SQ\tSN:a\tLN:1000000\n@SQ\tSN:b\tLN:1000000\n"
COLUMNS = ["type", "side", "position", "mate_chrom", "mate_side", "mate_position"]


def read(name, flag, start, cigar="100M", contig="a", mate=("*", -1), length=0, mapq=60, others=""):
    tags = f"\tSA:Z:{others}" * bool(others)
    fields = [name, flag, contig, start + 1, mapq, cigar, mate[0], mate[1] + 1, length, "*", "*"]
    return [(contig, start, "\t".join(map(str, fields)) + tags + "\n")]


def pair(name, first, second, flags=(97, 145), mapq=60, contig="a"):
    length = (second + 100 - first) * (contig == "a")
    return read(name, flags[0], first, mate=(contig, second), length=length) + read(
        name, flags[1], second, contig=contig, mate=("a", first), length=-length, mapq=mapq
    )


@pytest.fixture
def found(counted, write):
    """The junctions of some reads, in a library of fragments of 400 +- 50 bp."""
    lengths = np.random.default_rng(1).normal(400, 50, 300).astype(int)
    library = [row for n, size in enumerate(lengths) for row in pair(f"p{n}", n, n + size - 100, (99, 147))]

    def run(*reads):
        text = HEADER + "".join(row[2] for row in sorted(library + [row for rows in reads for row in rows]))
        return counted(write("reads.sam", text), bin_size=100_000).junctions

    return run


def test_planted_junctions_are_exact_and_single(sample, counted):
    table = counted(sample.alignments).junctions
    expected = [
        [event.contig, event.type, event.start, event.end] for event in sample.events if event.junction
    ]
    assert table[["chrom", "type", "position", "mate_position"]].to_numpy().tolist() == expected
    assert (table.end - table.start == 1).all()
    assert (table.fragments >= table[["split_reads", "pairs"]].max(axis=1)).all()
    assert (table.fragments < table.split_reads + table.pairs).all()


@pytest.mark.parametrize(
    ("flag", "start", "cigar", "other", "expected"),
    [
        (0, 4940, "60M40S", "a,9001,+,60S40M", ["DEL", "left", 5000, "a", "right", 9000]),
        (16, 9000, "40S60M", "a,4961,-,40M60H", ["DEL", "left", 5000, "a", "right", 9000]),
        (0, 8940, "60M40S", "a,5001,+,60S40M", ["DUP", "right", 5000, "a", "left", 9000]),
        (0, 4940, "60M40S", "a,8961,-,40M60S", ["INV", "left", 5000, "a", "left", 9000]),
        (16, 5000, "40S60M", "a,9001,+,60S40M", ["INV", "right", 5000, "a", "right", 9000]),
        (0, 4940, "60M40S", "b,101,+,60S40M", ["BND", "left", 5000, "b", "right", 100]),
        # Seven bases align on both sides.
        (0, 4940, "67M33S", "a,9001,+,60S40M", ["DEL", "left", 5000, "a", "right", 9000]),
        (16, 9000, "40S60M", "a,4961,-,47M53S", ["DEL", "left", 5000, "a", "right", 9000]),
        (0, 8940, "67M33S", "a,5001,+,60S40M", ["DUP", "right", 5007, "a", "left", 9007]),
    ],
)
def test_split_read_geometry(found, flag, start, cigar, other, expected):
    table = found(*(read(name, flag, start, cigar, others=f"{other},60,0;") for name in "xy"))
    assert table[[*COLUMNS, "fragments", "split_reads", "pairs"]].to_numpy().tolist() == [
        [*expected, 2, 2, 0]
    ]


def test_long_reads(found):
    pieces = "a,70001,+,1500S500M,60,0;a,20001,+,1000S500M500S,60,0;"
    table = found(read("x", 0, 4000, "1000M1000S", others=pieces), read("y", 16, 3000, "2000M15000D900M"))
    assert table[["position", "mate_position", "split_reads"]].to_numpy().tolist() == [[5000, 20_000, 2]]


def test_weak_evidence_is_left_out(found):
    assert found(
        pair("low_mate", 10_000, 20_000, mapq=10),
        pair("duplicate", 30_000, 40_000, (97 + 1024, 145 + 1024)),
        pair("ordinary", 50_000, 50_400),
        pair("lone_inversion", 60_000, 70_000, (65, 129)),
        pair("lone_translocation", 80_000, 500, contig="b"),
        read("low_piece", 0, 4940, "60M40S", others="a,9001,+,60S40M,3,0;"),
        read("short", 0, 6940, "60M40S", others="a,7201,+,60S40M,60,0;"),
        read("nowhere", 0, 7940, "60M40S", others="c,7201,+,60S40M,60,0;nonsense"),
    ).empty


@pytest.mark.parametrize(("pairs", "tolerance"), [(1, 60), (10, 15)])  # one pair cannot beat 50
@pytest.mark.parametrize("kind", ["DEL", "DUP"])
def test_ends_from_pairs_alone(found, kind, pairs, tolerance):
    rng, reads, starts = np.random.default_rng(2), [], np.arange(10_000, 910_000, 15_000)
    for start in starts:
        for number in range(pairs):
            gap = max(int(rng.normal(200, 50)), 1)
            before = rng.integers(gap)
            name, after = f"{start}.{number}", gap - before
            deletion = pair(name, start - before - 100, start + 5000 + after)
            reads.append(
                deletion if kind == "DEL" else pair(name, start + after, start + 4900 - before, (145, 97))
            )
    table = found(*reads)
    assert list(table.type) == [kind] * len(starts) and (table.pairs == pairs).all()
    for prefix, truth in (("", starts), ("mate_", starts + 5000)):
        assert ((table[f"{prefix}start"] <= truth) & (truth < table[f"{prefix}end"])).all()
        assert np.median(abs(table[f"{prefix}position"] - truth)) <= tolerance


def test_a_flood_of_chimeras_costs_only_the_weak_junctions(found, monkeypatch):
    rng = np.random.default_rng(3)
    chimeras = [
        pair(f"c{n}", rng.integers(2000, 490_000), rng.integers(500_000, 990_000)) for n in range(2000)
    ]
    strong = [
        pair(f"s{at}.{n}", at + 9 * n, 700_000 + at + 9 * n)
        for at in range(5000, 200_000, 20_000)
        for n in range(5)
    ]
    roomy = found(*chimeras, *strong)
    monkeypatch.setattr(finder, "EVIDENCE_ROWS", 1000)
    tight = found(*chimeras, *strong)
    assert len(roomy) > 1900 and len(tight) < 100 and tight.fragments.min() >= 2
    assert tight.query("pairs >= 5").to_numpy().tolist() == roomy.query("pairs >= 5").to_numpy().tolist()
    assert (tight.pairs >= 5).sum() == 10


def test_real_deletions_are_recovered(counted):
    table = counted(real_data("svtyper_na12878/NA12878.target_loci.sorted.bam"), bin_size=1_000_000).junctions
    deletions, recovered = table[table.type == "DEL"], []
    for line in real_data("svtyper_na12878/example.gt.vcf").read_text().splitlines():
        if "SVTYPE=DEL" in line and "1" in line.split("\t")[9][:3]:
            contig, start = line.split("\t")[:2]
            end = int(re.search(r"[;\t]END=(\d+)", line)[1])
            near = (abs(deletions.position - int(start)) < 200) & (abs(deletions.mate_position - end) < 200)
            recovered.append((end - int(start), (near & (deletions.chrom == contig)).sum()))
    assert len(recovered) == 124
    assert np.mean([rows == 1 for size, rows in recovered if size >= 300]) >= 0.97
