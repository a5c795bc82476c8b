"""Input past a limit is refused by name, by a process that may take 2 GB."""

import gzip
import json
import resource
import subprocess
import zipfile

import numpy as np
import pytest

from copystep.core.io import bgzf
from copystep.core.runtime import limits
from helpers import BIN

CAP = 2 << 30
HEAD = b"chrom\tstart\tend\treads\n"
MEGABYTE = b"1\t0\t1000\t123456\n" * (1 << 16)


def under_the_cap(*words, **details):
    return subprocess.run(
        [BIN / "copystep", *words],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
        **details,
    )


def refused(folder, *words):
    result = under_the_cap(*words, "-o", folder / "out")
    assert result.returncode == 1 and result.stderr.count("\n") == 1, result.stderr
    assert not (folder / "out").exists()
    return result.stderr


def sparse(file):
    file.write(HEAD + MEGABYTE * 5)
    file.truncate(limits.MAX_TEXT_BYTES + 1)


def zipped(file, name, header=None):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("panel.json", json.dumps(header))
        with archive.open(name, "w") as member:
            np.lib.format.write_array(member, np.zeros(300 << 20, np.uint8))


TOO_LARGE = {
    "text": (sparse, "bytes of text"),
    "gzip": (
        lambda file: file.write(
            gzip.compress(HEAD) + gzip.compress(MEGABYTE.replace(b"6", b"6" * 40)) * 2000
        ),
        "100 times",
    ),
    "bgzip": (
        lambda file: file.write(bgzf.compress(HEAD) + bgzf.compress(MEGABYTE) * 7000 + bgzf.END_MARKER),
        "bytes of text",
    ),
    "stated rows": (lambda file: file.write(b"##kind=counts\n##format=1\n##rows=50000001\n" + HEAD), "rows"),
    "rows": (lambda file: file.write(HEAD + b"1\t0\t1\t0\n" * (limits.MAX_ROWS + 1)), "rows"),
    "contigs": (
        lambda file: file.write(
            HEAD + b"".join(b"c%d\t0\t9\t1\n" % n for n in range(limits.MAX_CONTIGS + 1))
        ),
        "contigs",
    ),
    "header": (lambda file: file.write(b"##a=b\n" * 2_000_000 + HEAD), "header lines"),
    "line": (lambda file: file.write(b"a" * 20_000_000), "100,000 characters"),
}


@pytest.mark.parametrize("kind", TOO_LARGE)
def test_a_table_past_a_limit(tmp_path, kind):
    write, words = TOO_LARGE[kind]
    with (tmp_path / "large").open("wb") as file:
        write(file)
    assert words in refused(tmp_path, "normalize", tmp_path / "large")
    (tmp_path / "large").unlink()


def test_archives_past_a_limit(tmp_path, counts):
    zipped(tmp_path / "large", "binsize.npy")
    assert "limit of 200 MB" in refused(tmp_path, "count", tmp_path / "large")
    assert "100 times" in refused(tmp_path, "normalize", counts, "--panel", tmp_path / "large")


def test_too_many_contigs_or_bins_by_other_ways(tmp_path, counts):
    (tmp_path / "fai").write_text("".join(f"c{n}\t9\n" for n in range(limits.MAX_CONTIGS + 1)))
    assert "contigs" in refused(tmp_path, "normalize", counts, "--genome", tmp_path / "fai")
    (tmp_path / "sam").write_text("".join(f"@SQ\tSN:c{n}\tLN:2000000000\n" for n in range(100)))
    assert "bins" in refused(tmp_path, "count", tmp_path / "sam", "--bin-size=100")


def test_an_ordinary_sample_runs_under_the_cap(tmp_path, counts):
    result = under_the_cap("run", counts, "--outdir", tmp_path, "--threads=2")
    assert result.returncode == 0, result.stderr
