import shutil

import pytest

from copystep.core.errors import DataError
from copystep.count.junctions import finder
from copystep.count.settings import CountSettings
from copystep.count.stage import count
from copystep.simulate.alignments import simulate_sample
from helpers import copystep, refusal


@pytest.fixture
def pieces(tmp_path):
    def run(alignments, total, **options):
        made = []
        for number in range(1, total + 1):
            piece = tmp_path / "piece"
            count(CountSettings(alignments=alignments, output=piece, piece=f"{number}/{total}", **options))
            made.append(piece.read_bytes())
        return made

    return run


@pytest.fixture
def indexed(samtools, tmp_path):
    def copy(bam, *options):
        samtools("index", *options, path := shutil.copy(bam, tmp_path / "indexed.bam"))
        return path

    return copy


@pytest.mark.parametrize("form", ["bai", "csi", "cram", "mixed cram", "sam", "no index"])
@pytest.mark.parametrize("options", [{}, {"rules": "wisecondorx", "bin_size": 500}], ids=["usual", "starts"])
def test_merged_pieces_are_one_pass(awkward, pieces, indexed, samtools, counted, write, form, options):
    path = {"cram": awkward.cram, "sam": awkward.sam}.get(form, awkward.bam)
    if form in ("bai", "csi"):
        path = indexed(path, "-" + form[0])
    if form == "mixed cram":
        layout = "cram,multi_seq_per_slice=1,seqs_per_slice=700"
        samtools("view", "-O", layout, "-T", awkward.reference, "-o", path := write("mixed", ""), awkward.bam)
    made = pieces(path, 4, **options)
    assert counted(write("joined", b"".join(made)), **options).content == counted(path, **options).content
    with_reads = sum(len(piece) > 2 * min(map(len, made)) for piece in made)
    assert with_reads == (2 if form in ("bai", "csi", "cram") else 1)


def test_junctions_are_thinned_alike(sample, pieces, indexed, counted, write, monkeypatch):
    monkeypatch.setattr(finder, "EVIDENCE_ROWS", 90)
    options = {"snps": sample.snps, "reference": sample.reference}
    whole = counted(sample.alignments, **options)
    made = pieces(indexed(sample.alignments), 3, snps=sample.snps, threads=2)
    assert len(whole.junctions) and len(whole.alleles)
    assert counted(write("joined", b"".join(made)), **options).content == whole.content


def test_an_index_of_another_file_changes_nothing(sample, pieces, indexed, counted, write, tmp_path, capsys):
    path = indexed(sample.alignments)
    shutil.copy(simulate_sample(tmp_path, seed=9).alignments, path)
    assert counted(write("joined", b"".join(pieces(path, 2)))).content == counted(path).content
    assert "piece 1 counts all of it" in capsys.readouterr().err


def test_pieces_must_be_all_there_and_alike(awkward, sample, pieces, indexed, counted, write):
    one, two = pieces(indexed(awkward.bam), 2)
    for message, parts in {
        "piece 2 is missing": [one],
        "piece 2 stands where piece 1": [two, one],
        "goes on after": [one, two, two],
        "cut off": [one, two[:-40]],
        "end marker": [one, two[:-28]],
        "piece 2 is of another file": [one, pieces(sample.alignments, 2)[1]],
        "other bins, sites or rules": pieces(awkward.bam, 2, min_mapq=30),
    }.items():
        with pytest.raises(DataError, match=message):
            counted(write("joined", b"".join(parts)))


def test_a_stale_mate_position_depends_on_no_earlier_contig(pieces, samtools, counted, write):
    reads = ["x 99 a 101 60 150M = 151 200", "x 147 a 151 60 150M = 101 -200"]
    reads += ["y 99 b 1021 60 20S80M = 1091 190", "y 147 b 1091 60 100M = 1001 -190"]
    text = "".join(
        f"{line}\n" for line in ["@SQ SN:a LN:5000", "@SQ SN:b LN:5000", *(f"{read} * *" for read in reads)]
    )
    samtools(
        "view", "--write-index", "-o", bam := write("s.bam", ""), write("s.sam", text.replace(" ", "\t"))
    )
    made = pieces(bam, 8)
    assert counted(write("joined", b"".join(made))).content == counted(bam).content


def test_one_sample_of_several_cannot_be_renamed_to_another(pieces, counted, write):
    text = "@SQ SN:c LN:900\n@RG ID:N SM:N\n@RG ID:T SM:T\nr 0 c 1 60 50M * 0 0 * * RG:Z:N\n"
    joined = write("joined", b"".join(pieces(write("two.sam", text.replace(" ", "\t")), 1, sample="N")))
    assert counted(joined).header["sample"] == "N"
    with pytest.raises(DataError, match="hold the reads of N"):
        counted(joined, sample="T")


def test_through_the_executable(awkward, indexed, tmp_path):
    path, made = indexed(awkward.bam), [tmp_path / "1.piece", tmp_path / "2.piece"]
    for piece in made:
        copystep("count", path, f"--piece={piece.stem}/2", "-o", piece)
    (tmp_path / "joined").write_bytes(b"".join(piece.read_bytes() for piece in made))
    for source in (path, tmp_path / "joined"):
        copystep("count", source, "-o", f"{source}.tsv")
    assert (tmp_path / "joined.tsv").read_bytes() == (tmp_path / "indexed.bam.tsv").read_bytes()
    assert "from 1/N to N/N" in refusal("count", path, "--piece=3/2", "-o", tmp_path / "x")
