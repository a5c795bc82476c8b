"""Relative addresses between a cohort's page and its samples' reports."""

from dataclasses import dataclass
from urllib.parse import quote, urlencode

# From the cohort's page to a sample's report, and back.
LAYOUTS = {
    "run": ("../{name}.report.html", "cohort/report.html"),
    "nextflow": ("../samples/{name}/{name}.report.html", "../../cohort/report.html"),
}


@dataclass(frozen=True)
class Links:
    """With no `layout`, nothing says where the reports are, and every address is empty."""

    layout: str | None

    @property
    def back(self) -> str:
        return LAYOUTS[self.layout][1] if self.layout else ""

    def report(self, name: str) -> str:
        return LAYOUTS[self.layout][0].format(name=quote(name, safe="")) if self.layout else ""

    def to(self, name: str, at: str = "", call: str = "") -> str:
        return self.report(name) + fragment(at=at, call=call, cohort=self.back) if self.layout else ""


def fragment(**values: str) -> str:
    return "#" + urlencode({name: value for name, value in values.items() if value}, safe=":")


def place_key(contig: str, start: int, end: int) -> str:
    return f"{contig}:{start + 1}-{end}"
