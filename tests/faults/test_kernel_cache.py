"""Compiled kernels are shared between runs that start at once, and may be damaged in between."""

import os
import subprocess
import sys

from helpers import BIN

ADDER = """
import sys
import numpy as np
from copystep.core.runtime.jit import kernel

@kernel
def total(values):
    return values.sum()

print(total(np.arange(5).astype(sys.argv[1])))
"""
TYPES = ("int8", "int64", "float32", "float64")


def at_once(commands, cache):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), "NUMBA_DEBUG_CACHE": "1"}
    started = [subprocess.Popen(c, env=environment, stdout=subprocess.PIPE, text=True) for c in commands]
    printed = [process.communicate()[0] for process in started]
    assert [process.returncode for process in started] == [0] * len(commands)
    return printed


def test_eight_runs_share_a_cold_cache(tmp_path, counts):
    outputs = [tmp_path / f"{number}.tsv" for number in range(8)]
    printed = at_once(
        [[BIN / "copystep-normalize", counts, "-o", out] for out in outputs], tmp_path / "cache"
    )
    assert any("data saved" in text for text in printed)
    assert len({out.read_bytes() for out in outputs}) == 1


def test_variants_compiled_at_once_stay_apart_and_a_damaged_one_is_made_again(tmp_path):
    (tmp_path / "adder.py").write_text(ADDER)
    commands = [[sys.executable, tmp_path / "adder.py", kind] for kind in TYPES]
    at_once(commands, tmp_path / "cache")
    files = list(tmp_path.glob("cache/*/*"))
    assert len(files) == len(TYPES)
    files[0].write_bytes(b"")
    files[1].write_bytes(files[1].read_bytes()[:-2000] + bytes(2000))
    printed = at_once(commands, tmp_path / "cache")
    assert [text.split()[-1] for text in printed] == ["10", "10", "10.0", "10.0"]
    assert sum("data saved" in text for text in printed) == 2
