"""What a failed sample, and a second run, leave in the results."""

import shutil
from pathlib import Path

import pysam
import pytest

from cases.kit import (
    HG19,
    answer,
    counts,
    emptied,
    failed_for,
    random,
    run,
    sam_line,
    sample,
    save,
    single_reads,
    whole,
    windows,
    write_bam,
    write_sites,
)

SMALL = {"ctgA": 200_000}


@pytest.mark.parametrize("method", ["posterior", "cutoff"])
def test_failed_sample_keeps_its_calls_in_the_vcf_alone(method):
    table = counts("a.tsv", [whole("chr21", 3)])
    result = run(save(emptied(table, table["chrom"] == "chr4"), "b.tsv"), *HG19, "--call-method", method)
    assert failed_for(result, "MissingData", "chr4") and result.summary["calls"]["passed"] == 0
    with pysam.VariantFile(str(result.file("calls.vcf.gz"))) as calls:
        assert "incomplete" in calls.header.filters["MissingData"].description
        assert {tuple(call.filter) for call in calls if call.chrom == "chr21"} == {("MissingData",)}


def first_run():
    sites = write_sites("sites.vcf", [("ctgA", 5000, "A", "G")])
    with_base = [sam_line(f"site.{i}", 0, "ctgA", 4990 - i, "30M", bases="G" * 30) for i in range(10)]
    reads = write_bam("a.bam", SMALL, single_reads(SMALL, 20) + with_base)
    answer(reads, "--sample", "S", "--snps", sites, outdir="results")
    assert counted_files() == {"counts", "junctions", "alleles"}


def counted_files():
    return {name for name in ("counts", "junctions", "alleles") if Path(f"results/S.{name}.tsv.gz").exists()}


def test_rerun_with_another_input_leaves_none_of_the_firsts_files():
    first_run()
    answer(write_bam("b.bam", SMALL, single_reads(SMALL, 25)), "--sample", "S", outdir="results")
    assert counted_files() == {"counts", "junctions"}
    answer(save(windows(SMALL, 1000).assign(log2=random("b").normal(0, 0.1, 200)), "S.tsv"), outdir="results")
    assert not counted_files() and not Path("results/S.ratios.tsv.gz").exists()


def test_rerun_keeps_what_its_input_was_counted_with():
    first_run()
    for source in (
        "results/S.counts.tsv.gz",
        "results/S.ratios.tsv.gz",
        shutil.copy("results/S.counts.tsv.gz", "copy.gz"),
    ):
        answer(source, outdir="results")
        assert counted_files() == {"counts", "junctions", "alleles"}


def test_rerun_of_a_batch_leaves_no_earlier_cohort():
    Path("results/cohort").mkdir(parents=True)
    for name in ("report.html", "notes.txt"):
        Path("results/cohort", name).write_text("earlier")
    assert run(sample("a.tsv"), sample("b.tsv"), *HG19, outdir="results").status == 0
    assert sorted(file.name for file in Path("results/cohort").iterdir()) == ["genotypes.vcf.gz", "notes.txt"]
