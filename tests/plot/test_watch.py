"""The user's own list, as people type and save it."""

import pytest

import planted
from copystep.core.errors import DataError
from copystep.plot.inputs import read_sample
from copystep.plot.settings import PlotInputs
from helpers import copystep

APP, TBX1 = ("chr21", 25_880_000, 26_170_000), ("chr22", 19_750_000, 19_790_000)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("watch")
    files = planted.write_sample(folder, width=500_000) | planted.write_evidence(folder)
    planted.write_rows(files["genes"], [*planted.GENES, ("chr17", 7_600_000, 7_700_000, "TP53")])
    return {name: files[name] for name in ("ratios", "genes", "cytobands")}


def watch_of(text, files, **changes):
    (path := files["ratios"].with_name("list")).write_bytes(text.encode())
    return read_sample(PlotInputs(**files | changes, watch=path), for_report=True).watch


def places(watch):
    return list(watch.places[["chrom", "start", "end"]].itertuples(index=False, name=None))


@pytest.mark.parametrize(
    "text",
    [
        "APP\nTBX1",
        "\ufefftbx1 \r\n\r\napp\r\nAPP\r\n",
        "APP, TBX1\n",
        "APP TBX1 # ours\n",
        '"APP";"TBX1";;\n',
        "Genes\nAPP, TBX1\n",
        'Gene,Note\nAPP,"two\nlines"\nTBX1,a\ttab and 1, 2\n',
        "# Ours\nAPP\nTBX1\n",
        "Our panel, 2026\nTier,Gene Symbol,Note\n1,APP,as is DMD\n2,TBX1,\n",
        "Name\tSymbol\nAmyloid precursor\tAPP\nT-box 1\tTBX1\n",
        "chr21:25,880,001-26,170,000\n22:19750001 - 19790000\n",
        "Region,Note\nchr21:25,880,001-26,170,000,first\nchr22:19750001-19790000,second\n",
        "track name=ours\nchr21\t25880000\t26170000\tone\nchr22\t19750000\t19790000\ttwo\n",
        "Gene;Chr;Start;End\none;21;25880000;26170000\ntwo;22;19750000;19790000\n",
        "APP\nchr22\t19750000\t19790000\n",
    ],
)
def test_any_way_of_saving_gives_the_same_places(files, text):
    watch = watch_of(text, files)
    assert places(watch) == [APP, TBX1] and not watch.unplaced


def test_chromosomes_arms_and_bands(files):
    assert places(watch_of("chr21\n22q11.2\nXq\n22:30M-31.5M", files)) == [
        ("chr21", 0, planted.HG38["chr21"]),
        ("chr22", 17_400_000, 21_700_000),
        ("chr22", 29_999_999, 31_500_000),
        ("chrX", 60_000_000, planted.HG38["chrX"]),
    ]


def test_an_entry_with_no_place_is_kept_with_the_reason(files):
    assert watch_of("TP53\n1-Mar\n22q99\nchr3\t10\t20\tmine\n", files).unplaced == {
        "TP53": "Not measured: chromosome 17 was not analysed.",
        "1-Mar": "Not found: the gene file has no such name.",
        "22q99": "Not found: there is no such band.",
        "mine": "Not measured: chromosome 3 was not analysed.",
    }
    assert watch_of("APP", files, genes=None).unplaced == {"APP": "Not found: a gene's name needs --genes."}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# nothing\n", "lists no gene"),
        ('Gene,Note\nAPP,"open\nTBX1,\n', "not closed"),
        ("chr21:500-100\n", "not an interval"),
        ("chr21:1-48,129,895\n", "but chr21 is 46,709,983 bp"),
        ("# hg19\nchr21\t100\t200\n", "says hg19"),
        ("A\n" * 25_001, "over the limit"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_list_is_refused(files, text, cause):
    with pytest.raises(DataError, match=cause):
        watch_of(text, files)


def test_run_takes_the_list_and_its_entries_stay_text(files, tmp_path):
    (watch := tmp_path / "list.txt").write_text("QUIET\n<script>x</script>\n")
    copystep("run", files["ratios"], genes=files["genes"], watch=watch, sex="female", outdir=tmp_path)
    page = (tmp_path / "S1.report.html").read_text()
    assert "<td>QUIET</td><td>No change, 2 copies." in page and "<script>x" not in page
    assert "not checked: &lt;script&gt;x" in page and (tmp_path / "S1.genes.tsv").exists()
