"""A stage's outputs appear together and whole, or not at all."""

import contextlib
import functools
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import TracebackType
from typing import IO, Any, Self

from copystep.core.errors import DataError, UsageError
from copystep.core.io.bgzf import BgzfWriter
from copystep.core.options.declaration import Settings
from copystep.core.runtime.scratch import UNINTERRUPTED, is_scratch, scratch_folder

INDEX_ENDINGS = (".fai", ".gzi", ".bai", ".csi", ".crai")
STANDARD_STREAMS = {"-": 1, "/dev/stdout": 1, "/dev/fd/1": 1, "/dev/stderr": 2, "/dev/fd/2": 2}
MIXED_ENDING = ".INCOMPLETE"
MIXED_TEXT = (
    "copystep was stopped while it replaced these files, so some may be an earlier run's. Run it again.\n"
)


class Outputs:
    """Files are written in hidden folders, and take their places when the `with` block succeeds."""

    def __init__(self, settings: Settings, check_inputs: bool = True) -> None:
        inputs = list(settings.files("main", "input"))
        self.threads: int = min(getattr(settings, "threads", 1), 8)
        self.drafts: dict[Path, Path] = {}
        self.outdated: list[Path] = []
        self.folders, self.hidden = contextlib.ExitStack(), dict[Path, Path]()
        self.places: set[Path] = set()
        require_files(inputs if check_inputs else ())
        self.read = files_read(inputs, getattr(settings, "genome", None))
        self.check(settings.files("output"), set())
        files = [path for path in settings.files("output") if not (is_stream(path) or path.is_dir())]
        for parent, path in {path.resolve().parent: path for path in reversed(files)}.items():
            with writing(path), scratch_folder(parent):
                pass  # an unwritable folder is found before the work, not after it

    @functools.cached_property
    def protected(self) -> set[tuple[int, int]]:
        return identities(self.read)

    def is_input(self, path: Path) -> bool:
        return not path.is_dir() and any(found in self.protected for found in identities([path]))

    def check(self, paths: Iterable[Path], seen: set[Path]) -> None:
        for path in paths:
            if is_stream(path):
                continue
            if self.is_input(path):
                raise UsageError(f"{path} is an input and would be overwritten; name the output differently")
            if (place := path.resolve()) in seen:
                raise UsageError(f"{path} is named as two outputs; give each its own name")
            if not path.parent.is_dir():
                raise DataError(path, "its folder does not exist", "create the folder first")
            seen.add(place)

    def draft(self, path: Path) -> Path:
        """Where to put the file that will become `path`."""
        self.check([path], self.places)
        if path.is_dir():
            raise DataError(path, "it is a folder", "name a file")
        if (parent := (place := path.resolve()).parent) not in self.hidden:
            self.hidden[parent] = self.folders.enter_context(scratch_folder(parent, place.name))
        self.drafts[path] = self.hidden[parent] / f"draft{len(self.drafts)}"
        return self.drafts[path]

    def remove(self, paths: Iterable[Path]) -> None:
        """An earlier run's files, to go when the new ones come. An input stays."""
        self.outdated += [path for path in paths if path.is_file() and not self.is_input(path)]

    @contextlib.contextmanager
    def open_plain(self, path: Path) -> Iterator[IO[bytes]]:
        with writing(path), contextlib.ExitStack() as stack:
            if str(path) in STANDARD_STREAMS:  # opening it by name would empty a file that it appends to
                file = stack.enter_context(open(STANDARD_STREAMS[str(path)], "wb", closefd=False))
            elif is_stream(path):
                file = stack.enter_context(path.open("wb"))
            else:
                with UNINTERRUPTED:
                    file = stack.enter_context(self.draft(path).open("wb"))
            yield file

    @contextlib.contextmanager
    def open(self, path: Path) -> Iterator[IO[bytes] | BgzfWriter]:
        """A binary file, compressed with bgzip if its name ends in .gz."""
        with self.open_plain(path) as file:
            if path.suffix != ".gz":
                yield file
                return
            writer = BgzfWriter(file)
            yield writer
            writer.finish()

    def write(self, path: Path, content: bytes | str) -> None:
        with self.open(path) as file:
            file.write(content.encode() if isinstance(content, str) else content)

    def write_json(self, path: Path, content: dict[str, Any]) -> None:
        self.write(path, json.dumps(content, indent=2, allow_nan=False) + "\n")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, _error: BaseException | None, _trace: TracebackType | None) -> None:
        with self.folders:
            if kind is None and (self.drafts or self.outdated):
                self.publish()

    def publish(self) -> None:
        for path, draft in self.drafts.items():
            with writing(path):
                if not is_scratch(path):
                    flush_to_disk(draft)  # or a power cut could leave an empty file under the final name
            with contextlib.suppress(OSError):
                shutil.copymode(path, draft)
        with UNINTERRUPTED, marked_while_mixed([*self.drafts, *self.outdated]):
            for path in self.outdated:
                path.unlink(missing_ok=True)
            for path, draft in self.drafts.items():
                with writing(path):
                    draft.replace(path.resolve())


@contextlib.contextmanager
def marked_while_mixed(paths: list[Path]) -> Iterator[None]:
    """No system renames several files in one step. A kill between two leaves a file that says so."""
    first = paths[0].resolve()
    mark = first.with_name(first.name[:240] + MIXED_ENDING)
    if len(paths) > 1:
        with writing(paths[0]):
            try:
                mark.write_bytes(MIXED_TEXT.encode() + b"".join(bytes(path) + b"\n" for path in paths))
            except OSError:
                mark.unlink(missing_ok=True)
                raise
    yield
    mark.unlink(missing_ok=True)


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError as error:
        cause = "the pipe was closed before the end"
        raise DataError(path, cause, "check the program that reads it") from error
    except OSError as error:
        cause = f"cannot write ({error.strerror})"
        raise DataError(path, cause, "check permissions and free space") from error


def require_files(paths: Iterable[Path]) -> None:
    if missing := [path for path in paths if not path.exists() and str(path) != "-"]:
        raise DataError(missing[0], "no such file", "check the path")


def flush_to_disk(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def files_read(inputs: list[Path], genome: str | None) -> Iterator[Path]:
    """The inputs, and the files that are read without being named as such."""
    for path in inputs:
        yield Path("/dev/stdin") if str(path) == "-" else path
        yield from (Path(f"{path}{ending}") for ending in INDEX_ENDINGS)
    if genome:
        yield Path(genome)


def identities(paths: Iterable[Path]) -> set[tuple[int, int]]:
    """What tells files apart, whatever links lead to them."""
    found = set()
    for path in paths:
        with contextlib.suppress(OSError):
            status = path.stat()
            found.add((status.st_dev, status.st_ino))
    return found


def is_stream(path: Path) -> bool:
    """A pipe or a device such as /dev/stdout, which must be written to and never replaced."""
    return str(path) in STANDARD_STREAMS or path.is_fifo() or path.is_char_device()
