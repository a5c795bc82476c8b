import gzip

import numpy as np
import pytest

from copystep.core.errors import DataError
from copystep.core.foreign import fasta
from copystep.count.settings import CompositionSettings
from copystep.count.stage import composition
from helpers import copystep

RNG = np.random.default_rng(2)
TARGETS = "chrA\t0\t7\nchrA\t7\t100\nchrA\t1234\t1300\nchrA\t1250\t9999\nchrA\t30001\t31000\nchrB\t99\t101\n"


@pytest.fixture
def reference(awkward, write):
    contigs = {name: RNG.choice(list("ACGTacgN"), size) for name, size in awkward.lengths.items()}
    lines = (
        f">{name.removeprefix('chr')}\n"
        + "".join("".join(bases[at : at + 61]) + "\n" for at in range(0, len(bases), 61))
        for name, bases in reversed(contigs.items())
    )
    return write("reference", "".join(lines))


@pytest.fixture
def composed(reference, tmp_path, monkeypatch):
    def run(**options):
        monkeypatch.setattr(fasta, "CHUNK_BYTES", 777)
        composition(CompositionSettings(reference=reference, output=tmp_path / "gc", **options))
        return tmp_path / "gc"

    return run


@pytest.mark.parametrize("layout", [None, "targets", "regions"])
def test_it_gives_the_bytes_that_the_reference_gives(awkward, reference, composed, counted, write, layout):
    options = {layout: write("rows.bed", TARGETS)} if layout else {}
    expected = counted(awkward.bam, reference=reference, **options)
    assert expected.counts["gc"].nunique() > 2
    assert counted(awkward.bam, composition=composed(**options), **options).content == expected.content


def test_other_bins_need_the_reference(awkward, reference, composed, counted):
    options = {"bin_size": 333, "composition": composed()}
    with pytest.raises(DataError, match="off its grid"):
        counted(awkward.bam, **options)
    expected = counted(awkward.bam, reference=reference, bin_size=333)
    assert counted(awkward.bam, reference=reference, **options).content == expected.content


def test_wrong_compositions(awkward, sample, reference, composed, counted, write):
    whole = composed().read_bytes()
    newer = gzip.compress(gzip.decompress(whole).replace(b'"format": 1', b'"format": 2'))
    for message, content in {
        "not a base composition": reference.read_bytes(),
        "cut off": whole[: len(whole) // 2],
        "end marker": whole[:-28],
        "format version is 2": newer,
    }.items():
        with pytest.raises(DataError, match=message):
            counted(awkward.bam, composition=write("wrong", content))
    with pytest.raises(DataError, match="shares no contig"):
        counted(sample.alignments, composition=composed())


def test_a_batch_gives_what_its_samples_give_alone(sample, tmp_path):
    common = ["--reference", sample.reference, "--no-plots", "--outdir"]
    copystep("run", sample.alignments, "--control", sample.alignments, *common, tmp_path)
    copystep("count", sample.alignments, *common[:2], "-o", tmp_path / "alone.gz")
    assert next(tmp_path.glob("*.counts.tsv.gz")).read_bytes() == (tmp_path / "alone.gz").read_bytes()
