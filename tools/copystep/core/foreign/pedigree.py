"""Who is whose child, from a PED or FAM file."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from copystep.core.errors import DataError
from copystep.core.io.delimited import column_name, lines, split
from copystep.core.io.inputs import read_bytes
from copystep.core.runtime.limits import MAX_PEOPLE, check_limit
from copystep.core.runtime.reuse import reused
from copystep.core.tables.facts import SexName

# In PED's order, with the names that headers give them.
COLUMNS = {
    "family": r"fid|fam|family|kindred|pedigree",
    "person": r"iid|id|ind|individual|sample|person",
    "father": r"pat|paternal|father|dad",
    "mother": r"mat|maternal|mother|mom",
    "sex": r"sex|gender",
    "phenotype": r"pheno1?|phenotype|affected(_status)?|affection|status",
}
NOT_GIVEN = ("", "0", ".", "-", "-9", "NA", "N/A")
SEX_WORDS: dict[str, SexName | None] = {
    **dict.fromkeys(("1", "m", "male"), "male"),
    **dict.fromkeys(("2", "f", "female"), "female"),
    **dict.fromkeys(("unknown", "other", "nan", *map(str.lower, NOT_GIVEN))),
}
AFFECTED_WORDS = {"2": True, "affected": True, "1": False, "unaffected": False}
SEX_OF = {"father": "male", "mother": "female"}
MOST_FAULTS_SHOWN = 100
LAYOUT = "each row has a family, a person, their father and mother (0 if unknown), sex and phenotype"


@dataclass(frozen=True)
class Person:
    """`line` is where the file has them."""

    line: int
    family: str | None
    father: str | None
    mother: str | None
    sex: SexName | None
    is_affected: bool | None

    @property
    def parents(self) -> dict[str, str]:
        return {role: name for role in SEX_OF if (name := getattr(self, role))}


@dataclass(frozen=True)
class Pedigree:
    """A parent need not have a row, and nobody need have been sequenced."""

    people: Mapping[str, Person]
    source: Path

    def families(self, names: list[str]) -> np.ndarray:
        """A number for each name, equal for relatives. A name that the file lacks is a family of its own."""
        leader: dict[object, object] = {}

        def head(member: object) -> object:
            while (above := leader.setdefault(member, member)) != member:
                leader[member] = member = leader[above]
            return member

        for name, person in self.people.items():
            for relative in (*person.parents.values(), ("family", person.family) if person.family else name):
                leader[head(relative)] = head(name)
        numbers: dict[object, int] = {}
        return np.array([numbers.setdefault(head(name), len(numbers)) for name in names], np.int64)

    def named(self) -> set[str]:
        return {*self.people, *(name for person in self.people.values() for name in person.parents.values())}

    def sex_of(self, name: str, stated: str | None) -> str | None:
        """As `stated` elsewhere, or as the person's own row or their child's says."""
        roles = (role for child in self.people.values() for role in SEX_OF if getattr(child, role) == name)
        sex = (self.people[name].sex if name in self.people else None) or SEX_OF.get(next(roles, ""))
        if sex and stated and sex != stated:
            cause = f"it has {name} as {sex}, but --sex or the samplesheet says {stated}"
            raise DataError(self.source, cause, "correct one of them")
        return sex or stated

    def check_names(self, samples: list[str]) -> None:
        if self.named().isdisjoint(samples):
            cause = f"it names none of the samples: it has {next(iter(self.people))}, and they {samples[0]}"
            raise DataError(self.source, cause, "put the samples' names in its second column")


@reused(tuple)
def read_pedigree(path: Path) -> Pedigree:
    people: dict[str, Person] = {}
    faults: list[tuple[int, str]] = []
    for line, cells in rows_of(path):
        try:
            name, person = person_in(line, cells)
            if name in people:
                raise ValueError(f"{name} is also on line {people[name].line}")
            people[name] = person
        except ValueError as fault:
            faults.append((line, str(fault)))
    if faults := sorted([*faults, *impossible_parents(people), *own_ancestors(people)]):
        shown = [f"line {line}: {fault}" for line, fault in faults[:MOST_FAULTS_SHOWN]]
        shown += [f"and {len(faults) - len(shown):,} more"] * (len(faults) > len(shown))
        raise DataError(path, "; ".join(shown), f"repair it, so that {LAYOUT}")
    if not people:
        raise DataError(path, "it has no people", f"give a PED file, in which {LAYOUT}")
    return Pedigree(people, path)


def rows_of(path: Path) -> list[tuple[int, dict[str, str | None]]]:
    """Each row's line and cells; None for one that it lacks. Whatever stands above a header is a title."""
    rows: list[tuple[int, dict[str, str | None]]] = []
    data, line, at = read_bytes(path), 1, 0
    places, has_header = dict(zip(COLUMNS, range(len(COLUMNS)), strict=True)), False
    for start, _, text in lines(path, data):
        line, at = line + len(re.findall(rb"\r\n?|\n", data[at:start])), start
        check_limit(path, len(rows), MAX_PEOPLE, "people", "give only the families of this batch")
        cells = cells_of(text)
        if named := header_places(cells):
            rows, places, has_header = rows if has_header else [], named, True
        elif any(cells) and not cells[0].startswith("#"):
            if "\ufffd" in text:
                raise DataError(
                    path, f"line {line} is not UTF-8 text", "from a spreadsheet, save as CSV UTF-8"
                )
            rows.append((line, {key: cells[n] if n < len(cells) else None for key, n in places.items()}))
    return rows


def cells_of(text: str) -> list[str]:
    """Names may hold spaces only where something else divides the columns."""
    divided = (split(text, delimiter) for delimiter in "\t,;")
    return next((cells for cells in divided if len(cells) >= 4), text.split())


def header_places(cells: list[str]) -> dict[str, int] | None:
    names = [re.sub(r"(?<=..)_?(id|name)$", "", column_name(cell)) for cell in cells if cell != "#"]
    places = {
        key: n
        for key, words in COLUMNS.items()
        for n in range(len(names))[::-1]
        if re.fullmatch(words, names[n])
    }
    return places if places.keys() >= {"person", "father", "mother", "sex"} else None


def person_in(line: int, cells: dict[str, str | None]) -> tuple[str, Person]:
    if lacking := [key for key, cell in cells.items() if cell is None]:
        raise ValueError(f"it ends before the {lacking[0]} column")
    given = {key: cell for key, cell in cells.items() if cell and cell not in NOT_GIVEN}
    if "person" not in given:
        raise ValueError("it names no person")
    sex, phenotype = (re.sub(r"[.,]0+$", "", given.get(key, "").lower()) for key in ("sex", "phenotype"))
    if sex not in SEX_WORDS and len(sex.encode()) > 1:  # PED takes any other character for unknown
        raise ValueError(f"the sex {sex[:40]!r} is not 1 (male), 2 (female) or 0 (unknown)")
    family, father, mother = map(given.get, ("family", "father", "mother"))
    return given["person"], Person(
        line, family, father, mother, SEX_WORDS.get(sex), AFFECTED_WORDS.get(phenotype)
    )


def impossible_parents(people: Mapping[str, Person]) -> Iterator[tuple[int, str]]:
    first_roles: dict[str, tuple[str, int]] = {}
    for person in people.values():
        for role, name in person.parents.items():
            if (parent := people.get(name)) and parent.sex:
                if parent.sex != SEX_OF[role]:
                    yield person.line, f"the {role} {name} is {parent.sex} on line {parent.line}"
            elif (first := first_roles.setdefault(name, (role, person.line)))[0] != role:
                yield person.line, f"the {role} {name} is a {first[0]} on line {first[1]}"


def own_ancestors(people: Mapping[str, Person]) -> Iterator[tuple[int, str]]:
    """Those who are left when people with no parents, and then with no children, are taken away in turn."""
    links = {(name, parent) for name, person in people.items() for parent in person.parents.values()}
    while True:
        between = {child for child, _ in links} & {parent for _, parent in links}
        if links == (links := {link for link in links if between.issuperset(link)}):
            break
    return ((people[name].line, f"{name} is their own ancestor") for name in between)
