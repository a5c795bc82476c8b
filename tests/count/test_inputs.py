"""Every ordinary form of alignments gives the same tables."""

import gzip
import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from copystep.core.errors import DataError, UsageError
from copystep.core.io.bgzf import BgzfWriter, block
from copystep.core.io.formats import is_alignments
from copystep.core.runtime.log import Progress
from copystep.simulate.alignments import simulate_sample
from helpers import BIN, copystep, header, rows


def test_formats_agree_whatever_their_name(awkward, counted, write, samtools, tmp_path):
    expected = counted(awkward.bam, sample="s").content
    reference = write("reference.fa", awkward.reference.read_bytes())
    samtools(
        "view",
        "-O",
        "cram,multi_seq_per_slice=1",
        "-T",
        reference,
        "-o",
        tmp_path / "mixed",
        awkward.bam,
    )
    samtools("view", "-u", "-o", tmp_path / "stored", awkward.bam)
    forms = [path.read_bytes() for path in (awkward.sam, awkward.cram, tmp_path / "stored")]
    forms += [gzip.compress(forms[0]), forms[0].replace(b"\n", b"\r\n")]
    for content in forms:
        assert is_alignments(write("input.dat", content))
        assert counted(tmp_path / "input.dat", sample="s").content == expected
    reference.unlink()  # htslib would load it for a slice with several contigs
    assert counted(tmp_path / "mixed", sample="s", threads=2).content == expected
    assert not is_alignments(write("table.bam", "chrom\tstart\tend\treads\n"))


def test_records_may_straddle_blocks_and_batches(sample, counted, tmp_path):
    content = gzip.decompress(sample.alignments.read_bytes())
    with (tmp_path / "cut.bam").open("wb") as file:
        writer = BgzfWriter(file)
        writer.write_blocks(block(content[:3]))
        writer.write_blocks(block(b""))
        writer.write(content[3:])
        writer.finish()
    expected = counted(sample.alignments, snps=sample.snps).content
    for threads in (1, 2, 5):
        assert counted(tmp_path / "cut.bam", snps=sample.snps, threads=threads).content == expected


@pytest.mark.parametrize("form", ["bam", "cram"])
def test_pipe(awkward, counted, tmp_path, form):
    command = [BIN / "copystep-count", "-", "-o", tmp_path / "piped.tsv.gz", "--sample=s", "--threads=2"]
    result = subprocess.run(command, input=getattr(awkward, form).read_bytes(), capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
    assert rows(tmp_path / "piped.tsv.gz").equals(counted(awkward.bam).counts)


def test_executable_writes_all_three_tables(sample, tmp_path):
    paths = {kind: tmp_path / kind for kind in ("output", "junctions", "alleles")}
    copystep("count", sample.alignments, reference=sample.reference, snps=sample.snps, **paths)
    assert [header(path)["kind"] for path in paths.values()] == ["counts", "junctions", "alleles"]
    assert " ".join(rows(paths["output"])) == "chrom start end reads depth mapq gc n_fraction ambiguous"
    notes = header(paths["output"])
    assert (notes["sample"], notes["count.min_mapq"], notes["count.rules"]) == ("demo", "1", "standard")
    assert abs(int(notes["count.fragment_length"]) - 400) <= 2


def test_an_index_changes_nothing(awkward, sample, counted, write):
    path = write("reads.bam", awkward.bam.read_bytes())
    write("reads.bam.bai", sample.alignments.with_suffix(".bam.bai").read_bytes())
    assert counted(path).content == counted(awkward.bam).content


def test_bases_of_a_cram_need_its_reference(awkward, counted, write, tmp_path):
    fasta = awkward.reference.read_bytes()
    expected = counted(awkward.bam, min_base_quality=13, reference=awkward.reference).content
    for content in (fasta, gzip.compress(fasta)):
        assert counted(awkward.cram, min_base_quality=13, reference=write("ref", content)).content == expected
    assert not list(tmp_path.glob("ref.*"))
    for reference, message in (
        (None, "give the --reference"),
        (write("changed", fasta.replace(b"ACGT", b"AGGT")), "--reference is not its own"),
        (write("short", fasta[: fasta.index(b">chrB")]), "lacks chrB"),
    ):
        with pytest.raises(DataError, match=message):
            counted(awkward.cram, min_base_quality=13, reference=reference)


def single_reads(contig, starts, tags=""):
    return "".join(f"r\t0\t{contig}\t{start + 1}\t60\t50M\t*\t0\t0\t*\t*{tags}\n" for start in sorted(starts))


@pytest.mark.parametrize(
    "layout", ["cram", "cram,multi_seq_per_slice=1", "cram,embed_ref=1", "cram,version=2.1"]
)
def test_fragment_lengths_that_a_cram_leaves_out_are_rebuilt(sample, counted, samtools, tmp_path, layout):
    reference = shutil.copy(sample.reference, tmp_path / "reference.fa")
    samtools("view", "-O", layout, "-T", reference, "-o", tmp_path / "reads", sample.alignments)
    reference.unlink()
    assert counted(tmp_path / "reads").content == counted(sample.alignments).content


def test_a_cram_needs_no_tags_but_its_read_groups(sample, samtools, tmp_path):
    other = simulate_sample(tmp_path, sample="other", seed=5)
    samtools(
        "merge",
        "--reference",
        sample.reference,
        cram := tmp_path / "two.cram",
        sample.alignments,
        other.alignments,
    )
    for source in (cram, other.alignments):
        copystep("count", source, sample="other", output=f"{source}.tsv")
    assert (tmp_path / "two.cram.tsv").read_text() == Path(f"{other.alignments}.tsv").read_text()


def test_several_samples_need_a_choice(counted, write):
    groups = "@SQ\tSN:c\tLN:1000\n@RG\tID:a\tSM:one\n@RG\tID:ab\tSM:two\n@RG\tSM:one\tID:c\n"
    reads = [
        single_reads("c", [n] * 2**n, f"\tXB:B:s,1,2\tRG:Z:{group}")
        for n, group in enumerate(["a", "ab", "c"])
    ]
    path = write("mixed.sam", groups + "".join(reads) + single_reads("c", [9]))
    assert [counted(path, sample=name).counts.reads.sum() for name in ("one", "two")] == [5, 2]
    for name in (None, "three"):
        with pytest.raises(DataError, match=r"2 samples \('one', 'two'\); choose one with --sample"):
            counted(path, sample=name)


def test_huge_contig_and_many_scaffolds(counted, write):
    lengths = {"huge": 2**31 - 1} | {f"s{number}": 300 for number in range(50_000)}
    text = "".join(f"@SQ\tSN:{name}\tLN:{size}\n" for name, size in lengths.items())
    text += single_reads("huge", [2_147_000_000]) + single_reads("s49999", [280, 299])
    bins = counted(write("many.sam", text), bin_size=1_000_000).counts
    assert len(bins) == 2148 + 50_000
    assert bins.query("reads > 0").iloc[:, :5].to_numpy().tolist() == [
        ["huge", 2_147_000_000, 2**31 - 1, 1, 0.0001],
        ["s49999", 0, 300, 2, 0.07],
    ]
    with pytest.raises(DataError, match="over the limit of 40,000,000"):
        counted(write("many.sam", text), bin_size=10)


@pytest.mark.parametrize(
    ("per_kb", "covered", "size"),
    [(80, 1, 100), (15, 1, 500), (7, 1, 1000), (4, 1, 10_000), (0.4, 1, 100_000), (80, 0.01, 100)],
)
def test_bin_size_follows_the_depth_of_the_covered_part(counted, write, per_kb, covered, size):
    rng, length = np.random.default_rng(1), 1_000_000
    starts = rng.integers(0, length * covered, int(per_kb * covered * 1000))
    strays, pile_up = rng.integers(0, length, 30), [5000] * (len(starts) // 20)
    path = write(
        "reads.sam", f"@SQ\tSN:c\tLN:{length + 77}\n" + single_reads("c", [*starts, *strays, *pile_up])
    )
    chosen = counted(path)
    assert chosen.header["count.bin_size"] == str(size)
    assert chosen.content == counted(path, bin_size=size).content


def test_exclusion_removes_whole_bins_and_their_junctions(sample, counted, write):
    everything = counted(sample.alignments, bin_size=1000)
    rest = counted(sample.alignments, bin_size=1000, exclude=write("x.bed", "1\t150000\t151001\n"))
    gone = everything.counts.eval("chrom == 'chr1' and 150000 <= start <= 151000")
    assert rest.counts.equals(everything.counts[~gone].reset_index(drop=True))
    assert rest.junctions.equals(everything.junctions[1:].reset_index(drop=True))
    with pytest.raises(DataError, match="no bin is left"):
        counted(
            sample.alignments,
            regions=write("r.bed", "1\t150000\t151000\n"),
            exclude=write("x.bed", "1\t0\t900000\n"),
        )


def test_regions_give_the_rows_of_the_whole(sample, counted, write):
    whole = counted(sample.alignments, bin_size=1000, snps=sample.snps)
    part = counted(
        sample.alignments, bin_size=1000, snps=sample.snps, regions=write("r.bed", "chr2\t0\t200000\n")
    )
    for kind in ("counts", "junctions", "alleles"):
        expected = getattr(whole, kind).query("chrom == 'chr2' and start < 200000")
        assert len(expected) and getattr(part, kind).to_numpy().tolist() == expected.to_numpy().tolist()


def test_bins_are_cut_at_split_reads(sample, counted, write, tmp_path):
    first = counted(sample.alignments, bin_size=1000)
    junctions = write("junctions", (tmp_path / "out.junctions").read_bytes())
    bins = counted(sample.alignments, breakpoints=junctions).counts
    for event in sample.events:
        starts = set(bins.start[bins.chrom == event.contig])
        assert not event.junction or {event.start, event.start + 1000, event.end} <= starts
    assert (bins.end - bins.start).between(1000, 1999).all()
    assert ((bins.end - bins.start).sum(), bins.reads.sum()) == (1_500_000, first.counts.reads.sum())
    with pytest.raises(UsageError, match="give one of them"):
        counted(sample.alignments, breakpoints=junctions, targets=junctions)


def test_progress_shows_on_a_terminal_only(monkeypatch, capsys):
    monkeypatch.setattr("copystep.core.runtime.log.SECONDS_BETWEEN_UPDATES", 0)
    with Progress("reading", 4) as progress:
        progress.advance()
    assert capsys.readouterr().err == ""
    screen, terminal = pty.openpty()
    with (
        os.fdopen(terminal, "w") as file,
        os.fdopen(screen, "rb", 0) as shown,
        monkeypatch.context() as patch,
    ):
        patch.setattr(sys, "stderr", file)
        with Progress("reading", 4) as progress:
            progress.advance()
        assert b"reading: 25%" in shown.read(100)
