"""Damage that once passed for data, and a short run of the fuzzer that found it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from copystep.core.errors import DataError
from copystep.core.foreign.bed import read_bed
from copystep.core.genome.contigs import load_genome
from copystep.core.kinds import read_counts, read_summary
from faults.plain_parsers import FORMATS

TESTS = Path(__file__).parents[1]
# format, what is replaced, by what, and the cause that must be given
DAMAGE = [
    ("BED", "1\t1000\t2000", "1\t#REF!\t#REF!", "has no start and end"),
    ("BED", "1\t1000\t2000", "1\t10002000", "has no start and end"),
    ("BED", "1\t1000\t2000", "2000", "has no start and end"),
    ("BED", "000", ".000", "may separate thousands"),
    ("named regions", "\tB\n", '\t"B\n', "opens a quote"),
    ("plain counts", "2,0,1000", "chr2,0,1000", "both"),
    ("plain counts", ",31", ",1e308", "impossible value"),
    ("plain ratios", "-1.5", "2000", "impossible value"),
    ("calls", "DUP\t3", "DUP\t-3", "negative value"),
    ("alleles", "1\t3000", "1\t2000", "repeat a site"),
    ("bedGraph", "0.75", "75", "mostly a fraction"),
    ("WIG", "fixedStep", "fixedStp", "above its first"),
    ("WIG", "\n31\n", "\n3 1\n", "too many or too few"),
    ("WIG", "span=1000", "spn=1000", "spn is no key"),
    ("WIG", "step=1000", "step=0", "no position or width"),
    ("WIG", "1001 9", "1001.5 9", "not an interval"),
    ("GTF", "\t2001\t", "\t#REF!\t", "not GTF"),
    ("GFF3", "4000\t.\t+\t.\tID=gene:E1;Name=E\n", "40", "last row"),
    ("cytobands", "q21", "#NAME?", "not the name of a band"),
    ("fai", "X\t700", "1\t700", "twice"),
    ("fai", "9000", "9,000", "not a contig and its length"),
]
HARMLESS = [
    ("plain counts", "2,0,1000", "#1,0,1000,5\n2,0,1000"),
    ("plain counts", "2,0,1000,12", '"2","0","1000","12"'),
    ("named regions", "\tB\n", '\t"B, the ""long"" one,"\n'),
    ("named regions", "\tB\n", '\t5" end\n'),
    ("WIG", "\n", "\r"),
    ("WIG", "step=1000 span=1000", "step=1e+03 span=1e+03"),
    ("GTF", "\n", "\r\n"),
    ("GTF", 'gene_id "B1"; gene_name "B";', '"gene_id ""B1""; gene_name ""B"";"'),
    ("plain ratios", "0.0", "0.000"),
    ("GFF3", "Name=B", "Name=."),
    ("fai", "\t", ";"),
]


def read(folder, kind, old="", new=""):
    form = FORMATS[kind]
    assert old in form.body
    (folder / "file.dat").write_bytes((form.head + form.body.replace(old, new)).encode())
    return form.read(folder / "file.dat")


@pytest.mark.parametrize(("kind", "old", "new", "cause"), DAMAGE)
def test_damage_is_named(tmp_path, kind, old, new, cause):
    with pytest.raises(DataError, match=cause):
        read(tmp_path, kind, old, new)


@pytest.mark.parametrize(("kind", "old", "new"), HARMLESS)
def test_other_spellings_read_alike(tmp_path, kind, old, new):
    assert read(tmp_path, kind, old, new) == read(tmp_path, kind) != []


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("hg19-blacklist.bed", "chr1\t0\t100\n", "name says hg19"),
        ("a.bed", "track db=hg19\nchr1\t0\t100\n", "header says hg19"),
        ("a.bed", "chr1\t0\t100\nchr1\t249200000\t249210000\n", "past the end of 1"),
    ],
)
def test_regions_of_another_build_are_refused(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    assert len(read_bed(tmp_path / name, load_genome("hg19"), "sample")) == text.count("chr1")
    with pytest.raises(DataError, match=cause):
        read_bed(tmp_path / name, load_genome("hg38"), "sample")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"schema_version": 2}, "schema version is 2"),
        ({"purity": float("nan")}, "purity"),
        ({"quality_control": {"passed": "false", "reasons": []}}, "quality_control.passed"),
    ],
)
def test_a_summary_is_checked(tmp_path, change, cause):
    (tmp_path / "s").write_text(json.dumps(read_summary(TESTS / "formats/1/S.summary.json") | change))
    with pytest.raises(DataError, match=cause):
        read_summary(tmp_path / "s")


def test_a_share_of_unknown_bases_in_percent_is_refused(tmp_path):
    (tmp_path / "s").write_text("chrom,start,end,reads,n_fraction\n1,0,100,5,40\n")
    with pytest.raises(DataError, match="n_fraction holds the impossible value 40"):
        read_counts(tmp_path / "s")


@pytest.mark.parametrize(("data", "cause"), [(b"BAI\1\2\0\0\0", "an index"), (b">1\nACGT\n", "--reference")])
def test_a_file_of_another_kind_is_named(tmp_path, data, cause):
    (tmp_path / "s").write_bytes(data)
    with pytest.raises(DataError, match=cause):
        read_counts(tmp_path / "s")


def test_a_build_goes_by_either_name():
    assert load_genome("GRCh37") == load_genome("hg19") != load_genome("grch38")


def test_regions_on_other_contigs_are_counted(tmp_path, capsys):
    assert len(read(tmp_path, "BED", "2\t", "2_alt\t")) == 3
    assert "2 rows lie outside" in capsys.readouterr().err


def test_short_fuzz():
    command = [sys.executable, "-m", "faults.fuzz", "1500", "20"]
    result = subprocess.run(
        command, env=os.environ | {"PYTHONPATH": str(TESTS)}, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
