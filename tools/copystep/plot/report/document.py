"""What a report says, as blocks that page.py lays out as HTML and pdf.py as PDF."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from copystep import __version__
from copystep.plot.shown.wording import number_text
from copystep.plot.words.finding import Finding

FOOTER = (
    f"Made by copystep {__version__}. "
    "For research use; confirm a finding by another method before acting on it."
)


@dataclass(frozen=True)
class Verdict:
    passed: bool | None
    headline: str
    remarks: Sequence[str] = ()
    is_warning: bool = False

    @classmethod
    def warning(cls, headline: str, remarks: Sequence[str] = ()) -> Verdict:
        return cls(False, headline, remarks, is_warning=True)

    @property
    def mark(self) -> str:
        return "⚠ " if self.is_warning else {True: "✓ ", False: "✗ ", None: ""}[self.passed]


@dataclass(frozen=True)
class KeyFigures:
    """Each row is a title, a value and a remark."""

    rows: list[tuple[str, str, str]]


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["finding", "lead", "plain", "note"] = "plain"


@dataclass(frozen=True)
class Bullets:
    lines: list[str]
    links: Sequence[str] = ()  # where each line's words before " – " lead, if anywhere


@dataclass(frozen=True)
class Findings:
    items: list[Finding]


@dataclass(frozen=True)
class CloseUp:
    """A call's picture and evidence, for a report that cannot zoom. Each row is a title and a text."""

    headline: str
    png: bytes | None
    rows: list[tuple[str, str]]


@dataclass(frozen=True)
class Picture:
    """`beside` are blocks that share its width."""

    png: bytes
    description: str
    beside: Sequence[Block] = ()


@dataclass(frozen=True)
class Column:
    """`keys` are the values to sort and filter by, if they are not the texts."""

    title: str
    texts: list[str]
    keys: pd.Series | None = None
    help: str = ""
    is_number: bool = False
    links: Sequence[str] = ()


def number_column(title: str, values: Any, style: str, help: str = "") -> Column:
    keys = pd.Series(values, dtype=float)
    return Column(title, [number_text(value, style) for value in keys], keys, help, is_number=True)


@dataclass(frozen=True)
class Grid:
    """A short table. On a screen, one with a `fold` is hidden under those words."""

    columns: list[Column]
    fold: str = ""

    def __len__(self) -> int:
        return len(self.columns[0].texts)


@dataclass(frozen=True, kw_only=True)
class MainTable(Grid):
    """The table that sorts and filters, with the same rows as its button downloads them."""

    download: pd.DataFrame
    file_name: str


Block = Verdict | KeyFigures | Text | Bullets | Findings | CloseUp | Picture | Grid


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    name: str
    subject: str
    sections: list[Section]
