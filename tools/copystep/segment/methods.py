"""The segmenters. Each takes the ratios, with `log2`, `ratio` and `weight`, and returns the segments."""

from copystep.core.options.declaration import Method

METHODS = {
    "multiscale": Method(
        "count likelihood at every scale, with junctions as cheap breakpoints",
        "copystep.segment.multiscale.method:segment",
    ),
    "cbs": Method("circular binary segmentation, with weights", "copystep.segment.cbs.method:segment"),
    "slm": Method("the shifting level model, for evenly spaced bins", "copystep.segment.slm.method:segment"),
    "hslm": Method(
        "the shifting level model for sparse targets, such as exons",
        "copystep.segment.slm.method:segment_sparse",
    ),
    "joint-slm": Method(
        "the shifting level model, with breakpoints shared by a cohort", "copystep.segment.slm.joint:segment"
    ),
    "two-stage": Method(
        "CNV-PCC's circular binary segmentation, then pieces of equal length",
        "copystep.segment.cbs.method:segment_in_pieces",
    ),
    "rjmcmc": Method(
        "CONY's Bayesian sampler of breakpoints and copy numbers", "copystep.segment.rjmcmc.method:segment"
    ),
}
