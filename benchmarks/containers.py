"""Each built image's size, and the time of a small job in it beside the same job outside."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
DATA = ROOT / "galaxy/test-data"
JOBS = {
    "count": [DATA / "case.bam", "--reference", DATA / "reference.fa.gz", "-o", "counts"],
    "normalize": ["counts", "-o", "ratios"],
    "segment": ["ratios", "-o", "segments"],
    "call": ["segments", "--ratios", "ratios", "-o", "calls"],
    "plot": ["ratios", "--segments", "segments", "--calls", "calls", "-o", "figure.png"],
}


def best_time(command: list[object], folder: str, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), cwd=folder, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return min(times)


def sizes(engine: str, image: str) -> tuple[int, int]:
    """Unpacked bytes of the whole, and of /usr, which is what is kept of the base image."""
    whole = subprocess.check_output([engine, "image", "inspect", "--format={{.Size}}", image])
    base = subprocess.check_output([engine, "run", "--rm", "--network=none", image, "du", "-sb", "/usr"])
    return int(whole), int(base.split()[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="podman")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    lines = (ROOT / "containers/images.env").read_text().splitlines()
    naming = dict(line.split("=") for line in lines if not line.startswith("#"))
    print("| Image | Size | Its base | Small job in it | Outside | Ratio |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        run = [options.engine, "run", "--rm", "--network=none", "--read-only", "--user=0:0"]
        run += [f"--volume={DATA}:{DATA}:ro", f"--volume={folder}:/data"]
        for stage, arguments in JOBS.items():
            image, program = f"{naming['PREFIX']}-{stage}:{naming['TAG']}", f"copystep-{stage}"
            size, base = sizes(options.engine, image)
            outside = best_time(
                [Path(sys.executable).with_name(program), *arguments], folder, options.repeats
            )
            inside = best_time([*run, image, program, *arguments], folder, options.repeats)
            times = f"{inside:.2f} s | {outside:.2f} s | {inside / outside:.2f}"
            print(f"| {stage} | {size / 1e6:.0f} MB | {base / 1e6:.0f} MB | {times} |")


if __name__ == "__main__":
    main()
