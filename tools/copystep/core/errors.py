"""Failures that a user can remedy. Each is printed as one line."""

from os import PathLike


class CopystepError(Exception):
    status = 1


class UsageError(CopystepError):
    """Options that make no sense, alone or together."""

    status = 2


class DataError(CopystepError):
    """A file that cannot be used."""

    def __init__(self, file: str | PathLike[str], cause: str, remedy: str) -> None:
        super().__init__(f"{file}: {cause}; {remedy}")


def describe_os_error(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}; check the path, permissions and free space"
