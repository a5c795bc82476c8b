"""The kinds of change that a reader tells apart, and what a call's own depth says of its copies."""

from typing import Any

import numpy as np
import pandas as pd

from copystep.core.tables.states import states_of
from copystep.core.tables.summary import facts_in, scaling_purity

# Worst first. Each has its name, and what is said of a gene or chromosome that has it.
KINDS = {
    "amplification": ("Amplification", "amplified"),
    "homozygous_deletion": ("Homozygous deletion", "homozygously deleted"),
    "complete_loss": ("Complete loss", "completely lost"),
    "loss": ("Loss", "lost"),
    "gain": ("Gain", "gained"),
    "loh": ("LOH", "with LOH"),
}
EXTREME = ("amplification", "homozygous_deletion", "complete_loss")
OF_TYPE = {"DEL": "loss", "DUP": "gain", "LOH": "loh", ".": "normal"}
# Depth is off its copies beyond so many standard deviations, copies, and this share of them.
OFF_SD, OFF_COPIES, OFF_SHARE = 3, 0.3, 0.05


def tumor_ploidy(summary: dict[str, Any]) -> float | None:
    """What a tumor's gains and losses are against. None unless its copies are known."""
    is_known = summary.get("assay") == "tumor" and scaling_purity(summary)
    return (summary.get("ploidy") or 2) if is_known else None


def call_states(calls: pd.DataFrame, summary: dict[str, Any]) -> np.ndarray:
    copies, share, normal = (
        calls[name].to_numpy(float) for name in ("copy_number", "cell_fraction", "normal_copy_number")
    )
    return states_of(copies, share, np.nan_to_num(normal, nan=2), tumor_ploidy(summary))


def kinds_of(rows: pd.DataFrame, states: np.ndarray, has_loh: np.ndarray) -> np.ndarray:
    """One of KINDS, or `normal`, by each row's state or else its `type`.

    A lone X is never homozygous, and what most cells still have is only a loss.
    """
    types = rows["type"].to_numpy(object) if "type" in rows else np.full(len(rows), ".")
    is_pair = ~(rows["normal_copy_number"].to_numpy(float) <= 1)
    is_empty, is_minority = states == "homozygous_deletion", rows["cell_fraction"].to_numpy(float) < 0.5
    rules = [
        ("loss", is_empty & is_minority),
        ("complete_loss", is_empty & ~is_pair),
        *((state, states == state) for state in KINDS),
        *((OF_TYPE[name], (types == name) & (states != "neutral")) for name in ("DEL", "DUP")),
        ("loh", (types == "LOH") | (has_loh & is_pair)),
    ]
    names = np.array([*(kind for kind, _ in rules), "normal"], object)
    return names[np.argmax([*(holds for _, holds in rules), np.ones(len(rows), bool)], axis=0)]


def row_kinds(rows: pd.DataFrame) -> np.ndarray:
    """Of the rows of a tumor's copy number table."""
    return kinds_of(rows, rows["state"].to_numpy(object), rows["loh"].to_numpy(bool))


def against_ploidy(calls: pd.DataFrame, summary: dict[str, Any]) -> np.ndarray:
    """The kind of each call. In a triploid tumor, a gain to three copies is `normal`."""
    return kinds_of(calls, call_states(calls, summary), calls["minor_copy_number"].to_numpy(float) == 0)


def call_kinds(calls: pd.DataFrame, summary: dict[str, Any]) -> np.ndarray:
    """Against a normal cell: a call's type, unless it is extreme."""
    kinds = against_ploidy(calls, summary)
    return np.where(np.isin(kinds, EXTREME), kinds, calls["type"].astype(object).map(OF_TYPE))


def with_kinds(calls: pd.DataFrame, summary: dict[str, Any]) -> pd.DataFrame:
    """Adds each call's `kind`, its copies `by_depth`, and whether those are `off_copies` that it states."""
    kinds = against_ploidy(calls, summary)
    normal, purity = calls["normal_copy_number"].fillna(2), scaling_purity(summary)
    ploidy = 2 if summary.get("assay") == "tumor" else facts_in(summary).ploidy or 2
    neutral = np.nan if summary.get("assay") == "nipt" else summary.get("neutral_ratio") or np.nan
    change = (ploidy * np.exp2(calls["log2"]) / neutral - normal) / (purity or 1)
    if "origin" in calls:  # an inherited variant is in the normal cells too
        change = change.mask(calls["origin"] == "germline")
    # A subclone differs by one copy from the other tumor cells, and a mosaic's other cells are normal.
    step, share = calls["copy_number"] - normal, calls["cell_fraction"].fillna(1)
    stated = step - (1 - share) * (np.sign(step) if purity else step)
    by_depth = (normal + change).clip(lower=0)
    margin = np.fmax(OFF_SD * abs(change / calls["z"]), (OFF_SHARE * by_depth).clip(lower=OFF_COPIES))
    return calls.assign(kind=kinds, by_depth=by_depth, off_copies=abs(by_depth - normal - stated) > margin)
