import gzip
import io

import numpy as np
import pandas as pd
import pytest

from copystep.core.errors import DataError
from copystep.core.foreign import fasta
from copystep.core.genome.contigs import Genome
from copystep.core.genome.positions import on_genome
from copystep.core.io.bgzf import BgzfWriter
from copystep.core.tables.table import Table

RNG = np.random.default_rng(1)
SEQUENCES = {
    "2": "N" * 100 + "".join(RNG.choice(list("ACGTacgtNnR"), 2400)),
    "1": "".join(RNG.choice(list("ACGT"), 901)),
}
GENOME = Genome({"chr1": 901, "chr2": 2500, "decoy": 50})
BINS = [
    ("chr1", 0, 1),
    ("chr1", 60, 120),
    ("chr1", 120, 901),
    ("chr2", 0, 100),
    ("chr2", 1000, 2499),
    ("decoy", 0, 50),
]
TABLE = Table("counts", "s", GENOME, on_genome(pd.DataFrame(BINS, columns=["chrom", "start", "end"]), GENOME))


def text(width=60, end="\n"):
    lines = []
    for name, bases in SEQUENCES.items():
        lines += [f">{name} a >description", *(bases[at : at + width] for at in range(0, len(bases), width))]
    return (end.join(lines) + end).encode()


def bgzip(content):
    writer = BgzfWriter(io.BytesIO())
    writer.write(content)
    writer.finish()
    return writer.file.getvalue()


FORMS = {
    "plain": text(),
    "one line": text(10_000).rstrip(),
    "windows": b"\xef\xbb\xbf" + text(70, "\r\n"),
    "blank lines": text(61, "\n\n"),
    "gzip": gzip.compress(text()),
    "bgzip": bgzip(text()),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("index", ["none", "of the plain file"])
def test_every_form_reads_alike(write, samtools, monkeypatch, tmp_path, capsys, form, index):
    monkeypatch.setattr(fasta, "CHUNK_BYTES", 53)
    if index != "none":
        samtools("faidx", write("reference.dat", text()))
    path, before = write("reference.dat", FORMS[form]), set(tmp_path.iterdir())
    expected = []
    for contig, start, end in BINS[:-1]:
        bases = SEQUENCES[contig[3:]][start:end].upper()
        known = sum(map(bases.count, "ACGT"))
        expected.append([sum(map(bases.count, "GC")) / known if known else np.nan, 1 - known / len(bases)])
    np.testing.assert_allclose(np.transpose(fasta.base_composition(path, TABLE)), [*expected, [np.nan] * 2])
    assert "lacks 1 of the contigs, such as decoy" in capsys.readouterr().err
    sites = [("chr1", 900), ("chr1", 0), ("chr1", 0), *(("chr2", at) for at in range(59, 2500, 61))]
    letters = [SEQUENCES[contig[3:]][at].upper().replace("R", "N") for contig, at in sites]
    assert fasta.bases_at(path, GENOME, *zip(*sites, ("decoy", 3), strict=True)) == [*letters, "N"]
    assert set(tmp_path.iterdir()) == before


def test_an_index_spares_reading_the_file(write, samtools, monkeypatch):
    samtools("faidx", path := write("reference.fa", text()))
    monkeypatch.delattr(fasta, "stream_bases")
    assert fasta.bases_at(path, GENOME, ["chr1"], [777]) == [SEQUENCES["1"][777]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (text()[:-100], "1 is 80. bp here but 901"),
        (b">other\nACGT\n", "shares no contig"),
        (text() + text(), "holds 2 twice"),
        (b"chrom\tstart\n", "not a FASTA"),
        (b"", "not a FASTA"),
        (FORMS["gzip"][:-20], "damaged"),
        (FORMS["bgzip"][:-28], "end marker"),
    ],
    ids=range(7),
)
def test_wrong_reference(write, content, message):
    with pytest.raises(DataError, match=message):
        fasta.base_composition(write("reference", content), TABLE)
    with pytest.raises(DataError, match=message):
        fasta.bases_at(write("reference", content), GENOME, ["chr1"], [1])
