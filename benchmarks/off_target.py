"""A cancer gene panel with and without its off-target bins. docs/development.md lists the data."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from copystep import api

AUTOSOMES = [f"chr{number}" for number in range(1, 23)]
PLACE = ["chrom", "start", "end"]
CHANGED, CONFIRMED = 0.2, 0.1


def values_at(points: pd.DataFrame, intervals: pd.DataFrame, column: str) -> np.ndarray:
    """NaN where no interval holds the point's `start`."""
    left = points[["chrom", "start"]].astype({"start": int}).reset_index(drop=True).sort_values("start")
    right = intervals[PLACE].assign(value=intervals[column]).astype({"chrom": str}).sort_values("start")
    found = pd.merge_asof(left, right, on="start", by="chrom").set_axis(left.index).sort_index()
    return found["value"].where(found["start"] < found["end"]).to_numpy()


def f1(array: np.ndarray, found: np.ndarray) -> float:
    array, found = array[np.isfinite(array)], np.nan_to_num(found[np.isfinite(array)])
    recall, precision = (
        np.mean((other * np.sign(one) > CONFIRMED)[abs(one) > CHANGED])
        for one, other in ((array, found), (found, array))
    )
    return 2 * recall * precision / (recall + precision)


def sample(table: pd.DataFrame, name: str) -> pd.DataFrame:
    return table[[*PLACE, "gc"]].assign(depth=table[name])


def main(folder: Path) -> None:
    targets, between, arrays = (
        pd.read_csv(folder / f"{name}.tsv.gz", sep="\t")
        for name in ("target_depth", "antitarget_depth", "truth_acgh_segments")
    )
    tumors, normals = ([name for name in targets if name.endswith(end)] for end in ("_T", "_N"))
    grid = pd.MultiIndex.from_product([AUTOSOMES, range(50_000, 250_000_000, 100_000)], names=PLACE[:2])
    grid = grid.to_frame(index=False)
    grid = grid[np.isfinite(values_at(grid, between, "gc"))]
    genes = targets[targets["chrom"].isin(AUTOSOMES) & ~targets["gene"].isin(["CGH", "-"])]
    genes = genes.groupby(["gene", "chrom"])["start"].agg(start="median", size="size").reset_index()
    points = pd.concat([grid, genes[genes["size"] >= 3]])

    def centred(segments: pd.DataFrame) -> np.ndarray:
        log2 = values_at(points, segments, "log2")
        return log2 - np.nanmedian(log2[: len(grid)])

    known = np.array([centred(arrays[arrays["sample"] == name]) for name in tumors])
    subsets = {
        "All": slice(None),
        "Odd": slice(0, None, 2),
        "Even": slice(1, None, 2),
        "All but TR_45": np.array(tumors) != "TR_45_T",
    }
    print("| Bins | Tumors | F1 on the genome | F1 on genes |\n|---|---|---|---|")
    for title, table in (("Targets", targets), ("Both", pd.concat([targets, between]))):
        panel = api.panel({name: sample(table, name) for name in normals}, genome="hg19")
        ratios = (api.normalize(sample(table, name), panel=panel, genome="hg19") for name in tumors)
        found = np.array([centred(api.segment(one).segments.frame) for one in ratios])
        for subset, rows in subsets.items():
            parts = (np.split(values[rows], [len(grid)], axis=1) for values in (known, found))
            print(f"| {title} | {subset} |", *(f"{f1(*pair):.3f} |" for pair in zip(*parts, strict=True)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data / "cnvkit_melanoma")
