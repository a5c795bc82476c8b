"""How the time and memory of copystep-genotype grow with ten times the samples, and ten times the sites.

    python benchmarks/genotype_speed.py --work DIR [--samples 1000 --sites 10000]

The samples are trios, with 20 bins for each site of the larger number. One site in ten is common. The last
line is what holding every sample's bins would take, at 8 bytes for each of four columns. It needs GNU time.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from measure import BIN, Cost, measure, show

from copystep import api
from copystep.simulate.counts import simulate_counts

BINS_PER_SITE, SITE_BINS, WIDTH, READS = 20, 8, 1000, 100


def write_batch(work: Path, samples: int, sites: int) -> list[str]:
    """Each sample's ratios, and its calls at all the sites and at every tenth."""
    rng, bins = np.random.default_rng(1), sites * BINS_PER_SITE
    plain = api.normalize(simulate_counts({"chr1": bins * WIDTH}, bin_size=WIDTH, fragments=READS))
    ratios = plain.holding(plain.frame[["chrom", "start", "end", "weight"]])
    frequency, step = np.where(rng.random(sites) < 0.1, 0.2, 0.01), rng.choice([-1, 1], sites)
    names, rows = [f"s{number:04}" for number in range(samples)], []
    haplotypes = np.zeros((3, 2, sites), int)
    for number, name in enumerate(names):
        place = number % 3
        founder, child = step * (rng.random((2, sites)) < frequency), haplotypes[:2, 0]
        haplotypes[place] = child if place == 2 else founder
        copies, level = 2 + haplotypes[place].sum(axis=0), np.full((sites, BINS_PER_SITE), 2)
        level[:, :SITE_BINS] = copies[:, None]
        ratio = rng.poisson(READS * level.ravel() / 2) / READS
        api.save(
            ratios.holding(ratios.frame.assign(ratio=ratio)).renamed(name), work / f"{name}.ratios.tsv.gz"
        )
        start = np.arange(sites) * BINS_PER_SITE * WIDTH
        calls = pd.DataFrame(
            {"chrom": "chr1", "start": start, "end": start + SITE_BINS * WIDTH, "copy_number": copies}
        )
        calls["type"] = np.where(copies < 2, "DEL", "DUP")
        for number_of_sites, some in ((sites, calls), (sites // 10, calls[::10])):
            (folder := work / str(number_of_sites)).mkdir(exist_ok=True)
            some[some["copy_number"] != 2].to_csv(folder / f"{name}.calls.bed", sep="\t", index=False)
        parents = (names[number - 1], names[number - 2]) if place == 2 else (0, 0)
        rows.append((number // 3, name, *parents, 0, 0))
    pd.DataFrame(rows).to_csv(work / "trios.ped", sep="\t", index=False, header=False)
    return names


def cost(work: Path, names: list[str], sites: int) -> Cost:
    ratios = [work / f"{name}.ratios.tsv.gz" for name in names]
    calls = [work / str(sites) / f"{name}.calls.bed" for name in names]
    outputs = ["-o", work / "genotypes.vcf.gz", "--family-table", work / "families.tsv"]
    return measure(
        BIN / "copystep-genotype", *ratios, "--calls", *calls, "--pedigree", work / "trios.ped", *outputs
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--sites", type=int, default=10_000)
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    everyone = write_batch(given.work, given.samples, given.sites)
    cost(given.work, everyone[:3], given.sites // 10)  # compiles the kernels
    sizes = [
        (given.samples, given.sites),
        (given.samples // 10, given.sites),
        (given.samples, given.sites // 10),
    ]
    costs = {f"{n:,} samples, {sites:,} sites": cost(given.work, everyone[:n], sites) for n, sites in sizes}
    full, *smaller = costs
    show("copystep-genotype", costs, [(full, name) for name in smaller])
    for name in smaller:
        print(f"Peak memory over that of {name}: {costs[full].megabytes / costs[name].megabytes:.1f} times")
    print(f"All the bins: {given.samples * given.sites * BINS_PER_SITE * 32 / 1e6:,.0f} MB")
