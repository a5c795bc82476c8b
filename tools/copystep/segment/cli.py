from copystep.core.options.command import Command
from copystep.segment.settings import SegmentSettings

COMMAND = Command(
    "segment",
    "Cut the genome into segments of equal copy number.",
    SegmentSettings,
    "copystep.segment.stage:segment",
)
main = COMMAND.main
