from pathlib import Path

from copystep.core.options.declaration import REQUIRED, file_in, file_out, main_input, option, summaries
from copystep.core.options.shared import GenomeOption, JunctionsInput, PieceOption, RecipeOption, SampleOption
from copystep.segment.cbs.options import CbsOptions
from copystep.segment.methods import METHODS
from copystep.segment.rjmcmc.options import RjmcmcOptions
from copystep.segment.slm.options import SlmOptions


class SegmentOptions(RjmcmcOptions, SlmOptions, CbsOptions, PieceOption, RecipeOption):
    stage = "segment"

    method: str = option("multiscale", "Segmentation method", "The algorithm.", choices=summaries(METHODS))


class SegmentInputs(SegmentOptions, GenomeOption, SampleOption, JunctionsInput):
    ratios: Path = main_input("ratios", "Ratios", "Ratios, or any table with a log2 or ratio column.")
    cohort: tuple[Path, ...] = file_in(
        "ratios",
        "Cohort",
        "The ratios of the samples that share breakpoints, on the same bins. This sample may be among them.",
        (),
        methods=("joint-slm",),
    )


class SegmentSettings(SegmentInputs):
    output: Path = file_out("segments", "Segments", "The segments table.", REQUIRED)
    posteriors: Path | None = file_out(
        "posteriors",
        "Posteriors",
        "Each bin's chance of each copy number, which the bayes-factor caller needs.",
        methods=("rjmcmc",),
    )
