"""The ways to correct GC bias.

Each function takes the usable bins, with `observed` and `expected` among their columns, and the settings.
It returns each bin's bias: the factor by which its expectation should be multiplied.
"""

from copystep.core.options import Method, Settings, option

METHODS = {
    "multiscale": Method("a smooth GC response at several scales", "copystep.normalize.multiscale:gc_bias"),
    "loess": Method("local regression of depth on GC content", "copystep.normalize.loess:gc_bias"),
    "strata": Method("the mean depth of bins with like GC content", "copystep.normalize.strata:gc_bias"),
}


class MethodOptions(Settings):
    loess_span: float = option(
        0.75,
        "LOESS span",
        "The share of bins that each local fit uses. Less follows the data more closely.",
        minimum=0.05,
        maximum=1,
        advanced=True,
        methods=("loess",),
    )
    strata_width: float = option(
        0.01,
        "Width of a GC stratum",
        "Bins within this range of GC fraction are corrected together.",
        minimum=0.001,
        maximum=0.2,
        advanced=True,
        methods=("strata",),
    )
