"""The count stage, from files to files."""

from copystep.core.fasta import base_composition
from copystep.core.outputs import Outputs
from copystep.core.tables import write_table
from copystep.count.alignments import count_alignments
from copystep.count.settings import CountSettings
from copystep.count.source import open_source


def count(settings: CountSettings) -> None:
    with Outputs(settings) as outputs:
        with open_source(settings.alignments) as source:
            tables = count_alignments(source, settings)
        counts = tables["counts"]
        if settings.reference:
            gc, n_fraction = base_composition(settings.reference, counts, settings.threads)
            counts.frame.insert(6, "gc", gc)
            counts.frame.insert(7, "n_fraction", n_fraction)
        write_table(outputs, settings.output, counts)
        if settings.junctions:
            write_table(outputs, settings.junctions, tables["junctions"])
