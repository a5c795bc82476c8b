"""Ends the program at once on Ctrl-C or a scheduler's signal, and leaves no unfinished file.

Python runs its handlers only between the main thread's bytecodes, so they would wait for a kernel or a pool
to finish. A thread of its own hears of the signal at once.
"""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator

from copystep.core.runtime import scratch

REASONS = {
    signal.SIGINT: "interrupted",
    signal.SIGTERM: "terminated",
    signal.SIGHUP: "the terminal was closed",
    signal.SIGXCPU: "the limit on processor time was reached",
}


@contextlib.contextmanager
def stopping_on_signals(prefix: str) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    heard, told = os.pipe()
    os.set_blocking(told, False)
    watcher = threading.Thread(target=watch, args=(heard, prefix), daemon=True)
    watcher.start()
    earlier_pipe = signal.set_wakeup_fd(told)
    # A signal that nohup or a shell has turned off stays off.
    wanted = [number for number in REASONS if signal.getsignal(number) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, lambda *_: None) for number in wanted}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(earlier_pipe)
        os.close(told)
        watcher.join()
        os.close(heard)


def watch(heard: int, prefix: str) -> None:
    while byte := os.read(heard, 1):
        if (number := byte[0]) in REASONS:
            scratch.UNINTERRUPTED.acquire()
            for worker in multiprocessing.active_children():
                worker.kill()
                worker.join()
            scratch.remove_all()
            with contextlib.suppress(OSError):
                new_line = "\n" if os.isatty(2) else ""  # after the progress line and the echoed ^C
                os.write(2, f"{new_line}{prefix}{REASONS[signal.Signals(number)]}\n".encode())
            os._exit(128 + number)
