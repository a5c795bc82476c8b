import numpy as np
import pytest

from copystep.normalize.methods import METHODS
from copystep.normalize.settings import NormalizeOptions
from helpers import copystep, rows, save
from profiles import grid, in_r, levels


def response(gc):
    return np.exp(-0.5 * ((gc - 0.45) / 0.15) ** 2)


def gc_bias(method, bins):
    return METHODS[method].run(NormalizeOptions(), bins)


@pytest.fixture
def bins():
    rng = np.random.default_rng(0)
    gc, expected = rng.normal(0.42, 0.06, 3000).round(3), rng.uniform(30, 60, 3000)
    return grid(3000, gc=gc, expected=expected, observed=rng.poisson(expected * response(gc)).astype(float))


def test_loess_equals_that_of_r(tmp_path, bins):
    code = 'fit <- loess(observed / expected ~ gc, d, weights=expected, surface="direct")'
    code += "; result <- data.frame(fit=fitted(fit))"
    assert np.allclose(gc_bias("loess", bins), in_r(tmp_path, bins, code)["fit"], atol=1e-6)


def test_a_stratum_has_its_mean_and_no_bin_corrects_itself_alone(bins):
    bins = bins.assign(gc=bins["gc"].round(2))
    bins = bins.assign(bias=gc_bias("strata", bins))
    middle = bins[bins["gc"] == 0.42]
    assert np.allclose(middle["bias"], middle["observed"].sum() / middle["expected"].sum())
    assert bins["bias"].value_counts().min() >= 20


@pytest.mark.parametrize("method", ["loess", "strata"])
def test_odd_bins_do_no_harm(bins, method):
    piled = bins.assign(
        observed=bins["observed"].mask(bins.index == bins["gc"].sub(0.42).abs().argmin(), 1e6)
    )
    assert np.allclose(gc_bias(method, piled), gc_bias(method, bins), atol=0.08)
    assert np.allclose(gc_bias(method, bins.assign(gc=0.4)), bins["observed"].sum() / bins["expected"].sum())
    assert np.isfinite(gc_bias(method, bins[:1])).all()


@pytest.mark.parametrize("method", ["loess", "strata"])
def test_narrow_bins_are_corrected_by_the_gc_of_their_fragments(tmp_path, method):
    rng = np.random.default_rng(1)
    gc = (np.repeat(rng.normal(0.42, 0.05, 1000), 20) + rng.normal(0, 0.06, 20_000)).round(2)
    around = np.convolve(np.pad(gc, 3, "edge"), np.ones(7) / 7, "valid")
    reads = rng.poisson(30 * response(around) * levels(20_000, [(5000, 5400, 0.5)], 1))
    copystep(
        "normalize",
        save(grid(20_000, width=100, gc=gc, reads=reads), tmp_path / "s.tsv"),
        method=method,
        output=tmp_path / "r.tsv",
    )
    ratio = rows(tmp_path / "r.tsv")["ratio"]
    assert ratio[5000:5400].mean() == pytest.approx(0.5, abs=0.03)
    assert reads[around < 0.33].mean() < 0.8 * reads.mean()
    assert ratio[around < 0.33].mean() == pytest.approx(1, abs=0.04)
