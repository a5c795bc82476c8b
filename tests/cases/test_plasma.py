"""Tumor DNA that no segment shows, and the limit where there is none."""

from pathlib import Path

import numpy as np
import pytest

from cases.kit import (
    MB,
    TUMOR,
    Change,
    answer,
    copystep,
    counts,
    gene_table,
    genome,
    panel,
    random,
    run,
    save,
    whole,
    write_rows,
)
from copystep.simulate.counts import smooth_noise
from helpers import header, rows, text_of

BINS = genome(width=MB)
TUMOR_ASSAY = ("--assay", "tumor", "--genome", "hg19")
# A bias of whole chromosomes that no bin's GC explains, and of which each library has its own amount.
LEAN = BINS["chrom"].map({"chr4": -1, "chr13": -1, "chr16": 1, "chr17": 1, "chr19": 2, "chr22": 2}).fillna(0)
OTHER = [whole("chr2", 3), whole("chr4", 1), whole("chr6", 3), whole("chr12", 3), whole("chr18", 1)]


def plasma(name, changes=(), purity=0.0, lean=0.0):
    table = counts(name, changes, purity=purity, bins=BINS, reads=1000)
    return save(table.assign(reads=(table["reads"] * (1 + lean * LEAN)).round().astype(int)), name)


def laboratory(*options, controls=16, lean=0.0):
    leans = random("leans").normal(0, lean, controls)
    files = [plasma(f"c{i}.tsv", lean=own) for i, own in enumerate(leans)]
    return (*TUMOR_ASSAY, *panel(files, "--genome", "hg19", *options))


def holds(result, fraction):
    low, high = result.summary["purity_interval"]
    return low <= fraction <= high


def biopsy():
    return ("--tumor-profile", answer(plasma("biopsy.tsv", TUMOR, 0.6), *TUMOR_ASSAY).file("copy_number.tsv"))


@pytest.mark.parametrize("options", [(), ("--method", "wisecondorx"), ("--assay", "nipt")], ids=" ".join)
def test_a_faint_tumor_is_found_with_any_panel_and_gets_no_copy_numbers(options):
    lab = laboratory(*options)
    result = answer(plasma("faint.tsv", TUMOR, 0.025), *lab)
    assert result.summary["purity"] == pytest.approx(0.025, abs=0.01) and holds(result, 0.025), result
    assert result.summary["too_faint_for_copies"] and result.summary["fraction_altered"] is None
    assert rows(result.file("copy_number.tsv"))["copy_number"].isna().all()
    assert result.calls["copy_number"].isin([1, 3]).all() and (result.calls["cell_fraction"] < 0.1).all()

    healthy = answer(plasma("healthy.tsv"), *lab).summary
    assert healthy["purity"] is None and healthy["purity_interval"][0] == 0
    assert 0.005 < healthy["purity_interval"][1] < 0.025


def test_what_the_controls_do_is_no_tumor():
    """The same sample stands out against a laboratory that has no such bias."""
    sample = plasma("leaning.tsv", lean=0.012)
    assert answer(sample, *laboratory()).summary["purity"]
    lab = laboratory(lean=0.008)
    assert answer(sample, *lab).summary["purity"] is None
    assert answer(plasma("both.tsv", TUMOR, 0.03, lean=0.012), *lab).summary["purity"]


def test_a_library_with_waves_that_the_controls_lack_is_no_tumor():
    table, rng = counts("wavy.tsv", bins=BINS), random("waves")
    place = np.arange(len(table))
    waves = sum(smooth_noise(place, length, rng) for length in (3, 6, 12)) * 0.011
    sample = save(table.assign(reads=(table["reads"] * (1 + waves)).round().astype(int)), "wavy.tsv")
    assert answer(sample, *laboratory()).summary["purity"] is None


def test_inherited_variants_and_one_odd_chromosome_are_no_tumor():
    inherited = [Change(f"chr{n}", 60 * MB, 62 * MB, 1 + n % 2 * 2) for n in range(2, 6)]
    inherited += [Change("chr9", 80 * MB, 92 * MB, 1), Change("chr11", 70 * MB, 80 * MB, 3)]
    sample = plasma("carrier.tsv", [*inherited, whole("chr21", 3, cells=0.08)], purity=1)
    assert answer(sample, *laboratory()).summary["purity"] is None


@pytest.mark.parametrize("controls", [0, 1, 2])
def test_few_controls_give_a_limit_that_holds(controls):
    lab = laboratory(controls=controls) if controls else TUMOR_ASSAY
    assert answer(plasma("healthy.tsv"), *lab).summary["purity"] is None
    assert holds(answer(plasma("faint.tsv", TUMOR, 0.015), *lab), 0.015)


def test_a_tenth_of_tumor_has_its_fraction_and_copy_numbers():
    result = answer(plasma("tenth.tsv", TUMOR, 0.1), *laboratory())
    assert result.summary["purity"] == pytest.approx(0.1, abs=0.01) and result.shows(TUMOR), result


def test_a_known_tumor_is_followed_down_and_another_is_not_taken_for_it():
    lab = (*laboratory(), *biopsy())
    for fraction in (0.3, 0.012):
        result = answer(plasma(f"at{fraction}.tsv", TUMOR, fraction), *lab)
        assert result.summary["purity"] == pytest.approx(fraction, abs=0.006), result
        assert result.shows(TUMOR) if fraction > 0.1 else result.calls.empty
    healthy = answer(plasma("healthy.tsv"), *lab).summary
    assert healthy["purity"] is None and healthy["purity_interval"][1] < 0.008
    other = answer(plasma("other.tsv", [*OTHER, TUMOR[1]], 0.15), *lab)
    assert other.summary["purity"] is None and "changes that the profile lacks" in other.message
    assert len(other.over("chr2"))


def test_a_known_tumor_with_one_change_is_found_when_it_is_plentiful():
    listed = [("chr3", 0, 60 * MB, 1), ("chr3", 60 * MB, 198 * MB, 2), ("chr4", 0, 190 * MB, 2)]
    profile = write_rows("profile.tsv", listed, "chrom\tstart\tend\tcopy_number\n")
    result = answer(plasma("rich.tsv", [Change(*listed[0])], 0.5), *TUMOR_ASSAY, "--tumor-profile", profile)
    assert result.summary["purity"] == pytest.approx(0.5, abs=0.03), result


def test_a_plain_profile_serves_as_ours_does_even_without_a_panel():
    sample, ours = plasma("faint.tsv", TUMOR, 0.02), biopsy()
    table = rows(ours[1])[["chrom", "start", "end", "copy_number"]]
    assert header(ours[1])["kind"] == "copy_number"
    whole_genome = save(table.assign(chrom=table["chrom"].str[3:]), "plain.tsv")
    only_changes = write_rows(
        "changes.tsv", [change[:4] for change in TUMOR], "chrom\tstart\tend\tcopy_number\n"
    )
    found = [
        answer(sample, *TUMOR_ASSAY, "--tumor-profile", profile).summary["purity"]
        for profile in (ours[1], whole_genome, only_changes)
    ]
    assert np.allclose(found, 0.02, atol=0.006) and abs(found[0] - found[1]) < 0.001


@pytest.mark.parametrize(
    ("copies", "options", "cause"),
    [
        ((2, 2), TUMOR_ASSAY, "no long stretches of different"),
        (("NA", "NA"), TUMOR_ASSAY, "no copy number on an autosome"),
        ((-0.4, 0.3), TUMOR_ASSAY, "not log ratios"),
        ((0.8, 1.2), TUMOR_ASSAY, "as ratios are"),
        ((1, 3), (), "needs --assay tumor"),
        ((1, 3), (*TUMOR_ASSAY, "--purity", 0.1), "leave out --purity"),
    ],
)
def test_a_profile_that_cannot_serve_is_refused(copies, options, cause):
    listed = [(chrom, 0, 190 * MB, number) for chrom, number in zip(("chr1", "chr2"), copies, strict=True)]
    profile = write_rows("profile.tsv", listed, "chrom\tstart\tend\tcopy_number\n")
    assert run(plasma("sample.tsv"), "--tumor-profile", profile, *options).refused(cause)


def test_a_plain_profile_of_another_build_is_refused():
    listed = [whole(f"chr{n}", 2 + n % 2, build="hg38")[:4] for n in range(1, 23)]
    profile = write_rows("profile.tsv", listed, "chrom\tstart\tend\tcopy_number\n")
    assert run(plasma("sample.tsv"), "--tumor-profile", profile, *TUMOR_ASSAY).refused("build")


def test_a_panel_of_the_first_release_gives_a_test_and_a_limit():
    stored = Path(__file__).parents[1] / "formats/1/panels"
    without_his_loss = ("--exclude", write_rows("loss.bed", [("5", 9 * MB, 61 * MB)]))
    summary = answer(
        stored / "man.counts.tsv.gz",
        "--assay",
        "tumor",
        "--panel",
        stored / "projection.panel",
        *without_his_loss,
    ).summary
    assert summary["tumor_test"]["controls"] == 10 and summary["purity"] is None
    assert 0 < summary["purity_interval"][1] < 0.1


def test_the_report_states_the_limit():
    done = copystep("run", plasma("healthy.tsv"), *laboratory(), "--outdir", "out")
    assert done.status == 0 and "would be under 1." in text_of(Path("out/healthy.report.html"))


def test_a_profile_is_neither_matched_by_one_clone_nor_forced_on_a_tumor_that_moved_on():
    lab = (*laboratory(), *biopsy())
    assert answer(plasma("clone.tsv", [whole("chr7", 3)], 0.06), *lab).summary["purity"] is None
    changes = [*TUMOR[:4], *OTHER]
    assert (result := answer(plasma("relapse.tsv", changes, 0.6), *lab)).fits(0.6, changes), result


def test_a_faint_tumor_gives_no_genes_copies_and_a_failed_sample_no_limit():
    lab = laboratory()
    genes = gene_table(("chr3", 10 * MB, 12 * MB, "VHL"))
    assert answer(plasma("faint.tsv", TUMOR, 0.03), *lab, *genes).genes["copy_number"].isna().all()
    holed = run(plasma("holed.tsv", [Change("chr5", 60 * MB, 78 * MB, 0)], 1), *lab)
    assert holed.declined("") and holed.summary["purity_interval"] is None, holed
