import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr

from copystep.core.stats.draws import shuffle, stream
from copystep.segment.cbs.arcs import best_arc, running_sum, standardised
from copystep.segment.cbs.method import change_points
from copystep.segment.cbs.outliers import noise_sd, pruned, smoothed
from copystep.segment.cbs.permutations import (
    around,
    long_arc_tail,
    overshoot,
    shuffles_reaching,
    stopping_boundary,
)
from copystep.segment.settings import SegmentSettings
from helpers import real_data
from profiles import first_bins, grid, in_r, levels, segments_of

DEFAULTS = SegmentSettings(ratios="in", output="out")
DNACOPY = "library(DNAcopy); set.seed(1); x <- CNA(d$log2, d$chrom, d$start)\n"


def between(values, weight, arc):
    inside = weight[arc].sum()
    centred = values - np.average(values, weights=weight)
    return (centred * weight)[arc].sum() ** 2 * weight.sum() / (inside * (weight.sum() - inside))


def stepped(rng, size, steps=12):
    edges = np.sort(rng.choice(size, steps, replace=False))
    return np.repeat(rng.normal(0, 2, steps + 1), np.diff([0, *edges, size]))


def shared(ours, theirs):
    return len(set(ours) & set(theirs)) / max(len(ours), len(theirs))


@pytest.mark.parametrize("seed", range(20))
def test_the_best_arc_is_that_of_brute_force(seed):
    rng = np.random.default_rng(seed)
    size, width = rng.integers(10, 120), rng.integers(2, 6)
    values, weight = standardised(rng.standard_t(3, size), rng.uniform(0.1, 3, size))
    arcs = [
        slice(i, j) for i, j in itertools.combinations(range(size + 1), 2) if width <= j - i <= size - width
    ]
    found, i, j = best_arc(values, weight, width)
    assert found == pytest.approx(max(between(values, weight, arc) for arc in arcs))
    assert found == pytest.approx(between(values, weight, slice(i, j)))


@pytest.mark.parametrize(("size", "widest"), [(9, 4), (30, 15), (140, 7)])
def test_a_batch_of_shuffles_is_judged_as_each_would_be_alone(size, widest):
    rng = np.random.default_rng(size)
    residuals, weight = standardised(rng.normal(size=size), rng.uniform(0.2, 3, size))
    order, root = rng.permutation(size), np.sqrt(weight)
    arcs = [np.arange(i, i + width) % size for i in range(size) for width in range(2, widest + 1)]
    largest = [
        max(between(residuals[(order + s) % size] / root, weight, arc) for arc in arcs) for s in range(8)
    ]
    limit, weights = np.median(largest), running_sum(around(weight, widest))
    reached = shuffles_reaching(
        around(residuals.astype(np.float32), 8), order, root, weights, limit, (2, widest)
    )
    assert list(reached) == list(largest >= limit)


@pytest.mark.parametrize("size", [4, 5])
def test_shuffles_are_uniform(size):
    orders = []
    for seed in range(12_000):
        orders.append(np.arange(size))
        shuffle(orders[-1], size, stream(seed))
    counts = np.unique(orders, axis=0, return_counts=True)[1]
    assert len(counts) == np.prod(range(1, size + 1))
    assert counts.var() < 1.8 * counts.mean()


def test_the_tail_matches_its_series_and_known_values():
    k = np.arange(1, 200_000)
    for x in (0.05, 0.5, 0.99, 1, 4):
        assert overshoot(x) == pytest.approx(
            2 / x**2 * np.exp(-2 * (ndtr(-x * k**0.5 / 2) / k).sum()), rel=1e-4
        )
    assert long_arc_tail(4.5, 1000, 0.026) == pytest.approx(0.0166, abs=1e-4)
    assert long_arc_tail(5.0, 10_000, 0.0026) == pytest.approx(0.0180, abs=1e-4)


@pytest.mark.parametrize("tolerated", [0, 2, 30, 100])
def test_stopping_early_has_the_stated_risks(tolerated):
    too_soon, enough = stopping_boundary(tolerated, 10_000).T
    rng = np.random.default_rng(0)
    exceeding = np.array(
        [1 + np.sort(rng.choice(10_000, tolerated + 1, replace=False, shuffle=False)) for _ in range(10_000)]
    )
    assert (exceeding > enough).any(axis=1).mean() == pytest.approx(0.05, abs=0.007)
    assert (exceeding[:, :-1] < too_soon[1:]).any(axis=1).mean() < 0.004


@pytest.mark.parametrize("size", [12, 100, 400])
def test_noise_is_cut_at_about_the_significance_level(size):
    rng, settings = (
        np.random.default_rng(size),
        SegmentSettings(ratios="in", output="out", cbs_alpha=0.1, cbs_permutations=1000),
    )
    weight = rng.uniform(0.3, 3, size)
    cut = [len(change_points(rng.normal(size=size) / weight**0.5, weight, settings)) > 1 for _ in range(600)]
    assert 0.04 < np.mean(cut) < 0.135


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({}, "segment(x)"),
        ({"cbs_smooth": True}, "segment(smooth.CNA(x))"),
        ({"cbs_undo": "sd"}, 'segment(x, undo.splits="sdundo")'),
        ({"cbs_undo": "prune"}, 'segment(x, undo.splits="prune")'),
        ({"cbs_min_width": 5, "cbs_alpha": 0.001}, "segment(x, min.width=5, alpha=0.001)"),
    ],
)
def test_segments_agree_with_dnacopy(tmp_path, options, code):
    rng = np.random.default_rng(1)
    values = [(stepped(rng, 500, 8) + rng.standard_t(5, 500)).round(4) for _ in range(8)]
    table = pd.concat(grid(500, str(index + 1), log2=log2) for index, log2 in enumerate(values))
    ours = segments_of(tmp_path, table, method="cbs", **options)
    theirs = in_r(tmp_path, table, f"{DNACOPY}result <- {code}$output")
    assert len(theirs) > 12
    both = ours.astype({"chrom": int}).merge(
        theirs, left_on=["chrom", "start", "bins"], right_on=["chrom", "loc.start", "num.mark"]
    )
    assert len(both) >= 0.9 * max(len(ours), len(theirs))
    assert np.allclose(both["log2"], both["seg.mean"], atol=2e-4)


def test_weighted_segments_agree_with_dnacopy(tmp_path):
    rng = np.random.default_rng(2)
    weight = rng.uniform(0.1, 4, 4000)
    truth = stepped(rng, 4000, 60)
    values = truth + rng.normal(size=4000) / weight**0.5
    theirs = in_r(
        tmp_path,
        grid(4000, log2=values, weight=weight),
        f"{DNACOPY}result <- segment(x, weights=d$weight)$output",
    )
    ours, steps = change_points(values, weight, DEFAULTS), np.flatnonzero(np.diff(truth)) + 1
    assert set(theirs["loc.start"] // 1000) <= set(ours)
    # The weighted edge checks differ, so ours may add cuts, but they must be at true steps.
    added = set(ours) - set(theirs["loc.start"] // 1000)
    assert len(added) < 10 and np.median([np.abs(steps - cut).min() for cut in added] or 0) <= 5
    assert not set(theirs["loc.start"] // 1000) <= set(change_points(values, np.ones(4000), DEFAULTS))


def test_smoothing_equals_that_of_dnacopy(tmp_path):
    values = np.random.default_rng(3).standard_t(1.5, 2000)
    theirs = in_r(
        tmp_path, grid(2000, log2=values), f"{DNACOPY}result <- data.frame(value=smooth.CNA(x)[[3]])"
    )
    assert (np.abs(theirs["value"] - values) > 1).sum() > 20
    assert np.allclose(smoothed(values, noise_sd(values)), theirs["value"], atol=1e-3)


@pytest.mark.parametrize("seed", range(6))
def test_pruning_keeps_the_subset_that_enumeration_finds(seed):
    rng = np.random.default_rng(seed)
    values = stepped(rng, 200, 5) + rng.normal(size=200)
    cuts = np.sort(rng.choice(np.arange(1, 200), 9, replace=False))

    def error(subset):
        return sum(part.var() * len(part) for part in np.split(values, list(subset)))

    subsets = (subset for count in range(10) for subset in itertools.combinations(cuts, count))
    allowed = 1.05 * error(cuts)
    best = min((subset for subset in subsets if error(subset) <= allowed), key=lambda s: (len(s), error(s)))
    assert list(pruned(values, np.append(0, cuts), 0.05)) == [0, *best]


@pytest.mark.parametrize("scale", [1e-9, 1, 1e6])
def test_noiseless_steps_are_cut_at_any_scale(scale):
    assert list(change_points(scale * levels(300, [(100, 106, 1)]), np.ones(300), DEFAULTS)) == [0, 100, 106]


@pytest.mark.parametrize("line", ["05296", "13330"])
def test_coriell_gives_the_segments_of_dnacopy(tmp_path, line):
    array = pd.read_csv(real_data("coriell/coriell.tsv.gz"), sep="\t").dropna(subset=f"Coriell.{line}")
    array = array.sort_values(["Chromosome", "Position"], kind="stable")
    theirs = pd.read_csv(real_data("coriell/dnacopy_segments.tsv.gz"), sep="\t").query(f"ID == 'GM{line}'")
    # Some clones share a position, so each gets its rank.
    table = grid(len(array), array["Chromosome"].to_numpy(), log2=array[f"Coriell.{line}"].to_numpy())
    ours = segments_of(tmp_path, table, method="cbs", cbs_smooth=True)
    assert list(ours["bins"]) == list(theirs["num.mark"])
    assert np.allclose(ours["log2"], theirs["seg.mean"], atol=1e-4)


def test_a_deep_tumor_shares_its_breakpoints_with_dnacopy(tmp_path):
    tumor, normal = (
        np.loadtxt(real_data(f"titan_chr2_1kb/test_{name}_chr2.wig.gz"), skiprows=1)[:20_000]
        for name in ("tum", "norm")
    )
    table = grid(20_000, log2=np.log2(tumor.clip(1) / normal.clip(1)).round(4))[(tumor > 0) & (normal > 0)]
    theirs = in_r(tmp_path, table, f"{DNACOPY}result <- segment(x)$output")
    assert shared(first_bins(segments_of(tmp_path, table, method="cbs")), theirs["loc.start"] // 1000) >= 0.95
