"""Genotypes on real data: a deletion with known genotypes, and qualities on events planted in real noise.

    python benchmarks/genotype_accuracy.py DATA [--parts irgm irgm-batch calibration] [--other-half]

DATA is the folder of public data in docs/development.md.

irgm: a common 20 kb deletion in low-coverage genomes, whose genotypes come from a tag SNP. 30 non-carriers
form the panel, and every second one of the rest is scored in the cohort's VCF. With irgm-batch they are each
other's controls. A sample with no genotype counts as wrong.

calibration: deletions and duplications of frequency 1% to 50% and up to 300 kb are planted in a cohort, so in
the panel's controls too, and genotyped with --genotype. The samples' own variants count as errors.
"""

import argparse
import gzip
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measure import COPYSTEP, measure

from copystep import api

PLACE = ["chrom", "start", "end"]
IRGM_START, IRGM_END = 150_203_163, 150_223_264
UNTAGGED = "NA18615"  # its depth is halved, though it lacks the tag SNP
# The table, its values and build, and the rows from one site to the next.
COHORTS = {
    "exomes": ("canoes_chr22/counts.tsv.gz", "reads", "hg19", 20),
    "genomes": ("kg_chr1_cohort/chr1_1kb_mean_depth.tsv.gz", "depth", "hg38", 200),
    "gene-panel": ("convading_cardio/depth.tsv.gz", "depth", "hg19", 20),
    "low-pass": ("genomescreen_lowpass/counts_100kb.tsv.gz", "reads", "hg19", 40),
}
LONGEST = 300_000
QUALITIES = [0, 10, 20, 30, 40, 100]


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", dtype={"chrom": str})


def irgm(data: Path, folder: Path, from_batch: bool, half: int) -> None:
    counts = read(data / "kg_irgm/IRGM_counts.tsv.gz")
    truth = read(data / "kg_irgm/IRGM_truth.tsv").set_index("sample")["copies"].dropna().drop(UNTAGGED)
    controls = truth.index[truth == 2][::3][:30]
    truth = truth.drop(controls).iloc[half::2]
    truth = truth[counts[truth.index].sum() > 0]

    def files(names: pd.Index) -> list[Path]:
        for name in names:
            counts[PLACE].assign(reads=counts[name]).to_csv(folder / f"{name}.tsv", sep="\t", index=False)
        return [folder / f"{name}.tsv" for name in names]

    against: list[object] = ["--panel-from-batch"] if from_batch else ["--panel", folder / "panel"]
    if not from_batch:
        measure(COPYSTEP, "panel", *files(controls), "--genome=hg19", "-o", folder / "panel")
    measure(COPYSTEP, "run", *files(truth.index), "--genome=hg19", "--no-plots", "--outdir", folder, *against)
    with gzip.open(folder / "cohort/genotypes.vcf.gz", "rt") as lines:
        names, *records = (line.rstrip().split("\t") for line in lines if not line.startswith("##"))
    sites = pd.DataFrame(records, columns=names)
    start, end = sites["POS"].astype(int), sites["INFO"].str.extract(r"\bEND=(\d+)")[0].astype(int)
    overlap = (end.clip(upper=IRGM_END) - start.clip(lower=IRGM_START)) / (end - start).clip(
        IRGM_END - IRGM_START
    )
    site = sites.loc[overlap.idxmax()]
    copies = site[truth.index].str.split(":").str[site["FORMAT"].split(":").index("CN")]
    is_wrong = pd.to_numeric(copies, errors="coerce") != truth
    title = "IRGM, " + ("--panel-from-batch" if from_batch else "a panel")
    print(f"{title}: {(~is_wrong).sum()} of {len(truth)} right; sites there: {(overlap >= 0.5).sum()}")
    for name in truth.index[is_wrong]:
        print(f"    {name} has {truth[name]:.0f} copies: {site[name]}")


def planted(data: Path, cohort: str, folder: Path) -> pd.DataFrame:
    """The genotypes, with the `truth`."""
    name, signal, build, spacing = COHORTS[cohort]
    table, rng = read(data / name), np.random.default_rng(1)
    table = table[~table["chrom"].str.contains("[XY]")].head(60_000).reset_index(drop=True)
    samples = table.columns.drop([*PLACE, "gc", "gene", "name"], errors="ignore")[:40]
    values = table[samples].to_numpy(float, copy=True)
    first = np.arange(spacing, len(table) - spacing, spacing)
    after = first + np.geomspace(1, spacing / 4, 5).round().astype(int)[rng.integers(5, size=len(first))]
    sites = table.iloc[first][PLACE].assign(end=table["end"].to_numpy()[after - 1])
    is_kept = (sites["chrom"] == table["chrom"].to_numpy()[after - 1]) & (
        sites["end"] - sites["start"] <= LONGEST
    )
    sites, first, after = sites[is_kept], first[is_kept], after[is_kept]
    sites.assign(name=np.arange(len(sites))).to_csv(folder / "sites.bed", sep="\t", index=False, header=False)
    frequency, step = (rng.choice(values, (len(sites), 1)) for values in ([0.01, 0.03, 0.2, 0.5], [-1, 1]))
    truth = 2 + step * rng.binomial(2, frequency, (len(first), len(samples)))
    for low, high, share in zip(first, after, truth / 2, strict=True):
        here = np.nan_to_num(values[low:high])
        thinned = rng.binomial(here.astype(int), share.clip(max=1)) if signal == "reads" else here * share
        values[low:high] = np.where(share < 1, thinned, (here * share).round(0 if signal == "reads" else 3))

    tables = {
        sample: table.filter([*PLACE, "gc"]).assign(**{signal: values[:, at]})
        for at, sample in enumerate(samples)
    }
    panel = api.panel({sample: tables[sample] for sample in samples[::2]}, genome=build).panel
    ratios = [
        api.normalize(tables[sample], sample=sample, genome=build, panel=panel) for sample in samples[1::2]
    ]
    found = api.genotype(ratios, genotype=folder / "sites.bed").genotypes
    site = found["name"].astype(int)
    return found.assign(truth=truth[site, samples.get_indexer(found["sample"])], frequency=frequency[site, 0])


def calibration(data: Path, cohorts: list[str], folder: Path) -> None:
    print("\n| Cohort | Quality | Genotypes | Errors expected | Errors |\n|---|---|---|---|---|")
    for cohort in cohorts:
        found = planted(data, cohort, folder)
        given = found.dropna(subset="copies")
        for band, rows in given.groupby(pd.cut(given["quality"], QUALITIES, right=False)):
            expected, errors = (10 ** (-rows["quality"] / 10)).sum(), (rows["copies"] != rows["truth"]).sum()
            print(f"| {cohort} | {band.left} to {band.right - 1} | {len(rows)} | {expected:.1f} | {errors} |")
        print(f"| {cohort} | no genotype | {len(found) - len(given)} | | |")


if __name__ == "__main__":
    parts = ["irgm", "irgm-batch", "calibration"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--cohorts", nargs="+", choices=COHORTS, default=list(COHORTS))
    parser.add_argument("--other-half", action="store_true", help="score the IRGM samples that are left out")
    given = parser.parse_args()
    for part in given.parts:
        with tempfile.TemporaryDirectory() as work:
            if part == "calibration":
                calibration(given.data, given.cohorts, Path(work))
            else:
                irgm(given.data, Path(work), part == "irgm-batch", int(given.other_half))
