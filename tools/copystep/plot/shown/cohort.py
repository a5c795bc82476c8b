"""Everything that is shown of a cohort."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from copystep.core.annotation.features import Annotation
from copystep.core.annotation.watch import Watch
from copystep.plot.shown.axis import Axis, genome_axis
from copystep.plot.shown.families import Family
from copystep.plot.shown.members import Member, goes_by_state
from copystep.plot.shown.stretches import stretches_of


@dataclass(frozen=True)
class Cohort:
    """`members` are in the order of their names."""

    members: list[Member]
    annotation: Annotation
    families: list[Family]
    watch: Watch | None

    @cached_property
    def axis(self) -> Axis:
        frames = (frame for one in self.members for frame in (one.extent, one.calls) if frame is not None)
        return genome_axis(self.members[0].profile.genome, *frames)

    @cached_property
    def by_name(self) -> dict[str, Member]:
        return {member.name: member for member in self.members}

    @cached_property
    def gene_names(self) -> np.ndarray:
        genes = self.annotation.genes
        return np.zeros(0, object) if genes is None else genes["name"].to_numpy(object)

    @cached_property
    def stretches(self) -> dict[str, pd.DataFrame]:
        by_state = goes_by_state(self.members)
        return {member.name: stretches_of(member, by_state) for member in self.members}

    @cached_property
    def side_by_side(self) -> list[Member]:
        """Family by family, and then the others."""
        kin = [name for family in self.families for name in family.roles]
        return [self.by_name[name] for name in dict.fromkeys([*kin, *self.by_name])]

    @cached_property
    def family_of(self) -> dict[str, Family]:
        return {name: family for family in self.families for name in family.roles}

    def role_of(self, name: str) -> str:
        family = self.family_of.get(name)
        return f"{family.name} {family.roles[name]}" if family else ""

    def de_novo(self, name: str) -> pd.DataFrame | None:
        family = self.family_of.get(name)
        if not family or (rows := family.variants) is None:
            return None
        return rows[(rows["child"] == name) & (rows["inheritance"] == "de_novo")]
