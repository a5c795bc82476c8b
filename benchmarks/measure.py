"""Times a command, and prints costs as a Markdown table. It needs GNU time."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, NamedTuple

BIN = Path(sys.executable).parent
COPYSTEP = BIN / "copystep"


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def measure(*command: object, **details: Any) -> Cost:
    """`details` go to subprocess.run. REF_PATH keeps htslib from fetching references."""
    with tempfile.TemporaryDirectory() as folder:
        # GNU time, because a child of this large process would inherit its peak memory.
        timed = ["time", "-o", record := Path(folder, "cost"), "-f", "%e %U %S %M", *command]
        variables = os.environ | {"REF_PATH": folder, "PATH": f"{os.environ['PATH']}:{BIN}"}
        done = subprocess.run(list(map(str, timed)), env=variables, capture_output=True, text=True, **details)
        if done.returncode:
            sys.exit(f"failed: {' '.join(map(str, command[:4]))}\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        wall, user, system, kilobytes = map(float, record.read_text().split())
    return Cost(wall, user + system, kilobytes * 1024 / 1e6)


def measure_with_workers(*command: object) -> Cost:
    """GNU time gives the peak of the largest process. This adds up all of them, twice a second."""
    with ThreadPoolExecutor(1) as pool:
        job, peak = pool.submit(measure, *command), 0.0
        while wait([job], timeout=0.5).not_done:
            peak = max(peak, megabytes_below(os.getpid()))
    return job.result()._replace(megabytes=max(peak, job.result().megabytes))


def megabytes_below(parent: int) -> float:
    """Pages that processes share are divided among them."""
    total = 0.0
    with contextlib.suppress(OSError):  # one may end meanwhile
        for listing in Path(f"/proc/{parent}/task").glob("*/children"):
            for child in listing.read_text().split():
                sizes = re.findall(r"^Pss: +(\d+)", Path(f"/proc/{child}/smaps_rollup").read_text(), re.M)
                total += sum(map(int, sizes)) * 1024 / 1e6 + megabytes_below(int(child))
    return total


def fastest(jobs: Mapping[str, Callable[[], Cost]], repeats: int) -> dict[str, Cost]:
    """The jobs take turns, so that a slow spell of the machine meets them all."""
    rounds = [{name: job() for name, job in jobs.items()} for _ in range(repeats)]
    return {name: min(costs[name] for costs in rounds) for name in jobs}


def show(title: str, costs: Mapping[str, Cost], ratios: Sequence[tuple[str, str]] = ()) -> None:
    print(f"\n| {title} | Wall, s | CPU, s | Peak MB |\n|---|---|---|---|")
    for name, cost in costs.items():
        print(f"| {name} | {cost.wall:.2f} | {cost.cpu:.2f} | {cost.megabytes:.0f} |".replace("nan |", "|"))
    for above, below in ratios:
        wall, cpu = (costs[above][index] / costs[below][index] for index in (0, 1))
        print(f"| **{above} / {below}** | **{wall:.2f}** | **{cpu:.2f}** | |")
    sys.stdout.flush()
