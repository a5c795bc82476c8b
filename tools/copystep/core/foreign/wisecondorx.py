"""Reads WisecondorX's sample .npz files.

They hold pickles, which can run code. Here the few names that they may use stand for inert placeholders, so
not even NumPy sees the pickled state; the counts are rebuilt from their bytes.
"""

import io
import pickle
import pickletools
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.genome.builds import BUILDS
from copystep.core.genome.positions import on_genome
from copystep.core.tables.facts import Facts
from copystep.core.tables.reader import table_genome
from copystep.core.tables.table import Table

MAX_MEMBER_BYTES = 200 << 20
MAX_PICKLE_STEPS = 100_000
CONTIGS = {str(number): str(number) for number in range(1, 23)} | {"23": "X", "24": "Y"}
NUMBER_TYPES = ("i4", "i8", "u4", "u8", "f4", "f8")
NUMPY_NAMES = {("numpy", "ndarray"), ("numpy", "dtype")} | {
    (f"numpy.{core}.multiarray", name) for core in ("core", "_core") for name in ("_reconstruct", "scalar")
}
REMEDY = "give a sample file as `WisecondorX convert` wrote it"


class Placeholder:
    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class RestrictedUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in NUMPY_NAMES or (module, name) == ("_codecs", "encode"):
            return Placeholder
        raise pickle.UnpicklingError(f"it names {module}.{name}, which is not allowed")


def unpickle(data: bytes) -> Any:
    for step, (opcode, argument, _) in enumerate(pickletools.genops(data)):
        # The unpickler would allocate memory up to any index that it is told to remember a value at.
        if step > MAX_PICKLE_STEPS or (opcode.name.endswith("PUT") and int(argument or 0) > MAX_PICKLE_STEPS):
            raise pickle.UnpicklingError("its pickle is too long")
    return RestrictedUnpickler(io.BytesIO(data), encoding="latin-1").load()


def rebuild(array: Placeholder) -> np.ndarray:
    _version, shape, dtype, _fortran_order, data = array.state
    if dtype.arguments[0] not in NUMBER_TYPES or len(shape) != 1:
        raise ValueError("its counts are not lists of numbers")
    data = data.arguments[0] if isinstance(data, Placeholder) else data  # older protocols store bytes as text
    data = data.encode("latin-1") if isinstance(data, str) else data
    byte_order = ">" if dtype.state[1] == ">" else "<"
    return np.frombuffer(data, byte_order + dtype.arguments[0]).reshape(shape)


def read_member(archive: zipfile.ZipFile, name: str) -> tuple[np.dtype, bytes]:
    """The type and the stored bytes of an array of one value."""
    if archive.getinfo(f"{name}.npy").file_size > MAX_MEMBER_BYTES:
        raise ValueError(f"its {name} is over the limit of {MAX_MEMBER_BYTES >> 20} MB")
    with archive.open(f"{name}.npy") as file:
        if np.lib.format.read_magic(file) != (1, 0):
            raise ValueError(f"its {name} is in an unknown format")
        return np.lib.format.read_array_header_1_0(file)[2], file.read(MAX_MEMBER_BYTES)


def read_archive(data: bytes) -> tuple[int, dict[str, np.ndarray]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        dtype, stored = read_member(archive, "binsize")
        size = np.frombuffer(stored, dtype).item()
        sample = unpickle(read_member(archive, "sample")[1]).state[4][0]
    if not 1 <= size <= 1e9 or size != int(size):
        raise ValueError(f"its bin size is {size}")
    counts = {CONTIGS[key]: rebuild(sample[key]) for key in CONTIGS if sample.get(key) is not None}
    if not 0 < sum(values.nbytes for values in counts.values()) <= MAX_MEMBER_BYTES:
        raise ValueError("it holds no counts, or too many")
    return int(size), counts


def build_of(size: int, counts: dict[str, np.ndarray]) -> str | None:
    """The file states no lengths, but the numbers of bins can single out a human build."""
    fits = [
        name
        for name, build in BUILDS.items()
        if all(len(values) == build.chromosomes[contig][0] // size + 1 for contig, values in counts.items())
    ]
    return fits[0] if len(fits) == 1 and len(counts) >= 22 else None


def read_npz(path: Path, data: bytes, genome: str | None) -> Table:
    try:
        size, counts = read_archive(data)
    except Exception as error:  # zip, npy and pickle each fail in many ways
        raise DataError(path, f"it is not a WisecondorX sample ({str(error)[:200]})", REMEDY) from error
    start = np.concatenate([np.arange(len(values)) * size for values in counts.values()])
    chrom = pd.Categorical.from_codes(
        np.arange(len(counts)).repeat([*map(len, counts.values())]), list(counts)
    )
    reads = np.concatenate(list(counts.values())).astype(np.float64)
    frame = pd.DataFrame({"chrom": chrom, "start": start, "end": start + size, "reads": reads})
    found = table_genome(path, frame, {}, genome or build_of(size, counts))
    facts = Facts(min_mapq=1, rules="wisecondorx", bin_size=size)
    return Table("", "", found, on_genome(frame, found), facts, path)
