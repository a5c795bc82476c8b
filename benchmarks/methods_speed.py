"""The published methods' speed: CBS beside DNAcopy, the SLM and CONY kernels, and human-sized genomes.

    python benchmarks/methods_speed.py --data DIR --work DIR [--parts PART ...] [--cony-share 0.05]

--data holds titan_chr2_1kb. The cbs part needs R with DNAcopy; the genome part needs GNU time.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from methods_simulation import Library, gc_content, plant, save, sequence

from copystep.core.builds import HG38
from copystep.core.kinds import read_ratios
from copystep.segment.level_path import likeliest_levels
from copystep.segment.methods import METHODS
from copystep.segment.settings import SegmentSettings
from copystep.segment.slm import level_grid, level_log_prior, shift_chance
from count import run

COPYSTEP = Path(sys.executable).with_name("copystep")
DNACOPY = """suppressMessages(library(DNAcopy)); d <- read.delim(commandArgs(TRUE)[1]); set.seed(1)
spent <- system.time(found <- segment(CNA(d$log2, d$chrom, d$start), verbose=0))
cat(spent[[1]], found$output$loc.start)"""

Rows = Iterator[tuple[str, str]]


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    """Of a second run, which compiles nothing."""
    work()
    start = clock()
    work()
    return clock() - start


def segmenter(table: pd.DataFrame, path: Path, method: str, threads: int = 1) -> Callable[[], pd.DataFrame]:
    save(table, path)
    ratios, settings = read_ratios(path), SegmentSettings(ratios=path, output=path, threads=threads)
    return lambda: METHODS[method].load()(ratios, None, settings)


def cbs(options: argparse.Namespace) -> Rows:
    tumor, normal = (
        np.loadtxt(options.data / f"titan_chr2_1kb/test_{name}_chr2.wig.gz", skiprows=1)
        for name in ("tum", "norm")
    )
    kept, path = np.flatnonzero(tumor * normal), options.work / "titan.tsv"
    log2 = np.log2(tumor[kept] / normal[kept]).round(4)
    table = pd.DataFrame({"chrom": 2, "start": kept * 1000, "end": kept * 1000 + 1000, "log2": log2})
    ours = segmenter(table, path, "cbs")
    spent, starts = seconds(ours), set(ours()["start"])
    peer, *theirs = map(
        float, subprocess.check_output(["Rscript", "-e", DNACOPY.replace("\n", ";"), path]).split()
    )
    yield "cbs beside DNAcopy, segmenting only, CPU", f"{peer / spent:.1f}x ({spent:.2f} s, {peer:.1f} s)"
    yield (
        "its breakpoints that we share",
        f"{len(starts & set(theirs)) / len(theirs):.1%} of {len(theirs)}; we have {len(starts)}",
    )
    table["chrom"] = np.arange(len(table)) * 8 // len(table)
    one, two = (seconds(segmenter(table, path, "cbs", threads), time.perf_counter) for threads in (1, 2))
    yield "cbs, two threads beside one, as 8 contigs", f"{one / two:.2f}x"


def slm(_options: argparse.Namespace) -> Rows:
    rng, size = np.random.default_rng(0), 3_000_000
    values = np.repeat(rng.choice([-1, 0, 0, 0, 0.6], size // 1000), 1000) + rng.normal(0, 0.3, size)
    levels, variance = level_grid(values, 0.1)[None, :], np.array([0.09])
    model = (values[:, None], 0.7 * variance, levels, level_log_prior(levels, 0.3 * variance))
    sparse = shift_chance(np.cumsum(rng.lognormal(7, 2, size)), 1e-5, 1e5)
    for name, shift in (("slm", np.full(size, 1e-5)), ("hslm", sparse)):
        spent = seconds(lambda shift=shift: likeliest_levels(*model, shift))
        yield f"{name} kernel, 3 million bins, {levels.size} levels, CPU", f"{spent:.2f} s"


def rjmcmc(options: argparse.Namespace) -> Rows:
    rng, library = np.random.default_rng(0), Library(10_000_000, read=70, insert=500, gc_width=np.inf)
    truth = plant(library, [(size, copies) for size in (5000, 50_000, 500_000) for copies in (1, 3)], rng)
    counts = sequence(library, gc_content(library), truth, 2.2, 1, rng)
    table = counts[["chrom", "start", "end"]].assign(ratio=counts["depth"] / 2.2)
    spent = seconds(segmenter(table, options.work / "windows.tsv", "rjmcmc"))
    yield "rjmcmc for 500 kb, CPU", f"{1000 * spent / 20:.0f} ms"


def human_counts(path: Path, width: int, share: float) -> None:
    """30x on a share of each autosome, with a gain or a loss in every 5 Mb or so."""
    rng = np.random.default_rng(0)
    for contig in range(1, 23):
        start = np.arange(0, int(HG38.chromosomes[str(contig)][0] * share), width)
        copies = rng.choice([1, 2, 3], len(start), p=[0.01, 0.98, 0.01])[start // 100_000]
        gc = rng.normal(0.41, 0.04, len(start)).round(3)
        reads = rng.poisson(width / 20 * copies)
        table = pd.DataFrame(
            {"chrom": contig, "start": start, "end": start + width, "gc": gc, "reads": reads}
        )
        save(table, path, append=contig > 1)


def genome(options: argparse.Namespace) -> Rows:
    path = options.work / "human.tsv"
    for width, share, recipes in ((1000, 1.0, ("cnv-pcc", "circnv")), (100, options.cony_share, ("cony",))):
        human_counts(path, width, share)
        for recipe in recipes:
            flags = ["--recipe", recipe, "--outdir", options.work, "--threads", 2, "--no-plots"]
            cost = run(options.work, COPYSTEP, "run", path, *flags)
            title = (
                f"{recipe}, counts to calls, {share:.0%} of the human autosomes at {width} bp, two threads"
            )
            yield title, f"{cost.wall:.0f} s wall, {cost.cpu:.0f} s CPU, {cost.megabytes:.0f} MB"


def main() -> None:
    parts = {part.__name__: part for part in (cbs, slm, rjmcmc, genome)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--cony-share", type=float, default=0.05)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    print("| Work | Result |\n| --- | --- |")
    for part in options.parts:
        for work, result in parts[part](options):
            print(f"| {work} | {result} |", flush=True)


if __name__ == "__main__":
    main()
