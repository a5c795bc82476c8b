"""What was found in a sample, in the reader's words, worst first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from copystep.plot.shown import wording
from copystep.plot.shown.changes import EXTREME, KINDS
from copystep.plot.shown.sample import Sample
from copystep.plot.words import calls as call_words
from copystep.plot.words.arms import arm_findings, arm_of_calls, changed_arms
from copystep.plot.words.cancer_genes import cancer_genes
from copystep.plot.words.fetus import screen_findings
from copystep.plot.words.finding import MAJOR, MINOR, NOTABLE, Finding
from copystep.plot.words.genes import genes_said
from copystep.plot.words.watched import watched_said

LONG = 1_000_000  # everyone has shorter variants
LONG_IN_MOTHER = 5_000_000  # hers only prompt a second look if a karyotype would show them
MOST_NAMED = WATCHED_FIRST = 3
EXONS = re.compile(r" (?:(intron \d+)|(exons? (\d+)(?:-(\d+))?) of (\d+))")


@dataclass(frozen=True)
class Found:
    """`watched` has a sentence for each entry of the user's list. `mothers` are her own, short variants."""

    findings: list[Finding]
    watched: pd.DataFrame
    mothers: list[Finding]


def found_in(sample: Sample) -> Found:
    said = genes_said(sample)
    watched = watched_said(sample, said)
    if sample.has_failed:
        return Found([], watched, [])
    genes, arms = changed_genes(sample, said), changed_arms(sample)
    findings, is_told = list(screen_findings(sample)), np.zeros(len(sample.calls), bool)
    if arms is not None and len(arms):
        findings += arm_findings(sample, arms, genes)
        is_told = arm_of_calls(sample, arms) >= 0
    is_told[[one.call for one in findings if one.call is not None]] = True
    calls = sample.described_calls[~is_told & (sample.described_calls["kind"] != "normal")]
    changed = watched[watched["kind"].isin(list(KINDS))]
    of_calls = list(call_findings(calls, genes, changed, sample))
    findings += [*of_calls, *(inner_findings(genes, changed, sample) if len(genes) else ())]
    mothers = set(sample.calls.index[sample.is_mothers])
    if len(changed):
        findings = with_watched(findings, changed, {(one.call, one.kind) for one in of_calls}, mothers)
    findings = ranked(findings)
    apart = [one for one in findings if one.call in mothers and one.weight == MINOR]
    return Found([one for one in findings if one.call not in mothers or one.weight > MINOR], watched, apart)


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
    wanted = set(watched["name"])
    for row, call in zip(calls.index, map(call_words.known, calls.to_dict("records")), strict=True):
        yield call_finding(row, call, parts.get((row, call["kind"]), {}), wanted, sample)


def call_finding(
    row: int, call: call_words.Call, genes: dict[str, bool], wanted: set[str], sample: Sample
) -> Finding:
    """`genes` are those that it changes, and whether only in part."""
    kind, length, names, whose = (
        call["kind"],
        call["end"] - call["start"],
        list(genes),
        call.get("origin", ""),
    )
    drivers = cancer_genes(names, kind) if sample.is_tumor else []
    watched = [name for name in names if name in wanted]
    is_focal = (kind in EXTREME and sample.is_tumor) or length < LONG
    first, title = list(dict.fromkeys(watched + drivers)), KINDS[kind][0]
    if is_by_gene := bool(names and (is_focal or watched)):
        headline = f"{subject(names, first if is_focal else watched, genes, call)} {KINDS[kind][1]}"
    else:
        what = title if title.isupper() else title.lower()
        headline = f"{what} of {wording.length_text(length)} {place_text(call, sample)}"
    headline += " with LOH" * (
        kind != "loh" and call.get("minor_copy_number") == 0 and call.get("copy_number", 0) > 1
    )
    is_said = is_by_gene and all(name in headline.replace(",", "").split() for name in names)
    return Finding(
        kind,
        headline + wording.WHOSE.get(whose, "") * (whose != "fetal"),
        call_words.call_detail(call, sample, "" if is_said else call_words.genes_text(names, first)),
        call_weight(call, bool(names) and " intron " not in headline, sample),
        row,
        precedence=-1 if whose == "germline" else 2 if drivers and is_focal else int(not is_focal),
        strength=call["log2"] if kind == "amplification" else length * call.get("cell_fraction", 1),
    )


def call_weight(call: call_words.Call, changes_gene: bool, sample: Sample) -> int:
    length, whose = call["end"] - call["start"], call.get("origin")
    if whose == "maternal":
        return NOTABLE if length >= LONG_IN_MOTHER else MINOR
    if not sample.is_tumor:
        is_notable = changes_gene or sample.on_targets
        return MAJOR if length >= LONG or whose == "fetal" else NOTABLE if is_notable else MINOR
    if call["kind"] not in EXTREME or whose == "germline":
        return MINOR
    return MAJOR if changes_gene or sample.annotation.genes is None else NOTABLE


def place_text(call: call_words.Call, sample: Sample) -> str:
    if "bands" in call:
        return f"at {call['bands']}"
    genome = sample.ratios.genome
    name, centromere = genome.common_name(call["chrom"]), genome.centromere(call["chrom"])
    if centromere and (call["end"] <= centromere[1] or call["start"] >= centromere[0]):
        return f"on {name}{'q' if call['start'] >= centromere[0] else 'p'}"
    return f"on chromosome {name}" if genome.human else f"on {call['chrom']}"


def subject(names: list[str], first: list[str], in_part: dict[str, bool], call: call_words.Call) -> str:
    """A lone gene with its exons, or the genes that come first, or a few of them."""
    if len(names) > 1:
        return wording.names_up_to(first or names, MOST_NAMED, "other gene")
    name = names[0]
    own = next((text for text in call.get("exons", "").split(",") if text.startswith(f"{name} ")), "")
    if exons := EXONS.search(own[len(name) :]):
        intron, some, low, high, total = exons.groups()
        is_whole = not intron and (low, high or low) == ("1", total)
        return name if is_whole else f"{name} {intron or some}"
    return f"part of {name}" if in_part[name] else name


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
        yield Finding(kind, headline, detail, weight, None if call < 0 else call, False, 2 * bool(drivers))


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
