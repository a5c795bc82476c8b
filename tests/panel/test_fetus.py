"""What shows fetal DNA, X and Y as a karyotype, and the flags."""

import json

import numpy as np
import pandas as pd
import pytest

from copystep import api
from copystep.call.output.exports import multiqc_content
from copystep.call.prenatal.fetus import Fetus
from copystep.call.prenatal.karyotype import Measure, Posterior
from helpers import copystep, text_of

ALL = (0, 1e9)


@pytest.fixture
def screen(lab, nipt_panel):
    def called(name, karyotype="XX", fraction=0.08, mother=2, events=(), panel=nipt_panel, **options):
        """`mother` is the mean number of X in her cells."""
        male = fraction * karyotype.count("Y")
        x = (fraction * karyotype.count("X") + (1 - fraction) * mother) / 2
        counts = lab.sample(name, [("X", 2.5e6, 155e6, x / (1 - male / 2)), *events], male=male)
        ratios = api.normalize(counts, panel=panel)
        return api.call(api.segment(ratios), ratios, panel=panel, assay="nipt", **options)

    return called


def verdicts(made):
    return {row["chrom"]: row["verdict"] for row in made.summary["chromosomes"]}


def every_verdict(summary):
    return {row["verdict"] for row in summary["chromosomes"] + summary["microdeletions"]}


def flags(made):
    return [flag["name"] for flag in made.summary["flags"]]


def calls(made):
    return made.calls.frame[["chrom", "copy_number", "normal_copy_number", "origin"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("karyotype", "changed", "call"),
    [
        ("XX", {}, None),
        ("XY", {}, None),
        ("X", {"X": "monosomy"}, ["X", 1, 2]),
        ("XXX", {"X": "trisomy"}, ["X", 3, 2]),
        ("XXY", {"X": "gain"}, ["X", 2, 1]),
        ("XYY", {"Y": "gain"}, ["Y", 2, 1]),
    ],
)
def test_karyotype_verdicts_and_calls_agree(screen, karyotype, changed, call):
    made = screen(karyotype, karyotype, fetal_fraction=0.09)
    summary = made.summary
    assert summary["fetal_karyotype"] == karyotype and summary["fetal_karyotype_odds"] > 10
    assert summary["fetal_sex"] == ("male" if "Y" in karyotype else "female")
    assert {name: word for name, word in verdicts(made).items() if word != "normal"} == changed
    assert calls(made) == ([[*call, "fetal"]] if call else []) and not flags(made)
    low, high = summary["fetal_fraction_interval"]
    assert low < 0.08 < high


@pytest.mark.parametrize("options", [{}, {"method": "zscore"}, {"method": "cutoff"}], ids=str)
def test_plasma_with_no_fetus_is_never_normal(screen, options):
    summary = screen("nobody", fraction=0, **options).summary
    assert "unconfirmed" in every_verdict(summary) and "normal" not in every_verdict(summary)
    assert summary["fetal_sex"] is summary["fetal_karyotype"] is summary["fetal_fraction"] is None
    assert multiqc_content("S", summary)["data"]["S"]["chromosomes"] == "unconfirmed"


def test_only_a_clear_trisomy_shows_fetal_dna(screen):
    clear = screen("clear", events=[("18", *ALL, 1.04)])
    assert set(verdicts(clear).values()) == {"trisomy", "normal"} and clear.summary["fetal_karyotype"] == "XX"
    faint = screen("faint", events=[("18", *ALL, 1.008)])
    assert verdicts(faint)["18"] == "trisomy" and "normal" not in every_verdict(faint.summary)


def test_a_loss_of_x_alone_shows_no_fetus(screen):
    made = screen("older", fraction=0, mother=1.92)
    assert "normal" not in every_verdict(made.summary) and made.summary["fetal_sex"] is None
    assert flags(made) == ["MaybeMothersX"]


@pytest.mark.parametrize(("karyotype", "mother"), [("XY", 1.75), ("XY", 1.88), ("XX", 3), ("XX", 1.75)])
def test_the_mothers_x_is_not_taken_for_the_fetuss(screen, karyotype, mother):
    made = screen("hers", karyotype, 0.1, mother, fetal_fraction=0.1)
    assert verdicts(made)["X"] == "maternal change" and flags(made) == ["MothersX"]
    assert made.summary["fetal_karyotype"] in (None, karyotype)
    assert made.summary["fetal_sex"] == ("male" if "Y" in karyotype else "female")
    assert {origin for *_, origin in calls(made)} == {"maternal"}


@pytest.mark.parametrize(
    ("event", "verdict", "origin"),
    [((90e6, 100e6, 1.46), "normal", "maternal"), ((3e6, 50e6, 0.95), "partial loss", "fetal")],
)
def test_a_part_of_x_leaves_the_karyotype(screen, event, verdict, origin):
    made = screen("partx", fraction=0.1, events=[("X", *event)], fetal_fraction=0.1)
    assert (made.summary["fetal_karyotype"], verdicts(made)["X"]) == ("XX", verdict)
    assert [call[-1] for call in calls(made)] == [origin]


def test_signals_that_do_not_fit_the_fraction(screen):
    twin = screen("twin", "XY", 0.03, fetal_fraction=0.12)
    assert flags(twin) == ["WeakY"] and twin.summary["fetal_sex"] is twin.summary["fetal_karyotype"] is None
    assert twin.summary["fetal_fraction"] == 0.12
    mosaic = screen("mosaic", "XY", 0.14, events=[("18", *ALL, 1.025)])
    assert flags(mosaic) == ["WeakTrisomy"] and verdicts(mosaic)["18"] == "trisomy"
    assert flags(screen("whole", "XY", 0.14, events=[("18", *ALL, 1.07)])) == []
    assert flags(screen("graft", "XY", 0.2, fetal_fraction=0.05)) == ["StrongY"]


def test_strong_changes_at_a_very_high_fraction_are_the_fetuss(screen):
    made = screen("late", "XY", 0.36, events=[("21", *ALL, 1.18), ("5", 0, 30e6, 0.82)])
    assert (verdicts(made)["21"], verdicts(made)["5"]) == ("trisomy", "partial loss")


@pytest.mark.parametrize(("x", "y"), [(0.023, 0), (-0.018, 0.083), (-0.018, 0.16)])
def test_an_x_that_reads_a_little_high_names_no_wrong_karyotype(x, y):
    """These are XX, XY and XYY at a fraction of 8%, in a woman whose X is 2.2% high."""
    measure = Measure(x, 0.0053)
    posterior = Posterior.of(measure, Measure(y, 0.0015 + y / 50), None)
    assert Fetus(np.ones(1, bool), measure).with_karyotype(posterior).karyotype is None


def test_many_changes_give_no_result_and_two_do(screen):
    arms = [("8", 50e6, 1e9, 1.05), ("13", *ALL, 0.95), ("1", 150e6, 1e9, 1.05)]
    tumor = screen("tumor", "XY", events=arms)
    assert flags(tumor) == ["ManyChanges"] and every_verdict(tumor.summary) == {"no result"}
    assert not calls(tumor) and tumor.summary["fetal_fraction"] is None
    assert len(calls(screen("translocation", "XY", 0.1, events=arms[:2]))) == 2


@pytest.mark.parametrize(("karyotype", "share"), [("XY", 1), ("XXY", 1), ("XY", 0.5)])
def test_a_mans_dna_is_no_pregnancy(screen, karyotype, share):
    summary = screen("man", karyotype, share, fetal_fraction=0.1).summary
    assert every_verdict(summary) == {"no result"} and summary["fetal_dna_shown"] is False
    assert "man's DNA" in " ".join(summary["quality_control"]["reasons"])


def test_every_output_has_the_verdicts(lab, nipt_panel, tmp_path):
    samples = lab.sample("empty"), lab.sample("xyy", [("X", 2.5e6, 155e6, 0.96 / 0.92)], male=0.16)
    (genes := tmp_path / "genes.bed").write_text("21\t27000000\t28000000\tAPP\n")
    copystep(
        "run",
        *samples,
        panel=nipt_panel,
        assay="nipt",
        genes=genes,
        gene_values="copy-number",
        outdir=tmp_path,
    )
    page = (tmp_path / "empty.report.html").read_text()
    assert page.index("Unconfirmed: nothing shows") < page.index("Passed") and "✓ Passed" not in page
    assert "Screen positive: XYY" in (tmp_path / "xyy.report.html").read_text()
    assert "fetal_dna=unconfirmed" in text_of(tmp_path / "empty.calls.vcf.gz")
    assert pd.read_csv(tmp_path / "cohort/genes.tsv", sep="\t").iloc[0, -2:].fillna(-1).tolist() == [-1, 2]
    table = pd.read_csv(tmp_path / "cohort/quality.tsv", sep="\t", index_col="sample")
    assert list(table["chromosomes"]) == ["unconfirmed", "Y: gain"]
    assert list(table.loc["xyy", ["fetal_karyotype", "fetal_fraction_from"]]) == ["XYY", "Y"]
    assert json.loads((tmp_path / "xyy.summary.json").read_text())["fetal_dna_shown"]
