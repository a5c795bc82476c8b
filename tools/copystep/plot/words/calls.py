"""What is said of each call: a headline, and the evidence for it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from copystep.core.annotation.describe import CLONAL
from copystep.plot.shown import wording
from copystep.plot.shown.changes import EXTREME, KINDS, tumor_ploidy
from copystep.plot.shown.sample import Sample, is_off_diploid
from copystep.plot.words.headlines import Row, Subject, is_uncertain

AGAINST_PLOIDY = {"loss": "a loss", "normal": "no change", "loh": "no change", "gain": "a gain"}
MOST_GENES = 8


def known_rows(frame: pd.DataFrame, **more: np.ndarray) -> Iterator[dict[Any, Any]]:
    """Each row, with `more` columns, and without the cells that are unknown."""
    names = [*frame, *more]
    for cells in np.column_stack([frame.to_numpy(object), *more.values()]).tolist():
        row = zip(names, cells, strict=True)
        yield {name: cell for name, cell in row if cell not in (".", "NA", "", None) and cell == cell}


def call_evidence(sample: Sample) -> pd.DataFrame:
    """A row for each call: its `headline`, then a column of text under each title, or ""."""
    calls = known_rows(sample.described_calls)
    rows = [{"headline": call_headline(call)} | evidence_of(call, sample) for call in calls]
    return pd.DataFrame(rows, columns=None if rows else ["headline"])


def call_headline(call: Row) -> str:
    """As in the table of calls, a mere gain or loss is against a normal cell."""
    what = KINDS[call["kind"]][0] if call["kind"] in EXTREME else wording.TYPE_WORDS[call["type"]]
    return f"{what} of {extent_text(call)}"


def extent_text(call: Row) -> str:
    where = wording.region_text(call["chrom"], call["start"], call["end"])
    return f"{wording.length_text(call['end'] - call['start'])} at {where}"


def call_detail(call: Row, subject: Subject, sample: Sample, genes: str) -> str:
    """What follows a finding's headline."""
    copies = [text for text in copies_parts(call, sample) if text and text != "where 2 is normal"]
    if copies:
        copies[0] = wording.copies_text(call["copy_number"])
    bands = f" ({call['bands']})" if "bands" in call else ""
    regions = wording.names_text(call.get("known_regions", "."), "known regions", 2)
    doubt = ""
    if is_uncertain(call, subject):
        doubt = f"its quality is only {call['quality']:.0f}"
        doubt += f", over {wording.counted(round(call['bins']), 'bin')}" if "bins" in call else ""
    extent = f"it spans {extent_text(call)}{bands}"
    return wording.sentences(", ".join(copies), extent, doubt, genes, regions and f"overlaps {regions}")


def genes_text(names: list[str], first: list[str]) -> str:
    """A few genes in full. Of more, those that come `first`."""
    if len(names) > MOST_GENES:
        among = f", among them {wording.names_up_to(first, MOST_GENES, 'other')}" if first else ""
        return f"it has {len(names):,} genes{among}"
    shown = list(dict.fromkeys(first + names))
    return f"gene{'s' * (len(shown) > 1)}: {wording.names_up_to(shown, MOST_GENES, '')}" if shown else ""


def evidence_of(call: Row, sample: Sample) -> dict[str, str]:
    parts = {
        "Copy number": copies_parts(call, sample),
        "Origin": [call.get("origin")],
        "Depth": depth_parts(call, sample),
        "Junction": [junction_text(call, sample)],
        "Quality": [f"{call['quality']:.0f} on the Phred scale" if "quality" in call else None],
        "Ends": [end_text(call, "start", 1), end_text(call, "end", 0)],
        "ISCN": [call.get("iscn")],
        "Genes": [call.get("genes", "").replace(",", ", ")],
        "Exons": [call.get("exons", "").replace(",", ", ")],
        "Known regions": [call.get("known_regions", "").replace(",", ", ")],
    }
    return {title: ", ".join(filter(None, texts)) for title, texts in parts.items()}


def copies_parts(call: Row, sample: Sample) -> list[str | None]:
    if (copies := call.get("copy_number")) is None:
        return []
    minor, normal = call.get("minor_copy_number"), call.get("normal_copy_number")
    against = is_off_diploid(sample.summary) and AGAINST_PLOIDY.get(call["kind"])
    return [
        f"{copies:.0f}",
        None if normal is None else f"where {normal:.0f} is normal",
        None if minor is None or copies < 2 else wording.alleles_text(copies, minor),
        share_text(call, sample.cells),
        f"but its depth gives {call['by_depth']:.1f}" if call["off_copies"] else None,
        f"{against} against the ploidy of {tumor_ploidy(sample.summary) or 2:.1f}" if against else None,
    ]


def share_text(call: Row, cells: str) -> str | None:
    return f"in {call['cell_fraction']:.0%} of {cells}" if call.get("cell_fraction", 1) < CLONAL else None


def depth_parts(call: Row, sample: Sample) -> list[str | None]:
    return [
        f"log2 ratio {wording.number_text(call['log2'], '.2f')}" if "log2" in call else None,
        f"over {wording.counted(round(call['bins']), 'bin')}" if "bins" in call else None,
        f"z = {wording.number_text(call['z'], '.1f')}" if "z" in call else None,
        f"which is {call['by_depth']:.1f} copies as a mean of the {sample.cells}"
        if "by_depth" in call
        else None,
    ]


def junction_text(call: Row, sample: Sample) -> str | None:
    split, pairs = (round(call.get(name, 0)) for name in ("split_reads", "pairs"))
    if split or pairs:
        return wording.support_text(split, pairs)
    if sample.junctions is None:
        return None
    return (
        "One lies near an end, but the call does not rest on it" if call["is_at_junction"] else "No junction"
    )


def end_text(call: Row, side: str, first: int) -> str | None:
    low, high = call.get(f"{side}_low"), call.get(f"{side}_high")
    if low is None or high is None:
        return None
    if low != high:
        return f"{side} between {low + first:,.0f} and {high + first:,.0f}"
    return f"{side} exact" if call.get("split_reads") else f"{side} to the nearest bin"
