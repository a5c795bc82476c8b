"""Changes that only some of a person's cells carry."""

import numpy as np
import pytest

from cases.kit import (
    HG19,
    HG38,
    MB,
    Change,
    answer,
    counts,
    genome,
    inside,
    near,
    panel,
    random,
    real,
    sample,
    save,
    whole,
    write_rows,
)
from copystep.simulate.alignments import simulate_sample
from copystep.simulate.genomes import Event


def has_fractions(result, changes, tolerance):
    """Whether each change is one call with its share of cells, which is exactly 1 if all carry it."""
    return result.shows(changes) and all(
        len(result.over(*change[:3])) == 1
        and near(result.cell_fraction(change), change.cells, tolerance * (change.cells < 1))
        for change in changes
    )


def test_trisomy_21_in_75_percent_of_cells():
    changes = [whole("chr21", 3, 0.75)]
    result = answer(sample("a.tsv", changes), *HG19)
    assert has_fractions(result, changes, 0.04), result


def test_whole_chromosomes_from_few_cells_to_all():
    shares = [("chr8", 3, 0.15), ("chr9", 3, 1), ("chr13", 1, 0.85), ("chrX", 1, 0.3)]
    changes = [whole(*share, build="hg38") for share in shares]
    result = answer(sample("a.tsv", changes, bins=genome("hg38", 500_000)), *HG38)
    assert has_fractions(result, changes, 0.04), result


@pytest.mark.parametrize("change", [whole("chrY", 0, 0.75), whole("chrX", 2, 0.65)], ids=["lost Y", "XXY"])
def test_a_mans_sex_chromosomes(change):
    result = answer(sample("a.tsv", [change], "XY"), *HG19)
    assert result.summary["sex"] == "male", result
    assert has_fractions(result, [change], 0.04), result


@pytest.mark.parametrize(
    "changes",
    [
        [Change("chr1", 200 * MB, 205 * MB, 1, 0.6)],
        [
            Change("chr4", 30 * MB, 33 * MB, 3, 0.7),
            Change("chr6", 80 * MB, 82 * MB, 1),
            Change("chr20", 30 * MB, 42 * MB, 1, 0.8),
            Change("chr20", 42 * MB, 60 * MB, 1, 0.3),
        ],
    ],
    ids=["5 Mb", "several"],
)
def test_parts_of_chromosomes(changes):
    result = answer(sample("a.tsv", changes, bins=genome(width=100_000), reads=2000), *HG19)
    assert result.shows(changes), result
    assert list(result.calls["cell_fraction"]) == pytest.approx([c.cells for c in changes], abs=0.05), result


def test_an_inherited_loss_inside_a_mosaic():
    changes = [whole("chr8", 3, 0.3), Change("chr8", 60 * MB, 60_600_000, 0)]
    result = answer(sample("a.tsv", changes, bins=genome(width=100_000)), *HG19)
    assert list(result.calls["copy_number"]) == [3, 0], result
    assert list(result.calls["cell_fraction"]) == pytest.approx([0.3, 1], abs=0.03), result


def test_blurred_ends_and_repeats_make_no_mosaic():
    """A third of the loss's bins keep half of the reads that they should have lost."""
    loss = Change("chr22", 19 * MB, 22 * MB, 1)
    repeats = [Change("chr22", at * MB, (at + 0.25) * MB, 1, 0.5) for at in (19, 20.25, 20.5, 21.75)]
    result = answer(sample("a.tsv", [loss, *repeats]), *HG19)
    assert result.finds(loss) and (result.calls["cell_fraction"] == 1).all(), result


def test_the_limit_is_the_samples_own():
    """A share of 0.15 stands out among even chromosomes, but not among those that scatter by 3%."""
    change, bins = whole("chr12", 3, 0.15), genome()
    even = answer(sample("a.tsv", [change]), *HG19)
    assert has_fractions(even, [change], 0.03) and even.summary["lowest_cell_fraction"] < 0.15, even
    contig = bins["chrom"].factorize()[0]
    bias = np.where(inside(bins, "chr12"), 1, random("contigs").normal(1, 0.03, 24)[contig])
    uneven = answer(save(counts("b.tsv", [change], reads=1000 * bias), "b.tsv"), *HG19)
    assert uneven.calls.empty and uneven.summary["lowest_cell_fraction"] > 0.25, uneven


def test_real_genomes():
    """One has half a copy more of chr8. Others have long changes of a whole copy, or waves."""
    table = real("genomescreen_lowpass/counts_100kb.tsv.gz")
    cases = ["S12672", "S12466", "S21991", "S12462"]
    files = {
        name: save(table[["chrom", "start", "end"]].assign(reads=table[name]), f"{name}.tsv")
        for name in [*cases, *table.columns[-20:]]
    }
    options = panel([file for name, file in files.items() if name not in cases], *HG19)
    for name in cases:
        mosaics = answer(files[name], *HG19, *options).calls.query("cell_fraction < 1")
        assert list(mosaics["chrom"]) == ["chr8"] * (name == "S12672"), mosaics.to_string()


def test_a_junction_gives_a_mosaic_its_ends(tmp_path):
    loss = Event("chr1", 1_000_400, 3_000_700, 1)
    contigs = {"chr1": 5 * MB, "chr2": 3 * MB}
    made = simulate_sample(tmp_path, events=[loss], contigs=contigs, depth=8, purity=0.65)
    calls = answer(made.alignments, "--reference", made.reference).calls
    assert len(calls) == 1 and calls["pairs"][0] + calls["split_reads"][0] > 0, calls.to_string()
    assert near(calls["cell_fraction"][0], 0.65, 0.05) and near(calls["start"][0], loss.start, 300)


def test_arrays_understate_changes_that_all_cells_carry():
    table = (
        real("coriell/coriell.tsv.gz").query("Chromosome < 23").drop_duplicates(["Chromosome", "Position"])
    )
    probes = table.assign(
        chrom=table["Chromosome"], start=1000 * table["Position"], end=lambda t: t["start"] + 100
    )
    for name in ("Coriell.05296", "Coriell.13330"):
        ratios = save(probes[["chrom", "start", "end"]].assign(log2=table[name]), "a.tsv")
        calls = answer(ratios).calls.query("bins > 10")
        assert len(calls) == 2 and (calls["cell_fraction"] == 1).all(), calls.to_string()


@pytest.mark.parametrize(("cells", "gc"), [(0.65, 0.47), (1, 0.47), (0, 0.33)])
def test_change_that_fills_the_regions(cells, gc):
    """Their GC alone moves their depth by a third."""
    bins, loss = genome(), Change("chr5", 60 * MB, 90 * MB, 1, cells)
    bins["gc"] += np.where(inside(bins, *loss[:3]), gc, 0.4) - 0.41
    table = sample("a.tsv", [loss], bins=bins, reads=1000 * np.exp(5 * (bins["gc"].to_numpy() - 0.4)))
    result = answer(table, *HG19, "--regions", write_rows("b.bed", [loss[:3]]))
    assert result.shows([loss] if cells else []), result
    assert not cells or near(result.cell_fraction(loss), cells, 0.06), result
