"""Accuracy of the default method beside its peers, on aligned reads with planted events.

    python benchmarks/accuracy.py --yardstick DIR --work DIR [--peers cnvpytor cnvkit delly]

The yardstick folder holds the scripts that make a reference and samples, run a peer and score calls
(docs/development.md). Samples and peers' calls are kept in the work folder and reused.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import mean

COPYSTEP = Path(sys.executable).parent / "copystep"
# Where on chrX the reference of each seed starts. The first stretch holds the centromere.
REFERENCE_OFFSETS = (36_000_000, 36_000_000, 3_000_000)
# Design, depth, purity, first seed, and the target for F1.
SAMPLES = {
    "g2": ("germline", 2.2, 1.0, 101, "0.83"),
    "g22": ("germline", 22, 1.0, 201, "0.95"),
    "t80": ("tumor", 6, 0.8, 301, "0.90"),
    "t40": ("tumor", 6, 0.4, 401, "0.80"),
    "t20": ("tumor", 6, 0.2, 501, "0.60"),
    "n6": ("null", 6, 1.0, 601, "at most 1"),
}


def run(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout


def make_sample(options: argparse.Namespace, name: str, replicate: int) -> Path:
    design, depth, purity, first_seed, _ = SAMPLES[name]
    seed, offset = first_seed + replicate, REFERENCE_OFFSETS[replicate % len(REFERENCE_OFFSETS)]
    prefix = options.work / str(offset) / f"{name}-{seed}"
    if not (prefix.parent / "ref.fa.sa").exists():
        run(options.yardstick / "make_reference.sh", prefix.parent, offset)
    if not Path(f"{prefix}.bam.bai").exists():
        settings = f"--design={design}", f"--depth={depth}", f"--purity={purity}", f"--seed={seed}"
        run(sys.executable, options.yardstick / "make_sample.py", prefix.parent / "ref.fa", prefix, *settings)
    return prefix


def calls_of(options: argparse.Namespace, caller: str, name: str, prefix: Path) -> Path:
    reference, bam = prefix.parent / "ref.fa", f"{prefix}.bam"
    if caller == "copystep":
        assay = "tumor" if SAMPLES[name][0] == "tumor" else "germline"
        run(
            COPYSTEP,
            "run",
            bam,
            "--reference",
            reference,
            "--assay",
            assay,
            "--no-plots",
            "--outdir",
            prefix.parent,
        )
        return Path(f"{prefix}.calls.bed")
    calls = Path(f"{prefix}.{caller}.bed")
    if not calls.exists():
        calls.write_text(
            run(options.yardstick / "run_peer.sh", caller, reference, bam, 200 if name == "g22" else 1000)
        )
    return calls


def score(options: argparse.Namespace, pairs: list[tuple[Path, Path]]) -> dict:
    files = [file for prefix, calls in pairs for file in (f"{prefix}.truth.bed", calls)]
    return json.loads(run(sys.executable, options.yardstick / "score.py", *files))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--yardstick", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--peers", nargs="*", default=["cnvpytor", "cnvkit", "delly"])
    parser.add_argument("--samples", nargs="+", default=list(SAMPLES), choices=SAMPLES)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()

    callers = ["copystep", *options.peers]
    titles = [
        "Sample",
        "Target",
        *callers,
        "False calls",
        "Right copy number",
        "Boundary error (bp)",
        "Purity",
    ]
    print("| " + " | ".join(titles) + " |\n" + "|---" * len(titles) + "|")
    for name in options.samples:
        design, *_, target = SAMPLES[name]
        prefixes = [make_sample(options, name, replicate) for replicate in range(options.seeds)]
        pairs = {caller: [(p, calls_of(options, caller, name, p)) for p in prefixes] for caller in callers}
        ours = score(options, pairs["copystep"])
        if design == "null":
            cells = [f"{score(options, pairs[caller])['false']} calls" for caller in callers] + [""] * 4
        else:
            cells = [f"{mean(score(options, [pair])['f1'] for pair in pairs[c]):.2f}" for c in callers]
            purities = [json.loads(Path(f"{p}.summary.json").read_text())["purity"] for p in prefixes]
            cells += [
                f"{ours['false']} of {ours['false'] + ours['found']}",
                f"{ours['copy_number_agreement']:.0%}",
                f"{ours['median_boundary_bp_with_junction']:g}",
                ", ".join(map(str, purities)) if design == "tumor" else "",
            ]
        print("| " + " | ".join([name, target, *cells]) + " |", flush=True)


if __name__ == "__main__":
    main()
