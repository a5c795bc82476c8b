"""What the call stage says of each sample of the batch."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.io.inputs import read_bytes, sample_name
from copystep.core.tables.faults import FAULTS
from copystep.core.tables.reader import read_table, require_columns
from copystep.core.tables.table import Table
from copystep.genotype.sites import ENDS, bounds_of
from copystep.genotype.vcf_input import is_vcf, parse_vcf

# The panel may be what is changed there, which the batch can show.
TAKEN = ("PASS", "VariesInPanel")
NUMBERS = (*ENDS, "copy_number", "cell_fraction", "quality", "split_reads", "pairs")
ABSENT: dict[str, object] = {"filter": "PASS", "exons": ".", **dict.fromkeys(NUMBERS, np.nan)}
COLUMNS = {
    "exons": object,
    **dict.fromkeys(ENDS, np.int64),
    **dict.fromkeys(("copy_number", "cell_fraction", "doubt"), np.float64),
    **dict.fromkeys(("is_gain", "has_passed", "is_mosaic", "is_joined", "on_targets"), np.bool_),
}


@dataclass(frozen=True)
class Member:
    """`calls` are the gains and losses that make sites. `doubt` is the chance that one is false."""

    calls: Table
    sex: str | None
    ploidy: int
    faults: tuple[str, ...]


def read_member(path: Path) -> Member:
    data = read_bytes(path)
    if is_vcf(data):
        table = parse_vcf(path, data, of_one_sample=True)
    else:
        table = read_table(path, ["calls"], NUMBERS, only=("type", *ABSENT), text=[data])
        require_columns(path, table.frame.columns, ["type"])
    facts = table.facts
    if (assay := facts.settings.get("call.assay", "germline")) != "germline":
        raise DataError(path, f"it was called with --assay {assay}", "only germline samples have genotypes")
    frame = table.frame
    given = {name: frame[name].to_numpy() for name in frame.columns.tolist() if name != "chrom"}
    given = {name: np.full(len(frame), value) for name, value in ABSENT.items()} | given
    named = (name for names in dict.fromkeys(given["filter"]) for name in names.split(";") if name in FAULTS)
    faults = tuple(dict.fromkeys((*(facts.faults or ()), *named)))
    is_taken = np.isin(given["filter"], TAKEN) & np.isin(given["type"], ["DEL", "DUP"]) & (not faults)
    is_taken &= given["end"] > given["start"]
    given |= bounds_of(frame) | {
        "is_gain": given["type"] == "DUP",
        "has_passed": given["filter"] == "PASS",
        "is_mosaic": given["cell_fraction"] < 1,
        "is_joined": (given["split_reads"] > 0) | (given["pairs"] > 0),
        "doubt": np.nan_to_num(10 ** (-given["quality"].clip(0) / 10)),
        "on_targets": np.full(len(frame), bool(facts.on_targets)),
    }
    columns = {name: given[name][is_taken].astype(kind) for name, kind in COLUMNS.items()}
    calls = pd.DataFrame({"chrom": frame["chrom"].array[is_taken], **columns})
    name = sample_name(Path(path.name.replace(".calls.", ".")), None, table.sample)
    held = Table("calls", name, table.genome, calls, source=path)
    return Member(held, facts.settings.get("call.sex"), round(facts.ploidy or 2), faults)
