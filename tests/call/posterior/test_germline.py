"""The default method on planted germline truth."""

import numpy as np
import pytest

from chain import analyse, copy_numbers, covering
from copystep.core.genome.builds import HG38
from copystep.simulate.alignments import simulate_sample
from copystep.simulate.counts import simulate_counts
from copystep.simulate.genomes import Event
from helpers import rows, save, text_of

CONTIGS = {"a": 20_000_000, "b": 12_000_000}
HUMAN = {name: facts[0] for name, facts in HG38.chromosomes.items()}
X, Y = HUMAN["X"], HUMAN["Y"]
NO_Y = Event("Y", 0, Y, 0)
PAR1_END, PAR2_START = HG38.pseudoautosomal["X"][0][1], HG38.pseudoautosomal["X"][1][0]
ONE_X, ONE_Y = Event("X", PAR1_END, PAR2_START, 1), Event("Y", 0, Y, 1)


def human(events, **options):
    return simulate_counts(HUMAN, events, bin_size=100_000, fragments=1000, **options)


@pytest.mark.parametrize(("fragments", "waves", "gc_waves"), [(6, 0, 0), (100, 0.02, 0.05), (100, 0.1, 0.15)])
def test_a_clean_sample_has_no_calls_and_no_purity(tmp_path, fragments, waves, gc_waves):
    counts = simulate_counts(CONTIGS, fragments=fragments, waves=waves, gc_waves=gc_waves)
    for assay in ("germline", "tumor"):
        calls, summary = analyse(tmp_path, counts, assay=assay)
        assert calls.empty
        assert summary["purity"] is None


def test_one_run_finds_every_size_as_one_call(tmp_path):
    events = [
        Event("a", 1_000_000, 1_002_000, 0),
        Event("a", 2_000_000, 2_010_000, 1),
        Event("a", 3_000_000, 3_100_000, 3),
        Event("a", 3_200_000, 3_300_000, 1),
        Event("a", 5_000_000, 5_020_000, 30),
        Event("a", 8_000_000, 11_000_000, 4),
        Event("c", 0, 4_000_000, 3),
    ]
    calls, _ = analyse(tmp_path, simulate_counts(CONTIGS | {"c": 4_000_000}, events, fragments=100))
    assert copy_numbers(calls, events) == [0, 1, 3, 1, pytest.approx(30, abs=1), 4, 3]
    assert len(calls) == len(events)
    for event, call in zip(events, calls.itertuples(), strict=True):
        assert call.start_low <= event.start <= call.start_high
        assert call.end_low <= event.end <= call.end_high


def test_a_nested_event_does_not_split_a_long_one(tmp_path):
    events = [Event("a", 4_000_000, 9_000_000, 3), Event("a", 6_000_000, 6_020_000, 0)]
    calls, _ = analyse(tmp_path, simulate_counts(CONTIGS, events, fragments=100))
    assert list(calls["copy_number"]) == [3, 1]
    assert len(covering(calls, "a", 4_000_000, 9_000_000)) == 1


@pytest.mark.parametrize("junction", [True, False])
def test_a_short_homozygous_deletion_is_found_at_30x(tmp_path, junction):
    event = Event("chr1", 200_250, 201_750, 0, junction)
    sample = simulate_sample(tmp_path, events=[event], depth=30, contigs={"chr1": 400_000})
    calls, _ = analyse(tmp_path, sample.alignments, reference=sample.reference)
    assert copy_numbers(calls, [event]) == [0]
    assert len(calls) == 1
    if junction:
        assert (calls["start"][0], calls["end"][0]) == (event.start, event.end)
        assert calls["split_reads"][0] > 0


def test_a_junction_that_depth_denies_is_not_called(tmp_path):
    contigs, event = {"chr1": 400_000}, Event("chr1", 100_000, 120_000, 1)
    carrier = simulate_sample(tmp_path / "carrier", events=[event], contigs=contigs, depth=20)
    calls, _ = analyse(tmp_path / "carrier", carrier.alignments, reference=carrier.reference)
    assert calls["pairs"][0] > 2
    flat = simulate_counts(contigs, fragments=60)
    calls, _ = analyse(tmp_path / "flat", flat, junctions=tmp_path / "carrier/S.junctions.tsv.gz")
    assert calls.empty


@pytest.mark.parametrize(
    ("events", "sex", "expected"),
    [
        ([NO_Y], "female", {}),
        ([ONE_X, ONE_Y], "male", {}),
        ([Event("X", 0, X, 1), NO_Y], "female", {"X": 1}),
        ([ONE_Y], "male", {"X": 2}),
        ([ONE_X], "male", {"Y": 2}),
        ([NO_Y, Event("21", 0, HUMAN["21"], 3)], "female", {"21": 3}),
    ],
    ids=["XX", "XY", "X0", "XXY", "XYY", "trisomy"],
)
def test_sex_chromosomes_have_their_own_baseline(tmp_path, events, sex, expected):
    calls, summary = analyse(tmp_path, human(events), genome="hg38")
    assert summary["sex"] == sex
    assert summary["sex_confidence"] > 0.9 or "X" in expected
    assert list(zip(calls["chrom"], calls["copy_number"], strict=True)) == list(expected.items())


def test_the_user_can_set_the_sex(tmp_path):
    calls, summary = analyse(tmp_path, human([ONE_X, NO_Y]), genome="hg38", sex="male")
    assert summary["sex"] == "male"
    assert list(zip(calls["chrom"], calls["copy_number"], strict=True)) == [("Y", 0)]


def test_a_male_control_leaves_a_male_x_normal(tmp_path):
    control = save(human([ONE_X, ONE_Y], seed=2), tmp_path / "control.tsv")
    calls, summary = analyse(tmp_path, human([ONE_X, ONE_Y]), genome="hg38", control=control)
    assert (len(calls), summary["sex"]) == (0, "male")


def test_a_mosaic_trisomy_has_its_cell_fraction(tmp_path):
    counts = human([Event("8", 0, HUMAN["8"], 3)], purity=0.4).query("chrom != 'Y'")
    calls, _ = analyse(tmp_path, counts, genome="hg38")
    assert list(calls["copy_number"]) == [3]
    assert calls["cell_fraction"][0] == pytest.approx(0.4, abs=0.05)


def test_other_ploidies(tmp_path):
    # Half of two copies' depth is two of a tetraploid's four.
    event = Event("a", 3_000_000, 3_200_000, 1)
    calls, _ = analyse(tmp_path, simulate_counts(CONTIGS, [event]), ploidy=4)
    assert list(zip(calls["copy_number"], calls["normal_copy_number"], strict=True)) == [(2, 4)]


def test_unmappable_sequence_is_not_a_deletion(tmp_path):
    counts = simulate_counts(CONTIGS).assign(ambiguous=0, mapq=60.0)
    counts.loc[3000:3100, ["ambiguous", "reads", "mapq"]] = 20, 0, 0
    counts.loc[5000:5100, ["reads", "gc"]] = 0, np.nan
    calls, summary = analyse(tmp_path, counts)
    assert calls.empty
    assert set(summary["bins"]["masked"]) == {"gap", "low_mappability"}
    assert set(rows(tmp_path / "S.ratios.tsv.gz")["mask"][3001:3100]) == {"low_mappability"}


def test_without_a_reference_a_human_gap_is_not_passed_as_a_deletion(tmp_path):
    counts = human([NO_Y, Event("3", 20_000_000, 23_000_000, 0)]).drop(columns="gc")
    calls, _ = analyse(tmp_path, counts, genome="hg38")
    assert calls.empty
    assert "\tPossibleGap\t" in text_of(tmp_path / "S.calls.vcf.gz")


def test_the_smallest_detectable_size_is_where_half_are_found(tmp_path):
    size = analyse(tmp_path, simulate_counts(CONTIGS, fragments=8))[1]["smallest_detectable_bp"]
    for factor, lowest, highest in ((0.3, 0, 0.25), (2.5, 0.9, 1)):
        starts = range(500_000, 19_000_000, 900_000)
        events = [
            Event("a", start, start + int(size * factor), 1 + 2 * (i % 2)) for i, start in enumerate(starts)
        ]
        calls, _ = analyse(tmp_path, simulate_counts(CONTIGS, events, fragments=8))
        assert lowest <= np.mean([number is not None for number in copy_numbers(calls, events)]) <= highest


@pytest.mark.parametrize(
    ("events", "region", "expected"),
    [
        ([NO_Y, Event("21", 0, HUMAN["21"], 3)], f"21\t0\t{HUMAN['21']}", [3]),
        ([NO_Y, Event("5", 10_000_000, 30_000_000, 1)], "5\t10000000\t40000000", [1]),
        ([ONE_X, ONE_Y], "X\t70000000\t90000000", []),
    ],
    ids=["trisomy", "mostly deleted", "male X"],
)
def test_regions_keep_the_whole_samples_baseline(tmp_path, events, region, expected):
    (tmp_path / "regions.bed").write_text(region + "\n")
    calls, _ = analyse(tmp_path, human(events), genome="hg38", regions=tmp_path / "regions.bed")
    assert list(calls["copy_number"]) == expected


def test_regions_of_alignments_keep_it_too(tmp_path):
    event = Event("chr2", 100_000, 200_000, 1)
    sample = simulate_sample(tmp_path, events=[event], depth=8)
    (tmp_path / "regions.bed").write_text("chr2\t100000\t230000\n")
    calls, _ = analyse(tmp_path, sample.alignments, regions=tmp_path / "regions.bed")
    assert (len(calls), copy_numbers(calls, [event])) == (1, [1])
    assert set(rows(tmp_path / "S.counts.tsv.gz")["chrom"]) == {"chr2"}


def probes(events, **options):
    counts = human(events, gc_waves=0, **options).iloc[::4]
    log2 = np.log2(counts["reads"] / 1000) + 0.5 * np.square((counts["gc"] - 0.45) / 0.2) / np.log(2)
    return counts[["chrom", "start"]].assign(end=counts["start"] + 60, log2=log2).query("log2 > -1.5")


@pytest.mark.parametrize("sex", ["male", "female"])
def test_an_array_against_its_own_sex(tmp_path, sex):
    array = probes([Event("8", 0, HUMAN["8"], 3)], purity=0.45)
    calls, summary = analyse(tmp_path, array, genome="hg38", sex=sex)
    assert list(calls["chrom"]) == ["8"]
    assert calls["cell_fraction"][0] == pytest.approx(0.45, abs=0.06)
    assert summary["smallest_detectable_bp"] > 300_000


def test_a_female_control_does_not_make_a_lost_x_male(tmp_path):
    control = save(human([NO_Y], seed=2), tmp_path / "control.tsv")
    calls, summary = analyse(tmp_path, human([Event("X", 0, X, 1), NO_Y]), genome="hg38", control=control)
    assert (summary["sex"], list(calls["chrom"])) == ("female", ["X"])


def test_a_shallow_control_does_not_bias_a_male_x(tmp_path):
    contigs, one_x = {"1": 30_000_000, "X": 20_000_000}, [Event("X", 0, 20_000_000, 1)]
    control = save(simulate_counts(contigs, one_x, fragments=4, seed=2), tmp_path / "control.tsv")
    _, summary = analyse(tmp_path, simulate_counts(contigs, one_x, fragments=4), control=control)
    assert summary["sex_chromosome_copies"]["X"] == pytest.approx(1, abs=0.03)


def test_counts_that_stop_part_way_fail(tmp_path):
    counts = human([NO_Y])
    counts.loc[counts.query("chrom == '17' and start == 41e6").index[0] :, "reads"] = 0
    calls, summary = analyse(tmp_path, counts, genome="hg38")
    assert calls.empty
    assert "no reads on 17:41,000,001-83,257,441, 18, 19" in summary["quality_control"]["reasons"][0]
