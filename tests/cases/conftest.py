"""Inputs that invite a confident wrong answer. Each must get the right one or, failing that, a decline."""

import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
