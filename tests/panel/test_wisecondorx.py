import numpy as np
import pandas as pd
import pytest

from copystep.call.settings import CallSettings
from copystep.call.stage import call
from copystep.core.errors import CopystepError
from copystep.core.genome.builds import BUILDS
from copystep.core.panels.file import read_panel
from copystep.panel.wisecondorx.reference_bins import nearest_bins
from helpers import copystep, rows
from panel.simulated import Result

RECIPE = {"recipe": "wisecondorx"}
SIZE = 500_000
TABLES = ("bins", "segments", "aberrations", "statistics")


def as_npz(path):
    counts, sample = rows(path), {}
    for number, (name, (length, *_)) in enumerate(BUILDS["hg19"].chromosomes.items(), 1):
        sample[str(number)] = np.resize(counts["reads"][counts["chrom"] == name], length // SIZE + 1).astype(
            "i4"
        )
    np.savez_compressed(path.with_suffix(".npz"), binsize=float(SIZE), sample=sample, quality={})
    return path.with_suffix(".npz")


@pytest.fixture(scope="module")
def reference(lab, adults):
    controls = adults + [lab.sample(f"more{i}", male=i % 2) for i in range(16)]
    copystep("panel", *map(as_npz, controls), output=lab.folder / "reference", **RECIPE)
    return lab.folder / "reference"


@pytest.fixture(scope="module")
def man(lab, reference):
    events = [("2", 10e6, 13e6, 0), ("5", 100e6, 120e6, 1.5), ("8", 70e6, 90e6, 0.8), ("X", 80e6, 90e6, 2)]
    return Result(as_npz(lab.sample("man", events, male=1)), reference, **RECIPE)


def recall(result, reference, folder, **options):
    files = {"segments": result.file("segments.tsv"), "ratios": result.file("ratios.tsv.gz")}
    call(CallSettings.of(**files, panel=reference, output=folder / "calls.bed", **RECIPE, **options))
    return rows(folder / "calls.bed")


def test_stored_samples_give_the_planted_events(man):
    assert man.summary["sex"] == "male"
    assert man.listed("chrom", "start", "end", "copy_number") == [
        ("2", 10e6, 13e6, 0),
        ("5", 100e6, 120e6, 3),
        ("8", 70e6, 90e6, 1),
        ("X", 80e6, 90e6, 2),
    ]


@pytest.mark.parametrize(("beta", "found"), [(1, ["2", "5", "X"]), (0.667, ["2", "5", "8", "X"])])
def test_beta_calls_by_ratio(man, reference, tmp_path, beta, found):
    assert list(recall(man, reference, tmp_path, beta=beta, min_zscore=1e6)["chrom"]) == found


def test_the_four_tables(man, reference, tmp_path):
    recall(man, reference, tmp_path, **{f"wisecondorx_{name}": tmp_path / name for name in TABLES})
    bins, segments, aberrations = (
        pd.read_csv(tmp_path / name, sep="\t", dtype={"chr": str}) for name in TABLES[:3]
    )
    assert list(bins) == ["chr", "start", "end", "id", "ratio", "zscore"]
    assert bins["id"][0] == "1:1-500000" and set(bins["end"] - bins["start"]) == {SIZE - 1}
    assert bins.groupby("chr")["ratio"].median().abs().max() < 0.05  # X and Y too
    assert list(segments) == ["chr", "start", "end", "ratio", "zscore"]
    assert aberrations.drop(columns="type").equals(
        segments[segments["zscore"].abs() > 5].reset_index(drop=True)
    )
    assert list(aberrations.iloc[1][["chr", "start", "end", "type"]]) == [
        "5",
        100_000_001,
        120_000_000,
        "gain",
    ]
    assert aberrations["ratio"][1] == pytest.approx(np.log2(1.5), abs=0.02)
    lines = (tmp_path / "statistics").read_text().splitlines()
    assert lines[0] == "chr\tratio.mean\tratio.median\tzscore" and len(lines) == 1 + 24 + 5
    assert lines[-5:-3] == [
        "Gender based on --yfrac (or manually overridden by --gender): M",
        f"Number of reads: {man.ratios['reads'].sum()}",
    ]


def test_chromosome_z_scores_are_calibrated(lab, reference, tmp_path):
    z = []
    for index in range(4):
        result = Result(as_npz(lab.sample(f"woman{index}")), reference, **RECIPE)
        assert result.summary["sex"] == "female" and result.calls.empty
        recall(result, reference, tmp_path, wisecondorx_statistics=tmp_path / "statistics")
        z += list(pd.read_csv(tmp_path / "statistics", sep="\t", nrows=22)["zscore"])
    assert 0.7 < np.std(z) < 1.3


def test_the_blacklist_splits_segments_and_sex_can_be_given(lab, reference, tmp_path):
    (tmp_path / "blacklist.bed").write_text("5\t108000000\t112000000\n")
    case = as_npz(lab.sample("gain", [("5", 100e6, 120e6, 1.5)], male=1))
    result = Result(
        case, reference, exclude=tmp_path / "blacklist.bed", sex="female", trust_sex=True, **RECIPE
    )
    assert result.listed("start", "end")[:2] == [(100e6, 108e6), (112e6, 120e6)]
    assert result.listed("chrom", "type")[2:] == [("X", "DEL")]


def test_nipt_mode(lab, pregnancies):
    panel = lab.build(pregnancies, "prenatal", assay="nipt", **RECIPE)[0]
    assert read_panel(panel).about["references"] == ["autosomal", "female"]
    result = Result(lab.sample("t13", [("13", 0, 1e9, 1.05)]), panel, assay="nipt", **RECIPE)
    assert result.listed("chrom", "type") == [("13", "DUP")] and result.verdicts == {"13": "trisomy"}


@pytest.mark.parametrize("first", [0, 1])
def test_controls_of_one_sex_serve_both(lab, adults, first):
    panel = lab.build(adults[first::2], **RECIPE)[0]
    for sex, x in (("female", 1), ("male", 0.5)):
        result = Result(lab.sample(sex, male=sex == "male"), panel, **RECIPE)
        assert result.summary["sex"] == sex and "X" not in list(result.calls["chrom"])
        assert result.ratios.query("chrom == 'X'")["ratio"].median() == pytest.approx(x, abs=0.03)


def test_the_recipe_refuses_what_it_cannot_do(lab, adults, adult_panel):
    with pytest.raises(CopystepError, match="needs 5 controls"):
        lab.build(adults[:3], **RECIPE)
    with pytest.raises(CopystepError, match="not built with --recipe wisecondorx"):
        Result(adults[0], adult_panel, **RECIPE)


def test_reference_bins_are_the_nearest_on_other_chromosomes():
    values, contig = np.random.default_rng(1).normal(1, 0.1, (8, 2000)), np.repeat(np.arange(4), 500)
    targets = np.arange(0, 2000, 7)
    index, distance = nearest_bins(values, contig, targets, np.arange(2000), 30, 1)
    brute = np.square(values[:, targets, None] - values[:, None, :]).sum(axis=0)
    brute[contig[targets, None] == contig] = np.inf
    assert distance == pytest.approx(np.sort(brute, axis=1)[:, :30], abs=1e-6)
    assert distance == pytest.approx(np.take_along_axis(brute, index, 1), abs=1e-6)
