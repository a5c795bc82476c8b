"""Published methods, each as one table of stage settings."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Recipe:
    """With `recount_at_breakpoints`, count runs twice: its junctions are the second pass's breakpoints."""

    summary: str
    stages: dict[str, dict[str, Any]]
    recount_at_breakpoints: bool = False


RECIPES = {
    "cony": Recipe(
        "CONY, a Bayesian model of depth in 100 bp windows, for germline samples alone or with a control",
        {
            "count": {"bin_size": 100, "min_mapq": 30, "min_base_quality": 13},
            "normalize": {"method": "loess", "signal": "depth"},
            "segment": {"method": "rjmcmc"},
            "call": {"method": "bayes-factor"},
        },
    ),
    "cnv-pcc": Recipe(
        "CNV-PCC, outliers of depth, GC and mapping quality in bins cut at split reads, for tumors",
        {
            "count": {"bin_size": 1000, "min_mapq": 0},
            "normalize": {"method": "strata", "signal": "depth"},
            "segment": {"method": "two-stage"},
            "call": {"method": "pcc", "assay": "tumor"},
        },
        recount_at_breakpoints=True,
    ),
    "circnv": Recipe(
        "CIRCNV, local outliers among segments, with an estimate of purity, for near-diploid tumors",
        {
            "count": {"bin_size": 1000},
            "normalize": {"method": "strata", "signal": "depth"},
            "segment": {"method": "cbs", "cbs_scale": "ratio"},
            "call": {"method": "lof", "assay": "tumor"},
        },
    ),
    "wisecondorx": Recipe(
        "WisecondorX, reference bins within the sample, for NIPT and shallow genomes with a panel of normals",
        {
            "count": {"rules": "wisecondorx", "bin_size": 5000},
            "panel": {"method": "wisecondorx", "bin_size": 100_000, "components": 5, "keep_outliers": True},
            "segment": {"method": "cbs", "cbs_alpha": 1e-4},
            "call": {"method": "zscore"},
        },
    ),
    "slm": Recipe("SLMSuite's shifting level model, with the default caller", {"segment": {"method": "slm"}}),
}
