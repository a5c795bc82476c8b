from pathlib import Path

from copystep.core.options import REQUIRED, option
from copystep.core.shared_options import GenomeOption, JunctionsInput, SampleOption


class PlotSettings(GenomeOption, SampleOption, JunctionsInput):
    stage = "plot"

    ratios: Path = option(REQUIRED, "Ratios", "The sample's ratios.", role="main", holds="ratios")
    segments: Path | None = option(None, "Segments", "The sample's segments.", role="input", holds="segments")
    calls: Path | None = option(None, "Calls", "The sample's calls, as BED.", role="input", holds="calls")
    summary: Path | None = option(
        None, "Summary", "The sample's JSON summary.", role="input", holds="summary"
    )
    output: Path | None = option(None, "Figure", "The figure.", role="output", holds="figure")
    report: Path | None = option(
        None, "Report", "One self-contained HTML page.", role="output", holds="report"
    )
