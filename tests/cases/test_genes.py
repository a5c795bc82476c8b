"""The gene table, and the genes named beside a call."""

import numpy as np
import pandas as pd
import pytest

from cases.kit import (
    AS_TUMOR,
    HG19,
    HG38,
    MB,
    TUMOR,
    Change,
    answer,
    captured,
    captured_controls,
    copystep,
    counts,
    emptied,
    gene_table,
    genome,
    human,
    inside,
    panel,
    random,
    run,
    sample,
    save,
    targets,
    whole,
    write_rows,
)
from helpers import rows as read_table


def test_gene_that_overlaps_an_amplification_by_160_bp():
    """2 copies, since the call's end is known only to a bin. The gene within it has 12."""
    changes = [*TUMOR, Change("chr11", 68 * MB, 70 * MB, 12)]
    genes = gene_table(
        ("chr11", 69 * MB, 69_200_000, "WITHIN"), ("chr11", 70 * MB - 160, 70_600_000, "BESIDE")
    )
    result = answer(sample("a.tsv", changes, purity=0.6), *HG19, *AS_TUMOR, *genes)
    assert result.genes["copy_number"].to_dict() == {"WITHIN": 12, "BESIDE": 2}, result.genes.to_string()


def test_gene_without_bins_between_losses_at_a_centromere():
    """No copy number: the nearest bin is megabases away. The measured gene has 1 copy."""
    losses = [Change("chr1", 119 * MB, 121 * MB, 1), Change("chr1", 150 * MB, 152 * MB, 1)]
    table = counts("a.tsv", losses)
    case = save(table[~inside(table, "chr1", 121 * MB, 150 * MB)], "a.tsv")
    genes = gene_table(("chr1", 119_500_000, 120 * MB, "MEASURED"), ("chr1", 143_900_000, 144 * MB, "UNSEEN"))
    table = answer(case, *HG19, *genes).genes
    assert table.loc["MEASURED", "copy_number"] == 1, table.to_string()
    assert pd.isna(table.loc["UNSEEN", "copy_number"]), table.to_string()


def test_amplified_gene_within_a_broad_gain():
    """About 9 copies, on a wavy cancer panel in which the rest of the chromosome has 3."""
    lengths = {chrom: length - MB for chrom, length in human().items() if chrom not in ("chrX", "chrY")}
    backbone = [(chrom, at, 1) for chrom, end in lengths.items() for at in range(20 * MB, end, 1_500_000)]
    genes = [
        (chrom, at + 400_000, 20) for chrom, end in lengths.items() for at in range(20 * MB, end, 15 * MB)
    ]
    gene = ("chr13", 78 * MB, 78_018_200)
    bins = targets([*backbone, *genes, (*gene[:2], 7)]).sort_values(["chrom", "start"], ignore_index=True)
    rng = random("waves")
    waves = np.convolve(rng.normal(0, 0.1, len(bins)), np.ones(15) / np.sqrt(15), "same")
    bias = np.where(inside(bins, *gene), 1, rng.lognormal(waves, 0.1))
    changes = [*(change for change in TUMOR if change.chrom != "chr13"), whole("chr13", 3), Change(*gene, 9)]
    tumor = sample("a.tsv", changes, purity=0.3, bins=bins, reads=500 * bias)
    options = (*HG19, *AS_TUMOR, "--purity", 0.3, "--ploidy", 2.1, *gene_table((*gene, "AMPLIFIED")))
    table = answer(tumor, *options).genes
    assert 7 <= table.loc["AMPLIFIED", "copy_number"] <= 11, table.to_string()


def test_two_genes_of_one_name():
    """A loss between two Y_RNA genes 1 Mb apart touches neither."""
    loss = Change("chr2", 50_250_000, 50_750_000, 1)
    genes = [(50 * MB, 110, "Y_RNA"), (50_400_000, 200_000, "BETWEEN"), (51 * MB, 110, "Y_RNA")]
    rows = [
        ("chr2", ".", "gene", start + 1, start + size, ".", "+", ".", f'gene_id "G{i}"; gene_name "{name}";')
        for i, (start, size, name) in enumerate(genes)
    ]
    case = sample("a.tsv", [loss], bins=genome(width=125_000))
    result = answer(case, *HG19, "--genes", write_rows("genes.gtf", rows), "--also", "gene-table")
    assert list(result.over(*loss[:3])["genes"]) == ["BETWEEN"], result.genes.to_string()
    assert sorted(result.genes["copy_number"]) == [1, 2, 2], result.genes.to_string()


def test_genes_at_the_ends_of_a_deletion():
    """A gene in an end bin goes by that bin. One that reaches well inside has lost a part."""
    genes = gene_table(
        ("chr4", 79_500_000, 80_060_000, "BEFORE"),
        ("chr4", 80_100_000, 80_110_000, "FIRST"),
        ("chr4", 82_400_000, 84_400_000, "PART"),
    )
    case = sample("a.tsv", [Change("chr4", 80 * MB, 83 * MB, 1)], "XY", bins=genome("hg38"))
    table = answer(case, *HG38, *genes).genes
    assert table["copy_number"].to_dict() == {"BEFORE": 2, "FIRST": 1, "PART": 1}, table.to_string()
    assert list(table["called_fraction"]) == pytest.approx([0, 1, 0.3])


def test_a_loss_of_targets_that_ends_in_a_genes_first_exon():
    """Both genes have lost a part. The gene between them has no target."""
    bins = targets([(f"chr{number}", at * MB, 10) for number in range(1, 9) for at in (30, 31, 32)])
    loss = Change("chr3", 30_020_000, 31_000_200, 1)
    spans = {"LAST": 30_000_050, "NO_TARGET": 30_500_000, "FIRST": 31_000_050, "NEXT": 32_000_050}
    genes = gene_table(*[("chr3", at, at + 27_100, name) for name, at in spans.items()])
    table = answer(
        captured("a.tsv", bins, [loss]), *HG19, *genes, *panel(captured_controls(bins), *HG19)
    ).genes
    assert list(table["copy_number"].fillna(-1)) == [1, -1, 1, 2], table.to_string()


def test_genes_that_differ_from_the_broad_gain_around_them():
    """The gain is one call, across both genes."""
    changes = [*TUMOR, Change("chr7", 55 * MB, 55_500_000, 10), Change("chr7", 100 * MB, 102 * MB, 2)]
    spans = {"GAINED": 30_100_000, "AMPLIFIED": 55_100_000, "SPARED": 101_100_000}
    genes = gene_table(*[("chr7", at, at + 80_000, name) for name, at in spans.items()])
    table = answer(sample("a.tsv", changes, purity=0.7, reads=3000), *HG19, *AS_TUMOR, *genes).genes
    assert table["copy_number"].to_dict() == {"GAINED": 3, "AMPLIFIED": 10, "SPARED": 2}, table.to_string()


def transcript_row(form, number, name, start, end):
    exons = (f"{start},{end - 50},", f"{start + 50},{end},")
    pred = (f"NM_{number}", "chr5", "-", start, end, start, end, 2, *exons)
    return {
        "refFlat": (name, *pred),
        "refGene": (585, *pred, 0, name, "cmpl", "cmpl", "0,1,"),
        "BED": ("chr5", start, end, name),
        "GTF": (
            "chr5",
            ".",
            "exon",
            start + 1,
            end,
            ".",
            "-",
            ".",
            f'gene_id "{name}"; transcript_id "T{number}";',
        ),
    }[form]


@pytest.mark.parametrize("form", ["refFlat", "refGene", "BED", "GTF"])
def test_transcripts_are_joined_and_copies_are_not(form):
    spans = [
        ("U6", 70_000, 70_001),
        ("LOST", 70_300, 70_400),
        ("LOST", 70_350, 70_600),
        ("U6", 71_000, 71_001),
    ]
    rows = [transcript_row(form, i, name, 1000 * a, 1000 * b) for i, (name, a, b) in enumerate(spans)]
    case = sample("a.tsv", [Change("chr5", 70_250_000, 70_750_000, 0)])
    result = answer(case, *HG19, "--genes", write_rows("genes.txt", rows), "--also", "gene-table")
    assert list(result.calls["genes"]) == ["LOST"], result
    assert result.genes[["start", "end", "copy_number"]].to_numpy().tolist() == [
        [70_000_000, 70_001_000, 2],
        [70_300_000, 70_600_000, 0],
        [71_000_000, 71_001_000, 2],
    ]


@pytest.mark.parametrize("good", [0, 2])
def test_a_failed_sample_has_no_genes_and_no_part_in_a_cohort(good):
    """The failed samples have no reads on chr9."""
    bins, loss = genome(width=MB), Change("chr2", 20 * MB, 60 * MB, 1)
    passing = [sample(f"good{i}.tsv", [loss], bins=bins) for i in range(good)]
    failing = [
        save(emptied(counts(name, [loss], bins=bins), inside(bins, "chr9")), name)
        for name in ("x.tsv", "y.tsv")
    ]
    genes = gene_table(("chr2", 30 * MB, 31 * MB, "LOST"), ("chr3", 30 * MB, 31 * MB, "QUIET"))
    result = run(*passing, *failing, *HG19, *genes, outdir="out")
    table = read_table(result.folder / "x.genes.tsv")
    assert table["copy_number"].isna().all() and set(table["type"]) == {"."}, table.to_string()

    kinds = {"--segments": "segments.tsv", "--calls": "calls.bed", "--summary": "summary.json"}
    given = [word for flag, ending in kinds.items() for word in (flag, *result.folder.glob(f"*.{ending}"))]
    outputs = ("--gene-matrix", "matrix.tsv", "--cohort-seg", "cohort.seg", "-o", "heatmap.svg")
    assert copystep("plot", *given, *genes[:2], *outputs, "--gene-values", "copy-number").status == 0
    matrix = read_table("matrix.tsv").iloc[:, 4:].fillna(-1)
    assert matrix.T.to_numpy().tolist() == [[1, 2]] * good + [[-1, -1]] * 2
    assert set(read_table("cohort.seg")["ID"]) == {f"good{i}" for i in range(good)}
