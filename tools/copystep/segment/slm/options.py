from copystep.core.options.declaration import option
from copystep.core.options.shared import ThreadsOption


class SlmOptions(ThreadsOption, methods=("slm", "hslm", "joint-slm")):
    slm_omega: float = option(
        0.3,
        "Share of variance due to levels",
        "Higher finds shorter events, and more false ones.",
        between=(0.01, 0.99),
    )
    slm_eta: float = option(
        1e-05,
        "Chance of a shift",
        "The prior chance that the level changes between two neighbouring bins.",
        between=(1e-100, 0.5),
    )
    slm_distance: int = option(
        100_000,
        "Distance scale",
        "Targets further apart than this many bases are more likely to differ in level.",
        minimum=1,
        methods=("hslm",),
    )
    slm_step: float = option(
        0.1,
        "Step between levels",
        "In log2 units. Shifts under half a step are not seen.",
        between=(0.005, 1),
        methods=("slm", "hslm"),
    )
    slm_short_segment: int = option(
        1, "Longest segment to remove", "A segment of this many bins or fewer joins its neighbour.", minimum=0
    )
    joint_window: int | None = option(
        None,
        "Smoothing window",
        "Bins averaged to propose the cohort's levels. Default: chosen from the noise.",
        minimum=1,
        methods=("joint-slm",),
    )
