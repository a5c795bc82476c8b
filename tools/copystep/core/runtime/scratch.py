"""Hidden folders for unfinished work, which go when it ends, is stopped, or is begun again after a kill."""

import contextlib
import fcntl
import os
import secrets
import shutil
import tempfile
import threading
import zlib
from collections.abc import Iterator
from pathlib import Path

PREFIX = ".copystep-"
LOCK_FILE = ".in-use"

# Held while files are made or renamed. A stop waits for it and then keeps it, so that nothing follows.
UNINTERRUPTED = threading.RLock()
FOLDERS: set[Path] = set()
os.register_at_fork(
    before=UNINTERRUPTED.acquire, after_in_parent=UNINTERRUPTED.release, after_in_child=UNINTERRUPTED.release
)


@contextlib.contextmanager
def scratch_folder(parent: Path | None = None, job: str = "") -> Iterator[Path]:
    """A new folder in `parent` or the temporary directory. It replaces any that a killed `job` left."""
    parent = (parent or Path(tempfile.gettempdir())).resolve()
    stem = f"{PREFIX}{zlib.crc32(os.fsencode(job)):08x}-"
    # Some cluster file systems lock within one machine only, so other jobs' folders are left alone.
    for earlier in parent.glob(f"{stem}*") if job else ():
        remove_if_abandoned(earlier)
    folder = parent / f"{stem}{secrets.token_hex(6)}"
    with contextlib.ExitStack() as stack:
        with UNINTERRUPTED:
            folder.mkdir(mode=0o700)
            FOLDERS.add(folder)
            stack.callback(remove, folder)
            lock = stack.enter_context((folder / LOCK_FILE).open("wb"))
        with contextlib.suppress(OSError):  # without locks, nothing can be shown to be abandoned
            fcntl.flock(lock, fcntl.LOCK_EX)
            lock.truncate(1)  # tells others that the lock has been taken
        yield folder


def remove_if_abandoned(folder: Path) -> None:
    with contextlib.suppress(OSError):
        with (folder / LOCK_FILE).open("r+b") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            was_taken = lock.read(1)
        if was_taken:
            shutil.rmtree(folder)


def remove(folder: Path) -> None:
    with UNINTERRUPTED:
        shutil.rmtree(folder, ignore_errors=True)
        FOLDERS.discard(folder)


def remove_all() -> None:
    for folder in list(FOLDERS):
        remove(folder)


def is_scratch(path: Path) -> bool:
    return not FOLDERS.isdisjoint(path.resolve().parents)
