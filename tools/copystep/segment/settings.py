from pathlib import Path

from copystep.core.options import REQUIRED, option, summaries
from copystep.core.shared_options import (
    GenomeOption,
    JunctionsInput,
    RecipeOption,
    SampleOption,
    SeedOption,
    ThreadsOption,
)
from copystep.segment.methods import METHODS, MethodOptions


class SegmentSettings(
    ThreadsOption, SeedOption, MethodOptions, RecipeOption, GenomeOption, SampleOption, JunctionsInput
):
    stage = "segment"

    ratios: Path = option(
        REQUIRED, "Ratios", "Ratios, or any table with a log2 or ratio column.", role="main", holds="ratios"
    )
    cohort: tuple[Path, ...] = option(
        (),
        "Cohort",
        "The ratios of the samples that share breakpoints, on the same bins. This sample may be among them.",
        role="input",
        holds="ratios",
        methods=("joint-slm",),
    )
    output: Path = option(REQUIRED, "Segments", "The segments table.", role="output", holds="segments")
    posteriors: Path | None = option(
        None,
        "Posteriors",
        "Each bin's chance of each copy number, which the bayes-factor caller needs.",
        role="output",
        holds="posteriors",
        methods=("rjmcmc",),
    )
    method: str = option("multiscale", "Segmentation method", "The algorithm.", choices=summaries(METHODS))
