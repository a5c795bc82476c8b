from copystep.core.options.command import Command
from copystep.normalize.settings import NormalizeSettings

COMMAND = Command(
    "normalize",
    "Correct counts for GC, mappability and a control, giving each bin a ratio and a weight.",
    NormalizeSettings,
    "copystep.normalize.stage:normalize",
)
main = COMMAND.main
