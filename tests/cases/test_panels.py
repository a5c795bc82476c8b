"""Controls that would mislead a panel, and samples that do not belong with theirs."""

import numpy as np
import pandas as pd
import pytest

from cases.kit import (
    AS_NIPT,
    AS_TUMOR,
    HG19,
    HG38,
    MB,
    Change,
    answer,
    captured,
    captured_controls,
    cohort_slice,
    copies,
    copystep,
    counts,
    emptied,
    failed_for,
    gene_table,
    genome,
    inside,
    panel,
    pregnancies,
    pregnancy,
    random,
    read_table,
    real,
    run,
    sample,
    save,
    targets,
    whole,
    windows,
)
from copystep import api
from copystep.core.errors import DataError
from helpers import real_data

TRISOMY = [whole("chr21", 3)]
GENES = [(f"chr{1 + gene // 10}", (30 + gene % 10) * MB, 12) for gene in range(200)]
LOSS = [Change("chr5", 33 * MB, 33 * MB + 33_200, 0)]


def audited(controls, *options):
    """The arguments that use a panel, and the verdicts of its audit that are not ok."""
    arguments = panel(controls, *options, "--audit", "audit.tsv")
    verdicts = pd.read_csv("audit.tsv", sep="\t", index_col="sample")["verdict"]
    return arguments, verdicts[verdicts != "ok"].to_dict()


def refusal(controls, *options):
    return copystep("panel", *controls, *options, "-o", "refused.panel")


def people(number, changes=(), **options):
    """Tables by name. The first has the changes."""
    return {
        f"c{i}": counts(f"c{i}", changes * (i == 0), ["XX", "XY"][i % 2], **options) for i in range(number)
    }


def files(tables):
    return [save(table, f"{name}.tsv") for name, table in tables.items()]


@pytest.mark.parametrize("method", ["projection", "wisecondorx"])
def test_first_control_stops_after_chr20(method):
    controls = pregnancies()
    first = read_table(controls[0])
    save(first[~first["chrom"].isin(["chr21", "chr22", "chrX", "chrY"])], controls[0])
    options, doubted = audited(controls, *HG19, *AS_NIPT, "--method", method)
    assert doubted == {"c00": "incomplete"}
    result = answer(save(pregnancy("a.tsv", 0.08, changes=TRISOMY), "a.tsv"), *HG19, *AS_NIPT, *options)
    assert result.verdicts["21"] == "trisomy", result


def test_contigs_that_the_first_control_lacks_in_an_unnamed_genome():
    bins = genome("hg38", 500_000)
    controls, gain = people(4, bins=bins), [Change("chr18", 30 * MB, 50 * MB, 3)]
    controls["c0"] = controls["c0"][controls["c0"]["chrom"].isin(["chr1", "chr2", "chr3"])]
    options, doubted = audited(files(controls))
    assert doubted == {"c0": "incomplete"}
    result = run(sample("a.tsv", gain, bins=bins), *options)
    assert result.shows(gain), result


def test_absent_rows_are_empty_ones_and_order_changes_nothing():
    controls = people(5, reads=12)
    controls["c0"] = emptied(controls["c0"], inside(controls["c0"], "chr1", 0, 1 * MB))
    sparse = {name: table[table["reads"] > 0] for name, table in reversed(controls.items())}
    one, other = (api.panel(tables, genome="hg19", bin_size=500_000).panel for tables in (controls, sparse))
    on_autosomes = [~p.grid.frame["chrom"].isin(["X", "Y", "chrX", "chrY"]) for p in (one, other)]
    baselines = [p.arrays["baseline"][rows] for p, rows in zip((one, other), on_autosomes, strict=True)]
    np.testing.assert_array_equal(*baselines)


def test_the_depth_of_the_first_control_does_not_choose_the_bins():
    bins = genome(width=100_000).query("chrom == 'chr1'")
    thin, others = counts("thin", bins=bins, reads=3), people(4, bins=bins, reads=200)
    for name in ("a", "z"):
        built = api.panel({name: thin} | others, genome="hg19")
        assert built.panel.grid.frame["end"].iloc[0] == 100_000


def test_one_of_two_controls_cut_short_is_refused():
    controls = people(2)
    controls["c1"] = emptied(controls["c1"], inside(controls["c1"], "chr7", 100 * MB))
    assert refusal(files(controls), *HG19).refused(r"c1\.tsv.*no reads on (chr)?7:100000001")


def test_a_man_without_y_does_not_halve_it():
    controls = people(4)
    controls["c1"] = emptied(controls["c1"], inside(controls["c1"], "chrY", 10 * MB))
    result = run(sample("a.tsv", sex="XY"), *HG19, *panel(files(controls), *HG19))
    assert result.shows([]), result
    assert read_table(result.file("ratios.tsv.gz")).tail(50)["ratio"].mean() == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("number", [1, 2, 3])
def test_an_aneuploid_among_few_controls(number):
    controls = files(people(number, TRISOMY))
    if number < 3:
        assert refusal(controls, *HG19).refused(r"c0\.tsv.*aneuploid.*21")
    else:
        options, doubted = audited(controls, *HG19)
        assert doubted == {"c0": "large_variant"}
        assert run(sample("a.tsv", TRISOMY), *HG19, *options).shows(TRISOMY)


def test_a_trisomic_fetus_among_four_controls():
    controls = {f"c{i}": pregnancy(f"c{i}", 0.12, changes=[whole("chr18", 3)] * (i == 2)) for i in range(4)}
    options, doubted = audited(files(controls), *HG19, *AS_NIPT)
    assert doubted == {"c2": "large_variant"}
    case = save(pregnancy("a.tsv", 0.06, changes=[whole("chr18", 3)]), "a.tsv")
    assert answer(case, *HG19, *AS_NIPT, *options).verdicts["18"] == "trisomy"


def test_a_sample_among_many_controls_is_declined():
    bins = targets(GENES[:60])
    options = panel([*captured_controls(bins), captured("a.tsv", bins, LOSS)], *HG19)
    renamed = save(read_table("a.tsv"), "b.tsv")
    assert failed_for(run(renamed, *HG19, *options), "InPanel", "controls")


def other_kit(name, bins, lacking=True, changes=()):
    yields = random("other kit").lognormal(np.log(600), 0.3, len(bins))
    baited = (np.arange(len(bins)) // 12 % 20 != 7) | (not lacking)
    return sample(name, changes, bins=bins, reads=np.where(baited, yields, 2))


def test_sample_from_another_capture_kit():
    bins = targets(GENES)
    options = (*HG19, *panel(captured_controls(bins), *HG19))
    assert run(captured("a.tsv", bins, LOSS), *options).shows(LOSS)
    assert failed_for(run(other_kit("b.tsv", bins), *options), "UnlikePanel", "kit")

    # An older version of the same kit, which lacks some genes.
    older = emptied(read_table(captured("c.tsv", bins)), np.arange(len(bins)) // 12 % 25 == 3)
    assert failed_for(run(save(older, "c.tsv"), *options), "UnlikePanel", "kit")


def test_a_noisy_sample_or_tumor_of_the_same_kit_is_analysed():
    bins = targets(GENES)
    options = (*HG19, *panel(captured_controls(bins), *HG19))
    noise = random("degraded").lognormal(0, 0.12, len(bins))
    gains = [whole(f"chr{number}", 3) for number in range(1, 7)]
    for changes, purity, assay in ((LOSS, 1, ()), (gains, 0.5, AS_TUMOR)):
        table = read_table(captured("a.tsv", bins, changes, purity=purity))
        result = answer(save(table.assign(reads=(table["reads"] * noise).round()), "a.tsv"), *options, *assay)
        assert len(result.over(changes[0].chrom)), result


def test_real_samples_of_another_kit():
    """Three of them would have a false deletion of all of DMD."""
    table, groups = (
        real("genecnv_dmd/counts.tsv.gz"),
        real("genecnv_dmd/samples.tsv").groupby("group")["sample"],
    )

    def tables(group):
        return {
            name: table[["chrom", "start", "end"]].assign(reads=table[name])
            for name in groups.get_group(group)
        }

    def passed(group, built):
        ratios = [api.normalize(one, genome="hg19", panel=built) for one in tables(group).values()]
        return [api.call(api.segment(r), r, panel=built).summary["quality_control"]["passed"] for r in ratios]

    built = api.panel(tables("control"), genome="hg19")
    assert all(passed("volunteer", built)) and not any(passed("other_kit", built))


@pytest.mark.parametrize(("genes", "others", "lacking"), [(200, 6, True), (200, 20, False), (5, 20, False)])
def test_a_panel_of_two_kits_that_can_be_told_apart(genes, others, lacking):
    bins = targets(GENES[3::10][:genes] if genes < 20 else GENES)
    controls = captured_controls(bins) + [other_kit(f"k{i:02}.tsv", bins, lacking) for i in range(others)]
    options = (*HG19, *panel(controls, *HG19))
    assert run(captured("a.tsv", bins, LOSS), *options).shows(LOSS)
    result = run(other_kit("b.tsv", bins, lacking, LOSS), *options)
    assert failed_for(result, "UnlikePanel", "kit") if lacking else result.shows(LOSS), result


@pytest.mark.parametrize(("genes", "lacking"), [(200, True), (1, False)])
def test_a_panel_of_two_kits_that_cannot_serve_both(genes, lacking):
    bins = targets(GENES[:genes])
    controls = captured_controls(bins) + [other_kit(f"k{i:02}.tsv", bins, lacking) for i in range(20)]
    assert refusal(controls, *HG19).refused("k00.*kit|kit.*k00")


def gc_track():
    return (*HG38, "--gc", real_data("annotation/gc_hg38_10kb.wig.gz"))


@pytest.mark.parametrize(
    ("gene", "start", "end", "expected"),
    [("GSTM1", 109_687_814, 109_693_745, 1), ("LCE3C", 152_600_234, 152_601_086, 2)],
)
def test_a_common_deletion_in_real_genomes(gene, start, end, expected):
    """Most controls have one copy or none."""
    controls = cohort_slice(start - 5 * MB, start + 5 * MB)
    case, genes = controls.pop("NA12890"), gene_table(("chr1", start, end, gene))
    result = answer(case, *gc_track(), *genes, *panel(controls.values(), *gc_track()))
    assert result.genes.loc[gene, "copy_number"] == expected, result.genes.to_string()


@pytest.mark.parametrize("carried", [(5, 12, 13), (8, 12, 0), (9, 1, 0), (0, 14, 4), (0, 3, 0)])
def test_irgm_whatever_the_controls_carry(carried):
    """So many controls have 0, 1 and 2 copies."""
    table, truth = (
        real("kg_irgm/IRGM_counts.tsv.gz"),
        real("kg_irgm/IRGM_truth.tsv").groupby("copies")["sample"],
    )
    tables = {name: table[["chrom", "start", "end"]].assign(reads=table[name]) for name in table.columns[3:]}
    names = [name for number, many in enumerate(carried) for name in truth.get_group(number)[:many]]
    built = api.panel({name: tables[name] for name in names}, genome="hg19")
    for number in range(3):
        ratios = api.normalize(tables[truth.get_group(number).iloc[-1]], genome="hg19", panel=built)
        calls = api.call(api.segment(ratios), ratios, panel=built).calls.frame
        found = calls.query("start < 150_213_000 < end")["copy_number"]
        assert list(found) == [number] * (number < 2)


def test_short_homozygous_deletions_in_real_genomes():
    controls = cohort_slice(220 * MB, 240 * MB)
    table = read_table(controls.pop("NA12890"))
    losses = [Change("chr1", start, start + 3000, 0) for start in (230_001_000, 233_503_000)]
    case = save(table.assign(depth=table["depth"] * copies(table, losses) / 2), "a.tsv")
    result = answer(case, *gc_track(), *panel(controls.values(), *gc_track()))
    assert all(map(result.finds, losses)), result


def test_a_short_deletion_with_three_shallow_controls():
    bins = windows({"chr9": 6 * MB}, 500)
    loss = [Change("chr9", 3_001_000, 3_003_000, 0)]
    options = panel(files(people(3, bins=bins, reads=15)), *HG38)
    result = answer(sample("a.tsv", loss, bins=bins, reads=40), *HG38, *options)
    assert result.shows(loss), result


def damaged(table, rng):
    """The tables that take a control's place."""
    first, after = np.sort(rng.integers(0, len(table), 2))
    stretch = (table.index >= first) & (table.index < after)
    rows = stretch if rng.random() < 0.5 else rng.random(len(table)) < 10 ** rng.uniform(-3, -0.3)
    return [
        [table[~rows]],
        [emptied(table, rows)],
        [table[: first + 1]],
        [pd.concat([table, table[rows]])],
        [table, table],
        [table, table[: first + 1]],
    ][rng.integers(6)]


@pytest.mark.parametrize("seed", range(24))
def test_one_control_damaged_at_random(seed):
    rng = np.random.default_rng(seed)
    number, assay = rng.choice([2, 3, 6, 12]), ["germline", "nipt", "germline"][seed % 3]
    chrom = f"chr{rng.choice([13, 18])}"
    if assay == "nipt":
        change = whole(chrom, 3)
        tables = [pregnancy(f"c{i}", 0.06 + 0.005 * i, ["XX", "XY"][i % 2]) for i in range(max(number, 8))]
        case = pregnancy("a", 0.1, changes=[change])
    else:
        bins, change = genome(width=MB) if seed % 3 else targets(GENES), Change(chrom, 30 * MB, 40 * MB, 1)
        yields = random("yields").lognormal(np.log(600), 0.2, len(bins))
        tables = list(people(number, bins=bins, reads=yields).values())
        case = counts("a", [change], bins=bins, reads=yields)
    victim = rng.integers(len(tables))
    tables[victim : victim + 1] = [table.copy() for table in damaged(tables[victim], rng)]
    try:
        built = api.panel(tables, genome="hg19", assay=assay)
    except DataError as error:
        assert f"sample{victim + 1}" in str(error)
        return
    ratios = api.normalize(case, genome="hg19", panel=built)
    called = api.call(api.segment(ratios), ratios, panel=built, assay=assay)
    calls = called.calls.frame.query("quality >= 20 or bins > 3")
    found = {(f"chr{call.chrom}".replace("chrchr", "chr"), call.copy_number) for call in calls.itertuples()}
    assert found == ({(chrom, change.copies)} if called.summary["quality_control"]["passed"] else set())


def test_an_erratic_bait_is_not_a_common_deletion():
    table = real("convading_cardio/depth.tsv.gz")
    names = sorted(table.columns[4:])
    files = [
        save(table[["chrom", "start", "end"]].assign(depth=table[name]), f"{name}.tsv") for name in names
    ]
    # Its depth runs from 0.4 to 1.5 of the usual, with no distinct levels.
    lowest = (
        table.loc[table["start"] == 75_802_821, names[25:]].iloc[0] / table[names[25:]].median()
    ).idxmin()
    result = answer(f"{lowest}.tsv", *HG19, *panel(files[:25], *HG19))
    assert result.over("10", 75_802_821, 75_802_932).empty, result


def test_a_short_region_takes_the_fading_of_its_waves_from_the_panel():
    """In these shallow genomes, waves carried on from the narrowest widths would hide the loss."""
    table, truth = (
        real("kg_irgm/IRGM_counts.tsv.gz"),
        real("kg_irgm/IRGM_truth.tsv").groupby("copies")["sample"],
    )
    tables = {name: table[["chrom", "start", "end"]].assign(reads=table[name]) for name in table.columns[3:]}
    built = api.panel({name: tables[name] for name in truth.get_group(2)[::3][:30]}, genome="hg19")
    for name in ("NA18745", "NA18853"):
        ratios = api.normalize(tables[name], genome="hg19", panel=built)
        calls = api.call(api.segment(ratios), ratios, panel=built).calls.frame
        assert list(calls.query("start < 150_213_000 < end")["copy_number"]) == [1]
