"""A line for each sample of a cohort, worst first, in the words of its own report."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from copystep.core.annotation.describe import band_ranges
from copystep.core.genome.intervals import overlap_pairs, overlaps_by_row
from copystep.core.genome.positions import widths
from copystep.plot.report.cohort.links import Links, place_key
from copystep.plot.report.document import Block, Bullets, Column, Grid, Text
from copystep.plot.shown import wording
from copystep.plot.shown.changed_arms import arm_kinds, arm_of_calls, arms_of, wholes_first, with_copies
from copystep.plot.shown.changes import EXTREME, KINDS, against_ploidy
from copystep.plot.shown.cohort import Cohort
from copystep.plot.shown.members import Member, goes_by_state
from copystep.plot.shown.stretches import has_faint_tumor
from copystep.plot.words import headlines
from copystep.plot.words.calls import known_rows
from copystep.plot.words.finding import Finding
from copystep.plot.words.genes import MOST_OF_A_GENE
from copystep.plot.words.headlines import Row, Subject

MOST_LINES, MOST_ARMS, MOST_WEIGHED = 10, 10, 10
PURITY_DOUBT = " ⚠ Its tumor fraction comes with a warning."


class Line(NamedTuple):
    rank: tuple[float, ...]
    name: str
    text: str
    link: str


def sample_findings(cohort: Cohort, links: Links) -> tuple[list[Block], list[Block]]:
    """The blocks of the worst samples, and of the others."""
    if cohort.members[0].calls is None and not goes_by_state(cohort.members):
        return [Text("No calls were given, so this report shows depth only.", "lead")], []
    if not (members := [one for one in cohort.members if not (one.failed or one.is_prenatal)]):
        return [], []
    all_arms, lines, by_arm, faint = arms_of(cohort.axis), [], Counter[str](), 0
    for member in members:
        measured = member.extent if member.tiles is None else member.tiles
        kinds = arm_kinds(all_arms, cohort.stretches[member.name], measured)
        changed = zip(all_arms["name"].tolist(), kinds.tolist(), strict=True)
        by_arm.update(f"{name} {KINDS[kind][1]}" for name, kind in changed if kind and name[-1] in "pq")
        if line := line_of(member, wholes_first(all_arms, kinds), cohort, links):
            lines.append(line)
        else:
            faint += has_faint_tumor(member)
    lines.sort()
    lead = f"Changes in {len(lines):,} of {wording.counted(len(members), 'sample')} with a result."
    lead += f" In {faint:,} more, too little tumor shows to rule them out." * bool(faint)
    blocks: list[Block] = [Text(lead + " The leading changes, worst first:" * bool(lines), "lead")]
    if first := lines[:MOST_LINES]:
        blocks.append(Bullets([f"{one.name} – {one.text}" for one in first], [one.link for one in first]))
    if shared := [f"{change} in {count:,}" for change, count in by_arm.most_common(MOST_ARMS) if count > 1]:
        blocks.append(Text(f"Arms changed most often: {', '.join(shared)}."))
    others = lines[MOST_LINES:]
    columns = [
        Column("Sample", [one.name for one in others], links=[one.link for one in others]),
        Column("Leading changes", [one.text for one in others]),
    ]
    fold = f"The other {wording.counted(len(others), 'sample')} with a change"
    return blocks, [Grid(columns, fold)] if others else []


def line_of(member: Member, arms: pd.DataFrame, cohort: Cohort, links: Links) -> Line | None:
    genome, annotation = cohort.axis.genome, cohort.annotation
    is_tumor = member.summary.get("assay") == "tumor" or (not member.summary and member.states is not None)
    subject = Subject(genome, is_tumor, bool(member.targets), annotation.genes is not None)
    found: list[tuple[Finding, str, str]] = []  # each with where its link leads, and the call to choose
    extremes = np.zeros(0, bool)
    if (calls := member.calls) is not None:
        kinds = against_ploidy(calls, member.summary)
        arm, extremes = arm_of_calls(calls, kinds, arms), np.isin(kinds, EXTREME)
        arms = arms if is_tumor else with_copies(arms, calls, arm)
        rows = worth_weighing(calls, extremes, (arm < 0) & (kinds != "normal"))
        for call, genes in described(calls.iloc[rows], kinds[rows], cohort):
            key = place_key(call["chrom"], call["start"], call["end"])
            found.append((headlines.call_finding(None, call, genes, set(), subject), key, key))
    for group in headlines.arm_groups(list(known_rows(arms)), subject):
        found.append((headlines.arm_finding(group, subject), headlines.arm_name(group[0], genome), ""))
    if is_tumor and member.states is not None:
        inner = inner_extremes(cohort.stretches[member.name], calls, extremes)
        for row, genes in described(inner, inner["kind"].to_numpy(object), cohort):
            if not all(genes.values()) or calls is None:  # as in a gene table, it must hold a gene
                key = place_key(row["chrom"], row["start"], row["end"])
                found.append((headlines.call_finding(None, row, genes, set(), subject), key, ""))
    if not found:
        return None
    found.sort(key=lambda one: one[0].rank)
    findings, (first, at, call_key) = [one[0] for one in found], found[0]
    text = wording.sentences(headlines.in_one_line(headlines.leading(findings, subject) or findings, False))
    text += PURITY_DOUBT * bool(member.summary.get("purity_note"))
    return Line(first.rank, member.name, text, links.to(member.name, at, call_key))


def worth_weighing(calls: pd.DataFrame, is_extreme: np.ndarray, is_untold: np.ndarray) -> np.ndarray:
    """The rows of all extreme calls, and of the longest others."""
    order = np.argsort(-widths(calls))
    others = order[(is_untold & ~is_extreme)[order]][:MOST_WEIGHED]
    return np.concatenate([np.flatnonzero(is_untold & is_extreme), others])


def inner_extremes(stretches: pd.DataFrame, calls: pd.DataFrame | None, extremes: np.ndarray) -> pd.DataFrame:
    """A tumor's amplified or empty stretches that no such call overlaps."""
    is_inner = np.isin(stretches["kind"].to_numpy(object), EXTREME)
    if calls is not None:
        row, call, _ = overlap_pairs(stretches, calls)
        is_inner[row[extremes[call]]] = False
    return stretches[is_inner].rename(columns={"copies": "copy_number"})


def described(
    calls: pd.DataFrame, kinds: np.ndarray, cohort: Cohort
) -> Iterator[tuple[Row, dict[str, bool]]]:
    """Each call with its kind and bands, and its genes with whether it takes only a part of each."""
    if calls.empty:
        return
    more, annotation = {"kind": kinds}, cohort.annotation
    if annotation.bands is not None:
        more["bands"] = np.array(band_ranges(calls, annotation.bands, cohort.axis.genome))
    if (genes := annotation.genes) is None:
        yield from ((call, {}) for call in known_rows(calls, **more))
        return
    names, start, end = cohort.gene_names, genes["start"].to_numpy(), genes["end"].to_numpy()
    for call, (rows, shared) in zip(known_rows(calls, **more), overlaps_by_row(calls, genes), strict=True):
        share = shared / (end[rows] - start[rows])
        in_core = (end[rows] > call.get("start_high", 0)) & (start[rows] < call.get("end_low", np.inf))
        is_sure = in_core | (share > 0.5) | (2 * shared > call["end"] - call["start"])
        yield (
            call,
            dict(zip(names[rows[is_sure]].tolist(), (share[is_sure] < MOST_OF_A_GENE).tolist(), strict=True)),
        )
