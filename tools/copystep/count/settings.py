from pathlib import Path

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
    output: Path = option(REQUIRED, "Counts", "The counts table.", role="output", holds="counts")
    junctions: Path | None = option(
        None, "Junctions", "Clusters of split reads and discordant pairs.", role="output", holds="junctions"
    )
    bin_size: int | None = option(None, "Bin size", "In bases. Default: chosen from the depth.", minimum=10)
