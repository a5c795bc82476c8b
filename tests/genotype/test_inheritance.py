import pandas as pd
import pytest

from cases.kit import MB, Change, exons, write_rows
from copystep import api
from genotype.families import TARGETS, called, genotyped, simulated_trios, target_panel, trio_rows

LOSS, ON_X = ("chr3", 30 * MB, 32 * MB), ("chrX", 30 * MB, 33 * MB)


def family(folder, kid=(), mum=(), dad=(), sex="XX", **options):
    """The table of a trio. A person is their changes, a finished sample, or None if not sequenced."""
    people = {"kid": (kid, sex), "mum": (mum, "XX"), "dad": (dad, "XY")}
    samples = [
        person if person and not isinstance(person[0], Change) else called(name, person, own_sex, **options)
        for name, (person, own_sex) in people.items()
        if person is not None
    ]
    return genotyped(samples, folder, trio_rows(sex=2 if sex == "XX" else 1)).families


@pytest.mark.parametrize("on_targets", [False, True])
def test_inheritance_is_right_for_98_in_100_calls(tmp_path, on_targets):
    table = simulated_trios(tmp_path, on_targets, 10 if on_targets else 6, seed=2).dropna(
        subset="called_copies"
    )
    assert len(table) >= 40 and {"mother", "father", "either", "de_novo"} <= set(table["truth"])
    assert (table["inheritance"] == table["truth"]).mean() >= 0.98


@pytest.mark.parametrize("on_targets", [False, True])
def test_what_a_parent_carries_uncalled_is_not_de_novo(tmp_path, on_targets):
    table = simulated_trios(tmp_path, on_targets, 6, seed=3, parents_depth=0.06)
    hidden = table[
        table["truth"].isin(["mother", "father", "either"]) & table["is_called_in_parent"].eq(False)
    ]
    assert len(hidden) >= 5
    assert "de_novo" not in set(hidden["inheritance"])
    assert (hidden["inheritance"] == hidden["truth"]).any()


def test_a_parents_depth_counts_where_its_call_was_filtered(tmp_path):
    exon, how = [exons(TARGETS, "chr5", 4, 4, 1)], {"bins": TARGETS, "panel": target_panel(), "reads": 600}
    mum = called("mum", exon, min_quality=100, **how)
    assert mum[1].calls.frame.empty
    assert family(tmp_path, exon, mum, **how)[["inheritance", "mother_copies"]].values.tolist() == [
        ["mother", 1]
    ]


@pytest.mark.parametrize(
    ("kid", "mum", "dad", "expected"),
    [
        (1, 1, None, "mother"),
        (1, 2, None, "unknown"),
        (1, None, None, "unknown"),
        (0, 1, 1, "both"),
        (0, 1, 2, "de_novo"),
    ],
)
def test_duos_and_two_lost_copies(tmp_path, kid, mum, dad, expected):
    people = (None if copies is None else [Change(*LOSS, copies)] for copies in (kid, mum, dad))
    assert list(family(tmp_path, *people)["inheritance"]) == [expected]


@pytest.mark.parametrize(
    ("sex", "kid", "mum", "dad", "expected"),
    [
        ("XY", 2, 2, 2, "de_novo"),
        ("XY", 0, 2, None, "de_novo"),
        ("XY", 2, 3, 2, "mother"),
        ("XX", 1, 2, 0, "father"),
        ("XX", 3, 2, 1, "de_novo"),
    ],
)
def test_a_son_has_his_mothers_x_and_a_daughter_her_fathers_too(tmp_path, sex, kid, mum, dad, expected):
    people = (None if copies is None else [Change(*ON_X, copies)] for copies in (kid, mum, dad))
    assert list(family(tmp_path, *people, sex=sex)["inheritance"]) == [expected]


@pytest.mark.parametrize(
    ("dad", "reason"),
    [
        ({"reads": 4}, "NoPower"),
        ({"changes": [Change(*LOSS, 1, 0.45)], "reads": 3000}, "Mosaic|BetweenLevels"),
    ],
)
def test_no_de_novo_unless_both_parents_could_have_shown_it(tmp_path, dad, reason):
    table = family(tmp_path, [Change(*LOSS, 1)], dad=called("dad", sex="XY", **dad))
    assert list(table["inheritance"]) == ["unknown"] and table["father_filter"].str.fullmatch(reason).all()


def test_a_wrong_father_gives_no_de_novo_variants(tmp_path, capsys):
    hers, his, strangers = (
        [Change(f"chr{n}", at * MB, (at + 3) * MB, 1) for n in range(1, 7)] for at in (10, 20, 30)
    )
    table = family(tmp_path, hers + his, hers, strangers)
    assert list(table["inheritance"]) == ["mother", "unknown"] * 6
    assert "the father may be wrong" in table["remarks"][0] and table["remarks"][0] in capsys.readouterr().err

    table = family(tmp_path, hers + his + strangers, hers, his)
    assert list(table["inheritance"]) == ["mother", "father", "de_novo"] * 6
    assert table["inheritance_quality"][2::3].max() < 5 < table["inheritance_quality"][::3].min()


def test_swapped_parents_are_noticed_by_their_sex(tmp_path):
    table = family(tmp_path, [Change(*LOSS, 1)], called("mum", [Change(*LOSS, 1)], "XY"), called("dad"))
    assert list(table["inheritance"]) == ["unknown"]
    assert "mum is female in the pedigree, but its sample is male" in table["remarks"][0]


def test_a_junction_shows_what_depth_cannot_but_its_absence_shows_nothing(tmp_path):
    starts = {"kid": [5 * MB, 9 * MB], "mum": [5 * MB], "dad": []}
    ratios = [called(name, sex="XY" if name == "dad" else "XX")[0] for name in starts]
    short = {"chrom": "chr1", "type": "DEL", "copy_number": 1, "quality": 40, "split_reads": 6}
    calls = {
        name: pd.DataFrame({"start": own, "end": [start + 400 for start in own], **short})
        for name, own in starts.items()
    }
    table = api.genotype(ratios, calls=calls, pedigree=write_rows(tmp_path / "ped", trio_rows())).families
    assert table[["copies", "inheritance", "father_filter"]].values.tolist() == [
        [1, "mother", "NoPower"],
        [1, "unknown", "NoPower"],
    ]
