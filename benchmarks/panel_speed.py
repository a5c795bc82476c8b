"""Whole-process time of building a panel and calling one case, beside WisecondorX; and a large panel.

The cohort is a folder of control*.npz and affected*.npz sample files with bins of 50 kb.
"""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measure import COPYSTEP, measure
from scipy.ndimage import gaussian_filter1d

from copystep.core.genome.builds import BUILDS


def compare(cohort: Path, peer: Path | None, folder: Path) -> None:
    controls, case = sorted(cohort.glob("control*.npz")), min(cohort.glob("affected*.npz"))
    theirs = [np.nan, np.nan]
    if peer:
        reference = folder / "reference.npz"
        theirs[0] = measure(peer, "newref", *controls, reference, "--nipt", "--binsize", 100_000).cpu
        theirs[1] = measure(peer, "predict", case, reference, folder / "peer", "--bed", "--seed", 1).cpu
    print("| Method | Work | CPU seconds | WisecondorX's | Times as fast |\n" + "|---" * 5 + "|")
    for name, recipe in (("default", []), ("recipe", ["--recipe", "wisecondorx"])):
        options = ["--assay", "nipt", *recipe]
        build = [COPYSTEP, "panel", *controls, "-o", folder / "panel", "--bin-size", 100_000, *options]
        call = [
            COPYSTEP,
            "run",
            case,
            "--panel",
            folder / "panel",
            "--outdir",
            folder,
            "--no-plots",
            *options,
        ]
        for work, command, other in zip(("panel", "one case"), (build, call), theirs, strict=True):
            seconds = min(measure(*command).cpu for _ in range(2))  # the first may compile kernels
            print(f"| {name} | {work} | {seconds:.2f} | {other:.1f} | {other / seconds:.1f} |", flush=True)
    if peer:
        bins = pd.read_csv(folder / "peer_bins.bed", sep="\t", dtype={"chr": str})
        ours = pd.read_csv(
            folder / f"{case.stem}.ratios.tsv.gz", sep="\t", comment="#", header=None, dtype={0: str}
        )
        both = bins.merge(ours.assign(chr=ours[0], start=ours[1] + 1), on=["chr", "start"])
        print(f"\nThe recipe's bin ratios correlate with WisecondorX's at {both['ratio'].corr(both[3]):.4f}.")


def large_panel(count: int, size: int, folder: Path) -> None:
    rng = np.random.default_rng(1)
    bins = [facts[0] // size + 1 for facts in BUILDS["hg19"].chromosomes.values()]
    waves = np.array([gaussian_filter1d(rng.normal(size=sum(bins)), width) for width in (1, 3, 10, 30, 100)])
    waves *= 0.015 / waves.std(axis=1, keepdims=True)
    profile = rng.gamma(100, 0.01, sum(bins))
    for index in range(count):
        copies = np.repeat([1] * 22 + ([0.5, 0.5] if index % 2 else [1, 0]), bins)
        reads = rng.poisson(rng.uniform(50, 90) * profile * copies * np.exp(rng.normal(size=5) @ waves))
        parts = np.split(reads.astype(np.int32), np.cumsum(bins)[:-1])
        sample = {str(number): part for number, part in enumerate(parts, 1)}
        np.savez(folder / f"large{index}.npz", binsize=float(size), sample=sample)  # type: ignore[arg-type]
    files = sorted(folder.glob("large*.npz"))
    wall, cpu, memory = measure(COPYSTEP, "panel", *files, "-o", folder / "large", "--bin-size", size)
    print("| Controls | Bins | Wall seconds | CPU seconds | Peak GB |\n" + "|---" * 5 + "|")
    print(f"| {count} | {sum(bins):,} | {wall:.0f} | {cpu:.0f} | {memory / 1000:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cohort", type=Path)
    parser.add_argument("--peer", type=Path, help="the WisecondorX executable")
    parser.add_argument("--large", type=int, metavar="CONTROLS", help="simulate this many, at 15 kb")
    given = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # for the peer
    with tempfile.TemporaryDirectory() as folder:
        if given.cohort:
            compare(given.cohort, given.peer, Path(folder))
        if given.large:
            large_panel(given.large, 15_000, Path(folder))


if __name__ == "__main__":
    main()
