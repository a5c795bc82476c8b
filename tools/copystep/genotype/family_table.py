"""A row for each variant of each child, to sign out from."""

import numpy as np
import pandas as pd

from copystep.core.annotation.describe import describe_calls, listed
from copystep.core.annotation.features import Annotation
from copystep.core.foreign.spreadsheets import as_text_cell
from copystep.genotype.cohort import Cohort
from copystep.genotype.parentage import ROLES
from copystep.genotype.sites import ENDS
from copystep.genotype.vcf import ORIGINS, VERDICTS

AFFECTED = {True: "yes", False: "no", None: None}


def family_rows(cohort: Cohort, annotation: Annotation) -> pd.DataFrame:
    assert cohort.families
    variants, trios = cohort.families.variants, cohort.families.trios
    site, trio, child = (variants[name].to_numpy() for name in ("site", "trio", "child"))
    names = np.array([sample.name for sample in cohort.samples], object)
    people = [cohort.families.pedigree.people[name] for name in names[trios.child]]

    children = pd.DataFrame(
        {
            "family": [person.family and as_text_cell(person.family) for person in people],
            "child": names[trios.child],
            "affected": [AFFECTED[person.is_affected] for person in people],
        }
    )
    own = described(cohort, site, child, annotation)
    rows = own[["chrom", "start", "end", "type"]].assign(**copies_of(cohort, site, child, ""))
    rows["called_copies"] = own["called_copies"].astype("Int64")
    rows["inheritance"] = ORIGINS[variants["origin"]]
    rows["inheritance_quality"] = variants["quality"].astype("Int64")
    for role, parent in zip(ROLES, trios.parents[:, trio], strict=True):
        named = [as_text_cell(person.parents.get(role, ".")) for person in people]
        rows[role] = np.array(named, object)[trio]
        rows = rows.assign(**copies_of(cohort, site, parent, f"{role}_"))
    rows["unrelated_carriers"], rows["unrelated_samples"] = variants["carriers"], variants["others"]
    rows = rows.join(own.filter(["genes", "exons", "bands", "iscn", "known_regions"]))
    if cohort.sites.frame["type"].ne("").any():
        rows["site"] = [as_text_cell(name) for name in cohort.sites.frame["name"].to_numpy()[site]]
    whole = dict.fromkeys(("start", "end", "unrelated_carriers", "unrelated_samples"), "Int64")
    rows = children.join(rows.astype(whole).set_index(trio))
    # A child with no row could be taken for one with no variant.
    otherwise = [
        "failed quality control" if cohort.samples[row].faults else "no variant" for row in trios.child
    ]
    rows["remarks"] = [
        as_text_cell("; ".join([otherwise[at]] * is_blank + cohort.families.remarks[at]) or ".")
        for at, is_blank in rows["type"].isna().items()
    ]
    return rows.sort_values(["family", "child"], kind="stable", ignore_index=True)


def copies_of(cohort: Cohort, site: np.ndarray, sample: np.ndarray, prefix: str) -> dict[str, pd.Series]:
    """A sample of -1 has none."""
    genotypes = cohort.genotypes[site, sample]
    is_known = (sample >= 0) & (genotypes["copies"] >= 0)
    columns = {
        name: pd.Series(genotypes[name], dtype="Int64").where(is_known) for name in ("copies", "quality")
    }
    columns["filter"] = pd.Series(VERDICTS[genotypes["verdict"]]).where(sample >= 0)
    return {prefix + name: values for name, values in columns.items()}


def described(cohort: Cohort, site: np.ndarray, child: np.ndarray, annotation: Annotation) -> pd.DataFrame:
    """Where a site comes from the child's own call, the ends are that call's."""
    cells, copies = cohort.cells[site, child], cohort.genotypes["copies"][site, child]
    spans = cohort.sites.frame.iloc[site][["chrom", *ENDS]].reset_index(drop=True)
    own = cohort.calls.reindex(cells["call"]).reset_index(drop=True)
    if "site" in own:
        pieces = cohort.calls.merge(own[["member", "site"]].dropna().reset_index()).groupby("index")
        spans.update(pieces.agg({name: "min" if "start" in name else "max" for name in ENDS}))
        if cohort.calls["exons"].ne(".").any():
            spans["exons"] = pieces["exons"].agg(
                lambda texts: listed([text for text in texts if text != "."])
            )
    is_changed = (copies >= 0) & (copies != cells["normal"])
    spans = spans.assign(
        type=np.where(np.where(is_changed, copies > cells["normal"], own["is_gain"].eq(True)), "DUP", "DEL"),
        copy_number=np.where(copies >= 0, copies, own["copy_number"]),
        cell_fraction=own["cell_fraction"].fillna(1),
        called_copies=own["copy_number"].where(own["has_passed"].eq(True)),
        filter=child,  # only one sample's calls can make up a whole chromosome
    )
    return describe_calls(spans, annotation, cohort.sites.genome)
