"""Runs an executable in a process of its own, forked from one that has imported the outside libraries.

Importing them takes longer than most tests' work. Our own modules are still imported by each process.
"""

import gc
import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

FATAL_WARNINGS = (RuntimeWarning, FutureWarning)
FORKING = multiprocessing.get_context("forkserver")
FORKING.set_forkserver_preload(
    [
        *("pytest", "pandas", "pyarrow.csv", "pysam", "scipy.stats", "numba", "numba.cpython.charseq"),
        *("numba.np.arrayobj", "matplotlib.figure", "matplotlib.backends.backend_agg", "reportlab.platypus"),
    ]
)


def read_on_loading():
    return {name: value for name, value in os.environ.items() if name.startswith(("NUMBA_", "PYTHON"))}


AS_LOADED = read_on_loading()


def run_executable(command, **variables):
    """As `subprocess.run`, with its text captured."""
    command, variables = list(map(str, command)), os.environ | variables
    if read_on_loading() != AS_LOADED:
        variables["PYTHONWARNINGS"] = ",".join(f"error::{kind.__name__}" for kind in FATAL_WARNINGS)
        return subprocess.run(command, capture_output=True, text=True, env=variables)
    with tempfile.TemporaryDirectory() as folder:
        streams = Path(folder, "out"), Path(folder, "error")
        process = FORKING.Process(target=become, args=(command, variables, streams))
        process.start()
        process.join()
        return subprocess.CompletedProcess(command, process.exitcode, *map(Path.read_text, streams))


def become(command, variables, streams):
    gc.freeze()
    os.environ.clear()
    os.environ.update(variables)
    for number, path in enumerate(streams, start=1):
        with path.open("w") as file:
            os.dup2(file.fileno(), number)
    for kind in FATAL_WARNINGS:
        warnings.simplefilter("error", kind)
    sys.argv = command
    runpy.run_path(command[0], run_name="__main__")
