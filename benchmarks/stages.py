"""Time and memory of each stage after counting, on a human genome of 3 million bins.

python benchmarks/stages.py --work DIR
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from copystep.core.builds import HG38
from copystep.simulate.counts import scatter_events, simulate_counts

COPYSTEP = Path(sys.executable).parent / "copystep"


def write_counts(path: Path, bin_size: int) -> None:
    """A 30x genome with 1,500 events, and the columns that count writes."""
    contigs = {name: facts[0] for name, facts in HG38.chromosomes.items() if name != "Y"}
    rng = np.random.default_rng(1)
    lengths = [*(10 ** rng.uniform(3, 5.5, 1490)).astype(int), *[10_000_000] * 10]
    events = scatter_events(contigs, lengths, rng.choice([0, 1, 1, 3, 3, 4], len(lengths)), rng)
    counts = simulate_counts(contigs, events, bin_size=bin_size, fragments=bin_size / 10, waves=0.03)
    depth = (counts["reads"] * 300 / bin_size + rng.random(len(counts))).round(3)
    counts = counts.assign(
        depth=depth, mapq=(60 - rng.exponential(1, len(counts))).round(2), n_fraction=0, ambiguous=0
    )
    counts.to_csv(path, sep="\t", index=False)


def measured(*arguments: object) -> tuple[float, float]:
    """Wall seconds and peak megabytes of one command."""
    began = time.perf_counter()
    process = subprocess.Popen([COPYSTEP, *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"copystep {arguments[0]} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--bin-sizes", type=int, nargs="+", default=[10_000, 1000])
    parser.add_argument("--write", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    if options.write:
        write_counts(options.work / "plain.tsv", options.write)
        return
    print("| Bin size | Stage | Seconds | Peak MB |\n|---|---|---|---|")
    for bin_size in options.bin_sizes:
        counts, ratios, segments, calls, summary = (
            options.work / f"{bin_size}.{name}"
            for name in ("counts.tsv.gz", "ratios.tsv.gz", "segments.tsv", "calls.bed", "summary.json")
        )
        if not counts.exists():
            # In another process, since a child starts with its parent's peak memory.
            subprocess.run(
                [sys.executable, __file__, f"--work={options.work}", f"--write={bin_size}"], check=True
            )
            measured("count", options.work / "plain.tsv", "--genome=hg38", "-o", counts)
        exports = (
            "--vcf",
            options.work / "calls.vcf.gz",
            "--seg",
            options.work / "calls.seg",
            "--summary",
            summary,
        )
        figures = "-o", options.work / "genome.png", "--report", options.work / "report.html"
        steps = {
            "normalize": (counts, "-o", ratios, "--threads=2"),
            "segment": (ratios, "-o", segments, "--threads=2"),
            "call": (segments, "--ratios", ratios, "-o", calls, *exports, "--threads=2"),
            "plot": (ratios, "--segments", segments, "--calls", calls, "--summary", summary, *figures),
        }
        for stage, arguments in steps.items():
            seconds, megabytes = measured(stage, *arguments)
            print(f"| {bin_size:,} | {stage} | {seconds:.1f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
