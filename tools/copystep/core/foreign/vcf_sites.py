"""SNP sites, from a VCF."""

import re
from pathlib import Path

import numpy as np

from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome
from copystep.core.genome.positions import genome_positions, on_genome, whole_positions
from copystep.core.io.columns import read_columns
from copystep.core.io.delimited import find_layout
from copystep.core.io.inputs import read_bytes
from copystep.core.tables.reader import require_columns

BASE_CODES = {"A": 1, "C": 2, "G": 4, "T": 8}  # as BAM packs them
VCF_COLUMNS = ("chrom", "pos", "ref", "alt", "filter")


def read_sites(path: Path, genome: Genome, owner: Path) -> tuple[np.ndarray, np.ndarray]:
    """The places of the SNPs that pass their filters, and the codes of REF and the first ALT."""
    data = read_bytes(path)
    layout = find_layout(path, data)
    require_columns(path, layout.names, VCF_COLUMNS[:4])
    rows = read_columns(path, data, layout, ["pos"], VCF_COLUMNS)
    contigs = [dict(re.findall(r"(\w+)=([^,>]*)", line)) for key, line in layout.header if key == "contig"]
    if stated := {
        c["ID"]: int(c["length"])
        for c in contigs
        if "ID" in c and re.fullmatch("[0-9]{1,18}", c.get("length", ""))
    }:
        genome.check_matches(Genome(stated), path, owner)
    for name in ("ref", "alt"):
        codes = [BASE_CODES.get(allele.upper().split(",")[0], 0) for allele in rows[name].cat.categories]
        rows[name] = np.array(codes, np.uint8)[rows[name].cat.codes]
    usable = (rows["ref"] > 0) & (rows["alt"] > 0) & (rows["ref"] != rows["alt"])
    if "filter" in rows:
        usable &= rows["filter"].isin(["PASS", ".", ""])
    rows = on_genome(
        whole_positions(path, rows.assign(start=rows["pos"] - 1, end=rows["pos"])[usable]), genome
    )
    if rows.empty:
        cause = f"it has no passing SNP on the contigs of {owner}"
        raise DataError(path, cause, "give SNPs of the same genome")
    places, first = np.unique(genome_positions(rows, "start"), return_index=True)
    return places, np.ascontiguousarray(rows[["ref", "alt"]].to_numpy()[first])
