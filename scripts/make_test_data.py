"""Simulates the small files in galaxy/test-data, which the Galaxy tests and Nextflow's test profile use."""

import gzip
import shutil
import tempfile
from pathlib import Path

import pysam

from copystep.cli import main as copystep
from copystep.simulate.alignments import simulate_sample
from copystep.simulate.genomes import Event

FOLDER = Path(__file__).parents[1] / "galaxy/test-data"
CONTIGS = {"chr1": 150_000, "chr2": 100_000}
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


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        add_sample("case", 1, (LOSS, GAIN), scratch)
        add_sample("normal", 2, (), scratch)
        add_panel(scratch)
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
