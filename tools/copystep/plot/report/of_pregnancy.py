"""What the report of a prenatal screen says."""

from typing import Any

from copystep.core.tables.summary import NO_VERDICTS, chromosome_verdicts, is_finding, is_unconfirmed
from copystep.plot.figures.quality import CHART_DPI, z_score_figure
from copystep.plot.figures.style import picture
from copystep.plot.report.document import Block, Column, Grid, Picture, Text, Verdict, number_column
from copystep.plot.shown.wording import ABSENT, counted, listed, number_text, region_text

SOURCES = {
    "Y": "From chromosome Y",
    "X": "From chromosome X",
    "trisomy": "From the trisomy",
    "given": "As given",
}
WHY_NO_X = {"inconclusive": "are inconclusive", "maternal change": "are hidden by the mother's own change"}
MOST_NAMED = 8
SCREEN = "This is a screen of the placenta's DNA, and not a diagnosis."
LIMITS_KEY = (
    "Between the normal range and the limit, a chromosome is inconclusive. Rare changes need a higher z than "
    "trisomy 13, 18 and 21. X and Y are judged together, by the fetus's karyotype."
)
UNCONFIRMED = (
    "Plasma with little or no fetal DNA, such as that of a woman who is not pregnant, looks like a healthy "
    "girl's. Measure the fetal fraction in another way and give it as --fetal-fraction, or test a new sample."
)


def warnings(summary: dict[str, Any]) -> list[Verdict]:
    """Of a sample that passed quality control."""
    boxes = [
        Verdict.warning("Unconfirmed: nothing shows fetal DNA in this sample", [UNCONFIRMED])
    ] * is_unconfirmed(summary)
    flags = [flag["text"] for flag in summary.get("flags") or []]
    return boxes + [Verdict.warning("To follow up", flags)] * bool(flags)


def result(summary: dict[str, Any], findings: str, is_positive: bool, has_calls: bool) -> Verdict:
    if findings:
        return Verdict.warning(
            f"{'Screen positive' if is_positive else 'To follow up'}: {findings}", [SCREEN]
        )
    verdicts = [verdict for _, verdict, _ in chromosome_verdicts(summary)]
    lacking = len(verdicts) - verdicts.count("normal")
    regions = sum(row["verdict"] != "normal" for row in microdeletions(summary))
    gaps = [counted(n, noun) for n, noun in ((lacking, "chromosome"), (regions, "microdeletion")) if n]
    remarks = [f"{listed(gaps)} could not be assessed."] if gaps else []
    remarks += ["No table of calls was given, so shorter changes are not shown."] * (not has_calls)
    return Verdict(
        None,
        "No change was found in the fetus" + ", in what could be assessed" * bool(remarks),
        [*remarks, SCREEN],
    )


def follow_up(summary: dict[str, Any]) -> Verdict | None:
    lines = [
        f"chromosome {name}: {word}" for name, word, _ in chromosome_verdicts(summary) if is_finding(word)
    ]
    lines += other_findings(summary)
    flags = [flag["text"] for flag in summary.get("flags") or []]
    headline = f"To follow up – {'; '.join(lines) or 'the source of the fetal DNA'}"
    return Verdict.warning(headline, flags) if lines or flags else None


def other_findings(summary: dict[str, Any]) -> list[str]:
    lines = [
        f"{row['name']}: {row['verdict']}" for row in microdeletions(summary) if is_finding(row["verdict"])
    ]
    karyotype = summary.get("fetal_karyotype")
    return lines + [f"fetal karyotype {karyotype}"] * (karyotype not in (None, "XX", "XY"))


def microdeletions(summary: dict[str, Any]) -> list[dict[str, Any]]:
    return summary.get("microdeletions") or []


def key_figures(summary: dict[str, Any]) -> list[tuple[str, str, str]]:
    return [
        ("Fetal fraction", *fraction_text(summary)),
        ("Sex of the fetus", (summary.get("fetal_sex") or "not determined").capitalize(), ""),
        ("Its sex chromosomes", *karyotype_text(summary)),
    ]


def karyotype_text(summary: dict[str, Any]) -> tuple[str, str]:
    if karyotype := summary.get("fetal_karyotype"):
        odds = summary.get("fetal_karyotype_odds")
        return karyotype, f"Odds of {odds:,g} to 1" if odds else ""
    if not summary.get("fetal_sex"):
        return "Not determined", ""
    of_x = next((verdict for name, verdict, _ in chromosome_verdicts(summary) if name == "X"), "")
    return (
        "Not determined",
        f"Y alone tells the sex. The copies of X {WHY_NO_X.get(of_x, 'were not assessed')}",
    )


def fraction_text(summary: dict[str, Any]) -> tuple[str, str]:
    if summary.get("fetal_fraction") is None:
        return "Not determined", ""
    source, interval = summary.get("fetal_fraction_from"), summary.get("fetal_fraction_interval") or []
    remarks = [source and SOURCES.get(source, f"From {source}")]
    remarks += [f"likely {interval[0]:.1%} to {interval[1]:.1%}"] if len(interval) == 2 else []
    return f"{summary['fetal_fraction']:.1%}", "; ".join(filter(None, remarks))


def other_verdicts(summary: dict[str, Any]) -> list[str]:
    """What was normal, and what has no verdict."""
    chromosomes = chromosome_verdicts(summary)
    regions = [(row["name"], row["verdict"], row.get("z")) for row in microdeletions(summary)]
    return verdict_lines(chromosomes, "chromosome") + verdict_lines(regions, "microdeletion")


def verdict_lines(verdicts: list[tuple[str, str, float | None]], noun: str) -> list[str]:
    normal = sum(verdict == "normal" for _, verdict, _ in verdicts)
    lines = [
        f"Normal: {normal} of {counted(len(verdicts), noun + ' region' * (noun != 'chromosome'))}"
    ] * bool(normal)
    for lack in NO_VERDICTS:
        if names := [name for name, verdict, _ in verdicts if verdict == lack]:
            which = f"all {noun}s" if len(names) == len(verdicts) else f"{noun} {', '.join(names)}"
            which = counted(len(names), noun) if MOST_NAMED < len(names) < len(verdicts) else which
            lines.append(f"{lack.capitalize()}: {which}")
    return lines


def chromosome_blocks(summary: dict[str, Any]) -> list[Block]:
    if not (chromosomes := summary.get("chromosomes")):
        return []
    chart = picture(z_score_figure(chromosomes), "png", CHART_DPI)
    columns = [
        Column("Chromosome", [str(row["chrom"]) for row in chromosomes]),
        number_column("z", [row.get("z") for row in chromosomes], ".1f"),
        Column("Normal z", [span_text(row.get("z_normal")) for row in chromosomes], is_number=True),
        Column("Limits", [span_text(row.get("z_limits")) for row in chromosomes], is_number=True),
        number_column("Depth ratio", [row.get("ratio") for row in chromosomes], ".4f"),
        Column("Verdict", [verdict or ABSENT for _, verdict, _ in chromosome_verdicts(summary)]),
    ]
    description = "The z-score of each chromosome, among those of the controls"
    return [Picture(chart, description), Text(LIMITS_KEY, "note"), Grid(columns, fold="As a table")]


def span_text(ends: list[float] | None) -> str:
    return " to ".join(number_text(end, "g") for end in ends) if ends else ABSENT


def microdeletion_blocks(summary: dict[str, Any]) -> list[Block]:
    if not (rows := microdeletions(summary)):
        return []
    columns = [
        Column("Name", [row["name"] for row in rows]),
        Column("Region", [region_text(row["chrom"], row["start"], row["end"]) for row in rows]),
        number_column("z", [row.get("z") for row in rows], ".1f"),
        number_column("Power", [row.get("power") for row in rows], ".0%"),
        Column("Verdict", [row["verdict"] for row in rows]),
    ]
    return [
        Grid(columns),
        Text("Power is the chance that this sample would have shown the deletion.", "note"),
    ]
