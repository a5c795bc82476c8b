"""The stages, in the order in which they run."""

from copystep.call.cli import COMMAND as CALL
from copystep.count.cli import COMMAND as COUNT
from copystep.normalize.cli import COMMAND as NORMALIZE
from copystep.plot.cli import COMMAND as PLOT
from copystep.segment.cli import COMMAND as SEGMENT

STAGES = {command.name: command for command in (COUNT, NORMALIZE, SEGMENT, CALL, PLOT)}
