"""The facts of a sample: its quality verdict, sex, purity, depth, and what could have been seen."""

from typing import Any

from copystep.plot.report import of_pregnancy
from copystep.plot.report.document import KeyFigures
from copystep.plot.shown import wording
from copystep.plot.shown.sample import Sample

SURE_OF_SEX = 0.95
MOST_CONTIGS_NAMED = 6


def quality_card(sample: Sample) -> tuple[str, str, str]:
    if sample.has_failed:
        return "Quality control", "Failed", ""
    if not sample.summary.get("quality_control"):
        return "Quality control", "Not assessed", ""
    return "Quality control", "Passed", "This judges the data, and is not a result"


def facts(sample: Sample) -> KeyFigures:
    """Those that apply to this kind of sample."""
    summary, rows = sample.summary, [quality_card(sample)]
    assay, get = summary.get("assay"), summary.get
    if summary and assay != "nipt":
        rows.append(("Sex", *sex_text(summary)))
    if assay == "tumor" or get("purity") is not None:
        share = get("purity")
        purity = (
            wording.share_text(share)
            if share is not None
            else "Not detectable"
            if get("purity_interval")
            else "Not determined"
        )
        rows.append(("Tumor fraction (purity)", purity, purity_remark(summary)))
    if get("ploidy") and not get("too_faint_for_copies") and (assay == "tumor" or get("ploidy") != 2):
        rows.append(("Ploidy", f"{get('ploidy'):.2f}", ""))
    if assay == "nipt" or get("fetal_fraction") is not None:
        rows += of_pregnancy.key_figures(
            summary | {"fetal_fraction_from": None} if sample.has_failed else summary
        )
    fragments = f"{get('fragments'):,.0f}" if get("fragments") else ""
    if get("mean_depth"):
        depth = f"{float(format(get('mean_depth'), '.3g')):,g}×"
        rows.append(("Mean depth", depth, fragments and f"{fragments} fragments"))
    elif fragments:
        rows.append(("Fragments", fragments, ""))
    contigs = list(sample.axis.spans["chrom"])
    kind = "chromosome" if sample.ratios.genome.build else "contig"
    where = (
        wording.listed(contigs) if len(contigs) <= MOST_CONTIGS_NAMED else wording.counted(len(contigs), kind)
    )
    if len(contigs[0]) <= 2 and len(contigs) <= MOST_CONTIGS_NAMED:
        where = f"{kind}{'s' * (len(contigs) > 1)} {where}"
    rows.append(("Sequence analysed", wording.length_text(sample.usable_bases), f"On {where}"))
    if targets := get("targets"):
        judged = f"{targets['judged']:,.0f} of {targets['total']:,.0f}"
        missed = targets.get("exons_without_target")
        remark = f", and {wording.counted(round(missed), 'exon')} with no target" if missed else ""
        rows.append(
            ("Targets judged", judged, f"{targets['total'] - targets['judged']:,.0f} were not{remark}")
        )
    if summary and not sample.has_failed:
        rows.append(("Smallest detectable event", *limit_text(sample)))
    return KeyFigures(rows)


def purity_remark(summary: dict[str, Any]) -> str:
    interval = (summary.get("purity") and summary.get("purity_interval")) or []  # else the note has the limit
    bounds = f"Likely {interval[0]:.1%} to {interval[1]:.1%}." if len(interval) == 2 else None
    return " ".join(filter(None, [bounds, summary.get("purity_note")]))


def sex_text(summary: dict[str, Any]) -> tuple[str, str]:
    sex, confidence = summary.get("sex"), summary.get("sex_confidence")
    copies = summary.get("sex_chromosome_copies") or {}
    remarks = [f"{name} ×{count:.1f}" for name, count in copies.items() if count is not None]
    if sex and confidence is not None and confidence < SURE_OF_SEX:
        remarks.append(f"only {confidence:.0%} sure")
    return (sex or "not determined").capitalize(), ", ".join(remarks)


def limit_text(sample: Sample) -> tuple[str, str]:
    summary = sample.summary
    smallest, assay = summary.get("smallest_detectable_bp"), summary.get("assay")
    if assay == "nipt" and summary.get("fetal_fraction") is None:
        return "Not determined", "It depends on the fetal fraction"
    if share := (summary.get("targets") or {}).get("judged_fraction"):
        return "One target", f"Only in the {int(100 * share)}% of targets that were judged" * (share < 1)
    if not smallest:
        return "Not determined", ""
    if assay == "tumor" and summary.get("purity") is None:
        return wording.length_text(smallest), "If every cell has it; far longer in a small share of cells"
    if assay == "nipt":
        return wording.length_text(smallest), "In the fetus; shorter ones may be missed"
    if sample.on_targets:
        return wording.length_text(smallest), "At the targets' mean spacing; none is seen between targets"
    share = summary.get("lowest_cell_fraction")
    mosaics = f", as may mosaics in under {share:.0%} of cells" if share else ""
    return wording.length_text(smallest), f"Shorter ones may be missed{mosaics}"
