"""Reads the samplesheet as people and spreadsheets save it. modules/samplesheet.nf is Nextflow's reader."""

import csv
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from copystep.core.errors import CopystepError, DataError
from copystep.core.io.delimited import LONG_LINE, MAX_LINE
from copystep.core.io.inputs import text_pieces
from copystep.run import sheet_rules as rules
from copystep.run.sheet_rules import SHEET_FAULTS, columns_of

BLANKS = "".join(map(chr, range(33)))


class FaultySheet(CopystepError):
    """`rows` are the faults of single rows, each with its row's number."""

    def __init__(self, path: Path, fault: str, rows: list[str] | None = None) -> None:
        super().__init__(f"{path}: {fault}")
        self.fault, self.rows = fault, rows or []


@dataclass(frozen=True)
class Row:
    """A `case` is called and a `control` joins the panel. A `matched` normal is only counted."""

    sample: str
    part: str
    control: str | None
    settings: dict[str, str]
    files: dict[str, Path]


def read_sheet(path: Path, run: dict[str, str]) -> list[Row]:
    """`run` is what the rules know of the run's options."""
    rows = {line: run | facts for line, facts in with_relations(cells_by_line(path)).items()}
    if not rows:
        raise FaultySheet(path, SHEET_FAULTS["empty"])
    found = {line: list(faults_of(facts, path.parent)) for line, facts in rows.items()}
    if faults := [f"row {line}: {fault}" for line, own in found.items() for fault in own]:
        count = sum(map(bool, found.values()))
        raise FaultySheet(path, f"{count} of its {len(rows)} rows cannot be used; nothing was run", faults)
    return [
        Row(
            facts["sample"],
            facts["part"],
            facts.get("control"),
            {name: facts[name] for name in columns_of("setting") if name in facts},
            files_of(facts, path.parent),
        )
        for facts in rows.values()
    ]


def lines_of(path: Path) -> list[str]:
    data = bytearray()
    for piece in text_pieces(path):
        if len(data := data + piece) > rules.MOST_BYTES:
            raise FaultySheet(path, SHEET_FAULTS["size"])
    # Text pasted from a page or a mail brings spaces that do not break, and some that do not show.
    text = re.sub("[\u200b\ufeff]", "", data.decode(errors="replace")).replace("\xa0", " ")
    lines = re.split(r"\r\n?|\n", text)
    if max(map(len, lines)) > MAX_LINE:
        raise DataError(path, LONG_LINE, "give a table with one row for each sample")
    return lines


def cells_of(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip(BLANKS) for cell in cells]


def find_header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """Its line's number, its separator and its columns."""
    for number, line in enumerate(lines, 1):
        for separator in rules.SEPARATORS:
            columns = [
                re.sub("[ -]+", "_", name) for name in cells_of(line.lower().removeprefix("#"), separator)
            ]
            if "sample" in columns and set(columns) & set(columns_of("start")):
                for column in filter(None, columns):
                    if column not in rules.COLUMNS or columns.count(column) > 1:
                        raise FaultySheet(path, SHEET_FAULTS["column"].format(column=column))
                return number, separator, columns
    raise FaultySheet(path, SHEET_FAULTS["header"])


def cells_by_line(path: Path) -> dict[int, dict[str, str]]:
    """The filled cells of each row that has any."""
    top, separator, columns = find_header(path, lines := lines_of(path))
    column_at = {at: column for at, column in enumerate(columns) if column}
    rows = {
        number: {
            column_at.get(at, "unnamed"): cell for at, cell in enumerate(cells_of(line, separator)) if cell
        }
        for number, line in enumerate(lines[top:], top + 1)
        if not re.fullmatch(rules.COMMENT, line)
    }
    names = {cells.get("sample") for cells in rows.values()}
    return {
        number: filled
        for number, cells in rows.items()
        if (
            filled := {column: own for column, text in cells.items() if (own := meaning(column, text, names))}
        )
    }


def meaning(column: str, text: str, names: set[str | None]) -> str:
    if re.fullmatch(rules.EMPTY, text) and not (column in columns_of("name") and text in names):
        return ""
    if column in columns_of("setting"):
        return rules.SPELLINGS.get(text.lower(), text.lower().replace(",", "."))
    return text.lower() if column in columns_of("word") else text


def with_relations(rows: dict[int, dict[str, str]]) -> dict[int, dict[str, str]]:
    """Each row's cells, and the rest that the rules look at."""
    by_name = {cells.get("sample", ""): line for line, cells in reversed(rows.items())}
    by_lower = {cells.get("sample", "").lower(): line for line, cells in reversed(rows.items())}
    controls = {cells["control"] for cells in rows.values() if "control" in cells}

    def relations(line: int, cells: dict[str, str]) -> dict[str, str]:
        earlier, control = (
            by_lower[cells.get("sample", "").lower()],
            by_name.get(cells.get("control", ""), line),
        )
        serves = cells.get("sample") in controls
        return {
            "starts": str(sum(column in cells for column in columns_of("start"))),
            "earlier_row": str(earlier) * (earlier != line),
            "control_row": str(control) * (control != line),
            "part": cells.get("role", "matched" if serves else "case"),
            "serves": "yes" * serves,
        }

    return {line: cells | relations(line, cells) for line, cells in rows.items()}


def faults_of(row: dict[str, str], folder: Path) -> Iterator[str]:
    facts = defaultdict(str, row)
    for name, spec in rules.NUMBERS.items():
        if re.fullmatch(rules.NUMBER, facts[name]):
            is_low, is_high = float(row[name]) < (spec.minimum or 0), float(row[name]) > (spec.maximum or 0)
            facts[f"beyond_{name}"] = "minimum" if is_low else "maximum" * is_high

    def matches(patterns: dict[str, str]) -> bool:
        return all(re.fullmatch(pattern, facts[name]) for name, pattern in patterns.items())

    for rule in rules.RULES:
        if matches(rule.when) and not (rule.unless and matches(rule.unless)):
            yield rule.fault.format_map(facts)
    for file in files_of(row, folder).values():
        if not file.exists() or file.is_dir():
            yield f"{file} is not a file"


def files_of(row: dict[str, str], folder: Path) -> dict[str, Path]:
    names = (name for name in columns_of("start", "file") if name in row)
    return {name: Path(os.path.normpath(folder.absolute() / row[name])) for name in names}
