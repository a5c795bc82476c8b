"""Feeds mutated files to every reader that tests/count/fuzz.py leaves out, and to the stages behind them.

    NUMBA_BOUNDSCHECK=1 PYTHONPATH=tests python -m faults.fuzz READINGS STAGE_RUNS [SEED]

Each must be refused with one of our errors, or be read as a plain parser reads it. A stage must then finish
without a warning, or refuse.
"""

import contextlib
import faulthandler
import gzip
import io
import random
import sys
import tempfile
import warnings
from collections import Counter
from functools import partial
from pathlib import Path

from copystep.core.errors import CopystepError, describe_error
from faults.binary_trials import QUICK, SLOW, Misread, run
from faults.mutations import in_a_byte, mutated
from faults.plain_parsers import FORMATS
from helpers import text_of

TESTS = Path(__file__).parents[1]
STORED = {path.name.split(".")[1]: path for path in sorted((TESTS / "formats/1").glob("S.*"))}
SEGMENTERS = ("multiscale", "cbs", "slm", "hslm", "two-stage")
CALLERS = ("posterior", "pcc", "lof", "zscore", "cutoff")


def text_trial(form, path, rng):
    head, body = form.head.encode(), form.body.encode()
    if in_head := head and rng.random() < 0.2:
        head = mutated(head, rng).rstrip(b"\n") + b"\n"
    else:
        body = mutated(body, rng)
    packed = rng.random() < 0.05
    path.write_bytes(in_a_byte(gzip.compress(head + body), rng) if packed else head + body)
    found = form.read(path)
    try:
        expected = form.plain(body)
    except (ValueError, LookupError) as error:
        if len(body.strip().splitlines()) == 1 and b"start" not in head:
            return  # a lone row sets the number of columns
        raise Misread(f"{head + body} gave {found}") from error
    # A damaged header may lose a column, but no row.
    if not (len(found) == len(expected) if in_head else form.agree(found, expected)):
        raise Misread(f"{head + body} gave {found}")


def stage_trial(kind, path, rng):
    data = text_of(STORED[kind]).encode()
    if kind in ("counts", "ratios") and rng.random() < 0.5:  # as a user's own table
        data = data[data.index(b"#chrom") :]
    path.write_bytes(mutated(data, rng))
    files, made = STORED | {kind: path}, path.with_name("made")
    evidence = {name: files[name] for name in ("ratios", "junctions")}
    if kind == "counts":
        run("normalize", counts=path, output=made, method=rng.choice(["multiscale", "loess", "strata"]))
    elif kind in ("calls", "summary"):
        shown = {name: files[name] for name in ("segments", "calls", "summary", "alleles")}
        run("plot", **evidence, **shown, report=made)
    elif kind in evidence and rng.random() < 0.5:
        run("segment", **evidence, output=made, method=rng.choice(SEGMENTERS))
    else:
        evidence |= {name: files[name] for name in ("segments", "alleles")}
        outputs = {name: path.with_name(name) for name in ("output", "vcf", "seg", "summary")}
        run(
            "call", **evidence, **outputs, method=rng.choice(CALLERS), assay=rng.choice(["germline", "tumor"])
        )


def fuzz(trials, count, rng, folder):
    outcomes = Counter()
    for name in rng.choices(list(trials), k=count):
        faulthandler.dump_traceback_later(300, exit=True, file=sys.__stderr__)  # a hang
        try:
            with contextlib.redirect_stderr(io.StringIO()):
                trials[name](folder / "fuzzed", rng)
            outcomes[name, "read"] += 1
        except CopystepError:
            outcomes[name, "refused"] += 1
        except Exception as error:
            outcomes[name, "FAULT"] += 1
            print(
                f"{name}: {error if isinstance(error, Misread) else describe_error(error)}", file=sys.stderr
            )
    return outcomes


def main(readings, stage_runs, seed=1):
    warnings.simplefilter("error", RuntimeWarning)
    rng = random.Random(seed)
    readers = {name: partial(text_trial, form) for name, form in FORMATS.items()} | QUICK
    stages = {f"stage on {kind}": partial(stage_trial, kind) for kind in STORED} | SLOW
    with tempfile.TemporaryDirectory() as folder:
        outcomes = fuzz(readers, readings, rng, Path(folder)) + fuzz(stages, stage_runs, rng, Path(folder))
    for name in readers | stages:
        print(name, *(outcomes[name, outcome] for outcome in ("read", "refused", "FAULT")), sep="\t")
    return any(outcome == "FAULT" for _, outcome in outcomes)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
