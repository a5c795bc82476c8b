"""The main simulations of the CONY, CNV-PCC and CIRCNV papers, with the default method beside each.

    python benchmarks/methods_accuracy.py --work DIR [--papers cony cnv-pcc circnv] [--replicates 3]

docs/methods/ says how the designs differ from the papers'.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from methods_simulation import Library, base_accuracy, f1, gc_content, in_bins, plant, save, sequence

from copystep.core.options.recipes import RECIPES
from copystep.core.tables.reader import read_table
from copystep.run.driver import run
from copystep.run.settings import RunSettings

CHR20 = Library(63_000_000, read=70, insert=500, gc_width=np.inf)
CHR21 = Library(40_000_000, read=100, insert=400, gc_width=0.16)
DEFAULT_BIN = 500


def calls_of(
    work: Path, recipe: str | None, counts: pd.DataFrame, control: pd.DataFrame | None = None, **options: str
) -> pd.DataFrame:
    size = RECIPES[recipe].stages["count"]["bin_size"] if recipe else DEFAULT_BIN
    files = {"inputs": work / "sample.tsv"} | ({} if control is None else {"control": work / "control.tsv"})
    for path, table in zip(files.values(), (counts, control), strict=False):
        save(in_bins(table, size), path)
    run(RunSettings.of(**files, **options, recipe=recipe, bin_size=size, outdir=work, no_plots=True))
    return (
        read_table(work / "sample.calls.bed", ["calls"], ())
        .frame[["chrom", "start", "end", "type"]]
        .astype({"chrom": str, "type": str})
    )


def cony(work: Path, replicates: int) -> Iterator[dict]:
    gc = gc_content(CHR20)
    sizes = [1000, 2500, 5000, 10_000, 25_000, 50_000, 100_000, 250_000, 500_000, 1_000_000] * 2
    for seed in range(replicates):
        rng = np.random.default_rng(seed)
        truth = plant(CHR20, [(size, copies) for size in sizes for copies in (1, rng.integers(3, 6))], rng)
        case, normal = (sequence(CHR20, gc, events, 2.2, 1, rng) for events in (truth, truth[:0]))
        for design, control, paper in (("single", None, "99.21"), ("paired", normal, "99.86")):
            scores = {
                f"{recipe or 'default'}, % of bases": base_accuracy(
                    truth, calls_of(work, recipe, case, control), CHR20.length
                )
                for recipe in ("cony", None)
            }
            yield {"Design": f"{design}, 2.2x", "Paper": paper, **scores}


def tumor_scores(work: Path, recipe: str, truth: pd.DataFrame, counts: pd.DataFrame, overlap: float) -> dict:
    scores = {}
    for name in (recipe, None):
        scores[f"{name or 'default'}, F1"] = f1(truth, calls_of(work, name, counts, assay="tumor"), overlap)
        if name == "circnv":
            scores["circnv, purity"] = (
                json.loads((work / "sample.summary.json").read_text())["purity"] or np.nan
            )
    return scores


def cnv_pcc(work: Path, replicates: int) -> Iterator[dict]:
    gc = gc_content(CHR21)
    spans = [(1000, 10_000)] * 12 + [(10_000, 200_000)] * 11 + [(1_000_000, 3_000_000)] * 3
    for purity, depth, seed in np.ndindex(3, 3, replicates):
        rng, purity, depth = (
            np.random.default_rng([purity, depth, seed]),
            (0.4, 0.6, 0.8)[purity],
            (4, 6, 8)[depth],
        )
        copies = rng.permutation([3] * 8 + [4] * 8 + [1] * 5 + [0] * 5)
        truth = plant(
            CHR21, [(rng.integers(*span), number) for span, number in zip(spans, copies, strict=True)], rng
        )
        scores = tumor_scores(work, "cnv-pcc", truth, sequence(CHR21, gc, truth, depth, purity, rng), 0.5)
        yield {
            "Design": f"purity {purity}, {depth}x",
            "Paper": "0.86" if purity == 0.8 and depth > 4 else "",
            **scores,
        }


def circnv(work: Path, replicates: int) -> Iterator[dict]:
    gc = gc_content(CHR21)
    for purity, paper in ((0.2, "about 0.7"), (0.3, "over 0.8"), (0.5, ""), (0.8, "")):
        for seed in range(replicates):
            rng = np.random.default_rng([round(10 * purity), seed])
            truth = plant(
                CHR21, [(rng.integers(10_000, 500_000), copies) for copies in (0, 1, 3, 4) * 4], rng
            )
            scores = tumor_scores(work, "circnv", truth, sequence(CHR21, gc, truth, 6, purity, rng), 0)
            yield {"Design": f"purity {purity}, 6x", "Paper": paper, **scores}


def main() -> None:
    papers = {"cony": cony, "cnv-pcc": cnv_pcc, "circnv": circnv}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--papers", nargs="+", choices=papers, default=list(papers))
    parser.add_argument("--replicates", type=int, default=3)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for paper in arguments.papers:
        results = pd.DataFrame(papers[paper](arguments.work, arguments.replicates))
        means = results.groupby(["Design", "Paper"], sort=False).mean().map("{:.2f}".format).reset_index()
        for cells in (means.columns, ["---"] * means.shape[1], *means.to_numpy()):
            print("|", " | ".join(cells), "|")
        print(flush=True)


if __name__ == "__main__":
    main()
