"""Running the real executables, and reading their tables without the product's own reader."""

import gzip
import html
import io
import os
import re
import shutil
import sys
from pathlib import Path
from urllib.parse import parse_qs, urldefrag, urljoin

import pandas as pd
import pytest

from starter import run_executable

BIN = Path(sys.executable).parent


def attempt(stage, *arguments, **options):
    """Run a command. `bin_size=500` becomes `--bin-size=500`; True gives a bare flag."""
    executable = BIN / f"copystep-{stage}"
    command = [executable] if executable.exists() else [BIN / "copystep", stage]
    command += arguments
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, list):
            command += [flag, *value]
        elif value is not None:
            command.append(flag if value is True else f"{flag}={value}")
    return run_executable(command)


def copystep(stage, *arguments, **options):
    result = attempt(stage, *arguments, **options)
    assert result.returncode == 0, result.stderr
    return result


def refusal(stage, *arguments, **options):
    """Run a command that must fail cleanly, and return its one line of error."""
    result = attempt(stage, *arguments, **options)
    lines = [line for line in result.stderr.splitlines() if ": note: " not in line]
    assert result.returncode in (1, 2), result.stderr
    assert len(lines) == 1 and ": error: " in lines[0], result.stderr
    assert "output" not in options or not Path(options["output"]).exists()
    return lines[0]


def contents(folder):
    """Each entry of a folder, hidden ones too, with its bytes if it is a file."""
    return {path.name: path.read_bytes() if path.is_file() else None for path in sorted(folder.iterdir())}


def text_of(path):
    data = Path(path).read_bytes()
    return (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).decode()


def rows(path):
    body = "\n".join(line for line in text_of(path).splitlines() if not line.startswith("##"))
    return pd.read_csv(io.StringIO(body.removeprefix("#")), sep="\t", dtype={"chrom": str, "mate_chrom": str})


def header(path):
    return dict(line[2:].split("=", 1) for line in text_of(path).splitlines() if line.startswith("##"))


def save(frame, path):
    """Write a user's plain table."""
    frame.to_csv(path, sep="\t", index=False, na_rep="NA")
    return path


def real_data(name):
    """A file of the public data sets (docs/development.md). Skips only if no folder of them is named."""
    if "COPYSTEP_REAL_DATA" not in os.environ:
        pytest.skip("COPYSTEP_REAL_DATA is not set")
    if not (path := Path(os.environ["COPYSTEP_REAL_DATA"], name)).exists():
        pytest.fail(f"{path} is missing")
    return path


def program(name):
    """An outside program that gives an independent answer. CI must have it; elsewhere the test skips."""
    found = shutil.which(name, path=f"{BIN}{os.pathsep}{os.environ['PATH']}")
    if found is None:
        (pytest.fail if os.environ.get("COPYSTEP_REQUIRE_PROGRAMS") else pytest.skip)(
            f"{name} is not installed"
        )
    return found


def followed_links(page):
    """The reports to which a cohort's page leads without scripts. Each exists, and is told the way back."""
    reports = set()
    for href in re.findall(r'<a href="([^"#][^"]*)"', page.read_text()):
        address = urljoin(page.as_uri(), html.unescape(href))
        there, fragment = urldefrag(address)
        (back,) = parse_qs(fragment)["cohort"]
        assert Path.from_uri(there).is_file() and Path.from_uri(urljoin(there, back)) == page
        reports.add(Path.from_uri(there))
    return reports
