"""The segment stage, from tables to tables."""

from typing import Any, NamedTuple

from copystep.core.tables.facts import Facts
from copystep.core.tables.table import Table
from copystep.segment.methods import METHODS
from copystep.segment.settings import SegmentOptions


class Segmented(NamedTuple):
    """Only rjmcmc gives `posteriors`."""

    segments: Table
    posteriors: Table | None


def segment_ratios(ratios: Table, options: SegmentOptions, **evidence: Any) -> Segmented:
    found = METHODS[options.method].run(options, ratios, **evidence)
    frame, posteriors = found if isinstance(found, tuple) else (found, None)
    made = Facts.read(options.recorded())
    return Segmented(ratios.holding(frame, "segments").knowing(made), posteriors and posteriors.knowing(made))
