"""The kinds of change that a reader tells apart, and how much each weighs."""

from typing import Any

import numpy as np
import pandas as pd

from copystep.core.tables.states import states_of
from copystep.core.tables.summary import scaling_purity

# Worst first. Each has its name, and what is said of a gene or a chromosome that has it.
KINDS = {
    "amplification": ("Amplification", "amplified"),
    "homozygous_deletion": ("Homozygous deletion", "homozygously deleted"),
    "complete_loss": ("Complete loss", "completely lost"),
    "loss": ("Loss", "lost"),
    "gain": ("Gain", "gained"),
    "loh": ("LOH", "with LOH"),
}
EXTREME = ("amplification", "homozygous_deletion", "complete_loss")
OF_TYPE = {"DEL": "loss", "DUP": "gain", "LOH": "loh"}


def tumor_ploidy(summary: dict[str, Any]) -> float | None:
    """What a tumor's gains and losses are against. None unless its copies are known."""
    return (
        (summary.get("ploidy") or 2) if summary.get("assay") == "tumor" and scaling_purity(summary) else None
    )


def call_states(calls: pd.DataFrame, summary: dict[str, Any]) -> np.ndarray:
    copies, share = (calls[name].to_numpy(float) for name in ("copy_number", "cell_fraction"))
    return states_of(copies, share, calls["normal_copy_number"].fillna(2).to_numpy(), tumor_ploidy(summary))


def call_kinds(calls: pd.DataFrame, summary: dict[str, Any]) -> pd.Series:
    """A call's type, unless it is extreme. The loss of a lone X is complete, but not homozygous."""
    kinds = calls["type"].map(OF_TYPE).astype(object)
    is_empty = (calls["copy_number"] == 0) & (kinds == "loss")
    has_two = calls["normal_copy_number"].fillna(2) > 1
    kinds = kinds.mask(is_empty, "complete_loss").mask(is_empty & has_two, "homozygous_deletion")
    return kinds.mask((call_states(calls, summary) == "amplification") & (kinds == "gain"), "amplification")
