"""Genes, bands and known regions, from files as their publishers write them."""

import gzip
import subprocess

import numpy as np
import pandas as pd
import pytest

import planted
from copystep.core.annotation.describe import describe_calls
from copystep.core.annotation.features import Annotation, read_bands, read_genes, read_known_regions
from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome, load_genome
from copystep.core.genome.positions import on_genome
from copystep.core.io import inputs
from copystep.core.tables.table import Table
from helpers import program, real_data

MAIN = Table("ratios", "S", Genome(planted.HG38), pd.DataFrame())
EXPECTED = [["chr21", 99, 900, "A;B"], ["chr22", 1999, 3000, "TBX1"]]
FILES = {
    "gtf": (
        "#!genome-build GRCh38.p14\n"
        '22\thavana\tgene\t2000\t3000\t.\t+\t.\tgene_id "E2"; gene_name "TBX1";\n'
        '22\thavana\texon\t2000\t2100\t.\t+\t.\tgene_id "E2"; gene_name "TBX1";\n'
        '21\thavana\tgene\t100\t900\t.\t-\t.\tgene_id "A,B"; havana_gene "other";\n'
        'KI270728.1\thavana\tgene\t1\t9\t.\t-\t.\tgene_id "E3";'
    ),
    "gtf of exons": (
        'chr21\tucsc\texon\t100\t200\t.\t-\t.\tgene_id "A,B"; transcript_id "T1";\r\n'
        'chr22\tucsc\texon\t2000\t3000\t.\t+\t.\tgene_id "TBX1"; transcript_id "T2";\r\n'
        'chr21\tucsc\texon\t800\t900\t.\t-\t.\tgene_id "A,B"; transcript_id "T1";\r\n'
    ),
    "gff3": (
        "##gff-version 3\n"
        "21\t.\tchromosome\t1\t46709983\t.\t.\t.\tID=chromosome:21\n"
        "21\t.\tbiological_region\t5\t50\t.\t.\t.\tlogic_name=cpg\n###\n"
        "21\te\tncRNA_gene\t100\t900\t.\t+\t.\tID=gene:E1;Name=A%2CB;description=a gene\n"
        "22\te\tgene\t2000\t3000\t.\t+\t.\tID=gene:E2;Name=TBX1\n"
        "22\te\tmRNA\t2000\t3000\t.\t+\t.\tID=T;Parent=gene:E2;Name=TBX1-201\n"
        "##FASTA\n>21\nACGT\n"
    ),
    "bed": "track name=genes\nchr22\t1999\t3000\tTBX1\t0\t+\n"
    "chr21\t700\t900\tA,B\t0\t-\nchr21\t99\t200\tA,B\t0\t-\n",
    "refFlat": "#geneName\tname\tchrom\tstrand\ttxStart\ttxEnd\tcdsStart\tcdsEnd\texonCount\tstarts\tends\n"
    "TBX1\tNM_2\tchr22\t+\t1999\t3000\t2100\t2900\t1\t1999,\t3000,\n"
    '"A,B"\tNM_1\tchr21\t-\t99\t900\t99\t900\t2\t99,700,\t200,900,\n',
    "spreadsheet": '\ufeffGene,Chromosome,Start,End\r\n"A,B",21,99,900\r\n,,,\r\nTBX1,22,1999,3000\r\n',
}


@pytest.mark.parametrize("packing", [bytes, gzip.compress])
@pytest.mark.parametrize("form", FILES)
def test_gene_formats_agree(tmp_path, monkeypatch, form, packing):
    monkeypatch.setattr(inputs, "PIECE_BYTES", 90)
    (tmp_path / "genes.dat").write_bytes(packing(FILES[form].encode()))
    assert read_genes(tmp_path / "genes.dat", MAIN).spans.to_numpy().tolist() == EXPECTED


def test_distant_copies_of_a_name_stay_apart(tmp_path):
    copies = [["chr21", 0, 100, "U6"], ["chr21", 9_000_000, 9_000_100, "U6"], ["chr22", 0, 100, "U6"]]
    assert (
        read_genes(planted.write_rows(tmp_path / "genes.bed", copies), MAIN).spans.to_numpy().tolist()
        == copies
    )


def test_exons_of_genes_that_interleave_are_joined(tmp_path):
    exons = [("chr21", 90_000 * i, 90_000 * i + 100, name) for i, name in enumerate("ABABCAB")]
    genes = read_genes(planted.write_rows(tmp_path / "genes.bed", exons), MAIN).spans
    assert list(zip(genes["name"], genes["end"], strict=True)) == [
        ("A", 450_100),
        ("B", 540_100),
        ("C", 360_100),
    ]


@pytest.mark.parametrize(
    ("read", "name", "data", "words"),
    [
        (read_genes, "g.gtf", FILES["gtf"].replace("GRCh38", "GRCh37"), "header says hg19"),
        (read_genes, "refGene.hg19.bed", FILES["bed"], "name says hg19"),
        (read_genes, "g.bed", "chr21\t48000000\t48100000\tPRMT2\n", "chr21 is 46,709,983 bp"),
        (read_genes, "g.bed", "NC_000087.8\t1\t9\tA\n", "shares no contig"),
        (read_genes, "g.bed", "chr21\t1\t9\n", "names no gene"),
        (read_genes, "g.bed", "", "empty"),
        (read_genes, "g.gtf", FILES["gtf"][:-22], "cut off"),
        (read_genes, "g.gtf", gzip.compress(FILES["gtf"].encode())[:-12], "damaged"),
        (read_bands, "b.txt", "chr21\t0\t45090682\tq22\tgneg\n", "45,090,682 bp here"),
        (read_known_regions, "k.bed", "22\t51000000\t51200000\tPhelan\n", "chr22 is 50,818,468 bp"),
    ],
)
def test_wrong_files_are_refused_by_name(tmp_path, read, name, data, words):
    (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    with pytest.raises(DataError, match=f"{name}: .*{words}"):
        read(tmp_path / name, MAIN)


def test_gene_lists_equal_those_of_bedtools(tmp_path):
    rng = np.random.default_rng(1)

    def spans(count, prefix):
        start = rng.integers(0, 300, count)
        frame = pd.DataFrame({"chrom": rng.choice(["chr21", "chr22"], count), "start": start})
        frame = frame.assign(
            end=start + rng.geometric(0.1, count), name=[f"{prefix}{i}" for i in range(count)]
        )
        frame.to_csv(tmp_path / prefix, sep="\t", header=False, index=False)
        return on_genome(frame, MAIN.genome)

    calls, _ = spans(200, "c"), spans(60, "g")
    described = describe_calls(calls, Annotation(genes=read_genes(tmp_path / "g", MAIN).spans), MAIN.genome)
    command = [program("bedtools"), "intersect", "-loj", "-a", tmp_path / "c", "-b", tmp_path / "g"]
    pairs = [line.split("\t") for line in subprocess.check_output(command, text=True).splitlines()]
    found = {(call.name, gene) for call in described.itertuples() for gene in call.genes.split(",")}
    assert found == {(fields[3], fields[7]) for fields in pairs}


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (("chr22", 18_891_532, 21_111_169, "DEL", 1, 1), "seq[GRCh38] 22q11.21(18,891,533_21,111,169)×1"),
        (("chr21", 13_100_000, 46_700_000, "DUP", 3, 1), "seq (21)×3"),
        (("chr21", 20_000_000, 46_700_000, "DUP", 3, 1), "seq[GRCh38] 21q21.1q22.1(20,000,001_46,700,000)×3"),
        (("chrX", 2_800_000, 155_000_000, "DEL", 1, 0.6), "seq (X)×1[0.6]"),
        (("chrX", 0, 9_000_000, "LOH", 2, 1), "seq[GRCh38] Xp11(1_9,000,000)×2 hmz"),
        (("chrX", 0, 1_000, "DUP", None, None), "seq[GRCh38] Xp11(1_1,000)×?"),
    ],
)
def test_iscn(tmp_path, call, expected):
    bands = read_bands(planted.write_rows(tmp_path / "bands", planted.BANDS), MAIN)
    calls = pd.DataFrame([call], columns=["chrom", "start", "end", "type", "copy_number", "cell_fraction"])
    assert (
        describe_calls(on_genome(calls, MAIN.genome), Annotation(bands=bands), MAIN.genome)["iscn"][0]
        == expected
    )


@pytest.mark.parametrize("build", ["hg19", "hg38", "T2T"])
def test_real_cytobands_fit_their_own_build_only(tmp_path, build):
    unnamed = tmp_path / "bands.dat"
    unnamed.write_bytes(real_data(f"annotation/cytobands.{build}.tsv.gz").read_bytes())
    for other in ("hg19", "hg38", "T2T"):
        main = Table("ratios", "S", load_genome(other), pd.DataFrame())
        if other == build:
            assert len(read_bands(unnamed, main)) == 862
        else:
            with pytest.raises(DataError, match="bp here"):
                read_bands(unnamed, main)
