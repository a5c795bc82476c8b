"""What docs/architecture.md promises, beyond the import rules."""

import inspect
import re
from collections import Counter
from pathlib import Path

import pytest

from copystep import api
from copystep.call import settings as call
from copystep.core.options.declaration import Method, load
from copystep.normalize import settings as normalize
from copystep.panel import settings as panel
from copystep.segment import settings as segment
from copystep.simulate.counts import simulate_counts

ROOT = Path(__file__).parents[1]
OPTIONS = {
    call: call.CallOptions,
    normalize: normalize.NormalizeOptions,
    panel: panel.PanelOptions,
    segment: segment.SegmentOptions,
}


def test_no_folder_holds_over_18_source_files():
    assert max(Counter(path.parent for path in (ROOT / "tools").rglob("*.py")).values()) <= 18


@pytest.mark.parametrize("stage", OPTIONS, ids=lambda stage: stage.__name__)
def test_a_method_asks_for_options_that_exist_and_never_for_all(stage):
    types = inspect.get_annotations
    declared = {name: kind for base in OPTIONS[stage].__mro__ for name, kind in types(base).items()}
    for method in stage.METHODS.values():
        for name, asked in inspect.signature(load(method.function)).parameters.items():
            if name == "options":
                assert asked.annotation in OPTIONS[stage].__mro__[1:]
            elif asked.kind is asked.KEYWORD_ONLY and name not in (
                "junctions",
                "cohort",
                "shared",
                "posteriors",
                "balance",
            ):
                assert asked.annotation == declared[name]


def test_the_manuals_new_method_is_one_file_and_one_row(tmp_path, monkeypatch):
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.DOTALL)[1]
    (tmp_path / "windows.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(segment.METHODS, "multiscale", Method("", "windows:segment"))
    ratios = api.normalize(simulate_counts({"a": 1_000_000}))
    assert list(api.segment(ratios, piece_length=500_000).segments.frame["start"]) == [0, 500_000]
