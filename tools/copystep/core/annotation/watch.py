"""The user's own list of genes and regions, as people type it or save it from a spreadsheet."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from copystep.core.annotation.features import Annotation, named_rows, place, with_place_names
from copystep.core.annotation.names import listable
from copystep.core.errors import DataError
from copystep.core.genome.contigs import bare_name
from copystep.core.genome.positions import on_genome, whole_positions
from copystep.core.genome.same_build import check_stated_build
from copystep.core.io.delimited import BROWSER_LINE, column_name, lines, split
from copystep.core.io.inputs import read_bytes
from copystep.core.runtime.limits import check_limit
from copystep.core.tables.table import Table

MOST_ENTRIES = 25_000
COLUMNS = ["chrom", "start", "end", "name", "gene"]
# Under a header, a row's entry is the first of these that it fills.
ENTRY_COLUMNS = (
    *("gene_symbol", "hugo_symbol", "hgnc_symbol", "approved_symbol", "symbol", "symbols", "gene_symbols"),
    *("gene_name", "gene_names", "gene", "genes", "region", "regions", "locus", "location", "name"),
)
POSITION = r"(\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+(?=\s*[km]))?)\s*(?:([km])b?\b)?"
REGION = re.compile(rf"([\w.]+):\s*{POSITION}\s*(?:[-–]|\.\.)\s*{POSITION}", re.IGNORECASE)
UNITS = {"": 1, "k": 1_000, "m": 1_000_000}
BAND = re.compile(r"(.+?)([pq])(\d[\d.]*)?", re.IGNORECASE)
BED_ROW = re.compile(r'\s*"?[\w.]+"?\s*[\t,; ]\s*"?\d[\d.,eE+]*"?\s*[\t,; ]\s*"?\d[\d.,eE+]*"?\s*([\t,; ]|$)')

type Place = tuple[str, int, int, str, int]


@dataclass(frozen=True)
class Watch:
    """`places` has COLUMNS, in genome order; `gene` is a row of the annotation's genes, or -1 for a region.

    `unplaced` says why each of the other entries has no place.
    """

    places: pd.DataFrame
    unplaced: dict[str, str]


def read_watch(path: Path, annotation: Annotation, main: Table) -> Watch:
    data, finder = read_bytes(path), Finder(annotation, main)
    check_limit(path, len(data.splitlines()), MOST_ENTRIES, "lines", "list fewer genes and regions")
    texts = [line for _, _, line in lines(path, data) if not BROWSER_LINE.match(line)]
    entries, bed = entries_of(path, texts, finder)
    check_limit(path, len(entries), MOST_ENTRIES, "entries", "list fewer genes and regions")
    found = [finder.find(entry) or finder.excuse(entry) for entry in entries]
    unplaced = {entry: why for entry, why in zip(entries, found, strict=True) if isinstance(why, str)}
    rows = pd.DataFrame([row for own in found if isinstance(own, list) for row in own], columns=COLUMNS)
    if bed:
        regions = with_place_names(named_rows(path, bed)[COLUMNS[:4]]).assign(gene=-1)
        rows = pd.concat([rows, regions], ignore_index=True)
    if rows.empty and not unplaced:
        raise DataError(path, "it lists no gene or region", "give one on each line, such as EGFR or 9p21")
    rows = whole_positions(path, rows.astype({"chrom": str, "start": float, "end": float, "gene": int}))
    if bed or REGION.search("\n".join(entries)):  # names hold in any build
        check_stated_build(path, data, rows, main.genome, main.source)
    rows = rows.assign(name=listable(rows["name"]), end=rows["end"].clip(lower=rows["start"] + 1))
    places = place(path, rows, main, may_miss=True).drop_duplicates(ignore_index=True)
    lacking = rows[~rows["name"].isin(on_genome(rows, main.genome)["name"])]
    return Watch(places, unplaced | {row.name: not_analysed(row.chrom) for row in lacking.itertuples()})


def not_analysed(contig: str) -> str:
    return f"Not measured: chromosome {bare_name(contig)} was not analysed."


def entries_of(path: Path, texts: list[str], finder: Finder) -> tuple[list[str], bytes]:
    """The names, and the rows of BED. Without a header every cell counts, so none is dropped in silence."""
    texts = [REGION.sub(lambda region: region[0].replace(",", ""), line) for line in texts]
    cells: list[str] = []
    bed = ""
    for at, line in enumerate(texts):
        mark = "\t" if "\t" in line else max(";,", key=lambda mark: len(split(line, mark)))
        own = split(line, mark)
        names = [column_name(cell) for cell in own]
        if {"chrom", "start", "end"} <= set(names):
            cells, bed = without_titles(cells, finder), "".join(f"{row}\n" for row in texts[at:])
            break
        if columns := [names.index(name) for name in ENTRY_COLUMNS if name in names]:
            cells = without_titles(cells, finder)
            if sum(map(bool, names)) > 1:
                cells += column_cells(path, texts[at + 1 :], mark, columns)
                break
        elif BED_ROW.match(line):
            bed += f"{line}\n"
        elif not own[0].startswith("#"):
            cells += own
    return list(dict.fromkeys(word for cell in cells for word in words_of(cell, finder))), bed.encode()


def without_titles(cells: list[str], finder: Finder) -> list[str]:
    return [word for cell in cells for word in words_of(cell, finder) if finder.find(word)]


def column_cells(path: Path, texts: list[str], mark: str, columns: list[int]) -> list[str]:
    """Each row's first of these columns that is filled."""
    try:
        rows = [row for row in csv.reader(texts, delimiter=mark, strict=True) if not row[0].startswith("#")]
    except csv.Error as error:
        raise DataError(path, f"a quote in it is not closed ({error})", "repair the row") from error
    return [next((row[at] for at in columns if at < len(row) and row[at].strip()), "") for row in rows]


def words_of(cell: str, finder: Finder) -> Iterator[str]:
    """A cell that names a gene or region among other words is a list. Any other is one entry."""
    cell = " ".join(cell.partition(" #")[0].removeprefix("'").split())
    cell = REGION.sub(lambda region: region[0].replace(" ", ""), cell)
    words = re.split(r"[\s,;/|]+", cell)
    is_list = not finder.find(cell) and any(finder.find(word) for word in words if not word.isdecimal())
    return filter(None, words if is_list else [cell])


class Finder:
    def __init__(self, annotation: Annotation, main: Table) -> None:
        self.annotation, self.genome = annotation, main.genome
        self.genes: dict[str, list[Place]] = {}
        if annotation.models:
            for row, gene in enumerate(annotation.models.spans.itertuples(index=False)):
                self.genes.setdefault(gene.name.lower(), []).append(
                    (gene.chrom, gene.start, gene.end, gene.name, row)
                )
            for name, contig in annotation.models.elsewhere.items():
                self.genes.setdefault(name.lower(), [(contig, 0, 1, name, -1)])

    def find(self, entry: str) -> list[Place] | None:
        """Its contig need not be one of the sample's."""
        if genes := self.genes.get(entry.lower()):
            return genes
        if region := REGION.fullmatch(entry):
            contig, first, unit, last, last_unit = (text or "" for text in region.groups())
            start = float(first) * UNITS[(unit or last_unit * (float(first) < 1_000)).lower()]
            end = float(last) * UNITS[last_unit.lower()]
            return [(self.genome.find(contig) or contig, max(round(start) - 1, 0), round(end), entry, -1)]
        if contig := self.contig(entry):
            return [(contig, 0, self.genome.lengths.get(contig, 1), f"Chromosome {bare_name(contig)}", -1)]
        if (band := BAND.fullmatch(entry)) and (contig := self.contig(band[1])):
            name = band[2].lower() + (band[3] or "")
            span = self.band(contig, name) if contig in self.genome.lengths else (0, 1)
            return [(contig, *span, bare_name(contig) + name, -1)] if span else None
        return None

    def contig(self, name: str) -> str | None:
        name, build = re.sub(r"^chrom(osome)? ", "", name, flags=re.IGNORECASE), self.genome.build
        return self.genome.find(name) or (name if build and bare_name(name) in build.chromosomes else None)

    def band(self, contig: str, name: str) -> tuple[int, int] | None:
        if (bands := self.annotation.bands) is not None:
            own = bands[(bands["chrom"] == contig) & bands["name"].str.startswith(name)]
            return (own["start"].min(), own["end"].max()) if len(own) else None
        if not (centromere := self.genome.centromere(contig)):
            return None
        return {"p": (0, centromere[0]), "q": (centromere[1], self.genome.lengths[contig])}.get(name)

    def excuse(self, entry: str) -> str:
        if (band := BAND.fullmatch(entry)) and self.contig(band[1]):
            has_bands = self.annotation.bands is not None
            return (
                "Not found: there is no such band." if has_bands else "Not found: a band needs --cytobands."
            )
        if not self.annotation.models:
            return "Not found: a gene's name needs --genes."
        return "Not found: the gene file has no such name."
