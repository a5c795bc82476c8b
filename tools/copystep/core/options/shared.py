"""Options that mean the same in several stages."""

from collections.abc import Collection
from pathlib import Path

from copystep.core.errors import UsageError
from copystep.core.options.declaration import Settings, file_in, option
from copystep.core.options.recipes import RECIPES


class SampleOption(Settings):
    sample: str | None = option(
        None, "Sample name", "Default: the name inside the input, else the stem of its file name."
    )


class GenomeOption(Settings):
    genome: str | None = option(
        None,
        "Genome build",
        "hg19, hg38, t2t or a .fai file, for tables that carry no contig lengths.",
        holds="genome",
    )


class ReferenceOption(Settings):
    reference: Path | None = file_in(
        "fasta",
        "Reference genome",
        "The FASTA that the reads were aligned to. It gives GC content and the bases in the VCF.",
    )


class RegionOptions(Settings):
    regions: Path | None = file_in("bed", "Analyse only these regions", "A BED file of regions to analyse.")
    exclude: Path | None = file_in("bed", "Regions to exclude", "A BED file of regions to mask.")


class JunctionsInput(Settings):
    junctions: Path | None = file_in(
        "junctions",
        "Junctions",
        "Split reads and discordant pairs from the count stage. They find short events and exact ends.",
    )


class RecipeOption(Settings):
    recipe: str | None = option(
        None,
        "Published method",
        "Use the settings of a published method. Give the same recipe to every stage.",
        choices={name: recipe.summary for name, recipe in RECIPES.items()},
    )


class SeedOption(Settings):
    seed: int = option(
        1, "Random seed", "Seed of the methods that draw random numbers.", minimum=0, advanced=True
    )


class ThreadsOption(Settings):
    threads: int = option(
        1, "Threads", "Cores to use. Results do not depend on it.", role="resource", between=(1, 1024)
    )


class PanelInput(Settings):
    panel: Path | None = file_in(
        "panel",
        "Panel of normals",
        "A file from copystep panel, of controls that were prepared and counted like the sample. "
        "Normalize and call need the same one.",
    )


class BatchOption(Settings):
    panel_from_batch: bool = option(
        False,
        "Panel from the batch",
        "The samples are each other's controls. None is compared with itself or, given a pedigree, its "
        "relatives.",
    )


class PedigreeInput(Settings):
    pedigree: Path | None = file_in(
        "pedigree",
        "Pedigree",
        "A PED file of sexes and of who is whose child. Its second column has the samples' names.",
    )


class SamplesOption(Settings):
    samples: tuple[str, ...] = option(
        (),
        "Sample names",
        "One for each file of ratios, in their order. Default: those inside.",
        advanced=True,
    )

    def names_of(self, ratios: tuple[Path, ...]) -> dict[Path, str]:
        if self.samples and len(self.samples) != len(ratios):
            raise UsageError(f"--samples has {len(self.samples)} names; give one for each file of ratios")
        return dict(zip(ratios, self.samples, strict=False))


class VcfOption(Settings):
    vcf_version: str = option(
        "4.2",
        "VCF version",
        "The version of the VCF specification to follow.",
        choices={"4.2": "read by every program", "4.4": "refused by older IGV"},
        advanced=True,
    )


class ControlAllelesInput(Settings):
    control_alleles: Path | None = file_in(
        "alleles",
        "Control's allele counts",
        "Those of the same person's normal sample, which show the sites that are heterozygous from birth.",
    )


class AssayOption(Settings):
    assay: str = option(
        "germline",
        "Kind of sample",
        "What was sequenced.",
        choices={
            "germline": "all cells share one genome",
            "tumor": "tumor tissue or cell-free DNA, at any depth",
            "nipt": "cell-free DNA of a pregnant woman, which needs a panel",
        },
    )


class SexOption(Settings):
    sex: str | None = option(
        None,
        "Sex",
        "The baseline for X and Y, which is checked against their depth. Default: inferred.",
        choices={"female": "two X", "male": "one X and one Y"},
    )


class StatedSexes(Settings):
    females: tuple[str, ...] = option(
        (), "Females", "The names of samples that are known to be female.", advanced=True
    )
    males: tuple[str, ...] = option(
        (), "Males", "The names of samples that are known to be male.", advanced=True
    )

    def sexes_of(self, names: Collection[str]) -> dict[str, str | None]:
        if both := {*self.females} & {*self.males}:
            raise UsageError(f"{min(both)} is in both --females and --males")
        stated = dict.fromkeys(self.females, "female") | dict.fromkeys(self.males, "male")
        if unknown := stated.keys() - {*names}:
            name = min(unknown)
            raise UsageError(f"--{stated[name]}s has {name}, which is the name of no sample")
        return {name: stated.get(name) for name in names}


class GcOption(Settings):
    gc: Path | None = file_in("track", "GC track", "GC content as WIG or bedGraph, on any grid.")


class PieceOption(Settings, methods=("two-stage", "pcc")):
    piece_length: int = option(
        10_000,
        "Piece length",
        "Long segments are divided into pieces of this many bases, and each piece is judged on its own.",
        minimum=100,
    )


class AnnotationOptions(Settings):
    genes: Path | None = file_in(
        "genes",
        "Genes",
        "Genes of the same genome build, as GTF, GFF3, refFlat, or BED with names in the fourth column.",
    )
    cytobands: Path | None = file_in(
        "bed",
        "Cytobands",
        "Chromosome bands, as in UCSC's cytoBand.txt. They give ideograms and ISCN descriptions.",
    )
    known_regions: tuple[Path, ...] = file_in(
        "bed",
        "Known regions",
        "BED files of named regions, such as syndromes or common CNVs, to compare the calls with.",
        (),
    )


class SegOption(Settings):
    seg_without_chr: bool = option(
        False, "SEG without chr", "Write 1 for chr1 in SEG files, as cBioPortal wants.", advanced=True
    )
