"""The headline and weight of a change, for a sample's report and for its line in a cohort's."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from copystep.core.annotation.describe import CLONAL
from copystep.core.genome.contigs import Genome
from copystep.plot.shown import wording
from copystep.plot.shown.changes import EXTREME, KINDS, OF_TYPE
from copystep.plot.words.cancer_genes import cancer_genes
from copystep.plot.words.finding import MAJOR, MINOR, NOTABLE, Finding

type Row = Mapping[Any, Any]  # of a table, without what is unknown
LONG = 1_000_000  # everyone has shorter variants
LONG_IN_MOTHER = 5_000_000  # hers only prompt a second look if a karyotype would show them
LOW_QUALITY, FEW_BINS, QUALITY_FOR_FEW = 10, 3, 30
MOST_NAMED = 3
MOST_APART = 3  # if a tumor has more changed arms, those of a kind share one finding
IN_ONE_LINE, LONGEST_LINE = 5, 110
SOMIES = {0: "nullisomy", 1: "monosomy", 3: "trisomy", 4: "tetrasomy"}
EXONS = re.compile(r" (?:(intron \d+)|(exons? (\d+)(?:-(\d+))?) of (\d+))")
# Precedence within a weight
LAST, FOCAL, BROAD, FIRST = range(-1, 3)


@dataclass(frozen=True)
class Subject:
    """What decides how a sample's changes are named and weighed."""

    genome: Genome
    is_tumor: bool
    on_targets: bool
    has_genes: bool


def call_finding(
    row: int | None, call: Row, genes: dict[str, bool], wanted: set[str], subject: Subject
) -> Finding:
    """With no detail. `genes` are those that it changes, and whether only in part."""
    kind, length, names = call["kind"], call["end"] - call["start"], list(genes)
    whose, share = call.get("origin", ""), call.get("cell_fraction", 1)
    drivers = cancer_genes(names, kind) if subject.is_tumor else []
    watched = [name for name in names if name in wanted] if wanted else []
    is_focal = (kind in EXTREME and subject.is_tumor) or length < LONG
    if names and (is_focal or watched):
        first = list(dict.fromkeys(watched + drivers)) if is_focal else watched
        headline = f"{genes_named(genes, first, call)} {KINDS[kind][1]}"
    else:
        what = wording.lowered(KINDS[kind][0])
        headline = f"{what} of {wording.length_text(length)} {place_text(call, subject.genome)}"
    if kind != "loh" and call.get("minor_copy_number") == 0 and call.get("copy_number", 0) > 1:
        headline += " with LOH"
    if whose in ("maternal", "germline"):
        headline += wording.WHOSE[whose]
    elif kind in EXTREME and share < CLONAL and whose != "fetal":
        headline += f" in {share:.0%} of {'tumor ' * subject.is_tumor}cells"
    weight = call_weight(call, bool(names) and " intron " not in headline, subject)
    precedence = LAST if whose == "germline" else BROAD if not is_focal else FIRST if drivers else FOCAL
    if is_uncertain(call, subject):
        headline, precedence = f"{headline} (uncertain)", LAST
        weight = max(weight - subject.is_tumor, MINOR)
    strength = call.get("copy_number", 0) if kind == "amplification" else length * share
    return Finding(kind, headline, "", weight, row, precedence=precedence, strength=strength)


def is_uncertain(call: Row, subject: Subject) -> bool:
    """In a tumor, a lone bin or two also need a junction or a high quality."""
    is_slight = subject.is_tumor and call.get("bins", FEW_BINS) < FEW_BINS
    is_slight = is_slight and not (call.get("split_reads") or call.get("pairs"))
    return call.get("quality", QUALITY_FOR_FEW) < (QUALITY_FOR_FEW if is_slight else LOW_QUALITY)


def call_weight(call: Row, changes_gene: bool, subject: Subject) -> int:
    length, whose = call["end"] - call["start"], call.get("origin")
    if whose == "maternal":
        return NOTABLE if length >= LONG_IN_MOTHER else MINOR
    if not subject.is_tumor:
        is_notable = changes_gene or subject.on_targets
        return MAJOR if length >= LONG or whose == "fetal" else NOTABLE if is_notable else MINOR
    if call["kind"] not in EXTREME or whose == "germline":
        return MINOR
    return MAJOR if changes_gene or not subject.has_genes else NOTABLE


def place_text(call: Row, genome: Genome) -> str:
    if "bands" in call:
        return f"at {call['bands']}"
    name, centromere = genome.common_name(call["chrom"]), genome.centromere(call["chrom"])
    if centromere and (call["end"] <= centromere[1] or call["start"] >= centromere[0]):
        return f"on {name}{'q' if call['start'] >= centromere[0] else 'p'}"
    return f"on chromosome {name}" if genome.human else f"on {call['chrom']}"


def genes_named(genes: dict[str, bool], first: list[str], call: Row) -> str:
    """A lone gene with its exons, or the genes that come first, or a few of them."""
    if len(genes) > 1:
        return wording.names_up_to(first or list(genes), MOST_NAMED, "other gene")
    ((name, is_part),) = genes.items()
    own = next((text for text in call.get("exons", "").split(",") if text.startswith(f"{name} ")), "")
    if exons := EXONS.search(own[len(name) :]):
        intron, some, low, high, total = exons.groups()
        is_whole = not intron and (low, high or low) == ("1", total)
        return name if is_whole else f"{name} {intron or some}"
    return f"part of {name}" if is_part else name


def arm_groups(arms: list[Row], subject: Subject) -> Iterator[list[Row]]:
    """The changed chromosomes and arms that share each finding."""
    for kind in OF_TYPE.values():
        own = [arm for arm in arms if arm["kind"] == kind]
        yield from [own] if own and subject.is_tumor and len(arms) > MOST_APART else ([arm] for arm in own)


def arm_name(arm: Row, genome: Genome) -> str:
    return genome.common_name(arm["chrom"]) + arm["arm"].replace("whole", "")


def arm_finding(arms: list[Row], subject: Subject) -> Finding:
    """Of one of the `arm_groups`, with no detail."""
    arm, is_alone, groups = arms[0], len(arms) == 1, []
    for noun, is_whole in (("chromosome", True), ("arm", False)):
        if names := [arm_name(one, subject.genome) for one in arms if (one["arm"] == "whole") == is_whole]:
            groups.append(f"{noun}{'s' * (len(names) > 1)} {wording.names_up_to(names, 24, 'other')}")
    headline = f"{' and '.join(groups)} {KINDS[arm['kind']][1]}"
    if not subject.is_tumor:
        is_mosaic, is_paired = arm.get("cell_fraction", 1) < CLONAL, arm.get("normal_copy_number") == 2
        if arm["arm"] == "whole" and is_paired and (somy := SOMIES.get(arm.get("copy_number", 2))):
            headline = f"{'mosaic ' * is_mosaic}{somy} {arm_name(arm, subject.genome)}"
        elif is_mosaic:
            headline += f" in {arm['cell_fraction']:.0%} of cells"
    return Finding(
        arm["kind"],
        headline,
        "",
        NOTABLE if subject.is_tumor else MAJOR,
        arm.get("call") if is_alone else None,
        precedence=FIRST,
        strength=arm["end"] - arm["start"] if is_alone else 0,
        leads=not subject.is_tumor,
    )


def leading(findings: list[Finding], subject: Subject) -> list[Finding]:
    """Those that need attention. Everyone's genome has short variants, some of them in genes."""
    least = NOTABLE if subject.is_tumor or subject.on_targets else MAJOR
    return [one for one in findings if one.weight >= least] or findings * subject.is_tumor


def in_one_line(findings: list[Finding], are_all: bool = True) -> str:
    """The first headlines. Those left out are counted if the findings `are_all`."""
    headlines: list[str] = []
    for one in findings[:IN_ONE_LINE]:
        if headlines and len("; ".join([*headlines, one.headline])) > LONGEST_LINE:
            break
        headlines.append(one.headline)
    more = len(findings) - len(headlines)
    return "; ".join(headlines + [f"and {more:,} more" if are_all else "and more"] * bool(more))
