"""Runs several small samples at once, since each is too small to keep several cores busy."""

import contextlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future

from copystep.core.io.delimited import first_entries
from copystep.core.io.formats import is_alignments
from copystep.core.io.inputs import read_start
from copystep.core.runtime.threads import map_stream
from copystep.run.chain import Chain

MOST_BINS_AT_ONCE = 1_500_000  # half of a deep genome's, which take 3 GB
FEWEST_BYTES_OF_A_BIN = 8


def side_by_side(work: Callable[[Chain], None], chains: list[Chain]) -> Iterator[tuple[Chain, Future[None]]]:
    """Each chain in its order, once its work is done. Asking for the result raises what the work did."""
    if not chains:
        return
    threads = chains[0].settings.threads
    at_once = max(min(threads, len(chains), MOST_BINS_AT_ONCE // max(map(most_bins, chains))), 1)

    def attempt(chain: Chain) -> tuple[Chain, Future[None]]:
        outcome, settings = Future[None](), chain.settings
        chain.settings = settings.but(threads=threads // at_once)
        try:
            work(chain)
            outcome.set_result(None)
        except Exception as error:
            outcome.set_exception(error)
        chain.settings = settings
        chain.forget_tables()
        return chain, outcome

    yield from map_stream(attempt, chains, at_once)


def most_bins(chain: Chain) -> int:
    """Alignments may give any number, and counting them keeps the cores busy."""
    path = chain.counts or chain.source
    with contextlib.suppress(OSError):
        if is_alignments(path):
            return MOST_BINS_AT_ONCE
        rows = first_entries(read_start(path)).get("rows", "")
        return 1 + (int(rows[:12]) if rows.isdecimal() else path.stat().st_size // FEWEST_BYTES_OF_A_BIN)
    return 1
