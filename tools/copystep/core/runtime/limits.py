"""How large an input may be. docs/limits.md lists every limit."""

from pathlib import Path

from copystep.core.errors import DataError

MAX_TEXT_BYTES = 6 << 30
MAX_ROWS = 50_000_000
MAX_CONTIGS = 1_000_000
MAX_PEOPLE = 1_000_000
# Tables shrink about fivefold. One that shrank a hundredfold is one character or row, over and over.
MAX_EXPANSION, ALWAYS_INFLATED = 100, 256 << 20


def check_limit(path: Path, amount: int, limit: int, what: str, remedy: str) -> None:
    if amount > limit:
        raise DataError(path, f"it is over the limit of {limit:,} {what}", remedy)


def check_rows(path: Path, rows: int) -> None:
    check_limit(path, rows, MAX_ROWS, "rows", "use wider bins, or fewer sites")


def check_contigs(path: Path, contigs: int) -> None:
    check_limit(path, contigs, MAX_CONTIGS, "contigs", "leave out the shortest scaffolds")


def check_text_size(path: Path, text: int, stored: int) -> None:
    """`text` bytes have come, or will come, out of a file of `stored` bytes."""
    check_limit(
        path, text, MAX_TEXT_BYTES, "bytes of text", "check that it is the right file, or use wider bins"
    )
    check_expansion(path, text, stored)


def check_expansion(path: Path, inflated: int, stored: int) -> None:
    if inflated > max(ALWAYS_INFLATED, MAX_EXPANSION * stored):
        cause = f"it inflates to over the limit of {MAX_EXPANSION} times its size"
        raise DataError(path, cause, "check that it is the right file; if so, give it uncompressed")
