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
    copies, share = (calls[name].to_numpy(float) for name in ("copy_number", "cell_fraction"))
    normal = calls["normal_copy_number"].fillna(2).to_numpy()
    return states_of(copies, share, normal, tumor_ploidy(summary))


def kinds_by_state(rows: pd.DataFrame) -> pd.Series:
    """One of KINDS, or `normal`, by each row's `state` or else its `type`. A lone X is never homozygous."""
    state = rows["state"].astype(object).replace("neutral", "normal")
    kinds = state.where(state.isin([*KINDS, "normal"]), rows["type"].astype(object).map(OF_TYPE))
    is_pair = rows["normal_copy_number"].fillna(2) > 1
    has_loh = (rows["type"] == "LOH") | ((rows["minor_copy_number"] == 0) & is_pair)
    kinds = kinds.mask((kinds == "homozygous_deletion") & ~is_pair, "complete_loss")
    return kinds.mask((kinds == "normal") & has_loh, "loh")


def call_kinds(calls: pd.DataFrame, summary: dict[str, Any]) -> pd.Series:
    """Against a normal cell: a call's type, unless it is extreme."""
    kinds = kinds_by_state(calls.assign(state=call_states(calls, summary)))
    return kinds.where(kinds.isin(EXTREME), calls["type"].astype(object).map(OF_TYPE))


def with_kinds(calls: pd.DataFrame, summary: dict[str, Any]) -> pd.DataFrame:
    """Adds each call's `kind`, its copies `by_depth`, and whether those are `off_copies` that it states."""
    kinds = kinds_by_state(calls.assign(state=call_states(calls, summary)))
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
