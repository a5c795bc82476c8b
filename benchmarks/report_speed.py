"""Sizes and times of figures and reports, on a simulated human genome of 3 million bins and 500 samples.

python benchmarks/report_speed.py --workdir DIR
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from copystep.core.genome.contigs import load_genome
from copystep.core.genome.positions import chrom_column
from copystep.core.genome.runs import segments_from_starts
from copystep.core.io.outputs import Outputs
from copystep.core.options.declaration import Settings
from copystep.core.tables.facts import Facts
from copystep.core.tables.states import states_of
from copystep.core.tables.table import Table
from copystep.core.tables.writer import write_table

GENOME = load_genome("hg38")
PLOT = Path(sys.executable).with_name("copystep-plot")
FRAGMENTS_PER_BIN = 100
GENES = 60_000


def tile(width):
    counts = [length // width for length in GENOME.lengths.values()]
    start = np.concatenate([np.arange(count) * width for count in counts])
    chrom = chrom_column(np.repeat(np.arange(len(counts)), counts), GENOME)
    return pd.DataFrame({"chrom": chrom, "start": start, "end": start + width})


def simulate(folder, name, bins, events, rng, with_ratios):
    """Writes a sample with about `events` calls of 2 to 200 bins."""
    copies = np.full(len(bins), 2)
    for first in rng.integers(0, len(bins), events):
        copies[first : first + int(2 * 100 ** rng.random())] = rng.choice([0, 1, 1, 3, 4])
    first = np.flatnonzero(np.diff(copies, prepend=-1) | np.diff(bins["chrom"].cat.codes, prepend=-1))
    segments = segments_from_starts(bins, first, np.log2(np.maximum(copies[first] / 2, 0.01)))
    calls = segments.assign(type=np.where(copies[first] < 2, "DEL", "DUP"), copy_number=copies[first])
    frames = {"segments.tsv": segments, "calls.bed": calls[copies[first] != 2].assign(quality=40.0)}
    if with_ratios:
        gc = rng.beta(20, 28, len(bins)).round(3)
        expected = FRAGMENTS_PER_BIN * (1.4 - gc)
        reads = rng.poisson(expected * copies / 2)
        ratios = bins.assign(
            log2=np.log2(np.maximum(reads, 0.5) / expected), weight=expected * np.log(2) ** 2
        )
        ratios = ratios.assign(expected=expected, corrected_depth=0.3 * reads / (1.4 - gc), mask=".")
        ratios = ratios.assign(ratio=reads / expected, reads=reads, depth=0.3 * reads, mapq=60, gc=gc)
        frames["ratios.tsv.gz"] = ratios.assign(n_fraction=0, ambiguous=0)
    noise = {"sd_by_length": {"1000": 0.1, "100000": 0.01}}
    write_sample(folder, name, frames, {"assay": "germline", "mean_depth": rng.normal(30, 3), "noise": noise})


class NoOptions(Settings):
    pass


def simulate_tumor(folder, name, bins, rng):
    """Writes a tumor of about 600 segments, most of them changed, with 2% of its bins masked at random."""
    is_first = (rng.random(len(bins)) < 600 / len(bins)) | (np.diff(bins["chrom"].cat.codes, prepend=-1) > 0)
    first = np.flatnonzero(is_first)
    copies = rng.choice([0, 1, 2, 3, 4, 5, 12], len(first), p=[0.01, 0.25, 0.25, 0.25, 0.15, 0.07, 0.02])
    log2 = np.log2(0.3 + 0.35 * copies)
    segments = segments_from_starts(bins, first, log2)
    share = np.where(rng.random(len(first)) < 0.3, rng.uniform(0.5, 1, len(first)).round(2), 1)
    minor = rng.integers(0, copies // 2 + 1)
    rows = segments.assign(copy_number=copies, minor=minor, cell_fraction=share, normal_copy_number=2)
    states = states_of(copies.astype(float), share, np.full(len(first), 2), 2.0)
    ratios = bins.assign(log2=log2[np.cumsum(is_first) - 1], weight=50.0 * (rng.random(len(bins)) > 0.02))
    frames = {
        "ratios.tsv": ratios,
        "segments.tsv": segments,
        "calls.bed": rows.assign(type=np.where(copies < 2, "DEL", "DUP"))[copies != 2],
        "copy_number.tsv": rows.assign(
            state=states.astype(str), loh=np.where(rows["minor"], "false", "true")
        ),
    }
    write_sample(folder, name, frames, {"assay": "tumor", "sex": "male", "purity": 0.7, "ploidy": 2.0})


def write_sample(folder, name, frames, summary):
    facts = Facts.read({"segment.method": "multiscale"})
    with Outputs(NoOptions()) as outputs:
        for ending, frame in frames.items():
            table = Table(ending.partition(".")[0], name, GENOME, frame, facts)
            write_table(outputs, folder / f"{name}.{ending}", table)
    usual = {"schema_version": 1, "sample": name, "neutral_ratio": 1.0}
    (folder / f"{name}.summary.json").write_text(json.dumps(usual | summary))


def simulate_all(folder, cohort, tumors, genes):
    cohort.mkdir(parents=True, exist_ok=True)
    tumors.mkdir(exist_ok=True)
    rng, coarse = np.random.default_rng(1), tile(100_000)
    simulate(folder, "deep", tile(1_000), 3_000, rng, with_ratios=True)
    simulate(folder, "shallow", coarse, 30, rng, with_ratios=True)
    for number in range(500):
        simulate(cohort, f"S{number}", coarse, 300, rng, with_ratios=False)
    spans = tile(50_000)[:GENES]
    spans = spans.assign(
        end=spans["start"] + rng.integers(100, 50_000, GENES), name=[f"G{i}" for i in spans.index]
    )
    for number in range(500):
        simulate_tumor(tumors, f"T{number}", coarse, rng)
    spans.to_csv(genes, sep="\t", header=False, index=False)


def run(*command):
    """Wall seconds, CPU seconds and peak megabytes of a process."""
    began = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)))
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def open_page(report, action):
    """Wall seconds, and CPU seconds of the page's thread, until the view is drawn, and for one action."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.getuid() != 0
        )
        page = browser.new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")

        def clocks():
            page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
            metrics = {m["name"]: m["value"] for m in session.send("Performance.getMetrics")["metrics"]}
            return np.array([time.perf_counter(), metrics["ThreadTime"]])

        began = clocks()
        page.goto(report.resolve().as_uri())
        page.wait_for_selector("body.interactive", timeout=120_000)
        loaded = clocks()
        page.evaluate(action)
        return loaded - began, clocks() - loaded


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workdir", type=Path, required=True, help="for simulated tables, which are reused")
    folder = parser.parse_args().workdir
    cohort, genes, report = folder / "cohort", folder / "genes.bed", folder / "report.html"
    if not (tumors := folder / "tumors").exists() or not genes.exists():
        with ProcessPoolExecutor(1) as pool:  # apart, or its memory would count as that of each later job
            pool.submit(simulate_all, folder, cohort, tumors, genes).result()

    def tables(place, pattern):
        endings = {"--segments": "segments.tsv", "--calls": "calls.bed", "--summary": "summary.json"}
        return [word for flag, end in endings.items() for word in (flag, *place.glob(f"{pattern}.{end}"))]

    deep, shallow = (
        [PLOT, folder / f"{name}.ratios.tsv.gz", *tables(folder, name)] for name in ("deep", "shallow")
    )
    figure = ["-o", folder / "figure.png"]
    batch = [PLOT, *tables(cohort, "*"), "-o", folder / "heatmap.png", "--report", folder / "cohort.html"]
    batch += ["--pdf-report", folder / "cohort.pdf"]
    batch += ["--quality-table", folder / "quality.tsv", "--cohort-seg", folder / "cohort.seg"]
    load = f"from copystep.core.kinds import *; read_ratios(Path({str(deep[1])!r}), columns=())"
    jobs = {
        "Floor: import the libraries": [
            sys.executable,
            "-c",
            "import pandas, pyarrow.csv, matplotlib.figure",
        ],
        "Floor: read 3 million bins": [sys.executable, "-c", load],
        "Figure, 31,000 bins": [*shallow, *figure],
        "Figure and report, 31,000 bins": [*shallow, *figure, "--report", folder / "shallow.html"],
        "Figure, 3 million bins (target 3 s)": [*deep, *figure],
        "Figure and report, 3 million bins, 60,000 genes": [
            *deep,
            *figure,
            "--genes",
            genes,
            "--report",
            report,
        ],
        "PDF report, 3 million bins, 60,000 genes": [
            *deep,
            "--genes",
            genes,
            "--pdf-report",
            folder / "deep.pdf",
        ],
        "500 samples, with a matrix of 60,000 genes (target 60 s)": [
            *batch,
            *("--genes", genes, "--gene-matrix", folder / "matrix.tsv"),
        ],
        "The page of 500 tumors, with their ratios and 60,000 genes": [
            *(
                PLOT,
                *tumors.glob("*.ratios.tsv"),
                *tables(tumors, "*"),
                "--genes",
                genes,
                "--link-reports=run",
            ),
            *("--copy-number", *tumors.glob("*.copy_number.tsv"), "--report", folder / "tumors.html"),
        ],
    }
    results = {name: run(*command) for name, command in jobs.items()}
    floor = next(iter(results.values()))[1]
    print("| Work | Wall s | CPU s | CPU / imports | Peak MB |\n|---|---|---|---|---|")
    for name, (wall, cpu, memory) in results.items():
        print(f"| {name} | {wall:.2f} | {cpu:.2f} | {cpu / floor:.1f} | {memory:.0f} |")
    zoom, search = "byId('zoom-in').click()", "byId('at').value = 'G9999'; byId('ask').requestSubmit()"
    pages = {
        "3 million bins": (report, zoom),
        "500 samples": (folder / "cohort.html", search),
        "500 tumors": (folder / "tumors.html", search),
    }
    print("\n| Page | MB (target 10) | Opens, wall s (target 2) | CPU s | A zoom or search, wall s |")
    print("|---|---|---|---|---|")
    for name, (page, action) in pages.items():
        (wall, cpu), (acted, _) = open_page(page, action)
        print(f"| {name} | {page.stat().st_size / 1e6:.1f} | {wall:.2f} | {cpu:.2f} | {acted:.2f} |")


if __name__ == "__main__":
    main()
