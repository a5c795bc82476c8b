"""Counts with planted events, drawn bin by bin: quick enough for whole genomes."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from copystep.simulate.genomes import Event

WAVE_LENGTHS = (10_000, 100_000, 1_000_000)


def smooth_noise(position: np.ndarray, length: float, rng: np.random.Generator) -> np.ndarray:
    """Noise of about unit variance that is alike over `length` bases."""
    knots = np.arange(0, position[-1] + 2 * length, length)
    return np.interp(position, knots, rng.normal(0, np.sqrt(1.5), len(knots)))


def simulate_counts(
    contigs: Mapping[str, int],
    events: Sequence[Event] = (),
    *,
    bin_size: int = 1000,
    fragments: float = 40,
    purity: float = 1,
    waves: float = 0.02,
    gc_waves: float = 0.05,
    seed: int = 1,
) -> pd.DataFrame:
    """A plain counts table with about `fragments` in a bin of two copies.

    `waves` is the standard deviation of noise that nothing explains, and `gc_waves` that of noise that
    follows GC over megabases. GC depends only on `contigs` and `bin_size`, so samples can share it.
    """
    genome_rng, rng = np.random.default_rng(0), np.random.default_rng([2, seed])
    tables = []
    for contig, length in contigs.items():
        start = np.arange(0, length, bin_size)
        end = np.minimum(start + bin_size, length)
        isochores = smooth_noise(start, 1_000_000, genome_rng)
        gc = np.clip(0.42 + 0.03 * isochores + 0.04 * smooth_noise(start, 2 * bin_size, genome_rng), 0.2, 0.7)
        log_bias = -0.5 * np.square((gc - 0.45) / 0.2) + gc_waves * isochores
        log_bias += sum(smooth_noise(start, scale, rng) for scale in WAVE_LENGTHS) * waves / np.sqrt(3)
        copies = np.full(len(start), 2.0)
        for event in (event for event in events if event.contig == contig):
            rows = slice(event.start // bin_size, -(-event.end // bin_size))
            inside = np.minimum(end[rows], event.end) - np.maximum(start[rows], event.start)
            copies[rows] += purity * (event.copies - 2) * inside / (end - start)[rows]
        mean = fragments * np.exp(log_bias) * np.maximum(copies, 0) / 2 * (end - start) / bin_size
        columns = {"start": start, "end": end, "reads": rng.poisson(mean), "gc": gc.round(4)}
        tables.append(pd.DataFrame({"chrom": contig, **columns}))
    return pd.concat(tables, ignore_index=True)


def scatter_events(
    contigs: Mapping[str, int], lengths: Sequence[int], copies: Sequence[int], rng: np.random.Generator
) -> list[Event]:
    """Events of the given lengths and copy numbers, at random places and well apart."""
    names, sizes = list(contigs), np.array(list(contigs.values()))
    placed: dict[str, list[Event]] = {name: [] for name in names}
    for length, number in sorted(zip(lengths, copies, strict=True), reverse=True):
        for _ in range(10_000):
            contig = names[rng.choice(len(names), p=sizes / sizes.sum())]
            start = int(rng.integers(contigs[contig]))
            low, high = start - max(30_000, length // 5), start + length + max(30_000, length // 5)
            if (
                low > 0
                and high < contigs[contig]
                and all(e.end < low or high < e.start for e in placed[contig])
            ):
                placed[contig].append(Event(contig, start, start + int(length), int(number), junction=False))
                break
        else:
            raise ValueError("the events do not fit on the contigs")
    return [event for name in names for event in sorted(placed[name], key=lambda event: event.start)]
