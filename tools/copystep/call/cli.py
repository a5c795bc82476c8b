from copystep.call.settings import CallSettings
from copystep.core.options.command import Command

COMMAND = Command(
    "call",
    "Give segments a copy number and a quality, and write the calls.",
    CallSettings,
    "copystep.call.stage:call",
)
main = COMMAND.main
