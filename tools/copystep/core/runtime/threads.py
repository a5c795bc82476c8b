"""Threads for kernels, which release the GIL. Results keep their order, whatever the number of threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor


def items_in_use(threads: int) -> int:
    """How many items `map_stream` holds at once, counting the one whose result it has just given."""
    return 1 if threads == 1 else 2 * threads + 4


def map_stream[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """The caller's thread is one of the `threads`: rather than wait for a result, it takes on an item."""
    if threads == 1:
        yield from map(function, items)
        return
    pending: deque[tuple[Item, Future[Result]]] = deque()

    def next_result() -> Result:
        for index, (item, future) in enumerate(list(pending)):
            if pending[0][1].done():
                break
            if future.cancel():
                pending[index] = item, Future()
                pending[index][1].set_result(function(item))
        return pending.popleft()[1].result()

    pool = ThreadPoolExecutor(threads - 1)
    try:
        for item in items:
            pending.append((item, pool.submit(function, item)))
            if len(pending) == items_in_use(threads):
                yield next_result()
        while pending:
            yield next_result()
    finally:
        pool.shutdown(cancel_futures=True)


def map_threads[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> list[Result]:
    if threads == 1:
        return [function(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, items))
