"""Options that the stages which build and use a panel of normals share."""

from pathlib import Path

from copystep.core.options import Settings, option


class PanelInput(Settings):
    panel: Path | None = option(
        None,
        "Panel of normals",
        "Controls that were prepared and counted like the sample. Normalize and call both take it.",
        role="input",
        holds="panel",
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
        "The baseline for X and Y. Default: inferred.",
        choices={"female": "two X", "male": "one X and one Y"},
    )


class GcOption(Settings):
    gc: Path | None = option(
        None, "GC track", "GC content as WIG or bedGraph, on any grid.", role="input", holds="track"
    )
