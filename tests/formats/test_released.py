"""The files that each release stored still open, whole. The folders beside this file never change."""

import json
from pathlib import Path

import pandas as pd
import pytest

from helpers import copystep, header, rows, save
from panel.simulated import Laboratory, Result, exons

pytestmark = pytest.mark.parametrize(
    "stored", sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda path: path.name
)


def test_tables(tmp_path, stored):
    counts, ratios, segments, junctions, alleles, calls, summary = (
        next(stored.glob(f"*.{kind}.*"))
        for kind in ("counts", "ratios", "segments", "junctions", "alleles", "calls", "summary")
    )
    copystep("normalize", counts, output=tmp_path / "ratios.tsv")
    assert rows(tmp_path / "ratios.tsv")["reads"].equals(rows(counts)["reads"])
    assert header(counts).items() - header(tmp_path / "ratios.tsv").items() == {("kind", "counts")}
    copystep(
        "call", segments, ratios=ratios, junctions=junctions, alleles=alleles, output=tmp_path / "calls.bed"
    )
    place = ["chrom", "start", "end", "copy_number"]
    assert len(rows(calls)) and rows(tmp_path / "calls.bed")[place].equals(rows(calls)[place])
    copystep("plot", ratios, calls=calls, summary=summary, report=tmp_path / "report.html")


@pytest.mark.parametrize(("method", "recipe"), [("projection", None), ("wisecondorx", "wisecondorx")])
def test_a_panel_of_each_method(tmp_path, stored, method, recipe):
    """The man lacks one copy of 5:10-60 Mb."""
    counts, panel = stored / "panels/man.counts.tsv.gz", stored / f"panels/{method}.panel"
    copystep("run", counts, panel=panel, recipe=recipe, outdir=tmp_path, no_plots=True)
    (call,) = rows(tmp_path / "man.calls.bed").itertuples()
    assert (call.chrom, call.end, call.copy_number) == ("5", 60_000_000, 1) and call.start <= 10_000_000
    assert json.loads((tmp_path / "man.summary.json").read_text())["sex"] == "male"
    copystep("audit", panel, recipe=recipe, output=tmp_path / "audit.tsv")
    assert len(rows(tmp_path / "audit.tsv")) == 10


@pytest.mark.parametrize("start", ["counts", "ratios"])
def test_a_prenatal_panel(tmp_path, stored, start):
    """A tenth of the plasma's DNA is that of a boy with trisomy 21."""
    table, panel = stored / f"panels/plasma.{start}.tsv.gz", stored / "panels/prenatal.panel"
    copystep("run", table, panel=panel, assay="nipt", outdir=tmp_path, no_plots=True)
    summary = json.loads((tmp_path / "plasma.summary.json").read_text())
    unusual = {row["chrom"]: row["verdict"] for row in summary["chromosomes"] if row["verdict"] != "normal"}
    assert unusual == {"21": "trisomy"}
    assert (summary["fetal_sex"], summary["fetal_fraction"]) == ("male", pytest.approx(0.1, abs=0.01))


def test_a_panel_of_exons(tmp_path, stored):
    lab = Laboratory(tmp_path, exons(36), unevenness=0.5, strength=0.01)
    event = (lab.bins["chrom"][8], lab.bins["start"][8], lab.bins["end"][9], 0.5)
    result = Result(lab.sample("case", [event], reads=50_000), stored / "panels/exons.panel")
    assert result.listed("chrom", "start", "end") == [event[:3]]


def shares(folder, bins, **options):
    table = save(pd.DataFrame(bins, columns=["chrom", "start", "end"]).assign(reads=1), folder / "bins.tsv")
    copystep("count", table, output=folder / "counts.tsv", **options)
    return rows(folder / "counts.tsv")[["gc", "n_fraction"]].to_numpy().tolist()


def test_compositions(tmp_path, stored):
    """The plain one is of 50 A and 50 G, then 100 C, then 25 T and 25 N."""
    folder, tiles = stored / "composition", [("c", 0, 100), ("c", 100, 200), ("c", 200, 250)]
    assert shares(tmp_path, tiles, composition=folder / "plain.composition") == [[0.5, 0], [1, 0], [0, 0.5]]
    targets = [("a", 30, 170), ("b", 205, 333)]
    expected = shares(tmp_path, targets, reference=folder / "reference.fa")
    assert shares(tmp_path, targets, composition=folder / "targets.composition") == expected
