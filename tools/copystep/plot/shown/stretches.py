"""What a cohort's report says of each stretch of a member's genome."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from copystep.core.annotation.describe import CLONAL
from copystep.core.genome.intervals import merge
from copystep.core.genome.positions import genome_positions, on_genome
from copystep.core.tables.places import Places
from copystep.core.tables.summary import is_unconfirmed, scaling_purity
from copystep.plot.shown import wording
from copystep.plot.shown.changes import KINDS, OF_TYPE, call_kinds, row_kinds
from copystep.plot.shown.levels import LOG2_THRESHOLD, changes, is_maternal, relative_profile
from copystep.plot.shown.members import Member

# Worst first. Under the last three lies no change of the sample's own.
STRETCH_KINDS = (*KINDS, "maternal", "unclear", "normal")
NO_CALL = "No change called"
PLACE = ["chrom", "start", "end"]


def stretches_of(member: Member, by_state: bool) -> pd.DataFrame:
    """Sorted rows with a `kind` and a `text`. Changes may lie on top of the others.

    A change surely holds the bases from `start_high` to `end_low`, and `is_call` if the calls have its ends.
    """
    if by_state and member.states is not None and len(member.states):
        parts = [state_stretches(member.states)]
    elif member.calls is None and member.profile.kind != "segments":  # noise would read as changes
        parts = [merge(member.profile.frame).assign(kind="unclear", text="No calls or segments were given")]
    else:
        parts = [background(member), called(member), prenatal_doubts(member)]
    rows = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)

    def filled(name: str, otherwise: Any) -> np.ndarray:
        values = rows[name].to_numpy(float) if name in rows else np.full(len(rows), np.nan)
        return np.where(np.isnan(values), otherwise, values)

    columns = {
        "start_high": filled("start_high", rows["start"]).astype(np.int64),
        "end_low": filled("end_low", rows["end"]).astype(np.int64),
        "copies": filled("copies", np.nan),
        "has_loh": filled("has_loh", 0) > 0,
        "is_call": are_calls(rows, rows[:0] if member.calls is None else member.calls),
    }
    return on_genome(
        pd.DataFrame({name: rows[name] for name in (*PLACE, "kind", "text")} | columns), member.profile.genome
    )


def are_calls(rows: pd.DataFrame, calls: pd.DataFrame) -> np.ndarray:
    own, called = (
        list(zip(genome_positions(frame, "start").tolist(), frame["end"].tolist(), strict=True))
        for frame in (rows, calls)
    )
    return np.array([*map(set(called).__contains__, own)], bool)


@cache
def change_text(kind: str, copies: int, has_loh: bool, percent: int, cells: str) -> str:
    """`copies` are -1 if unknown."""
    text = KINDS[kind][0] if kind in KINDS else "No change against its ploidy"
    if copies >= 0:
        text += f", {wording.copies_text(copies)}" + ", with LOH" * (has_loh and copies > 1 and kind != "loh")
    return text + f", in {percent}% of {cells}" * (percent < 100)


def change_texts(kinds: np.ndarray, rows: pd.DataFrame, minor: str, cells: str) -> list[str]:
    copies, minors, share = (rows[name].to_numpy(float) for name in ("copy_number", minor, "cell_fraction"))
    percent = np.where(share < CLONAL, np.round(100 * share), 100).astype(int)
    columns = kinds, np.nan_to_num(copies, nan=-1), minors == 0, percent
    return [change_text(*row, cells) for row in zip(*(one.tolist() for one in columns), strict=True)]


def state_stretches(rows: pd.DataFrame) -> pd.DataFrame:
    kinds = row_kinds(rows)
    texts = change_texts(kinds, rows, "minor", "tumor cells")
    columns = {"kind": kinds, "text": texts, "copies": rows["copy_number"], "has_loh": rows["loh"]}
    return pd.DataFrame({name: rows[name] for name in PLACE} | columns)


def has_faint_tumor(member: Member) -> bool:
    return member.summary.get("assay") == "tumor" and not scaling_purity(member.summary)


def called(member: Member) -> pd.DataFrame:
    if (calls := member.calls) is None:
        rows = changes(member)
        words = {"DEL": "Low", "DUP": "High"}
        texts = [
            f"{words[kind]} depth, log2 {wording.number_text(log2, '.1f')}"
            for kind, log2 in zip(rows["type"], rows["log2"], strict=True)
        ]
        return rows[PLACE].assign(kind=rows["type"].map(OF_TYPE), text=texts)
    kinds, maternal = call_kinds(calls, member.summary), is_maternal(calls)
    if has_faint_tumor(member):
        calls = calls.assign(copy_number=np.nan)
    cells = "tumor cells" if scaling_purity(member.summary) else "cells"
    texts = change_texts(kinds, calls, "minor_copy_number", cells)
    return calls[[*PLACE, "start_high", "end_low"]].assign(
        copies=calls["copy_number"],
        has_loh=(
            (calls["type"] == "LOH") | (calls["minor_copy_number"] == 0) & (calls["normal_copy_number"] > 1)
        ).astype(float),
        kind=np.where(maternal, "maternal", kinds),
        text=[text + ", the mother's own" * is_hers for text, is_hers in zip(texts, maternal, strict=True)],
    )


def background(member: Member) -> pd.DataFrame:
    """What holds wherever there are segments and no change."""
    rows = relative_profile(member).dropna(subset="log2")[PLACE]
    if member.calls is None:
        return merge(rows).assign(kind="normal", text=f"Depth within log2 ±{LOG2_THRESHOLD}")
    if is_unconfirmed(member.summary):
        return merge(rows).assign(kind="unclear", text=f"{NO_CALL}, but nothing shows fetal DNA")
    if has_faint_tumor(member):
        return merge(rows).assign(
            kind="unclear", text=f"{NO_CALL}, but too little tumor shows to rule one out"
        )
    if member.is_prenatal or not member.summary:
        return merge(rows).assign(kind="normal", text=NO_CALL)
    rows = cut_where_paired(member, merge(rows))
    copies = np.ceil(member.ploidy * member.normal_share(rows))
    is_known = Places.of(member.profile.holding(rows)).autosomal | bool(member.summary.get("sex"))
    texts = [f"{NO_CALL}, {wording.copies_text(count)}" for count in copies]
    return rows.assign(kind="normal", text=np.where(is_known, texts, NO_CALL))


def cut_where_paired(member: Member, rows: pd.DataFrame) -> pd.DataFrame:
    """A man has two copies of the ends of X, and one of the rest."""
    genome, pieces = member.profile.genome, []
    for contig, start, end in rows.itertuples(index=False):
        cuts = [at for region in genome.pseudoautosomal(contig) for at in region if start < at < end]
        pieces += [(contig, *piece) for piece in zip([start, *cuts], [*cuts, end], strict=True)]
    return pd.DataFrame(pieces, columns=PLACE).astype(rows.dtypes)


def prenatal_doubts(member: Member) -> pd.DataFrame:
    """The chromosomes and microdeletions on which a screen has no clear verdict."""
    summary, genome, rows = member.summary, member.profile.genome, []
    if member.is_prenatal and not member.failed:
        for row in summary.get("chromosomes") or []:
            contig = genome.find(row["chrom"])
            if contig and row["verdict"] not in ("normal", "unconfirmed") and "partial" not in row["verdict"]:
                rows.append((contig, 0, genome.lengths[contig], f"The whole chromosome: {row['verdict']}"))
        for row in summary.get("microdeletions") or []:
            if row["verdict"] not in ("normal", "unconfirmed"):
                rows.append(
                    (row["chrom"], int(row["start"]), int(row["end"]), f"{row['name']}: {row['verdict']}")
                )
    frame = pd.DataFrame(rows, columns=[*PLACE, "text"]).assign(kind="unclear")
    return on_genome(frame, genome) if rows else frame
