"""The ways to correct GC bias.

Each function takes the usable bins, with `observed` and `expected` among their columns.
It returns each bin's bias: the factor by which its expectation should be multiplied.
"""

from copystep.core.options.declaration import Method, Settings, option

METHODS = {
    "multiscale": Method(
        "a smooth GC response at several scales", "copystep.normalize.gc.multiscale:gc_bias"
    ),
    "loess": Method("local regression of depth on GC content", "copystep.normalize.gc.loess:gc_bias"),
    "strata": Method("the mean depth of bins with like GC content", "copystep.normalize.gc.strata:gc_bias"),
}


class LoessOptions(Settings, methods=("loess",)):
    loess_span: float = option(
        0.75,
        "LOESS span",
        "The share of bins that each local fit uses. Less follows the data more closely.",
        between=(0.05, 1),
    )


class StrataOptions(Settings, methods=("strata",)):
    strata_width: float = option(
        0.01,
        "Width of a GC stratum",
        "Bins within this range of GC fraction are corrected together.",
        between=(0.001, 0.2),
    )
