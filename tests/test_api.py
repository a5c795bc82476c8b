"""The stages on tables in memory, beside the executables."""

import inspect
import json
import re
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.figure import Figure

from copystep import api
from copystep.core.errors import CopystepError
from copystep.simulate.alignments import simulate_sample
from copystep.simulate.counts import simulate_counts
from copystep.simulate.genomes import Event
from helpers import copystep, refusal, rows, save

CONTIGS = {"a": 2_000_000, "b": 1_000_000}
LOSS = Event("a", 500_000, 600_000, 1)


def test_the_manuals_example_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[1] / "docs/python.md").read_text()
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names := {})
    (call,) = names["called"].calls.frame.itertuples()
    assert (call.start, call.end, call.copy_number) == pytest.approx((1_000_000, 1_200_000, 1), rel=0.003)
    assert isinstance(names["figure"], Figure) and names["figure"]._repr_png_().startswith(b"\x89PNG")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("recipe", [None, "cony"])
def test_the_bytes_of_the_executables(tmp_path, recipe):
    sample = simulate_sample(tmp_path, depth=8, snp_spacing=1000)
    counting = {"reference": sample.reference, "snps": sample.snps, "recipe": recipe}
    copystep("run", sample.alignments, outdir=tmp_path, no_plots=True, **counting)
    counted = api.count(sample.alignments, **counting)
    ratios = api.normalize(counted, recipe=recipe)
    found = api.segment(ratios, junctions=counted, recipe=recipe)
    called = api.call(found, ratios, junctions=counted, alleles=counted, posteriors=found, recipe=recipe)
    made = {"counts.tsv.gz": counted.counts, "ratios.tsv.gz": ratios, "segments.tsv": found.segments}
    for ending, table in made.items():
        api.save(table, tmp_path / f"api.{ending}")
        assert (tmp_path / f"api.{ending}").read_bytes() == (tmp_path / f"demo.{ending}").read_bytes()
    api.save(called.calls, tmp_path / "api.calls.bed")
    assert rows(tmp_path / "api.calls.bed").equals(rows(tmp_path / "demo.calls.bed"))
    summary = json.loads((tmp_path / "demo.summary.json").read_text())
    del summary["settings"]["call.vcf_version"], summary["settings"]["call.seg_without_chr"]
    assert called.summary == summary


def test_a_panel_and_a_cohort_of_dataframes(tmp_path):
    controls = {f"c{seed}": simulate_counts(CONTIGS, seed=seed) for seed in range(2, 8)}
    built = api.panel(controls)
    copystep("panel", *(save(c, tmp_path / name) for name, c in controls.items()), output=tmp_path / "panel")
    api.save(built.panel, tmp_path / "api.panel")
    assert (tmp_path / "api.panel").read_bytes() == (tmp_path / "panel").read_bytes()
    assert list(built.audit["sample"]) == list(controls)

    genes = pd.DataFrame({"Chromosome": "a", "Start": [520_000, 900_000], "End": [540_000, 920_000]})
    ratios = api.normalize(simulate_counts(CONTIGS, [LOSS]), panel=built)
    segments = api.segment(ratios)
    called = api.call(segments, ratios, panel=built, genes=genes.assign(gene=["IN", "OUT"]))
    assert called.genes.frame.set_index("gene")["copy_number"].to_dict() == {"IN": 1, "OUT": 2}
    other = api.segment(api.normalize(controls["c2"], sample="other"))
    labels = {
        text.get_text()
        for axes in api.plot(segments=[segments, other]).axes
        for text in axes.get_yticklabels()
    }
    assert {"sample", "other"} <= labels


@pytest.mark.parametrize(
    "options",
    [{"method": "lowess"}, {"loess_span": 2}, {"threads": "two"}, {"gc": "nowhere"}, {"genome": "hg18"}],
)
def test_the_errors_of_the_command_line(tmp_path, options):
    counts = simulate_counts(CONTIGS)
    with pytest.raises(CopystepError) as error:
        api.normalize(counts, **options)
    assert str(error.value) in refusal(
        "normalize", save(counts, tmp_path / "c"), output=tmp_path / "r", **options
    )


def test_mistakes_of_a_notebook():
    counts = simulate_counts(CONTIGS)
    with pytest.raises(CopystepError, match="no option binsize"):
        api.count(counts, binsize=5000)
    with pytest.raises(CopystepError, match="negative"):
        api.normalize(counts.assign(reads=-1))
    with pytest.raises(CopystepError, match="this is a counts table"):
        api.segment(api.count(counts).counts)


def test_help_shows_each_option_and_its_default():
    assert inspect.signature(api.call).parameters["min_quality"].default == 7
    assert "min_quality: " in api.call.__doc__
