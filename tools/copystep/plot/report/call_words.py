"""What is said of each call: a headline, and the evidence for it."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from copystep.core.annotation.describe import CLONAL
from copystep.plot.shown import wording
from copystep.plot.shown.changes import KINDS, call_states, tumor_ploidy
from copystep.plot.shown.sample import Sample, is_off_diploid

type Call = Mapping[str, Any]  # a row of `Sample.described_calls`, without what is unknown
AGAINST_PLOIDY = {"loss": "a loss", "neutral": "no change", "gain": "a gain"}


def known(row: Mapping[Any, Any]) -> Call:
    return {name: cell for name, cell in row.items() if cell not in (".", "NA", "", None) and cell == cell}


def call_evidence(sample: Sample) -> pd.DataFrame:
    """A row for each call: its `headline`, its `kind`, then a column of text under each title, or ""."""
    calls = sample.described_calls.assign(state=call_states(sample.calls, sample.summary))
    rows = [
        {"headline": call_headline(call), "kind": call["kind"]} | evidence_of(call, sample)
        for call in map(known, calls.to_dict("records"))
    ]
    return pd.DataFrame(rows, columns=None if rows else ["headline", "kind"])


def call_headline(call: Call) -> str:
    where = wording.region_text(call["chrom"], call["start"], call["end"])
    return f"{KINDS[call['kind']][0]} of {wording.length_text(call['end'] - call['start'])} at {where}"


def evidence_of(call: Call, sample: Sample) -> dict[str, str]:
    parts = {
        "Copy number": copies_parts(call, sample),
        "Origin": [call.get("origin")],
        "Depth": depth_parts(call),
        "Junction": [junction_text(call, sample)],
        "Quality": [f"{call['quality']:.0f} on the Phred scale" if "quality" in call else None],
        "Ends": [end_text(call, "start", 1), end_text(call, "end", 0)],
        "ISCN": [call.get("iscn")],
        "Genes": [call.get("genes", "").replace(",", ", ")],
        "Exons": [call.get("exons", "").replace(",", ", ")],
        "Known regions": [call.get("known_regions", "").replace(",", ", ")],
    }
    return {title: ", ".join(filter(None, texts)) for title, texts in parts.items()}


def copies_parts(call: Call, sample: Sample) -> list[str | None]:
    if (copies := call.get("copy_number")) is None:
        return []
    minor, normal = call.get("minor_copy_number"), call.get("normal_copy_number")
    against = is_off_diploid(sample.summary) and AGAINST_PLOIDY.get(call.get("state", ""))
    return [
        f"{copies:.0f}",
        None if normal is None else f"where {normal:.0f} is normal",
        None if minor is None or copies < 2 else wording.alleles_text(copies, minor),
        share_text(call, sample.cells),
        f"{against} against the ploidy of {tumor_ploidy(sample.summary) or 2:.1f}" if against else None,
    ]


def share_text(call: Call, cells: str) -> str | None:
    return f"in {call['cell_fraction']:.0%} of {cells}" if call.get("cell_fraction", 1) < CLONAL else None


def depth_parts(call: Call) -> list[str | None]:
    return [
        f"log2 ratio {wording.number_text(call['log2'], '.2f')}" if "log2" in call else None,
        f"over {wording.counted(round(call['bins']), 'bin')}" if "bins" in call else None,
        f"z = {wording.number_text(call['z'], '.1f')}" if "z" in call else None,
    ]


def junction_text(call: Call, sample: Sample) -> str | None:
    split, pairs = (round(call.get(name, 0)) for name in ("split_reads", "pairs"))
    if split or pairs:
        return wording.support_text(split, pairs)
    return None if sample.junctions is None else "No junction"


def end_text(call: Call, side: str, first: int) -> str | None:
    low, high = call.get(f"{side}_low"), call.get(f"{side}_high")
    if low is None or high is None:
        return None
    if low != high:
        return f"{side} between {low + first:,.0f} and {high + first:,.0f}"
    return f"{side} exact" if call.get("split_reads") else f"{side} to the nearest bin"
