"""The exon table, which a lab signs out: nothing in it is normal that was not seen to be."""

import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cases.kit import (
    Change,
    copystep,
    counts,
    exons,
    genome,
    inside,
    random,
    single_reads,
    targets,
    write_bam,
    write_rows,
)
from copystep import api
from helpers import header, program, rows

GENES = [(f"chr{n}", 20_000_000, 20) for n in range(1, 9)] + [
    ("chrX", 31_000_000, 20),
    ("chrY", 7_000_000, 5),
]
ALL = targets(GENES)
FAINT, DEAD, MISSED = 22, 24, 26  # exons 3, 5 and 7 of the second gene
BINS = ALL.assign(gene="=" + ALL["chrom"].str.upper()).drop(index=MISSED)
LOSS = exons(BINS, "chr3", 4, 6, 1)


def library(name, changes=(), sex="XX", noise=0.02):
    yields = pd.Series(random("yields").lognormal(np.log(900), 0.2, len(BINS)), BINS.index)
    yields[[FAINT, DEAD]] = 40, 0
    reads = yields.to_numpy() * random(f"{name} noise").lognormal(0, noise, len(BINS))
    return counts(name, changes, sex, bins=BINS, reads=reads)


def ref_flat(path, genes=GENES):
    """The third gene is on the reverse strand."""
    lines = []
    for number, (chrom, start, count) in enumerate(genes, 1):
        starts = start + 20 + 3000 * np.arange(count)
        span, lists = (starts[0], starts[-1] + 160), [",".join(map(str, at)) for at in (starts, starts + 160)]
        lines.append([f"G{number}", f"NM_{number}.1", chrom, "+-"[number == 3], *span, *span, count, *lists])
    return write_rows(path, lines)


@pytest.fixture(scope="module")
def panel():
    controls = {f"c{i}": library(f"c{i}", sex=["XX", "XY"][i % 2]) for i in range(20)}
    return api.panel(controls, genome="hg19").panel


def called(table, panel, **options):
    ratios = api.normalize(table, panel=panel, genome="hg19")
    return api.call(api.segment(ratios), ratios, panel=panel, **options)


def test_a_woman_with_a_loss(panel):
    api.save(panel, "panel")
    made = called(library("a", [LOSS]), panel)
    api.save(made.evidence.ratios, "ratios"), api.save(made.segments, "segments")
    inputs = ("segments", "--ratios", "ratios", "--panel", "panel", "--genes", ref_flat("genes"))
    outputs = ("-o", "bed", "--vcf", "vcf", "--exons", "exons", "--summary", "a.summary.json")
    assert (result := copystep("call", *inputs, *outputs)).status == 0, result
    table = rows("exons")
    assert header("exons")["kind"] == "exons"
    assert table[["chrom", "exon"]].to_numpy().tolist() == [
        [chrom, count - i if chrom == "chr3" else i + 1] for chrom, _, count in GENES for i in range(count)
    ]
    expected = pd.DataFrame({"verdict": "normal", "copy_number": 2.0, "reason": "."}, ALL.index)
    expected.loc[inside(ALL, *LOSS[:3])] = "loss", 1, "."
    expected.loc[ALL["chrom"] == "chrY"] = "not applicable", np.nan, "no_such_chromosome"
    for row, reason in ((FAINT, "low_power"), (DEAD, "masked_panel"), (MISSED, "no_target")):
        expected.loc[row] = "not judged", np.nan, reason
    pd.testing.assert_frame_equal(table[list(expected)], expected)
    assert pd.read_json("a.summary.json", typ="series")["targets"] == {
        **{"total": 179, "judged": 177, "judged_fraction": pytest.approx(0.9888), "exons_without_target": 1},
        **{"not_judged": {"low_power": 1, "masked_panel": 1}, "genes": 9, "genes_not_judged": []},
        "exons_not_judged": {"G2": "3, 5, 7"},
    }
    assert list(rows("bed")["exons"]) == ["G3 NM_3.1 exons 15-17 of 20"]
    query = [program("bcftools"), "query", "-i", 'FILTER="PASS"', "-f", "%EXONS", "vcf"]
    assert subprocess.check_output(query, text=True).strip() == "G3_NM_3.1_exons_15-17_of_20"


def test_without_annotation_the_tables_own_names_are_used_and_stay_text(panel):
    made = called(library("b", sex="XY"), panel)
    table = made.exons.frame
    assert list(table["gene"]) == list("'" + BINS["gene"])
    assert set(table.loc[table["chrom"] == "chrX", "copy_number"]) == {1}
    assert made.summary["targets"]["exons_not_judged"] == {"'=CHR2": "2 unnumbered targets"}


def test_a_filtered_call_is_neither_a_change_nor_normal(panel):
    made = called(library("a", [LOSS]), panel, min_quality=1000, genes=ref_flat("genes"))
    lost = made.exons.frame[inside(ALL, *LOSS[:3])]
    assert set(lost["verdict"]) == {"unclear"} and set(lost["reason"]) == {"filtered_LowQuality"}
    assert lost["copy_number"].isna().all()
    assert made.summary["targets"]["not_judged"]["filtered_LowQuality"] == 3


def test_a_target_in_doubt_is_not_normal_though_nothing_was_called(panel):
    made = called(library("a"), panel, genes=ref_flat("genes"))
    figures = pd.DataFrame({"quality": np.where(made.evidence.bins["chrom"] == "chr1", 9, 10), "power": 0.9})
    made = replace(made, findings=replace(made.findings, targets=figures))
    assert set(made.exons.frame["verdict"][:20]) == {"unclear"}
    assert made.summary["targets"]["genes_not_judged"] == ["G1"]


def test_a_failed_sample_has_no_judged_exon(panel):
    made = called(library("a", [LOSS]), panel, sex="male")
    assert not made.summary["quality_control"]["passed"]
    assert set(made.exons.frame["verdict"]) == {"not judged"}
    assert made.exons.frame[["copy_number", "quality", "power"]].isna().all(axis=None)
    assert made.summary["targets"]["judged_fraction"] == 0


def test_a_caller_that_gives_no_power_calls_nothing_normal(panel):
    made = called(library("a", [LOSS]), panel, method="cutoff")
    assert "normal" not in set(made.exons.frame["verdict"]) and made.summary["targets"] is None


def test_a_genome_has_no_exon_rows_but_its_calls_name_their_exons():
    loss = Change("chr3", 60_000_000, 70_000_000, 1)
    ratios = api.normalize(counts("g", [loss], bins=genome().assign(name="window")), genome="hg19")
    made = api.call(api.segment(ratios), ratios, genes=ref_flat("genes", [("chr3", 65_000_000, 4)]))
    assert made.exons.frame.empty and made.summary["targets"] is None and "name" not in ratios.frame
    assert list(made.calls.frame["exons"]) == ["G1 NM_1.1 exons 1-4 of 4"]


def test_the_names_of_the_targets_bed_reach_the_counts():
    kit = [
        ("a", 1000, 1200, '@A,"1"'),
        ("a", 3000, 3150, "B"),
        ("a", 3100, 3200, "C"),
        ("a", 5000, 5200, "."),
    ]
    reads = write_bam("a.bam", {"a": 10_000}, single_reads({"a": 10_000}, 10))
    result = copystep(
        "count", reads, "--targets", write_rows("kit.bed", kit), "--targets-only", "-o", "counts"
    )
    assert result.status == 0, result
    assert list(rows("counts")["name"]) == ["'@A;'1'", "B;C", "."]
    assert list(api.count("counts").counts.frame["name"]) == ["'@A;'1'", "B;C", "."]
