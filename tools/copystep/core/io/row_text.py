"""Lays out rows of numbers and text. Arrow's writer takes several times as long over each float."""

import numpy as np

from copystep.core.runtime.jit import kernel

TAB, NEWLINE, MINUS, ZERO, N, A = b"\t\n-0NA"
SCALE = 10_000
DECIMALS = [f".{number:04}".rstrip("0").rstrip(".") for number in range(SCALE)]
ENDINGS = np.array(DECIMALS, "S5").view(np.uint8).reshape(SCALE, 5)
ENDING_SIZES = np.count_nonzero(ENDINGS, axis=1).astype(np.uint8)


@kernel
def fill_rows(
    out: np.ndarray, is_text: np.ndarray, numbers: np.ndarray, text: bytes, edges: np.ndarray
) -> int:
    """The bytes used. `numbers` has a row for each such column; `edges` cut `text` column after column."""
    rows, at = numbers.shape[1], 0
    for row in range(rows):
        cell, column = row, 0
        for holds_text in is_text:
            if holds_text:
                for byte in range(edges[cell], edges[cell + 1]):
                    out[at] = text[byte]
                    at += 1
            elif np.isnan(numbers[column, row]):
                out[at], out[at + 1] = N, A
                at += 2
            else:
                scaled = np.rint(numbers[column, row] * SCALE)
                whole, part = divmod(np.uint64(abs(scaled)), np.uint64(SCALE))
                out[at] = MINUS
                first = at + (scaled < 0)
                at, limit = first + 1, 10 * SCALE
                while abs(scaled) >= limit:
                    at, limit = at + 1, 10 * limit
                for place in range(at - 1, first - 1, -1):
                    out[place], whole = ZERO + whole % np.uint64(10), whole // np.uint64(10)
                for place in range(5):
                    out[at + place] = ENDINGS[part, place]
                at += ENDING_SIZES[part]
            cell, column = cell + rows * holds_text, column + (not holds_text)
            out[at] = TAB
            at += 1
        out[at - 1] = NEWLINE
    return at
