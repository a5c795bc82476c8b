"""What the report opens with: the result in one line, then the findings."""

from typing import Any

import pandas as pd

from copystep.core.tables.summary import is_unconfirmed
from copystep.plot.report import of_pregnancy
from copystep.plot.report.document import Block, Column, Findings, Grid, Text, Verdict
from copystep.plot.shown import wording
from copystep.plot.shown.sample import Sample, is_off_diploid
from copystep.plot.words.finding import MAJOR, MINOR, Finding
from copystep.plot.words.findings import Found, subject_of
from copystep.plot.words.headlines import in_one_line, leading

MOST_LISTED, FILLED_UP_TO = 12, 6
LONG_LIST = 20
NOUNS = {"DEL": ("loss", "losses"), "DUP": ("gain", "gains"), "LOH": ("region of LOH", "regions of LOH")}
NO_RELIANCE = "Do not rely on anything below, nor on the absence of a finding."


def banners(sample: Sample, found: Found) -> list[Verdict]:
    """None is green: a sample with nothing found has only been searched within limits."""
    summary = sample.summary
    if sample.has_failed:
        reasons = (summary.get("quality_control") or {}).get("reasons") or []
        return [Verdict(False, "Failed quality control: no result", [*reasons, NO_RELIANCE])]
    boxes = [*of_pregnancy.warnings(summary)]
    if found.findings or not is_unconfirmed(summary):
        is_first = any(one.weight == MAJOR for one in found.findings)
        boxes.insert(0 if is_first else len(boxes), result(sample, found.findings))
    if sample.facts.gc_corrected is False and not sample.facts.compared_with:
        boxes.append(Verdict(None, "GC bias was not corrected, which can give false calls"))
    if len(lost := found.watched.loc[found.watched["kind"] == "not found", "name"]):
        names = wording.names_up_to(list(lost), 8, "other")
        boxes.append(Verdict.warning(f"On your list, but not found, and so not checked: {names}"))
    return boxes


def result(sample: Sample, findings: list[Finding]) -> Verdict:
    summary = sample.summary
    if summary.get("assay") == "nipt":
        is_positive = any(one.weight == MAJOR for one in findings)
        return of_pregnancy.result(summary, in_one_line(findings), is_positive, sample.has_calls)
    line = in_one_line(leading(findings, subject_of(sample)))
    if not line and not sample.has_calls:
        return Verdict(None, "No table of calls was given, so this report shows depth only")
    if line or (sample.is_tumor and summary.get("purity")):
        line = line or "tumor DNA was detected, but no gain or loss was called"
        return Verdict.warning(wording.capital(line), [note] if (note := tumor_line(summary)) else [])
    if len(sample.calls):
        return Verdict(None, f"{tally(sample.calls)}; none is of 1 Mb or more", [limit_line(sample)])
    nothing = "No copy number variant was called" + ", and no tumor DNA was detected" * has_no_tumor(summary)
    return Verdict(None, nothing, [limit_line(sample)])


def has_no_tumor(summary: dict[str, Any]) -> bool:
    """Whether it was looked for, and its share has an upper limit."""
    return (
        summary.get("assay") == "tumor" and not summary.get("purity") and bool(summary.get("purity_interval"))
    )


def tumor_line(summary: dict[str, Any]) -> str:
    if summary.get("assay") != "tumor" or not (share := summary.get("purity")):
        return ""
    interval = summary.get("purity_interval") or []
    text = f"The tumor fraction (purity) is {wording.share_text(share)}"
    text += f", likely {interval[0]:.1%} to {interval[1]:.1%}" if len(interval) == 2 else ""
    return " ".join(filter(None, [f"{text}.", summary.get("purity_note")]))


def limit_line(sample: Sample) -> str:
    summary = sample.summary
    if sample.is_tumor and summary.get("purity_note"):
        return summary["purity_note"]
    if (targets := summary.get("targets")) and targets["judged"] < targets["total"]:
        failed = targets["total"] - targets["judged"]
        return f"{failed:,.0f} of {targets['total']:,.0f} targets could not be judged."
    if sample.on_targets:
        return "Nothing is seen between the targets."
    smallest = summary.get("smallest_detectable_bp")
    shorter = f"A change shorter than {wording.length_text(smallest)} may be missed. " if smallest else ""
    return f"{shorter}{wording.length_text(sample.usable_bases)} of sequence was analysed."


def listed_findings(found: Found) -> list[Finding]:
    """All that are on the user's list or weigh anything, up to a limit, and the best of the rest."""
    weighty = sum(one.weight > MINOR for one in found.findings)
    return found.findings[: max(min(weighty, MOST_LISTED), FILLED_UP_TO)]


def findings_blocks(sample: Sample, found: Found) -> list[Block]:
    if sample.has_failed:
        return []
    listed, summary = listed_findings(found), sample.summary
    blocks: list[Block] = [Findings(listed)] if listed else []
    blocks += [Text(line) for line in of_pregnancy.other_verdicts(summary)]
    blocks += iscn_blocks(summary)
    calls, is_mothers = sample.calls, sample.is_mothers
    if not is_mothers.all():
        more = len(found.findings) - len(listed)
        rest = f" The table of calls has {wording.counted(more, 'further finding')}." * bool(more)
        whose = " in the fetus" * bool(is_mothers.any() and not is_unconfirmed(summary))
        blocks.append(Text(f"In all, {tally(calls[~is_mothers], whose)}.{rest}"))
    if is_off_diploid(summary):
        text = f"Calls are against a normal cell, and findings against the ploidy of {summary['ploidy']:.1f}."
        blocks.append(Text(text, "note"))
    if is_mothers.any():
        blocks.append(Text(f"The mother has {tally(calls[is_mothers])}; most people have a few short ones."))
        blocks += [Findings([max(found.mothers, key=lambda one: one.strength)])] if found.mothers else []
    if not blocks and sample.has_calls:
        blocks.append(Text("None."))
    if filtered := (summary.get("calls") or {}).get("filtered"):
        blocks.append(
            Text(f"Candidates that failed a filter ({filtered}) are listed only in the VCF.", "note")
        )
    return blocks


def watched_blocks(found: Found) -> list[Block]:
    """Of a long list, the entries with no change are folded away."""
    titles, rows = {"name": "Gene or region", "text": "Result", "where": "Place"}, found.watched
    is_folded = (rows["kind"] == "normal") & (len(rows) > LONG_LIST)
    parts = {"": rows[~is_folded], f"{is_folded.sum():,} with no change called": rows[is_folded]}
    return [
        Grid([Column(title, list(own[name])) for name, title in titles.items()], fold)
        for fold, own in parts.items()
        if len(own)
    ]


def iscn_blocks(summary: dict[str, Any]) -> list[Block]:
    if not summary.get("iscn"):
        return []
    remark = "ISCN, for changes of 1 Mb or more. Depth shows neither balanced changes nor 69,XXX."
    if names := summary.get("chromosomes_not_judged"):
        remark += f" Not judged as whole chromosomes: {', '.join(names)}."
    return [Text(summary["iscn"], "lead"), Text(remark, "note")]


def tally(calls: pd.DataFrame, where: str = "") -> str:
    counts = calls["type"].value_counts()
    parts = [wording.counted(counts[kind], *nouns) for kind, nouns in NOUNS.items() if kind in counts]
    length = wording.length_text((calls["end"] - calls["start"]).sum())
    return f"{wording.listed(parts)}{where}, covering {length}"
