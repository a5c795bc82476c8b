"""Failures that a user can remedy. Each is printed as one line."""

import errno
import traceback
from os import PathLike
from pathlib import Path


class CopystepError(Exception):
    status = 1


class UsageError(CopystepError):
    """Options that make no sense, alone or together."""

    status = 2


class DataError(CopystepError):
    """A file that cannot be used."""

    def __init__(self, file: str | PathLike[str], cause: str, remedy: str) -> None:
        super().__init__(f"{file}: {cause}; {remedy}")
        self.cause = cause


def describe_error(error: Exception) -> str:
    """One line for any failure, foreseen or not."""
    if isinstance(error, CopystepError):
        text = str(error)
    elif is_out_of_memory(error):
        text = "out of memory; allow more, or use wider bins or fewer threads"
    elif isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        text = f"{place}{error.strerror or error}; check the path, permissions and free space"
    else:
        package = Path(__file__).parents[1]
        frames = traceback.extract_tb(error.__traceback__)
        places = [
            f" in {Path(f.filename).name}:{f.lineno}"
            for f in frames
            if Path(f.filename).is_relative_to(package)
        ]
        text = f"unexpected {type(error).__name__}{''.join(places[-1:])} ({str(error)[:200]}); "
        text += "check the inputs, and report it with what --debug prints"
    # A damaged file's text must not reach the terminal as control codes.
    return "".join(letter if letter.isprintable() else " " for letter in text)


def is_out_of_memory(error: Exception) -> bool:
    if isinstance(error, OSError) and error.errno == errno.ENOMEM:
        return True
    # Under a cap on address space, a thread's stack or a library may be what does not fit.
    symptoms = ("can't start new thread", "failed to map segment")
    return isinstance(error, MemoryError) or any(symptom in str(error) for symptom in symptoms)
