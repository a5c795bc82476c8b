"""Runs every method on simulated data while an image is built, so that its kernels are compiled and kept."""

import importlib
import pkgutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pysam

import copystep
from copystep.cli import main
from copystep.core.recipes import RECIPES
from copystep.run.stages import STAGES
from copystep.simulate.alignments import simulate_sample


def run(*words: object) -> None:
    if main([str(word) for word in words]):
        sys.exit(f"failed: copystep {' '.join(map(str, words))}")


def methods(stage: str) -> list[str]:
    return [
        name
        for spec in STAGES[stage].settings.options()
        if spec.name == "method"
        for name in spec.choices or ()
    ]


def plain_copy(table: Path, columns: list[str], path: Path) -> Path:
    """A table as another tool would write it, since kernels are compiled for each type of array."""
    with pysam.BGZFile(str(table), "rb", None) as file:
        rows = [
            line.lstrip("#").split("\t") for line in file.read().decode().splitlines() if line[:2] != "##"
        ]
    kept = [rows[0].index(name) for name in ("chrom", "start", "end", *columns)]
    path.write_text("".join("\t".join(row[at] for at in kept) + "\n" for row in rows))
    return path


def exercise(folder: Path) -> None:
    case = simulate_sample(folder, sample="case", snp_spacing=1000)
    tumor = simulate_sample(folder, sample="tumor", seed=2, purity=0.6, snp_spacing=1000)
    normal = simulate_sample(folder, sample="normal", seed=3, events=(), snp_spacing=1000)
    common = ["--reference", case.reference, "--outdir", folder / "out"]
    cram, targets = folder / "case.cram", folder / "targets.bed"
    pysam.view("-C", "-T", str(case.reference), "-o", str(cram), str(case.alignments), catch_stdout=False)
    targets.write_text("".join(f"chr1\t{start}\t{start + 400}\n" for start in range(0, 800_000, 2000)))

    run("run", case.alignments, tumor.alignments, "--snps", case.snps, *common[:2], "--outdir", folder)
    run(
        "run", tumor.alignments, "--control", normal.alignments, "--assay=tumor", "--snps", case.snps, *common
    )
    common.append("--no-plots")
    run("run", cram, "--snps", case.snps, "--exclude", case.truth, "--threads=2", *common)
    run("run", case.alignments, "--targets", targets, "--control", normal.alignments, *common)
    for recipe in RECIPES:
        run("run", case.alignments, "--recipe", recipe, *common)
    counts, ratios = folder / "case.counts.tsv.gz", folder / "case.ratios.tsv.gz"
    run("run", plain_copy(counts, ["reads"], folder / "reads.tsv"), *common)
    plain_ratios = plain_copy(ratios, ["log2"], folder / "log2.tsv")
    for method in methods("normalize"):
        run("run", counts, "--normalize-method", method, *common)
    for method in methods("segment"):
        run("run", ratios, folder / "tumor.ratios.tsv.gz", "--segment-method", method, *common)
        if method not in ("rjmcmc", "joint-slm"):
            run("run", plain_ratios, "--segment-method", method, *common)
    for method in methods("call"):
        run(
            "run",
            ratios,
            "--call-method",
            method,
            *["--segment-method=rjmcmc"] * (method == "bayes-factor"),
            *common,
        )
    for undo in ("sd", "prune"):
        run("run", ratios, "--segment-method=cbs", "--cbs-smooth", "--cbs-undo", undo, *common)


def never_compiled() -> Iterator[str]:
    for found in pkgutil.walk_packages(copystep.__path__, "copystep."):
        if not found.name.endswith("__main__"):
            for name, value in vars(importlib.import_module(found.name)).items():
                if hasattr(value, "py_func") and value.__module__ == found.name and not value.signatures:
                    yield f"{found.name}.{name}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        exercise(Path(temporary))
    # Shipped in the images, where a test requires it to be empty.
    Path(copystep.__path__[0], "uncompiled.txt").write_text("".join(f"{name}\n" for name in never_compiled()))
