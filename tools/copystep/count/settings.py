import re
from pathlib import Path

from copystep.core.errors import UsageError
from copystep.core.options import shared
from copystep.core.options.declaration import REQUIRED, Settings, file_in, file_out, main_input, option
from copystep.count.bins.options import CountingRules


class CountInputs(
    CountingRules,
    shared.ThreadsOption,
    shared.RecipeOption,
    shared.GenomeOption,
    shared.SampleOption,
    shared.RegionOptions,
    shared.ReferenceOption,
):
    stage = "count"

    alignments: Path = main_input(
        "alignments", "Alignments", "A BAM, CRAM or SAM file sorted by position, or counts from another tool."
    )
    targets: Path | None = file_in(
        "bed", "Capture targets", "A BED file or Picard interval list of targets, each counted as a bin."
    )
    snps: Path | None = file_in(
        "vcf", "SNP sites", "A VCF or BCF of sites at which to count the reads of each allele."
    )
    breakpoints: Path | None = file_in(
        "junctions",
        "Cut bins at these junctions",
        "The junctions of an earlier pass. Bins then start at their split reads, as in CNV-PCC.",
        advanced=True,
    )
    composition: Path | None = file_in(
        "composition",
        "Base composition",
        "The reference's GC content, from copystep composition. It is used in place of the FASTA's.",
    )
    bin_size: int | None = option(
        None, "Bin size", "In bases. Default: chosen from the depth.", between=(10, 1_000_000_000)
    )
    targets_only: bool = option(
        False,
        "Targets only",
        "With targets, leave out the wide bins between them, which are kept where they hold enough reads.",
        advanced=True,
    )
    allow_missing_end: bool = option(
        False,
        "Accept a file with no end marker",
        "Only for a file that you know to be whole: reads that were cut off would look like a deletion.",
        advanced=True,
    )


class CountSettings(CountInputs):
    output: Path = file_out("counts", "Counts", "The counts table.", REQUIRED)
    junctions: Path | None = file_out(
        "junctions", "Junctions", "Clusters of split reads and discordant pairs."
    )
    alleles: Path | None = file_out("alleles", "Allele counts", "Reads of each allele at the SNP sites.")
    piece: str | None = option(
        None,
        "Count one piece",
        "As 2/8: write, in place of the tables, the second of eight pieces that machines can count at once. "
        "The pieces, joined in order with cat, are an input to count.",
        role="resource",
    )

    def piece_numbers(self) -> tuple[int, int]:
        match = re.fullmatch(r"([0-9]{1,3})/([0-9]{1,3})", self.piece or "")
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise UsageError(
                f"--piece cannot be {self.piece!r}; give one from 1/N to N/N, with N below 1,000"
            )
        return int(match[1]), int(match[2])

    def check_together(self) -> None:
        if self.piece and (self.junctions or self.alleles):
            raise UsageError("a piece holds the junctions and alleles too; ask for them when you merge")
        if self.alleles and not self.snps:
            raise UsageError("--alleles needs the sites to count at; give --snps")
        if self.snps and not (self.alleles or self.piece):
            raise UsageError("--snps has no effect without an output; give --alleles")


class CompositionSettings(Settings):
    stage = "composition"

    reference: Path = main_input("fasta", "Reference genome", "The FASTA that the reads were aligned to.")
    targets: Path | None = file_in(
        "bed", "Capture targets", "A BED file of targets, the same as for counting."
    )
    regions: Path | None = file_in("bed", "Regions", "A BED file of regions, the same as for counting.")
    output: Path = file_out("composition", "Base composition", "For count's --composition.", REQUIRED)
