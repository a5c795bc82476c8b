"""A good sample, control or panel, damaged at random, gives the right answer or is declined."""

import numpy as np
import pandas as pd
import pytest

from cases.kit import (
    AS_TUMOR,
    HG19,
    MB,
    TUMOR,
    Change,
    answer,
    copystep,
    counts,
    emptied,
    genome,
    panel,
    read_table,
    run,
    sample,
    save,
    whole,
)

BINS = genome(width=MB)
INHERITED = [whole("chr21", 3), Change("chr5", 10 * MB, 40 * MB, 1)]
DAMAGES = ("dropped", "zeroed", "truncated", "duplicated", "swapped")
ROLES = ("alone", "sample", "control", "sample of a panel", "panel")


def damaged(table, damage, rng):
    """Y is spared, since a man can lose it, and so is any stretch short enough to be a true deletion."""
    rows = np.flatnonzero(table["chrom"] != "chrY")
    first = rng.integers(0, len(rows) - 80)
    chosen = [
        rows[first : first + rng.integers(80, 1500)],
        np.flatnonzero(table["chrom"] == f"chr{rng.integers(1, 23)}"),
        rng.choice(rows, int(len(rows) * rng.uniform(0.02, 0.3)), replace=False),
    ][rng.integers(3)]
    where = table.index.isin(chosen)
    return {
        "dropped": table[~where],
        "zeroed": emptied(table, where),
        "truncated": table[: max(first, 300)],
        "duplicated": pd.concat([table, table[where]]),
    }[damage]


def trial(seed):
    rng, role, damage = np.random.default_rng(seed), ROLES[seed % 5], DAMAGES[seed // 5 % 5]
    is_tumor, sex = rng.random() < 0.5, rng.choice(["XX", "XY"])
    changes, purity = (TUMOR, 0.6) if is_tumor else (INHERITED, 1)
    tables = [counts(f"{seed} case", changes, sex, purity, BINS)]
    number = {"alone": 0, "sample": 1, "control": 1}.get(role, 8)
    tables += [counts(f"{seed} {i}", (), rng.choice(["XX", "XY"]), bins=BINS) for i in range(number)]
    victim = rng.integers(1, number + 1) if role in ("control", "panel") else 0
    if damage != "swapped":
        tables[victim] = damaged(tables[victim], damage, rng)
    elif number:
        tables[0], tables[-1], changes = tables[-1], tables[0], []
    case, *controls = (save(table, f"s{i}.tsv") for i, table in enumerate(tables))
    against = ("--control", *controls) if number == 1 else ("--panel", "lab.panel") if number else ()
    if number > 1 and (built := copystep("panel", *controls, *HG19, "-o", "lab.panel")).status:
        return built.refused(f"s{victim}.tsv"), built
    result = run(case, *HG19, *AS_TUMOR * is_tumor, *against)
    is_right = result.fits(purity, changes) if is_tumor and changes else result.shows(changes)
    return is_right or result.declined(f"s{victim}.tsv"), result


@pytest.mark.parametrize("seed", range(25))
def test_right_or_declined(seed):
    is_sound, result = trial(seed)
    assert is_sound, result


@pytest.mark.parametrize("against", ["control", "panel"])
def test_absent_rows_do_not_take_their_neighbours_along(against):
    table = counts("a.tsv", INHERITED, bins=BINS)
    controls = [sample(f"c{i}.tsv", bins=BINS) for i in range(3)]
    others = panel(controls, *HG19) if against == "panel" else ("--control", controls[0])
    result = answer(save(table[table.index % 4 > 0], "a.tsv"), *HG19, *others)
    assert result.shows(INHERITED), result
    assert "gap" not in set(read_table(result.file("ratios.tsv.gz"))["mask"])
