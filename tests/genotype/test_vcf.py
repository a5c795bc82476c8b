"""The executable's files, as bcftools reads them."""

import subprocess

import numpy as np
import pandas as pd
import pytest

from cases.kit import MB, Change, sample, whole, write_rows
from copystep.genotype.vcf import alleles_of
from genotype.families import WINDOWS, trio_rows
from helpers import copystep, program, refusal, text_of

MULTI, ON_X, NEW, ON_Y = (
    ("chr2", 20 * MB, 24 * MB),
    ("chrX", 40 * MB, 44 * MB),
    ("chr7", 70 * MB, 73 * MB),
    ("chrY", 15 * MB, 19 * MB),
)
ODD = "a b,<c>;%"
PEOPLE = {
    "mum": ("XX", [Change(*MULTI, 1), Change(*ON_X, 1)]),
    ODD: ("XY", [Change(*MULTI, 3), Change(*ON_Y, 2)]),
    "son": ("XY", [Change(*MULTI, 3), Change(*ON_X, 0), Change(*NEW, 1), Change(*ON_Y, 2)]),
    "truncated": ("XX", [whole("chr9", 0), Change("chr4", 10 * MB, 20 * MB, 1), Change(*NEW, 1)]),
}


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("batch")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        counts = [
            sample(f"{name}.tsv", changes, sex, bins=WINDOWS) for name, (sex, changes) in PEOPLE.items()
        ]
        write_rows("trio.ped", trio_rows("=1+1", "son", "mum", ODD, sex=1))
        write_rows("genes.bed", [(*NEW, "=GENE;1")])
        starts, ends = (f"{71 * MB + shift},{72 * MB + shift}," for shift in (0, 100))
        span = (71 * MB, 72 * MB + 100)
        write_rows("refFlat.txt", [("ABC", "NM_000001.2", "chr7", "+", *span, *span, 2, starts, ends)])
        copystep("run", *counts, genome="hg19", no_plots=True, genes="refFlat.txt", outdir=".")
    return folder


def genotype(batch, output, calls="vcf.gz", names=PEOPLE, run=copystep, **options):
    options["calls"] = calls and [batch / f"{name}.calls.{calls}" for name in names]
    return run("genotype", *(batch / f"{name}.ratios.tsv.gz" for name in names), output=output, **options)


def bcftools(*arguments):
    done = subprocess.run([program("bcftools"), *map(str, arguments)], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


@pytest.mark.parametrize("version", ["4.2", "4.4"])
def test_a_family_from_ratios_and_calls_to_bcftools_and_a_table(batch, tmp_path, version):
    vcf, table = tmp_path / "g.vcf.gz", tmp_path / "families.tsv"
    done = genotype(
        batch,
        vcf,
        pedigree=batch / "trio.ped",
        genes=batch / "genes.bed",
        family_table=table,
        vcf_version=version,
    )
    assert "truncated has no genotypes" in done.stderr
    assert bcftools("query", "-l", vcf) == sorted(PEOPLE)
    assert bcftools("query", "-f", r"%CHROM:%POS-%END %ALT %AC/%AN[ %GT:%CN:%INH]\n", vcf) == [
        "chr2:20000000-24000000 <DEL>,<DUP> 1,2/6 0/2:3:. 0/1:1:. 0/2:3:father ./.:.:.",
        "chr7:70000000-73000000 <DEL> 1/6 0/0:2:. 0/0:2:. 0/1:1:de_novo ./.:.:.",
        "chrX:40000000-44000000 <DEL> 2/4 0:1:. 0/1:1:. 1:0:mother ./.:.:.",
        "chrY:15000000-19000000 <DUP> 2/2 1:2:. .:.:. 1:2:father .:.:.",
    ]
    lengths = {"4.2": "-4000000,4000000", "4.4": "4000000,4000000"}
    if version == "4.4":
        assert bcftools("query", "-f", r"%INFO/CN\n", vcf) == ["0,2", "0", "0", "2"]
    bcftools("index", vcf)
    assert bcftools("query", "-r", "chr2:23000000", "-f", r"%SVLEN[ %FT]\n", vcf) == [
        f"{lengths[version]} PASS PASS PASS FailedSample"
    ]
    bcftools("+fill-tags", vcf, "-Ob", "-o", tmp_path / "filled.bcf", "--", "-t", "AC,AN,NS")
    counted = ("query", "-f", r"%AC %AN %NS\n")
    assert bcftools(*counted, tmp_path / "filled.bcf") == bcftools(*counted, vcf)
    assert "SN\t0\tnumber of records:\t4" in bcftools("stats", "-s", "-", vcf)
    assert "GENES=%27%3DGENE%3B1" in text_of(vcf)

    rows = pd.read_csv(table, sep="\t")
    assert list(rows["inheritance"]) == ["father", "de_novo", "mother", "father"]
    assert (rows["inheritance_quality"] >= 15).all()
    assert rows.loc[1, "exons"] == "ABC NM_000001.2 exons 1-2 of 2"
    shown = ["family", "affected", "type", "copies", "mother_copies", "father", "father_copies", "genes"]
    assert list(rows.loc[1, shown]) == ["'=1+1", "yes", "DEL", 1, 2, ODD, 2, "'=GENE;1"]


def test_each_number_of_copies_is_an_allele_of_its_own_in_4_4():
    site, haplotypes = (
        {"may_lose": False, "may_gain": True},
        np.array([[1, 1], [0, 4], [3, -1], [2, 3], [2, 4]]),
    )
    copies, alleles = alleles_of(site, haplotypes, "4.4")
    assert (copies, alleles.tolist()) == ([0, 2, 3, 4], [[0, 0], [1, 4], [3, -1], [2, 3], [-1, -1]])
    copies, alleles = alleles_of(site, haplotypes, "4.2")
    assert (copies, alleles.tolist()) == ([0, 2], [[0, 0], [1, 2], [2, -1], [2, 2], [2, 2]])


def test_the_same_bytes_from_either_form_of_calls_in_any_order_on_any_threads(batch, tmp_path):
    genotype(batch, tmp_path / "one.vcf")
    genotype(batch, tmp_path / "other.vcf", "bed", [*PEOPLE][::-1], threads=2)
    assert (tmp_path / "one.vcf").read_bytes() == (tmp_path / "other.vcf").read_bytes()


def test_the_users_sites_in_samples_that_were_never_called(batch, tmp_path):
    sites = write_rows(
        tmp_path / "sites.bed",
        [("X", *ON_X[1:], "a b;c"), ("1", MB, 3 * MB, "plain"), (9, 50 * MB, 52 * MB, "plain")],
    )
    genotype(batch, vcf := tmp_path / "g.vcf", None, ["son", "truncated"], genotype=sites)
    assert bcftools("query", "-f", r"%ID[ %GT:%CN:%FT]\n", vcf) == [
        "plain_1 0/0:2:PASS ./.:.:FailedSample",
        "plain_2 0/0:2:PASS ./.:.:FailedSample",
        "a%20b%3Bc 1:0:PASS ./.:.:FailedSample",
    ]


def test_sites_from_a_vcf_in_one_sample(batch, tmp_path):
    records = [
        ("chr1", 5, "snp", "A", "C", ".", ".", "."),
        ("chr2", 20 * MB, "by_length", "N", "<DUP:TANDEM>", ".", "LowQual", "SVLEN=4000000"),
        ("chr2", 20 * MB, "inverted", "N", "<INV>", ".", ".", "END=24000000"),
        ("chr7", 71 * MB, "within", "N", "<CN0>", ".", ".", "END=72000000"),
        ("chr8", 9 * MB, "spelled", "A" * 300, "A", ".", ".", "."),
    ]
    sites = write_rows(
        tmp_path / "sites", records, "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
    )
    assert (
        "2 records are left out"
        in genotype(batch, vcf := tmp_path / "g.vcf", names=["son"], genotype=sites).stderr
    )
    assert bcftools("query", "-f", r"%ID %END %ALT[ %GT:%CALL:%FT]\n", vcf) == [
        "by_length 24000000 <DUP> 0/1:3:PASS",
        "within 72000000 <DEL> 0/1:1:PASS",
        "spelled 9000299 <DEL> ./.:.:NoPower",
    ]


def test_a_faulty_pedigree_is_refused_and_nothing_is_written(batch, tmp_path):
    pedigree = write_rows(
        tmp_path / "bad.ped", trio_rows(child="son", mother="dad", father="mum")[:1] + trio_rows()[1:]
    )
    error = genotype(batch, tmp_path / "g.vcf", run=refusal, pedigree=pedigree)
    assert "line 1: the father mum is female on line 2; line 1: the mother dad is male on line 3" in error
