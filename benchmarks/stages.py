"""Time and memory of each stage after counting, on a human genome at 30x.

python benchmarks/stages.py --work DIR
"""

import argparse
from pathlib import Path

import numpy as np
from measure import COPYSTEP, Cost, measure, show

from copystep.core.genome.builds import HG38
from copystep.simulate.counts import scatter_events, simulate_counts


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


def stage_costs(work: Path, bin_size: int) -> dict[str, Cost]:
    counts, ratios, segments, calls, summary = (
        work / f"{bin_size}.{name}"
        for name in ("counts.tsv.gz", "ratios.tsv.gz", "segments.tsv", "calls.bed", "summary.json")
    )
    if not counts.exists():
        write_counts(work / "plain.tsv", bin_size)
        measure(COPYSTEP, "count", work / "plain.tsv", "--genome=hg38", "-o", counts)
    exports = "--vcf", work / "calls.vcf.gz", "--seg", work / "calls.seg", "--summary", summary
    figures = "-o", work / "genome.png", "--report", work / "report.html"
    steps = {
        "normalize": (counts, "-o", ratios, "--threads=2"),
        "segment": (ratios, "-o", segments, "--threads=2"),
        "call": (segments, "--ratios", ratios, "-o", calls, *exports, "--threads=2"),
        "plot": (ratios, "--segments", segments, "--calls", calls, "--summary", summary, *figures),
        "run": (counts, "--outdir", work / "run", "--threads=2"),
    }
    return {stage: measure(COPYSTEP, stage, *arguments) for stage, arguments in steps.items()}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--bin-sizes", type=int, nargs="+", default=[10_000, 1000, 500])
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    for bin_size in options.bin_sizes:
        show(f"Bins of {bin_size:,} bp", stage_costs(options.work, bin_size))


if __name__ == "__main__":
    main()
