"""Puts a sample's finished files in the place of an earlier run's."""

import filecmp
import itertools
import shutil
import sys
from pathlib import Path

from copystep.core.errors import CopystepError, UsageError
from copystep.core.io.outputs import Outputs, writing
from copystep.core.kinds import read_summary
from copystep.core.runtime.log import say
from copystep.run.chain import COUNTED, EVIDENCE, RATIOS, Chain
from copystep.run.settings import EXONS, EXTRAS, TUMOR_TABLES

CALLS = "calls.bed"
DERIVED = (
    *("segments.tsv", CALLS, "calls.vcf.gz", "seg", "summary.json", EXONS),
    *("posteriors.tsv.gz", "report.html", "genome.png", "genome.svg", "genome.pdf"),
    *(EXTRAS | TUMOR_TABLES).values(),
)


def publish(chain: Chain) -> None:
    # The calls go first, since a mark of an unfinished replacement is named for the first file.
    files = sorted(chain.folder.glob("[!.]*"), key=lambda file: (file.name != CALLS, file.name))
    chain.is_rerun = chain.result(CALLS).exists()
    try:
        with Outputs(chain.settings, check_inputs=False) as outputs:
            outputs.remove(outdated(chain))
            for file in files:
                with writing(path := chain.result(file.name)):
                    shutil.move(file, outputs.draft(path))
    except UsageError as error:  # it concerns this sample's names alone
        raise CopystepError(str(error)) from error
    if chain.given.part == "case" and sys.stderr and sys.stderr.isatty():
        calls = read_summary(chain.result("summary.json"))["calls"]["passed"]
        shown = chain.result(CALLS if chain.settings.no_plots else "report.html")
        say(f"{chain.sample}: {calls} call{'s' * (calls != 1)}; see {shown}")


def publish_counts(chain: Chain) -> None:
    """Of a sample that could not go on, unless an earlier run's files would then no longer fit."""
    endings = (*COUNTED, RATIOS, *DERIVED)
    if chain.counts and not any(chain.result(ending).exists() for ending in endings):
        publish(chain)


def outdated(chain: Chain) -> list[Path]:
    """An earlier run's files of the sample, unless they are what this run's inputs were counted with."""
    inputs = filter(None, (chain.source, *(getattr(chain.settings, name) for name in EVIDENCE)))
    pairs = itertools.product(inputs, map(chain.result, (*COUNTED, RATIOS)))
    goes_on = any(new.is_file() and old.is_file() and filecmp.cmp(new, old, False) for new, old in pairs)
    goes_on |= chain.is_normalized and chain.source.parent.samefile(chain.settings.outdir)
    endings = DERIVED if goes_on else (*COUNTED, RATIOS, *DERIVED)
    return [chain.result(ending) for ending in endings if not (chain.folder / ending).exists()]
