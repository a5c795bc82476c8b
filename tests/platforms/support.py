"""Where the engines and the test data are, and the results that every front end must reproduce."""

import gzip
import os
import re
import subprocess
from pathlib import Path

import pytest

from helpers import BIN, copystep

ROOT = Path(__file__).parents[2]
DATA = ROOT / "galaxy/test-data"
CASE, NORMAL, REFERENCE = DATA / "case.bam", DATA / "normal.bam", DATA / "reference.fa.gz"
PLANTED = [("chr1", "DEL"), ("chr2", "DUP")]
AWKWARD_NAME = """it's a "test"; $(x) -1"""
NAMING = dict(
    line.split("=") for line in (ROOT / "containers/images.env").read_text().splitlines() if line[0] != "#"
)


def image(stage):
    return f"{NAMING['PREFIX']}-{stage}:{NAMING['TAG']}"


def engine(path):
    if "COPYSTEP_ENGINES" not in os.environ:
        pytest.fail("the engines are not set up; run make test-platforms")
    return Path(os.environ["COPYSTEP_ENGINES"], path)


def execute(*words, cwd=None, status=0, **variables):
    """Run a program, check its status, and return all that it printed."""
    environment = os.environ | {"PATH": f"{BIN}:{engine('apptainer/bin')}:{os.environ['PATH']}"} | variables
    result = subprocess.run(
        list(map(str, words)),
        cwd=cwd,
        env=environment,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    assert result.returncode == status, result.stdout[-6000:]
    return result.stdout


def direct(folder, *inputs, **options):
    """The folder of results that `copystep run` gives."""
    copystep("run", *inputs, outdir=folder, no_plots=True, **{"reference": REFERENCE} | options)
    return folder


def assert_alike(found, expected):
    """The same text, but for one in the last digit of a decimal.

    A container may get other BLAS kernels than the host, and they round differently.
    """

    def words_and_decimals(data):
        text = (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).decode()
        text = re.sub(r"(?<=\t)(DEL|DUP|LOH)\t\d+", r"\1", text)  # a BED's score repeats its quality
        return re.split(r"((?<![\w.])-?\d+(?:\.\d+)?(?![\w.]))", text)

    for one, other in zip(words_and_decimals(found), words_and_decimals(expected), strict=True):
        if one != other:
            digits = max(len(number.partition(".")[2]) for number in (one, other))
            assert digits and abs(float(one) - float(other)) < 1.5 * 10**-digits, (one, other)
