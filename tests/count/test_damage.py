"""Damaged input is refused, and never passes for a deletion."""

import gzip
import os
import signal
import struct
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from copystep.core.errors import DataError
from copystep.core.io.bgzf import END_MARKER, BgzfWriter
from helpers import BIN, refusal


def bgzip(path, content):
    with path.open("wb") as file:
        writer = BgzfWriter(file)
        writer.write(content)
        writer.finish()
    return path


def block_ends(data):
    ends = [0]
    while ends[-1] < len(data):
        ends.append(ends[-1] + struct.unpack_from("<H", data, ends[-1] + 16)[0] + 1)
    return ends[1:]


@pytest.mark.parametrize("form", ["bam", "cram", "sam"])
def test_cut_anywhere(awkward, counted, write, form):
    data = getattr(awkward, form).read_bytes()
    cuts = [
        0,
        1,
        5,
        20,
        len(data) - 1,
        len(data) - 38,
        *np.random.default_rng(1).integers(len(data), size=15),
    ]
    for cut in cuts + (block_ends(data)[:-1] if form == "bam" else []):
        if not (form == "sam" and data[:cut].endswith(b"\n")):  # SAM has no end marker but its last line end
            with pytest.raises(DataError):
                counted(write("cut", data[:cut]))


@pytest.mark.parametrize("form", ["bam", "cram"])
def test_cut_pipe(awkward, tmp_path, form):
    data = getattr(awkward, form).read_bytes()[: -28 if form == "bam" else -38]
    result = subprocess.run(
        [BIN / "copystep-count", "-", "--sample=s", "-o", tmp_path / "out"], input=data, capture_output=True
    )
    assert result.returncode == 1 and result.stderr.count(b"\n") == 1 and b"end marker" in result.stderr
    assert not list(tmp_path.iterdir())


def test_user_can_vouch_only_for_a_missing_end(awkward, counted, write):
    for path, marker in ((awkward.bam, 28), (awkward.cram, 38)):
        data = path.read_bytes()
        assert (
            counted(write("reads", data[:-marker]), allow_missing_end=True).content == counted(path).content
        )
        with pytest.raises(DataError):
            counted(write("reads", data[:-1000]), allow_missing_end=True)


@pytest.mark.parametrize("form", ["bam", "cram"])
def test_flipped_bit_is_refused_or_harmless(awkward, counted, write, form):
    data, rng, refused = getattr(awkward, form).read_bytes(), np.random.default_rng(1), 0
    expected = counted(awkward.bam).content
    for place in [*rng.integers(len(data), size=40), *range(0, 40, 4)]:
        flipped = bytearray(data)
        flipped[place] ^= 1 << rng.integers(8)
        try:
            assert counted(write("reads", flipped), threads=1 + place % 2).content == expected
        except DataError:
            refused += 1
    assert refused >= 40  # the first bytes include a time and a name that nothing checks


def test_cut_compressed_sam(awkward, counted, write, tmp_path):
    text = awkward.sam.read_bytes()
    for data in (gzip.compress(text), bgzip(tmp_path / "sam", text).read_bytes()):
        assert counted(write("reads", data)).content == counted(awkward.sam).content
        for cut in (4, 28, 5000):
            with pytest.raises(DataError):
                counted(write("reads", data[:-cut]))


def test_cut_record_inside_whole_blocks(awkward, counted, tmp_path):
    with pytest.raises(DataError, match="ends inside its header or a record"):
        counted(bgzip(tmp_path / "cut.bam", gzip.decompress(awkward.bam.read_bytes())[:-3]))


@pytest.mark.parametrize("content", [struct.pack("<i", 2**31 - 1), struct.pack("<ii", 0, 1_000_001)])
def test_header_past_a_limit(counted, tmp_path, content):
    with pytest.raises(DataError, match="over the limit"):
        counted(bgzip(tmp_path / "huge.bam", b"BAM\1" + content))


def test_wrong_reference_is_refused_before_the_reads_are_read(awkward, counted, write):
    write("fa.fai", "chrA\t4\t6\t4\t5\n")
    with pytest.raises(DataError, match="chrA is 4 bp here"):
        counted(awkward.unsorted, reference=write("fa", ">chrA\nACGT\n"))
    assert counted(awkward.bam, reference=write("fa", awkward.reference.read_bytes())).counts.gc.notna().all()


def test_each_refusal_is_one_line(awkward, write, tmp_path):
    output = tmp_path / "out"
    assert "sort it with samtools sort" in refusal("count", awkward.unsorted, output=output)
    assert "not valid SAM" in refusal(
        "count", write("bad", awkward.sam.read_bytes() + b"oops\n"), output=output
    )
    data = awkward.bam.read_bytes()
    assert "damaged" in refusal(
        "count", write("hole", data[:90_000] + END_MARKER * 9000), output=output, threads=2
    )
    assert "30,050 bp" in refusal("count", awkward.bam, output=output, reference=write("fa", ">A\nACGT\n"))


@pytest.mark.parametrize("form", ["bam", "sam"])
def test_interrupt_while_waiting_for_a_pipe(sample, samtools, tmp_path, form):
    data = (
        sample.alignments.read_bytes()
        if form == "bam"
        else samtools("view", "-h", sample.alignments).encode()
    )
    command = [BIN / "copystep-count", "-", "-o", tmp_path / "out", "--threads=2"]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(data[:-1000])
        process.stdin.flush()
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert process.stderr.read().endswith(b"error: interrupted\n")
    assert not list(tmp_path.iterdir())


def test_short_fuzz_with_bounds_checks(tmp_path):
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, Path(__file__).with_name("fuzz.py"), "3000"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
