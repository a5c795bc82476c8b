"""The order in which samples go through their chains, and what a failure costs."""

import contextlib
import re
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from copystep.core.errors import CopystepError, DataError, UsageError, describe_error
from copystep.core.runtime.log import say
from copystep.run.chain import Chain
from copystep.run.panels import build_panel, held_panel
from copystep.run.publishing import publish, publish_counts
from copystep.run.samples import Sample
from copystep.run.settings import RunSettings
from copystep.run.side_by_side import side_by_side


class Batch:
    """One bad sample is reported, and costs the others nothing."""

    def __init__(self, samples: list[Sample], settings: RunSettings, scratch: Path) -> None:
        self.settings, self.scratch = settings, scratch
        self.chains = [Chain(sample, scratch / str(i), settings) for i, sample in enumerate(samples)]
        self.failed: list[Chain] = []
        self.by_name: dict[str, Chain] = {}
        self.joint = settings.for_stage("segment", ratios="", output="").method == "joint-slm"
        self.members = [c for c in self.chains if settings.panel_from_batch or c.given.part == "control"]
        named = {chain.settings.sample: chain for chain in self.chains}
        self.controls = {chain: named[chain.given.control] for chain in self.chains if chain.given.control}

    def run(self) -> None:
        self.count_controls()
        panel = held_panel(self.settings.panel) if self.settings.panel else self.built_panel()
        # Files move when they are published, so those that others read must wait.
        waiting = [
            c for c in self.chains if self.joint or c.given.part != "case" or c in self.controls.values()
        ]
        for chain, error in side_by_side(partial(self.analyse, panel), self.cases()):
            with self.guard(chain):
                if error:
                    raise error
                self.check_name(chain)
                if chain not in waiting:
                    publish(chain)
        if self.joint:
            cohort, shared = tuple(chain.tables["ratios"] for chain in self.cases()), dict[str, Any]()
            for chain in self.cases():
                with self.guard(chain):
                    chain.make_results(panel, cohort, shared)
                chain.forget_tables()
        for chain in self.good():
            if chain in waiting:
                with self.guard(chain):
                    publish(chain)

    def good(self) -> list[Chain]:
        failed = set(self.failed)
        return [chain for chain in self.chains if chain not in failed]

    def cases(self) -> list[Chain]:
        return [chain for chain in self.good() if chain.given.part == "case"]

    def count_controls(self) -> None:
        if path := self.settings.control:
            control = Chain(Sample(path, {}), self.scratch / "control", self.settings)
            control.counts = control.count(is_control=True)
            self.controls = dict.fromkeys(self.chains, control)
        needed = [chain for chain in self.chains if chain in self.members or chain in self.controls.values()]
        for chain, error in side_by_side(lambda chain: chain.count_ahead(chain in self.members), needed):
            with self.guard(chain):
                if error:
                    raise error
                self.check_name(chain)

    def built_panel(self) -> Path | None:
        """If there can be none, the samples that need it fail, and keep their counts for another try."""
        if not self.members:
            return None
        counted = [chain for chain in self.members if chain not in self.failed]
        try:
            if len(counted) < len(self.members) and not self.settings.panel_from_batch:
                raise CopystepError("a control failed, and would be missed; repair it, or remove its row")
            return build_panel(self.settings, counted)
        except (CopystepError, OSError) as error:
            say(f"copystep run: error: no panel was built: {self.in_users_terms(describe_error(error))}")
        for chain in self.good():
            if chain in self.members or (chain.given.part == "case" and chain not in self.controls):
                self.failed.append(chain)
                if chain not in self.controls.values():
                    publish_counts(chain)
        return None

    def analyse(self, panel: Path | None, chain: Chain) -> None:
        control = self.controls.get(chain)
        if control and not control.counts:
            raise DataError(chain.source, f"its control {chain.given.control} failed", "repair that first")
        chain.make_ratios(control, panel)
        if not self.joint:
            chain.make_results(panel, (), {})

    def check_name(self, chain: Chain) -> None:
        # Some file systems do not tell upper from lower case.
        if (other := self.by_name.setdefault(chain.sample.casefold(), chain)) is not chain:
            cause = f"its sample is named {chain.sample}, as is that of {other.source}"
            raise DataError(chain.source, cause, "run it apart, with another --sample")

    @contextlib.contextmanager
    def guard(self, chain: Chain) -> Iterator[None]:
        try:
            yield
        except UsageError:
            raise
        except Exception as error:
            foreseen = isinstance(error, CopystepError | OSError)
            if len(self.chains) == 1 and not foreseen:
                raise
            message = self.in_users_terms(describe_error(error))
            if len(self.chains) == 1:
                raise CopystepError(message) from error
            named = message if str(chain.source) in message else f"{chain.source}: {message}"
            say(f"copystep run: error: {named}")
            self.failed.append(chain)
            if not (self.joint or chain in self.controls.values()):  # else others may still read its files
                shutil.rmtree(chain.folder, ignore_errors=True)

    def in_users_terms(self, message: str) -> str:
        """Name the user's files, not the unfinished tables made from them."""

        def source(match: re.Match[str]) -> str:
            if match[2]:
                return f"{self.settings.outdir}{match[2]}"
            return str(self.settings.control if match[1] == "control" else self.chains[int(match[1])].source)

        message = message.replace(f"{self.scratch}/--", "--")
        return re.sub(
            re.escape(str(self.scratch)) + r"/(\d+|control)/[\w.]*\w(: cannot write)?", source, message
        )
