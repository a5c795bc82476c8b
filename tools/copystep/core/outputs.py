"""A stage's outputs appear together and whole, or not at all."""

import contextlib
import json
import secrets
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import TracebackType
from typing import IO, Any, Self

from copystep.core.bgzf import BgzfWriter
from copystep.core.errors import DataError, UsageError
from copystep.core.options import Settings


class Outputs:
    """Files are written under hidden names, and take their own when the `with` block succeeds."""

    def __init__(self, settings: Settings, check_inputs: bool = True) -> None:
        self.inputs = list(settings.files("main", "input"))
        self.threads: int = min(getattr(settings, "threads", 1), 8)
        self.drafts: dict[Path, Path] = {}
        for path in self.inputs:
            if check_inputs and not path.exists() and str(path) != "-":
                raise DataError(path, "no such file", "check the path")
        self.check(settings.files("output"))

    def check(self, paths: Iterable[Path]) -> None:
        seen = set()
        for path in paths:
            if is_stream(path):
                continue
            if path.exists() and any(source.exists() and path.samefile(source) for source in self.inputs):
                raise UsageError(f"{path} is an input and would be overwritten; name the output differently")
            if path.resolve() in seen:
                raise UsageError(f"{path} is named as two outputs; give each its own name")
            if not path.parent.is_dir():
                raise DataError(path, "its folder does not exist", "create the folder first")
            seen.add(path.resolve())

    def draft(self, path: Path) -> Path:
        """Where to write what will become `path`."""
        if is_stream(path):
            return path
        self.check([*self.drafts, path])
        if path.is_dir():
            raise DataError(path, "it is a folder", "name a file")
        self.drafts[path] = path.resolve().with_name(f".copystep-{secrets.token_hex(6)}.part")
        return self.drafts[path]

    @contextlib.contextmanager
    def open(self, path: Path) -> Iterator[IO[bytes] | BgzfWriter]:
        """A binary file, compressed with bgzip if its name ends in .gz."""
        try:
            with self.draft(path).open("wb") as file:
                if path.suffix != ".gz":
                    yield file
                    return
                writer = BgzfWriter(file)
                yield writer
                writer.finish()
        except OSError as error:
            raise DataError(
                path, f"cannot write ({error.strerror})", "check permissions and free space"
            ) from error

    def write_text(self, path: Path, text: str) -> None:
        with self.open(path) as file:
            file.write(text.encode())

    def write_json(self, path: Path, content: dict[str, Any]) -> None:
        self.write_text(path, json.dumps(content, indent=2, allow_nan=False) + "\n")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, _error: BaseException | None, _trace: TracebackType | None) -> None:
        try:
            if kind is None:
                for path, draft in self.drafts.items():
                    draft.replace(path.resolve())
        finally:
            for draft in self.drafts.values():
                draft.unlink(missing_ok=True)


def is_stream(path: Path) -> bool:
    """A pipe or a device such as /dev/stdout, which must be written to and never replaced."""
    return str(path) == "/dev/stdout" or path.is_fifo() or path.is_char_device()
