"""Time and memory of a run of exomes, from counts to all its tables; and of real cohorts beside ExomeDepth.

The simulated annotation has about as many genes, transcripts and bytes as GENCODE's comprehensive one.
"""

import argparse
import json
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from isal import igzip
from measure import COPYSTEP, fastest, measure, measure_with_workers, show

from copystep.core.genome.builds import BUILDS

COHORTS = {"canoes_chr22": "counts", "convading_cardio": "depth", "genecnv_dmd": "counts"}
EXONS, ISOFORMS, SMALL_GENES = 10, 10, 3  # for each targeted gene
PATTERNS = 6
READ_LENGTH = 100
FILLER = (
    'gene_type "protein_coding"; transcript_type "protein_coding"; level 2; transcript_support_level "1"; '
    'protein_id "ENSP00000000000.1"; hgnc_id "HGNC:00000"; havana_gene "OTTHUMG00000000000.1"; '
    'havana_transcript "OTTHUMT00000000000.1"; exon_id "ENSE00000000000.1"; tag "basic"; tag "CCDS";'
)


def simulated_targets(count: int, rng: np.random.Generator) -> pd.DataFrame:
    """Genes of EXONS targets, spread evenly over hg38."""
    lengths = {f"chr{name}": facts[0] for name, facts in BUILDS["hg38"].chromosomes.items()}
    lengths["chrY"] = 0
    step = sum(lengths.values()) * EXONS // count
    genes = [(chrom, at) for chrom, size in lengths.items() for at in range(step // 2, size - 60_000, step)]
    chrom, origin = np.repeat(np.array(genes).T, EXONS, axis=1)
    start = origin.astype(int) + rng.integers(1000, 5000, (len(genes), EXONS)).cumsum(axis=1).ravel()
    end = start + rng.lognormal(5, 0.45, len(start)).clip(60, 900).astype(int)
    return pd.DataFrame(
        {"chrom": chrom, "start": start, "end": end, "gc": rng.beta(12, 13, len(end)).round(3)}
    )


def write_annotation(targets: pd.DataFrame, path: Path) -> None:
    """The first of a gene's transcripts has all its exons, and is MANE Select. Short genes lie after it."""

    def lines(chrom: str, number: int, exons: list[list[int]], isoforms: int) -> list[str]:
        def row(kind: str, start: int, end: int, text: str) -> str:
            return f"{chrom}\tHAVANA\t{kind}\t{start + 1}\t{end}\t.\t{'+-'[number % 2]}\t.\t{text}\n"

        gene, name = f'gene_id "ENSG{number:011}.1";', f'gene_name "GENE{number}";'
        rows = [row("gene", exons[0][0], exons[-1][1], f"{gene} {name}")]
        for isoform in range(isoforms):
            own = exons[isoform % 4 :]
            text = f'{gene} transcript_id "ENST{number:09}{isoform:02}.1"; {name} {FILLER}'
            text += ' tag "MANE_Select";' * (isoforms == ISOFORMS and not isoform)
            rows.append(row("transcript", own[0][0], own[-1][1], text))
            kinds = ("exon", "CDS") if isoforms == ISOFORMS and isoform < 7 else ("exon",)
            rows += [row(kind, start, end, text) for start, end in own for kind in kinds]
        return rows

    places = targets[["start", "end"]].to_numpy().reshape(-1, EXONS, 2)
    with igzip.open(path, "wb", compresslevel=1) as file:
        for number, (chrom, exons) in enumerate(zip(targets["chrom"][::EXONS], places, strict=True)):
            rows = lines(chrom, number, exons.tolist(), ISOFORMS)
            for small in range(1, SMALL_GENES + 1):
                beyond = exons[-1, 1] + 2000 * small + 400 * np.arange(4)[:, None] + [0, 150]
                rows += lines(chrom, small * len(places) + number, beyond.tolist(), 3)
            file.write("".join(rows).encode())


def write_samples(targets: pd.DataFrame, count: int, rng: np.random.Generator, folder: Path) -> None:
    """Men and women at about 100 fragments a target, each with five changes of one to five exons."""
    size, gc = len(targets), targets["gc"].to_numpy() - 0.48
    usual = rng.lognormal(-0.2, 0.65, size) * (targets["end"] - targets["start"] + 150).to_numpy() / 3
    usual[rng.random(size) < 0.02] *= 0.02  # baits that failed
    patterns = np.vstack([0.5 * gc, 2 * gc**2, rng.normal(0, 0.03, (PATTERNS, size))])
    scatter, on_x = rng.lognormal(-3.3, 0.4, size), (targets["chrom"] == "chrX").to_numpy()
    for index in range(count):
        copies = np.where(on_x & bool(index % 2), 1.0, 2.0)
        for first in rng.integers(0, size, 5):
            copies[first : first + rng.integers(1, 6)] += rng.choice([-1, 1])
        bias = np.exp(rng.normal(size=len(patterns)) @ patterns + rng.normal(0, scatter))
        reads = rng.poisson(rng.lognormal(0.3, 0.2) * usual * bias * copies.clip(0) / 2)
        style = pyarrow.csv.WriteOptions(delimiter="\t", quoting_style="none")
        pyarrow.csv.write_csv(pa.table(targets.assign(reads=reads)), folder / f"S{index:03}.tsv", style)


def batch_command(files: list[Path], genome: str, outdir: Path, threads: int) -> list[object]:
    options = ["--panel-from-batch", "--genome", genome, "--no-plots", "--threads", threads]
    return [COPYSTEP, "run", *files, *options, "--outdir", outdir]


def time_exomes(samples: int, size: int, threads: int, folder: Path) -> None:
    rng, genes = np.random.default_rng(1), folder / "genes.gtf.gz"
    targets = simulated_targets(size, rng)
    write_annotation(targets, genes)
    write_samples(targets, samples, rng, folder)
    files = [folder / f"S{index:03}.tsv" for index in range(samples)]
    cost = measure_with_workers(*batch_command(files, "hg38", folder / "out", threads), "--genes", genes)
    show(f"{samples} exomes of {len(targets):,} targets", {f"copystep run, {threads} threads": cost})
    summaries = [json.loads((folder / "out" / f"{file.stem}.summary.json").read_text()) for file in files]
    calls = np.mean([summary["calls"]["passed"] for summary in summaries])
    judged = np.mean([summary["targets"]["judged_fraction"] for summary in summaries])
    print(
        f"\nA sample has {calls:.1f} calls for 5 planted changes, and {judged:.1%} of its targets are judged."
    )


def time_cohort(source: Path, threads: int, repeats: int, folder: Path) -> None:
    table = pd.read_csv(source, sep="\t", dtype={"chrom": str}).drop(
        columns=["gene", "name"], errors="ignore"
    )
    targets = table.filter(["chrom", "start", "end", "gc"])
    values, signal = table.drop(columns=targets.columns), "depth" if "depth" in source.name else "reads"
    files = [folder / f"{name}.tsv" for name in values]
    for file, (_, column) in zip(files, values.items(), strict=True):
        targets.assign(**{signal: column}).to_csv(file, sep="\t", index=False)
    if signal == "depth":
        values = values.mul((targets["end"] - targets["start"]) / READ_LENGTH, axis=0).round().astype(int)
    targets[["chrom", "start", "end"]].join(values).to_csv(folder / "reads.txt", sep="\t", index=False)
    script = Path(__file__).with_name("exomedepth.R")
    jobs = {
        "copystep": partial(measure, *batch_command(files, "hg19", folder / "out", threads)),
        "ExomeDepth": partial(measure, "Rscript", script, folder / "reads.txt", folder / "peer.txt"),
    }
    title = f"{source.parent.name}: {len(files)} samples, {len(targets):,} targets"
    show(title, fastest(jobs, repeats), [("ExomeDepth", "copystep")])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=96, help="to simulate, or 0")
    parser.add_argument("--targets", type=int, default=200_000)
    parser.add_argument("--data", type=Path, help="the real data; Rscript must find ExomeDepth")
    parser.add_argument("--cohorts", nargs="+", choices=COHORTS, default=list(COHORTS))
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=1, help="of each cohort; the fastest counts")
    parser.add_argument("--keep", type=Path, help="a folder for the simulated files and their results")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if given.samples:
            (folder := given.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
            time_exomes(given.samples, given.targets, given.threads, folder)
        for name in given.cohorts if given.data else ():
            (folder := Path(scratch, name)).mkdir()
            time_cohort(given.data / name / f"{COHORTS[name]}.tsv.gz", given.threads, given.repeats, folder)


if __name__ == "__main__":
    main()
