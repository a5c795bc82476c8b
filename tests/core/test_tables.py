"""Tables as users save them, and tables that are damaged."""

import gzip
import subprocess

import numpy as np
import pandas as pd
import pytest

from chain import analyse
from copystep.core.errors import DataError
from copystep.core.foreign.bed import read_bed
from copystep.core.foreign.tracks import read_share_track
from copystep.core.kinds import read_counts, read_ratios
from copystep.core.tables.writer import format_rows
from copystep.simulate.counts import simulate_counts
from helpers import program, save, text_of

CLEAN = "chrom\tstart\tend\treads\n2\t0\t100000\t7\n2\t100000\t200000\t9\n10\t0\t100000\t11\n"
HEAD, *BODY = CLEAN.splitlines(keepends=True)
SAVED = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CLEAN,
    "commas": CLEAN.replace("\t", ","),
    "semicolons": CLEAN.replace("\t", ";"),
    "quoted": "".join(
        ",".join(f'"{cell}"' for cell in line.split("\t")) + "\n" for line in CLEAN.splitlines()
    ),
    "padded": CLEAN.replace("\t", " , "),
    "letter case": CLEAN.replace(HEAD, "Chromosome\tSTART\tEnd\tReads\n"),
    "blank rows": CLEAN.replace("\n", "\n\t\t\t\n\n"),
    "title": "Counts of run 7, lane 2\n\n" + CLEAN,
    "track line": "track name=counts\n#" + CLEAN,
    "comment": CLEAN + "# checked\n",
    "out of order": HEAD + "".join(BODY[::-1]),
    "exponents": CLEAN.replace("100000", "1e+05"),
    "no last newline": CLEAN.rstrip(),
    "column order": "".join("\t".join(line.split("\t")[::-1]) + "\n" for line in CLEAN.splitlines()),
    "trailing tab": CLEAN.replace("\n", "\t\n"),
}
DAMAGED = {
    "": "empty",
    HEAD: "no rows",
    "".join(BODY): "header line",
    CLEAN.replace("reads", "value"): "no reads or depth",
    CLEAN.replace("\t9\n", "\t9,5\n"): "'9,5'",
    CLEAN.replace("\t9\n", "\t-9\n"): "negative",
    CLEAN.replace("\t9\n", "\n"): "3 columns",
    CLEAN.replace("200000", "100"): "not an interval",
    CLEAN + BODY[0]: "overlaps",
    CLEAN + "Total\t100000\t400000\t27\n": "not a contig name",
    CLEAN.replace("\n", "\t1\n").replace("reads\t1", "reads\tcount"): "two columns",
    "##kind=counts\n##format=2\n#" + CLEAN: "format version is 2",
    "##kind=segments\n##format=1\n#" + CLEAN: "segments table",
}


def written(folder, text):
    (folder / "table.dat").write_bytes(text.encode() if isinstance(text, str) else text)
    return folder / "table.dat"


@pytest.mark.parametrize("form", SAVED)
def test_a_table_as_people_save_it(tmp_path, form):
    frame = read_counts(written(tmp_path, SAVED[form])).frame
    assert frame.to_numpy().tolist() == [["2", 0, 100000, 7], ["2", 100000, 200000, 9], ["10", 0, 100000, 11]]


@pytest.mark.parametrize("text", DAMAGED, ids=list(DAMAGED.values()))
def test_a_bad_table_is_refused_with_its_cause(tmp_path, text):
    with pytest.raises(DataError, match=DAMAGED[text]):
        read_counts(written(tmp_path, text))


@pytest.fixture(scope="module")
def ratios(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    analyse(folder, simulate_counts({"a": 2_000_000, "b": 1_000_000}))
    return folder / "S.ratios.tsv.gz"


def test_no_cut_of_a_table_is_read(tmp_path, ratios):
    packed, plain = ratios.read_bytes(), text_of(ratios).encode()
    first_block = int.from_bytes(packed[16:18], "little") + 1
    flipped = packed[:100] + bytes([packed[100] ^ 1]) + packed[101:]
    cuts = [packed[:first_block], packed[:-28], packed[:5000], flipped, gzip.compress(plain)[:-9]]
    for data in [*cuts, plain[:-2], plain[: plain.index(b"\nb\t") + 1], plain[:40]]:
        with pytest.raises(DataError):
            read_ratios(written(tmp_path, data))


def test_tabix_reads_our_tables(ratios):
    subprocess.run([program("tabix"), "-p", "bed", ratios], check=True)
    found = subprocess.check_output([program("tabix"), ratios, "b:1001-3000"], text=True)
    assert [line.split("\t")[:2] for line in found.splitlines()] == [["b", "1000"], ["b", "2000"]]


@pytest.mark.parametrize(
    "track",
    [
        "fixedStep chrom=chr2 start=1 step=50000 span=50000\n0.4\n0.6\n-1\n0.3\n",
        "track type=wiggle_0\nvariableStep chrom=2 span=50000\n1 40\n50001 60\n150001 30\n",
        "track type=bedGraph\n2\t0\t75000\t0.4\n2\t75000\t100000\t0.8\n2\t120000\t900000\t0.3\n",
    ],
)
def test_tracks_on_any_grid(tmp_path, track):
    counts = read_counts(written(tmp_path, CLEAN))
    values = read_share_track(written(tmp_path, track), "gc", counts)
    assert values == pytest.approx([0.5, 0.3, float("nan")], nan_ok=True)


def test_a_table_of_another_build_is_refused(tmp_path):
    table = save(
        pd.DataFrame({"chrom": "chr1", "start": [249_100_000], "end": 249_200_000, "reads": 5}),
        tmp_path / "t",
    )
    assert read_counts(table, genome="hg19").genome.build.name == "hg19"
    with pytest.raises(DataError, match="past the end of chr1"):
        read_counts(table, genome="hg38")


def test_a_damaged_first_row_of_a_bed_is_not_taken_for_a_title(tmp_path):
    genome = read_counts(written(tmp_path, CLEAN)).genome
    with pytest.raises(DataError, match="#DIV/0!"):
        read_bed(written(tmp_path, "2\t#DIV/0!\t500\n2\t600\t700\n"), genome, "counts")


def test_negative_ratios_are_not_read_as_deletions(tmp_path):
    ratios = CLEAN.replace("reads", "ratio")
    assert read_ratios(written(tmp_path, ratios.replace("\t9\n", "\t-1\n"))).frame["weight"][1] == 0
    with pytest.raises(DataError, match="name it log2"):
        read_ratios(written(tmp_path, ratios.replace("\t9\n", "\t-0.3\n")))


def test_a_few_overlapping_exons_are_left_out(tmp_path, capsys):
    exons = [f"1\t{start}\t{start + 100}\t5\n" for start in (*range(0, 20_000, 1000), 3050)]
    assert list(read_counts(written(tmp_path, HEAD + "".join(exons))).frame["start"]) == [
        *range(0, 20_000, 1000)
    ]
    assert "1 rows that overlap" in capsys.readouterr().err


def test_numbers_are_written_as_python_spells_them():
    rng = np.random.default_rng(1)
    values = np.append(
        rng.normal(size=3000) * 10.0 ** rng.integers(-6, 10, 3000), [-0.0, 9.99996, 100, -1e-4]
    )
    frame = pd.DataFrame({"float": values, "text": "é", "whole": values.astype(np.int64)})
    spelled = [f"{value + 0.0:.4f}".rstrip("0").rstrip(".") for value in values.round(4)]
    rows = [f"{text}\té\t{int(value)}" for text, value in zip(spelled, values, strict=True)]
    assert str(format_rows(frame), "utf-8").splitlines() == rows


def test_cells_that_are_no_plain_number():
    frame = pd.DataFrame({"a": [np.nan, 1], "b": [np.inf, 0.5], "c": [2**62 + 1, 1], "d": [None, ""]})
    frame["e"] = pd.array([None, -3], "Int64")
    assert bytes(format_rows(frame)) == b"NA\tinf\t4611686018427387905\tNA\tNA\n1\t0.5\t1\t\t-3\n"
    assert not format_rows(frame[:0])
    with pytest.raises(ValueError, match="tab"):
        format_rows(frame.assign(d="one\ttwo"))
