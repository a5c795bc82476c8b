"""The autosomes of a sample and of its panel's controls, in long windows that no short variant moves."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from copystep.call.evidence.sample import Evidence
from copystep.core.genome.contigs import Genome
from copystep.core.genome.runs import bin_ranges, changes, contig_codes, run_means, run_numbers, run_sizes
from copystep.core.panels.null import Null
from copystep.core.stats.noise import LN2, LOWEST_VARIANCE, clipped_variance

CELLS = 2800  # in a genome, so about 1 Mb each in a human's
WINDOW, AROUND, WAVE = 12, 15, 4  # in cells
WAVE_LUCK = 3.5  # about two standard errors, over the root of the number of cells
FEWEST_CELLS, MOST_WINDOWS = 30, 600
STUB = 0.08  # of a usual arm
STRAY_Z, FAR_LOG2 = 3.5, 0.25


@dataclass(frozen=True)
class Windows:
    """`change` is the ratio over its mean, less 1. `variance` is that of noise that is not shared.

    `place` is in windows of the usual length. `copies` are a known tumor's.
    Each row of `controls` is one's change, whose variance is `noise` times the sample's. `waves` is the
    variance that a few cells share in the sample, beyond what they do in the controls.
    """

    change: np.ndarray
    variance: np.ndarray
    contig: np.ndarray
    arm: np.ndarray
    place: np.ndarray
    copies: np.ndarray
    controls: np.ndarray
    noise: np.ndarray
    waves: float


def windows_of(evidence: Evidence, keeps_far: bool, copies: np.ndarray | None = None) -> Windows | None:
    """Bins form cells, and cells windows, which also end where the bins' `copies` change.

    Bins whose copies are NaN are left out and, unless it `keeps_far`, segments too far off for a faint
    one. None if too little remains.
    """
    bins, genome = evidence.bins, evidence.ratios.genome
    copies = np.zeros(len(bins)) if copies is None else copies
    contig, lengths = contig_codes(bins), np.array(list(genome.lengths.values()))
    width = lengths[np.unique(contig)] @ genome.autosomal[np.unique(contig)] / CELLS
    used = (genome.autosomal & (lengths >= WINDOW * width))[contig] & ~np.isnan(copies)
    used &= ~on_stub(evidence)
    if not keeps_far:
        used &= ~far_off(evidence)
    if not used.any():
        return None
    bins, contig, copies = bins[used], contig[used], copies[used]
    arm, place = arms_of(bins, genome), (bins["start"] + bins["end"]).to_numpy() / 2 / width
    cells, weight = changes(arm, place.astype(int)), bins["weight"].to_numpy() / LN2**2
    if len(cells) < FEWEST_CELLS:
        return None
    ratio, copies = (run_means(values, weight, cells) for values in (bins["ratio"].to_numpy(), copies))
    contig, arm, place, weight = contig[cells], arm[cells], place[cells], np.add.reduceat(weight, cells)
    first = changes(even_parts(arm, place), copies.round())
    first = first if len(first) <= MOST_WINDOWS else changes(even_parts(arm, place))
    kept, scale, waves = noise_of(ratio, weight, arm)
    controls, noise, their_waves = [], [], []
    for change in Null(evidence.panel, bins).run_means(cells) if evidence.panel else ():
        if np.isnan(change).mean() < 0.5:
            trusted, own_scale, own_waves = noise_of(change, weight, arm)
            controls.append(run_means(np.nan_to_num(change), trusted, first))
            noise.append(own_scale / scale)
            their_waves.append(own_waves)
    mean = float(np.average(ratio, weights=kept))
    return Windows(
        run_means(ratio, kept, first) / mean - 1,
        scale / np.add.reduceat(kept, first) / mean**2,
        contig[first],
        arm[first],
        run_means(place, weight, first) / WINDOW,
        run_means(copies, kept, first),
        np.reshape(controls, (-1, len(first))),
        np.array(noise) * mean**2,
        max(waves - float(np.median(their_waves or 0)), 0) / mean**2,
    )


def on_stub(evidence: Evidence) -> np.ndarray:
    """Whether each bin is on an arm that can hardly be read, such as the short one of chromosome 21."""
    arm = arms_of(evidence.bins, evidence.ratios.genome)
    size = np.bincount(arm)[arm]
    return (size < STUB * np.median(size)) & evidence.profile.is_tiled


def far_off(evidence: Evidence) -> np.ndarray:
    """Whether each bin's segment is, as an inherited variant's would be."""
    log2, first = evidence.segments["log2"].to_numpy(), bin_ranges(evidence.bins, evidence.segments)[0]
    by_bin = log2[np.maximum(np.searchsorted(first, np.arange(len(evidence.bins)), "right") - 1, 0)]
    return abs(by_bin - np.median(by_bin)) > FAR_LOG2


def arms_of(bins: pd.DataFrame, genome: Genome) -> np.ndarray:
    """Each bin's arm, numbered from 0. A contig with no known centromere is one arm."""
    centromere = np.array([(genome.centromere(contig) or (0, 0))[0] for contig in genome.lengths])
    contig = contig_codes(bins)
    return run_numbers(changes(contig, bins["start"].to_numpy() >= centromere[contig]), len(bins))


def even_parts(arm: np.ndarray, place: np.ndarray) -> np.ndarray:
    """Each cell's window, so that those of an arm are equally long."""
    first = changes(arm)
    span = place[first + run_sizes(first, len(arm)) - 1] - place[first] + 1
    parts = np.maximum(np.round(span / WINDOW), 1)
    along = (place - place[first][arm]) / span[arm]
    return (np.cumsum(parts) - parts)[arm] + (along * parts[arm]).astype(int)


def noise_of(values: np.ndarray, weight: np.ndarray, arm: np.ndarray) -> tuple[np.ndarray, float, float]:
    """The cells' weights, the variance at weight 1, and the variance of waves that chance cannot explain.

    Strays get next to no weight: an inherited variant of one cell moves an arm as far as a faint tumor does.
    Waves show between neighbouring runs of cells, where a tumor's few steps do not.
    """
    steps = np.diff(values) / np.sqrt(1 / weight[1:] + 1 / weight[:-1])
    scale = max(clipped_variance(steps[~np.isnan(steps)]), LOWEST_VARIANCE)
    is_near = np.square(values - local_medians(np.nan_to_num(values), arm)) * weight < STRAY_Z**2 * scale
    weight = weight * np.where(is_near, 1, 1e-4)
    total, held = (np.convolve(v, np.ones(WAVE), "valid") for v in (np.nan_to_num(values) * weight, weight))
    steps = ((total / held)[WAVE:] - (total / held)[:-WAVE]) / np.sqrt(1 / held[WAVE:] + 1 / held[:-WAVE])
    rough = clipped_variance(steps[arm[: len(steps)] == arm[2 * WAVE - 1 :]])
    beyond_chance = max(rough - scale * (1 + WAVE_LUCK / np.sqrt(len(arm))), 0)
    return weight, scale + beyond_chance, beyond_chance / float(np.median(held))


def local_medians(values: np.ndarray, arm: np.ndarray) -> np.ndarray:
    """Of the cells of its arm that are nearest to each. Those of a short arm are repeated evenly."""
    first = changes(arm)
    size = run_sizes(first, len(arm))[arm, None]
    start = np.arange(len(arm))[:, None] - first[arm, None] - AROUND // 2
    start = first[arm, None] + np.clip(start, 0, np.maximum(size - AROUND, 0))
    return np.median(values[start + np.arange(AROUND) * np.minimum(size, AROUND) // AROUND], axis=1)
