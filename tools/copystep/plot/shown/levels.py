"""A member's depth and changes, against what is normal for it."""

import numpy as np
import pandas as pd

from copystep.core.genome.intervals import covered_share
from copystep.core.tables.places import Places
from copystep.plot.shown.members import Member

STRONGEST_LOG2 = 2.0  # or one homozygous deletion would colour its whole column
LOG2_THRESHOLD = 0.2  # stands in for calls where there are none


def usual_depth(member: Member, spans: pd.DataFrame) -> np.ndarray:
    """With the autosomes as 1. A boy takes a share of X from his mother's plasma. NaN if that is unknown."""
    share, summary = member.normal_share(spans), member.summary
    if not member.is_prenatal:
        return share
    # An older summary lacks the ratio, which also allows for boys among the controls.
    fraction = summary.get("fetal_fraction") or 0
    lacking = {"male": fraction / 2, "female": 0}.get(summary.get("fetal_sex", ""), np.nan if fraction else 0)
    usual = summary.get("normal_x_ratio") or 1 - lacking
    return np.where(Places.of(member.profile.holding(spans)).x, usual, share)


def relative_profile(member: Member) -> pd.DataFrame:
    """The profile with a normal X and Y at zero, and without a woman's Y or a mother's own variants."""
    frame = member.profile.frame
    share = usual_depth(member, frame)
    if member.is_prenatal and member.calls is not None:
        share = np.where(covered_share(frame, member.calls[is_maternal(member.calls)]) > 0.5, 0, share)
    return frame.assign(
        log2=frame["log2"].clip(-STRONGEST_LOG2, STRONGEST_LOG2) - np.log2(np.where(share > 0, share, np.nan))
    )


def is_maternal(calls: pd.DataFrame) -> pd.Series:
    return calls["origin"] == "maternal" if "origin" in calls else pd.Series(False, calls.index)


def changes(member: Member) -> pd.DataFrame:
    if member.calls is not None:
        return member.calls[~is_maternal(member.calls)]
    profile = relative_profile(member)
    changed = profile[profile["log2"].abs() > LOG2_THRESHOLD]
    return changed.assign(type=np.where(changed["log2"] > 0, "DUP", "DEL"))
