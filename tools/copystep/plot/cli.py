from copystep.core.options.command import Command
from copystep.plot.settings import PlotSettings

COMMAND = Command(
    "plot",
    "Draw figures and write the report.",
    PlotSettings,
    "copystep.plot.stage:plot",
)
main = COMMAND.main
