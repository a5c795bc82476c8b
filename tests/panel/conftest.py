import numpy as np
import pytest

from panel.simulated import Laboratory, tiles


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    return Laboratory(tmp_path_factory.mktemp("lab"), tiles(500_000))


@pytest.fixture(scope="session")
def pregnancies(lab):
    """Every other one has a male fetus."""
    fractions = np.linspace(0.04, 0.14, 24)
    return [lab.sample(f"mother{i:02}", male=fraction * (i % 2)) for i, fraction in enumerate(fractions)]


@pytest.fixture(scope="session")
def nipt_panel(lab, pregnancies):
    return lab.build(pregnancies, "nipt.panel", assay="nipt")[0]


@pytest.fixture(scope="session")
def adults(lab):
    """Every other one is male."""
    return [lab.sample(f"adult{i:02}", male=i % 2) for i in range(14)]


@pytest.fixture(scope="session")
def adult_panel(lab, adults):
    return lab.build(adults, "adult.panel")[0]
