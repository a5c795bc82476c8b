"""What a cohort's report opens with: the user's own places, then each sample's findings, worst first."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from copystep.core.annotation.describe import describe_calls
from copystep.core.annotation.features import Annotation
from copystep.core.annotation.watch import Watch
from copystep.core.genome.intervals import covered_share
from copystep.core.genome.positions import on_genome, widths
from copystep.plot.report.cohort.links import Links, fragment, place_key
from copystep.plot.report.document import Block, Bullets, Column, Grid, Text
from copystep.plot.shown import wording
from copystep.plot.shown.answers import MOST_OF_PLACE, OTHERWISE, RANKS, answers_at, changed_shares
from copystep.plot.shown.changes import EXTREME, KINDS
from copystep.plot.shown.cohort import Cohort
from copystep.plot.shown.members import Member, goes_by_state
from copystep.plot.shown.stretches import has_faint_tumor

MOST_LINES, MOST_NAMED, MOST_CALLS, MOST_ARMS = 10, 6, 2, 10
PURITY_DOUBT = " ⚠ Its tumor fraction comes with a warning."
SIDES = {"loss": "Lost", "gain": "Gained", "loh": "LOH"}


class Finding(NamedTuple):
    """The lowest `rank` is the worst."""

    rank: tuple[int, float]
    text: str
    at: str
    call: str = ""


def watched_blocks(cohort: Cohort, watch: Watch) -> list[Block]:
    places = watch.places
    answers = [answers_at(one, cohort.stretches[one.name], places) for one in cohort.members]
    kinds, texts = (
        np.array([frame[name].to_numpy(object) for frame in answers]).T for name in ("kind", "text")
    )
    lines = []
    parts = np.array([frame["is_part"].to_numpy() for frame in answers]).T
    for place, own, said, is_part in zip(places.itertuples(), kinds, texts, parts, strict=True):
        changed = sorted(np.flatnonzero(np.isin(own, list(KINDS))), key=lambda row: RANKS[own[row]])
        named = [
            f"{cohort.members[row].name} ({lowered(said[row])}{', in part' * int(is_part[row])})"
            for row in changed[:MOST_NAMED]
        ]
        more = [f"{len(changed) - len(named):,} more"] * (len(changed) > len(named))
        text = f"{place.name} – {tally(Counter(own), Counter(own[is_part]))}" + (
            f" Changed in {wording.listed(named + more)}." if named else ""
        )
        is_clear = set(own) <= {"normal", "failed"}
        rank = (RANKS[own[changed[0]]], -len(changed)) if changed else (len(RANKS) + is_clear, 0)
        at = place.name if place.gene >= 0 else place_key(place.chrom, place.start, place.end)
        lines.append(Finding(rank, text, fragment(at=at)))
    lines += [Finding((len(RANKS), 0), f"{entry} – {why}", "") for entry, why in watch.unplaced.items()]
    lines.sort(key=lambda line: line.rank)
    return [Bullets([line.text for line in lines], links=[line.at for line in lines])]


def tally(counts: Counter[str], partly: Counter[str]) -> str:
    """As answer.js counts the samples."""
    phrases = {kind: f"{words} in {{}}" for kind, (_, words) in KINDS.items()} | OTHERWISE
    parts = [
        phrase.format(f"{counts[kind]:,}") + f" ({partly[kind]:,} only in part)" * bool(partly[kind])
        for kind, phrase in phrases.items()
        if counts[kind]
    ]
    return f"of {wording.counted(counts.total(), 'sample')}, {'; '.join(parts)}."


def lowered(text: str) -> str:
    return text if text.startswith("LOH") else text[0].lower() + text[1:]


def arms_of(cohort: Cohort) -> pd.DataFrame:
    """Of a known build. Each `name` is followed by p or q, unless the chromosome has one arm to measure."""
    genome, rows = cohort.axis.genome, []
    for contig in cohort.axis.spans["chrom"]:
        if genome.centromere(contig):
            name, (before, after) = genome.common_name(contig), genome.satellites(contig)
            spans = (
                {"p": (0, before), "q": (after, genome.lengths[contig])}
                if before > 0
                else {"": (after, genome.lengths[contig])}
            )
            rows += [
                (contig, start, end, name + arm, name) for arm, (start, end) in spans.items() if start < end
            ]
    arms = pd.DataFrame(rows, columns=["chrom", "start", "end", "name", "whole"])
    return on_genome(arms.astype({"start": np.int64, "end": np.int64}), genome)


def changed_arms(member: Member, stretches: pd.DataFrame, arms: pd.DataFrame) -> dict[str, np.ndarray]:
    """A gene panel may measure an arm by one gene, so a change must also span most of the arm."""
    is_spanned = covered_share(arms, stretches[stretches["kind"].isin(list(KINDS))]) > 0.5
    shares = changed_shares(member, stretches, arms)
    sides = {side: is_spanned & (share >= MOST_OF_PLACE) for side, share in shares.items()}
    return sides | {"loh": sides["loh"] & ~sides["loss"]}  # a lost arm is named once


def arm_names(arms: pd.DataFrame, has: np.ndarray) -> list[str]:
    """Each arm that `has` a change goes by its chromosome if the other arm has it too."""
    wholes = arms["whole"].to_numpy(object)
    is_whole = ~np.isin(wholes, wholes[~has])
    return list(np.where(is_whole, "chr" + wholes, arms["name"].to_numpy(object))[has])


def sample_findings(cohort: Cohort, links: Links) -> tuple[list[Block], list[Block]]:
    """The blocks of the worst samples, and of the others."""
    if cohort.members[0].calls is None and not goes_by_state(cohort.members):
        return [Text("No calls were given, so this report shows depth only.", "lead")], []
    found: dict[str, list[Finding]] = {}
    arms, chosen, by_arm = arms_of(cohort), [], Counter[tuple[str, str]]()
    members = [member for member in cohort.members if not (member.failed or member.is_prenatal)]
    for member in members:
        stretches = cohort.stretches[member.name]
        sides, found[member.name] = changed_arms(member, stretches, arms), []
        for side, has in sides.items():
            by_arm.update((side, name) for name in arms["name"][has])
            if names := list(dict.fromkeys(arm_names(arms, has))):
                at = names[0]
                if member.summary.get("assay") != "tumor":  # it has few, and a mosaic must show
                    said = answers_at(member, stretches, arms[has])["text"]
                    by_name = dict(zip(arm_names(arms, has), said, strict=True))
                    names = [
                        name + f" ({text.partition(', ')[2] or lowered(text)})"
                        for name, text in by_name.items()
                    ]
                shown = [*names[:MOST_ARMS], *[f"{len(names) - MOST_ARMS} more"] * (len(names) > MOST_ARMS)]
                rank = (1, -float(widths(arms)[has].sum()))
                found[member.name].append(Finding(rank, f"{SIDES[side]}: {', '.join(shown)}", at))
        chosen.append(leading_changes(member, stretches, arms[np.any(list(sides.values()), axis=0)]))
    if not members:
        return [], []
    annotation = Annotation(cohort.annotation.genes, cohort.annotation.bands)
    for row in describe_calls(pd.concat(chosen, ignore_index=True), annotation, cohort.axis.genome).to_dict(
        "records"
    ):
        found[row["sample"]].append(change_finding(row))
    ranked = {name: sorted(own, key=lambda finding: finding.rank[0]) for name, own in found.items() if own}
    names = sorted(ranked, key=lambda name: ranked[name][0].rank)
    texts = [". ".join(finding.text for finding in ranked[name]) + "." for name in names]
    doubted = {member.name for member in members if member.summary.get("purity_note")}
    texts = [text + PURITY_DOUBT * (name in doubted) for name, text in zip(names, texts, strict=True)]
    hrefs = [links.to(name, ranked[name][0].at, ranked[name][0].call) for name in names]
    lead = f"Changes in {len(names):,} of {wording.counted(len(members), 'sample')} with a result."
    if faint := sum(has_faint_tumor(member) and member.name not in ranked for member in members):
        lead += f" In {faint:,} more, too little tumor shows to rule them out."
    lines = [f"{name} – {text}" for name, text in zip(names, texts, strict=True)]
    blocks: list[Block] = [Text(lead + " The leading changes, worst first:" * bool(names), "lead")]
    blocks += [Bullets(lines[:MOST_LINES], links=hrefs[:MOST_LINES])] * bool(names)
    if shared := [
        f"{name} {KINDS[side][1]} in {count:,}"
        for (side, name), count in by_arm.most_common(MOST_ARMS)
        if count > 1
    ]:
        blocks.append(Text(f"Arms changed most often: {', '.join(shared)}."))
    columns = [
        Column("Sample", names[MOST_LINES:], links=hrefs[MOST_LINES:]),
        Column("Leading changes", texts[MOST_LINES:]),
    ]
    others = Grid(
        columns, fold=f"The other {wording.counted(len(names) - MOST_LINES, 'sample')} with a change"
    )
    return blocks, [others] if len(others) else []


def leading_changes(member: Member, stretches: pd.DataFrame, arms: pd.DataFrame) -> pd.DataFrame:
    """A tumor's extremes, else the longest changes that its `arms` do not tell."""
    rows = stretches[stretches["kind"].isin(list(KINDS))]
    is_extreme = rows["kind"].isin(EXTREME).to_numpy() & (member.summary.get("assay") != "germline")
    copies = rows["copies"].fillna(0).to_numpy()
    rank = np.where(is_extreme, np.where(copies > 0, copies, 1 - 1 / widths(rows)), 0)
    order = np.lexsort((-widths(rows), -rank))
    if is_extreme.any():
        picked = [
            row
            for side in (copies > 0, copies == 0)
            for row in order[(is_extreme & side)[order]][:MOST_CALLS]
        ]
    else:
        picked = list(order[(covered_share(rows, arms) < 0.5)[order]][:MOST_CALLS])
    return rows.assign(sample=member.name, weight=rank, type=".").iloc[picked]


def change_finding(row: dict[Any, Any]) -> Finding:
    what, _, details = row["text"].partition(", ")
    length, key = row["end"] - row["start"], place_key(row["chrom"], row["start"], row["end"])
    bands = row.get("bands", ".")
    where = bands if bands != "." else wording.region_text(row["chrom"], row["start"], row["end"])
    remarks = "; ".join(filter(None, [details, wording.names_text(row.get("genes", "."), "genes", 4)]))
    text = f"{what} of {wording.length_text(length)} at {where}" + f" ({remarks})" * bool(remarks)
    return Finding((0, -row["weight"]) if row["weight"] else (2, -length), text, key, key * row["is_call"])


def samples_text(names: list[str]) -> str:
    return wording.listed(names) if len(names) <= MOST_NAMED else wording.counted(len(names), "sample")


def unjudged_blocks(cohort: Cohort) -> list[Block]:
    """The genes whose exons fail most often."""
    members = [member for member in cohort.members if member.targets and not member.failed]
    by_gene: dict[str, dict[str, list[str]]] = {}
    for member in members:
        for gene, words in member.unjudged.items():
            by_gene.setdefault(gene, {}).setdefault(words, []).append(member.name)
    if not by_gene:
        return [Text("Every target was judged in every sample with a result.")] * bool(members)
    counts = Counter({gene: sum(map(len, ways.values())) for gene, ways in by_gene.items()})
    genes, texts = [gene for gene, _ in counts.most_common(4 * MOST_LINES)], []
    for gene in genes:
        ways = sorted(by_gene[gene].items(), key=lambda way: -len(way[1]))
        parts = [f"{words} in {samples_text(names)}" for words, names in ways]
        texts.append("; ".join(parts[:MOST_CALLS]) + "; and others" * (len(parts) > MOST_CALLS))
    lead = f"In {wording.counted(len(counts), 'gene')}, a change could have been missed in some sample."
    lead += f" These are the {len(genes)} that fail most often." * (len(genes) < len(counts))
    hrefs = [fragment(at=gene) for gene in genes] * (cohort.annotation.genes is not None)
    tallies = [f"{counts[gene]:,} of {len(members):,}" for gene in genes]
    columns = [
        Column("Gene", genes, links=hrefs),
        Column("Samples", tallies, is_number=True),
        Column("Not judged", texts),
    ]
    return [Text(f"{lead} Each sample's exon table has them all."), Grid(columns, fold="The genes")]
