"""The ways to correct GC bias.

Each function takes the usable bins, with `observed` and `expected` among their columns, and the settings.
It returns each bin's bias: the factor by which its expectation should be multiplied.
"""

from copystep.core.options import Method, Settings

METHODS = {
    "multiscale": Method("a smooth GC response at several scales", "copystep.normalize.multiscale:gc_bias"),
}


class MethodOptions(Settings):
    pass
