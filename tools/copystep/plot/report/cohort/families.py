"""Each family side by side: the children's variants, with every member's copies."""

import numpy as np
import pandas as pd

from copystep.core.annotation.describe import describe_calls
from copystep.core.annotation.features import Annotation
from copystep.core.genome.positions import on_genome, widths
from copystep.plot.report.cohort.links import Links, place_key
from copystep.plot.report.document import Block, Bullets, Column, Grid, Text, Verdict
from copystep.plot.shown import wording
from copystep.plot.shown.answers import answers_at
from copystep.plot.shown.changes import KINDS
from copystep.plot.shown.cohort import Cohort
from copystep.plot.shown.families import Family

# In the order in which they are listed.
INHERITANCE = {
    "de_novo": "De novo",
    "unknown": "Not determined",
    "both": "From both",
    "mother": "From the mother",
    "father": "From the father",
    "either": "From either",
}
SURE_QUALITY = 10
MOST_ROWS, FEWEST_OF_FAMILY, MOST_OF_FAMILY, MOST_LINES, MOST_UNFOLDED = 2_000, 10, 40, 10, 4
KEY = (
    "The numbers are each member's copies. Those in brackets come from that member's own calls, not from a "
    "genotype at this site. Quality is of the inheritance, on the Phred scale: a de novo variant of low "
    "quality is probably a false call."
)
NO_TABLE = "Inheritance was not determined, since this report was made without the family table."


def warnings_of(cohort: Cohort, family: Family) -> list[str]:
    failed = [name for name in family.roles if cohort.by_name[name].failed]
    return family.remarks + [f"{name}, the {family.roles[name]}, failed quality control." for name in failed]


def family_verdicts(cohort: Cohort) -> list[Block]:
    lines = [f"Family {family.name}, {text}" for family in cohort.families for text in family.remarks]
    doubted = wording.counted(sum(bool(family.remarks) for family in cohort.families), "family", "families")
    more = [f"And {len(lines) - MOST_LINES:,} more, under Families."] * (len(lines) > MOST_LINES)
    return [Verdict.warning(f"Check the parents of {doubted}", lines[:MOST_LINES] + more)] * bool(lines)


def variants_of(cohort: Cohort, family: Family) -> pd.DataFrame:
    """De novo first and the surest of them; otherwise the rarest, and then the longest."""
    if (rows := family.variants) is None:
        own = [cohort.stretches[name].assign(child=name) for name in family.parents or family.roles]
        rows = pd.concat(own, ignore_index=True)
        rows = rows[rows["kind"].isin(list(KINDS))].assign(inheritance="unknown", inheritance_quality=np.nan)
        rows = rows.assign(what=rows["kind"].map(lambda kind: KINDS[kind][0]), unrelated_carriers=0, type=".")
        rows = rows.drop(columns="copies")
    else:
        rows = rows.assign(what=rows["type"].map(wording.TYPE_WORDS), is_call=rows["called_copies"].notna())
    origin = np.array([list(INHERITANCE).index(word) for word in rows["inheritance"]], np.int64)
    doubt = np.where(origin == 0, -rows["inheritance_quality"].fillna(0), 0)
    return rows.iloc[np.lexsort((-widths(rows), rows["unrelated_carriers"], doubt, origin))]


def described(cohort: Cohort, rows: pd.DataFrame) -> pd.DataFrame:
    annotation = Annotation(cohort.annotation.genes, cohort.annotation.bands)
    rows = describe_calls(rows.reset_index(drop=True), annotation, cohort.axis.genome)
    places = list(zip(rows["chrom"], rows["start"], rows["end"], strict=True))
    lengths = map(wording.length_text, widths(rows))
    return rows.assign(
        what=[f"{what} of {length}" for what, length in zip(rows["what"], lengths, strict=True)],
        place=[wording.region_text(*place) for place in places],
        key=[place_key(*place) for place in places],
        genes=[wording.names_text(cell, "genes", 4) for cell in rows.get("genes", ["."] * len(rows))],
    )


def links_to(rows: pd.DataFrame, links: Links) -> list[str]:
    return [
        links.to(row["child"], row["key"], row["key"] * row["is_call"]) for row in rows.to_dict("records")
    ]


def de_novo_blocks(cohort: Cohort, links: Links) -> list[Block]:
    tables = [variants_of(cohort, family) for family in cohort.families if family.variants is not None]
    if not tables:
        return []
    rows = pd.concat(tables)
    new = rows[rows["inheritance"] == "de_novo"].sort_values(
        "inheritance_quality", ascending=False, kind="stable"
    )
    unknown = int((rows["inheritance"] == "unknown").sum())
    lead = wording.counted(len(new), "de novo variant") if len(new) else "No variant was found to be de novo"
    lead += f"; the inheritance of {unknown:,} could not be determined" * bool(unknown)
    shown = described(cohort, new[:MOST_LINES])
    lines = [
        f"{row['child']} – {row['what']} at {row['place']}"
        + f" ({row['genes']})" * bool(row["genes"])
        + f", quality {wording.number_text(row['inheritance_quality'], '.0f')}"
        + ": probably a false call" * (row["inheritance_quality"] < SURE_QUALITY)
        for row in shown.to_dict("records")
    ]
    bullets = Bullets(lines, links=links_to(shown, links))
    return [Text(f"{lead}." + " The surest:" * (len(new) > len(shown)), "lead"), *[bullets] * bool(lines)]


def family_blocks(cohort: Cohort, links: Links) -> list[Block]:
    blocks: list[Block] = []
    most = int(np.clip(MOST_ROWS // max(len(cohort.families), 1), FEWEST_OF_FAMILY, MOST_OF_FAMILY))
    tables = [(family, variants_of(cohort, family)) for family in cohort.families]
    tables.sort(key=lambda pair: (not (pair[1]["inheritance"] == "de_novo").any(), not pair[0].remarks))
    for number, (family, rows) in enumerate(tables):
        blocks += [Text(f"Family {family.name}", "finding"), Text(who_is_who(family))]
        if warnings := warnings_of(cohort, family):
            blocks.append(Verdict.warning("Inheritance in this family is in doubt", warnings))
        children = [name for name in family.parents if not cohort.by_name[name].failed]
        is_sought = family.variants is not None or cohort.members[0].calls is not None
        if is_sought and (bare := [name for name in children if name not in set(rows["child"])]):
            blocks.append(Text(f"No variant was found in {wording.listed(bare)}."))
        if is_sought and len(rows):
            fold = wording.counted(len(rows), "variant") * (number >= MOST_UNFOLDED)
            blocks.append(Grid(variant_columns(cohort, family, described(cohort, rows[:most]), links), fold))
        if is_sought and len(rows) > most:
            blocks.append(Text(f"These are the first {most} of {len(rows):,} variants.", "note"))
    has_table = any(family.variants is not None for family in cohort.families)
    return [Text(KEY, "note") if has_table else Verdict.warning(NO_TABLE), *blocks] if blocks else []


def who_is_who(family: Family) -> str:
    def shown(name: str) -> str:
        return name + " (affected)" * (name in family.affected) + " (no sample)" * (name not in family.roles)

    children: dict[str, list[str]] = {}
    for child, parents in family.parents.items():
        couple = wording.listed([f"{role} {shown(parents[role])}" for role in sorted(parents, reverse=True)])
        children.setdefault(couple, []).append(shown(child))
    lines = [f"{wording.listed(names)}: of {couple}." for couple, names in children.items()]
    others = [shown(name) for name, role in family.roles.items() if role == "relative"]
    return " ".join(lines + [f"Relatives: {', '.join(others)}."] * bool(others))


def variant_columns(cohort: Cohort, family: Family, rows: pd.DataFrame, links: Links) -> list[Column]:
    people = [
        Column(f"{name} ({role})", copies_of(cohort, family, rows, name), is_number=True)
        for name, role in family.roles.items()
    ]
    columns = [
        Column("Child", list(rows["child"])),
        Column("Variant", list(rows["what"]), links=links_to(rows, links)),
        *[Column("Inheritance", [INHERITANCE[word] for word in rows["inheritance"]])]
        * (family.variants is not None),
        *people,
        Column("Place", list(rows["place"])),
        *[Column("Genes", list(rows["genes"]))] * (cohort.annotation.genes is not None),
    ]
    if family.variants is None:
        return columns
    others = zip(rows["unrelated_carriers"], rows["unrelated_samples"], strict=True)
    return [
        *columns,
        Column(
            "Quality",
            [wording.number_text(value, ".0f") for value in rows["inheritance_quality"]],
            is_number=True,
        ),
        Column(
            "In other families", [f"{carriers:,.0f} of {of:,.0f}" for carriers, of in others], is_number=True
        ),
    ]


def copies_of(cohort: Cohort, family: Family, rows: pd.DataFrame, name: str) -> list[str]:
    """The family table has the genotypes of a row's child and parents. For others, their calls speak."""
    places = on_genome(rows[["chrom", "start", "end"]].assign(name="", row=rows.index), cohort.axis.genome)
    answers = (
        answers_at(cohort.by_name[name], cohort.stretches[name], places).set_index(places["row"]).sort_index()
    )
    otherwise = {
        "failed": "failed",
        "unmeasured": "not measured",
        "unclear": "unclear",
        "normal": "(no call)",
    }
    cells = []
    for row, answer in zip(rows.to_dict("records"), answers.to_dict("records"), strict=True):
        roles = {parent: f"{role}_" for role, parent in family.parents.get(row["child"], {}).items()}
        prefix = (roles | {row["child"]: ""}).get(name)
        genotype = None if prefix is None else row.get(f"{prefix}copies")
        if genotype is not None and not np.isnan(genotype):
            cells.append(f"{genotype:.0f}")
        elif answer["kind"] in KINDS:
            cells.append(f"({wording.lowered(answer['text'])})")
        else:
            # A parent with no call may only lack the power to show it.
            cells.append(
                "unclear"
                if genotype is not None and answer["kind"] == "normal"
                else otherwise[answer["kind"]]
            )
    return cells
