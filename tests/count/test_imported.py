"""Other tools' counts, as they wrote them."""

import io
import os
import pickle
import subprocess
import zipfile

import numpy as np
import pytest

from copystep.core.errors import DataError
from copystep.core.genome.builds import HG19
from helpers import program, real_data


@pytest.mark.parametrize("named", [False, True])
def test_mosdepth(sample, counted, write, tmp_path, named):
    bins = write("bins.bed", "".join(f"chr1\t{at}\t{at + 1000}\tbin{at}\n" for at in range(0, 900_000, 1000)))
    subprocess.run(
        [
            program("mosdepth"),
            "-nF",
            "3844",
            "-b",
            bins if named else "1000",
            tmp_path / "s",
            sample.alignments,
        ],
        check=True,
    )
    imported = counted(tmp_path / "s.regions.bed.gz", reference=sample.reference)
    own = counted(sample.alignments, bin_size=1000, reference=sample.reference).counts[: len(imported.counts)]
    assert len(own) == (900 if named else 1500) and imported.header["sample"] == "s"
    np.testing.assert_allclose(imported.counts.depth, own.depth, atol=0.15)
    assert imported.counts.gc.equals(own.gc)
    assert imported.junctions.empty and list(imported.junctions) == list(counted(sample.alignments).junctions)


def test_wig_and_plain_tables(counted, write):
    wig = write(
        "a", "fixedStep chrom=2 start=1 step=10 span=10\n7\nfixedStep chrom=1 start=1 step=10 span=10\n0\n5\n"
    )
    table = write("b", "\ufeffMy counts\r\nReads;Chr;Start;End\r\n5;1;1e1;20\r\n\r\n7;2;0;10\r\n0;1;0;10\r\n")
    for path in (wig, table):
        assert counted(path).counts.to_numpy().tolist() == [
            ["1", 0, 10, 0],
            ["1", 10, 20, 5],
            ["2", 0, 10, 7],
        ]
    assert counted(write("c", '"1","0","10","2.50",\n')).counts.depth.tolist() == [2.5]
    with pytest.raises(DataError, match="names the columns"):
        counted(write("c", "1\t0\t10\t5\n"))
    with pytest.raises(DataError, match="--targets needs reads"):
        counted(wig, targets=table)


def test_own_counts_can_be_widened_and_limited(sample, counted, write, tmp_path):
    counted(sample.alignments, bin_size=500, reference=sample.reference)
    fine = write("fine", (tmp_path / "out.counts").read_bytes())
    limits = {"regions": write("r.bed", "2\t5000\t95000\n"), "exclude": write("x.bed", "2\t20001\t20002\n")}
    wide = counted(fine, bin_size=5000, **limits)
    direct = counted(sample.alignments, bin_size=5000, reference=sample.reference, **limits)
    np.testing.assert_allclose(wide.counts.iloc[:, 1:], direct.counts.iloc[:, 1:], atol=1e-4)
    depths = [float(table.header.pop("whole.per_mb")) for table in (wide, direct)]
    assert depths[0] == pytest.approx(depths[1], rel=0.02)
    assert wide.header == direct.header
    with pytest.raises(DataError, match="do not nest"):
        counted(fine, bin_size=1250)


def test_real_wig(counted):
    path = real_data("ichor_mbc315/MBC_315.ctDNA.reads.wig")
    result = counted(path, genome="hg19")
    assert result.header["build"] == "hg19"
    assert result.counts.reads.sum() == sum(
        int(line) for line in path.read_text().split("\n") if line.isdigit()
    )


def npz(sample, protocol=4, rename=b"numpy._core"):
    size, stored = io.BytesIO(), io.BytesIO()
    np.save(size, 1e6)
    np.lib.format.write_array_header_1_0(stored, {"descr": "|O", "fortran_order": False, "shape": ()})
    stored.write(pickle.dumps(np.array(sample), protocol).replace(b"numpy._core", rename))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("binsize.npy", size.getvalue())
        archive.writestr("sample.npy", stored.getvalue())
    return file.getvalue()


def test_wisecondorx_samples(counted, write, tmp_path):
    rng, lengths = np.random.default_rng(1), [facts[0] for facts in HG19.chromosomes.values()]
    sample = {
        str(n + 1): rng.integers(300, size=size // 10**6 + 1, dtype="i4") for n, size in enumerate(lengths)
    }
    sample["24"] = None
    np.savez_compressed(tmp_path / "s.npz", binsize=1e6, sample=sample, quality={"mapped": 5})
    result = counted(tmp_path / "s.npz")
    assert list(result.counts.reads) == list(np.concatenate(list(sample.values())[:23]))
    assert result.counts.iloc[-1, :3].tolist() == ["X", 155_000_000, 155_270_560]
    assert [result.header[key] for key in ("build", "count.rules", "sample")] == ["hg19", "wisecondorx", "s"]
    assert counted(write("s.dat", npz(sample, 2, b"numpy.core"))).content == result.content


def test_a_pickle_cannot_run_code(counted, write, tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with pytest.raises(DataError, match="mkdir, which is not allowed"):
        counted(write("s.npz", npz({"1": Payload()})))
    assert not (tmp_path / "ran").exists()
    with pytest.raises(DataError, match="not lists of numbers"):
        counted(write("s.npz", npz({"1": np.array([None])})))


def test_npz_past_the_limit(counted, write, monkeypatch):
    monkeypatch.setattr("copystep.core.foreign.wisecondorx.MAX_MEMBER_BYTES", 1 << 20)
    with pytest.raises(DataError, match="over the limit of 1 MB"):
        counted(write("s.npz", npz({"1": np.zeros(300_000, "i4")})))
