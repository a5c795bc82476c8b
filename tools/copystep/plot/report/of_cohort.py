"""A cohort's quality table, and what its report says."""

from dataclasses import replace

import numpy as np
import pandas as pd

from copystep.core.foreign.spreadsheets import as_text_cell
from copystep.core.genome.contigs import bare_name
from copystep.core.stats.noise import MAD_TO_SD
from copystep.core.tables.summary import (
    HEADLINE_TITLES,
    chromosome_verdicts,
    headline,
    is_finding,
    is_unconfirmed,
)
from copystep.plot.report.cohort import families, findings, genes
from copystep.plot.report.cohort.links import Links
from copystep.plot.report.document import (
    Block,
    Bullets,
    Column,
    Document,
    MainTable,
    Picture,
    Section,
    Text,
    Verdict,
    number_column,
)
from copystep.plot.report.of_pregnancy import follow_up, microdeletions, other_findings
from copystep.plot.shown.cohort import Cohort
from copystep.plot.shown.levels import changes
from copystep.plot.shown.members import Member, goes_by_state
from copystep.plot.shown.wording import (
    ABSENT,
    TYPE_WORDS,
    counted,
    length_text,
    number_text,
    region_text,
    subject_text,
)

OUTLIER_Z = 3.5
FEWEST_TO_COMPARE = 5
SMALLEST_SPREAD = 0.1  # of the natural logarithm: in a uniform batch, a few percent is not an outlier
# figure: the bad direction, what is added before taking logarithms, and the words for it
OUTLIERS = {
    "noise": (1, 0, "high noise"),
    "mean_depth": (-1, 0, "low depth"),
    "fragments": (-1, 0, "few fragments"),
    "masked_fraction": (1, 0.05, "much masked"),
    "calls": (1, 10, "many calls"),
}
FORMATS = {
    "ploidy": ".2f",
    "mean_depth": ".3g",
    "noise": ".3f",
    "fraction_altered": ".0%",
    **dict.fromkeys(("masked_fraction", "judged_fraction"), ".1%"),
}
SHARES = ("purity", "fetal_fraction", "fetal_fraction_low", "fetal_fraction_high")
WORDS = (
    *("quality_control", "chromosomes", "sex", "fetal_sex", "genome_doubled"),
    *("fetal_karyotype", "microdeletions", "flags", "fetal_fraction_from"),
)
MARKS = {"pass": "✓ pass", "fail": "✗ fail", ".": ABSENT}
HEATMAP_KEY = (
    "Above, the share of samples with a gain (up) or a loss (down), at the most affected base of each "
    "column. Below, each sample's {}; a dash in the middle of a row is a change narrower than a column, "
    "and grey has no data. A sample that failed quality control is grey, and is not counted."
)
STATE_KEY = (
    " Each tumor is shown against its own ploidy and sex. One with no purity is grey but for its calls, "
    "and is not counted either."
)


def quality_rows(members: list[Member]) -> pd.DataFrame:
    rows = pd.DataFrame([headline(member.summary) for member in members])
    rows = rows.astype({key: "str" if key in WORDS else float for key in rows})
    rows[list(WORDS)] = rows[list(WORDS)].map(as_text_cell, na_action="ignore").astype("str")
    flags: list[list[str]] = [[] for _ in members]
    counts = np.array([not member.failed for member in members])
    for key, (direction, offset, words) in OUTLIERS.items():
        is_redundant = key == "fragments" and rows["mean_depth"].notna().all()
        if rows[key][counts].count() < FEWEST_TO_COMPARE or is_redundant:
            continue
        values = np.log((rows[key] + offset).clip(lower=1e-9))
        distance = direction * (values - values[counts].median())
        for row in np.flatnonzero(
            distance > OUTLIER_Z * max(MAD_TO_SD * distance[counts].abs().median(), SMALLEST_SPREAD)
        ):
            flags[row].append(words)
    rows.insert(0, "sample", [member.name for member in members])
    rows.insert(2, "outlier", [", ".join(words) or "." for words in flags])
    intervals = [
        (one.summary.get("purity") and one.summary.get("purity_interval")) or [None] for one in members
    ]
    ends = {"purity_low": [ends[0] for ends in intervals], "purity_high": [ends[-1] for ends in intervals]}
    notes = [(note := one.summary.get("purity_note")) and as_text_cell(note) for one in members]
    return rows.assign(
        **{key: np.array(values, float) for key, values in ends.items()}, purity_note=pd.array(notes, "str")
    )


def cohort_document(cohort: Cohort, overview: bytes, links: Links) -> Document:
    members = cohort.members
    rows, profile = quality_rows(members), members[0].profile
    shown = "state" if goes_by_state(members) else "depth"
    key = HEATMAP_KEY.format(shown)
    if shown == "state":
        key += STATE_KEY
    elif any(member.is_prenatal for member in members):
        key += (
            " X is shown against the sex and share of the fetus, and the mother's own variants are left out."
        )
    elif any(member.summary.get("sex") for member in members):
        key += " X and Y are shown against each sample's own sex."
    elif any((member.profile.frame["chrom"] == profile.genome.find("X")).any() for member in members):
        key += " The samples' sexes are not known, so a single X shows as a loss."
    description = (
        f"The share of samples with a gain or loss, above a heatmap of {shown} with a row for each sample"
    )
    outliers = (
        f"An outlier is worse than this cohort's median by over {OUTLIER_Z} robust standard deviations."
        if sum(not member.failed for member in members) >= FEWEST_TO_COMPARE
        else "There are too few samples to look for outliers."
    )
    leading, others = findings.sample_findings(cohort, links)
    sections = [
        Section(
            "answer", "", [*families.family_verdicts(cohort), *verdicts(members, rows["quality_control"])]
        ),
        Section(
            "watched",
            "Your genes and regions",
            genes.watched_blocks(cohort, cohort.watch) if cohort.watch else [],
        ),
        Section("de-novo", "De novo variants", families.de_novo_blocks(cohort, links)),
        Section("prenatal", "Prenatal results", prenatal_findings(members, rows, links)),
        Section("findings", "Findings", leading),
        Section("more-findings", "", others),
        Section("concerns", "Samples to check", concerns(members, rows, links)),
        Section("heatmap", "Gains and losses", [Picture(overview, description), Text(key, "note")]),
        Section("families", "Families", families.family_blocks(cohort, links)),
        Section("exons", "Exons not judged", genes.unjudged_blocks(cohort)),
        Section(
            "samples", "Samples", [*purity_notes(members), samples_table(rows, links), Text(outliers, "note")]
        ),
    ]
    subject = subject_text("Cohort copy number report", None, profile.genome)
    return Document(
        counted(len(members), "sample"), subject, [section for section in sections if section.blocks]
    )


def verdicts(members: list[Member], control: pd.Series) -> list[Block]:
    passed, failed = (int((control == word).sum()) for word in ("pass", "fail"))
    if not passed + failed:
        return [Verdict(None, "Quality control was not assessed")]
    tally = f"{passed} passed and {failed} failed quality control"
    summaries = [member.summary for member in members if not member.failed]
    counts = {
        "unconfirmed, since nothing shows fetal DNA": sum(map(is_unconfirmed, summaries)),
        "to follow up": sum(
            bool(follow_up(one.summary) or fetal_parts(one)) for one in members if not one.failed
        ),
    }
    if warning := "; ".join(f"{counted(n, 'sample')} {words}" for words, n in counts.items() if n):
        return [Verdict.warning(warning), Verdict(False if failed else None, tally)]
    # Above findings, a green box would read as a normal result.
    has_calls = any(member.calls is None or len(member.calls) for member in members)
    return [Verdict(False if failed else None if has_calls else True, tally)]


def named_in_full(verdicts: str) -> str:
    return "; ".join("chromosome " * (": " in part) + part for part in verdicts.split("; "))


def fetal_parts(member: Member) -> list[str]:
    """The fetus's calls on chromosomes whose verdicts do not tell of them."""
    if not member.is_prenatal or member.calls is None:
        return []
    told = {name for name, word, _ in chromosome_verdicts(member.summary) if is_finding(word)}
    told |= {bare_name(row["chrom"]) for row in microdeletions(member.summary) if is_finding(row["verdict"])}
    return [
        f"{TYPE_WORDS[call.type].lower()} of {length_text(call.end - call.start)} "
        f"at {region_text(call.chrom, call.start, call.end)}"
        for call in changes(member).itertuples()
        if bare_name(call.chrom) not in told
    ]


def prenatal_findings(members: list[Member], rows: pd.DataFrame, links: Links) -> list[Block]:
    if not (tested := rows["chromosomes"].count()):
        return []
    lines: list[tuple[int, str, str]] = []
    partly = 0
    for member, row in zip(members, rows.fillna({"chromosomes": "", "flags": ""}).itertuples(), strict=True):
        words = (
            [named_in_full(row.chromosomes)] * (row.chromosomes != "normal")
            + other_findings(member.summary)
            + [row.flags]
        )
        words += (parts := fetal_parts(member))
        if text := "; ".join(filter(None, words)):
            found = [
                (word == "inconclusive", name)
                for name, word, _ in chromosome_verdicts(member.summary)
                if is_finding(word)
            ]
            is_sure = parts or other_findings(member.summary) or not min(found, default=(True,))[0]
            rank = 0 if is_sure else 1 if found or row.flags else 2 if member.failed else 3
            lines.append(
                (rank, f"{member.name} – {text}", links.to(member.name, min(found)[1] if found else ""))
            )
        else:
            partly += any(region["verdict"] == "not assessed" for region in microdeletions(member.summary))
    caveat = f", of which {partly} could not be assessed for every microdeletion" * bool(partly)
    tally = f"Normal in {tested - len(lines)} of {tested} samples{caveat}."
    lines.sort(key=lambda line: line[0])
    bullets = Bullets([text for _, text, _ in lines], links=[link for *_, link in lines])
    return [Text(tally + " The others, worst first:" * bool(lines), "lead"), *[bullets] * bool(lines)]


def concerns(members: list[Member], rows: pd.DataFrame, links: Links) -> list[Block]:
    lines = {}
    for member, row in zip(members, rows.itertuples(), strict=True):
        words = [row.outlier] * (row.outlier != ".")
        if row.quality_control == "fail":
            reasons = member.summary["quality_control"].get("reasons") or ["no reason given"]
            words.insert(0, f"failed quality control ({' '.join(reasons)})")
        if words:
            lines[member.name] = f"{member.name} – {'; '.join(words)}"
    return [Bullets([*lines.values()], links=[*map(links.to, lines)])] if lines else []


def purity_notes(members: list[Member]) -> list[Block]:
    """In the words of the samples' own reports."""
    by_note: dict[str, list[str]] = {}
    for member in members:
        if note := member.summary.get("purity_note"):
            by_note.setdefault(note, []).append(member.name)
    lines = [f"{', '.join(names)} – {note}" for note, names in by_note.items()]
    return [Text("⚠ Their reports warn of these tumor fractions:"), Bullets(lines)] if lines else []


def share_column(title: str, rows: pd.DataFrame, key: str) -> Column:
    """A share with its 95% interval."""
    texts = [
        number_text(share, ".1%") + f" ({100 * low:.1f}–{high:.1%})" * pd.notna(low)
        for share, low, high in zip(rows[key], rows[f"{key}_low"], rows[f"{key}_high"], strict=True)
    ]
    return Column(title, texts, rows[key], "With its 95% interval")


def samples_table(rows: pd.DataFrame, links: Links) -> MainTable:
    columns = [Column("Sample", list(rows["sample"]), links=[*map(links.to, rows["sample"])])]
    for key, title in (HEADLINE_TITLES | {"purity": "Tumor fraction (purity)"}).items():
        if key == "purity" and rows[[key, "purity_note"]].notna().any(axis=None):
            column = share_column(title, rows, key)
            marked = zip(column.texts, rows["purity_note"].notna(), strict=True)
            columns.append(replace(column, texts=["⚠ " * has_note + text for text, has_note in marked]))
        if key == "fetal_fraction" and rows[key].count():
            columns.append(share_column(title, rows, key))
        if rows[key].isna().all() or key in SHARES:
            continue
        if key in WORDS:
            columns.append(Column(title, [MARKS.get(text, text) for text in rows[key].fillna(ABSENT)]))
        else:
            columns.append(number_column(title, rows[key], FORMATS.get(key, ",.0f")))
    if len(columns) > 1:
        columns.insert(2, Column("Outlier", [MARKS.get(text, f"⚠ {text}") for text in rows["outlier"]]))
    return MainTable(columns, download=rows, file_name="cohort.quality.tsv")
