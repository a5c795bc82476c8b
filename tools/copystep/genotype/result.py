"""What the stage gives back."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from copystep.core.annotation.features import Annotation
from copystep.core.errors import UsageError
from copystep.genotype.cohort import Cohort
from copystep.genotype.family_table import copies_of, family_rows


@dataclass(frozen=True, repr=False)
class Genotyped:
    """`bases` are the reference's at each site's POS."""

    cohort: Cohort
    annotation: Annotation
    bases: list[str]

    @property
    def genotypes(self) -> pd.DataFrame:
        """A row for each site and sample."""
        cohort = self.cohort
        site, sample = np.indices(cohort.cells.shape).reshape(2, -1)
        rows = cohort.sites.frame.iloc[site][["chrom", "start", "end", "name"]].reset_index(drop=True)
        rows["sample"] = np.array([sample.name for sample in cohort.samples], object)[sample]
        rows = rows.assign(**copies_of(cohort, site, sample, ""))
        return rows.assign(
            normal_copies=cohort.cells["normal"].ravel(), measured=cohort.genotypes["measured"].ravel()
        )

    @property
    def families(self) -> pd.DataFrame:
        if self.cohort.families is None:
            raise UsageError("the family table needs a pedigree")
        return family_rows(self.cohort, self.annotation)
