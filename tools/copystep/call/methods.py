"""The callers. Each function takes the Evidence, and returns Findings."""

from copystep.core.options.declaration import Method, Settings, option

METHODS = {
    "posterior": Method(
        "one model of depth, junctions and alleles, with a calibrated quality",
        "copystep.call.posterior.method:call",
    ),
    "prenatal": Method(
        "a screen against held-out pregnancies, which takes the place of posterior with --assay nipt",
        "copystep.call.prenatal.method:call",
    ),
    "cutoff": Method(
        "fixed log2 thresholds, with no test of significance", "copystep.call.published.cutoff:call"
    ),
    "bayes-factor": Method(
        "CONY's Bayes factors, from the posteriors of rjmcmc", "copystep.call.published.bayes_factor:call"
    ),
    "zscore": Method(
        "WisecondorX's z-score of each segment against a panel", "copystep.call.published.zscore:call"
    ),
    "pcc": Method("CNV-PCC's principal component score", "copystep.call.published.pcc:call"),
    "lof": Method(
        "CIRCNV's local outlier factor, with an estimate of purity", "copystep.call.published.lof:call"
    ),
}


class CutoffOptions(Settings, methods=("cutoff",)):
    cutoff_loss: float | None = option(
        None,
        "Loss threshold",
        "A segment below this log2 ratio is a loss. Default: a third of a copy below normal.",
        between=(-20, 0),
    )
    cutoff_gain: float | None = option(
        None,
        "Gain threshold",
        "A segment above this log2 ratio is a gain. Default: a third of a copy above normal.",
        between=(0, 20),
    )


class BayesOptions(Settings, methods=("bayes-factor",)):
    min_bayes_factor: float = option(
        20.0,
        "Lowest Bayes factor",
        "The evidence against the normal copy number that a bin needs.",
        minimum=1,
    )
    bayes_min_length: int = option(1000, "Shortest call", "Shorter calls, in bases, are left out.", minimum=0)


class PccOptions(Settings, methods=("pcc",)):
    pcc_denoising: float = option(
        0.04,
        "Denoising strength",
        "The total-variation penalty, as a share of normal depth. 0 turns it off.",
        between=(0, 10),
    )
    pcc_min_change: float | None = option(
        None,
        "Smallest change of depth",
        "As a share of normal depth. Default: 0.25, or 0.1 for a tumor.",
        between=(0.01, 1),
    )


class LofOptions(Settings, methods=("lof",)):
    lof_neighbours: int = option(
        10,
        "Neighbours",
        "The number of nearest segments with which each is compared.",
        between=(2, 100),
    )
    lof_space: str = option(
        "polar",
        "Space",
        "Where distances between segments are measured.",
        choices={"polar": "on a circle, by rank and depth", "depth": "by depth alone"},
    )
    lof_min_change: float = option(
        0.05, "Smallest change of depth", "As a share of normal depth.", between=(0.001, 1)
    )


class ZscoreOptions(Settings, methods=("zscore",)):
    min_zscore: float = option(
        5.0,
        "Lowest z-score",
        "A segment this many standard deviations from the controls is called.",
        minimum=0,
    )
    beta: float | None = option(
        None,
        "Call by ratio",
        "Ignore z-scores, and call past this share of half a copy: 1 is half a copy, 0.667 a third.",
        between=(0.001, 1),
    )
