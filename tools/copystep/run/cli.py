from pathlib import Path

from copystep.core.command import Command
from copystep.core.options import option
from copystep.core.shared_options import SeedOption
from copystep.run.settings import RunSettings


class DemoSettings(SeedOption):
    stage = "demo"

    outdir: Path = option(
        Path("copystep-demo"),
        "Results",
        "The folder for the sample and its results.",
        role="output",
        holds="folder",
    )


RUN = Command("run", "Run all the stages on one or more samples.", RunSettings, "copystep.run.driver:run")
DEMO = Command(
    "demo",
    "Simulate a small sample with known variants, and find them.",
    DemoSettings,
    "copystep.run.demo:demo",
)
