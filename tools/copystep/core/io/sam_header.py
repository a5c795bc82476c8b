"""The SAM header above GATK's tables and Picard's interval lists, whose rows count from 1."""

import re
from typing import NamedTuple

HEADER_LINE = re.compile(rb"(?<![^\r\n])@(HD|SQ|RG)\t([^\r\n]*)")


class SamHeader(NamedTuple):
    lengths: dict[str, int]
    sample: str


def sam_header(text: bytes) -> SamHeader | None:
    if not HEADER_LINE.search(text, 0, 4096):
        return None
    lengths, samples = {}, set()
    for kind, line in HEADER_LINE.findall(text):
        tags = {field[:3]: field[3:].strip() for field in line.decode(errors="replace").split("\t")}
        if kind == b"SQ" and re.fullmatch("[0-9]{1,12}", tags.get("LN:", "")):
            lengths[tags.get("SN:", "")] = int(tags["LN:"])
        elif kind == b"RG":
            samples.add(tags.get("SM:", ""))
    return SamHeader(lengths, samples.pop() if len(samples) == 1 else "")
