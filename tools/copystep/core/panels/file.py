"""The panel file: a zip archive of one JSON header and plain NumPy arrays. Nothing in it is pickled."""

import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
import pandas as pd

from copystep import __version__
from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome
from copystep.core.genome.off_target import OFF_TARGET
from copystep.core.genome.positions import chrom_column
from copystep.core.io.inputs import CUT_OFF
from copystep.core.io.outputs import Outputs
from copystep.core.runtime.limits import check_contigs, check_expansion, check_limit, check_rows
from copystep.core.tables.facts import Facts
from copystep.core.tables.table import Table
from copystep.core.tables.writer import InMemory

PANEL_FORMAT = 1
HEADER = "panel.json"
REMEDY = "give a whole file that copystep panel wrote"
MAX_HEADER_BYTES, MAX_PANEL_BYTES = 128 << 20, 32 << 30
DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError, EOFError, RuntimeError, OSError)


@dataclass(frozen=True)
class Panel:
    """`grid` holds the bins and the controls' counting rules. docs/panels.md lists the rest."""

    grid: Table
    about: dict[str, Any]
    arrays: Mapping[str, np.ndarray]
    other_kits: tuple[Panel, ...] = ()


class StoredArrays(Mapping[str, np.ndarray]):
    """Reads each array when it is first asked for, since a stage needs only some of them."""

    def __init__(self, path: Path, folder: str, names: list[str]) -> None:
        self.path, self.folder, self.names = path, folder, names
        self.loaded: dict[str, np.ndarray] = {}

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self.loaded:
            try:
                with zipfile.ZipFile(self.path) as archive, archive.open(f"{self.folder}{name}.npy") as file:
                    self.loaded[name] = read_array(file, archive.getinfo(file.name).file_size)
            except (*DAMAGE, SyntaxError, TokenError) as error:
                raise DataError(self.path, f"the panel's {name} is damaged", CUT_OFF) from error
        return self.loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)


def read_array(file: IO[bytes], size: int) -> np.ndarray:
    np.lib.format.read_magic(file)
    shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    # With the sizes equal, no more memory is taken than the file holds, and reaching its end checks the CRC.
    if file.tell() + math.prod(shape) * dtype.itemsize != size:
        raise ValueError("the array does not fill its member")
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)


def kit_folder(number: int) -> str:
    return f"kit{number + 1}/" if number else ""


def write_panel(outputs: Outputs, path: Path, panel: Panel) -> None:
    with outputs.open_plain(path) as target, zipfile.ZipFile(target, "w") as archive:
        for number, kit in enumerate((panel, *panel.other_kits)):
            write_kit(archive, kit_folder(number), kit)


def write_kit(archive: zipfile.ZipFile, folder: str, panel: Panel) -> None:
    frame, genome = panel.grid.frame, panel.grid.genome
    bins = {"contig": frame["chrom"].cat.codes, "start": frame["start"], "end": frame["end"]}
    arrays = {name: column.to_numpy(np.int64) for name, column in bins.items()} | dict(panel.arrays)
    header = {"kind": "panel", "format": PANEL_FORMAT, "copystep": __version__}
    header["settings"] = panel.grid.facts.lines()
    header |= {"contigs": genome.lengths, "exact_lengths": genome.exact, "arrays": list(arrays)}
    # A bare ZipInfo has a fixed date, so the same controls give the same bytes.
    archive.writestr(
        zipfile.ZipInfo(folder + HEADER), json.dumps(header | panel.about, indent=1, allow_nan=False)
    )
    for name, values in arrays.items():
        with archive.open(zipfile.ZipInfo(f"{folder}{name}.npy"), "w") as file:
            np.lib.format.write_array(file, np.ascontiguousarray(values), allow_pickle=False)


def read_panel(path: Path) -> Panel:
    if isinstance(path, InMemory) and isinstance(path.content, Panel):
        return path.content
    path.open("rb").close()  # so that a lack of permission is not taken for damage
    try:
        with zipfile.ZipFile(path) as archive:
            if "pca_components.npy" in archive.namelist():
                cause = "this is a WisecondorX reference"
                raise DataError(path, cause, "build a panel from its sample files with copystep panel")
            inflated = sum(member.file_size for member in archive.infolist())
            check_limit(path, inflated, MAX_PANEL_BYTES, "bytes", REMEDY)
            check_expansion(path, inflated, path.stat().st_size)
            kits = max(sum(name.endswith(HEADER) for name in archive.namelist()), 1)
            first, *others = (read_kit(path, archive, kit_folder(number)) for number in range(kits))
    except DAMAGE as error:
        raise DataError(path, "this is not a panel, or it is cut off or damaged", REMEDY) from error
    return replace(first, other_kits=tuple(others))


def read_kit(path: Path, archive: zipfile.ZipFile, folder: str) -> Panel:
    check_limit(path, archive.getinfo(folder + HEADER).file_size, MAX_HEADER_BYTES, "bytes of header", REMEDY)
    about = json.loads(archive.read(folder + HEADER))
    if about["format"] != PANEL_FORMAT:
        cause = f"its format version is {about['format']}, and this release reads {PANEL_FORMAT}"
        raise DataError(path, cause, "upgrade copystep")
    genome, facts = Genome(about["contigs"], about["exact_lengths"]), Facts.read(about["settings"], path)
    check_contigs(path, len(genome.lengths))
    check_rows(path, archive.getinfo(f"{folder}start.npy").file_size // 8)
    arrays = StoredArrays(path, folder, about["arrays"])
    chrom = chrom_column(arrays["contig"], genome)
    frame = pd.DataFrame({"chrom": chrom, "start": arrays["start"], "end": arrays["end"]})
    if OFF_TARGET in arrays:
        frame[OFF_TARGET] = arrays[OFF_TARGET].astype(np.int64)
    return Panel(Table("panel", "panel", genome, frame, facts, path), about, arrays)
