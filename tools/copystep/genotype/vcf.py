"""The cohort's genotypes as VCF 4.2 or 4.4."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import numpy as np

from copystep.core.foreign import vcf
from copystep.genotype.cohort import Cohort
from copystep.genotype.copies import MEANINGS, Verdict, phred
from copystep.genotype.inheritance import Origin

INFO = {
    **vcf.EXTENT,
    "NS": ("1", "Integer", "Samples with a genotype"),
    "AN": ("1", "Integer", "Alleles in the genotypes"),
    "AC": ("A", "Integer", "Count of each ALT allele in the genotypes"),
    "AF": ("A", "Float", "Frequency of each ALT allele in the genotypes"),
    **vcf.ANNOTATIONS,
}
FORMAT = {
    "GT": ("1", "String", "Genotype"),
    "GQ": ("1", "Integer", "Phred quality of the genotype"),
    "CN": ("1", "Integer", "Copy number"),
    "CNQ": ("1", "Float", "Phred quality of the copy number"),
    "NCN": ("1", "Integer", "Normal copy number here"),
    "CNF": ("1", "Float", "Copies as measured, before they are made a whole number"),
    "CALL": ("1", "Integer", "Copy number of the sample's own passing call"),
    "FT": ("1", "String", "PASS, or why the genotype is missing or needs a second look"),
}
FAMILY_FORMAT = {
    "INH": (
        "1",
        "String",
        "Whom a child has the variant from: " + ", ".join(origin.name for origin in Origin),
    ),
    "INHQ": ("1", "Integer", "Phred quality that the child has the variant, and has it so"),
}
# Indexed by a number, of which -1 is missing.
NUMBERS = np.array([*map(str, range(1000)), "."], object)
TENTHS = np.array([*(f"{tenths / 10:g}" for tenths in range(10_000)), "."], object)
VERDICTS, ORIGINS = (np.array([*(member.name for member in kind), "."], object) for kind in (Verdict, Origin))


def vcf_lines(cohort: Cohort, bases: list[str], version: str) -> Iterator[str]:
    """`bases` are the reference's at each POS."""
    keys = FORMAT | (FAMILY_FORMAT if cohort.families else {})
    yield from header(cohort, keys, version)
    called = np.append(cohort.calls["copy_number"].where(cohort.calls["has_passed"]), np.nan)
    for row, (site, base) in enumerate(zip(cohort.sites.frame.to_dict("records"), bases, strict=True)):
        genotypes, cells = cohort.genotypes[row], cohort.cells[row]
        copies, alleles = alleles_of(site, genotypes["haplotypes"], version)
        types = ["DUP" if count else "DEL" for count in copies]
        columns = [
            genotype_texts(alleles, cells["normal"]),
            NUMBERS[np.where(alleles[:, 0] < 0, -1, genotypes["haplotype_quality"])],
            NUMBERS[genotypes["copies"]],
            NUMBERS[np.where(genotypes["copies"] < 0, -1, genotypes["quality"])],
            NUMBERS[cells["normal"]],
            looked_up(TENTHS, 10 * genotypes["measured"]),
            looked_up(NUMBERS, called[cells["call"]]),
            VERDICTS[genotypes["verdict"]],
            *(origin_texts(cohort, row) if cohort.families else ()),
        ]
        fields = (
            *(
                site["chrom"],
                str(vcf.position_of(site)),
                site["name"],
                base,
                ",".join(f"<{kind}>" for kind in types),
            ),
            *("." if site["type"] else f"{phred(site['doubt']):.0f}", "PASS"),
            *(";".join(info(site, types, copies, alleles, version)), ":".join(keys)),
        )
        yield "\t".join([*fields, *map(":".join, zip(*columns, strict=True))])


def header(cohort: Cohort, keys: vcf.Keys, version: str) -> Iterator[str]:
    yield from vcf.opening_lines(cohort.sites, version, {})
    yield from vcf.name_lines("ALT", vcf.CHANGES)
    yield from vcf.name_lines("FILTER", {verdict.name: text for verdict, text in MEANINGS.items()})
    yield from vcf.key_lines("INFO", INFO, version)
    yield from vcf.key_lines("FORMAT", keys, version)
    names = [sample.name for sample in cohort.samples]
    if cohort.families:
        trios, keys_of = cohort.families.trios, ("Child" if version == "4.2" else "ID", "Mother", "Father")
        for rows in np.vstack([trios.child, trios.parents]).T[(trios.parents >= 0).any(axis=0)]:
            links = (f"{key}={quote(names[row])}" for key, row in zip(keys_of, rows, strict=True) if row >= 0)
            yield f"##PEDIGREE=<{','.join(links)}>"
    yield "\t".join(["#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT", *names])


def alleles_of(site: dict[str, Any], haplotypes: np.ndarray, version: str) -> tuple[list[int], np.ndarray]:
    """The copies of each ALT, and each sample's alleles by their number: the lower first, and -1 for none."""
    # An allele of 4.4 has exact copies. Two gains that make six or more can share them in several ways.
    is_open = (haplotypes.min(axis=1) > 1) & (haplotypes.sum(axis=1) > 5) & (version == "4.4")
    haplotypes = np.where(is_open[:, None], -1, haplotypes if version == "4.4" else np.minimum(haplotypes, 2))
    gains = np.unique(haplotypes[haplotypes > 1]).tolist() or [2] * bool(site["may_gain"] or is_open.any())
    copies = [0] * bool(site["may_lose"] or (haplotypes == 0).any()) + gains
    alleles = np.select([haplotypes < 0, haplotypes == 1], [-1, 0], np.searchsorted(copies, haplotypes) + 1)
    return copies, np.where(alleles[:, 1:] < 0, alleles, np.sort(alleles))


def genotype_texts(alleles: np.ndarray, normal: np.ndarray) -> np.ndarray:
    rest = np.where(normal > 1, "/" + NUMBERS[alleles[:, 1]], "") + np.array("/.", object) * (
        normal - 2
    ).clip(0)
    return NUMBERS[alleles[:, 0]] + rest


def looked_up(texts: np.ndarray, values: np.ndarray) -> np.ndarray:
    return texts[np.where(values < len(texts) - 2, values.round(), -1).astype(np.int64)]


def origin_texts(cohort: Cohort, site: int) -> tuple[np.ndarray, np.ndarray]:
    assert cohort.families
    variants, (origin, quality) = cohort.families.variants, np.full((2, len(cohort.samples)), -1.0)
    rows = slice(*np.searchsorted(variants["site"].to_numpy(), [site, site + 1]))
    child = variants["child"].to_numpy()[rows]
    origin[child], quality[child] = variants["origin"].to_numpy()[rows], variants["quality"].to_numpy()[rows]
    return ORIGINS[origin.astype(int)], looked_up(NUMBERS, quality)


def info(
    site: dict[str, Any], types: list[str], copies: list[int], alleles: np.ndarray, version: str
) -> list[str]:
    counts = np.bincount(alleles[alleles >= 0], minlength=len(types) + 1)
    frequencies = (f"{count / counts.sum():.4g}" if counts.any() else "." for count in counts[1:])
    return [
        *vcf.extent_fields(site, types, version),
        *["SVCLAIM=" + ",".join("D" * len(types)), "CN=" + ",".join(map(str, copies))] * (version == "4.4"),
        *(f"NS={np.count_nonzero(alleles[:, 0] >= 0)}", f"AN={counts.sum()}"),
        *(f"AC={','.join(map(str, counts[1:]))}", f"AF={','.join(frequencies)}"),
        *vcf.text_fields(site, vcf.ANNOTATION_COLUMNS),
    ]
