"""Genes and transcripts from GTF and GFF3. They are read in pieces, since a human one holds gigabytes."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from copystep.core.errors import DataError
from copystep.core.foreign.gff_attributes import values_of
from copystep.core.foreign.transcripts import UNMARKED, Transcripts
from copystep.core.io.delimited import after_last_line
from copystep.core.io.inputs import CUT_OFF
from copystep.core.runtime.threads import map_stream

FEATURE = re.compile(rb"^[^#\t\n][^\t\n]*(\t[^\t\n]*){2}(\t\d+){2}\t[^\t\n]*\t[-+.?]\t[012.]\t", re.MULTILINE)
PARTS = pa.array(["exon", "CDS"])
WANTED = r"^exon$|^CDS$|gene$|transcript$|RNA$|gene_segment$"  # with pseudogene, ncRNA_gene, mRNA and so on
NAME_KEYS = [f"{key}=|{key} " for key in ("gene_name", "Name", "gene", "gene_id", "ID")]
# NCBI writes its tags with a space, GENCODE and Ensembl with an underscore.
TAGS = ("MANE(_| |%20)Select", "(Ensembl_canonical|RefSeq(_| |%20)Select)")
TAB, NEWLINE, RETURN = b"\t\n\r"


def is_gff(text: bytes) -> bool:
    return FEATURE.search(text, 0, 1 << 20) is not None


def parse_features(path: Path, text: Iterator[bytes]) -> tuple[pd.DataFrame, Transcripts]:
    """The transcripts, after the gene rows or, if there are none, all rows, with their gene or transcript."""
    all_heads, all_parts, seen = [], [], 0
    for heads, parts in map_stream(partial(parse_piece, path), text, min(pa.cpu_count(), 4)):
        all_heads.append(heads)
        all_parts.append(parts.assign(owner=parts["owner"] + seen))
        seen += len(heads)
    heads, parts = pa.concat_tables(all_heads).to_pandas(), pd.concat(all_parts, ignore_index=True)
    del all_parts
    # A transcript may lie in several pieces. Its own row says more of it than an exon's does.
    in_order = heads.sort_values("is_part", kind="stable").reset_index()
    best = in_order.groupby(["chrom", "key"], sort=False)["index"].transform("first")
    parts["owner"] = best.set_axis(in_order["index"]).sort_index().to_numpy()[parts["owner"]]
    genes = heads[heads["is_gene"]]
    names = genes.drop_duplicates("key").set_index("key")["name"]
    about = heads.assign(name=names.reindex(heads["parent"]).set_axis(heads.index).fillna(heads["name"]))
    if genes.empty:
        places = {end: parts[end].to_numpy() for end in ("start", "end")}
        genes = pd.concat([heads[~heads["is_part"]], heads.iloc[parts["owner"]].assign(**places)])
    # UCSC gives the name as the gene_id, so there only the transcripts tell genes of one name apart.
    gene = genes["gene_id"].mask(genes["gene_id"] == genes["name"], "")
    apart = genes["key"].mask(genes["is_gene"], genes["start"].astype(str)).where(gene == "", "")
    spans = genes[["chrom", "start", "end", "name"]].assign(gene=gene, transcript=apart)
    length = (heads["end"] - heads["start"]).mask(heads["is_part"] | heads["is_gene"], 0)
    about = about[["chrom", "name", "transcript", "strand", "rank"]].assign(stated_length=length)
    return spans.reset_index(drop=True), Transcripts(about, parts)


def parse_piece(path: Path, piece: bytes) -> tuple[pa.Table, pd.DataFrame]:
    """The rows that describe a gene or transcript, and the exons and coding stretches, each with its owner.

    A transcript with no row of its own here is described by its first part.
    """
    rows = wanted_rows(path, piece)
    is_part = pc.is_in(rows["type"], PARTS).to_numpy(False)
    holders, parts = rows.filter(~is_part), rows.filter(is_part)
    own_keys = attribute(holders["attributes"], "ID=|transcript_id ", "gene_id=|gene_id ")
    parents = pc.split_pattern(
        attribute(
            parts["attributes"], "Parent=|transcript_id ", "gene_id=|gene_id ", "gene_name=|gene_name "
        ),
        ",",
    )
    row = pc.list_parent_indices(parents).to_numpy()
    keys = pa.concat_arrays([own_keys, parents.flatten()])
    # X and Y share transcripts.
    chroms = pa.concat_arrays([holders["chrom"], parts["chrom"].take(row)])
    codes = pc.binary_join_element_wise(chroms, keys, "\t").dictionary_encode().indices.to_numpy()
    first = np.unique(codes, return_index=True)[1]
    chosen = np.union1d(np.arange(len(holders)), first)
    orphans = parts.take(row[chosen[len(holders) :] - len(holders)])
    return described(pa.concat_batches([holders, orphans]), keys.take(chosen)), pd.DataFrame(
        {
            "owner": np.searchsorted(chosen, first)[codes[len(holders) :]],
            **{end: parts[end].to_numpy()[row] for end in ("start", "end")},
            "is_coding": pc.equal(parts["type"], "CDS").to_numpy(False)[row],
        }
    )


def described(rows: pa.RecordBatch, keys: pa.Array) -> pa.Table:
    cells = rows["attributes"]
    gene_id = attribute(cells, "gene_id=|gene_id ")
    parent = attribute(cells, "Parent=|gene_id ")
    transcript = attribute(cells, "transcript_id=|transcript_id ")
    transcript = pc.if_else(pc.equal(transcript, ""), keys, transcript)
    version = attribute(cells, "transcript_version |version=")  # Ensembl gives it apart
    dot = pc.if_else(pc.equal(version, ""), "", ".")
    tags = [pc.match_substring_regex(cells, f"tag[ =][^;]*{tag}").to_numpy(False) for tag in TAGS]
    return pa.table(
        {name: rows[name] for name in ("chrom", "start", "end", "strand")}
        | {
            "is_gene": pc.ends_with(rows["type"], "gene"),
            "is_part": pc.is_in(rows["type"], PARTS),
            "key": keys,
            "parent": parent,
            "name": decoded(attribute(cells, *NAME_KEYS)),
            "gene_id": decoded(gene_id),
            "transcript": decoded(pc.binary_join_element_wise(transcript, version, dot)),
            "rank": np.select(tags, [0, 1], UNMARKED),
        }
    )


def attribute(cells: pa.Array, key: str, *others: str) -> pa.Array:
    """The value of the first of these keys that has one, or an empty text."""
    values = values_of(cells, key)
    lacks = pc.is_in(values, pa.array(["", "."]))
    if not (others and lacks.true_count):
        return values
    return pc.replace_with_mask(values, lacks, attribute(cells.filter(lacks), *others))


def decoded(values: pa.Array) -> pa.Array:
    is_encoded = pc.match_substring(values, "%")
    plain = pa.array(map(unquote, values.filter(is_encoded).to_pylist()), pa.string())
    return pc.replace_with_mask(values, is_encoded, plain)


def wanted_rows(path: Path, piece: bytes) -> pa.RecordBatch:
    last = piece[after_last_line(piece, len(piece)) :]  # only the file's last line lacks its end
    if 0 < last.strip().count(b"\t") < 8 and not last.startswith(b"#"):
        raise DataError(path, "its last row is not GTF or GFF3", CUT_OFF)
    cells, first, count = cells_of(piece + b"\n" if last or not piece else piece)
    first, count = first[count > 3], count[count > 3]
    kinds = cells.take(first + 4).dictionary_encode()
    is_wanted = pc.match_substring_regex(kinds.dictionary, WANTED).take(kinds.indices).to_numpy(False)
    is_wanted = is_wanted & ~pc.starts_with(cells.take(first), "#").to_numpy(False)
    first, count = first[is_wanted], count[is_wanted]
    chrom, kind, start, end, strand, attributes = (
        cells.take(first + 2 * np.minimum(column, count - 1)) for column in (0, 2, 3, 4, 6, 8)
    )
    is_good = count >= 9
    for position in (start, end):
        is_good &= pc.ascii_is_decimal(position).to_numpy(False) & (
            pc.binary_length(position).to_numpy() < 13
        )
    if not is_good.all():
        bad = is_good.argmin()
        line = "".join(cells[first[bad] : first[bad] + 2 * count[bad] - 1].to_pylist())
        cause = f"the row {line[:60]!r} is not GTF or GFF3"
        raise DataError(path, cause, "repair it, or copy the file again")
    if (is_quoted := pc.starts_with(attributes, '"')).true_count:  # as by a spreadsheet
        plain = pc.replace_substring(pc.utf8_slice_codeunits(attributes, 1, -1), '""', '"')
        attributes = pc.if_else(is_quoted, plain, attributes)
    places = {"chrom": chrom, "start": pc.subtract(start.cast(pa.int64()), 1), "end": end.cast(pa.int64())}
    return pa.record_batch(places | {"type": kind, "strand": strand, "attributes": attributes})


def cells_of(lines: bytes) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """Cells and separators in turn, with no copy; and of each line, where it starts there, and its cells."""
    lines = lines if lines.isascii() else lines.decode(errors="replace").encode()
    text = np.frombuffer(lines, np.uint8)
    stops = np.flatnonzero(text <= RETURN)
    stops = stops[np.isin(text[stops], (TAB, NEWLINE, RETURN))]
    offsets = np.append(0, np.column_stack([stops, stops + 1])).astype(np.int32)
    cells = pa.StringArray.from_buffers(2 * len(stops), pa.py_buffer(offsets), pa.py_buffer(lines))
    edges = np.append(0, np.flatnonzero(text[stops] != TAB) + 1)
    return cells, 2 * edges[:-1], np.diff(edges)
