"""A sample or control that is incomplete, or is not what it is given as."""

import numpy as np
import pytest

from cases.kit import (
    AS_NIPT,
    AS_TUMOR,
    HG19,
    MB,
    TUMOR,
    answer,
    captured,
    captured_controls,
    copystep,
    counts,
    emptied,
    exons,
    failed_for,
    genome,
    inside,
    panel,
    pregnancies,
    pregnancy,
    random,
    read_table,
    run,
    sample,
    save,
    targets,
    whole,
    write_rows,
)

TRISOMY = [whole("chr21", 3)]


@pytest.mark.parametrize("absent", ["chr21", "chr13"])
def test_plasma_with_no_rows_for_a_chromosome(absent):
    options = (*HG19, *AS_NIPT, *panel(pregnancies(), *HG19, *AS_NIPT))
    table = pregnancy("a.tsv", 0.08, changes=TRISOMY)
    result = run(save(table[table["chrom"] != absent], "b.tsv"), *options)
    assert failed_for(result, "MissingData", absent) and set(result.verdicts.values()) == {"no result"}


@pytest.mark.parametrize("damage", [emptied, lambda table, where: table[~where]])
@pytest.mark.parametrize("role", ["sample", "control", "alone"])
def test_part_of_a_chromosome_is_empty_or_absent(role, damage):
    tables = {"sample": counts("a.tsv", TUMOR, purity=0.6), "control": counts("b.tsv")}
    damaged = "control" if role == "control" else "sample"
    tables[damaged] = damage(tables[damaged], inside(tables[damaged], "chr4", 95 * MB))
    control = () if role == "alone" else ("--control", save(tables["control"], "b.tsv"))
    result = run(save(tables["sample"], "a.tsv"), *HG19, *AS_TUMOR, *control)
    assert failed_for(result, "MissingData", "chr4:9[45],"), result


@pytest.mark.parametrize("last", ["chr3", "chr20"])
def test_table_that_stops_after_a_chromosome(last):
    table = counts("a.tsv", TRISOMY)
    short = save(table[: np.flatnonzero(table["chrom"] == last)[-1] + 1], "a.tsv")
    assert failed_for(run(short, *HG19), "MissingData", f"on {int(last[3:]) + 1}, ")
    assert failed_for(run(short, "--control", sample("b.tsv")), "MissingData", f"on chr{int(last[3:]) + 1}")


def test_rows_left_out_on_request_are_no_fault():
    table = sample("a.tsv", TRISOMY)
    some = write_rows("some.bed", [whole(f"chr{number}", 2)[:3] for number in (1, 2, 21)])
    assert answer(table, *HG19, "--regions", some).shows(TRISOMY)
    assert answer(table, *HG19, "--exclude", write_rows("most.bed", [whole("chr4", 2)[:3]])).shows(TRISOMY)


def test_table_cut_short_lacks_only_what_was_asked_for():
    table = counts("a.tsv", TRISOMY, bins=genome(width=MB))
    short = save(table[: np.flatnonzero(table["chrom"] == "chr21")[-1] + 1], "a.tsv")
    first = write_rows("first.bed", [("chr1", 0, 30 * MB)])
    last = write_rows("last.bed", [("chr1", 0, 30 * MB), whole("chr22", 2)[:3]])
    both = write_rows("both.bed", [whole(name, 2)[:3] for name in ("chr21", "chr22")])
    for options in (("--exclude", first), ("--regions", both)):
        result = run(short, *HG19, *options)
        assert failed_for(result, "MissingData", "") and "stretches of 22" in result.message, result
    assert answer(short, *HG19, "--exclude", last).shows(TRISOMY)


def test_panel_of_controls_that_were_counted_on_regions():
    most = write_rows("most.bed", [whole(f"chr{number}", 2)[:3] for number in (*range(1, 19), 21)])
    for name in ("c1", "c2", "c3"):
        assert copystep("count", sample(name), *HG19, "--regions", most, "-o", f"{name}.tsv").status == 0
    assert answer(sample("a.tsv", TRISOMY), *HG19, *panel(["c1.tsv", "c2.tsv", "c3.tsv"])).shows(TRISOMY)


def test_exome_cut_short():
    bins = targets([(f"chr{1 + gene // 2}", (30 + gene) * MB, 25) for gene in range(30)])
    whole_file, control = captured("a.tsv", bins), captured("b.tsv", bins)
    assert answer(whole_file, *HG19, "--control", control).shows([])
    save(read_table(whole_file)[:-75], "c.tsv")
    assert failed_for(run("c.tsv", *HG19, "--control", control), "MissingData", "chr14.*chr15")


@pytest.mark.parametrize("kept", [1, 0.5])
def test_tumor_as_its_own_control(kept):
    table = counts("a.tsv", TUMOR, purity=0.6)
    part = table.assign(reads=random("part").binomial(table["reads"], kept))
    result = run(save(table, "a.tsv"), *HG19, *AS_TUMOR, "--control", save(part, "b.tsv"))
    assert failed_for(result, "SameLibrary", "own reads"), result


@pytest.mark.parametrize(
    ("in_sample", "in_control", "purity"),
    [([], TUMOR, 0.6), ([], TUMOR, 0.25), (TUMOR, TUMOR, 0.6), ([], TRISOMY, 1)],
    ids=["swapped", "swapped and faint", "two libraries of the tumor", "trisomic control"],
)
def test_aneuploid_control(in_sample, in_control, purity):
    case, control = sample("a.tsv", in_sample, purity=purity), sample("b.tsv", in_control, purity=purity)
    assert failed_for(run(case, *HG19, *AS_TUMOR, "--control", control), "AneuploidControl", "swapped")


def test_exomes_swapped():
    bins = targets([(f"chr{1 + gene % 20}", (3 + gene // 20) * MB, 15) for gene in range(1000)])
    bins = bins.sort_values(["chrom", "start"], ignore_index=True)
    tumor, normal = captured("a.tsv", bins, TUMOR, purity=0.7), captured("b.tsv", bins)
    answer(tumor, *HG19, *AS_TUMOR, "--control", normal)
    assert failed_for(run(normal, *HG19, *AS_TUMOR, "--control", tumor), "AneuploidControl", "swapped")


def test_tumor_of_a_patient_with_trisomy_21():
    tumor, normal = counts("a.tsv", TUMOR, purity=0.6), counts("b.tsv", TRISOMY)
    tumor["reads"] = np.where(tumor["chrom"] == "chr21", counts("c.tsv", TRISOMY)["reads"], tumor["reads"])
    result = answer(save(tumor, "a.tsv"), *HG19, *AS_TUMOR, "--control", save(normal, "b.tsv"))
    assert result.fits(0.6, TUMOR), result


@pytest.mark.parametrize(("reads", "width"), [(1000, MB), (5000, 250_000)])
def test_genome_of_too_few_reads(reads, width):
    bins = genome(width=width)
    assert answer(sample("a.tsv", TRISOMY, bins=bins, reads=100_000 / len(bins)), *HG19).shows(TRISOMY)
    result = run(sample("b.tsv", TRISOMY, bins=bins, reads=reads / len(bins)), *HG19)
    assert failed_for(result, "TooFewReads", "too few reads"), result


def test_two_gene_panel():
    bins = targets([("chr13", 32 * MB, 40), ("chr17", 41 * MB, 34)])
    options = (*HG19, *panel(captured_controls(bins), *HG19))
    smaller = [exons(bins, "chr17", 1, 34, 1)]
    assert (result := run(captured("a.tsv", bins, smaller), *options)).shows(smaller), result
    for copies in (1, 3):
        result = run(captured("b.tsv", bins, [exons(bins, "chr13", 1, 40, copies)]), *options)
        assert failed_for(result, "NoBaseline", "two copies"), result
