"""The samplesheet's rules for Nextflow's reader, and its schema for programs that launch pipelines."""

import dataclasses
import json
from typing import Any

from scripts.frontends import steps

from copystep.run import sheet_rules as sheet


def rules() -> dict[str, Any]:
    return {
        "$comment": steps.NOTICE,
        "kinds": {column.kind: sheet.columns_of(column.kind) for column in sheet.COLUMNS.values()},
        "separators": sheet.SEPARATORS,
        "most_bytes": sheet.MOST_BYTES,
        "comment": sheet.COMMENT,
        "empty": sheet.EMPTY,
        "number": sheet.NUMBER,
        "spellings": sheet.SPELLINGS,
        "limits": {name: [spec.minimum, spec.maximum] for name, spec in sheet.NUMBERS.items()},
        "faults": sheet.SHEET_FAULTS,
        "rules": list(map(dataclasses.asdict, sheet.RULES)),
    }


def property_of(name: str) -> dict[str, Any]:
    details: dict[str, Any] = {"sample": {"pattern": f"^{sheet.NAME}$"}, "role": {"enum": sheet.ROLES}}
    details |= {column: {"format": "file-path"} for column in sheet.columns_of("start", "file")}
    details |= {
        column: {"type": "number", "minimum": spec.minimum, "maximum": spec.maximum}
        for column, spec in sheet.NUMBERS.items()
    }
    return {"type": "string", **details.get(name, {}), "description": sheet.COLUMNS[name].holds}


def schema() -> dict[str, Any]:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": steps.NOTICE,
        "title": "copystep samplesheet",
        "description": "One row for each sample.",
        "type": "array",
        "items": {
            "type": "object",
            "required": ["sample"],
            "oneOf": [{"required": [name]} for name in sheet.columns_of("start")],
            "additionalProperties": False,
            "properties": {name: property_of(name) for name in sheet.COLUMNS},
        },
    }


def files() -> dict[str, str]:
    contents = {"assets/samplesheet.json": rules(), "assets/schema_input.json": schema()}
    return {name: json.dumps(content, indent=1) + "\n" for name, content in contents.items()}
