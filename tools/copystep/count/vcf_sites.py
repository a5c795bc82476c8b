"""SNP sites, from a VCF or BCF."""

from array import array
from pathlib import Path

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.foreign.vcf import stated_genome
from copystep.core.genome.contigs import Genome
from copystep.core.genome.positions import genome_positions, on_genome, whole_positions
from copystep.core.genome.same_build import check_extent, check_stated_build
from copystep.core.io.columns import read_columns
from copystep.core.io.delimited import find_layout, header_entry
from copystep.core.io.inputs import (
    BCF_MAGIC,
    CUT_OFF,
    check_text_file,
    content_pieces,
    read_bytes,
    read_start,
)
from copystep.core.runtime.limits import check_rows
from copystep.core.runtime.reuse import reused
from copystep.core.tables.reader import require_columns

BASE_CODES = {"A": 1, "C": 2, "G": 4, "T": 8}  # as BAM packs them
VCF_COLUMNS = ("chrom", "pos", "ref", "alt", "filter")

Records = tuple[list[tuple[str, str]], pd.DataFrame]  # the header; chrom, pos, and the codes of ref and alt


@reused(lambda genome, _owner: genome.identity)
def read_sites(path: Path, genome: Genome, owner: Path) -> tuple[np.ndarray, np.ndarray]:
    """The places of the SNPs that pass their filters, and the codes of REF and the first ALT."""
    is_bcf = path.is_file() and read_start(path).startswith(BCF_MAGIC)
    header, rows = passing_in_bcf(path) if is_bcf else passing_in_vcf(path)
    rows = rows[(rows["ref"] > 0) & (rows["alt"] > 0) & (rows["ref"] != rows["alt"])]
    rows = whole_positions(path, rows.assign(start=rows["pos"] - 1, end=rows["pos"]))
    stated = stated_genome(header)
    # Other lines name the builds of annotations and of earlier steps.
    reference = f"#{dict(header).get('reference', '')}".encode()
    check_stated_build(path, reference, rows, genome, owner, stated)
    rows = on_genome(rows, genome, stated)
    if genome.build:
        check_extent(path, rows, genome, owner)
    if rows.empty:
        cause = f"it has no passing SNP on the contigs of {owner}"
        raise DataError(path, cause, "give SNPs of the same genome")
    places, first = np.unique(genome_positions(rows, "start"), return_index=True)
    return places, np.ascontiguousarray(rows[["ref", "alt"]].to_numpy()[first])


def passing_in_vcf(path: Path) -> Records:
    data = read_bytes(path)
    layout = find_layout(path, data)
    require_columns(path, layout.names, VCF_COLUMNS[:4])
    rows = read_columns(path, data, layout, ["pos"], VCF_COLUMNS)
    for name in ("ref", "alt"):
        codes = [BASE_CODES.get(allele.upper().split(",")[0], 0) for allele in rows[name].cat.categories]
        rows[name] = np.array(codes, np.uint8)[rows[name].cat.codes]
    return layout.header, rows[rows["filter"].isin(["PASS", ".", ""])] if "filter" in rows else rows


def passing_in_bcf(path: Path) -> Records:
    import pysam  # spares other runs its import

    check_text_file(path)
    for _ in content_pieces(path):  # which notices a file that was cut between two blocks
        pass
    pysam.set_verbosity(0)
    contigs, positions, refs, alts = array("i"), array("q"), array("B"), array("B")
    try:
        # Given a name, htslib might take it for a URL.
        with path.open("rb") as raw, pysam.VariantFile(raw, drop_samples=True) as file:
            for record in file:
                if len(alleles := record.alleles or ()) > 1 and record.filter.keys() in ([], ["PASS"]):
                    contigs.append(record.rid)
                    positions.append(record.pos)
                    refs.append(BASE_CODES.get(alleles[0].upper(), 0))
                    alts.append(BASE_CODES.get(alleles[1].upper(), 0))
            names = {contig.id: contig.name for contig in file.header.contigs.values()}
            header = [header_entry(line) for line in str(file.header).splitlines()]
    except (OSError, ValueError, TypeError) as error:
        raise DataError(path, f"this BCF cannot be read ({error})", CUT_OFF) from error
    check_rows(path, len(positions))
    chrom = pd.Categorical(np.asarray(contigs)).rename_categories(names)
    numbers = {"pos": np.asarray(positions), "ref": np.asarray(refs), "alt": np.asarray(alts)}
    return header, pd.DataFrame({"chrom": chrom, **numbers})
