"""What the report of an exome or gene panel says of its targets: which changed, and which were not judged."""

import pandas as pd

from copystep.plot.report.document import Block, Column, Grid, Text
from copystep.plot.shown import wording
from copystep.plot.shown.sample import Sample

MOST_ROWS = 40
REASONS = {
    "no_target": "no target covers it",
    "partly_targeted": "targets cover under half of it",
    "low_power": "too noisy to show a change of one copy",
    "low_quality": "its depth is between two copy numbers",
    "unknown_baseline": "its normal number of copies is unknown",
    "unknown_fraction": "the share of altered cells is unknown",
    "unknown_power": "this caller does not judge single targets",
    "masked": "masked",
}


def target_blocks(sample: Sample) -> list[Block]:
    if (rows := sample.exons) is None or sample.has_failed:
        return []
    blocks: list[Block] = []
    if len(changed := rows[rows["verdict"].isin(["loss", "gain"])]):
        blocks += listing(changed, "copy_number", "changed", sample)
    if len(failed := rows[rows["verdict"].isin(["unclear", "not judged"])]):
        blocks += listing(failed, "reason", "could not be judged, and may not be normal", sample)
    return blocks if len(failed) else [*blocks, Text("Every target was judged.")]


def listing(rows: pd.DataFrame, detail: str, title: str, sample: Sample) -> list[Block]:
    """A line for each gene's targets that are alike. Watched genes come first, then those with the most."""
    # A few targets with no exon number are told apart by their places.
    rows = rows.assign(place=rows["start"] * ((rows["exon"] == ".") & (len(rows) <= MOST_ROWS)))
    keys = ["chrom", "gene", "verdict", detail, "place"]
    numbers = rows.groupby(keys, observed=True, dropna=False, sort=False).ngroup()
    sizes, watched = (
        numbers.value_counts().sort_index(),
        set(sample.watch.places["name"] if sample.watch else ()),
    )
    is_watched = rows["gene"].isin(watched).groupby(numbers).any()
    chosen = (sizes + len(rows) * is_watched).nlargest(MOST_ROWS).index
    lines = [line_of(rows[numbers == number], detail) for number in chosen]
    titles = ("Gene", "Exons", "Result" if detail == "copy_number" else "Why", "Place")
    lead = f"{wording.counted(len(rows), 'target or exon', 'targets or exons')} {title}"
    more = f". The exon table has all, and these are {MOST_ROWS} of {len(sizes):,} lines" * (
        len(sizes) > MOST_ROWS
    )
    columns = [
        Column(title, list(texts)) for title, texts in zip(titles, zip(*lines, strict=True), strict=True)
    ]
    return [Text(f"{lead}{more}:"), Grid(columns)]


def line_of(rows: pd.DataFrame, detail: str) -> tuple[str, str, str, str]:
    first = rows.iloc[0]
    if detail == "reason":
        said = reason_text(first["reason"])
    else:
        said = (
            f"{first['verdict']}, {wording.copies_text(first['copy_number'])}"
            if pd.notna(first["copy_number"])
            else first["verdict"]
        )
    gene = wording.ABSENT if first["gene"] == "." else first["gene"].replace(",", ", ")
    where = wording.region_text(first["chrom"], first["start"], rows["end"].max())
    return wording.shortened(gene, 80), exon_list(rows["exon"].astype(str)), wording.capital(said), where


def reason_text(reason: str) -> str:
    kind, _, which = reason.partition("_")
    others = {
        "masked": f"masked: {wording.mask_text(which)}",
        "filtered": f"a call here failed the filter {which}",
    }
    return REASONS.get(reason) or others.get(kind, reason.replace("_", " "))


def exon_list(exons: pd.Series) -> str:
    """Such as 1, 44-46, intron 3, 2 targets."""
    numbers = sorted({int(exon) for exon in exons if exon.isdecimal()})
    firsts, lasts = ([n for n in numbers if n + step not in numbers] for step in (-1, 1))
    parts = [
        f"{first}-{last}" if last > first else str(first) for first, last in zip(firsts, lasts, strict=True)
    ]
    parts += dict.fromkeys(
        exon.removeprefix("exons ") for exon in exons if not exon.isdecimal() and exon != "."
    )
    unnamed = int((exons == ".").sum())
    return ", ".join(parts + [wording.counted(unnamed, "target")] * bool(unnamed))
