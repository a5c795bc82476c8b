"""The one place that decides how kernels are compiled and where compiled code is kept."""

import contextlib
import hashlib
import inspect
import os
import pickle
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

from copystep import __version__
from copystep.core.runtime.internals import checked

checked("numba")
from numba.core import caching  # noqa: E402
from numba.core.runtime import rtsys  # noqa: E402

ENDING = ".kernel"
DIGEST_BYTES = 32


class Locator(caching.InTreeCacheLocator):
    """Keeps kernels beside their source or, in a read-only install that has none, in a private folder."""

    def __init__(self, function: Any, file: str) -> None:
        super().__init__(function, file)
        # Numba inlines kernels from other files but would not notice that those files changed.
        called = (v.py_func for v in function.__globals__.values() if hasattr(v, "py_func"))
        self.sources = sorted({file, *map(inspect.getfile, called)})
        self.folder = Path(file).parent / "__pycache__"
        writable = os.access(self.folder if self.folder.exists() else self.folder.parent, os.W_OK)
        if numba.config.CACHE_DIR or not (writable or any(self.folder.glob(f"*{ENDING}"))):
            self.folder = Path(
                numba.config.CACHE_DIR or private_folder(), self.get_suitable_cache_subpath(file)
            )

    def get_cache_path(self) -> str:
        return str(self.folder)

    def get_source_stamp(self) -> bytes:
        made_by = f"{__version__} {numba.__version__} {numba.config.BOUNDSCHECK}".encode()
        return digest(made_by + b"".join(Path(source).read_bytes() for source in self.sources))

    @classmethod
    def from_function(cls, function: Any, file: str) -> Locator:
        return cls(function, file)


class CacheFiles(caching.CompileResultCacheImpl):
    _locator_classes = (Locator,)


class Store(caching.IndexDataCacheFile):
    """One checksummed file for each compiled variant, named for what it holds.

    Numba numbers the variants in an index. Two processes that add one at once pick the same number, after
    which the index can lead to the code for other types or another processor.
    """

    def __init__(self, folder: str, name: str, stamp: bytes) -> None:
        super().__init__(folder, name, stamp)
        self.folder, self.name, self.version = Path(folder), name, f"{name}.{stamp.hex()[:16]}."

    def file(self, key: Any) -> Path:
        return self.folder / f"{self.version}{digest(repr(key).encode()).hex()[:24]}{ENDING}"

    def load(self, key: Any) -> Any:
        try:
            stored = self.file(key).read_bytes()
        except OSError:
            caching._cache_log("[cache] no data in %r", str(self.file(key)))
            return None
        if digest(stored[DIGEST_BYTES:]) != stored[:DIGEST_BYTES]:
            return None  # as after a power cut
        caching._cache_log("[cache] data loaded from %r", str(self.file(key)))
        return pickle.loads(stored[DIGEST_BYTES:])

    def save(self, key: Any, data: Any) -> None:
        content = self._dump(data)
        with self._open_for_write(str(self.file(key))) as file:
            file.write(digest(content) + content)
        caching._cache_log("[cache] data saved to %r", str(self.file(key)))
        for other in self.folder.glob(f"{self.name}.*{ENDING}"):
            if not other.name.startswith(self.version):
                other.unlink(missing_ok=True)


class Cache(caching.FunctionCache):
    _impl_class = CacheFiles

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        stamp = self._cache_file._source_stamp  # type: ignore[has-type]
        self._cache_file = Store(self._cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import all that a compilation needs, which loading does not.
        rtsys.initialize(context)
        return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # a read-only image still runs the kernel
            super().save_overload(signature, compiled)


def digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def private_folder() -> Path:
    folder = Path(tempfile.gettempdir(), f"copystep-kernels-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise PermissionError(f"{folder} holds code to run, but others may write there")
    return folder


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use, release the GIL, and keep the machine code for later runs."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with contextlib.suppress(OSError):  # with nowhere safe to keep it, compile each time
        compiled._cache = Cache(function)
    return compiled
