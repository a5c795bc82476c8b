import subprocess
from types import SimpleNamespace

import numpy as np
import pytest

from copystep.count.settings import CountSettings
from copystep.count.stage import count
from copystep.simulate.alignments import simulate_sample
from helpers import header, program, rows

LENGTHS = {"chrA": 30_050, "empty": 700, "chrB": 12_000}


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    return simulate_sample(tmp_path_factory.mktemp("sample"), snp_spacing=500)


@pytest.fixture(scope="session")
def samtools(tmp_path_factory):
    executable, nowhere = program("samtools"), tmp_path_factory.mktemp("no-references")

    def run(*arguments):
        command = [executable, *map(str, arguments)]
        environment = {"REF_PATH": str(nowhere), "REF_CACHE": str(nowhere)}
        return subprocess.run(command, capture_output=True, check=True, env=environment).stdout.decode(
            "latin-1"
        )

    return run


@pytest.fixture
def counted(tmp_path):
    """Run the stage in this process, and read back what it wrote."""

    def run(alignments, **options):
        paths = {"output": tmp_path / "out.counts", "junctions": tmp_path / "out.junctions"}
        paths |= {"alleles": tmp_path / "out.alleles"} if "snps" in options else {}
        count(CountSettings(alignments=alignments, **paths, **options))
        tables = {name.replace("output", "counts"): rows(path) for name, path in paths.items()}
        content = b"".join(path.read_bytes() for path in paths.values())
        return SimpleNamespace(**tables, header=header(paths["output"]), content=content)

    return run


@pytest.fixture
def write(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def random_read(rng):
    """A CIGAR of every kind of operation, with its bases, qualities and span."""
    middle = [
        (int(rng.integers(1, 40)), kind)
        for _ in range(rng.integers(3))
        for kind in (rng.choice(list("IDN")), "M")
    ]
    parts = [(int(rng.integers(1, 30)), "S")] * (rng.random() < 0.3) + [
        (int(rng.integers(20, 120)), "M"),
        *middle,
    ]
    parts += [(int(rng.integers(1, 30)), rng.choice(list("SH")))] * (rng.random() < 0.3)
    size = sum(length for length, kind in parts if kind in "MIS")
    qualities = "".join(rng.choice(list("#+.5I"), size))
    span = sum(length for length, kind in parts if kind in "MDN")
    return (
        "".join(f"{length}{kind}" for length, kind in parts),
        "".join(rng.choice(list("ACGT"), size)),
        qualities,
        span,
    )


@pytest.fixture(scope="session")
def awkward(tmp_path_factory, samtools):
    """The same reads as SAM, BAM and CRAM: every flag, overlapping mates, gaps, and low qualities."""
    folder, rng = tmp_path_factory.mktemp("awkward"), np.random.default_rng(1)
    reference = folder / "reference.fa"
    reference.write_text(
        "".join(f">{n}\n{''.join(rng.choice(list('ACGT'), size))}\n" for n, size in LENGTHS.items())
    )
    lines = [f"@SQ\tSN:{name}\tLN:{size}" for name, size in LENGTHS.items()]
    for number in range(3000):
        contig = rng.choice(["chrA", "chrB"])
        first = int(rng.integers(1, LENGTHS[contig] - 700))
        starts, reads = (first, first + int(rng.integers(0, 350))), (random_read(rng), random_read(rng))
        length = max(start + read[3] for start, read in zip(starts, reads, strict=True)) - first
        flags = [(99, 147), (163, 83), (97, 145), (0,), (16,)][rng.choice(5, p=[0.4, 0.4, 0.1, 0.05, 0.05])]
        for side, flag in enumerate(flags):
            flag += rng.choice([0, 256, 512, 1024, 2048], p=[0.88, 0.03, 0.03, 0.03, 0.03])
            mate = f"=\t{starts[1 - side]}\t{-length if side else length}" if flag & 1 else "*\t0\t0"
            cigar, bases, qualities, _ = reads[side]
            mapq = rng.choice([0, 5, 30, 60, 60])
            lines.append(
                f"r{number}\t{flag}\t{contig}\t{starts[side]}\t{mapq}\t{cigar}\t{mate}\t{bases}\t{qualities}"
            )
    lines.append("lost\t4\t*\t0\t0\t*\t*\t0\t0\tACGT\tIIII")
    (folder / "unsorted.sam").write_text("\n".join(lines) + "\n")
    files = {kind: folder / f"reads.{kind}" for kind in ("sam", "bam", "cram")}
    for path in files.values():
        samtools("sort", "--reference", reference, "-o", path, folder / "unsorted.sam")
    hidden = reference.rename(folder / "moved.fa")  # so that the CRAM's header cannot lead to it
    return SimpleNamespace(**files, reference=hidden, unsorted=folder / "unsorted.sam", lengths=LENGTHS)
