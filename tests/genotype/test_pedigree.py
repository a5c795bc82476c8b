import pytest

from copystep.core.errors import DataError
from copystep.core.foreign.pedigree import read_pedigree

PLAIN = "f 007 dad mum 2 2\nf dad 0 0 1 1\nf mum 0 0 2 -9\n"


def read(folder, text):
    (folder / "ped").write_bytes(text.encode())
    return read_pedigree(folder / "ped")


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff" + PLAIN.replace(" ", "\t").replace("\n", "\r\n\r\n"),
        PLAIN.replace(" ", "   ").replace("\n", " A C G G\n"),
        "# run 12\n#FID IID PAT MAT SEX PHENO1\n" + PLAIN,
        "Run 12;;;;;\nFamily ID;Individual ID;Paternal ID;Maternal ID;Sex;Phenotype\n"
        + PLAIN.replace(" ", ";"),
        'sample,sex,mother,father,affected,family\n"007",F,mum,dad,affected,f\ndad,male,,,1,f\nmum,2.0,.,NA,,f',
    ],
)
def test_a_pedigree_as_programs_and_spreadsheets_save_it(tmp_path, text):
    people = read(tmp_path, text).people
    assert {name: (p.family, p.father, p.mother, p.sex, p.is_affected) for name, p in people.items()} == {
        "007": ("f", "dad", "mum", "female", True),
        "dad": ("f", None, None, "male", False),
        "mum": ("f", None, None, "female", None),
    }


def test_every_faulty_row_is_named(tmp_path):
    rows = [
        *("a 1 2 0 1 1", "a 2 3 0 1 1", "a 3 1 0 1 1", "a heir 1 0 1 1"),
        *("b kid 0 man 0 0", "b man 0 0 1 0", "b man 0 0 1 0", "b short 0", "b odd 0 0 boy 1"),
        *("c one x y 0 0", "c two y 0 0 0", "c self self 0 0 0", "c 0 0 0 0 0"),
    ]
    with pytest.raises(DataError) as caught:
        read(tmp_path, "\n".join(["", *rows]))
    assert caught.value.cause.split("; ") == [
        *(f"line {name + 1}: {name} is their own ancestor" for name in (1, 2, 3)),
        "line 6: the mother man is male on line 7",
        "line 8: man is also on line 7",
        "line 9: it ends before the mother column",
        "line 10: the sex 'boy' is not 1 (male), 2 (female) or 0 (unknown)",
        "line 12: the father y is a mother on line 11",
        "line 13: self is their own ancestor",
        "line 14: it names no person",
    ]


def test_relatives_share_a_family_name_or_a_parent(tmp_path):
    pedigree = read(tmp_path, PLAIN + "g half 0 mum 1 1\ng cousin 0 0 1 1\n0 one 0 0 1 1\n0 other 0 0 1 1\n")
    assert list(pedigree.families(["007", "one", "cousin", "other", "f", "dad"])) == [0, 1, 0, 2, 3, 0]
    with pytest.raises(DataError, match="names none of the samples"):
        pedigree.check_names(["7", "Dad"])
