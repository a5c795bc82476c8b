"""What the user is told: notes, and one line of progress on a terminal but none in a log."""

import os
import sys
import time
from contextvars import ContextVar
from typing import Self

from copystep.core.runtime.scratch import UNINTERRUPTED

SECONDS_BETWEEN_UPDATES = 0.5
CLEAR_LINE = "\r\x1b[K"
SUBJECT = ContextVar("what the notes are about", default="")


class Progress:
    """Use in a `with` block. `total` is in the units given to `advance`; without one, they are bytes."""

    def __init__(self, label: str, total: int | None) -> None:
        self.label = "".join(filter(str.isprintable, label))
        self.total, self.done, self.shown = total, 0, False
        self.due = time.monotonic() + SECONDS_BETWEEN_UPDATES if sys.stderr.isatty() else float("inf")

    def advance(self, amount: int = 1) -> None:
        self.done += amount
        if time.monotonic() >= self.due:
            self.due, self.shown = time.monotonic() + SECONDS_BETWEEN_UPDATES, True
            state = f"{self.done / self.total:.0%}" if self.total else f"{self.done / 1e6:,.0f} MB"
            print(f"{CLEAR_LINE}{self.label}: {state}", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        if self.shown:
            print(CLEAR_LINE, end="", file=sys.stderr, flush=True)


def note(message: str) -> None:
    """Tell the user something that affects how the result should be read."""
    say(f"copystep: note: {SUBJECT.get()}{message}")


def say(line: str) -> None:
    """Write to the log. If nobody reads it any longer, the work goes on."""
    with UNINTERRUPTED:  # what fails because a stop has removed its files is not worth a line
        log = sys.stderr
    try:
        if log is not None:
            print(f"{line}\n", end="", file=log, flush=True)  # in one write, as others may share the log
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), log.fileno())
