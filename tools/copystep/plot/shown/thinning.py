"""Averages small, noisy bins into points for display, without hiding a focal event.

No point averages across a cut. Cuts lie at the ends of contigs, segments and calls, and around any run
of bins that stands out from both its flanks, whether or not the segmenter found it.
"""

import numpy as np
import pandas as pd

from copystep.core.genome.runs import bin_ranges
from copystep.core.stats.noise import LN2, MAD_TO_SD

STANDOUT_Z = 6.0
MOST_STANDOUTS = 2_000
FLANK_BLOCKS = 8
FEWEST_BLOCKS = 1_000
POINT_SD, PRENATAL_POINT_SD = 0.2, 0.02  # in log2; a fetal trisomy is about 0.05
FEWEST_POINTS = 150
TINY = 1e-6


def find_cuts(bins: pd.DataFrame, intervals: list[pd.DataFrame]) -> np.ndarray:
    """For each bin, whether a point must begin there."""
    cut = np.ones(len(bins) + 1, bool)
    cut[1:-1] = np.diff(bins["chrom"].cat.codes.to_numpy()) != 0
    if intervals:
        spans = pd.concat([frame[["chrom", "start", "end"]] for frame in intervals])
        cut[np.concatenate(bin_ranges(bins, spans))] = True
    cut[standouts(bins["ratio"].to_numpy(), bins["weight"].to_numpy())] = True
    return cut[:-1]


def standouts(ratio: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """The ends of the blocks of 1, 2, 4 ... bins that lie far above or below both their flanks."""
    weight = weight / LN2**2
    total, size = ratio * weight, 1
    found = [np.empty((3, 0))]
    while len(total) >= FEWEST_BLOCKS:
        blocks, scores = outlying_blocks(total, weight)
        found.append(np.array([blocks * size, (blocks + 1) * size, scores]))
        even = len(total) // 2 * 2
        total, weight = total[:even:2] + total[1:even:2], weight[:even:2] + weight[1:even:2]
        size *= 2
    first, after, score = np.hstack(found)
    strongest = np.argsort(-score, kind="stable")[:MOST_STANDOUTS]
    return np.concatenate([first[strongest], after[strongest]]).astype(np.int64)


def outlying_blocks(total: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    def flank_sums(values: np.ndarray) -> np.ndarray:
        sums = np.cumsum(np.pad(values, FLANK_BLOCKS + 2, "reflect"))
        return sums[FLANK_BLOCKS:] - sums[:-FLANK_BLOCKS]

    level = total / weight
    flank = flank_sums(total) / flank_sums(weight)
    # One block is skipped on either side, as the event may reach into it.
    before, after = flank[: len(level)], flank[FLANK_BLOCKS + 3 : FLANK_BLOCKS + 3 + len(level)]
    nearest = np.clip(level, np.minimum(before, after), np.maximum(before, after))
    some = slice(None, None, 1 + len(level) // 20_000)
    spread = max(MAD_TO_SD * np.median(poisson_z(level[some], before[some], weight[some])), 1.0)
    # The chi-square bound is cheap, and never below the deviance by more than half.
    near = np.flatnonzero(2 * (level - nearest) ** 2 * weight > (STANDOUT_Z * spread) ** 2 * nearest)
    score = poisson_z(level[near], nearest[near], weight[near]) / spread
    return near[score > STANDOUT_Z], score[score > STANDOUT_Z]


def poisson_z(level: np.ndarray, expected: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """The root of the deviance, which stays near normal even for counts of a few reads."""
    level, expected = np.maximum(level, TINY), np.maximum(expected, TINY)
    return np.sqrt(np.abs(2 * weight * (level * np.log(level / expected) - level + expected)))


def bins_per_point(weight: np.ndarray, most_points: int, point_sd: float = POINT_SD) -> int:
    """Enough to leave `most_points` and, if bins are plentiful, enough to calm the noise."""
    calm = 1 / (point_sd**2 * weight.mean()) if len(weight) else 1
    return max(-(-len(weight) // most_points), min(round(calm), len(weight) // FEWEST_POINTS), 1)


def divide_evenly(starts: np.ndarray, lengths: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """Where each part of each stretch begins."""
    part = np.arange(parts.sum()) - np.repeat(np.cumsum(parts) - parts, parts)
    return np.repeat(starts, parts) + part * np.repeat(lengths, parts) // np.repeat(parts, parts)


def average(bins: pd.DataFrame, size: float) -> pd.DataFrame:
    """Points of about `size` bins each, made by dividing every stretch between two cuts evenly."""
    if size <= 1 or bins.empty:
        return bins.assign(middle=(bins["left"] + bins["right"]) / 2, count=1)
    starts = np.union1d([0], np.flatnonzero(bins["cut"].to_numpy()))
    lengths = np.diff(starts, append=len(bins))
    parts = np.maximum(np.round(lengths / size), 1).astype(np.int64)
    first = divide_evenly(starts, lengths, parts)
    last = np.append(first[1:], len(bins)) - 1
    weight, left, right = (bins[name].to_numpy() for name in ("weight", "left", "right"))
    summed = np.add.reduceat(weight, first)
    points = bins.iloc[first].assign(
        end=bins["end"].to_numpy()[last],
        right=right[last],
        middle=(left[(first + last) // 2] + right[(first + last + 1) // 2]) / 2,
        count=last + 1 - first,
        weight=summed,
        ratio=np.add.reduceat(weight * bins["ratio"].to_numpy(), first) / summed,
    )
    if "panel_sd" in bins:
        spread = np.nan_to_num(bins["panel_sd"].to_numpy())
        points["panel_sd"] = np.sqrt(np.add.reduceat((weight * spread) ** 2, first)) / summed
    return points


def thin_sites(sites: pd.DataFrame, calls: pd.DataFrame, most: int, per_call: int = 40) -> pd.DataFrame:
    """An even choice of about `most` SNP sites, and some more from each call."""
    keep = np.arange(len(sites)) % -(-max(len(sites), 1) // most) == 0
    first, after = bin_ranges(sites, calls)
    first, after = first[after > first], after[after > first]
    steps = np.linspace(0, 1, max(min(per_call, most // max(len(first), 1)), 1), endpoint=False)
    keep[(first[:, None] + steps * (after - first)[:, None]).astype(np.int64)] = True
    return sites[keep]
