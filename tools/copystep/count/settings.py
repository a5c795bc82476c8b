from pathlib import Path

from copystep.core.errors import UsageError
from copystep.core.options import REQUIRED, option
from copystep.core.shared_options import (
    GenomeOption,
    RecipeOption,
    ReferenceOption,
    RegionOptions,
    SampleOption,
    ThreadsOption,
)


class CountSettings(ThreadsOption, RecipeOption, GenomeOption, SampleOption, RegionOptions, ReferenceOption):
    stage = "count"

    alignments: Path = option(
        REQUIRED,
        "Alignments",
        "A BAM, CRAM or SAM file sorted by position, or counts from another tool.",
        role="main",
        holds="alignments",
    )
    targets: Path | None = option(
        None, "Capture targets", "A BED file of targets, each counted as a bin.", role="input", holds="bed"
    )
    snps: Path | None = option(
        None,
        "SNP sites",
        "A VCF of sites at which to count the reads of each allele.",
        role="input",
        holds="vcf",
    )
    breakpoints: Path | None = option(
        None,
        "Cut bins at these junctions",
        "The junctions of an earlier pass. Bins then start at their split reads, as in CNV-PCC.",
        role="input",
        holds="junctions",
        advanced=True,
    )
    output: Path = option(REQUIRED, "Counts", "The counts table.", role="output", holds="counts")
    junctions: Path | None = option(
        None, "Junctions", "Clusters of split reads and discordant pairs.", role="output", holds="junctions"
    )
    alleles: Path | None = option(
        None, "Allele counts", "Reads of each allele at the SNP sites.", role="output", holds="alleles"
    )
    bin_size: int | None = option(
        None, "Bin size", "In bases. Default: chosen from the depth.", minimum=10, maximum=1_000_000_000
    )
    min_mapq: int = option(
        1,
        "Lowest mapping quality",
        "Fragments below it are counted apart, as ambiguous.",
        minimum=0,
        maximum=255,
        advanced=True,
    )
    min_base_quality: int = option(
        0,
        "Lowest base quality",
        "Bases below it add no depth. Fragment counts do not change.",
        minimum=0,
        maximum=93,
        advanced=True,
    )
    rules: str = option(
        "standard",
        "Counting rules",
        "What the reads column counts. A sample and its controls need the same rules.",
        choices={
            "standard": "each fragment once, at its midpoint",
            "wisecondorx": "each read at its start, as WisecondorX does",
        },
        advanced=True,
    )
    keep_duplicates: bool = option(
        False, "Keep duplicates", "Count duplicate reads too, as for amplicon libraries.", advanced=True
    )
    allow_missing_end: bool = option(
        False,
        "Accept a file with no end marker",
        "Only for a file that you know to be whole: reads that were cut off would look like a deletion.",
        advanced=True,
    )

    def check_together(self) -> None:
        if self.alleles and not self.snps:
            raise UsageError("--alleles needs the sites to count at; give --snps")
        if self.snps and not self.alleles:
            raise UsageError("--snps has no effect without an output; give --alleles")
        if self.targets and self.breakpoints:
            raise UsageError("--targets and --breakpoints each lay out the bins; give one of them")
