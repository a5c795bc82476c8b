from copystep.core.options.command import Command
from copystep.count.settings import CompositionSettings, CountSettings

COMMAND = Command(
    "count",
    "Count reads in bins along the genome, and gather junctions and allele depths in the same pass.",
    CountSettings,
    "copystep.count.stage:count",
)
main = COMMAND.main

COMPOSITION = Command(
    "composition",
    "Measure a reference's GC content once, for the counts of many samples.",
    CompositionSettings,
    "copystep.count.stage:composition",
)
