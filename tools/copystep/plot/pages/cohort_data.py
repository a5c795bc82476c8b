"""A cohort's page, and what its scripts need to tell who has what at any place."""

from typing import Any

import numpy as np
import pandas as pd

from copystep.plot.figures.style import COLOURS, STATE_COLOURS
from copystep.plot.pages.page import packed_json, render, table_content
from copystep.plot.pages.places import places_content
from copystep.plot.report.cohort.links import Links
from copystep.plot.report.document import Document
from copystep.plot.shown import wording
from copystep.plot.shown.answers import IN_PART, MOST_OF_PLACE, PHRASES, RANKS
from copystep.plot.shown.axis import Axis
from copystep.plot.shown.changes import KINDS
from copystep.plot.shown.cohort import Cohort

FILES = ("heatmap.html", "cohort.css", "findings.js", "answer.js", "painting.js", "heatmap.js", "cohort.js")
MOST_GAPS = 600_000
KIND_COLOURS = STATE_COLOURS | {
    "complete_loss": STATE_COLOURS["homozygous_deletion"],
    "loh": COLOURS["LOH"],
    "maternal": "#b9a7cf",
    "unclear": "#f6f1dc",
    "normal": "#ffffff",
}
KIND_NAMES = {kind: name for kind, (name, _) in KINDS.items()} | {
    "maternal": "The mother's own",
    "unclear": "Unclear",
    "normal": "No change",
}


def cohort_page(document: Document, cohort: Cohort, links: Links) -> str:
    data = {
        "table": table_content(document),
        "places": places_content(cohort.axis, cohort.annotation),
        "cohort": cohort_content(cohort, links),
    }
    files = [f"cohort/{name}" for name in FILES]
    return render(document, files, {name: packed_json(content) for name, content in data.items()})


def cohort_content(cohort: Cohort, links: Links) -> dict[str, Any]:
    sayings: dict[tuple[int, str], int] = {}
    row_of = {member.name: row for row, member in enumerate(cohort.members)}
    gaps, own_gaps, shortest = gaps_of(cohort)
    unjudged: dict[str, dict[str, list[int]]] = {}
    samples = []
    for row, member in enumerate(cohort.members):
        for gene, words in member.unjudged.items():
            unjudged.setdefault(gene, {}).setdefault(words, []).append(row)
        new, family = cohort.de_novo(member.name), cohort.family_of.get(member.name)
        limit = max(member.summary.get("smallest_detectable_bp") or 0, 0)
        samples.append(
            {
                "name": member.name,
                "role": cohort.role_of(member.name),
                "family": family and row_of[next(iter(family.roles))],
                "report": links.report(member.name),
                "failed": member.failed,
                "onTargets": bool(member.targets),
                "limit": limit,
                "gaps": own_gaps[row],
                "deNovo": []
                if new is None
                else cohort.axis.place(new)[["left", "right"]].to_numpy().tolist(),
                "stretches": stretch_columns(cohort.stretches[member.name], cohort.axis, sayings),
            }
        )
    notes = [
        "Made without the ratios, this page cannot tell a masked place inside a segment from a normal one."
    ]
    notes *= any(member.coverage is None and not member.failed for member in cohort.members)
    notes += [f"Masked stretches of up to {wording.length_text(shortest)} are not on this page."] * bool(
        shortest
    )
    return {
        "samples": samples,
        "order": [row_of[member.name] for member in cohort.side_by_side],
        "kinds": [{"kind": kind, "name": KIND_NAMES[kind], "colour": KIND_COLOURS[kind]} for kind in RANKS],
        "phrases": PHRASES,
        "inPart": IN_PART,
        "mostOfPlace": MOST_OF_PLACE,
        "changes": len(KINDS),
        "sayings": list(sayings),
        "gaps": gaps,
        "unjudged": [
            [gene, [[words, steps(rows)] for words, rows in ways.items()]] for gene, ways in unjudged.items()
        ],
        "note": " ".join(notes),
        "hasCalls": cohort.members[0].calls is not None,
        "back": links.back,
    }


def steps(values: Any) -> list[int]:
    """Differences pack smaller than what they add up to."""
    return np.diff(np.asarray(values, np.int64), prepend=0).tolist()


def stretch_columns(
    rows: pd.DataFrame, axis: Axis, sayings: dict[tuple[int, str], int]
) -> dict[str, list[int]]:
    rows = axis.place(rows)
    said = zip(rows["kind"].tolist(), rows["text"].tolist(), strict=True)
    left, right = rows["left"].to_numpy(), rows["right"].to_numpy()
    return {
        "gap": (left - np.append(0, right[:-1])).tolist(),
        "width": (right - left).tolist(),
        "leftDoubt": (rows["start_high"] - rows["start"]).tolist(),
        "rightDoubt": (rows["end"] - rows["end_low"]).tolist(),
        "saying": [sayings.setdefault((RANKS[kind], text), len(sayings)) for kind, text in said],
        "isCall": rows["is_call"].astype(int).tolist(),
    }


def gaps_of(cohort: Cohort) -> tuple[list[list[int]], list[list[int]], int]:
    """Lists of what was not measured, those of each member, and the longest gap left out for lack of room.

    What lies between the bins, and what every sample on those bins has masked, is listed once.
    """
    axis = cohort.axis
    lists: list[np.ndarray] = []
    own: dict[str, list[int]] = {}
    groups: dict[int, list[Any]] = {}
    for member in cohort.members:
        if member.coverage:
            groups.setdefault(id(member.coverage.bins), []).append(member)

    def ends(frame: pd.DataFrame) -> np.ndarray:
        return axis.place(frame)[["left", "right"]].to_numpy()

    for group in groups.values():
        between = np.concatenate([[0], ends(group[0].coverage.bins).ravel(), [axis.length]]).reshape(-1, 2)
        masked = [ends(member.coverage.masked) for member in group]
        common = masked[0]
        for runs in masked:
            common = common[is_among(common, runs)]
        first = len(lists)
        lists += [
            between[between[:, 1] > between[:, 0]],
            common,
            *(runs[~is_among(runs, common)] for runs in masked),
        ]
        own |= {member.name: [first, first + 1, first + 2 + at] for at, member in enumerate(group)}
    lengths = np.concatenate([np.zeros(MOST_GAPS + 1, np.int64), *(np.diff(runs).ravel() for runs in lists)])
    shortest = int(np.partition(lengths, -MOST_GAPS - 1)[-MOST_GAPS - 1])
    kept = [steps(runs[np.diff(runs).ravel() > shortest].ravel()) for runs in lists]
    return kept, [own.get(member.name, []) for member in cohort.members], shortest


def is_among(runs: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Both are sorted rows of a left and a right end."""
    return (np.vstack([others, [-1, -1]])[np.searchsorted(others[:, 0], runs[:, 0])] == runs).all(axis=1)
