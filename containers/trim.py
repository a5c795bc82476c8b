"""Makes an image smaller: trim.py LIST FOLDER... deletes what LIST's patterns match, and strips binaries."""

import shutil
import struct
import sys
from pathlib import Path

ELF_64_LITTLE_ENDIAN = b"\x7fELF\x02\x01"


def delete(path: Path) -> None:
    if path.is_dir(follow_symlinks=False):
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def strip(path: Path) -> None:
    """Cut off what follows the last segment: symbols and debugging data, which are never loaded.

    Unlike `strip`, this moves nothing, so it is safe for the libraries that auditwheel has patched.
    """
    data = bytearray(path.read_bytes())
    (table,), (entry_bytes, entries) = struct.unpack_from("<Q", data, 32), struct.unpack_from("<HH", data, 54)
    segments = [struct.unpack_from("<8xQ16xQ", data, table + at * entry_bytes) for at in range(entries)]
    if segments:
        data[40:48], data[60:64] = bytes(8), bytes(4)  # there is no longer a table of sections
        mode = path.stat().st_mode
        path.unlink()  # it may be running
        path.write_bytes(data[: max(offset + size for offset, size in segments)])
        path.chmod(mode)


def is_binary(path: Path) -> bool:
    if not path.is_file(follow_symlinks=False):
        return False
    with path.open("rb") as file:
        return file.read(len(ELF_64_LITTLE_ENDIAN)) == ELF_64_LITTLE_ENDIAN


if __name__ == "__main__":
    listing, *folders = map(Path, sys.argv[1:])
    patterns = [word for line in listing.read_text().splitlines() for word in line.partition("#")[0].split()]
    for folder in folders:
        for unused in [path for pattern in patterns for path in folder.glob(pattern)]:
            delete(unused)
        for binary in list(filter(is_binary, folder.rglob("*"))):
            strip(binary)
