"""What the call stage says of each sample of the batch."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.io.inputs import read_bytes, sample_name
from copystep.core.kinds import CALL_NUMBERS
from copystep.core.tables.faults import FAULTS
from copystep.core.tables.reader import read_table, require_columns
from copystep.core.tables.table import Table
from copystep.genotype.sites import ENDS, with_bounds
from copystep.genotype.vcf_input import is_vcf, parse_vcf

# The panel may be what is changed there, which the batch can show.
TAKEN = ("PASS", "VariesInPanel")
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
        table = read_table(
            path, ["calls"], CALL_NUMBERS, only=("type", "filter", "exons", *CALL_NUMBERS), text=[data]
        )
        require_columns(path, table.frame.columns, ["type"])
    facts = table.facts
    if (assay := facts.settings.get("call.assay", "germline")) != "germline":
        raise DataError(path, f"it was called with --assay {assay}", "only germline samples have genotypes")
    calls = with_bounds(
        table.frame.assign(**{name: np.nan for name in CALL_NUMBERS if name not in table.frame})
    )
    verdict = calls["filter"].astype(str) if "filter" in calls else pd.Series("PASS", calls.index)
    named = (name for names in verdict.unique() for name in names.split(";") if name in FAULTS)
    faults = tuple(dict.fromkeys((*(facts.faults or ()), *named)))
    is_taken = verdict.isin(TAKEN) & calls["type"].isin(["DEL", "DUP"]) & (calls["end"] > calls["start"])
    calls = calls.assign(
        exons=calls.get("exons", "."),
        is_gain=calls["type"] == "DUP",
        has_passed=verdict == "PASS",
        is_mosaic=calls["cell_fraction"] < 1,
        is_joined=(calls["split_reads"] > 0) | (calls["pairs"] > 0),
        doubt=(10 ** (-calls["quality"] / 10)).fillna(0),
        on_targets=bool(facts.on_targets),
    )[is_taken & (not faults)]
    calls = calls[["chrom", *COLUMNS]].astype(COLUMNS)
    name = sample_name(Path(path.name.replace(".calls.", ".")), None, table.sample)
    held = Table("calls", name, table.genome, calls.reset_index(drop=True), source=path)
    return Member(held, facts.settings.get("call.sex"), round(facts.ploidy or 2), faults)
