"""The segment stage, from files to files."""

import dataclasses

from copystep.core.kinds import read_junctions, read_ratios
from copystep.core.outputs import Outputs
from copystep.core.tables import write_table
from copystep.segment.methods import METHODS
from copystep.segment.settings import SegmentSettings


def segment(settings: SegmentSettings) -> None:
    with Outputs(settings) as outputs:
        ratios = read_ratios(settings.ratios, sample=settings.sample, genome=settings.genome)
        junctions = read_junctions(settings.junctions, ratios) if settings.junctions else None
        frame = METHODS[settings.method].load()(ratios, junctions, settings)
        notes = ratios.notes | settings.recorded()
        write_table(
            outputs, settings.output, dataclasses.replace(ratios, kind="segments", frame=frame, notes=notes)
        )
