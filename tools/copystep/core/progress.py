"""One line of progress on a terminal, and nothing in a log."""

import sys
import time
from typing import Self

SECONDS_BETWEEN_UPDATES = 0.5
CLEAR_LINE = "\r\x1b[K"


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
