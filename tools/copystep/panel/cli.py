from copystep.core.options.command import Command
from copystep.panel.settings import PanelSettings

COMMAND = Command(
    "panel",
    "Build a panel of normals from the counts of controls, and audit each control against the others.",
    PanelSettings,
    "copystep.panel.stage:panel",
)
main = COMMAND.main
