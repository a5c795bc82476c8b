"""The facts in a table's header."""

from pathlib import Path

import pytest

from copystep.core.errors import DataError
from copystep.core.tables.facts import SPECS, Facts
from helpers import refusal, text_of

TESTS = Path(__file__).parents[1]
KEYS = [spec.metadata["key"] for spec in SPECS.values()]


def test_an_edited_sex_is_refused_by_its_line(tmp_path):
    stored, edited = TESTS / "formats/1", tmp_path / "ratios"
    edited.write_text(
        text_of(stored / "S.ratios.tsv.gz").replace("##contig", "##normalize.sex=Male\n##contig", 1)
    )
    message = refusal("call", stored / "S.segments.tsv", ratios=edited, output=tmp_path / "calls")
    assert "##normalize.sex=Male" in message and "female or male" in message


@pytest.mark.parametrize(
    "line",
    [
        *("normalize.gc_corrected=TRUE", "normalize.against=Panel", "count.min_mapq=1.5", "whole.X=nan"),
        *("normalize.dispersion=-1", "rjmcmc.prior=0.1,x", "whole.cut=true", "normalize.y_level=0.1"),
    ],
)
def test_an_unknown_or_lone_value_names_its_line(line):
    with pytest.raises(DataError, match=f"##{line}"):
        Facts.read(dict([line.split("=")]))


def test_a_later_releases_lines_are_carried_on():
    lines = {"count.novelty": "?", "normalize.gaps_known": "false", "whole.Y": "0.000"}
    assert Facts.read(lines).lines() == lines


def test_the_manual_lists_every_fact():
    page = (TESTS.parent / "docs/formats.md").read_text()
    assert [key for key in KEYS if f"`{key}`" not in page] == []
