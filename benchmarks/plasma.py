"""Tumor DNA planted in the plasma of real donors: how little is found, and how true its fraction is.

The donors, tumors and folds are those of the yardstick's plasma.py with the same seed. Each sample is run
with a panel of the other folds, without and with its tumor's profile. At 0% it is given that profile too.
"""

import argparse
import importlib.util
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from copystep import api


def load(yardstick: Path):
    """By its path, since this file has the same name."""
    sys.path.append(str(yardstick))
    spec = importlib.util.spec_from_file_location("yardstick_plasma", yardstick / "plasma.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def planted_genomes(plasma, bins: pd.DataFrame, donors: pd.Index, seed: int) -> pd.DataFrame:
    """The yardstick does not return them, so its draws are repeated."""
    rng = np.random.default_rng(seed)
    turns = rng.permutation(len(donors))
    genomes = [plasma.drawn_genome(bins, rng) if turn % 3 else plasma.known_genome(bins) for turn in turns]
    return pd.DataFrame(np.transpose(genomes), columns=donors)


def trials(plasma, seed: int, modes: list[str], folder: Path):
    rng, (bins, healthy) = np.random.default_rng(seed), plasma.healthy_cohort()
    planted = plasma.plant(bins, healthy, rng)
    genomes = planted_genomes(plasma, bins, healthy.columns, seed)
    depth = 2 + (genomes - 2) / 10
    assert np.allclose(planted[10], healthy * depth / depth.mean()), "the yardstick plants other genomes"
    paths = plasma.write_counts(bins, planted, folder)
    folds = rng.permutation(len(paths)) % plasma.FOLDS
    for fold in range(plasma.FOLDS):
        panel = api.panel(list(paths[folds != fold][0]), genome="hg19")
        for (donor, percent), path in paths[folds == fold].stack().items():
            ratios = api.normalize(path, genome="hg19", panel=panel)
            segments, profile = api.segment(ratios), bins.assign(copy_number=genomes[donor])
            for mode in modes:
                given = profile if mode == "profile" else None
                summary = api.call(segments, ratios, assay="tumor", panel=panel, tumor_profile=given).summary
                low, high = summary["purity_interval"]
                yield mode, donor, percent, summary["purity"], low <= percent / 100 <= high, high


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--yardstick", type=Path, required=True, help="the folder that holds plasma.py")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--modes", nargs="+", choices=["panel", "profile"], default=["panel", "profile"])
    given = parser.parse_args()
    plasma = load(given.yardstick)
    for seed in given.seeds:
        with tempfile.TemporaryDirectory() as folder:
            columns = ["mode", "donor", "percent", "purity", "holds", "high"]
            results = pd.DataFrame(trials(plasma, seed, given.modes, Path(folder)), columns=columns)
        for mode, rows in results.groupby("mode"):
            score = plasma.score(rows.pivot(index="donor", columns="percent", values="purity"))
            found, missed = rows[rows["purity"] > 0], rows[rows["purity"].isna() & (rows["percent"] > 0)]
            score["intervals_hold"] = f"{found['holds'].sum()} of {len(found)}"
            score["limits_hold"] = f"{missed['holds'].sum()} of {len(missed)}"
            score["healthy_limit"] = rows.loc[rows["percent"] == 0, "high"].median()
            print(json.dumps({"seed": seed, "mode": mode} | score), flush=True)


if __name__ == "__main__":
    main()
