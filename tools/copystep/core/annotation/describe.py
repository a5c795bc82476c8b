"""What the annotation says of each call: its genes, bands, known regions and ISCN description."""

import numpy as np
import pandas as pd

from copystep.core.annotation.features import Annotation
from copystep.core.foreign.spreadsheets import as_text_cell
from copystep.core.genome.contigs import Genome
from copystep.core.genome.intervals import integrate, overlap_pairs, overlaps_by_row

UNMEASURABLE_STAINS = ("acen", "gvar", "stalk")
WHOLE_CHROMOSOME = 0.95
CLONAL = 0.995


def describe_calls(calls: pd.DataFrame, annotation: Annotation, genome: Genome) -> pd.DataFrame:
    """The calls, with the columns that the annotation allows. A cell with nothing to list holds a dot."""
    columns: dict[str, list[str]] = {}
    if annotation.genes is not None:
        names = annotation.genes["name"].to_numpy(object)
        columns["genes"] = [listed(names[rows]) for rows, _ in overlaps_by_row(calls, annotation.genes)]
    if annotation.bands is not None:
        columns["bands"] = band_ranges(calls, annotation.bands, genome)
        whole = whole_chromosomes(calls, annotation.bands, genome)
        rows = zip(calls.to_dict("records"), columns["bands"], whole, strict=True)
        columns["iscn"] = [iscn(call, bands, is_whole, genome) for call, bands, is_whole in rows]
    if annotation.known is not None:
        columns["known_regions"] = known_overlaps(calls, annotation.known)
    return calls.assign(**{name: pd.array(cells, "str") for name, cells in columns.items()})


def listed(names: np.ndarray | list[str]) -> str:
    return ",".join(map(as_text_cell, dict.fromkeys(names))) or "."


def band_ranges(calls: pd.DataFrame, bands: pd.DataFrame, genome: Genome) -> list[str]:
    """Such as 22q11.21, or 9p22.1p21.2 for several."""
    names = bands["name"].to_numpy(object)
    return [
        as_text_cell(genome.common_name(contig) + "".join(dict.fromkeys(names[rows[[0, -1]]])))
        if len(rows)
        else "."
        for contig, (rows, _) in zip(calls["chrom"], overlaps_by_row(calls, bands), strict=True)
    ]


def known_overlaps(calls: pd.DataFrame, known: pd.DataFrame) -> list[str]:
    """Each region with the share of it that the call covers, then the share of the call that it covers."""
    names, sizes = known["name"].to_numpy(object), (known["end"] - known["start"]).to_numpy()
    cells = []
    for size, (rows, shared) in zip(
        calls["end"] - calls["start"], overlaps_by_row(calls, known), strict=True
    ):
        of_region, of_call = 100 * shared // sizes[rows], 100 * shared // size
        best_first = np.argsort(-np.minimum(shared / sizes[rows], shared / size), kind="stable")
        cells.append(listed([f"{names[rows[i]]}({of_region[i]}%/{of_call[i]}%)" for i in best_first]))
    return cells


def whole_chromosomes(calls: pd.DataFrame, bands: pd.DataFrame, genome: Genome) -> np.ndarray:
    """Which calls, with their like on the same chromosome, cover nearly all of it that can be measured."""
    acrocentric = bands["chrom"].isin(bands.loc[bands["stain"] == "stalk", "chrom"])
    bands = bands[~bands["stain"].isin(UNMEASURABLE_STAINS) & ~(acrocentric & bands["name"].str.match("p"))]
    for contig in filter(None, map(genome.find, "XY")):
        if regions := genome.pseudoautosomal(contig):
            own = bands["chrom"] == contig
            ends = bands[["start", "end"]]
            bands = bands.assign(**ends.mask(own, ends.clip(regions[0][1], regions[1][0]), axis=0))
    measurable = (bands["end"] - bands["start"]).groupby(bands["chrom"], observed=False).sum().to_numpy()
    alike = [calls[name] for name in ("chrom", "type", "copy_number", "filter") if name in calls]
    if "cell_fraction" in calls:
        alike.append(calls["cell_fraction"].astype(float).round(1))
    covered = pd.Series(integrate(calls, bands), calls.index)
    together = covered.groupby(alike, observed=True, dropna=False).transform("sum").to_numpy()
    return together > WHOLE_CHROMOSOME * measurable[calls["chrom"].cat.codes]


def iscn(call: dict, bands: str, whole: bool, genome: Genome) -> str:
    copies, fraction = call.get("copy_number"), call.get("cell_fraction", 1)
    state = "×" + ("?" if pd.isna(copies) else f"{copies:.0f}") + (" hmz" if call["type"] == "LOH" else "")
    if not pd.isna(fraction) and fraction < CLONAL:
        state += f"[{fraction:.2g}]"
    if bands == ".":
        return "."
    if whole:
        return f"seq ({genome.common_name(call['chrom'])}){state}"
    build = f"[{genome.build.assembly}]" if genome.build else ""
    return f"seq{build} {bands}({call['start'] + 1:,}_{call['end']:,}){state}"


def strongest_call(spans: pd.DataFrame, calls: pd.DataFrame) -> np.ndarray:
    """For each span, the row of the overlapping call whose log2 is furthest from zero, or -1."""
    rows, others, _ = overlap_pairs(spans, calls)
    return np.append(others, -1)[strongest(rows, calls["log2"].to_numpy(float)[others], len(spans))]


def strongest(owner: np.ndarray, change: np.ndarray, owners: int) -> np.ndarray:
    """For each owner, the index of its largest change, or -1. So a lost exon is not averaged away."""
    order = np.lexsort((-np.abs(change), owner))
    hit, first = np.unique(owner[order], return_index=True)
    found = np.full(owners, -1)
    found[hit] = order[first]
    return found


def gene_overlaps(genes: pd.DataFrame, calls: pd.DataFrame) -> pd.DataFrame:
    """The stretch that each `gene` shares with each `call`, by their rows.

    It `is_sure` if it lies beyond the doubt about the call's ends, or is most of the call.
    The call `holds_gene` if it is most of the gene.
    """
    rows, others, shared = overlap_pairs(genes, calls)
    gene, call = genes.iloc[rows].reset_index(drop=True), calls.iloc[others].reset_index(drop=True)
    core_start, core_end = (
        call[inner].astype(float).fillna(call[end])
        for inner, end in (("start_high", "start"), ("end_low", "end"))
    )
    in_core = np.minimum(gene["end"], core_end) > np.maximum(gene["start"], core_start)
    return gene[["chrom"]].assign(
        start=np.maximum(gene["start"], call["start"]),
        end=np.minimum(gene["end"], call["end"]),
        gene=rows,
        call=others,
        is_sure=in_core | (2 * shared > call["end"] - call["start"]),
        holds_gene=2 * shared > gene["end"] - gene["start"],
    )
