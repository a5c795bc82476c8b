"""The families among a cohort's samples."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from copystep.core.foreign.pedigree import Pedigree

ROLES = ("mother", "father", "child", "relative")


@dataclass(frozen=True)
class Family:
    """`roles` has the samples in the order in which they are shown, parents first.

    `parents` has each child's, sequenced or not. `variants` are its children's rows of the family table.
    """

    name: str
    roles: dict[str, str]
    parents: dict[str, dict[str, str]]
    affected: set[str]
    variants: pd.DataFrame | None
    remarks: list[str]


@dataclass(frozen=True)
class FamilyTable:
    """`remarks` are doubts about the parents, by child."""

    variants: pd.DataFrame
    remarks: dict[str, list[str]]
    source: Path


def families_in(names: list[str], pedigree: Pedigree, table: FamilyTable | None) -> list[Family]:
    """Those with two samples or more, or with a child."""
    groups: dict[int, list[str]] = {}
    for name, number in zip(names, pedigree.families(names), strict=True):
        groups.setdefault(number, []).append(name)
    as_parent = {name: role for person in pedigree.people.values() for role, name in person.parents.items()}
    families = []
    for own in groups.values():
        people = {name: pedigree.people[name] for name in own if name in pedigree.people}
        parents = {name: person.parents for name, person in people.items() if person.parents}
        if len(own) < 2 and not parents:
            continue
        roles = {name: as_parent.get(name, "child" if name in parents else "relative") for name in own}
        order = sorted(own, key=lambda name: (name in parents, ROLES.index(roles[name])))
        families.append(
            Family(
                next((person.family for person in people.values() if person.family), f"of {order[-1]}"),
                {name: roles[name] for name in order},
                parents,
                {name for name, person in people.items() if person.is_affected},
                table.variants[table.variants["child"].isin(own)] if table else None,
                [f"{name}: {text}." for name in own for text in table.remarks.get(name, [])] if table else [],
            )
        )
    return families
