"""Runs every method on simulated data while an image is built, so that its kernels are compiled and kept.

The kernels that it misses are listed in the file that its argument names. A test requires that to be empty.
"""

import importlib
import pkgutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pysam

import copystep
from copystep.cli import main
from copystep.core.options.recipes import RECIPES
from copystep.run.settings import STAGES
from copystep.simulate.alignments import simulate_sample
from copystep.simulate.counts import simulate_counts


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


def long_reads(path: Path) -> Path:
    """Every other read is a supplementary piece, and each has gaps."""
    lines = (
        f"r{start}\t{start % 2 * 2048}\tchr1\t{start}\t60\t3000M600D900M700I2000M\t*\t0\t0\t*\t*\n"
        for start in range(1, 90_000, 301)
    )
    path.write_text("@SQ\tSN:chr1\tLN:100000\n" + "".join(lines))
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
    run("count", case.alignments, "--rules=wisecondorx", "-o", folder / "starts.tsv")
    run("run", long_reads(folder / "long.sam"), *common[2:])
    merged = folder / "two-samples.bam"
    pysam.merge("-o", str(merged), str(case.alignments), str(normal.alignments))
    run("count", merged, "--sample=case", "-o", folder / "chosen.tsv")
    run("composition", case.reference, "--targets", targets, "-o", folder / "composition")
    run("run", cram, "--snps", case.snps, "--exclude", case.truth, "--threads=2", *common)
    (genes := folder / "genes.gtf").write_text('chr1\t.\texon\t1\t400\t.\t+\t.\tgene_id "A";\n')
    run(
        "run",
        case.alignments,
        "--targets",
        targets,
        "--control",
        normal.alignments,
        "--genes",
        genes,
        *common,
    )
    for name, recipe in RECIPES.items():
        if "panel" not in recipe.stages:
            run("run", case.alignments, "--recipe", name, *common)
    counts, ratios = folder / "case.counts.tsv.gz", folder / "case.ratios.tsv.gz"
    run("run", plain_copy(counts, ["reads"], folder / "reads.tsv"), *common)
    plain_ratios = plain_copy(ratios, ["log2"], folder / "log2.tsv")
    run("genotype", ratios, "--genotype", case.truth, "-o", folder / "genotypes.vcf")
    for method in methods("normalize"):
        run("run", counts, "--normalize-method", method, *common)
    for method in methods("segment"):
        run("run", ratios, folder / "tumor.ratios.tsv.gz", "--segment-method", method, *common)
        if method not in ("rjmcmc", "joint-slm"):
            run("run", plain_ratios, "--segment-method", method, *common)
    for method in sorted(set(methods("call")) - {"zscore", "prenatal"}):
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


def exercise_panels(folder: Path) -> None:
    contigs = {f"chr{number}": 20_000_000 for number in range(1, 23)}
    case, *controls = (folder / f"plasma{seed}.tsv" for seed in range(6))
    for seed, path in enumerate([case, *controls]):
        counts = simulate_counts(contigs, bin_size=100_000, fragments=5000, seed=seed)
        counts.to_csv(path, sep="\t", index=False)
    panel = folder / "panel.npz"
    for choice in ("--assay=germline", "--assay=nipt", "--recipe=wisecondorx"):
        run("panel", *controls, "-o", panel, choice)
        run("audit", panel, "-o", folder / "audit.tsv", choice)
        run("run", case, "--panel", panel, "--outdir", folder / "out", "--no-plots", choice)
    run("run", case, "--assay=tumor", "--outdir", folder / "out", "--no-plots")


def never_compiled() -> Iterator[str]:
    for found in pkgutil.walk_packages(copystep.__path__, "copystep."):
        if not found.name.endswith(("__main__", ".api")):
            for name, value in vars(importlib.import_module(found.name)).items():
                if hasattr(value, "py_func") and value.__module__ == found.name and not value.signatures:
                    yield f"{found.name}.{name}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        exercise(Path(temporary))
        exercise_panels(Path(temporary))
    Path(sys.argv[1]).write_text("".join(f"{name}\n" for name in never_compiled()))
