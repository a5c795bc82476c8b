"""What a member has at given places. pages/web/cohort/findings.js does the same for what a reader types."""

import numpy as np
import pandas as pd

from copystep.core.annotation.describe import gene_overlaps
from copystep.core.genome.intervals import integrate
from copystep.core.genome.positions import widths
from copystep.plot.shown.changes import KINDS
from copystep.plot.shown.members import ALL_TARGETS, Member
from copystep.plot.shown.stretches import STRETCH_KINDS

MOST_OF_PLACE = 0.8  # as in a tumor's chromosome table
RANKS = {kind: rank for rank, kind in enumerate(STRETCH_KINDS)}
IN_PART = "part of it "
# How the samples that have each answer are counted.
PHRASES = {kind: f"{words} in {{}}" for kind, (_, words) in KINDS.items()} | {
    "normal": "no change in {}",
    "partly": "none in its judged exons in {}",
    "unclear": "unclear in {}",
    "unmeasured": "not measured in {}",
    "failed": "{} failed quality control",
}


def measured_bases(member: Member, places: pd.DataFrame) -> np.ndarray:
    if member.coverage is None:
        return widths(places)
    return integrate(places, member.coverage.bins) - integrate(places, member.coverage.masked)


def answers_at(member: Member, stretches: pd.DataFrame, places: pd.DataFrame) -> pd.DataFrame:
    """For each named place: a `kind` of PHRASES, its `text`, and whether it `is_part`."""
    if member.failed:
        return pd.DataFrame(
            {"kind": ["failed"] * len(places), "text": "Failed quality control", "is_part": False}
        )
    pairs = gene_overlaps(places, stretches)
    place, row, bases = pairs["gene"].to_numpy(), pairs["call"].to_numpy(), measured_bases(member, pairs)
    kinds, texts = (stretches[name].to_numpy(object)[row] for name in ("kind", "text"))
    rank = np.array([RANKS[kind] for kind in kinds], np.int64)
    is_change, is_normal = rank < len(KINDS), kinds == "normal"
    is_sure = (pairs["is_sure"] | pairs["holds_gene"]).to_numpy()
    total, normal, doubted = (
        np.bincount(place, bases * where, len(places)) for where in (True, is_normal, ~is_change & ~is_normal)
    )
    measured = measured_bases(member, places) if member.coverage else np.minimum(total, widths(places))
    answers = np.full((len(places), 2), ["unmeasured", "Not measured"], object)

    def answer(where: np.ndarray, kind: np.ndarray | str, text: np.ndarray) -> None:
        """Each overrides those before it. Of a place's stretches the worst speaks, and then the longest."""
        order = np.flatnonzero(where)[np.lexsort((bases[where], -rank[where]))]
        answers[place[order]] = np.column_stack([np.broadcast_to(kind, len(text)), text])[order]

    is_seen = measured > 0
    answers[is_seen] = "unclear", "Copies not determined"
    answer(is_normal & (is_seen & (2 * normal >= measured))[place], "normal", texts)
    answer(~is_change & ~is_normal & (is_seen & (2 * doubted >= measured))[place], "unclear", texts)
    unjudged = (
        places["name"].map(member.unjudged).to_numpy(object) if member.targets else np.full(len(places), None)
    )
    answers[(answers[:, 0] == "normal") & pd.notna(unjudged), 0] = "partly"
    answers[is_seen & (unjudged == ALL_TARGETS)] = "unclear", "None of its targets could be judged"
    answer(is_change & is_seen[place], "unclear", texts + ", which may not reach it")
    is_held = 2 * widths(pairs) > widths(stretches)[row]
    answer(is_change & is_sure & ~is_seen[place], "unclear", texts + " around it, but not measured itself")
    answer(is_change & is_sure & (is_seen[place] | is_held), kinds, texts)
    alike = np.bincount(place, bases * (is_change & is_sure & (kinds == answers[place, 0])), len(places))
    is_part = np.isin(answers[:, 0], list(KINDS)) & (alike < MOST_OF_PLACE * measured)
    return pd.DataFrame(answers, columns=["kind", "text"]).assign(is_part=is_part)
