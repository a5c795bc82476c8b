"""A tumor's genome in figures: doubling, the share altered, and the scars of failed homologous recombination.

The scars are counted on the autosomes, and in the copy numbers of most cells.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from copystep.call.tumor.fit import CLOSE_ODDS
from copystep.core.genome.contigs import Genome
from copystep.core.genome.runs import contig_codes

LEAST_MEASURED, LEAST_WITH_ALLELES = 0.5, 0.75  # shares of the autosomes
SMOOTHED_BELOW = 3_000_000
LONG_LOH, LONG_IMBALANCE, LONG_SIDE = 15_000_000, 11_000_000, 10_000_000
OTHER_PLOIDY = 1.25
SUBTELOMERE = 5_000_000


class Region(NamedTuple):
    start: int
    end: int
    kind: Any

    @property
    def length(self) -> int:
        return self.end - self.start


def genome_figures(rows: pd.DataFrame, genome: Genome, fits: list[dict[str, float]]) -> dict[str, Any]:
    """From the rows of the copy number table. `fits` are the summary's alternatives."""
    rows = rows[genome.autosomal[contig_codes(rows)] & rows["copy_number"].notna()]
    length = (rows["end"] - rows["start"]).to_numpy()
    autosomes = np.array(list(genome.lengths.values()))[genome.autosomal].sum()
    if length.sum() <= LEAST_MEASURED * autosomes:
        return dict.fromkeys(("genome_doubled", "fraction_altered", "hrd"))
    copies, minor = rows["common_copies"], rows["common_minor"]
    has_alleles = bool((minor.notna() & (copies > 1)).any())
    is_scored = genome.build and has_alleles and length[minor.notna()].sum() >= LEAST_WITH_ALLELES * autosomes
    return {
        "genome_doubled": is_doubled(rows, has_alleles, fits),
        "fraction_altered": round(float(np.average(rows["state"] != "neutral", weights=length)), 4),
        "hrd": scar_counts(rows[minor.notna()], genome) if is_scored else None,
    }


def is_doubled(rows: pd.DataFrame, has_alleles: bool, fits: list[dict[str, float]]) -> bool | None:
    """Whether the major copy number is 2 or more in over half of the genome, in every close fit."""
    copies, minor, length = rows["common_copies"], rows["common_minor"], rows["end"] - rows["start"]
    close = [fit["ploidy"] / fits[0]["ploidy"] for fit in fits if fit["log_likelihood"] > -np.log(CLOSE_ODDS)]
    if np.average(copies - minor.fillna(copies // 2) >= 2, weights=length) > 0.5:
        return True if min(close, default=1) > 1 / OTHER_PLOIDY else None
    is_ruled_out = has_alleles and np.average(copies - minor.fillna(0) >= 2, weights=length) <= 0.5
    return False if is_ruled_out and max(close, default=1) < OTHER_PLOIDY else None


def scar_counts(rows: pd.DataFrame, genome: Genome) -> dict[str, int]:
    counts = dict.fromkeys(("loh", "telomeric_imbalance", "large_scale_transitions"), 0)
    for contig, own in rows.groupby("chrom", observed=True):
        if (centromere := genome.centromere(contig)) is None:
            continue
        alleles = zip(own["common_copies"] - own["common_minor"], own["common_minor"], strict=True)
        regions = list(map(Region, own["start"], own["end"], alleles, strict=True))
        counts["loh"] += long_loh(regions)
        counts["telomeric_imbalance"] += telomeric_imbalances(regions, centromere, genome.lengths[contig])
        for start, end in ((0, centromere[0]), (centromere[1], genome.lengths[contig])):
            arm = [Region(max(one.start, start), min(one.end, end), one.kind) for one in regions]
            counts["large_scale_transitions"] += transitions([one for one in arm if one.length > 0])
    return counts | {"sum": sum(counts.values())}


def long_loh(regions: list[Region]) -> int:
    """Regions of LOH over 15 Mb that are not the whole chromosome."""
    runs = smoothed([one._replace(kind=one.kind[0] > one.kind[1] == 0) for one in regions])
    return sum(run.kind and run.length > LONG_LOH for run in runs) if len(runs) > 1 else 0


def telomeric_imbalances(regions: list[Region], centromere: tuple[int, int], length: int) -> int:
    """Regions of allelic imbalance over 11 Mb that reach a subtelomere and do not cross the centromere."""
    runs = smoothed([one._replace(kind=one.kind[0] != one.kind[1]) for one in regions])
    if len(runs) < 2:
        return 0
    first, last = runs[0], runs[-1]
    # A break at the centromere is known only to the bins beside it.
    ends = [first] * (first.start < SUBTELOMERE and first.end < centromere[1] + SMOOTHED_BELOW)
    ends += [last] * (last.end > length - SUBTELOMERE and last.start > centromere[0] - SMOOTHED_BELOW)
    return sum(run.kind and run.length > LONG_IMBALANCE for run in ends)


def transitions(arm: list[Region]) -> int:
    """Breaks between regions of 10 Mb or more, with under 3 Mb between them."""
    return sum(
        min(left.length, right.length) >= LONG_SIDE and right.start - left.end < SMOOTHED_BELOW
        for left, right in itertools.pairwise(smoothed(arm))
    )


def smoothed(regions: list[Region]) -> list[Region]:
    """Regions under 3 Mb are dropped, the shortest first, and like neighbours are joined."""
    runs: list[Region] = []
    for kind, group in itertools.groupby(regions, lambda one: one.kind):
        alike = list(group)
        runs.append(Region(alike[0].start, alike[-1].end, kind))
    while (
        runs and runs[at := min(range(len(runs)), key=lambda row: runs[row].length)].length < SMOOTHED_BELOW
    ):
        del runs[at]
        if 0 < at < len(runs) and runs[at - 1].kind == runs[at].kind:
            runs[at - 1] = runs[at - 1]._replace(end=runs.pop(at).end)
    return runs
