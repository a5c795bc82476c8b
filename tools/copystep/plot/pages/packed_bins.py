"""A sample's bins, packed small for its page. web/sample/bins.js unpacks them."""

import zlib
from typing import Any

import numpy as np
import pandas as pd

from copystep.core.genome.runs import bin_ranges
from copystep.core.stats.noise import LN2
from copystep.plot.pages.page import packed
from copystep.plot.shown import thinning
from copystep.plot.shown.sample import Sample

MOST_BINS = 3_300_000
FINE_BINS = 1_000_000
FEWEST_BINS = 100_000
WHOLE_BINS_AT_ENDS = 30
STEPS_PER_OCTAVE = 3
OCTAVES_BELOW_ONE = 30


def packed_bins(sample: Sample, room: int) -> tuple[dict[str, Any], str]:
    """The bins as at most `room` characters, and how to read them.

    If they do not fit, neighbours are merged, except around the ends of calls.
    """
    bins = sample.axis.place(sample.bins)
    size = -(-len(bins) // MOST_BINS)
    while True:
        points = thinning.average(whole_at_ends(bins, sample.calls), size) if size > 1 else bins
        layout, text = pack_columns(points)
        if len(text) <= room or len(bins) // size < FEWEST_BINS:
            return layout | {"merged": size}, text
        size *= 2


def whole_at_ends(bins: pd.DataFrame, calls: pd.DataFrame) -> pd.DataFrame:
    reach = min(WHOLE_BINS_AT_ENDS, FEWEST_BINS // max(len(calls), 1))
    near = np.concatenate(bin_ranges(bins, calls))[:, None] + np.arange(-reach, reach + 1)
    cut = bins["cut"].to_numpy().copy()
    cut[near.clip(0, len(bins) - 1)] = True
    return bins.assign(cut=cut)


def pack_columns(bins: pd.DataFrame) -> tuple[dict[str, Any], str]:
    """Whole numbers, stored one byte of each at a time, so that the bytes that seldom change vanish."""
    left, right, weight = (bins[name].to_numpy() for name in ("left", "right", "weight"))
    # Counts have even noise on the scale of their root. Steps of a third of it leave averages unchanged.
    noise = LN2 / 2 / np.sqrt(np.median(weight))
    step = float(np.clip(noise / 3, 0.0005, 0.02)) / (1 if len(bins) > FINE_BINS else 8)
    columns = {
        "gap": left - np.append(0, right[:-1]),
        "width": right - left,
        "root": np.sqrt(bins["ratio"].to_numpy().clip(max=1e6)) / step,
        "weight": octave_steps(weight),
        "cut": bins["cut"].to_numpy().astype(np.uint8),
    }
    if "panel_sd" in bins:
        columns["spread"] = octave_steps(bins["panel_sd"].fillna(0).to_numpy())
    planes, sizes = [], {}
    for name, values in columns.items():
        whole = values.round().astype("<u8")
        sizes[name] = max(-(-int(whole.max()).bit_length() // 8), 1)
        planes.append(whole.view(np.uint8).reshape(-1, 8)[:, : sizes[name]].T.tobytes())
    scales = {"step": step, "stepsPerOctave": STEPS_PER_OCTAVE, "octavesBelowOne": OCTAVES_BELOW_ONE}
    return {"count": len(bins), "bytes": sizes, **scales}, packed(b"".join(planes), zlib.Z_RLE)


def octave_steps(values: np.ndarray) -> np.ndarray:
    reach = 2.0**OCTAVES_BELOW_ONE
    return STEPS_PER_OCTAVE * (np.log2(values.clip(1 / reach, reach)) + OCTAVES_BELOW_ONE)
