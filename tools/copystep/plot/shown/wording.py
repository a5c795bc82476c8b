"""Numbers and calls, as a reader would say them."""

from typing import Any

import pandas as pd

from copystep.core.genome.contigs import Genome

TYPE_WORDS = {"DEL": "Loss", "DUP": "Gain", "LOH": "LOH"}
ABSENT = "–"
WHOSE = {"fetal": " in the fetus", "maternal": " in the mother", "germline": " in the germline"}
MASK_REASONS = {
    ".": "no value",
    "missing": "no value",
    "excluded": "excluded on request",
    "not_chromosome": "organelles, scaffolds and decoys",
    "gap": "unknown in the reference",
    "no_reads": "contigs with no reads",
    "low_mappability": "repeats, where reads cannot be placed",
    "control": "unreliable in the control",
    "panel": "unreliable in the panel of controls",
    "extreme_gc": "extreme GC content",
    "spike": "a lone spike between the targets",
}


def length_text(bases: float) -> str:
    for unit, size in (("Gb", 1e9), ("Mb", 1e6), ("kb", 1e3)):
        if bases >= size * 0.9995:
            return f"{bases / size:.3g} {unit}"
    return f"{bases:.0f} bp"


def number_text(value: Any, style: str) -> str:
    return ABSENT if pd.isna(value) else format(value, style).replace("-", "−")


def state_text(state: str) -> str:
    return state.replace("_", " ").capitalize()


def share_text(share: float) -> str:
    return format(share, ".1%" if share < 0.1 else ".0%")


def mask_text(mask: str) -> str:
    return MASK_REASONS.get(mask, mask.replace("_", " "))


def capital(text: str) -> str:
    """A first word that is not plain, such as the gene c9orf72, keeps its spelling."""
    word = text.partition(" ")[0].rstrip(",:;")
    return text[:1].upper() + text[1:] if word.isalpha() and word.islower() else text


def lowered(text: str) -> str:
    return text if text.startswith("LOH") else text[:1].lower() + text[1:]


def sentences(*parts: str) -> str:
    return " ".join(f"{capital(part)}." for part in parts if part)


def names_up_to(names: list[str], most: int, others: str) -> str:
    shown = [shortened(name, 80) for name in names[: most if len(names) <= most else most - 1]]
    return listed(shown + [counted(len(names) - len(shown), others)] * (len(names) > most))


def exons_text(numbers: str) -> str:
    """Of a list such as 1, 44-46, which may also count unnumbered targets."""
    first = numbers.partition(",")[0]
    return numbers if " " in first else f"exon{'s' * (not numbers.isdecimal())} {numbers}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def copies_text(copies: float) -> str:
    return counted(round(copies), "copy", "copies")


def alleles_text(copies: float, minor: float) -> str:
    return f"{copies - minor:.0f} major and {minor:.0f} minor" + " (LOH)" * (minor == 0)


def support_text(split_reads: int, pairs: int) -> str:
    """A junction's evidence. Its fragments may be fewer than the sum, which the text then explains."""
    text = f"{counted(split_reads, 'split read')} and {counted(pairs, 'read pair')}"
    return text + "; one fragment can give both" * bool(split_reads and pairs)


def region_text(contig: str, start: int, end: int) -> str:
    return f"{contig}:{start + 1:,}-{end:,}"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def names_text(cell: str, plural: str, most: int) -> str:
    """A short list in full, and a long one by its length."""
    names = [] if cell in (".", "", "NA") else cell.split(",")
    if len(names) > most:
        return f"{len(names):,} {plural}"
    return ", ".join(shortened(name, 80) for name in names)


def subject_text(kind: str, assay: str | None, genome: Genome) -> str:
    return " · ".join(filter(None, [kind, assay, genome.build.assembly if genome.build else None]))
