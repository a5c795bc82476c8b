"""The summary and the stage settings of the one recipe that needs a panel."""

from typing import Any

WISECONDORX: tuple[str, dict[str, dict[str, Any]]] = (
    "WisecondorX, reference bins within the sample, for NIPT and shallow genomes with a panel of normals",
    {
        "count": {"rules": "wisecondorx", "bin_size": 5000},
        "panel": {"method": "wisecondorx", "bin_size": 100_000, "components": 5, "keep_outliers": True},
        "segment": {"method": "cbs", "cbs_alpha": 1e-4},
        "call": {"method": "zscore"},
    },
)
