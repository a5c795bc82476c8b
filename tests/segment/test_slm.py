import numpy as np
import pytest

from copystep.core.errors import DataError, UsageError
from copystep.segment.slm.method import level_log_prior, likeliest_levels, shift_chance, without_short_runs
from helpers import copystep, rows, save
from profiles import first_bins, grid, levels, segments_of


def noisy(size, events, sd=0.1, seed=0):
    return grid(size, log2=levels(size, events) + np.random.default_rng(seed).normal(0, sd, size))


def plain_viterbi(values, variance, means, log_prior, shift):
    emission = -np.nansum((values[:, :, None] - means) ** 2 / (2 * variance[:, None]), axis=1)
    score, back = emission[0], []
    for t in range(1, len(values)):
        moves = score[:, None] + np.log(
            shift[t] * np.exp(log_prior) + (1 - shift[t]) * np.eye(len(log_prior))
        )
        back.append(moves.argmax(axis=0))
        score = moves.max(axis=0) + emission[t]
    path = [score.argmax()]
    for origin in reversed(back):
        path.append(origin[path[-1]])
    return path[::-1]


@pytest.mark.parametrize("samples", [1, 3])
@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_path_is_that_of_a_plain_viterbi(samples, sparse, seed):
    rng = np.random.default_rng(seed)
    means = np.linspace(-1, 1, 21)[None, :] if samples == 1 else rng.normal(0, 0.5, (samples, 30))
    values = np.repeat(rng.normal(0, 0.5, (20, samples)), 30, axis=0) + rng.normal(0, 0.3, (600, samples))
    values[1:, 1:][rng.random((599, samples - 1)) < 0.1] = np.nan
    variance = rng.uniform(0.05, 0.1, samples)
    shift = (
        shift_chance(np.cumsum(10 ** rng.uniform(2, 6.5, 600)), 1e-4, 1e5) if sparse else np.full(600, 1e-4)
    )
    model = (values, variance, means, level_log_prior(means, variance), shift)
    assert len(set(likeliest_levels(*model))) > 3
    assert list(likeliest_levels(*model)) == plain_viterbi(*model)


def test_the_chance_of_a_shift_grows_with_distance():
    chance = shift_chance(np.cumsum([0, 0, 100, 1e5, 1e5 * np.log2(1e5)]), 1e-5, 1e5)
    assert chance[1:] == pytest.approx([1e-5, 1e-5, 2e-5, 0.5], rel=1e-3)


def test_levels_beyond_one_stay_apart_and_are_medians(tmp_path):
    table = noisy(1000, [(100, 150, 1.3), (150, 200, 2.5), (500, 550, -1), (550, 600, -4)])
    segments = segments_of(tmp_path, table, method="slm")
    assert first_bins(segments) == [0, 100, 150, 200, 500, 550, 600]
    assert segments["log2"][2] == pytest.approx(table["log2"][150:200].median(), abs=1e-4)


def test_one_extreme_bin_leaves_no_breakpoint(tmp_path):
    table = noisy(500, [(200, 201, 3)])
    assert first_bins(segments_of(tmp_path, table, method="slm")) == [0]
    assert first_bins(segments_of(tmp_path, table, method="slm", slm_short_segment=0)) == [0, 200, 201]


def test_short_runs_join_the_left_or_at_the_start_the_right():
    assert list(without_short_runs(np.array([9, 1, 1, 5, 6, 2, 2, 7]), 1)) == [1, 1, 1, 1, 1, 2, 2, 2]


def test_a_finer_step_sees_a_smaller_shift(tmp_path):
    table = noisy(9000, [(3000, 4000, 0.035)], sd=0.03)
    assert len(segments_of(tmp_path, table, method="slm")) == 1
    assert len(segments_of(tmp_path, table, method="slm", slm_step=0.04)) == 3


def test_an_off_centre_aneuploid_profile_keeps_a_short_event(tmp_path):
    table = noisy(3000, [(0, 1000, -1), (1500, 1510, 0.5), (2000, 3000, 1)])
    assert first_bins(segments_of(tmp_path, table.assign(log2=table["log2"] + 0.75), method="slm")) == [
        0,
        1000,
        1500,
        1510,
        2000,
    ]


def test_hslm_finds_a_weak_event_between_long_gaps(tmp_path):
    table = noisy(600, [], sd=0.2)
    table.loc[300:303, "log2"] = -0.5
    table[["start", "end"]] += levels(600, [(300, 304, 2e6), (304, 600, 4e6)]).astype(int)[:, None]
    assert list(segments_of(tmp_path, table, method="hslm")["bins"]) == [300, 4, 296]
    assert len(segments_of(tmp_path, table, method="slm")) == 1


@pytest.fixture
def cohort(tmp_path):
    """Six samples share a weak event, and the first has a short one of its own and a masked stretch."""
    tables = [
        noisy(2000, [(500, 516, 0.35)] + [(1500, 1504, -2)] * (seed == 0), 0.3, seed) for seed in range(6)
    ]
    tables[0].loc[100:120, "log2"] = np.nan
    return [save(table, tmp_path / f"s{index}.tsv") for index, table in enumerate(tables)]


def test_a_cohort_shares_breakpoints_that_no_sample_shows_alone(tmp_path, cohort):
    assert len(segments_of(tmp_path, rows(cohort[1]), method="slm")) == 1
    copystep("segment", cohort[0], method="joint-slm", cohort=cohort, output=tmp_path / "first.tsv")
    first = rows(tmp_path / "first.tsv")
    second = segments_of(tmp_path, rows(cohort[1]), method="joint-slm", cohort=[*cohort[:1:-1], cohort[0]])
    assert first_bins(first) == first_bins(second) == pytest.approx([0, 500, 516, 1500, 1504], abs=2)
    assert first["log2"][3] < -1.5 and abs(second["log2"][3]) < 0.7
    assert first["bins"][0] == second["bins"][0] - 21


def test_one_run_gives_each_sample_the_segments_that_it_gets_alone(tmp_path, cohort):
    copystep("run", *cohort, segment_method="joint-slm", no_plots=True, outdir=tmp_path)
    for member in cohort[0], cohort[-1]:
        alone = segments_of(tmp_path, rows(member), method="joint-slm", cohort=cohort)
        assert rows(tmp_path / f"{member.stem}.segments.tsv").equals(alone)


def test_a_cohort_needs_other_samples_on_the_same_bins(tmp_path, cohort):
    with pytest.raises(UsageError, match="--cohort"):
        segments_of(tmp_path, rows(cohort[1]), method="joint-slm", cohort=[cohort[1]])
    with pytest.raises(DataError, match=r"s1\.tsv: its bins differ"):
        segments_of(tmp_path, noisy(1999, []), method="joint-slm", cohort=[cohort[1]])
