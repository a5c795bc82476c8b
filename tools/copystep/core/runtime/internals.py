"""The libraries that copystep uses beyond their public interface, where a new release can break it unseen."""

import importlib
from types import ModuleType

from copystep.core.errors import CopystepError

# The series of releases that are allowed, oldest first. pyproject.toml allows no others.
SERIES = {
    "deflate": ["0.9"],  # its extension exports libdeflate's functions
    "numba": ["0.65", "0.66", "0.67", "0.68"],  # jit.py replaces parts of its cache
    "pysam": ["0.24"],  # its extension exports htslib's functions and records
}


def checked(name: str) -> ModuleType:
    """The library, if it is of an allowed series."""
    library, series = importlib.import_module(name), SERIES[name]
    if ".".join(library.__version__.split(".")[:2]) not in series:
        cause = f"{name} {library.__version__} is installed, but copystep works only with {', '.join(series)}"
        raise CopystepError(f"{cause}; install '{name}=={series[-1]}.*'")
    return library
