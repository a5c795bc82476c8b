"""CNV-PCC and CIRCNV."""

import json

import cvxpy
import numpy as np
import pytest
from skimage.filters import threshold_otsu
from sklearn.decomposition import PCA
from sklearn.neighbors import LocalOutlierFactor
from sklearn.preprocessing import scale

from copystep.call.published.lof import copies_lost, outlier_factors, points, two_means
from copystep.call.published.pcc import denoised, otsu_threshold, scores
from profiles import assert_found, calls_of, first_bins, levels, segments_of, sequenced

EVENTS = [
    (1000, 1200, 1),
    (3000, 3300, 3),
    (5000, 5100, 0),
    (7000, 7150, 1),
    (9000, 9100, 4),
    (11_000, 11_200, 0),
]


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


@pytest.mark.parametrize("size", [2, 3, 200])
@pytest.mark.parametrize("penalty", [0, 0.04, 1, 500])
def test_denoising_solves_the_convex_problem(size, penalty):
    values, x = np.random.default_rng(size).normal(size=size).cumsum().round(1), cvxpy.Variable(size)
    cvxpy.Problem(
        cvxpy.Minimize(cvxpy.sum_squares(x - values) / 2 + penalty * cvxpy.norm1(cvxpy.diff(x)))
    ).solve("CLARABEL")
    assert np.allclose(denoised(values, float(penalty)), x.value, atol=2e-3)


@pytest.mark.parametrize("seed", range(5))
def test_the_threshold_divides_scores_as_otsu_does(seed):
    rng = np.random.default_rng(seed)
    hundredths = np.rint(np.append(rng.normal(300, 50, 600), rng.normal(520, 70, 400))).astype(int)
    assert list(hundredths / 100 >= otsu_threshold(hundredths / 100)) == list(
        hundredths > threshold_otsu(hundredths)
    )


def test_the_threshold_stays_between_its_quantiles():
    score = np.append(np.linspace(1, 2, 95), np.full(5, 50)).round(2)
    assert np.quantile(score, 0.8) < otsu_threshold(score) <= np.quantile(score, 0.86)
    assert otsu_threshold(np.ones(20)) == 1


def test_scores_follow_the_first_principal_axis():
    features = np.random.default_rng(0).normal(size=(300, 3)) @ [[1, -0.6, 0], [0, 1, 8], [0.2, 0, 5]]
    fit = PCA().fit(scale(features))
    axis = fit.components_[0] * np.sign(fit.components_[0, 0])
    distance = np.linalg.norm(scale(features) - axis, axis=1)
    assert np.allclose(scores(features), distance / fit.explained_variance_ratio_[0], atol=0.006)


def test_two_stage_cuts_at_changes_at_gaps_and_every_ten_kb(tmp_path):
    table = sequenced(100, [(33, 58, 6)], 400)
    table.loc[75:76, "ratio"] = np.nan
    assert first_bins(segments_of(tmp_path, table, method="two-stage")) == [
        0,
        10,
        20,
        30,
        33,
        43,
        53,
        58,
        68,
        77,
        87,
        97,
    ]


@pytest.mark.parametrize("purity", [0.4, 1])
def test_pcc_finds_each_event_whole(tmp_path, purity):
    table = sequenced(12_000, EVENTS, purity=purity)
    table = table.assign(gc=np.random.default_rng(1).normal(0.4, 0.05, 12_000), mapq=60)
    assert_found(calls_of(tmp_path, table, "two-stage", "pcc", assay="tumor"), EVENTS, slack=10)


def test_pcc_passes_no_gain_among_poorly_mapped_reads(tmp_path):
    events = [(1000, 1050, 4), (2000, 2050, 4)]
    table = sequenced(4000, events).assign(mapq=levels(4000, [(1000, 1050, 8)], 60))
    assert_found(calls_of(tmp_path, table, "two-stage", "pcc"), events[1:])


@pytest.mark.parametrize("space", ["polar", "depth"])
def test_outlier_factors_equal_those_of_scikit_learn(space):
    placed = points(np.random.default_rng(0).lognormal(0, 0.2, 400), space)
    assert np.allclose(
        outlier_factors(placed, 10), -LocalOutlierFactor(n_neighbors=10).fit(placed).negative_outlier_factor_
    )


def test_two_means_has_the_least_squared_error():
    values = np.random.default_rng(0).normal(size=15)

    def error(upper):
        return values[upper].var() * upper.sum() + values[~upper].var() * (~upper).sum()

    assert error(two_means(values, np.ones(15))) == min(error(values > cut) for cut in np.sort(values)[:-1])


@pytest.mark.parametrize(
    ("drop", "lost"),
    [
        ([0.4, 0.41, 0.8], [1, 1, 2]),
        ([0.4, 0.42, 0.5, 0.52], [1, 1, 1, 1]),
        ([1.6], [2]),
        ([0.9, 0.9, 0.9], [1, 1, 1]),
    ],
)
def test_losses_form_two_classes_only_when_one_is_twice_the_other(drop, lost):
    assert list(copies_lost(np.array(drop), np.full(len(drop), 1e-4))) == lost


@pytest.mark.parametrize("space", ["polar", "depth"])
@pytest.mark.parametrize("purity", [0.3, 0.6, 0.9])
def test_lof_recovers_the_planted_purity_and_copy_numbers(tmp_path, purity, space):
    calls = calls_of(
        tmp_path, sequenced(12_000, EVENTS, 100, purity), "cbs", "lof", assay="tumor", lof_space=space
    )
    assert_found(calls, EVENTS, slack=15)
    assert list(calls["copy_number"]) == [copies for *_, copies in EVENTS]
    assert summary(tmp_path)["purity"] == pytest.approx(purity, abs=0.02)


def test_without_losses_purity_is_unknown(tmp_path):
    assert len(calls_of(tmp_path, sequenced(5000, [(1000, 1100, 4)]), "cbs", "lof", assay="tumor")) == 1
    assert summary(tmp_path)["purity"] is None


def test_lof_sees_many_homozygous_deletions(tmp_path):
    events = [(first, first + 20, 0) for first in range(300, 9000, 300)]
    assert_found(calls_of(tmp_path, sequenced(10_000, events), "cbs", "lof"), events)


def test_lof_keeps_a_deep_loss_apart_from_the_shallow_one_around_it(tmp_path):
    table = sequenced(10_000, [(2000, 3000, 1), (2400, 2500, 0)], purity=0.7)
    assert list(calls_of(tmp_path, table, "cbs", "lof", assay="tumor")["copy_number"]) == [1, 0, 1]


@pytest.mark.parametrize(("segmenter", "caller"), [("two-stage", "pcc"), ("cbs", "lof")])
def test_waves_are_seldom_events(tmp_path, segmenter, caller):
    table, false = sequenced(20_000, [(9000, 9300, 1)], 200), 0
    for seed in range(4):
        waves = np.interp(
            np.arange(20_000), np.arange(0, 20_001, 50), np.random.default_rng(seed).normal(1, 0.06, 401)
        )
        calls = calls_of(
            tmp_path, table.assign(ratio=table["ratio"] * waves), segmenter, caller, assay="tumor"
        )
        assert_found(calls[calls["log2"] < -0.5], [(9000, 9300, 1)])
        false += len(calls) - 1
    assert false <= 1
