"""What a cohort's report says gene by gene: the user's own list, and the exons that were not judged."""

from collections import Counter

import numpy as np

from copystep.core.annotation.watch import Watch
from copystep.plot.report.cohort.links import fragment, place_key
from copystep.plot.report.document import Block, Bullets, Column, Grid, Text
from copystep.plot.shown import wording
from copystep.plot.shown.answers import IN_PART, PHRASES, RANKS, answers_at
from copystep.plot.shown.changes import KINDS
from copystep.plot.shown.cohort import Cohort

MOST_NAMED, MOST_GENES, MOST_WAYS = 6, 40, 2


def watched_blocks(cohort: Cohort, watch: Watch) -> list[Block]:
    places = watch.places
    answers = [answers_at(one, cohort.stretches[one.name], places) for one in cohort.members]
    columns = (np.array([one[name].to_numpy() for one in answers]).T for name in ("kind", "text", "is_part"))
    lines, has_namesake = [], places["name"].duplicated(keep=False)
    for place, kinds, texts, is_part in zip(places.itertuples(), *columns, strict=True):
        changed = sorted(np.flatnonzero(np.isin(kinds, list(KINDS))), key=lambda row: RANKS[kinds[row]])
        named = [
            f"{cohort.members[row].name} ({wording.lowered(texts[row])}{', in part' * int(is_part[row])})"
            for row in changed[:MOST_NAMED]
        ]
        more = [f"{len(changed) - len(named):,} more"] * (len(changed) > len(named))
        name, at = place.name, place.name
        if has_namesake[place.Index]:
            name += f" at {place.chrom}:{place.start + 1:,}"
        if has_namesake[place.Index] or place.gene < 0:
            at = place_key(place.chrom, place.start, place.end)
        text = f"{name} – {tally(kinds, is_part)}"
        text += f" Changed in {wording.listed(named + more)}." if named else ""
        is_clear = set(kinds) <= {"normal", "failed"}
        rank = (RANKS[kinds[changed[0]]], -len(changed)) if changed else (len(RANKS) + is_clear, 0)
        lines.append((rank, text, fragment(at=at)))
    lines += [((len(RANKS), 0), f"{entry} – {why}", "") for entry, why in watch.unplaced.items()]
    lines.sort(key=lambda line: line[0])
    return [Bullets([text for _, text, _ in lines], links=[link for *_, link in lines])]


def tally(kinds: np.ndarray, is_part: np.ndarray) -> str:
    """As answer.js counts the samples."""
    counts = Counter(zip(kinds, is_part, strict=True))
    parts = [
        IN_PART * in_part + phrase.format(f"{counts[kind, in_part]:,}")
        for kind, phrase in PHRASES.items()
        for in_part in (False, True)
        if counts[kind, in_part]
    ]
    return f"of {wording.counted(len(kinds), 'sample')}, {'; '.join(parts)}."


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
    genes, texts = [gene for gene, _ in counts.most_common(MOST_GENES)], []
    for gene in genes:
        ways = sorted(by_gene[gene].items(), key=lambda way: -len(way[1]))
        parts = [f"{words} in {samples_text(names)}" for words, names in ways]
        texts.append("; ".join(parts[:MOST_WAYS]) + "; and others" * (len(parts) > MOST_WAYS))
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
