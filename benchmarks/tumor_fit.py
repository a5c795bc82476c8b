"""What the fit of purity and ploidy adds to calling a 30x genome with a million SNP sites.

python benchmarks/tumor_fit.py
"""

import time

import numpy as np
import pandas as pd

from copystep import api
from copystep.core.genome.builds import HG38
from copystep.simulate.counts import simulate_counts
from copystep.simulate.genomes import Event

AUTOSOMES = {str(number): HG38.chromosomes[str(number)][0] for number in range(1, 23)}
PURITY, SITES, HETEROZYGOUS, DEPTH = 0.6, 1_000_000, 0.35, 30


def allele_counts(events: list[Event], rng: np.random.Generator) -> pd.DataFrame:
    tables, spacing = [], sum(AUTOSOMES.values()) // SITES
    for event in events:
        position = np.arange(1, AUTOSOMES[event.contig], spacing)
        total = 2 + PURITY * (event.copies - 2) * (position < event.end)
        share = np.where(rng.random(len(total)) < 0.5, 1, total - 1) / total
        share = np.where(rng.random(len(total)) < HETEROZYGOUS, rng.beta(60 * share, 66 * (1 - share)), 0.002)
        reads = rng.poisson(DEPTH * total / 2)
        alt = rng.binomial(reads, share)
        tables.append(
            pd.DataFrame(
                {"chrom": event.contig, "position": position, "ref_reads": reads - alt, "alt_reads": alt}
            )
        )
    return pd.concat(tables)


def main() -> None:
    rng = np.random.default_rng(1)
    events = [Event(name, 0, length // 2, rng.choice([1, 2, 3, 4])) for name, length in AUTOSOMES.items()]
    counts = simulate_counts(AUTOSOMES, events, fragments=100, purity=PURITY)
    ratios = api.normalize(counts, genome="hg38")
    segments, alleles = api.segment(ratios), allele_counts(events, rng)
    runs = {"Germline, with no fit": {}, "Tumor, from depth": {"assay": "tumor"}}
    runs["Tumor, with the sites"] = {"assay": "tumor", "alleles": alleles}
    api.call(segments, ratios, assay="tumor", alleles=alleles[:1000])  # compiles
    print("| Call | CPU seconds | Purity |\n|---|---|---|")
    for name, options in runs.items():
        start = time.process_time()
        purity = api.call(segments, ratios, **options).summary["purity"]
        print(f"| {name} | {time.process_time() - start:.1f} | {purity or ''} |")


if __name__ == "__main__":
    main()
