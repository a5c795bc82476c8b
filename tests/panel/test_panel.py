import zipfile

import numpy as np
import pandas as pd
import pytest

from copystep.core.errors import CopystepError
from copystep.core.panels.file import read_panel
from copystep.core.panels.haar import Haar
from helpers import copystep, refusal, rows, save
from panel.simulated import Laboratory, Result, exons, tiles

EVENTS = [("2", 10e6, 13e6, 0), ("5", 100e6, 110e6, 1.5), ("8", 80e6, 85e6, 0.5)]
FOUND = [("2", 10e6, 13e6, 0), ("5", 100e6, 110e6, 3), ("8", 80e6, 85e6, 1)]


@pytest.mark.parametrize("count", [1, 2, 3, 10])
def test_any_number_of_controls_finds_the_planted_events(lab, adults, count):
    result = Result(lab.sample("case", EVENTS), lab.build(adults[:count])[0])
    assert result.listed("chrom", "start", "end", "copy_number") == FOUND


@pytest.mark.parametrize("controls", [slice(0, None, 2), slice(1, None, 2), slice(None)])
@pytest.mark.parametrize("sex", ["female", "male"])
def test_sex_chromosomes_are_normal_whatever_the_controls_sex(lab, adults, controls, sex):
    panel, audit = lab.build(adults[controls])
    assert list(audit["sex"]) == (["female", "male"] * 7)[controls]
    result = Result(lab.sample(sex, male=sex == "male"), panel)
    assert result.summary["sex"] == sex and result.calls.empty
    assert result.ratios.query("chrom == 'X'")["ratio"].mean() == pytest.approx(
        1 - (sex == "male") / 2, abs=0.02
    )


def test_shared_biases_go_without_gc_content(lab):
    controls = [lab.sample(f"nogc{i}", gc=False) for i in range(20)]
    ratios = Result(lab.sample("nogc", gc=False), lab.build(controls)[0]).ratios.query("chrom != 'Y'")
    assert ((ratios["ratio"] - 1) * np.sqrt(ratios["expected"])).std() < 1.2  # 1 is counting noise alone


def test_aberrations_do_not_leak_into_the_projection(lab, adult_panel):
    gains = [(chrom, 0, 1e9, 1.25) for chrom in ("1", "7", "19")] + [("3", 0, 60e6, 0.75)]
    with_gains, plain = (Result(lab.sample("tumor", events), adult_panel).ratios for events in (gains, []))
    for *place, ratio in [*gains, ("4", 0, 1e9, 1)]:
        inside = lab.where(*place)
        assert with_gains["ratio"][inside].mean() / plain["ratio"][inside].mean() == pytest.approx(
            ratio, abs=0.01
        )


def test_the_audit_names_unsafe_controls_and_leaves_them_out(lab, adults):
    unsafe = [
        lab.sample("noisy", noise=0.1),
        lab.sample("carrier", [("13", 0, 1e9, 1.5)]),
        lab.sample("empty", reads=50),
    ]
    panel, audit = lab.build(adults + unsafe)
    doubted = audit[audit["verdict"] != "ok"]
    assert doubted["verdict"].to_dict() == {"carrier": "large_variant", "empty": "empty", "noisy": "outlier"}
    assert list(doubted["used"]) == ["yes", "no", "no"]
    assert doubted.loc["carrier", "large_variants"].startswith("13:1-")
    assert Result(lab.sample("after"), panel).ratios.query("chrom == '13'")["ratio"].mean() == pytest.approx(
        1, abs=0.01
    )


def test_audit_counts_the_calls_in_held_out_controls(lab, adults, tmp_path):
    panel = lab.build([*adults[:6], lab.sample("small", [("4", 20e6, 22e6, 0.5)])])[0]
    result = copystep("audit", panel, output=tmp_path / "calls.tsv")
    table = pd.read_csv(tmp_path / "calls.tsv", sep="\t", index_col="sample")
    assert table.query("calls > 0")["places"].to_dict() == {"small": "DEL:4:20000001-22000000"}
    assert "1 calls in 1 of 7" in result.stderr


def test_bytes_depend_on_neither_order_nor_threads(adults, adult_panel, tmp_path):
    copystep("panel", *adults[::-1], output=tmp_path / "panel.dat", threads=2)
    assert (tmp_path / "panel.dat").read_bytes() == adult_panel.read_bytes()
    assert np.load(adult_panel, allow_pickle=False)["held_out"].shape == (14, len(rows(adults[0])))


def test_a_sample_in_its_own_panel_is_noticed(lab, adults, tmp_path, capsys):
    renamed = save(rows(adults[0]), tmp_path / "renamed.tsv")
    result = Result(renamed, lab.build(adults[:1])[0])
    assert "renamed is the panel's control adult00" in capsys.readouterr().err
    assert result.calls.empty and not result.summary["quality_control"]["passed"]


def merged(path, size, target):
    frame = rows(path)
    groups = frame.groupby(["chrom", frame["start"] // size], sort=False)
    sums = groups.agg(first=("start", "min"), end=("end", "max"), reads=("reads", "sum"), gc=("gc", "mean"))
    return save(sums.droplevel(1).reset_index().rename(columns={"first": "start"}), target)


def test_grids_that_nest_are_merged(lab, adults, adult_panel, tmp_path):
    case = lab.sample("case", EVENTS)
    coarse_case = Result(merged(case, 1_000_000, tmp_path / "wide.tsv"), adult_panel)
    mixed = lab.build([*adults[:4], merged(adults[4], 1_000_000, tmp_path / "control.tsv")])[0]
    for result in (coarse_case, Result(case, mixed), Result(case, lab.build(adults, bin_size=1_000_000)[0])):
        assert result.ratios["end"].iloc[0] == 1_000_000
        assert result.listed("chrom", "start", "end", "copy_number") == FOUND


def test_bins_are_widened_for_shallow_controls(tmp_path):
    lab = Laboratory(tmp_path, tiles(1000).query("chrom == '21'").reset_index(drop=True))
    panel = read_panel(lab.build([lab.sample(f"thin{i}", reads=350_000) for i in range(2)])[0])
    assert panel.grid.frame["end"].iloc[0] == 5000


def test_what_does_not_belong_together_is_refused_by_name(lab, adults, adult_panel, tmp_path):
    def with_rules(path, rules):
        target = tmp_path / f"{rules}.tsv"
        target.write_text(f"##kind=counts\n##format=1\n##count.rules={rules}\n{path.read_text()}")
        return target

    standard = lab.build([with_rules(adults[0], "standard")], "standard.panel")[0]
    cases = [
        (Laboratory(tmp_path, tiles(500_000, "hg38")).sample("hg38"), adult_panel, "genome build"),
        (Laboratory(tmp_path, tiles(300_000)).sample("odd"), adult_panel, "do not nest"),
        (with_rules(adults[1], "wisecondorx"), standard, "--rules"),
    ]
    for counts, panel, cause in cases:
        with pytest.raises(CopystepError, match=cause) as error:
            Result(counts, panel)
        assert counts.name in str(error.value) and panel.name in str(error.value)
        with pytest.raises(CopystepError, match=cause):
            lab.build([tmp_path / "standard.tsv", counts])
    with pytest.raises(CopystepError, match="give each control once"):
        lab.build([adults[0], save(rows(adults[0]), tmp_path / "twin.tsv")])


def test_call_refuses_another_panel(lab, adult_panel, nipt_panel, tmp_path):
    result = Result(lab.sample("case"), adult_panel)
    files = {"ratios": result.file("ratios.tsv.gz"), "output": tmp_path / "calls.bed"}
    assert "not normalized with" in refusal("call", result.file("segments.tsv"), panel=nipt_panel, **files)
    assert "give the same --panel" in refusal("call", result.file("segments.tsv"), **files)


def test_a_damaged_panel_is_refused_or_harmless(lab, adults, tmp_path):
    panel, case = lab.build(adults[:3])[0], lab.sample("case", EVENTS)
    data, clean, rng = panel.read_bytes(), Result(case, panel), np.random.default_rng(1)
    damaged = [data[:cut] for cut in (0, 100, len(data) // 2, len(data) - 5)]
    for at in [*rng.integers(0, len(data), 12), *(len(data) - rng.integers(1, 700, 12))]:
        damaged.append(data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :])
    for number, content in enumerate(damaged):
        (tmp_path / "bad").write_bytes(content)
        try:
            result = Result(case, tmp_path / "bad")
        except CopystepError as error:
            assert "bad" in str(error)
        else:
            assert number >= 4 and result.ratios.equals(clean.ratios) and result.calls.equals(clean.calls)


def test_a_newer_panel_is_refused(adults, tmp_path):
    with zipfile.ZipFile(tmp_path / "new", "w") as archive:
        archive.writestr("panel.json", '{"format": 2}')
    assert "format version is 2" in refusal(
        "normalize", adults[0], panel=tmp_path / "new", output=tmp_path / "r"
    )


@pytest.mark.parametrize("size", [1, 2, 7, 1001])
def test_the_haar_transform_is_orthonormal(size):
    rng = np.random.default_rng(size)
    weight, values = rng.uniform(0.1, 9, size), rng.normal(size=size)
    haar, centred = Haar(weight, np.ones(size, bool)), values - np.average(values, weights=weight)
    assert np.square(haar.forward(values)).sum() == pytest.approx(weight @ centred**2, rel=1e-5, abs=1e-9)
    assert haar.inverse(haar.forward(values)) == pytest.approx(centred, abs=1e-5)


@pytest.fixture(scope="module")
def capture(tmp_path_factory):
    return Laboratory(
        tmp_path_factory.mktemp("exomes"), exons(), unevenness=0.5, strength=0.15, widths=(0, 0, 0)
    )


def span(lab, first, count, ratio):
    return (lab.bins["chrom"][first], lab.bins["start"][first], lab.bins["end"][first + count - 1], ratio)


def test_single_exons_are_called_through_batch_effects(capture):
    controls = [capture.sample(f"exome{i}", male=i % 2, reads=1.5e6) for i in range(20)]
    deep = np.flatnonzero(capture.profile > 1.3 * np.median(capture.profile))
    events = [
        span(capture, deep[50], 1, 0.5),
        span(capture, deep[300], 1, 0),
        span(capture, deep[600], 3, 1.5),
    ]
    result = Result(capture.sample("patient", events, reads=1.5e6), capture.build(controls)[0])
    assert result.listed("chrom", "start", "end", "copy_number") == [(*e[:3], 2 * e[3]) for e in events]


@pytest.mark.parametrize(
    ("controls", "copies", "calls"),
    [([0, 1, 1, 1, 1, 2], 1, [1]), ([0, 1, 1, 1, 1, 2], 2, []), ([1, 1, 1, 2], 0, [0]), ([0, 1, 1], 2, [])],
)
def test_a_common_deletion_is_not_taken_for_normal(tmp_path, controls, copies, calls):
    capture = Laboratory(tmp_path, exons(), unevenness=0.5, strength=0.03, widths=(0, 0, 0))

    def person(name, copies):
        return capture.sample(name, [span(capture, 700, 8, copies / 2)], reads=1.5e6)

    panel = capture.build([person(f"donor{i}", number) for i, number in enumerate(controls)])[0]
    found = Result(person("person", copies), panel).calls
    there = (found["chrom"] == "2") & (abs(found["start"] - capture.bins["start"][700]) < 70_000)
    assert list(found["copy_number"][there]) == calls


@pytest.mark.parametrize(("levels", "passes"), [((1.5,) * 4, True), ((0.75, 1.25, 1.3, 1.7), False)])
def test_controls_that_carry_a_change_cast_no_doubt_but_erratic_ones_do(lab, adults, levels, passes):
    def sample(name, level):
        return lab.sample(f"{name}{passes}", [("6", 30e6, 32.5e6, level)])

    others = [sample(f"shares{i}", level) for i, level in enumerate(levels)]
    result = Result(sample("sharing", 1.5), lab.build(adults[:8] + others)[0])
    assert result.listed("chrom", "start", "end") == [("6", 30e6, 32.5e6)] * passes


def test_a_small_gene_panel(tmp_path):
    lab = Laboratory(tmp_path, exons(36), unevenness=0.5, strength=0.01)
    event = span(lab, 8, 2, 0.5)
    panel = lab.build([lab.sample(f"genes{i}", reads=50_000) for i in range(8)])[0]
    assert Result(lab.sample("case", [event], reads=50_000), panel).listed("chrom", "start", "end") == [
        event[:3]
    ]
