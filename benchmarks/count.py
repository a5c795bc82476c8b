"""The count stage's speed beside mosdepth and bare inflation.

    python benchmarks/count.py --bam sample.bam --reference ref.fa --work DIR

The BAM is tiled onto more contigs until it is large. The first run builds about 10 GB of inputs in DIR, which
later runs reuse. It needs samtools and mosdepth.
"""

import argparse
import time
from functools import partial
from pathlib import Path

from count_inputs import tiled_bam, tiled_fasta
from measure import COPYSTEP, Cost, fastest, measure, show

from copystep.count.alignments.inflate import inflated_chunks

LARGE_BYTES = 6_500_000_000


def count(work: Path, alignments: Path, threads: int) -> Cost:
    outputs = ["-o", work / "counts.tsv.gz", "--junctions", work / "junctions.tsv.gz"]
    return measure(COPYSTEP, "count", alignments, *outputs, "--bin-size=1000", "--threads", threads)


def inflate_only(bam: Path) -> Cost:
    """Reading and inflating every block on one core, without start-up."""
    with bam.open("rb") as file:
        next(inflated_chunks(bam, file, 1))
        file.seek(0)
        wall, cpu = time.perf_counter(), time.process_time()
        for _ in inflated_chunks(bam, file, 1):
            pass
    return Cost(time.perf_counter() - wall, time.process_time() - cpu, float("nan"))


def race(work: Path, alignments: Path, repeats: int, *peer_options: object) -> None:
    if not any(Path(f"{alignments}{suffix}").exists() for suffix in (".bai", ".crai")):
        measure("samtools", "index", "-@2", alignments)  # only mosdepth needs it
    peer = ["mosdepth", "-t2", "-n", "-b", 1000, *peer_options, work / "mosdepth", alignments]
    jobs = {
        "count, 2 threads": partial(count, work, alignments, 2),
        "count, 1 thread": partial(count, work, alignments, 1),
        "mosdepth -t2": partial(measure, *peer),
    }
    if alignments.suffix == ".bam":
        jobs["inflation alone, 1 core"] = partial(inflate_only, alignments)
    title = f"{alignments.suffix[1:].upper()} of {alignments.stat().st_size / 1e9:.2f} GB"
    show(title, fastest(jobs, repeats), [(name, "count, 2 threads") for name in list(jobs)[1:]])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--bam", type=Path, required=True, help="sorted reads")
    parser.add_argument("--reference", type=Path, required=True, help="their FASTA, to write the CRAM with")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--repeats", type=int, default=2, help="the fastest is shown")
    parser.add_argument(
        "--parts", nargs="+", choices=["small", "bam", "cram"], default=["small", "bam", "cram"]
    )
    given = parser.parse_args()
    work = given.work
    work.mkdir(parents=True, exist_ok=True)
    if "small" in given.parts:
        race(work, given.bam, given.repeats)
    bam = tiled_bam(work / "large.bam", given.bam, LARGE_BYTES)
    if "bam" in given.parts:
        race(work, bam, given.repeats)
    if "cram" in given.parts:
        fasta = tiled_fasta(work / "large.fa", given.reference, bam)
        if not (cram := work / "large.cram").exists():
            measure("samtools", "view", "-@2", "-C", "-T", fasta, "-o", work / "cram.part", bam)
            (work / "cram.part").rename(cram)
        race(work, cram, given.repeats, "-f", fasta)


if __name__ == "__main__":
    main()
