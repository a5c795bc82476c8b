"""What can be told of the wrappers without a server."""

from xml.etree import ElementTree

import pytest

from platforms.support import ROOT

TOOLS = sorted(path.stem for path in ROOT.glob("galaxy/generated/*.xml") if path.stem != "release")


@pytest.mark.parametrize("tool", TOOLS)
def test_each_filtered_output_is_tested_with_and_without(tool):
    """A test that names as many outputs as it expects proves that the others are absent."""
    outputs = ElementTree.parse(ROOT / f"galaxy/generated/{tool}.xml").findall(".//data")
    filtered = {output.get("name") for output in outputs if output.find("filter") is not None}
    made = []
    for test in ElementTree.parse(ROOT / f"galaxy/copystep_{tool}.xml").iterfind("tests/test"):
        if not test.get("expect_failure"):
            made.append({output.get("name") for output in test.iterfind("output")})
            assert len(made[-1]) == int(test.get("expect_num_outputs"))
    assert set.union(*made) == {output.get("name") for output in outputs}
    assert not filtered & set.intersection(*made)
