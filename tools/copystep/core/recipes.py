"""Published methods, each as one table of stage settings."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Recipe:
    summary: str
    stages: dict[str, dict[str, Any]]


RECIPES = {
    "slm": Recipe("SLMSuite's shifting level model, with the default caller", {"segment": {"method": "slm"}}),
}
