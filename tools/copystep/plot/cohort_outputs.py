"""Writes a cohort's figure, report and tables."""

import numpy as np
import pandas as pd

from copystep.core.annotation import read_annotation
from copystep.core.errors import UsageError
from copystep.core.handover import (
    HEADLINE_TITLES,
    as_text_cell,
    gene_copies,
    headline,
    mean_over,
    seg_text,
    tab_separated,
)
from copystep.core.noise import MAD_TO_SD
from copystep.core.outputs import Outputs
from copystep.plot.axis import genome_axis, locus_axis
from copystep.plot.cohort import Member, read_cohort
from copystep.plot.cohort_figures import frequency_figure, heatmap_figure
from copystep.plot.page import Column, PageTable, own_script, packed_json, render, spreadsheet_text
from copystep.plot.settings import PlotSettings
from copystep.plot.style import picture
from copystep.plot.wording import ABSENT, counted, number_text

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
FORMATS = {"purity": ".0%", "ploidy": ".2f", "mean_depth": ".3g", "noise": ".3f"} | dict.fromkeys(
    ("fetal_fraction", "masked_fraction"), ".1%"
)


def write_cohort(outputs: Outputs, settings: PlotSettings, form: str, with_pictures: bool) -> None:
    check_needs(settings)
    members = read_cohort(settings)
    profiles = [member.profile for member in members]
    unsegmented = [profile.sample for profile in profiles if profile.kind != "segments"]
    if unsegmented and (settings.cohort_seg or settings.gene_matrix):
        raise UsageError(f"--cohort-seg and --gene-matrix need --segments, and {unsegmented[0]} has none")
    genes = read_annotation(settings, profiles[0]).genes
    files = {}
    if settings.cohort_seg:
        files[settings.cohort_seg] = seg_text(profiles, settings.seg_without_chr).encode()
    if settings.gene_matrix:
        files[settings.gene_matrix] = tab_separated(gene_matrix(members, genes, settings.gene_values))
    if settings.quality_table:
        files[settings.quality_table] = spreadsheet_text(quality_rows(members)).encode()
    if with_pictures:
        whole = genome_axis(profiles[0].genome, pd.concat([profile.frame for profile in profiles]))
        axis = locus_axis(settings.locus, whole.genome, genes) if settings.locus else whole
        overview = None
        if settings.output:
            draw = frequency_figure if settings.view == "frequency" else heatmap_figure
            files[settings.output] = picture(draw(members, axis, settings.figure_width), form, settings.dpi)
            overview = files[settings.output] if (draw, form) == (heatmap_figure, "png") else None
        if settings.report:
            overview = overview or picture(
                heatmap_figure(members, axis, settings.figure_width), "png", settings.dpi
            )
            files[settings.report] = cohort_report(members, overview).encode()
    for path, data in files.items():
        with outputs.open(path) as file:
            file.write(data)


def check_needs(settings: PlotSettings) -> None:
    if settings.quality_table and not settings.summary:
        raise UsageError("--quality-table needs --summary")
    if settings.gene_matrix and not settings.genes:
        raise UsageError("--gene-matrix needs --genes")
    if (
        settings.gene_matrix
        and settings.gene_values == "copy-number"
        and not (settings.calls and settings.summary)
    ):
        raise UsageError("--gene-values copy-number needs --calls and --summary")


def gene_matrix(members: list[Member], genes: pd.DataFrame, values: str) -> pd.DataFrame:
    names = genes["name"].map(as_text_cell).rename("gene")
    columns = [names, genes["chrom"].astype(str).map(as_text_cell), genes["start"], genes["end"]]
    for member in members:
        cells = mean_over(genes, member.profile.frame, "log2")
        if values == "copy-number":
            normal = np.ceil(member.ploidy * member.normal_share(genes))
            cells = gene_copies(genes, member.calls, np.where(np.isnan(cells), np.nan, normal))
        columns.append(pd.Series(cells, name=member.name))
    return pd.concat(columns, axis="columns")


def quality_rows(members: list[Member]) -> pd.DataFrame:
    rows = pd.DataFrame([headline(member.summary) for member in members])
    rows = rows.astype({key: "str" if key in ("quality_control", "sex") else float for key in rows})
    rows["sex"] = rows["sex"].map(as_text_cell, na_action="ignore")
    flags: list[list[str]] = [[] for _ in members]
    for key, (direction, offset, words) in OUTLIERS.items():
        if rows[key].count() < FEWEST_TO_COMPARE or (key == "fragments" and rows["mean_depth"].notna().all()):
            continue
        values = np.log((rows[key] + offset).clip(lower=1e-9))
        distance = direction * (values - values.median())
        for row in np.flatnonzero(
            distance > OUTLIER_Z * max(MAD_TO_SD * distance.abs().median(), SMALLEST_SPREAD)
        ):
            flags[row].append(words)
    rows.insert(0, "sample", [member.name for member in members])
    rows.insert(2, "outlier", [", ".join(words) or "." for words in flags])
    return rows


def cohort_report(members: list[Member], overview: bytes) -> str:
    rows = quality_rows(members)
    columns = [Column("Sample", list(rows["sample"]))]
    marks = {"pass": "✓ pass", "fail": "✗ fail", ".": ABSENT}
    for key, title in (HEADLINE_TITLES | {"outlier": "Outlier"}).items():
        if rows[key].isna().all() or not members[0].summary:
            continue
        if key == "outlier":
            columns.insert(2, Column(title, [marks.get(text, f"⚠ {text}") for text in rows[key]]))
        elif rows[key].dtype != float:
            columns.append(Column(title, [marks.get(text, text) for text in rows[key].fillna(ABSENT)]))
        else:
            columns.append(
                Column(
                    title, [number_text(value, FORMATS.get(key, ",.0f")) for value in rows[key]], rows[key]
                )
            )
    table = PageTable(columns, rows, "cohort.quality.tsv")
    concerns = {}
    for member, verdict, outlier in zip(members, rows["quality_control"], rows["outlier"], strict=True):
        reasons = (
            (member.summary["quality_control"].get("reasons") or ["no reason given"])
            if verdict == "fail"
            else []
        )
        words = [f"failed quality control ({'; '.join(reasons)})"] * bool(reasons) + [outlier] * (
            outlier != "."
        )
        if words:
            concerns[member.name] = "; ".join(words)
    build = members[0].profile.genome.build
    return render(
        "cohort.html",
        [own_script("data.js", "table.js") + 'unpack("table").json().then((table) => new Table(table));'],
        name=counted(len(members), "sample"),
        build=build.assembly if build else None,
        verdicts=rows["quality_control"].value_counts().to_dict(),
        concerns=concerns,
        compared=len(members) >= FEWEST_TO_COMPARE,
        by_sex=any(member.summary.get("sex") for member in members),
        has_x=(members[0].profile.frame["chrom"] == members[0].profile.genome.find("X")).any(),
        overview=overview,
        table=table,
        data={"table": packed_json(table.content())},
    )
