"""The executables as a user chains them, by hand and with `copystep run`."""

import json
import subprocess
import sys

import pytest

from copystep.simulate.alignments import simulate_sample
from copystep.simulate.counts import simulate_counts
from copystep.simulate.genomes import Event
from helpers import BIN, attempt, copystep, header, refusal, rows, save

CONTIGS = {"a": 2_000_000}
LOSS = Event("a", 500_000, 600_000, 1)
ENDINGS = (
    "counts.tsv.gz ratios.tsv.gz segments.tsv calls.bed calls.vcf.gz seg summary.json chromosomes.tsv "
    "genome.png report.html"
)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return simulate_sample(tmp_path_factory.mktemp("sample"), depth=8)


def test_run_writes_the_bytes_that_the_stages_write(tmp_path, sample):
    copystep("run", sample.alignments, reference=sample.reference, outdir=tmp_path / "run", threads=2)
    counts, ratios, segments, calls, vcf, seg, summary, chromosomes, figure, report = (
        tmp_path / f"demo.{e}" for e in ENDINGS.split()
    )
    junctions = tmp_path / "demo.junctions.tsv.gz"
    copystep("count", sample.alignments, reference=sample.reference, output=counts, junctions=junctions)
    copystep("normalize", counts, output=ratios)
    copystep("segment", ratios, junctions=junctions, output=segments)
    evidence = {"ratios": ratios, "junctions": junctions, "reference": sample.reference}
    copystep(
        "call", segments, **evidence, output=calls, vcf=vcf, seg=seg, summary=summary, chromosomes=chromosomes
    )
    copystep(
        "plot",
        ratios,
        segments=segments,
        calls=calls,
        summary=summary,
        junctions=junctions,
        chromosomes=chromosomes,
        output=figure,
        report=report,
    )
    made = sorted((tmp_path / "run").iterdir())
    assert [file.name for file in made] == sorted(file.name for file in tmp_path.glob("demo.*"))
    assert [file.name for file in made if file.read_bytes() != (tmp_path / file.name).read_bytes()] == []
    assert str(tmp_path) not in json.dumps([header(calls), summary.read_text()])

    copystep("run", ratios, junctions=junctions, outdir=tmp_path / "later", no_plots=True)
    assert (tmp_path / "later/demo.calls.bed").read_bytes() == calls.read_bytes()


def test_the_demo_finds_what_it_planted(tmp_path):
    printed = copystep("demo", outdir=tmp_path).stdout
    assert printed.count("quality") == len(rows(tmp_path / "demo.calls.bed")) == 5


def test_a_second_run_compiles_nothing(tmp_path, sample, monkeypatch):
    options = {"reference": sample.reference, "outdir": tmp_path, "no_plots": True}
    copystep("run", sample.alignments, **options)
    monkeypatch.setenv("NUMBA_DEBUG_CACHE", "1")
    log = copystep("run", sample.alignments, **options).stdout
    assert "data loaded" in log
    assert "data saved" not in log


def test_help_imports_nothing_heavy():
    code = "import sys; from copystep.cli import COMMANDS; [c.parser() for c in COMMANDS.values()]; "
    loaded = subprocess.check_output([sys.executable, "-c", code + "print(*sys.modules)"], text=True).split()
    assert not {"numpy", "numba", "pandas", "pyarrow", "pysam", "matplotlib"} & set(loaded)
    assert "--bin-size" in subprocess.check_output([BIN / "copystep", "count", "--help"], text=True)


def test_one_bad_sample_costs_the_others_nothing(tmp_path):
    good = [save(simulate_counts(CONTIGS, [LOSS], seed=seed), tmp_path / f"s{seed}.tsv") for seed in (1, 2)]
    empty = save(simulate_counts(CONTIGS).assign(reads=0), tmp_path / "empty.tsv")
    (tmp_path / "again").mkdir()
    twin = save(simulate_counts(CONTIGS), tmp_path / "again/s1.tsv")
    result = attempt("run", good[0], empty, twin, good[1], outdir=tmp_path / "out")
    assert result.returncode == 1
    assert f"error: {empty}: " in result.stderr
    assert f"error: {twin}: its sample is named s1" in result.stderr
    assert {file.name.split(".")[0] for file in (tmp_path / "out").iterdir()} == {"s1", "s2", "cohort"}
    assert len(rows(tmp_path / "out/s1.calls.bed")) == 1
    assert (tmp_path / "out/cohort/report.html").exists()


def test_a_failed_run_leaves_earlier_results_whole(tmp_path):
    counts = save(simulate_counts(CONTIGS, [LOSS]), tmp_path / "s.tsv")
    copystep("run", counts, outdir=tmp_path / "out", no_plots=True)
    before = {file: file.read_bytes() for file in (tmp_path / "out").iterdir()}
    (tmp_path / "alleles.tsv").write_text("chrom\tposition\n")
    assert "ref_reads" in refusal(
        "run", counts, outdir=tmp_path / "out", bin_size=5000, alleles=tmp_path / "alleles.tsv"
    )
    assert {file: file.read_bytes() for file in (tmp_path / "out").iterdir()} == before


def test_an_output_never_replaces_an_input(tmp_path):
    counts = save(simulate_counts(CONTIGS), tmp_path / "s.counts.tsv.gz")
    content = counts.read_bytes()
    assert "is an input" in attempt("normalize", counts, "-o", counts).stderr
    assert "is an input" in refusal("run", counts, outdir=tmp_path, no_plots=True)
    assert counts.read_bytes() == content


def test_a_sample_against_itself_is_flat(tmp_path):
    counts = save(simulate_counts(CONTIGS, [LOSS]), tmp_path / "s.tsv")
    copystep("run", counts, control=counts, outdir=tmp_path, no_plots=True)
    assert rows(tmp_path / "s.ratios.tsv.gz")["log2"].abs().max() == 0
    assert rows(tmp_path / "s.calls.bed").empty


def test_a_control_on_a_grid_that_nests_is_merged_and_any_other_is_refused(tmp_path):
    counts = save(simulate_counts(CONTIGS, [LOSS]), tmp_path / "s.tsv")
    coarse = save(simulate_counts(CONTIGS, bin_size=5000, fragments=200, seed=2), tmp_path / "coarse.tsv")
    copystep("normalize", counts, control=coarse, output=tmp_path / "ratios.tsv")
    merged = rows(tmp_path / "ratios.tsv")
    assert list(merged["reads"]) == list(rows(counts)["reads"].to_numpy().reshape(-1, 5).sum(axis=1))
    odd = save(simulate_counts(CONTIGS, bin_size=1500), tmp_path / "odd.tsv")
    message = refusal("normalize", counts, control=odd, output=tmp_path / "refused.tsv")
    assert "do not nest" in message and "odd.tsv" in message and "s.tsv" in message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bin_size": "ten"}, "invalid int"),
        ({"assay": "tumour"}, "choose one of"),
        ({"purity": 2}, "at most 1"),
        ({"purity": "nan"}, "at least"),
        ({"gc": "nowhere.wig"}, "no such file"),
        ({"sample": "../elsewhere"}, "cannot be used"),
        ({"genome": "hg18"}, "no such build"),
    ],
)
def test_bad_options_are_one_line(tmp_path, options, cause):
    counts = save(simulate_counts(CONTIGS), tmp_path / "s.tsv")
    assert cause in refusal("run", counts, outdir=tmp_path / "out", **options)
    assert not list(tmp_path.glob("out/*"))


def test_a_rerun_leaves_no_report_of_other_calls(tmp_path):
    counts = save(simulate_counts(CONTIGS, [LOSS]), tmp_path / "s.tsv")
    (tmp_path / "s.report.html").write_text("an earlier run's")
    copystep("run", counts, outdir=tmp_path, no_plots=True)
    assert not (tmp_path / "s.report.html").exists()
    assert "--exclude" in refusal(
        "run", tmp_path / "s.ratios.tsv.gz", exclude=tmp_path / "s.calls.bed", outdir=tmp_path
    )


def test_a_long_batch_does_not_keep_each_samples_garbage():
    script = """
import gc
from copystep.core.options.command import load_quickly
for _ in range(3):
    garbage = [[] for _ in range(1000)]
    for item in garbage:
        item.append(item)
    del garbage, item
    load_quickly("json:loads")
    print(gc.get_freeze_count())
"""
    counts = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.split()
    assert int(counts[-1]) <= int(counts[0]) + 100
