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
    output: Path = option(REQUIRED, "Segments", "The segments table.", role="output", holds="segments")
    method: str = option("multiscale", "Segmentation method", "The algorithm.", choices=summaries(METHODS))
