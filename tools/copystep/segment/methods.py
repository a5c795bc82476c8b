"""The segmenters.

Each function takes the ratios table, the junctions (or None) and the settings, and returns the segments.
"""

from copystep.core.options import Method, Settings

METHODS = {
    "multiscale": Method(
        "count likelihood at every scale, with junctions as cheap breakpoints",
        "copystep.segment.multiscale:segment",
    ),
}


class MethodOptions(Settings):
    pass
