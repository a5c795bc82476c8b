"""The numerical parts against brute force and known distributions."""

import itertools

import numpy as np
import pandas as pd
import pytest

from chain import analyse
from copystep.core.stats.depth import Profile, wave_variance
from copystep.core.stats.noise import LN2, running_mean
from copystep.core.stats.viterbi import best_path
from copystep.simulate.counts import simulate_counts, smooth_noise
from copystep.simulate.genomes import Event
from helpers import rows


def profile_of(ratio, expected):
    start = np.arange(len(ratio)) * 1000
    chrom = pd.Categorical(["a"] * len(ratio))
    columns = {"start": start, "end": start + 1000, "ratio": ratio, "weight": expected * LN2**2}
    return Profile(pd.DataFrame({"chrom": chrom, **columns}))


@pytest.mark.parametrize("seed", range(10))
def test_the_best_path_is_the_best_of_all(seed):
    rng = np.random.default_rng(seed)
    fit, cost, entry = rng.normal(0, 2, (6, 3)), rng.uniform(0, 3, 6), -rng.uniform(0, 2, 3)

    def score(path):
        changes = [t for t in range(6) if t == 0 or path[t] != path[t - 1]]
        return fit[range(6), path].sum() + sum(entry[path[t]] - cost[t] for t in changes)

    assert score(best_path(fit, cost, entry)) == pytest.approx(
        max(map(score, itertools.product(range(3), repeat=6)))
    )


@pytest.mark.parametrize("wave_sd", [0, 0.03, 0.1])
def test_waves_predict_the_scatter_of_means(wave_sd):
    rng, size = np.random.default_rng(1), 2**16
    level = 1 + wave_sd * smooth_noise(np.arange(size), 50, rng)
    ratio = rng.poisson(50 * level) / 50
    waves = profile_of(ratio, 50).waves(np.array([0, size]))
    for width in (4, 32, 256):
        predicted = np.sqrt(1 / (50 * width) + wave_variance(waves, np.array(width)))
        assert predicted == pytest.approx(ratio.reshape(-1, width).mean(axis=1).std(), rel=0.2)


def test_a_partly_covered_bin_does_not_dilute_a_ratio():
    ratio, _ = profile_of(np.array([1, 0.85, 0.5, 0.65, 1]), 10).measure(
        np.array([1.7]), np.array([3.7]), 1.0
    )
    assert ratio == pytest.approx(0.5)


def test_gc_waves_go_and_gains_stay(tmp_path):
    gain = Event("b", 0, 40_000_000, 3)
    counts = simulate_counts(
        {"a": 150_000_000, "b": 60_000_000}, [gain], bin_size=10_000, fragments=300, gc_waves=0.15, waves=0
    )
    analyse(tmp_path, counts)
    ratios = rows(tmp_path / "S.ratios.tsv.gz")
    by_megabase = (
        ratios[ratios["chrom"] == "a"].groupby(ratios["start"] // 1_000_000)[["reads", "ratio"]].mean()
    )
    assert by_megabase["reads"].std() / by_megabase["reads"].mean() > 0.1
    # GC shows the isochores only through its own local scatter, which leaves 3% that no fit can remove.
    assert by_megabase["ratio"].std() < 0.04
    assert ratios.query("chrom == 'b' and end <= 40e6")["ratio"].mean() == pytest.approx(1.5, abs=0.02)
    neutral = ratios[ratios["chrom"] == "a"]
    # Weights describe the noise between neighbours, not the waves that they share.
    assert (neutral["log2"].diff() * np.sqrt(neutral["weight"] / 2)).std() == pytest.approx(1, abs=0.05)


def test_a_path_starts_afresh_where_the_cost_is_nan():
    rng = np.random.default_rng(0)
    fit, cost, entry = rng.normal(0, 1, (200, 4)), np.full(200, 2.0), -rng.uniform(0, 3, 4)
    apart = [best_path(part, cost[:5], entry) for part in np.split(fit, 40)]
    cost[::5] = np.nan
    assert list(best_path(fit, cost, entry)) == list(np.concatenate(apart))


@pytest.mark.parametrize("reach", [0, 1, 6, 9, 30])
def test_running_means_shrink_at_the_ends(reach):
    values = pd.Series(np.random.default_rng(0).random(10))
    expected = values.rolling(2 * reach + 1, min_periods=1, center=True).mean()
    assert running_mean(values.to_numpy(), reach) == pytest.approx(expected.to_numpy())
