"""Turns a stage's settings into an executable, and its failures into one line and a status."""

import argparse
import functools
import gc
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from copystep import __version__
from copystep.core.errors import CopystepError, UsageError, describe_error
from copystep.core.options.declaration import Option, Settings, load
from copystep.core.runtime.log import say
from copystep.core.runtime.stopping import stopping_on_signals

METAVARS = {Path: "FILE", int: "N", float: "X", str: "TEXT"}


class OneLineParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")


def describe(spec: Option) -> str:
    """An option's help, with its choices and default."""
    parts = [f"For {', '.join(spec.methods)}:"] if spec.methods else []
    parts.append(spec.help)
    parts += [f"{value}: {meaning}." for value, meaning in (spec.choices or {}).items()]
    if not spec.required and spec.default not in (None, ()) and spec.type is not bool:
        parts.append(f"Default: {spec.default}.")
    return " ".join(parts)


@dataclass(frozen=True)
class Command:
    """An executable. `function` is `module:name`; it takes the settings and is imported after parsing."""

    name: str
    summary: str
    settings: type[Settings]
    function: str

    def parser(self) -> argparse.ArgumentParser:
        parser = OneLineParser(
            prog=f"copystep {self.name}",
            description=self.summary,
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
        )
        titles = ("inputs", "outputs", "settings", "advanced settings")
        groups = {title: parser.add_argument_group(title) for title in titles}
        for spec in self.settings.options():
            title = {"main": "inputs", "input": "inputs", "output": "outputs"}.get(spec.role)
            group = groups[title or ("advanced settings" if spec.advanced else "settings")]
            details: dict[str, Any] = {"help": describe(spec).replace("%", "%%")}
            if spec.type is bool:
                group.add_argument(spec.flag, action="store_true", **details)
                continue
            details |= {"type": spec.type, "nargs": "+" if spec.many else None}
            if spec.role == "main":
                if not spec.required:
                    details["nargs"] = "*" if spec.many else "?"
                group.add_argument(spec.name, metavar=spec.name.upper(), **details)
            else:
                flags = ["-o", spec.flag] if spec.name == "output" else [spec.flag]
                metavar = "NAME" if spec.choices else "DIR" if spec.holds == "folder" else METAVARS[spec.type]
                details["action"] = "extend" if spec.many else "store"
                group.add_argument(*flags, metavar=metavar, required=spec.required, **details)
        parser.add_argument("--debug", action="store_true", help="show a traceback on failure")
        parser.add_argument("--version", action="version", version=f"copystep {__version__}")
        return parser

    def main(self, arguments: Sequence[str] | None = None) -> int:
        debug, prefix = False, f"copystep {self.name}: error: "
        with stopping_on_signals(prefix):
            try:
                given = vars(self.parser().parse_args(arguments))
                debug = given.pop("debug", False)
                settings = self.settings.of(**given)
                prepare_process(getattr(settings, "threads", 1))
                load_quickly(self.function)(settings)
            except Exception as error:
                if debug:
                    raise
                say(prefix + describe_error(error))
                return error.status if isinstance(error, CopystepError) else 1
        return 0


@functools.cache  # freezing again would keep each sample's garbage for ever
def load_quickly(function: str) -> Callable[..., Any]:
    """Libraries make millions of lasting objects, which the collector would search again and again."""
    gc.disable()
    try:
        return load(function)
    finally:
        gc.freeze()
        gc.enable()


def prepare_process(threads: int) -> None:
    """Runs before the numerical libraries load, since they read their thread limits once."""
    # Threaded BLAS sums in an order that depends on the thread count, which would change the bytes.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"
    os.environ["OMP_NUM_THREADS"] = str(threads)  # Arrow sizes its pool from this
