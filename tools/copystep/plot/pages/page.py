"""A report as one HTML file that needs nothing else, from the templates in web/."""

import base64
import hashlib
import json
import zlib
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from copystep.core.foreign.spreadsheets import spreadsheet_text
from copystep.plot.report.document import FOOTER, Document, MainTable

WEB = Path(__file__).with_name("web")
SHARED = [
    f"shared/{name}" for name in ("page.css", "data.js", "axis.js", "places.js", "address.js", "table.js")
]
STATIC_ROWS = 1000  # shown where scripts cannot run


def table_content(document: Document) -> dict[str, Any] | None:
    """What table.js needs of the main table, if there is one."""
    for table in (block for section in document.sections for block in section.blocks):
        if isinstance(table, MainTable):
            header, *lines = spreadsheet_text(table.download).split("\n")[:-1]
            columns = [
                {"title": column.title, "texts": column.texts, "keys": as_list(column.keys)}
                for column in table.columns
            ]
            return {"columns": columns, "header": header, "lines": lines, "fileName": table.file_name}
    return None


def as_list(values: pd.Series | None) -> list[Any] | None:
    """For JSON, which has null and no NaN or infinity."""
    return None if values is None else json.loads(values.to_json(orient="values", double_precision=4))


def packed(data: bytes, strategy: int = zlib.Z_DEFAULT_STRATEGY) -> str:
    packer = zlib.compressobj(3, strategy=strategy)
    return base64.b64encode(packer.compress(data) + packer.flush()).decode()


def packed_json(content: dict[str, Any] | None) -> str:
    return packed(json.dumps(content, separators=(",", ":"), allow_nan=False).encode())


def web_text(name: str) -> str:
    return (WEB / name).read_text("utf-8")


def render(document: Document, files: list[str], data: dict[str, str]) -> str:
    """Every value is escaped. The page's policy also bars the network, and any script but its own.

    `files` are the page's own in web/. Scripts and styles follow the shared ones. A piece of HTML goes where
    its name says: at the top of the section with that id, above the `header`, or among the `filters`.
    """
    texts = {Path(name): web_text(name) for name in (*SHARED, *files)}
    script, style = ("".join(texts[name] for name in texts if name.suffix == end) for end in (".js", ".css"))
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["css_text"] = lambda text: "".join(f"\\{ord(letter):06x}" for letter in text)
    return environment.from_string(web_text("shared/report.html")).render(
        document=document,
        script=script,
        hash=hashlib.sha256(script.encode()).digest(),
        style=style,
        parts={name.stem: text for name, text in texts.items() if name.suffix == ".html"},
        data=data,
        footer=FOOTER,
        static_rows=STATIC_ROWS,
    )
