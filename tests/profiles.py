"""Planted profiles, and the stages run in this process."""

import subprocess

import numpy as np
import pandas as pd

from copystep.call.settings import CallSettings
from copystep.call.stage import call
from copystep.segment.settings import SegmentSettings
from copystep.segment.stage import segment
from helpers import program, rows, save


def grid(size, chrom="1", width=1000, **columns):
    start = np.arange(size) * width
    return pd.DataFrame({"chrom": chrom, "start": start, "end": start + width, **columns})


def levels(size, events, base=0.0):
    """`events` are first bin, bin after the last, and level."""
    values = np.full(size, float(base))
    for first, after, level in events:
        values[first:after] = level
    return values


def sequenced(size, events, fragments=40, purity=1.0, seed=0, base=2, **options):
    """Ratios with counting noise. The events' levels are copy numbers."""
    copies = purity * levels(size, events, base) + (1 - purity) * base
    return grid(
        size, ratio=np.random.default_rng(seed).poisson(fragments * copies / 2) / fragments, **options
    )


def segments_of(folder, table, **options):
    ratios = save(table, folder / "sample.tsv")
    segment(SegmentSettings.of(ratios=ratios, output=folder / "segments.tsv", **options))
    return rows(folder / "segments.tsv")


def calls_of(folder, table, segmenter, caller, **options):
    posteriors = folder / "posteriors.tsv" if caller == "bayes-factor" else None
    segments_of(folder, table, method=segmenter, posteriors=posteriors, cbs_scale="ratio")
    files = {
        "ratios": "sample.tsv",
        "segments": "segments.tsv",
        "output": "calls.bed",
        "summary": "summary.json",
    }
    files = {name: folder / file for name, file in files.items()}
    call(CallSettings.of(**files, method=caller, posteriors=posteriors, **options))
    return rows(folder / "calls.bed")


def first_bins(segments):
    return list(segments["start"] // 1000)


def assert_found(calls, events, slack=3):
    assert list(calls["type"]) == ["DEL" if copies < 2 else "DUP" for *_, copies in events]
    assert np.abs(calls[["start", "end"]].to_numpy() / 1000 - np.array(events)[:, :2]).max() <= slack


def in_r(folder, table, code):
    """Run R code that turns the data frame `d` into `result`."""
    script = f'd <- read.delim("in.tsv")\n{code}\nwrite.table(result, "out.tsv", sep="\\t", row.names=FALSE)'
    save(table, folder / "in.tsv")
    (folder / "script.R").write_text(script)
    subprocess.run([program("Rscript"), "script.R"], cwd=folder, check=True, capture_output=True)
    return pd.read_csv(folder / "out.tsv", sep="\t")
