"""The speed of every method and recipe, on a small genome, a human one and an exome; and CBS beside DNAcopy.

    python benchmarks/methods_speed.py --work DIR [--data DIR] [--parts PART ...] [--threads 2]

Run `small` first: it compiles the kernels. `genome` has 3 million bins of 1 kb at 30x, and `cony` has
--cony-share of such a genome at that recipe's 100 bp. `dnacopy` needs R with DNAcopy, and titan_chr2_1kb
in --data. All need GNU time.
"""

import argparse
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import methods_inputs as inputs
import numpy as np
import pandas as pd
from measure import COPYSTEP, measure
from methods_simulation import Library, gc_content, plant, save, sequence

from copystep.call.methods import METHODS as CALLERS
from copystep.core.kinds import read_ratios
from copystep.normalize.methods import METHODS as NORMALIZERS
from copystep.segment.methods import METHODS
from copystep.segment.settings import SegmentSettings
from copystep.segment.slm.method import level_grid, level_log_prior, likeliest_levels, shift_chance
from copystep.simulate.counts import simulate_counts

DNACOPY = """suppressMessages(library(DNAcopy)); d <- read.delim(commandArgs(TRUE)[1]); set.seed(1)
spent <- system.time(found <- segment(CNA(d$log2, d$chrom, d$start), verbose=0))
cat(spent[[1]], found$output$loc.start)"""

ONE_KB_RECIPES = ["cnv-pcc", "circnv", "slm"]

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
    return lambda: METHODS[method].run(settings, ratios, junctions=None)


def dnacopy(options: argparse.Namespace) -> Rows:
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


def timed(options: argparse.Namespace, title: str, *arguments: object) -> tuple[str, str]:
    cost = measure(COPYSTEP, *arguments, "--threads", options.threads)
    return title, f"{cost.wall:.1f} s wall, {cost.cpu:.1f} s CPU, {cost.megabytes:.0f} MB"


def every_method(options: argparse.Namespace, name: str, counts: Path, controls: list[Path]) -> Rows:
    """Each through its executable, on the default method's output, or on what it alone can read."""

    def file(holds: str, method: str = "multiscale") -> Path:
        return options.work / f"{method}.{holds}"

    def step(stage: str, method: str, *arguments: object) -> tuple[str, str]:
        return timed(options, f"{name}: {stage}, {method}", stage, *arguments, "--method", method)

    for method in NORMALIZERS:
        yield step("normalize", method, counts, "-o", file("ratios.gz", method))
    against = ["--control", controls[0], "-o", file("ratios.gz", "control")]
    yield timed(options, f"{name}: normalize, with a control", "normalize", counts, *against)
    needs = {
        "joint-slm": ["--cohort", file("ratios.gz", "control")],
        "rjmcmc": ["--posteriors", file("posteriors.gz")],
    }
    for method in METHODS:
        yield step(
            "segment", method, file("ratios.gz"), "-o", file("segments", method), *needs.get(method, [])
        )
    for method in (method for method in CALLERS if method not in ("zscore", "prenatal")):
        segments = file("segments", "rjmcmc" if method == "bayes-factor" else "multiscale")
        more = needs["rjmcmc"] if method == "bayes-factor" else []
        yield step("call", method, segments, "--ratios", file("ratios.gz"), "-o", file("calls"), *more)


def every_recipe(options: argparse.Namespace, name: str, counts: Path, recipes: list[str]) -> Rows:
    for recipe in ["", *recipes]:
        yield whole_run(options, name, counts, recipe)


def with_panels(
    options: argparse.Namespace, name: str, counts: Path, controls: list[Path], *more: str
) -> Rows:
    """The default panel and WisecondorX's, whose recipe also has the zscore caller."""
    for recipe in ("", "wisecondorx"):
        panel, chosen = options.work / "panel", ["--recipe", recipe] * bool(recipe)
        title = f"{name}: panel of {len(controls)}, {recipe or 'default'}"
        yield timed(options, title, "panel", *controls, "-o", panel, *chosen, *more)
        yield whole_run(options, f"{name}, with that panel", counts, recipe, "--panel", panel, *more)


def whole_run(
    options: argparse.Namespace, name: str, counts: Path, recipe: str, *more: object
) -> tuple[str, str]:
    flags = ["--recipe", recipe] * bool(recipe) + ["--outdir", options.work / "run", "--no-plots", *more]
    return timed(options, f"{name}: counts to calls, {recipe or 'default'}", "run", counts, *flags)


def cohort(work: Path, size: int, make: Callable[[int], pd.DataFrame]) -> list[Path]:
    return [inputs.saved(make(seed), work / f"sample{seed}.tsv") for seed in range(size)]


def small(options: argparse.Namespace) -> Rows:
    def sample(seed: int) -> pd.DataFrame:
        return inputs.counts(inputs.human(0.007), 1000, 100, 20, seed)[0]

    def rows() -> Rows:
        yield from every_method(options, "20 Mb", case, controls)
        yield from every_recipe(options, "20 Mb", case, ["cony", *ONE_KB_RECIPES])
        yield from with_panels(options, "20 Mb", case, controls, "--bin-size=5000")

    case, *controls = cohort(options.work, 11, sample)
    list(rows())  # compiles the kernels
    yield from rows()


def genome(options: argparse.Namespace) -> Rows:
    case, control = cohort(
        options.work, 2, lambda seed: inputs.counts(inputs.human(), 1000, 100, 1500, seed)[0]
    )
    yield from every_method(options, "30x genome", case, [control])
    yield from every_recipe(options, "30x genome", case, ONE_KB_RECIPES)


def shallow(options: argparse.Namespace) -> Rows:
    """10 million fragments each, in bins of 50 kb."""
    case, *controls = cohort(
        options.work,
        51,
        lambda seed: simulate_counts(inputs.human(), bin_size=50_000, fragments=180, seed=seed),
    )
    yield from with_panels(options, "NIPT", case, controls, "--assay=nipt")


def exome(options: argparse.Namespace) -> Rows:
    case, *controls = cohort(options.work, 31, lambda seed: inputs.exome(200_000, 30, seed))
    panel, name = options.work / "panel", "exome of 200,000 targets"
    yield timed(options, f"{name}: panel of {len(controls)}", "panel", *controls, "-o", panel)
    for method in ("multiscale", "hslm", "cbs"):
        yield whole_run(options, f"{name}, {method}", case, "", "--panel", panel, "--segment-method", method)


def cony(options: argparse.Namespace) -> Rows:
    share = options.cony_share
    table = inputs.counts(inputs.human(share), 100, 10, max(int(1500 * share), 1))[0]
    counts = inputs.saved(table, options.work / "windows.tsv")
    del table
    yield whole_run(options, f"{share:.0%} of a 30x genome at 100 bp", counts, "cony")


def main() -> None:
    parts = {part.__name__: part for part in (small, genome, shallow, exome, cony, dnacopy, slm, rjmcmc)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--cony-share", type=float, default=0.1)
    options = parser.parse_args()
    if "dnacopy" in options.parts and not options.data:
        parser.error("the dnacopy part needs --data")
    options.work.mkdir(parents=True, exist_ok=True)
    print("| Work | Result |\n| --- | --- |")
    for part in options.parts:
        for work, result in parts[part](options):
            print(f"| {work} | {result} |", flush=True)


if __name__ == "__main__":
    main()
