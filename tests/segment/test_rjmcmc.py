import collections
import itertools

import numpy as np
import pytest
from scipy.special import gammaln
from scipy.stats import multivariate_t

from copystep.call.settings import CallSettings
from copystep.call.stage import call
from copystep.core.errors import DataError
from copystep.core.stats.draws import stream
from copystep.core.tables.posteriors import labels
from copystep.segment.rjmcmc.chain import advance, start_chain, visits
from copystep.segment.rjmcmc.model import SHAPE, Priors
from helpers import copystep, header, refusal, rows, save
from profiles import assert_found, calls_of, grid, levels, segments_of, sequenced


def log_posterior(path, signal, priors, section):
    """The paper's formula, with each region's likelihood as a multivariate t density."""
    first = np.flatnonzero(np.diff(path, prepend=-1))
    states, share = np.array(path)[first], priors.share
    total = (len(first) - 1) * np.log(priors.break_chance / (1 - priors.break_chance)) + np.log(
        share[states[0]]
    )
    for state, values in zip(states, np.split(signal, first[1:]), strict=True):
        shape = section.beta[state] / SHAPE * (np.eye(len(values)) + 1 / section.kappa)
        total += multivariate_t.logpdf(values, np.full(len(values), priors.mean[state]), shape, 2 * SHAPE)
    steps = collections.Counter(itertools.pairwise(states))
    for (before, after), count in steps.items():
        prior = share[after] / (1 - share[before])
        total += gammaln(count + prior) - gammaln(prior)
    return total - gammaln(1 + np.bincount(states[:-1])).sum()


@pytest.mark.parametrize(("windows", "states"), [(6, 3), (5, 4), (2, 3)])
def test_the_chain_samples_the_enumerated_posterior(windows, states):
    rng = np.random.default_rng(windows)
    share, signal = rng.dirichlet(np.full(states, 5)), rng.normal(0, 0.5, windows)
    priors = Priors(0.0, np.linspace(-0.6, 0.6, states), rng.uniform(0.2, 0.5, states), share, 1.0, 0.3)
    section = priors.section(signal, np.ones(windows))
    paths = np.array(list(itertools.product(range(states), repeat=windows)))
    exact = np.exp([log_posterior(path, signal, priors, section) for path in paths])
    exact /= exact.sum()

    chain, regions = start_chain(np.zeros(windows, np.int8), states, stream(1)), []
    for _ in range(40_000):
        advance(chain, section, 40)
        regions.append(chain.regions[0])
    by_window = np.einsum("p,pwk->wk", exact, np.eye(states)[paths])
    by_regions = np.bincount((np.diff(paths) != 0).sum(axis=1) + 1, exact)
    assert np.abs(visits(chain) / 1_600_000 - by_window).max() < 0.01
    assert np.abs(np.bincount(regions, minlength=windows + 1) / 40_000 - by_regions).max() < 0.01


def test_windows_that_share_reads_count_for_less():
    noise = np.random.default_rng(0).normal(0, 0.3, 100_000)
    powers = [
        Priors.of(np.convolve(noise, np.ones(k) / k, "same"), np.ones(100_000), 5, 100, 1e-4).power
        for k in (1, 4)
    ]
    assert powers == pytest.approx([1, 0.25], rel=0.12)


def test_a_label_needs_its_bayes_factor_and_more_visits_than_normal():
    prior = np.array([0.2, 0.4, 0.3999, 0.0001])
    posterior = np.array(
        [[0, 0.95, 0.05, 0, 0], [0, 0.9, 0.1, 0, 0], [0, 0, 0.9, 0, 0.1], [0, 0, 0, 0.7, 0.3]]
    )
    state, factor = labels(posterior, prior, 2, 20)
    assert list(state) == [1, 2, 2, 3]
    assert factor[0] == pytest.approx(38, rel=0.01)


def test_copy_numbers_and_posteriors_through_the_executables(tmp_path):
    events = [(300, 350, 1), (480, 530, 3), (900, 910, 0), (1200, 1260, 4), (1500, 1550, 9)]
    ratios = save(sequenced(2000, events, 80), tmp_path / "s.tsv")
    files = {"posteriors": tmp_path / "p.tsv.gz", "recipe": "cony"}
    copystep("segment", ratios, output=tmp_path / "seg.tsv", **files)
    copystep("call", tmp_path / "seg.tsv", ratios=ratios, output=tmp_path / "calls.bed", **files)
    calls, posteriors = rows(tmp_path / "calls.bed"), rows(files["posteriors"])
    assert_found(calls, events)
    assert list(calls["copy_number"]) == [1, 3, 0, 4, 9]
    assert calls["bayes_factor"].min() > 20
    assert posteriors["bins"].sum() == 2000
    assert np.allclose(posteriors.filter(regex=r"p\d").sum(axis=1), 1, atol=1e-3)
    assert "--posteriors" in refusal(
        "call", tmp_path / "seg.tsv", ratios=ratios, recipe="cony", output=tmp_path / "no.bed"
    )


def test_chance_zeros_at_low_depth_are_not_homozygous_deletions(tmp_path):
    table = sequenced(20_000, [(3000, 6000, 1), (12_000, 12_200, 0)], fragments=1.5, width=100)
    assert (table["ratio"] == 0).mean() > 0.2
    calls = calls_of(tmp_path, table, "rjmcmc", "bayes-factor")
    assert_found(calls, [(300, 600, 1), (1200, 1220, 0)], slack=5)
    assert list(calls["copy_number"]) == [1, 0]


def test_precise_levels_between_states_take_the_nearest(tmp_path):
    events = [(500, 1500, 1.28), (2000, 2500, 0.56)]
    calls = calls_of(tmp_path, sequenced(6000, events, 2000), "rjmcmc", "bayes-factor")
    assert_found(calls, events)
    assert list(calls["copy_number"]) == [1, 1]


def test_a_paired_sample_has_three_states_and_loses_the_shared_events(tmp_path):
    rng, common = np.random.default_rng(0), [(500, 600, 1)]
    case, control = (
        save(grid(4000, width=100, depth=rng.poisson(20 * levels(4000, events, 2))), tmp_path / f"{name}.tsv")
        for name, events in (("case", [*common, (2000, 2200, 5), (3000, 3100, 1)]), ("control", common))
    )
    copystep("run", case, control=control, recipe="cony", outdir=tmp_path, no_plots=True)
    assert len(header(tmp_path / "case.posteriors.tsv.gz")["rjmcmc.prior"].split(",")) == 3
    assert_found(rows(tmp_path / "case.calls.bed"), [(200, 220, 5), (300, 310, 1)], slack=1)
    assert list(rows(tmp_path / "case.calls.bed")["copy_number"]) == [5, 1]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text.replace("##rjmcmc.prior", "##other"), "prior"),
        (lambda text: text.replace("\t0\t0\t1\t0", "\t0\t0\tNA\t0"), "add up"),
        (lambda text: text.replace("\t1000000\t", "\t999000\t"), "does not cover"),
    ],
)
def test_posteriors_that_do_not_fit_are_refused(tmp_path, damage, cause):
    posteriors = tmp_path / "posteriors.tsv"
    segments_of(tmp_path, sequenced(1000, []), method="rjmcmc", posteriors=posteriors)
    posteriors.write_text(damage(posteriors.read_text()))
    files = {
        "ratios": tmp_path / "sample.tsv",
        "segments": tmp_path / "segments.tsv",
        "output": tmp_path / "c.bed",
    }
    with pytest.raises(DataError, match=cause):
        call(CallSettings.of(**files, recipe="cony", posteriors=posteriors))
