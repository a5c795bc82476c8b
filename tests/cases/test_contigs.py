"""Contigs under other names, and the builds of side files."""

from pathlib import Path

import pytest

from cases.kit import (
    HG38,
    MB,
    Change,
    answer,
    copystep,
    counts,
    gene_table,
    genome,
    human,
    read_table,
    real,
    renamed_man,
    sam_header,
    save,
    single_reads,
    windows,
    write_bam,
    write_rows,
)
from copystep.core.errors import DataError
from copystep.core.foreign.bed import read_bed
from copystep.core.genome.contigs import Genome, load_genome
from copystep.count.vcf_sites import read_sites

VERSIONS = [11, 12, 12, 12, 10, 12, 14, 11, 12, 11, 10, 12, 11, 9, 10, 10, 11, 10, 10, 11, 9, 11, 11, 10]
REFSEQ_38 = [f"NC_{number:06}.{version}" for number, version in enumerate(VERSIONS, 1)]
GENBANK_37 = [f"CM{number:06}.1" for number in range(663, 687)]
NUMERALS = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI"
YEAST_KB = [230, 813, 317, 1532, 577, 270, 1091, 563, 440, 746, 667, 1078, 924, 784, 1091, 948]


@pytest.mark.parametrize(
    ("build", "names"),
    [("hg38", REFSEQ_38), ("hg19", GENBANK_37), ("hg38", [f"seq{number}" for number in range(24)])],
)
def test_man_aligned_to_accessions(build, names):
    result = answer(renamed_man("a.bam", build, names))
    assert (result.summary["build"], result.summary["sex"]) == (build, "male") and result.shows([]), result


@pytest.mark.parametrize(("graft", "host"), [("GRCh38_", "mm10___"), ("graft.", ""), ("", "m.")])
def test_xenograft_on_a_joint_reference(graft, host):
    """A woman's loss, with its gene from a BED in plain names. The host, with few reads, is not called."""
    lengths = {graft + name: size for name, size in human("hg38").items()}
    mouse = {f"{host}chr5": 151_834_684, f"{host}chrX": 171_031_299, f"{host}chrY": 91_744_698}
    loss, y = Change(f"{graft}chr5", 60 * MB, 120 * MB, 1), Change(f"{graft}chrY", 0, 60 * MB, 0)
    reads = single_reads(lengths, 20_000, [loss, y]) + single_reads(mouse, 200_000)
    result = answer(write_bam("a.bam", mouse | lengths, reads), *gene_table(("chr5", 80 * MB, 90 * MB, "G")))
    assert (result.summary["build"], result.summary["sex"]) == ("hg38", "female"), result
    assert result.shows([loss]) and result.genes.loc["G", "copy_number"] == 1, result


def test_table_of_accessions_with_side_files_in_other_names():
    loss = Change("chr7", 10 * MB, 50 * MB, 1)
    table = counts("a.tsv", [loss], "XY", bins=genome("hg38", MB))
    table["chrom"] = table["chrom"].map(dict(zip(human(), REFSEQ_38, strict=True)))
    genes = gene_table(("CM000669.2", 20 * MB, 25 * MB, "G"))
    result = answer(save(table, "a.tsv"), "--exclude", write_rows("b.bed", [("7", 0, 15 * MB)]), *genes)
    assert (result.summary["build"], result.summary["sex"]) == ("hg38", "male"), result
    assert result.shows([loss._replace(chrom=REFSEQ_38[6], start=15 * MB)]), result
    assert result.genes.loc["G", "copy_number"] == 1


def test_refseq_accessions_are_those_of_ncbi():
    genes = real("annotation/MANE.GRCh38.v1.5.summary.txt.gz")[["symbol", "GRCh38_chr"]].to_numpy()
    accession, hg38 = dict(genes), load_genome("hg38")
    assert [hg38.find(accession[gene]) for gene in ("TP53", "DMD", "SRY", "APP")] == ["17", "X", "Y", "21"]
    chromosomes = Genome(dict.fromkeys((name for name in accession.values() if name.startswith("NC_")), 0))
    assert len(chromosomes.human) == 24 and chromosomes.named_build == "hg38"


@pytest.mark.parametrize("through_composition", [False, True])
def test_gc_comes_from_the_graft_though_the_host_has_its_name(through_composition):
    length = human("hg38")["chr21"]
    Path("joint.fa").write_text(f">chr21\n{'A' * 3000}\n>graft_21\n{'GGGA' * 500}{'N' * (length - 2000)}\n")
    table = save(windows({"chr21": 2000}, 1000).assign(reads=9), "a.tsv")
    source = ("--reference", "joint.fa")
    if through_composition:
        assert copystep("composition", "joint.fa", "-o", "joint.gc").status == 0
        source = ("--composition", "joint.gc")
    result = copystep("count", table, *HG38, *source, "-o", "b.tsv")
    assert result.status == 0 and list(read_table("b.tsv")["gc"]) == [0.75, 0.75], result


@pytest.mark.parametrize(("prefix", "lost"), [("chr", ("IX", "X")), ("", ("X",))])
def test_yeast_that_has_lost_its_tenth_chromosome(prefix, lost):
    lengths = {prefix + name: 1000 * size for name, size in zip(NUMERALS.split(), YEAST_KB, strict=True)}
    losses = [Change(prefix + name, 0, lengths[prefix + name], 1) for name in lost]
    result = answer(write_bam("a.bam", lengths, single_reads(lengths, 100, losses)))
    assert result.shows(losses) and result.summary["sex"] not in ("male", "female"), result


@pytest.mark.parametrize(
    ("names", "sex_chromosomes"),
    [
        ("I II III IV V X MtDNA", {"X": "X"}),
        ("sacCer3_chrIX sacCer3_chrX", {}),
        ("mm10_chr1 mm10_chrX mm10_chrY", {"mm10_chrX": "X", "mm10_chrY": "Y"}),
        ("NC_000067.7 NC_000086.8", {"NC_000086.8": "X"}),
        ("chrX hg38_chr1 hg38_chrX", {"hg38_chrX": "X"}),
    ],
)
def test_sex_chromosomes_of_other_genomes(names, sex_chromosomes):
    other = Genome(dict.fromkeys(names.split(), 9 * MB))
    assert {name: sex for name in other.lengths if (sex := other.sex_chromosome(name))} == sex_chromosomes


@pytest.mark.parametrize("organelles", [("ChrM", "ChrC"), ("Mt", "Pt"), ("NC_037304.1", "NC_000932.1")])
def test_organelles_of_a_plant_are_not_called(organelles):
    bins = windows({f"Chr{n}": 5 * MB for n in range(1, 6)} | dict.fromkeys(organelles, 200_000), 10_000)
    changes = [Change("Chr2", MB, 2 * MB, 1), *(Change(name, 0, MB, 60) for name in organelles)]
    result = answer(save(counts("a.tsv", changes, bins=bins), "a.tsv"))
    assert result.shows(changes[:1]), result


def test_organelles_under_any_name_are_told_from_gains_of_short_chromosomes():
    long = {f"CM09000{n}.1": 5 * MB for n in range(4)}
    short = {"CM090004.1": 300_000, "CM090005.1": 600_000, "MW553042.1": 150_000, "OK000001.1": 20_000}
    gains = [Change("CM090004.1", 0, 300_000, 6), Change("CM090005.1", 200_000, 400_000, 20)]
    organelles = [Change("MW553042.1", 0, MB, 200), Change("OK000001.1", 0, MB, 14)]
    result = answer(save(counts("a.tsv", gains + organelles, bins=windows(long | short, 10_000)), "a.tsv"))
    assert result.shows(gains) and "organelles: MW553042.1 and 1 more" in result.message, result


def test_refseq_numbers_an_organelle_apart_from_the_chromosomes():
    bird = {f"NC_0900{n:02}.1": size for n, size in enumerate([90 * MB, 9 * MB, 200_000])}
    others = {"NW_020000001.1": 16_000, "NC_070001.1": 16_000}
    assert list(Genome(bird | others).autosomal) == [True] * 4 + [False]
    assert Genome({"NC_070001.1": 16_000}).autosomal.all()


def test_chromosomes_that_go_by_letters_are_no_organelles():
    lettered = Genome({f"Chr{letter}": MB for letter in "ABCDEFGHIJKLM"} | {"mito": 20_000})
    assert list(lettered.autosomal) == [True] * 13 + [False]


ANYWHERE, PAST_HG19 = "chr1\t0\t100\n", "chr17\t83000000\t83000100\n"


@pytest.mark.parametrize(
    ("name", "text", "refusal"),
    [
        ("genes_hg19.bed", ANYWHERE, "name says hg19"),
        ("genes_hg19_lifted.bed", ANYWHERE, None),
        ("GRCh37.liftOver.bed", ANYWHERE, None),
        ("liftedFromHg19.bed", ANYWHERE, None),
        ("hg19ToHg38.bed", ANYWHERE, None),
        ("hg19_unlifted.bed", ANYWHERE, "name says hg19"),
        ("hg38ToHg19.bed", ANYWHERE, "name says hg19"),
        ("lifted_to_hg19.bed", ANYWHERE, "name says hg19"),
        ("hg38.lifted.hg19.bed", ANYWHERE, "name says hg19"),
        ("lifted_from_hg38.bed", ANYWHERE, "lifted from hg38"),
        ("genes_hg19.bed", PAST_HG19, None),
        ("genes_hg19.bed", "chr1\t0\t248956422\n", None),
        ("genes_hg19.bed", "NC_000001.11\t0\t100\n", None),
        ("genes_hg19.bed", "# GRCh38\n" + ANYWHERE, None),
        ("kit_hg19.txt", sam_header(human("hg38")) + "chr1\t1\t100\t+\tA\n", None),
        ("genes_hg38.bed", "NC_000001.10\t0\t100\n", "249,250,621 bp here"),
        ("kit_hg38.txt", sam_header(human("hg19")) + "chr1\t1\t100\t+\tA\n", "249,250,621 bp here"),
        ("hg19_lifted.bed", "chr1\t249000000\t249000100\n", "past the end"),
        ("a.bed", "# genes of GRCh38, mapped to GRCh37\n" + ANYWHERE, "header says hg19"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_content_overrules_the_build_in_a_name(tmp_path, name, text, refusal):
    (path := tmp_path / name).write_text(text)
    if refusal:
        with pytest.raises(DataError, match=refusal):
            read_bed(path, load_genome("hg38"), "sample")
    else:
        assert len(read_bed(path, load_genome("hg38"), "sample")) == 1


def test_sites_of_another_version_of_an_accession(tmp_path):
    text = "#CHROM\tPOS\tID\tREF\tALT\nNC_000001.10\t5\t.\tA\tG\n"
    (path := tmp_path / "sites_hg38.vcf").write_text(text)
    assert list(read_sites(path, load_genome("hg19"), path)[0]) == [4]
    with pytest.raises(DataError, match="named as those of hg19"):
        read_sites(path, load_genome("hg38"), path)


def test_lifted_genes():
    loss = Change("chr3", 10 * MB, 40 * MB, 1)
    table = save(counts("a.tsv", [loss], bins=genome("hg38", MB)), "a.tsv")
    genes = write_rows("genes_hg19_lifted.bed", [("chr3", 20 * MB, 25 * MB, "G")])
    assert answer(table, *HG38, "--genes", genes, "--also", "gene-table").genes.loc["G", "copy_number"] == 1
