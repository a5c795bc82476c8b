"""The panel file: a zip archive of one JSON header and plain NumPy arrays. Nothing in it is pickled."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from copystep import __version__
from copystep.core.errors import DataError
from copystep.core.genome import Genome
from copystep.core.inputs import CUT_OFF
from copystep.core.outputs import Outputs
from copystep.core.tables import Table, chrom_column

PANEL_FORMAT = 1
HEADER = "panel.json"
DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError, EOFError, NotImplementedError)


@dataclass(frozen=True)
class Panel:
    """`grid` holds the bins and the controls' counting rules. docs/panels.md lists the facts and arrays."""

    grid: Table
    facts: dict[str, Any]
    arrays: Mapping[str, np.ndarray]

    @property
    def method(self) -> str:
        return self.grid.notes["panel.method"]


class StoredArrays(Mapping[str, np.ndarray]):
    """Reads each array when it is first asked for, since a stage needs only some of them."""

    def __init__(self, path: Path, names: list[str]) -> None:
        self.path, self.names = path, names
        self.loaded: dict[str, np.ndarray] = {}

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self.loaded:
            try:
                with zipfile.ZipFile(self.path) as archive, archive.open(f"{name}.npy") as file:
                    self.loaded[name] = np.lib.format.read_array(file, allow_pickle=False)
                    file.read(1)  # reaching the end checks the CRC
            except (*DAMAGE, MemoryError, SyntaxError, RuntimeError) as error:
                raise DataError(self.path, f"the panel's {name} is damaged", CUT_OFF) from error
        return self.loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)


def write_panel(outputs: Outputs, path: Path, panel: Panel) -> None:
    frame, genome = panel.grid.frame, panel.grid.genome
    bins = {"contig": frame["chrom"].cat.codes, "start": frame["start"], "end": frame["end"]}
    arrays = {name: column.to_numpy(np.int64) for name, column in bins.items()} | dict(panel.arrays)
    header = {"kind": "panel", "format": PANEL_FORMAT, "copystep": __version__, "settings": panel.grid.notes}
    header |= {"contigs": genome.lengths, "exact_lengths": genome.exact, "arrays": list(arrays)}
    # A bare ZipInfo has a fixed date, so the same controls give the same bytes.
    with zipfile.ZipFile(outputs.draft(path), "w") as archive:
        archive.writestr(zipfile.ZipInfo(HEADER), json.dumps(header | panel.facts, indent=1, allow_nan=False))
        for name, values in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as file:
                np.lib.format.write_array(file, np.ascontiguousarray(values), allow_pickle=False)


def read_panel(path: Path) -> Panel:
    remedy = "give a whole file that copystep panel wrote"
    try:
        with zipfile.ZipFile(path) as archive:
            if "pca_components.npy" in archive.namelist():
                cause = "this is a WisecondorX reference"
                raise DataError(path, cause, "build a panel from its sample files with copystep panel")
            facts = json.loads(archive.read(HEADER))
        if facts["format"] != PANEL_FORMAT:
            cause = f"its format version is {facts['format']}, and this release reads {PANEL_FORMAT}"
            raise DataError(path, cause, "upgrade copystep")
        genome, notes = Genome(facts["contigs"], facts["exact_lengths"]), facts["settings"]
        arrays = StoredArrays(path, facts["arrays"])
        chrom = chrom_column(arrays["contig"], genome)
        frame = pd.DataFrame({"chrom": chrom, "start": arrays["start"], "end": arrays["end"]})
    except (*DAMAGE, RuntimeError) as error:
        raise DataError(path, "this is not a panel, or it is cut off or damaged", remedy) from error
    return Panel(Table("panel", "panel", genome, frame, notes, path), facts, arrays)
