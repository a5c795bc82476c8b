"""Fills the templates in web/ to make one file that needs nothing else."""

import base64
import hashlib
import importlib.util
import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from copystep import __version__

WEB = Path(__file__).with_name("web")
STATIC_ROWS = 1000  # shown where scripts cannot run


@dataclass(frozen=True)
class Column:
    """`keys` are the values to sort and filter by, if they are not the texts."""

    title: str
    texts: list[str]
    keys: pd.Series | None = None
    help: str = ""


@dataclass(frozen=True)
class PageTable:
    """A table to show, and the one with the same rows that its button downloads."""

    columns: list[Column]
    download: pd.DataFrame
    file_name: str

    def content(self) -> dict[str, Any]:
        header, *lines = spreadsheet_text(self.download).split("\n")[:-1]
        columns = [
            {"title": column.title, "texts": column.texts, "keys": as_list(column.keys)}
            for column in self.columns
        ]
        return {"columns": columns, "header": header, "lines": lines, "fileName": self.file_name}


def spreadsheet_text(frame: pd.DataFrame) -> str:
    """Tab-separated, with quotes around any name that holds one."""
    return frame.to_csv(sep="\t", index=False, na_rep="NA", float_format="%.12g", lineterminator="\n")


def as_list(values: pd.Series | None) -> list[Any] | None:
    """For JSON, which has null and no NaN or infinity."""
    return None if values is None else json.loads(values.to_json(orient="values", double_precision=4))


def packed(data: bytes, strategy: int = zlib.Z_DEFAULT_STRATEGY) -> str:
    packer = zlib.compressobj(3, strategy=strategy)
    return base64.b64encode(packer.compress(data) + packer.flush()).decode()


def packed_json(content: dict[str, Any]) -> str:
    return packed(json.dumps(content, separators=(",", ":"), allow_nan=False).encode())


def bokeh_script() -> str:
    """BokehJS, with its licence, from the bokeh package. Importing that would only cost time."""
    package = importlib.util.find_spec("bokeh")
    assert package and package.origin, "bokeh is a dependency of copystep"
    return Path(package.origin).with_name("server").joinpath("static/js/bokeh.min.js").read_text("utf-8")


def own_script(*names: str) -> str:
    return '"use strict";\n' + "".join((WEB / name).read_text("utf-8") for name in names)


def render(template: str, scripts: list[str], **values: Any) -> str:
    """Every value is escaped. The page's policy also bars the network, and any script but these."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(WEB),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["png"] = lambda data: "data:image/png;base64," + base64.b64encode(data).decode()
    hashes = [base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts]
    return environment.get_template(template).render(
        scripts=scripts, hashes=hashes, version=__version__, static_rows=STATIC_ROWS, **values
    )
