import json

import numpy as np
import pandas as pd
import pytest

from helpers import copystep, real_data, refusal, save, text_of
from panel.simulated import Laboratory, Result


def screen(lab, panel, name, events=(), **sample):
    return Result(lab.sample(name, events, **sample), panel, assay="nipt")


def test_the_executables_find_a_trisomy_and_report_it(lab, pregnancies, tmp_path):
    copystep("panel", *pregnancies, output=tmp_path / "panel")  # pregnancies are recognised unasked
    case = lab.sample("t21", [("21", 0, 1e9, 1.04)], male=0.08)
    copystep("run", case, panel=tmp_path / "panel", assay="nipt", outdir=tmp_path)
    summary = json.loads((tmp_path / "t21.summary.json").read_text())
    assert [
        (row["chrom"], row["verdict"]) for row in summary["chromosomes"] if row["verdict"] != "normal"
    ] == [("21", "trisomy")]
    assert (summary["fetal_sex"], summary["fetal_fraction_from"]) == ("male", "Y")
    assert summary["fetal_fraction"] == pytest.approx(0.08, abs=0.01)
    assert "Screen positive: trisomy 21" in (tmp_path / "t21.report.html").read_text()
    assert "add --assay nipt" in refusal("run", case, panel=tmp_path / "panel", outdir=tmp_path / "plain")
    again = {"panel": tmp_path / "panel", "assay": "nipt", "outdir": tmp_path / "again", "no_plots": True}
    copystep("run", tmp_path / "t21.ratios.tsv.gz", **again)
    assert (tmp_path / "again/t21.calls.bed").read_bytes() == (tmp_path / "t21.calls.bed").read_bytes()


def test_healthy_pregnancies_are_normal_and_their_z_scores_standard(lab, nipt_panel):
    results = [screen(lab, nipt_panel, f"well{i}", male=0.07 * (i % 2)) for i in range(8)]
    assert sum(len(result.calls) for result in results) <= 1
    assert [result.summary["fetal_sex"] for result in results] == [None, "male"] * 4
    assert results[0].summary["fetal_fraction"] is results[0].summary["smallest_detectable_bp"] is None
    assert results[1].summary["smallest_detectable_bp"] > 1e6
    z = [row["z"] for result in results for row in result.summary["chromosomes"]]
    assert 0.75 < np.std(z) < 1.15


def test_a_trisomy_gives_the_fraction_of_a_female_fetus(lab, nipt_panel):
    result = screen(lab, nipt_panel, "t18", [("18", 0, 1e9, 1.05)])
    assert result.verdicts == {"18": "trisomy"}
    assert result.listed("chrom", "type", "copy_number", "origin") == [("18", "DUP", 3, "fetal")]
    assert result.summary["fetal_fraction"] == pytest.approx(0.1, abs=0.015)


def test_a_prenatal_panel_is_refused_without_the_assay(lab, nipt_panel, tmp_path):
    assert "add --assay nipt" in refusal("run", lab.sample("plain", ()), panel=nipt_panel, outdir=tmp_path)


def test_a_partial_gain_is_not_a_trisomy(lab, nipt_panel):
    result = screen(lab, nipt_panel, "part", [("18", 50e6, 70e6, 1.06)])
    assert result.verdicts == {"18": "partial gain"}
    ((start, end),) = result.listed("start", "end")
    assert abs(start - 50e6) <= 2e6 and abs(end - 70e6) <= 2e6


def test_a_maternal_duplication_is_marked_and_makes_no_trisomy(lab, nipt_panel):
    result = screen(lab, nipt_panel, "maternal", [("21", 30e6, 33e6, 1.46)], male=0.08)
    assert result.verdicts == {}
    assert result.listed("start", "end", "copy_number", "origin") == [(30e6, 33e6, 3, "maternal")]


@pytest.mark.parametrize(
    ("ratio", "male", "verdict"),
    [(0.95, 0, "monosomy"), (1 / 0.95, 0.1, "gain"), (1.45, 0, "maternal change")],
)
def test_changes_of_x(lab, nipt_panel, ratio, male, verdict):
    assert screen(lab, nipt_panel, "xchange", [("X", 0, 1e9, ratio)], male=male).verdicts == {"X": verdict}


@pytest.mark.parametrize(
    ("sample", "reason"),
    [({"reads": 5e5}, "fragments"), ({"noise": 0.15}, "would reach"), ({"male": 0.012}, "fetal fraction")],
)
def test_a_poor_sample_gets_no_result(lab, nipt_panel, sample, reason):
    result = screen(lab, nipt_panel, "poor", **sample)
    assert {row["verdict"] for row in result.summary["chromosomes"]} == {"no result"}
    assert reason in " ".join(result.summary["quality_control"]["reasons"])
    assert result.calls.empty


def test_controls_with_fetuses_of_one_sex(lab, pregnancies):
    girls, boys = (
        lab.build(pregnancies[first::2], "onesex", assay="nipt")[0].read_bytes() for first in (0, 1)
    )
    (path := lab.folder / "onesex").write_bytes(girls)
    summary = screen(lab, path, "boy", male=0.1).summary
    assert (summary["fetal_sex"], summary["fetal_fraction_from"]) == ("male", "X")
    assert summary["fetal_fraction"] == pytest.approx(0.1, abs=0.02)
    path.write_bytes(boys)
    result = screen(lab, path, "faintboy", male=0.04)
    assert result.summary["fetal_sex"] is None and result.verdicts == {"X": "not assessed"}


def test_nipt_needs_a_panel(lab, pregnancies, tmp_path):
    assert "--assay nipt needs --panel" in refusal("run", pregnancies[0], assay="nipt", outdir=tmp_path)


def test_real_trisomy_21(tmp_path):
    table = pd.read_csv(real_data("nipter_nipt/counts_50kb.tsv.gz"), sep="\t", dtype={"chrom": str})
    bins = table[["chrom", "start", "end"]].assign(gc=table["gc_percent"])
    files = {
        name: save(bins.assign(reads=table[name]), tmp_path / f"{name}.tsv") for name in table.columns[4:]
    }
    for name in ("Trisomy21", "test_sample_4"):
        controls = [path for other, path in files.items() if other not in (name, "Trisomy21")]
        result = Result(files[name], Laboratory(tmp_path, bins).build(controls)[0], assay="nipt")
        assert [chrom for chrom, verdict in result.verdicts.items() if verdict == "trisomy"] == (
            ["21"] if name == "Trisomy21" else []
        )
    assert ("X", 127_000_000, "maternal") in result.listed("chrom", "start", "origin")
    assert "ORIGIN=maternal" in text_of(result.file("calls.vcf.gz"))
