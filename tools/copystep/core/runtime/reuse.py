"""Lets the samples of one run share what is read from a side file, such as the genes or a track."""

import contextlib
import functools
import threading
from collections.abc import Callable, Iterator
from typing import Any

RUNS: list[dict[Any, tuple[Any, Any]]] = []


@contextlib.contextmanager
def reusing_reads() -> Iterator[None]:
    """Within the block, the files must not change."""
    RUNS.append({})
    try:
        yield
    finally:
        RUNS.pop()


def reused[Function: Callable[..., Any]](depends_on: Callable[..., Any]) -> Callable[[Function], Function]:
    """For a function that reads its first argument. `depends_on` gives what matters of the others.

    Only a file's latest result is kept, so memory does not grow with the samples.
    """

    def decorate(function: Function) -> Function:
        lock = threading.Lock()

        @functools.wraps(function)
        def read(source: Any, *others: Any, **named: Any) -> Any:
            if not RUNS:
                return function(source, *others, **named)
            kept, slot, key = RUNS[-1], (function, source), depends_on(*others, **named)
            with lock:
                if slot not in kept or kept[slot][0] != key:
                    kept[slot] = key, function(source, *others, **named)
                return kept[slot][1]

        return read  # type: ignore[return-value]

    return decorate
