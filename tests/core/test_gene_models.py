"""Each gene's transcript and the numbers of its exons, from every publisher's form of one annotation."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

import planted
from copystep.core.annotation.call_exons import exons_of_calls
from copystep.core.annotation.features import read_genes
from copystep.core.annotation.target_exons import label_targets
from copystep.core.errors import DataError
from copystep.core.genome.contigs import load_genome
from copystep.core.genome.positions import on_genome
from copystep.core.io import inputs
from copystep.core.tables.table import Table

MAIN = Table("ratios", "S", load_genome("hg38"), pd.DataFrame())


class Transcript(NamedTuple):
    gene: str
    name: str
    strand: str
    exons: list[tuple[int, int]]
    coding: tuple[int, int] = (0, 0)
    tag: str = ""
    chrom: str = "chr21"

    @property
    def span(self):
        return self.exons[0][0], self.exons[-1][1]

    def parts(self):
        for start, end in self.exons[:: -1 if self.strand == "-" else 1]:
            yield "exon", start, end
            if (low := max(start, self.coding[0])) < (high := min(end, self.coding[1])):
                yield "CDS", low, high


def evenly(start, count):
    return [(start + 1000 * i, start + 1000 * i + 100) for i in range(count)]


TRANSCRIPTS = [
    Transcript("FWD", "NM_1.1", "+", evenly(1000, 6), (1000, 6100)),
    Transcript("FWD", "NM_2.3", "+", evenly(2000, 4), (2050, 5050), "MANE"),
    Transcript("FWD", "NM_3.1", "+", evenly(1000, 5), (1000, 5100), "canonical"),
    Transcript("REV", "NM_4.1", "-", evenly(10_000, 5), (12_000, 13_100)),
    Transcript("REV", "NM_5.2", "-", evenly(11_000, 3), (11_000, 13_100)),
    Transcript("CANON", "NM_6.1", "+", evenly(20_000, 3), (20_000, 22_100)),
    Transcript("CANON", "NM_7.1", "+", evenly(21_000, 2), (21_000, 22_100), "canonical"),
    *(Transcript("PAR", "NR_8.1", "-", evenly(30_000, 2), chrom=chrom) for chrom in ("chrX", "chrY")),
]
MARKED, UNMARKED = (["NM_2.3", "NM_5.2", "NM_7.1"], ["NM_1.1", "NM_5.2", "NM_6.1"])
ENSEMBL_TAGS = {"MANE": ["basic", "Ensembl_canonical", "MANE_Select"], "canonical": ["Ensembl_canonical"]}
NCBI_TAGS = {"MANE": ["MANE Select"], "canonical": ["RefSeq Select"]}
# The attributes of a gene, a transcript and its parts, and how tags are spelled.
GFF = {
    "GENCODE GTF": (
        'gene_id "E{g}"; gene_type "x"; gene_name "{g}";',
        *['gene_id "E{g}"; transcript_id "{t}.{v}"; gene_name "{g}"; transcript_name "{g}-201";{gtf}'] * 2,
        ENSEMBL_TAGS,
    ),
    "Ensembl GTF": (
        'gene_id "E{g}"; gene_version "9"; gene_name "{g}";',
        *['gene_id "E{g}"; gene_version "9"; transcript_id "{t}"; transcript_version "{v}";{gtf}'] * 2,
        ENSEMBL_TAGS,
    ),
    "NCBI GTF": (
        'gene_id "{g}"; transcript_id ""; description "a gene; tag"; gene "{g}"; ',
        *['gene_id "{g}"; transcript_id "{t}.{v}"; gene "{g}";{gtf} '] * 2,
        NCBI_TAGS,
    ),
    "Ensembl GFF3": (
        "ID=gene:E{g};Name={g};gene_id=E{g};version=9",
        "ID=transcript:{t};Parent=gene:E{g};Name={g}-201;tag={gff};transcript_id={t};version={v}",
        "Parent=transcript:{t};Name=ENSE1;version=1",
        ENSEMBL_TAGS,
    ),
    "NCBI GFF3": (
        "ID=gene-{g};Name={g};gene={g}",
        "ID=rna-{t}.{v};Parent=gene-{g};Name={t}.{v};gene={g};tag={gff};transcript_id={t}.{v}",
        "ID=part-{t};Parent=rna-{t}.{v};Name=NP_1.1;gene={g}",
        NCBI_TAGS,
    ),
    "UCSC GTF": (None, None, 'gene_id "{g}"; transcript_id "{t}.{v}";', {}),
}


def annotation_text(form, transcripts=TRANSCRIPTS):
    rows, seen = [], set()
    for one in transcripts:
        starts, ends = np.array(one.exons).T
        if form == "refFlat":
            lists = ["".join(f"{n}," for n in numbers) for numbers in (starts, ends)]
            rows.append(
                [one.gene, one.name, one.chrom, one.strand, *one.span, *one.coding, len(ends), *lists]
            )
        elif form == "BED12":
            lists = [",".join(map(str, numbers)) for numbers in (ends - starts, starts - starts[0])]
            rows.append([one.chrom, *one.span, one.gene, 0, one.strand, *one.coding, 0, len(ends), *lists])
        else:
            of_gene, of_transcript, of_part, spelling = GFF[form]
            tags, (name, version) = spelling.get(one.tag, ["basic"]), one.name.split(".")
            words = {"g": one.gene, "t": name, "v": version, "gff": ",".join(tags)}
            words["gtf"] = "".join(f' tag "{tag}";' for tag in tags)
            spans = np.array([other.span for other in transcripts if other.gene == one.gene])
            features = [
                ("gene", spans.min(), spans.max(), None if (one.gene, one.chrom) in seen else of_gene)
            ]
            features.append(("mRNA" if "GFF3" in form else "transcript", *one.span, of_transcript))
            seen.add((one.gene, one.chrom))
            rows += [
                [one.chrom, "x", kind, start + 1, end, ".", one.strand, ".", text.format(**words)]
                for kind, start, end, text in [*features, *((*part, of_part) for part in one.parts())]
                if text
            ]
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def models_of(folder, form="GENCODE GTF", transcripts=TRANSCRIPTS):
    (folder / "genes").write_text(annotation_text(form, transcripts))
    return read_genes(folder / "genes", MAIN)


def spans(*places, chrom="chr21"):
    return on_genome(pd.DataFrame(places, columns=["start", "end"]).assign(chrom=chrom), MAIN.genome)


@pytest.mark.parametrize("piece", [700, 1 << 22])
@pytest.mark.parametrize("form", [*GFF, "refFlat", "BED12"])
def test_the_marked_transcript_is_chosen_or_else_the_longest_coding(tmp_path, monkeypatch, form, piece):
    monkeypatch.setattr(inputs, "PIECE_BYTES", piece)
    models = models_of(tmp_path, form)
    names = [*(MARKED if form in GFF and GFF[form][3] else UNMARKED), "NR_8.1", "NR_8.1"]
    assert list(models.spans["name"]) == ["FWD", "REV", "CANON", "PAR", "PAR"]
    assert list(models.chosen["transcript"]) == (["."] * 5 if form == "BED12" else names)
    for gene, name in enumerate(names):
        one = next(one for one in TRANSCRIPTS if one.name == name)
        in_order = np.array([place for kind, *place in one.parts() if kind == "exon"])
        genes = np.full(len(in_order), gene)
        lowest, highest = models.numbers(genes, *models.touched(genes, *in_order.T))
        assert list(lowest) == list(highest) == list(range(1, models.count(gene) + 1))


def test_a_curated_transcript_goes_before_a_predicted_one(tmp_path):
    both = [TRANSCRIPTS[0]._replace(name="XM_1.1"), TRANSCRIPTS[1]]
    assert list(models_of(tmp_path, "refFlat", both).chosen["transcript"]) == ["NM_2.3"]


def test_a_transcript_that_lacks_its_first_exon_is_not_numbered(tmp_path):
    lines = annotation_text("GENCODE GTF", TRANSCRIPTS[:1]).splitlines(True)
    (tmp_path / "genes").write_text("".join(line for line in lines if "\t1001\t1100\t" not in line))
    models = read_genes(tmp_path / "genes", MAIN)
    assert len(models.spans) == 1 and models.exons.empty


def test_an_exon_may_have_two_parents(tmp_path):
    rows = [
        ("gene", 1, 900, "ID=g;Name=G"),
        ("mRNA", 1, 900, "ID=a;Parent=g"),
        ("mRNA", 1, 600, "ID=b;Parent=g"),
    ]
    rows += [("exon", 1, 100, "Parent=b,a"), ("exon", 501, 600, "Parent=b"), ("exon", 701, 900, "Parent=a")]
    planted.write_rows(tmp_path / "g", [("chr21", ".", *row[:3], ".", "+", ".", row[3]) for row in rows])
    assert list(read_genes(tmp_path / "g", MAIN).exons["end"]) == [100, 900]


@pytest.mark.parametrize(
    ("form", "old", "new"), [("refFlat", "\t1100,", "\t"), ("NCBI GTF", "\t3001\t", "\t3x\t")]
)
def test_a_damaged_exon_is_refused_since_it_would_shift_the_numbers(tmp_path, form, old, new):
    (tmp_path / "genes").write_text(annotation_text(form).replace(old, new, 1))
    with pytest.raises(DataError, match="repair"):
        read_genes(tmp_path / "genes", MAIN)


def test_targets_are_labelled_and_missed_exons_added(tmp_path):
    antisense = Transcript("=AS", "NR_9.1", "-", [(4020, 4200), (8000, 8100)])
    models = models_of(tmp_path, transcripts=[*TRANSCRIPTS, antisense])
    expected = [
        (500, 600, ".", ".", "."),
        (1000, 1100, "FWD", ".", "."),  # an exon of another transcript
        (2000, 2100, "FWD", "NM_2.3", "1"),  # no target
        (2500, 2600, "FWD", "NM_2.3", "intron 1"),
        (2990, 3050, "FWD", "NM_2.3", "2"),
        (3050, 3110, "FWD", "NM_2.3", "2"),
        (4000, 4100, "FWD,'=AS", "NM_2.3,NR_9.1", "exon 3,exon 2"),
        (5000, 5030, "FWD", "NM_2.3", "4"),  # most of its coding part
        (11_000, 11_100, "REV", "NM_5.2", "3"),  # too little of it is targeted
        (11_090, 11_200, "REV", "NM_5.2", "3"),
        (11_500, 11_600, "REV", "NM_5.2", "intron 2"),
        (12_000, 13_100, "REV", "NM_5.2", "exons 1-2"),
    ]
    targets = spans(*(row[:2] for row in expected if row[0] not in (2000, 11_000)))
    label_targets(targets[:3], models)  # another kit's labels must not be kept for these
    rows = label_targets(targets, models).rows
    assert list(rows[["start", "end", "gene", "transcript", "exon"]].itertuples(index=False)) == expected
    assert rows.loc[rows["target"] < 0, ["start", "is_touched"]].to_numpy().tolist() == [
        [2000, 0],
        [11_000, 1],
    ]


def words(models, start, end, doubt=0, targets=None):
    ends = {"start_low": start - doubt, "start_high": start + doubt, "end_low": end - doubt}
    return exons_of_calls(spans((start, end)).assign(**ends, end_high=end + doubt), models, targets)[0]


def test_calls_name_their_exons_and_their_doubts(tmp_path):
    models = models_of(tmp_path)
    assert words(models, 2500, 4500) == "FWD NM_2.3 exons 2-3 of 4"
    assert words(models, 4500, 11_500) == "FWD NM_2.3 exon 4 of 4,REV NM_5.2 exon 3 of 3"
    assert words(models, 12_300, 12_400) == "REV NM_5.2 intron 1"
    assert words(models, 1000, 1500) == words(models, 7000, 8000) == "."
    assert words(models, 3050, 4500) == "FWD NM_2.3 exons 2-3 of 4 (2 in part)"
    assert words(models, 2900, 4900, 300) == "FWD NM_2.3 exons 2-3 of 4 (at least exon 3) (at most exons 2-4)"
    targets = spans((2000, 2100), (4000, 4100), (5000, 5040), (5040, 5100))
    assert words(models, 4000, 4100, 2000, targets) == "FWD NM_2.3 exon 3 of 4 (at most exons 2-3)"
    assert words(models, 5040, 5100, 2000, targets) == "FWD NM_2.3 exon 4 of 4 (4 in part)"


def test_a_long_call_lists_only_the_genes_that_it_breaks(tmp_path):
    genes = [Transcript(f"G{i}", f"NM_{i}.1", "+", evenly(5000 * i, 3)) for i in range(1, 13)]
    assert words(models_of(tmp_path, "refFlat", genes), 5500, 70_000) == "G1 NM_1.1 exons 2-3 of 3"
