"""Runs several small samples at once, since each is too small to keep several cores busy."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from copystep.core.errors import CopystepError, UsageError, describe_error
from copystep.core.io.delimited import first_entries
from copystep.core.io.formats import is_alignments
from copystep.core.io.inputs import read_start
from copystep.core.runtime.processes import CAN_FORK, map_processes
from copystep.run.chain import Chain

MOST_BINS_AT_ONCE = 1_500_000  # half of a deep genome's, which take 3 GB
FEWEST_BYTES_OF_A_BIN = 8


def side_by_side(
    work: Callable[[Chain], None], chains: list[Chain]
) -> Iterator[tuple[Chain, Exception | None]]:
    """Each chain in its order, once its work is done, and what that work raised."""
    if not chains:
        return
    threads, (first, *others) = chains[0].settings.threads, chains
    # The first loads the code, the kernels and the side files, which the workers then share.
    yield first, attempt(work, first, threads)
    fitting = MOST_BINS_AT_ONCE // max(map(most_bins, others), default=1)
    at_once = max(min(threads, len(others), fitting), 1) if CAN_FORK else 1

    def apart(chain: Chain) -> tuple[dict[str, Any], Exception | None]:
        error = attempt(work, chain, threads // at_once)
        if error and not isinstance(error, UsageError):
            error = CopystepError(describe_error(error))  # which can be pickled
        return chain.progress(), error

    for chain, (progress, error) in zip(others, map_processes(apart, others, at_once), strict=True):
        vars(chain).update(progress)
        yield chain, error


def attempt(work: Callable[[Chain], None], chain: Chain, threads: int) -> Exception | None:
    settings = chain.settings
    chain.settings = settings.but(threads=threads)
    try:
        work(chain)
    except Exception as error:
        return error
    finally:
        chain.settings = settings
        chain.forget_tables()
    return None


def most_bins(chain: Chain) -> int:
    """Alignments may give any number, and counting them keeps the cores busy."""
    path = chain.counts or chain.source
    with contextlib.suppress(OSError):
        if is_alignments(path):
            return MOST_BINS_AT_ONCE
        rows = first_entries(read_start(path)).get("rows", "")
        return 1 + (int(rows[:12]) if rows.isdecimal() else path.stat().st_size // FEWEST_BYTES_OF_A_BIN)
    return 1
