"""What a reader can ask a page for by name. web/shared/places.js reads it."""

from typing import Any

import pandas as pd

from copystep.core.annotation.features import Annotation
from copystep.plot.shown.axis import Axis


def places_content(axis: Axis, annotation: Annotation) -> dict[str, Any]:
    """Every contig, with the span that the axis has of it, and the features in the annotation's order."""
    genome = axis.genome
    start, end, _ = axis.by_contig.tolist()
    common = [genome.common_name(contig) for contig in genome.lengths]
    return {
        "contigs": {
            "chrom": list(genome.lengths),
            "common": common,
            "start": start,
            "end": end,
            "centromere": [genome.centromere(contig) for contig in genome.lengths],
        },
        "lacking": [name for name in genome.build.chromosomes if name not in common] if genome.build else [],
        "elsewhere": list(annotation.models.elsewhere.items()) if annotation.models else [],
        "genes": features(annotation.genes),
        "known": features(annotation.known),
        "bands": features(annotation.bands, "stain"),
    }


def features(frame: pd.DataFrame | None, *extra: str) -> dict[str, list[Any]] | None:
    if frame is None:
        return None
    columns = {name: frame[name].tolist() for name in ("start", "end", "name", *extra)}
    return columns | {"contig": frame["chrom"].cat.codes.tolist()}
