"""What all the published methods must do, alone and in any pairing."""

import itertools

import numpy as np
import pandas as pd
import pytest

from copystep.core.errors import DataError
from helpers import copystep, real_data, refusal, rows, save
from profiles import assert_found, calls_of, grid, levels, segments_of, sequenced

SEGMENTERS = ["cbs", "slm", "hslm", "two-stage", "rjmcmc"]
PUBLISHED = [("rjmcmc", "bayes-factor"), ("two-stage", "pcc"), ("cbs", "lof"), ("slm", "cutoff")]
EVENTS = [(500, 560, 1), (1500, 1580, 4), (2500, 2530, 0)]


@pytest.mark.parametrize(
    ("segmenter", "caller"),
    list(itertools.product([*SEGMENTERS, "multiscale"], ["cutoff", "pcc", "lof", "posterior"])),
)
def test_any_segmenter_feeds_any_caller(tmp_path, segmenter, caller):
    assert_found(calls_of(tmp_path, sequenced(4000, EVENTS, 300), segmenter, caller), EVENTS)


@pytest.mark.parametrize(("segmenter", "caller"), PUBLISHED)
def test_clean_samples_give_no_calls(tmp_path, segmenter, caller):
    tables = [grid(500, ratio=1.0), *(sequenced(10_000, [], 20, seed=seed) for seed in range(4))]
    assert sum(len(calls_of(tmp_path, table, segmenter, caller)) for table in tables) == 0


@pytest.mark.parametrize(("segmenter", "caller"), PUBLISHED)
def test_a_male_x_is_normal_at_one_copy(tmp_path, segmenter, caller):
    table = pd.concat(
        [sequenced(6000, [], 300), sequenced(2000, [(500, 560, 2), (900, 940, 0)], 300, base=1, chrom="X")]
    )
    calls = calls_of(tmp_path, table, segmenter, caller, sex="male")
    assert_found(calls, [(500, 560, 3), (900, 940, 0)])
    assert set(calls["chrom"]) == {"X"}
    assert caller == "pcc" or list(calls["copy_number"]) == [2, 0]


@pytest.mark.parametrize(("segmenter", "caller"), PUBLISHED)
def test_no_call_bridges_a_long_gap(tmp_path, segmenter, caller):
    table = sequenced(8000, [(2900, 5100, 1)], 300)
    table.loc[3000:4999, "ratio"] = np.nan
    assert_found(calls_of(tmp_path, table, segmenter, caller), [(2900, 3000, 1), (5000, 5100, 1)])


@pytest.mark.parametrize("method", SEGMENTERS)
def test_every_usable_bin_is_in_one_segment_at_any_thread_count(tmp_path, method):
    parts = [sequenced(size, EVENTS, 10, seed=size, chrom=f"s{size}") for size in (1, 2, 3, 30, 1600, 2600)]
    table = pd.concat([*parts, grid(50, "empty", ratio=0.0), grid(5, "masked", ratio=np.nan)])
    texts = []
    for threads in (1, 3):
        assert segments_of(tmp_path, table, method=method, threads=threads)["bins"].sum() == len(table) - 5
        texts.append((tmp_path / "segments.tsv").read_bytes())
    assert texts[0] == texts[1]


@pytest.mark.parametrize(("segmenter", "caller"), PUBLISHED[:3])
def test_too_few_bins_are_refused_with_what_is_needed(tmp_path, segmenter, caller):
    with pytest.raises(DataError, match=r"needs (over )?\d+"):
        calls_of(tmp_path, sequenced(8, []), segmenter, caller)


def test_options_of_another_method_are_refused(tmp_path):
    ratios, output = save(sequenced(100, []), tmp_path / "s.tsv"), tmp_path / "out.tsv"
    assert "rjmcmc" in refusal("segment", ratios, method="cbs", posteriors=tmp_path / "p.tsv", output=output)
    assert "joint-slm" in refusal("segment", ratios, method="cbs", cohort=[ratios], output=output)


@pytest.mark.parametrize(
    ("options", "first_bins"),
    [
        ({}, [100, 700]),
        ({"cutoff_loss": -0.2, "cutoff_gain": 1}, [100, 300]),
        ({"assay": "tumor", "purity": 0.5}, [100, 300, 500, 700]),
    ],
)
def test_cutoff_is_a_third_of_a_copy_unless_told(tmp_path, options, first_bins):
    copies = levels(2000, [(100, 150, 1.66), (300, 350, 1.68), (500, 550, 2.32), (700, 750, 2.34)], 2)
    assert (
        list(calls_of(tmp_path, grid(2000, ratio=copies / 2), "cbs", "cutoff", **options)["start"] // 1000)
        == first_bins
    )


@pytest.mark.parametrize("recipe", ["cony", "cnv-pcc", "circnv", "slm"])
def test_each_recipe_finds_the_published_deletion_in_real_reads(tmp_path, recipe):
    (tmp_path / "window.bed").write_text("chr16\t1000000\t1600000\n")
    options = {"regions": tmp_path / "window.bed", "min_base_quality": 0, "sample": "s", "no_plots": True}
    copystep("run", real_data("cmgg_poscon/PosCon1.cram"), recipe=recipe, outdir=tmp_path, **options)
    assert_found(rows(tmp_path / "s.calls.bed").query("end - start > 20_000"), [(1500, 1539, 0)], slack=1)
