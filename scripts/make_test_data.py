"""Simulates the small files in galaxy/test-data, which the Galaxy tests and Nextflow's test profile use."""

import gzip
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pysam

from copystep.cli import main as copystep
from copystep.simulate.alignments import simulate_sample
from copystep.simulate.counts import simulate_counts
from copystep.simulate.genomes import Event, random_sequence

FOLDER = Path(__file__).parents[1] / "galaxy/test-data"
CONTIGS = {"chr1": 150_000, "chr2": 100_000}
MINIATURE = {f"chr{number}": 1_000_000 for number in range(1, 23)}
LOSS, GAIN = Event("chr1", 40_000, 60_000, 1), Event("chr2", 30_000, 50_000, 4)


def run(*words: object) -> None:
    if status := copystep([str(word) for word in words]):
        raise SystemExit(status)


def add_sample(name: str, seed: int, events: tuple[Event, ...], scratch: Path) -> None:
    made = simulate_sample(
        scratch, events=events, depth=12, seed=seed, sample=name, contigs=CONTIGS, snp_spacing=1000
    )
    alignments, counts, ratios = (
        FOLDER / f"{name}.{end}" for end in ("bam", "counts.tsv.gz", "ratios.tsv.gz")
    )
    pysam.view(
        "--no-PG", "-O", "bam,level=9", "-o", str(alignments), str(made.alignments), catch_stdout=False
    )
    run("count", alignments, "--reference", made.reference, "--bin-size", 500, "-o", counts)
    run("normalize", counts, "-o", ratios)
    run("segment", ratios, "-o", FOLDER / f"{name}.segments.tsv")


def add_panel(scratch: Path) -> None:
    tables = [FOLDER / f"control{number}.counts.tsv.gz" for number in (1, 2, 3)]
    for number, table in enumerate(tables, 1):
        made = simulate_sample(
            scratch, events=(), seed=10 + number, sample=f"control{number}", contigs=CONTIGS
        )
        run("count", made.alignments, "--reference", made.reference, "--bin-size", 500, "-o", table)
    run("panel", *tables, "-o", FOLDER / "panel.npz")


def copy_without_bases(source: Path, copy: Path) -> None:
    """Depth needs only the reads' places, and the bases are most of the file."""
    with pysam.AlignmentFile(str(source)) as reads, pysam.AlignmentFile(str(copy), "wb", reads) as kept:
        for read in reads:
            read.query_sequence = None
            kept.write(read)


def add_capture(scratch: Path) -> None:
    """Four samples that join case and normal in a sequencing run. The first is the mother of case."""
    targets = FOLDER / "targets.bed"
    starts = [(name, at) for name, size in CONTIGS.items() for at in range(0, size, 2000)]
    targets.write_text("".join(f"{name}\t{at}\t{at + 1200}\n" for name, at in starts))
    for number in (1, 2, 3, 4):
        name, events = f"exome{number}", (GAIN,) * (number == 1)
        made = simulate_sample(
            scratch, events=events, depth=12, seed=20 + number, sample=name, contigs=CONTIGS
        )
        alignments, table = FOLDER / f"{name}.bam", FOLDER / f"{name}.counts.tsv.gz"
        copy_without_bases(made.alignments, alignments)
        run("count", alignments, "--reference", made.reference, "--targets", targets, "-o", table)
    (FOLDER / "family.ped").write_text("F\tcase\tnormal\texome1\t2\t2\n")
    (FOLDER / "watch.txt").write_text("KEPT\nLOST\n")


def add_called_exome() -> None:
    counts, *controls = sorted(FOLDER.glob("exome?.counts.tsv.gz"))
    panel, ratios, segments, calls, summary = (
        FOLDER / f"exome1.{end}"
        for end in ("panel.npz", "ratios.tsv.gz", "segments.tsv", "calls.bed", "summary.json")
    )
    run("panel", *controls, "-o", panel)
    run("normalize", counts, "--panel", panel, "-o", ratios)
    run("segment", ratios, "-o", segments)
    run("call", segments, "--ratios", ratios, "--panel", panel, "-o", calls, "--summary", summary)


def add_pregnancies() -> None:
    """A trisomy 21 and five controls, as another program's tables. The genome repeats, to be small."""
    unit = random_sequence(7919, np.random.default_rng(0))
    fasta = b"".join(
        f">{name}\n".encode() + np.resize(unit, size).tobytes() + b"\n" for name, size in MINIATURE.items()
    )
    (FOLDER / "miniature.fa.gz").write_bytes(gzip.compress(fasta, mtime=0))
    samples: dict[str, tuple[int, tuple[Event, ...]]] = {
        f"pregnancy{seed}": (seed, ()) for seed in range(1, 6)
    }
    samples["trisomy"] = (9, (Event("chr21", 0, 1_000_000, 3),))
    for name, (seed, events) in samples.items():
        table = simulate_counts(
            MINIATURE, events, bin_size=5000, fragments=800, purity=0.2, waves=0.002, gc_waves=0, seed=seed
        )
        text = table[["chrom", "start", "end", "reads"]].to_csv(sep="\t", index=False)
        (FOLDER / f"{name}.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        add_sample("case", 1, (LOSS, GAIN), scratch)
        add_sample("normal", 2, (), scratch)
        add_panel(scratch)
        add_capture(scratch)
        add_called_exome()
        add_pregnancies()
        (FOLDER / "normal.ratios.tsv.gz").unlink()
        (FOLDER / "reference.fa.gz").write_bytes(
            gzip.compress((scratch / "reference.fa").read_bytes(), mtime=0)
        )
        shutil.copy(scratch / "snps.vcf", FOLDER)
    (FOLDER / "genes.bed").write_text(
        "chr1\t45000\t55000\tLOST\nchr1\t90000\t99000\tKEPT\nchr2\t35000\t45000\tGAINED\n"
    )


if __name__ == "__main__":
    main()
