"""Figures, judged by their pixels and text."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import planted
from copystep.core.errors import CopystepError
from copystep.core.genome.contigs import Genome
from copystep.core.genome.positions import on_genome
from copystep.plot.figures.polar import polar_figure
from copystep.plot.inputs import read_sample
from copystep.plot.settings import PlotSettings
from copystep.plot.shown.axis import genome_axis
from copystep.plot.shown.thinning import average, find_cuts, standouts
from copystep.plot.stage import plot
from helpers import copystep, refusal, save

BLUE, ORANGE = (0, 114, 178), (213, 94, 0)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    return planted.write_sample(folder) | planted.write_evidence(folder)


def places(path, colour):
    """Where along the axis, from 0 to 1, a colour appears below the legend."""
    pixels = np.asarray(Image.open(path).convert("RGB"))[68:]
    return (np.flatnonzero((pixels == colour).all(axis=2).any(axis=0)) - 120) / 1590


def test_calls_are_drawn_where_they_lie(files, tmp_path):
    others = {name: path for name, path in files.items() if name != "ratios"}
    copystep("plot", files["ratios"], **others, output=tmp_path / "figure.dat")
    total, chr22 = sum(planted.HG38.values()), planted.HG38["chr21"]
    gain, loss = (places(tmp_path / "figure.dat", colour) * total for colour in (ORANGE, BLUE))
    assert (gain.min(), gain.max()) == pytest.approx((20e6, 30e6), abs=6e5)
    assert (loss.min(), loss.max()) == pytest.approx((chr22 + 18.9e6, chr22 + 40e6), abs=9e5)
    assert not ((loss > chr22 + 22e6) & (loss < chr22 + 39e6)).any()


@pytest.mark.parametrize(("form", "magic"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_formats_repeat_to_the_byte(files, tmp_path, monkeypatch, form, magic):
    plot(PlotSettings(**files, output=tmp_path / f"one.{form}", report=tmp_path / "one.html"))
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    plot(PlotSettings(**files, output=tmp_path / "two.dat", figure_format=form, report=tmp_path / "two.html"))
    assert (tmp_path / "two.dat").read_bytes().startswith(magic)
    assert (tmp_path / f"one.{form}").read_bytes() == (tmp_path / "two.dat").read_bytes()
    assert (tmp_path / "one.html").read_bytes() == (tmp_path / "two.html").read_bytes()


@pytest.mark.parametrize(
    ("locus", "shown", "absent"),
    [
        ("22", ["q11.21", "TBX1", "QUIET"], ["APP"]),
        (
            "chr22:16,000,001-25,000,000",
            [
                *("DiGeorge", "Allele fraction", "DEL, 17 fragments"),
                "BND to chr21:20,000,000, 5 fragments (9 split, 8 paired; 12 counted twice)",
            ],
            ["QUIET"],
        ),
        ("app", ["APP", "q22.1"], ["TBX1"]),
    ],
)
def test_loci(files, tmp_path, locus, shown, absent):
    plot(PlotSettings(**files, locus=locus, output=tmp_path / "figure.svg"))
    text = (tmp_path / "figure.svg").read_text()
    assert all(f">{word}<" in text for word in shown) and not any(f">{word}<" in text for word in absent)


def test_polar_view_has_depth_as_radius_and_rank_as_angle(files):
    sample = read_sample(PlotSettings(**files))
    lines = {
        line.get_label(): line.get_data() for line in polar_figure(sample, sample.axis, 12).axes[0].lines
    }
    step = 2 * np.pi / 9
    np.testing.assert_allclose(lines["Gain"], [[step], [1.5]], atol=1e-3)
    np.testing.assert_allclose(lines["Loss"], [[4 * step, 6 * step], [0.5, 0]], atol=5e-3)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"locus": "NOSUCH"}, "not a contig, region or gene"),
        ({"locus": "chr22:90000000-91000000"}, "is empty"),
        ({"view": "polar", "segments": ()}, "needs segments"),
        ({"ratios": ()}, "need its ratios"),
        ({"output": None}, "nothing to write"),
        ({"output": "figure.jpg"}, "cannot be jpg"),
    ],
)
def test_bad_requests(files, tmp_path, monkeypatch, options, words):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CopystepError, match=words):
        plot(PlotSettings(**files | {"output": "figure.png"} | options))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["calls", "summary"])
def test_files_of_another_sample_are_refused(files, tmp_path, kind):
    other = planted.write_sample(tmp_path, "S2", width=1_000_000)[kind]
    line = refusal("plot", files["ratios"], **{kind: other}, output=tmp_path / "figure.png")
    assert "S2" in line and "S1" in line


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"chrom": ["a"], "start": [0], "end": [10], "log2": [0.0]}),
        pd.DataFrame({"chrom": "名$_{", "start": np.arange(5000), "end": np.arange(5000) + 1, "ratio": 0.0}),
        pd.DataFrame({"chrom": [f"s{i}" for i in range(5000)], "start": 0, "end": 900, "log2": 0.1}),
    ],
    ids=["one bin", "all empty", "scaffolds"],
)
def test_odd_plain_tables_draw(tmp_path, frame):
    ratios = save(frame.assign(reads=0, gc=0.4), tmp_path / "plain.tsv")
    calls = save(frame.iloc[:1, :3].assign(type="del"), tmp_path / "calls.tsv")
    plot(
        PlotSettings(
            ratios=ratios,
            calls=calls,
            output=tmp_path / "f.png",
            report=tmp_path / "r.html",
            pdf_report=tmp_path / "r.pdf",
        )
    )
    assert len(places(tmp_path / "f.png", BLUE)) and "1 loss, covering" in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize("seed", range(4))
def test_thinning_keeps_uncalled_events_and_the_mean(seed):
    rng = np.random.default_rng(seed)
    events = [(0, 16), (1, 200), (3, 300), (12, 2)]
    starts = [50_000 * (index + 1) + rng.integers(1000) for index in range(len(events))]
    copies = np.full(300_000, 2)
    for start, (count, length) in zip(starts, events, strict=True):
        copies[start : start + length] = count
    genome, at = Genome({"one": len(copies)}), np.arange(len(copies))
    bins = pd.DataFrame({"chrom": "one", "start": at, "end": at + 1, "weight": 10 * np.log(2) ** 2})
    bins = on_genome(bins.assign(ratio=rng.poisson(5 * copies) / 10), genome)
    points = average(genome_axis(genome, bins).place(bins.assign(cut=find_cuts(bins, []))), 2000)
    assert len(points) < 250 and points["count"].sum() == len(bins)
    assert np.average(points["ratio"], weights=points["count"]) == pytest.approx(bins["ratio"].mean())
    for start, (count, length) in zip(starts, events, strict=True):
        inside = points.loc[points["middle"].between(start, start + length), "ratio"]
        assert ((inside - 1) / (count / 2 - 1)).max() > 0.75


def test_noise_alone_does_not_stand_out():
    ratio = np.random.default_rng(1).poisson(5, 1_000_000) / 5
    assert len(standouts(ratio, np.full(len(ratio), 5 * np.log(2) ** 2))) == 0
