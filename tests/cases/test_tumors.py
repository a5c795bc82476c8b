"""Purity, and deep losses in tumors."""

import numpy as np
import pytest

from cases.kit import (
    AS_TUMOR,
    HG19,
    MB,
    TUMOR,
    Change,
    answer,
    counts,
    failed_for,
    gene_table,
    genome,
    inside,
    near,
    random,
    real,
    run,
    sample,
    save,
)

CDKN2A = (21_967_750, 21_994_490, "CDKN2A")
PTEN = (89_623_194, 89_731_687, "PTEN")


@pytest.mark.parametrize(
    ("loss", "gene"),
    [(Change("chr9", 20 * MB, 32 * MB, 0), CDKN2A), (Change("chr10", 80 * MB, 97 * MB, 0), PTEN)],
)
def test_cell_line_with_a_long_homozygous_loss(loss, gene):
    changes = [*TUMOR, loss]
    result = answer(sample("a.tsv", changes), *HG19, *AS_TUMOR, *gene_table((loss.chrom, *gene)))
    assert result.fits(1, changes), result
    assert result.genes.loc[gene[2], "copy_number"] == 0, result.genes.to_string()


@pytest.mark.parametrize(
    ("tumor", "normal", "start", "end"),
    [("Exome3", "Exome2", 99_200_000, 99_381_000), ("Exome1", "Exome4", 215_747_000, 215_760_000)],
)
def test_empty_targets_in_an_exome_without_gc(tumor, normal, start, end):
    exomes = real("exomedepth/ExomeCount_chr1.tsv.gz")
    bins, gone = exomes[["chrom", "start", "end"]], exomes["start"].between(start, end)
    control = save(bins.assign(reads=exomes[normal]), "b.tsv")
    table = save(bins.assign(reads=exomes[tumor].mask(gone, 0)), "a.tsv")
    result = answer(table, *HG19, *AS_TUMOR, "--control", control)
    assert result.summary["purity"] is None, result  # both are healthy, and differ in their GC bias
    assert result.finds(Change(bins["chrom"][0], bins["start"][gone].min(), bins["end"][gone].max(), 0)), (
        result
    )


def glioma(*columns):
    table = real("qdnaseq_lgg150/LGG150_15kb.tsv.gz").rename(columns={"count": "reads"})
    return save(table[["chrom", "start", "end", "reads", *columns]], "a.tsv")


def test_glioma_without_gc_either():
    assert failed_for(run(glioma(), *HG19, *AS_TUMOR), "GcBias", "--mappability")


def test_glioma_without_mappability():
    result = answer(glioma("gc"), *HG19, *AS_TUMOR, *gene_table(("9", *CDKN2A)))
    assert result.finds(Change("10", 0, 135 * MB, 1)) and result.genes.loc["CDKN2A", "copy_number"] == 0, (
        result
    )
    assert result.calls.query("end - start < 1e6 and log2 < 0").empty, result
    assert "short losses may be repeats" in result.message


def test_holes_at_repeats_hide_short_losses_only():
    short, long = Change("chr2", 50 * MB, 50.6 * MB, 1), Change("chr22", 19 * MB, 21.5 * MB, 1)
    table, rng = counts("a", [short, long], bins=genome(width=100_000)), random("holes")
    assert answer(save(table, "a.tsv"), *HG19).shows([short, long])

    places = rng.choice(np.flatnonzero(~inside(table, "chr22"))[:-3], 120)
    mappable = np.ones(len(table))
    mappable[places[:, None] + np.arange(3)] = rng.uniform(0.1, 0.6, (len(places), 1))
    result = answer(save(table.assign(reads=rng.binomial(table["reads"], mappable)), "b.tsv"), *HG19)
    assert result.shows([long]) and result.summary["calls"]["filtered"] > 100, result


def test_circnv_recipe_on_healthy_plasma():
    table = real("nipter_nipt/counts_50kb.tsv.gz").rename(
        columns={"test_sample_1": "reads", "gc_percent": "gc"}
    )
    result = answer(
        save(table[["chrom", "start", "end", "reads", "gc"]], "a.tsv"), *HG19, "--recipe", "circnv"
    )
    assert result.summary["purity"] is None, result


def test_circnv_recipe_takes_no_purity_from_inherited_deletions():
    inherited = [Change(f"chr{number}", 30 * MB, 31 * MB, 1) for number in (3, 5, 7, 11)]
    result = answer(sample("a.tsv", inherited), *HG19, "--recipe", "circnv")
    assert result.summary["purity"] is None and result.shows(inherited), result

    losses = [Change(f"chr{number}", 70 * MB, 80 * MB, 1) for number in (2, 4, 6)]
    assert near(
        answer(sample("b.tsv", losses, purity=0.5), *HG19, "--recipe", "circnv").summary["purity"], 0.5, 0.06
    )
