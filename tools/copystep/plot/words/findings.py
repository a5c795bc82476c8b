"""What was found in a sample, in the reader's words, worst first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from copystep.core.genome.intervals import merge
from copystep.plot.shown import wording
from copystep.plot.shown.changed_arms import (
    arm_kinds,
    arm_of_calls,
    arms_of,
    changed_rows,
    wholes_first,
    with_copies,
)
from copystep.plot.shown.changes import EXTREME, KINDS
from copystep.plot.shown.sample import Sample
from copystep.plot.words.arms import arm_findings
from copystep.plot.words.calls import call_detail, genes_text, known_rows
from copystep.plot.words.cancer_genes import cancer_genes
from copystep.plot.words.fetus import screen_findings
from copystep.plot.words.finding import MAJOR, MINOR, NOTABLE, Finding
from copystep.plot.words.genes import genes_said
from copystep.plot.words.headlines import FIRST, FOCAL, MOST_NAMED, Subject, call_finding
from copystep.plot.words.watched import watched_said

WATCHED_FIRST = 3


@dataclass(frozen=True)
class Found:
    """`genes` and `watched` have a sentence for each gene, and for each entry of the user's list.

    `mothers` are her own, short variants.
    """

    findings: list[Finding]
    genes: pd.DataFrame | None
    watched: pd.DataFrame
    mothers: list[Finding]


def subject_of(sample: Sample) -> Subject:
    has_genes = sample.annotation.genes is not None
    return Subject(sample.ratios.genome, sample.is_tumor, sample.on_targets, has_genes)


def found_in(sample: Sample) -> Found:
    said = genes_said(sample)
    watched = watched_said(sample, said)
    if sample.has_failed:
        return Found([], said, watched, [])
    genes, calls = changed_genes(sample, said), sample.described_calls
    findings, is_told = list(screen_findings(sample)), np.zeros(len(calls), bool)
    if sample.summary.get("assay") != "nipt":
        arms, arm_of_call = changed_arms(sample)
        findings += arm_findings(sample, subject_of(sample), arms, arm_of_call, genes)
        is_told = arm_of_call >= 0
    is_told[[one.call for one in findings if one.call is not None]] = True
    changed = watched[watched["kind"].isin(list(KINDS))]
    of_calls = list(call_findings(calls[~is_told & (calls["kind"] != "normal")], genes, changed, sample))
    findings += [*of_calls, *(inner_findings(genes, changed, sample) if len(genes) else ())]
    mothers = set(sample.calls.index[sample.is_mothers])
    if len(changed):
        findings = with_watched(findings, changed, {(one.call, one.kind) for one in of_calls}, mothers)
    findings = ranked(findings)
    apart = [one for one in findings if one.call in mothers and one.weight == MINOR]
    findings = [one for one in findings if one.call not in mothers or one.weight > MINOR]
    return Found(findings, said, watched, apart)


def changed_arms(sample: Sample) -> tuple[pd.DataFrame, np.ndarray]:
    """And the one that each call is a part of, or -1."""
    calls = sample.described_calls
    if sample.chromosomes is not None:
        arms = changed_rows(sample.chromosomes)
    else:
        arms, changes = arms_of(sample.axis), calls.assign(has_loh=calls["kind"] == "loh")
        measured = sample.segments if len(sample.segments) else merge(arms)
        arms = wholes_first(arms, arm_kinds(arms, changes, measured))
    arm_of_call = arm_of_calls(calls, calls["kind"].to_numpy(object), arms)
    return arms if sample.chromosomes is not None else with_copies(arms, calls, arm_of_call), arm_of_call


def ranked(findings: list[Finding]) -> list[Finding]:
    """A long list of the user's must not hide a major finding that is not on it."""
    findings = sorted(findings, key=lambda one: one.rank)
    later = set([at for at, one in enumerate(findings) if one.is_watched and not one.leads][WATCHED_FIRST:])
    places = [
        1 if at in later else 0 if one.is_watched or one.weight == MAJOR else 2
        for at, one in enumerate(findings)
    ]
    return [findings[at] for at in np.argsort(places, kind="stable")]


def changed_genes(sample: Sample, said: pd.DataFrame | None) -> pd.DataFrame:
    if said is None or sample.annotation.genes is None:
        return pd.DataFrame(columns=["chrom", "start", "end", "name", "text", "kind", "call", "is_part"])
    return sample.annotation.genes.join(said)[said["kind"].isin(list(KINDS))]


def call_findings(
    calls: pd.DataFrame, genes: pd.DataFrame, watched: pd.DataFrame, sample: Sample
) -> Iterator[Finding]:
    parts: dict[tuple[int, str], dict[str, bool]] = {}
    for name, call, kind, is_part in genes[["name", "call", "kind", "is_part"]].to_numpy():
        parts.setdefault((call, kind), {})[name] = is_part
    wanted, subject = set(watched["name"]), subject_of(sample)
    for row, call in zip(calls.index, known_rows(calls), strict=True):
        own = parts.get((row, call["kind"]), {})
        finding, names = call_finding(row, call, own, wanted, subject), list(own)
        first = [name for name in names if name in wanted] + cancer_genes(
            names, call["kind"]
        ) * sample.is_tumor
        is_said = set(names) <= set(finding.headline.replace(",", "").split())
        about = "" if is_said else genes_text(names, list(dict.fromkeys(first)))
        yield replace(finding, detail=call_detail(call, subject, sample, about))


def inner_findings(genes: pd.DataFrame, watched: pd.DataFrame, sample: Sample) -> Iterator[Finding]:
    """Genes whose own bins are amplified or empty, within a call that as a whole is not."""
    of_call = np.append(sample.described_calls["kind"].to_numpy(object), "")[genes["call"].to_numpy(int)]
    inner = genes[
        genes["kind"].isin(EXTREME) & (genes["kind"] != of_call) & ~genes["name"].isin(watched["name"])
    ]
    for (call, kind), own in inner.groupby(["call", "kind"]):
        names = list(dict.fromkeys(own["name"]))
        drivers = cancer_genes(names, kind) if sample.is_tumor else []
        headline = f"{wording.names_up_to(drivers or names, MOST_NAMED, 'other gene')} {KINDS[kind][1]}"
        lead = own[own["name"] == (drivers or names)[0]].iloc[0]
        detail = f"{lead['name']}: {lead['text']} That is by its own bins, within a longer call."
        weight = MAJOR if sample.is_tumor else NOTABLE
        precedence = FIRST if drivers else FOCAL
        yield Finding(kind, headline, detail, weight, None if call < 0 else call, precedence=precedence)


def with_watched(
    findings: list[Finding], changed: pd.DataFrame, of_calls: set[tuple[int | None, str]], mothers: set[int]
) -> list[Finding]:
    """A change of the user's genes and regions marks the finding that names it, or becomes one."""
    places = {(one.call, one.kind): at for at, one in enumerate(findings)}
    for (call, kind), own in changed.groupby(["call", "kind"], sort=False):
        names, at = list(dict.fromkeys(own["name"])), places.get((call, kind))
        weight = NOTABLE if call in mothers else MAJOR
        is_told = at is not None and (
            (call, kind) in of_calls or all(name.startswith("Chromosome ") for name in names)
        )
        if at is not None and is_told:
            detail = f"{findings[at].detail} On your list: {wording.names_up_to(names, 12, 'other')}."
            findings[at] = replace(findings[at], detail=detail, weight=weight, is_watched=True, precedence=0)
            continue
        named = [
            ("part of " * row.is_part) + re.sub("^Chromosome ", "chromosome ", row.name)
            for row in own.itertuples()
        ]
        headline = f"{wording.names_up_to(list(dict.fromkeys(named)), MOST_NAMED, 'other')} {KINDS[kind][1]}"
        headline += wording.WHOSE["maternal"] * (call in mothers)
        detail = " ".join(f"{row.name}: {row.text}" for row in own[:MOST_NAMED].itertuples())
        findings.append(
            Finding(kind, headline, f"{detail} On your list.", weight, None if call < 0 else call, True)
        )
    return findings
