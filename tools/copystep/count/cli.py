from copystep.core.command import Command
from copystep.count.settings import CountSettings

COMMAND = Command(
    "count",
    "Count reads in bins along the genome, and gather junctions and allele depths in the same pass.",
    CountSettings,
    "copystep.count.stage:count",
)
main = COMMAND.main
