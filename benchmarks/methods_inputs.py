"""Large simulated inputs for the speed benchmarks, as the tables that users would give."""

from pathlib import Path

import numpy as np
import pandas as pd
from methods_simulation import save

from copystep.core.genome.builds import HG38
from copystep.simulate.counts import simulate_counts

AUTOSOMES = {str(number): HG38.chromosomes[str(number)][0] for number in range(1, 23)}
EVENT_BINS = 10


def human(share: float = 1.0) -> dict[str, int]:
    return {name: int(length * share) for name, length in AUTOSOMES.items()}


def counts(
    contigs: dict[str, int], width: int, fragments: float, events: int, seed: int = 1
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Counts with gains and losses of ten bins or more, and those events."""
    table = simulate_counts(contigs, bin_size=width, fragments=1.5 * fragments, seed=seed)
    return with_events(table, events, seed)


def with_events(table: pd.DataFrame, events: int, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Thin counts that stand for three copies down to two, or to one in the losses."""
    rng, room = np.random.default_rng(seed), len(table) // events
    size = np.minimum(EVENT_BINS * 10 ** rng.uniform(0, 2, events), room // 4).astype(int)
    first = np.arange(events) * room + rng.integers(0, room // 2, events)
    state, copies = rng.choice([1, 3], events), np.full(len(table), 2)
    for low, bins, number in zip(first, size, state, strict=True):
        copies[low : low + bins] = number
    left, right = table.iloc[first].reset_index(), table.iloc[first + size - 1].reset_index()
    planted = left[["chrom", "start"]].assign(end=right["end"], type=np.where(state == 1, "DEL", "DUP"))
    return table.assign(reads=rng.binomial(table["reads"], copies / 3)), planted[
        left["chrom"] == right["chrom"]
    ]


def scaffolds(count: int, bins: int, width: int) -> pd.DataFrame:
    """A draft assembly of equal scaffolds."""
    table = counts({"whole": count * bins * width}, width, 100, 100)[0]
    start = table["start"] % (bins * width)
    return table.assign(chrom="scaffold" + (table.index // bins).astype(str), start=start, end=start + width)


def exome(targets: int, events: int, seed: int) -> pd.DataFrame:
    """Targets of uneven width and capture efficiency, the same for every seed."""
    design, rng = np.random.default_rng(0), np.random.default_rng(seed)
    table = simulate_counts(human(), bin_size=sum(AUTOSOMES.values()) // targets, fragments=2000, seed=seed)
    width = design.lognormal(5, 0.5, len(table)).clip(50, 3000).astype(int)
    start = table["start"] + design.integers(0, 10_000, len(table))
    share = width / 3000 * design.lognormal(0.5, 0.5, len(table))
    table = table.assign(start=start, end=start + width, reads=rng.poisson(table["reads"] * share))
    return with_events(table, events, seed)[0]


def junctions(events: pd.DataFrame) -> pd.DataFrame:
    """One for each event, exact to the base."""
    is_loss, start, end = events["type"] == "DEL", events["start"], events["end"]
    return events[["chrom", "start", "type"]].assign(
        end=start + 1,
        side=np.where(is_loss, "left", "right"),
        position=start,
        mate_chrom=events["chrom"],
        mate_start=end,
        mate_end=end + 1,
        mate_side=np.where(is_loss, "right", "left"),
        mate_position=end,
        fragments=6,
        split_reads=3,
        pairs=4,
        mapq=60,
    )


def saved(table: pd.DataFrame, path: Path) -> Path:
    save(table, path)
    return path
