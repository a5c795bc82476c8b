"""Options are declared once, as fields of a stage's settings.

The command line, the Galaxy forms, the Nextflow schema and the reference page are all made from them.
"""

import dataclasses
import importlib
import typing
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from copystep.core.errors import UsageError
from copystep.core.recipes import RECIPES

Role = Literal["setting", "main", "input", "output", "resource"]
REQUIRED: Any = dataclasses.MISSING


@dataclass(frozen=True)
class Option:
    """One option. `role` is `main` for the positional input and `resource` if results never depend on it."""

    label: str
    help: str
    role: Role = "setting"
    choices: Mapping[str, str] | None = None  # value -> what it means
    minimum: float | None = None
    maximum: float | None = None
    holds: str = ""  # what a file holds, such as "counts" or "fasta"
    advanced: bool = False
    methods: tuple[str, ...] = ()  # the only methods that read it; empty for all
    name: str = ""
    type: Any = str
    many: bool = False
    default: Any = None

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def required(self) -> bool:
        return self.default is REQUIRED

    def check(self, value: Any) -> None:
        if self.choices is not None and value not in self.choices:
            raise UsageError(f"{self.flag} cannot be {value!r}; choose one of {', '.join(self.choices)}")
        # Written with `not` so that NaN fails too.
        if self.minimum is not None and not value >= self.minimum:
            raise UsageError(f"{self.flag} must be at least {self.minimum:g}, not {value}")
        if self.maximum is not None and not value <= self.maximum:
            raise UsageError(f"{self.flag} must be at most {self.maximum:g}, not {value}")


def option(default: Any, label: str, help: str, **details: Any) -> Any:
    """Declare a settings field. Its annotation gives the type; `tuple[X, ...]` takes several values."""
    return dataclasses.field(default=default, metadata={"option": Option(label, help, **details)})


@typing.dataclass_transform(frozen_default=True, kw_only_default=True)
class Settings:
    """Subclasses are frozen dataclasses of `option` fields, and combine by inheritance."""

    stage: typing.ClassVar[str] = ""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)

    def __post_init__(self) -> None:
        for spec in self.options():
            given = getattr(self, spec.name)
            if given is None:
                continue
            values = given if spec.many and isinstance(given, list | tuple) else [given]
            values = [Path(value) if spec.type is Path else value for value in values]
            for value in values:
                spec.check(value)
            object.__setattr__(self, spec.name, tuple(values) if spec.many else values[0])

    @classmethod
    def options(cls) -> list[Option]:
        specs = []
        for field in dataclasses.fields(cls):  # type: ignore[arg-type]
            many = typing.get_origin(field.type) is tuple
            value_type = (typing.get_args(field.type) or [field.type])[0]
            found = {"name": field.name, "type": value_type, "many": many, "default": field.default}
            specs.append(dataclasses.replace(field.metadata["option"], **found))
        return specs

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Settings from the options that a user gave, which override those of their recipe."""
        recipe = RECIPES.get(given.get("recipe") or "")
        return cls(**{**(recipe.stages.get(cls.stage, {}) if recipe else {}), **given})

    def files(self, *roles: Role) -> Iterator[Path]:
        for spec in self.options():
            given = getattr(self, spec.name)
            if spec.role in roles and given is not None:
                yield from map(Path, given if spec.many else [given])

    def recorded(self) -> dict[str, str]:
        """What an output's header says of how it was made: no paths, and nothing that has no effect."""
        method = getattr(self, "method", None)
        record = {}
        for spec in self.options():
            value = getattr(self, spec.name)
            unused = value is None or value == () or (spec.methods and method not in spec.methods)
            if spec.role == "setting" and spec.name not in ("sample", "genome") and not unused:
                text = ",".join(map(str, value)) if spec.many else str(value)
                record[f"{self.stage}.{spec.name}"] = text.lower() if spec.type is bool else text
        return record


@dataclass(frozen=True)
class Method:
    """An algorithm of a stage. `function` is `module:name`, imported only when the method is used."""

    summary: str
    function: str

    def load(self) -> Callable[..., Any]:
        return load(self.function)


def load(function: str) -> Callable[..., Any]:
    module, _, name = function.partition(":")
    return getattr(importlib.import_module(module), name)


def summaries(methods: Mapping[str, Method]) -> dict[str, str]:
    return {name: method.summary for name, method in methods.items()}
