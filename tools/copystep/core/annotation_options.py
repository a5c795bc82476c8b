"""Options that the call and plot stages share."""

from pathlib import Path

from copystep.core.options import Settings, option


class AnnotationOptions(Settings):
    genes: Path | None = option(
        None,
        "Genes",
        "Genes of the same genome build, as GTF, GFF3, or BED with names in the fourth column.",
        role="input",
        holds="genes",
    )
    cytobands: Path | None = option(
        None,
        "Cytobands",
        "Chromosome bands, as in UCSC's cytoBand.txt. They give ideograms and ISCN descriptions.",
        role="input",
        holds="bed",
    )
    known_regions: tuple[Path, ...] = option(
        (),
        "Known regions",
        "BED files of named regions, such as syndromes or common CNVs, to compare the calls with.",
        role="input",
        holds="bed",
    )


class SegOption(Settings):
    seg_without_chr: bool = option(
        False, "SEG without chr", "Write 1 for chr1 in SEG files, as cBioPortal wants.", advanced=True
    )
