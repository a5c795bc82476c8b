"""The callers. Each function takes the Evidence and the settings, and returns Findings."""

from copystep.core.options import Method, Settings

METHODS = {
    "posterior": Method(
        "one model of depth, junctions and alleles, with a calibrated quality", "copystep.call.posterior:call"
    ),
}


class MethodOptions(Settings):
    pass
