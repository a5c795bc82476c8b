"""Worker processes, for work that holds the GIL. They are forked, and so share all that has been loaded.

The only other threads at a fork should be idle ones: that which hears signals, and those of Arrow, which
prepares for it.
"""

import contextlib
import io
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Any

from copystep.core.errors import CopystepError
from copystep.core.runtime.log import say

CAN_FORK = sys.platform == "linux"  # the system libraries of macOS do not survive it
DIED = "a worker process was killed or crashed; allow more memory, or use --threads 1"

work_on: Callable[[int], Any]  # in a worker


def map_processes[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], processes: int
) -> Iterator[Result]:
    """Results, and the notes made on the way, come in the order of the items. Only they are pickled."""
    if (processes := min(processes, len(items))) < 2 or not CAN_FORK:
        yield from map(function, items)
        return
    forking = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(processes, forking, begin, (lambda index: function(items[index]),))
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of those threads
            outcomes = pool.map(with_log, range(len(items)))
        for result, log in outcomes:
            if log:
                say(log.removesuffix("\n"))
            yield result
    except BrokenProcessPool as error:
        raise CopystepError(DIED) from error
    finally:
        pool.shutdown(cancel_futures=True)


def begin(work: Callable[[int], Any]) -> None:
    """A worker passes other signals on to its parent, through the pipe that it has inherited."""
    global work_on
    work_on = work
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # by which the pool ends the others when one has died
    threading.Thread(target=end_with_parent, daemon=True).start()


def end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def with_log(index: int) -> tuple[Any, str]:
    with contextlib.redirect_stderr(io.StringIO()) as log:
        return work_on(index), log.getvalue()
