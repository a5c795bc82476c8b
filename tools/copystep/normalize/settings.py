from pathlib import Path

from copystep.core.options import shared
from copystep.core.options.declaration import REQUIRED, file_in, file_out, main_input, option, summaries
from copystep.normalize.methods import METHODS, LoessOptions, StrataOptions


class NormalizeOptions(
    shared.ThreadsOption, StrataOptions, LoessOptions, shared.RecipeOption, shared.SexOption
):
    stage = "normalize"

    method: str = option("multiscale", "GC correction", "How to correct GC bias.", choices=summaries(METHODS))
    signal: str = option(
        "reads",
        "Signal",
        "The column to normalize, where the counts have both.",
        choices={"reads": "fragments per bin", "depth": "mean depth per base"},
        advanced=True,
    )
    min_mappability: float = option(
        0.5,
        "Lowest mappability",
        "Mask bins in which a smaller share of reads can be placed uniquely.",
        between=(0, 1),
        advanced=True,
    )


class NormalizeInputs(
    NormalizeOptions,
    shared.PedigreeInput,
    shared.GenomeOption,
    shared.SampleOption,
    shared.RegionOptions,
    shared.GcOption,
    shared.PanelInput,
    shared.ReferenceOption,
):
    counts: Path = main_input("counts", "Counts", "The sample's counts.")
    control: Path | None = file_in(
        "counts",
        "Matched control",
        "The counts of a matched normal sample; copystep run also takes its BAM or CRAM.",
    )
    mappability: Path | None = file_in(
        "track", "Mappability track", "Mappability as WIG or bedGraph, on any grid."
    )


class NormalizeSettings(NormalizeInputs):
    output: Path = file_out("ratios", "Ratios", "The ratios table.", REQUIRED)
