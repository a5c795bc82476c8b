from copystep.core.options.declaration import option
from copystep.core.options.shared import SeedOption, ThreadsOption


class CbsOptions(ThreadsOption, SeedOption, methods=("cbs", "two-stage")):
    cbs_alpha: float = option(
        0.01,
        "Significance level",
        "The p-value that each cut must reach. Lower gives fewer segments.",
        between=(1e-12, 0.5),
    )
    cbs_permutations: int = option(
        10_000, "Permutations", "The most shuffles that one test uses.", between=(100, 1_000_000)
    )
    cbs_min_width: int = option(
        2, "Fewest bins in a change", "Shorter changes are not tested.", between=(2, 5)
    )
    cbs_unweighted: bool = option(
        False, "Ignore weights", "Treat all bins as equally precise, as DNAcopy does by default."
    )
    cbs_smooth: bool = option(
        False,
        "Smooth outliers",
        "First pull single outlying bins towards their neighbours.",
        methods=("cbs",),
    )
    cbs_scale: str = option(
        "log2",
        "Scale",
        "The values to segment.",
        choices={"log2": "log2 ratios", "ratio": "linear ratios, which suit bins with few reads"},
        methods=("cbs",),
    )
    cbs_undo: str = option(
        "none",
        "Undo weak cuts",
        "How to remove cuts that are significant but small.",
        choices={
            "none": "keep every cut",
            "sd": "remove steps that are small beside the noise",
            "prune": "keep the fewest cuts that fit nearly as well",
        },
    )
    cbs_undo_sd: float = option(
        3.0,
        "Smallest step",
        "When undoing by sd, the smallest step to keep, in standard deviations of a bin.",
        minimum=0,
    )
    cbs_undo_prune: float = option(
        0.05, "Allowed loss of fit", "When pruning, the share by which the squared error may grow.", minimum=0
    )
