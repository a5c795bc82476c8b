"""What the report says of a tumor's genome, against its own ploidy."""

from typing import Any

import pandas as pd

from copystep.core.annotation.describe import describe_calls
from copystep.core.annotation.features import Annotation
from copystep.plot.figures.copies import copies_figure
from copystep.plot.figures.quality import CHART_DPI, WIDTH
from copystep.plot.figures.style import picture
from copystep.plot.report.document import (
    Block,
    Bullets,
    Column,
    Grid,
    KeyFigures,
    Picture,
    Text,
    number_column,
)
from copystep.plot.shown import wording
from copystep.plot.shown.changes import row_kinds
from copystep.plot.shown.sample import Sample

UNKNOWN = "Not determined"
NO_DOUBLING = "It needs allele counts, and one fit that is clearly the best"
MOST_LISTED = 12
LISTS = {
    "amplification": ("copy_number", ["amplification"]),
    "homozygous_deletion": ("length", ["homozygous deletion"]),
    "complete_loss": ("length", ["complete loss", "complete losses"]),
}
SCARS = {
    "loh": "long LOH",
    "telomeric_imbalance": "telomeric imbalance",
    "large_scale_transitions": "large-scale transitions",
}
FIGURE_KEY = (
    "Gains and losses here are against the tumor's ploidy. A thin coloured line is a change in only some of "
    "its cells, and where there is no line the data cannot tell."
)


def tumor_blocks(sample: Sample) -> list[Block]:
    blocks: list[Block] = []
    if sample.summary.get("fraction_altered") is not None:
        blocks.append(key_figures(sample.summary))
    if (rows := sample.copy_number) is not None and rows["copy_number"].notna().any():
        figure = copies_figure(rows, sample.summary.get("ploidy"), sample.axis, WIDTH)
        chart = Picture(picture(figure, "png", CHART_DPI), "Total and minor copies along the genome")
        blocks += [chart, Text(FIGURE_KEY, "note"), *extremes(sample, rows)]
    return blocks


def key_figures(summary: dict[str, Any]) -> KeyFigures:
    doubled, scars = summary.get("genome_doubled"), summary.get("hrd")
    lack = "It needs allele counts over most of the genome"
    counts = ", ".join(f"{words} {scars[key]}" for key, words in SCARS.items()) if scars else ""
    return KeyFigures(
        [
            (
                "Genome doubled",
                {True: "Yes", False: "No", None: UNKNOWN}[doubled],
                NO_DOUBLING * (doubled is None),
            ),
            (
                "Fraction altered",
                f"{summary['fraction_altered']:.0%}",
                "Of the autosomes, against the ploidy",
            ),
            ("HRD scars", str(scars["sum"]) if scars else UNKNOWN, counts[:1].upper() + counts[1:] or lack),
        ]
    )


def extremes(sample: Sample, rows: pd.DataFrame) -> list[Block]:
    """Amplifications, the highest first, and homozygous deletions, the longest first."""
    blocks: list[Block] = []
    rows = rows.assign(length=rows["end"] - rows["start"], kind=row_kinds(rows))
    for kind, (rank, nouns) in LISTS.items():
        if (own := rows[rows["kind"] == kind]).empty:
            continue
        listed = own.nlargest(MOST_LISTED, rank)
        listed = describe_calls(listed, Annotation(sample.annotation.genes, None, None), sample.ratios.genome)
        lead = wording.counted(len(own), *nouns)
        lead += f", of which these are the {'longest' if rank == 'length' else 'highest'}" * (
            len(own) > len(listed)
        )
        blocks += [Text(f"{lead}:"), Bullets([sentence(row) for _, row in listed.iterrows()])]
    return blocks


def sentence(row: pd.Series) -> str:
    where = wording.region_text(row["chrom"], row["start"], row["end"])
    text = f"{wording.length_text(row['length'])} at {where}: {row['copy_number']:.0f} copies"
    text += f", in {row['cell_fraction']:.0%} of tumor cells" * bool(row["cell_fraction"] < 1)
    genes = wording.names_text(row.get("genes", "."), "genes", 6)
    return text + f"; overlaps {genes}" * bool(genes)


def arm_blocks(sample: Sample) -> list[Block]:
    """Of a germline sample too."""
    if (arms := sample.chromosomes) is None or arms["copies"].isna().all():
        return []
    names = [sample.ratios.genome.common_name(contig) for contig in arms["chrom"]]
    arms = arms.assign(name=names + arms["arm"].astype(str).replace("whole", ""))
    is_whole, lines = arms["arm"] == "whole", []
    kinds = {"Gained": arms["change"] > 0, "Lost": arms["change"] < 0, "LOH": arms["loh"]}
    for words, has in (kinds | {"Not measured": arms["copies"].isna() & is_whole}).items():
        # An arm is not named beside its whole chromosome.
        is_named = has & (is_whole | ~arms["chrom"].isin(arms.loc[has & is_whole, "chrom"]))
        if is_named.any():
            lines.append(
                f"{words}: {wording.names_text(','.join(arms.loc[is_named, 'name']), 'contigs', 50)}"
            )
    arms = arms[arms["copies"].notna()]
    bounds = zip(arms["copies_low"], arms["copies_high"], strict=True)
    states = [wording.ABSENT if state in ("NA", "") else wording.state_text(state) for state in arms["state"]]
    columns = [
        Column("Chromosome or arm", list(arms["name"])),
        Column("State", [state + ", LOH" * loh for state, loh in zip(states, arms["loh"], strict=True)]),
        number_column("Copy number", arms["copy_number"], ".0f"),
        number_column(sample.cells.capitalize(), arms["cell_fraction"], ".0%"),
        number_column("Mean copies", arms["copies"], ".2f"),
        Column("95% interval", [f"{low:.2f} to {high:.2f}" for low, high in bounds], is_number=True),
    ]
    changed: list[Block] = [Bullets(lines)] if lines else []
    return [*changed, Grid(columns, fold="Every chromosome and arm")]
