"""Whether the exon table's `power` is true: single exons are planted in real cohorts, and counted by it."""

import argparse
import importlib
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from copystep import api

COHORTS = ("canoes_chr22", "convading_cardio", "genecnv_dmd")
BANDS = [-1, 0.5, 0.8, 0.95, 1]
EVENTS = 3  # in each sample


def planted_rows(exons, name: str, seed: int) -> pd.DataFrame:
    """Any target may get one, however thin, unless the sample seems to have a variant of its own there."""
    cohort, rng = exons.read_cohort(name), np.random.default_rng(seed)
    noise = exons.measure_noise(cohort)
    free = ~exons.excuse(cohort, noise) & (cohort.values > 0)
    events = [
        exons.Event(column, rng.choice(["DEL", "DUP"]), row, row + 1)
        for column in range(len(cohort.samples))
        for row in rng.choice(np.flatnonzero(free[:, column]), EVENTS, replace=False)
    ]
    values = exons.plant(cohort, noise, events, rng).T
    tables = {
        sample: cohort.targets.assign(**{cohort.signal: column})
        for sample, column in zip(cohort.samples, values, strict=True)
    }
    panel, rows = api.panel(tables, genome="hg19", panel_from_batch=True), []
    for column, table in enumerate(tables.values()):
        ratios = api.normalize(table, genome="hg19", panel=panel)
        judged = api.call(api.segment(ratios), ratios, panel=panel).exons.frame.astype({"chrom": str})
        own = cohort.targets.iloc[[event.first for event in events if event.sample == column]]
        rows.append(judged.merge(own[["chrom", "start", "end"]]))
    return pd.concat(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--yardstick", type=Path, required=True)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2])
    given = parser.parse_args()
    sys.path.insert(0, str(given.yardstick))
    exons = importlib.import_module("exons")
    rows = pd.concat(planted_rows(exons, name, seed) for name in COHORTS for seed in given.seeds)
    rows = rows.assign(found=rows["verdict"].isin(["loss", "gain"])).reset_index(drop=True)
    bands = rows.groupby(pd.cut(rows["power"], BANDS))
    print(bands.agg(planted=("power", "size"), power=("power", "mean"), found=("found", "mean")).round(3))


if __name__ == "__main__":
    main()
