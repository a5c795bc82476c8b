"""A kill, a signal or an exception at any step leaves earlier results whole."""

import os
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from copystep.core.runtime.processes import CAN_FORK
from copystep.core.runtime.scratch import scratch_folder
from copystep.simulate.counts import simulate_counts
from helpers import BIN, contents, copystep, rows, save

NO_PLOTS = "--no-plots"


def tampered(action, events, pattern, number, *arguments):
    script = Path(__file__).with_name("tampered.py")
    command = [sys.executable, script, action, events, pattern, number, *arguments]
    return subprocess.run(list(map(str, command)), capture_output=True, text=True)


@pytest.fixture
def rerun(tmp_path, counts):
    """The words of a run whose files all differ from those in its folder, and both sets of files."""
    copystep("run", counts, NO_PLOTS, outdir=tmp_path / "out", bin_size=5000)
    copystep("run", counts, NO_PLOTS, outdir=tmp_path / "new")
    old, new = contents(tmp_path / "out"), contents(tmp_path / "new")
    assert old.keys() == new.keys() and all(old[name] != new[name] for name in old)
    return ("run", counts, NO_PLOTS, "--outdir", tmp_path / "out"), old, new


def test_kills_leave_whole_files_and_a_rerun_clears_up(tmp_path, rerun):
    words, old, new = rerun
    out = tmp_path / "out"
    for step in [("os.rename", "ratios", 0), ("os.rename", r"out/s\.", 0), ("os.rename", r"out/s\.", 3)]:
        assert tampered("SIGKILL", *step, *words).returncode == -signal.SIGKILL
        left = contents(out)
        assert all(left[name] in (old[name], new[name]) for name in old)
        assert all(left[name] == old[name] for name in old) or "s.calls.bed.INCOMPLETE" in left
    assert sum(left[name] == new[name] for name in old) == 3
    assert any(name.startswith(".") for name in left)
    copystep(*words)
    assert contents(out) == new


def test_a_signal_leaves_all_the_old_files_or_all_the_new(tmp_path, rerun):
    words, old, new = rerun
    for name, step, expected in [
        ("SIGHUP", ("open", "draft", 1), old),
        ("SIGINT", ("os.rename", "calls.bed'.*draft", 0), old),
        ("SIGTERM", ("os.rename", r"out/s\.", 2), new),
    ]:
        result = tampered(name, *step, *words)
        assert result.returncode == 128 + getattr(signal, name)
        assert result.stderr.count("\n") == 1
        assert contents(tmp_path / "out") == expected


def test_files_reach_the_disk_before_they_take_their_names(tmp_path, counts, monkeypatch):
    from copystep.normalize.settings import NormalizeSettings
    from copystep.normalize.stage import normalize

    output, flushed = tmp_path / "ratios.tsv", []
    monkeypatch.setattr(os, "fsync", lambda file: flushed.append((os.fstat(file).st_size, output.exists())))
    normalize(NormalizeSettings.of(counts=counts, output=output))
    assert flushed == [(output.stat().st_size, False)]


def test_the_folder_of_a_living_run_is_left_alone(tmp_path):
    with scratch_folder(tmp_path, "job") as first, scratch_folder(tmp_path, "job") as second:
        assert first.is_dir() and second.is_dir()
    assert not contents(tmp_path)


def test_a_signal_does_not_wait_for_a_kernel(tmp_path):
    """The chain would take hours, in one call on each of two threads."""
    table = simulate_counts({"a": 3_000_000, "b": 3_000_000})
    ratios = save(table.assign(ratio=table["reads"] / 40), tmp_path / "ratios.tsv")
    options = ["--method=rjmcmc", "--threads=2", "-o", tmp_path / "out"]
    copystep("segment", ratios, *options, "--rjmcmc-iterations=2000")  # compiles
    (tmp_path / "out").unlink()
    command = [BIN / "copystep-segment", ratios, *options, "--rjmcmc-burn-in=1000000000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            time.sleep(3)
            process.terminate()
            assert process.wait(30) == 143
        finally:
            process.kill()
        assert process.stderr.read() == "copystep segment: error: terminated\n"
    assert list(contents(tmp_path)) == ["ratios.tsv"]


def test_a_signal_is_heard_while_rows_are_parsed(tmp_path):
    command = [BIN / "copystep-normalize", "/dev/stdin", "-o", tmp_path / "out"]
    for rows_sent in (1_100_000, 1_600_000, 2_100_000):
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            process.stdin.write(b"chrom,start,end,reads\n" + b"1,0,1,0\n" * rows_sent)
            process.stdin.flush()
            time.sleep(0.01)
            process.terminate()
            assert process.wait(30) == 143
            assert process.stderr.read() == b"copystep normalize: error: terminated\n"


@pytest.mark.parametrize(
    ("error", "words"), [("MemoryError", "out of memory"), ("IndexError", "unexpected IndexError")]
)
def test_any_exception_is_one_line_and_costs_one_sample(tmp_path, counts, error, words):
    good, out = save(rows(counts), tmp_path / "good.tsv"), tmp_path / "out"
    result = tampered(error, "open", "draft", 2, "run", counts, good, NO_PLOTS, "--outdir", out)
    first, last = result.stderr.splitlines()
    assert result.returncode == 1 and f"error: {counts}: {words}" in first and "1 of 2 samples" in last
    assert {name.split(".")[0] for name in contents(out)} == {"good"}
    assert len(rows(out / "good.calls.bed")) == 1

    result = tampered(error, "open", "draft", 0, "normalize", counts, "-o", out / "ratios")
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and words in result.stderr


def is_running(process):
    stat = Path(f"/proc/{process}/stat")
    return stat.exists() and stat.read_text().rpartition(")")[2].split()[0] != "Z"


@pytest.mark.skipif(not CAN_FORK, reason="there are no workers")
@pytest.mark.parametrize(
    ("whom", "number", "status", "words"),
    [
        ("run", signal.SIGTERM, 143, "terminated"),
        ("group", signal.SIGHUP, 129, "the terminal was closed"),
        ("worker", signal.SIGXCPU, 152, "the limit on processor time"),
        ("worker", signal.SIGKILL, 1, "a worker process was killed"),
        ("run", signal.SIGKILL, -9, ""),
    ],
)
def test_workers_end_with_their_run(tmp_path, counts, whom, number, status, words):
    samples, out = [save(rows(counts), tmp_path / f"s{i}.tsv") for i in range(40)], tmp_path / "out"
    command = [BIN / "copystep", "run", *samples, NO_PLOTS, "--threads=2", "--outdir", out]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        while not (out / "s1.summary.json").exists():
            assert process.poll() is None
            time.sleep(0.005)
        workers = [int(child) for child in children.read_text().split()]
        os.kill({"run": process.pid, "group": -process.pid, "worker": workers[0]}[whom], number)
        log = process.communicate(timeout=30)[1]
    assert process.returncode == status and words in log and log.count("\n") == bool(words)
    time.sleep(0.2)
    assert len(workers) == 2 and not any(map(is_running, workers))
    if words:
        files = Counter(name.split(".")[0] for name in contents(out))
        assert 2 <= len(files) < len(samples) and len(set(files.values())) == 1


def test_workers_change_no_byte_and_no_line(tmp_path, counts):
    table = rows(counts)
    overlapping = table.assign(end=table["end"] + (table.index == 5))  # which gets a note
    tables = [table, overlapping, table.assign(reads=-1), overlapping, table]
    samples = [save(each, tmp_path / f"s{i}.tsv") for i, each in enumerate(tables)]
    results = []
    for threads in "13":
        command = [BIN / "copystep", "run", *samples, NO_PLOTS, "--threads", threads, "--outdir", threads]
        log = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path).stderr
        results.append((log, contents(tmp_path / threads)))
    assert results[0] == results[1]
    assert log.index("s1.tsv: 1 rows") < log.index("s2.tsv: column reads") < log.index("s3.tsv: 1 rows")
    assert "1 of 5 samples failed" in log
