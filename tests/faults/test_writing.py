"""Full disks, folders that cannot be written, closed pipes, and outputs that are inputs."""

import os
import resource
import shutil
import subprocess

import pytest

from helpers import BIN, attempt, contents, copystep, program, refusal, rows, save, text_of


def shell(script, *arguments, **details):
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    command = ["bash", "-c", script, "bash", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=environment, **details)


@pytest.mark.parametrize("room", [3000, 100_000], ids=["for a table", "for the report"])
def test_a_full_disk_leaves_earlier_results(tmp_path, counts, room):
    out = tmp_path / "out"
    copystep("run", counts, outdir=out, bin_size=5000, no_plots=True)
    before = contents(out)
    result = shell(
        'copystep run "$1" --outdir "$2"',
        *(counts, out),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert result.returncode == 1 and result.stderr.count("\n") == 1
    assert f"error: {out}: cannot write" in result.stderr
    assert contents(out) == before


def test_a_full_device_is_an_error(counts):
    for stage in ("count", "normalize", "panel"):
        result = attempt(stage, counts, "-o", "/dev/full")
        (error,) = (line for line in result.stderr.splitlines() if ": note: " not in line)
        assert result.returncode == 1 and "No space left" in error


def test_an_unwritable_folder_is_refused_before_the_input_is_read(tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "s.tsv").write_text("earlier")
    out.chmod(0o555)
    os.mkfifo(tmp_path / "never written")
    # Without this right, root too is bound by permissions.
    plain_user = f"{program('setpriv')} --bounding-set=-dac_override" if os.getuid() == 0 else ""
    for words in ('count "$1" -o "$2/s.tsv"', 'run "$1" --outdir "$2"', 'run "$1" --outdir "$2/new"'):
        result = shell(f"{plain_user} copystep {words}", tmp_path / "never written", out, timeout=60)
        assert result.returncode == 1 and result.stderr.count("\n") == 1
        assert str(out) in result.stderr and "cannot write (Permission denied)" in result.stderr
    assert contents(out) == {"s.tsv": b"earlier"}


def test_a_closed_pipe_fails_and_writes_none_of_the_other_outputs(tmp_path, counts):
    result = shell(
        'copystep count "$1" -o - --junctions "$2" | true; exit ${PIPESTATUS[0]}', counts, tmp_path / "j"
    )
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "pipe was closed" in result.stderr
    assert list(contents(tmp_path)) == ["s.tsv"]


def test_a_closed_log_costs_no_result(tmp_path, counts):
    without_gc = save(rows(counts).drop(columns="gc"), counts)  # which draws a note
    result = shell(
        'copystep run "$1" --no-plots --outdir "$2" 2>&1 | true; exit ${PIPESTATUS[0]}', without_gc, tmp_path
    )
    assert result.returncode == 0 and 500_000 in rows(tmp_path / "s.calls.bed")["start"].values


def test_a_terminal_is_told_where_the_result_is(tmp_path, counts):
    screen, terminal = os.openpty()
    subprocess.run(
        [BIN / "copystep", "run", counts, "--no-plots", "--outdir", tmp_path], stderr=terminal, check=True
    )
    os.close(terminal)
    assert f"s: 1 call; see {tmp_path}/s.calls.bed" in os.read(screen, 10_000).decode()
    os.close(screen)


def test_standard_output_is_appended_to(tmp_path, counts):
    (log := tmp_path / "log").write_text("earlier\n")
    shell('copystep count "$1" -o /dev/stdout >> "$2"', counts, log, check=True)
    assert text_of(log).startswith("earlier\n##kind=counts\n")


def test_a_pipe_serves_every_stage_and_sample(tmp_path, counts):
    other = shutil.copy(counts, tmp_path / "t.tsv")
    script = 'copystep run "$1" "$2" --no-plots --outdir "$3" --exclude <(printf "a\\t500000\\t600000\\n")'
    shell(script, counts, other, tmp_path, check=True)
    assert rows(tmp_path / "s.calls.bed").empty and rows(tmp_path / "t.calls.bed").empty


def test_a_link_is_written_through_and_permissions_stay(tmp_path, counts):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    copystep("count", counts, output=tmp_path / "link")
    assert (tmp_path / "link").is_symlink() and len(rows(tmp_path / "real")) == 1000
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "words",
    [
        "s.tsv -o soft",
        "s.tsv -o hard",
        "- -o s.tsv < s.tsv",
        "s.tsv --genome a.fai -o a.fai",
        "s.tsv --reference a -o a.fai",
    ],
)
def test_no_input_is_overwritten_by_any_name(tmp_path, counts, words):
    (tmp_path / "soft").symlink_to(counts)
    (tmp_path / "hard").hardlink_to(counts)
    (tmp_path / "a").write_text(">a\nACGT\n")
    (tmp_path / "a.fai").write_text("a\t1000000\n")
    before = contents(tmp_path)
    result = shell(f"copystep count {words}", cwd=tmp_path)
    assert result.returncode == 2 and "is an input" in result.stderr
    assert contents(tmp_path) == before


def test_a_sample_that_would_overwrite_an_input_costs_the_others_nothing(tmp_path, counts):
    clash = shutil.copy(counts, tmp_path / "t.counts.tsv.gz")
    result = attempt("run", clash, counts, outdir=tmp_path, no_plots=True)
    assert result.returncode == 1 and "is an input" in result.stderr
    assert [name for name in contents(tmp_path) if name.startswith("t.")] == ["t.counts.tsv.gz"]
    assert len(rows(tmp_path / "s.calls.bed")) == 1


def test_two_controls_of_one_name_are_refused(tmp_path, counts):
    (tmp_path / "again").mkdir()
    twin = save(rows(counts).eval("reads = reads + 1"), tmp_path / "again/s.tsv")
    assert "again/s.tsv" in refusal("panel", counts, twin, output=tmp_path / "panel")
