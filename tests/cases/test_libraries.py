"""Libraries that are not short reads over a whole genome."""

from pathlib import Path

import numpy as np
import pandas as pd
import pysam
import pytest

from cases.kit import (
    AS_TUMOR,
    MB,
    Change,
    answer,
    copies,
    copystep,
    exons,
    long_reads,
    paired_reads,
    panel,
    random,
    run,
    sam_line,
    single_reads,
    targets,
    write_bam,
    write_rows,
    write_sites,
)
from helpers import header, rows


def library(result):
    return result.summary["settings"]["count.library"]


def counted(alignments, *options, name=None):
    name = name or f"{alignments}.tsv"
    result = copystep("count", alignments, *options, "-o", name)
    assert result.status == 0, result
    return name


def as_cram(bam):
    pysam.view("-O", "cram,no_ref=1", "-o", cram := bam.replace(".bam", ".cram"), bam, catch_stdout=False)
    return cram


def in_every_way(bam, *options):
    """The counts of one pass, which threads, pieces and a CRAM must all repeat."""
    pysam.index(bam)
    options = ("--sample=s", *options)
    pieces = [counted(bam, *options, f"--piece={k}/2", name=f"{k}.piece") for k in (1, 2)]
    Path("joined").write_bytes(b"".join(Path(piece).read_bytes() for piece in pieces))
    others = [counted("joined", *options), counted(as_cram(bam), *options, "--threads=2")]
    own = counted(bam, *options)
    assert {Path(name).read_text() for name in others} == {Path(own).read_text()}
    return own


# Amplicons


def test_amplicons_marked_as_duplicates():
    """The loss of eight amplicons is found."""
    bins = targets([("ctgA", 100_000 + 200_000 * gene, 12) for gene in range(10)])
    yields = random("yields").lognormal(np.log(120), 0.3, len(bins))
    loss = [exons(bins, "ctgA", 39, 46, 1)]

    def amplified(name, changes):
        rng, lines = random(name), []
        for start, pairs in zip(bins["start"], rng.poisson(yields * copies(bins, changes) / 2), strict=True):
            trimmed = np.arange(min(pairs, 1 + rng.poisson(3)))  # only these escape the marking
            lines += paired_reads("ctgA", start + trimmed, 200 - trimmed)
            lines += paired_reads("ctgA", [start] * (pairs - len(trimmed)), 200, duplicate=True)
        return write_bam(name, {"ctgA": 3 * MB}, lines)

    kit = write_rows("kit.bed", bins.to_numpy())
    result = run(amplified("a.bam", loss), "--control", amplified("b.bam", []), "--targets", kit)
    assert result.shows(loss) and library(result) == "short,amplicon", result


@pytest.mark.parametrize("are_amplicons", [True, False])
def test_duplicates_count_only_in_amplicons(are_amplicons):
    """Single reads, over nine in ten of them marked. In the capture library they start anywhere."""
    bins, rng, lines = targets([("a", 5000, 10), ("b", 7000, 10)]), random("single"), []
    for chrom, start, _ in bins.to_numpy():
        for at in [start] if are_amplicons else rng.integers(start - 50, start + 100, 30):
            for copy in range(rng.poisson(300 if are_amplicons else 12)):
                lines.append(
                    sam_line(f"r{len(lines)}", 1024 * (copy > 0), chrom, at, "100M", bases="A" * 100)
                )
    bam = write_bam("a.bam", {"a": MB, "b": MB}, lines)
    options = ("--targets", write_rows("kit.bed", bins.to_numpy()))
    flags = 0x4 if are_amplicons else 0x404
    assert rows(in_every_way(bam, *options))["reads"].sum() == int(pysam.view("-c", f"-F{flags}", bam))

    counted(
        bam, *options, "--snps", write_sites("sites.vcf", [("b", 7051, "A", "C")]), "--alleles=alleles.tsv"
    )
    assert rows("alleles.tsv")["ref_reads"].item() == int(pysam.view("-c", f"-F{flags}", bam, "b:7051-7051"))


# Capture


def capture_reads(name, lengths, genes, fragments, off_target, changes=()):
    design, rng, lines = random("capture"), random(name), []
    for chrom, length in lengths.items():
        starts = design.integers(100_000, length - 200_000, (genes, 1))
        baits = (starts + design.exponential(4000, (genes, 10)).cumsum(1)).ravel()
        caught = np.repeat(baits, rng.poisson(design.lognormal(np.log(fragments), 0.4, len(baits))))
        stray = rng.integers(0, length - 400, int(len(caught) * off_target))
        reads = pd.DataFrame({"chrom": chrom, "start": np.r_[rng.normal(caught - 50, 80).astype(int), stray]})
        kept = reads["start"][rng.random(len(reads)) < copies(reads, changes) / 2].to_numpy()
        lines += paired_reads(chrom, kept, rng.integers(180, 320, len(kept)))
    return write_bam(name, lengths, lines)


@pytest.mark.parametrize(
    ("genes", "fragments", "off_target", "options"),
    [(60, 60, 1 / 3, ()), (4, 300, 1.5, ("--bin-size=5000",)), (30, 40, 6, ())],
)
def test_capture_library_without_targets(genes, fragments, off_target, options):
    lengths = {"ctgA": 10 * MB, "ctgB": 10 * MB}
    result = run(capture_reads("a.bam", lengths, genes, fragments, off_target), *options)
    assert result.declined("--targets") and "--targets" in result.message, result


def test_capture_library_with_a_control_and_no_targets():
    lengths, loss = {"a": 5 * MB, "b": 5 * MB}, [Change("b", MB, 3 * MB, 1)]
    case = counted(capture_reads("a.bam", lengths, 40, 50, 0.3, loss))
    result = run(case, "--control", capture_reads("b.bam", lengths, 40, 50, 0.3))
    assert result.shows(loss), result
    result = run(case, "--control", write_bam("c.bam", lengths, single_reads(lengths, 200)))
    assert result.declined("--targets") and "--targets" in result.message, result


def test_a_genome_with_an_amplification_is_no_capture_library():
    """Half of the reads are in 50 kb."""
    lengths = {"ctgA": 2 * MB}
    extra = random("amplified").integers(MB, MB + 50_000, 10_000)
    lines = single_reads(lengths, 200) + [sam_line(f"x{at}", 0, "ctgA", at, "100M") for at in extra]
    result = answer(write_bam("a.bam", lengths, lines))
    assert library(result) == "short" and result.over("ctgA", MB, MB + 50_000)["copy_number"].max() > 60


# Targets


def reads_around(name, lengths, bins, changes, fragments):
    rng, lines = random(name), []
    for chrom, own in bins.groupby("chrom"):
        middles = (own["start"] + own["end"]).to_numpy() // 2
        middles = np.repeat(middles, rng.poisson(fragments * copies(own, changes) / 2))
        sizes = rng.integers(150, 260, len(middles))
        lines += paired_reads(chrom, rng.normal(middles, 55).astype(int) - sizes // 2, sizes)
    return write_bam(name, lengths, lines)


def test_targets_of_one_base():
    """1 copy over the 20 SNP targets of the first 14 Mb of ctgC, each covered about 100 times."""
    lengths = {f"ctg{letter}": 30 * MB for letter in "ABCD"}
    snps = [(start, start + 1) for start in range(500_000, 30 * MB, 700_000)]
    gene = [(start, start + 150) for start in range(15_100_000, 15_140_000, 2000)]
    kit = [(chrom, *target) for chrom in lengths for target in sorted(snps + gene)]
    bins, loss = pd.DataFrame(kit, columns=["chrom", "start", "end"]), [Change("ctgC", 0, 14 * MB, 1)]
    case, control = (
        reads_around(*own, 150) for own in (("a.bam", lengths, bins, loss), ("b.bam", lengths, bins, []))
    )
    result = answer(case, "--control", control, "--targets", write_rows("kit.bed", kit))
    assert result.shows(loss), result


def test_narrow_targets_share_no_fragment_and_keep_their_own_depth():
    kit = [("a", 30, 31), ("a", 1000, 1001), ("a", 1041, 1046), ("a", 1100, 1300), ("a", 2990, 3000)]
    starts = random("narrow").integers(0, 2900, 2000)
    bam = write_bam("a.bam", {"a": 3000}, [sam_line(f"r{at}", 0, "a", at, "100M") for at in starts])
    table = rows(counted(bam, "--targets", write_rows("kit.bed", kit)))
    catchments = [(0, 131), (900, 1021), (1021, 1073), (1100, 1300), (2890, 3000)]
    assert list(table["reads"]) == [np.isin(starts + 50, range(*ends)).sum() for ends in catchments]
    assert table["depth"][1] == np.isin(starts, range(901, 1001)).sum()


def test_narrow_targets_of_an_older_control_are_left_out():
    """It has almost no fragments on them, which is no gain in the sample."""
    bins = targets([("a", 5000, 60)])
    bins.loc[20:24, "end"] = bins["start"] + 20
    options = ("--targets", write_rows("kit.bed", bins.to_numpy()))
    case, control = (reads_around(name, {"a": MB}, bins, [], 600) for name in ("a.bam", "b.bam"))
    older = counted(
        control, "--regions", options[1], "--bin-size=1000"
    )  # each row counts only its own midpoints
    result = answer(case, "--control", older, *options)
    assert result.shows([]) and "5 narrow targets are left out" in result.message, result


@pytest.mark.parametrize(("step", "baits", "lost"), [(60, 60, range(30, 42)), (120, 4, range(4))])
def test_tiled_targets(step, baits, lost):
    """Baits of 120 bp, which overlap along whole genes or abut along exons. Some of one run are lost."""
    starts = np.add.outer(np.arange(1, 1200 // baits) * 20_000, step * np.arange(baits))
    bins = pd.DataFrame({"chrom": "a", "start": starts.ravel(), "end": starts.ravel() + 120})
    loss = [Change("a", starts[7, lost[0]], starts[7, lost[-1]] + step, 1)]
    case, control = (
        reads_around(name, {"a": 7 * MB}, bins, own, 200) for name, own in (("a.bam", loss), ("b.bam", []))
    )
    result = answer(case, "--control", control, "--targets", write_rows("kit.bed", bins.to_numpy()))
    assert result.shows(loss), result


# Bisulfite


@pytest.mark.parametrize("tags", [("XG:Z:CT", "XG:Z:GA"), ("YD:A:f", "YD:A:r")])
def test_bisulfite_reads(tags):
    """A healthy person gets no calls and no purity, and each allele is counted as what it was."""
    lengths, rng = {"ctgA": 10 * MB, "ctgB": 10 * MB}, random("bisulfite")
    pairs = ["CT", "TC", "GA", "AG"] * 4 + ["AC", "CA", "GT", "TG", "AT", "TA", "CG", "GC"]
    sites = [(chrom, at, *rng.choice(pairs)) for chrom in lengths for at in range(10_000, 10 * MB, 20_000)]
    lines, truth = [f"{line.rstrip()}\t{rng.choice(tags)}\n" for line in single_reads(lengths, 400)], []
    for chrom, at, ref, alt in sites:
        share, bases = rng.choice([0, 0.5, 1], p=[0.5, 0.35, 0.15]), ""
        for i in range(rng.poisson(40)):
            base, strand = alt if rng.random() < share else ref, rng.integers(2)
            conversion = ("CT", "GA")[strand]
            read = f"{'A' * 10}{base}{'T' * 10}".replace(*conversion)
            lines.append(
                sam_line(f"{at}.{i}", 16 * strand, chrom, at - 11, "21M", bases=read, tag=tags[strand])
            )
            bases += base * ({ref, alt} != set(conversion))
        truth.append([bases.count(ref), bases.count(alt)])
    bam = write_bam("a.bam", lengths, lines)
    result = answer(bam, *AS_TUMOR, "--snps", write_sites("sites.vcf", sites), "--bin-size", 100_000)
    assert result.shows([]) and result.summary["purity"] is None, result
    assert rows(result.file("alleles.tsv.gz"))[["ref_reads", "alt_reads"]].to_numpy().tolist() == truth
    assert header(counted(as_cram(bam), "--bin-size=100000"))["count.library"] == "short,bisulfite"

    plain = write_bam("b.bam", lengths, single_reads(lengths, 400))
    assert run(bam, "--control", plain).refused("bisulfite")


# Long reads


def test_long_reads():
    """Each deletion of 5 to 100 kb is found with its copy number, 0 on ctgA and 1 on ctgB."""
    lengths, sizes = {"ctgA": 9 * MB, "ctgB": 9 * MB}, [5000, 8000, 10_000, 15_000, 20_000, 50_000, 100_000]
    losses = [
        Change(chrom, place * MB + 137, place * MB + 137 + size, left)
        for left, chrom in enumerate(lengths)
        for place, size in enumerate(sizes, 1)
    ]
    result = answer(write_bam("a.bam", lengths, long_reads(lengths, 15_000, losses)))
    assert result.shows(losses) and library(result) == "long", result


def noisy_long_reads(name, lengths, changes=(), depth=40, foreign=()):
    """Reads of very uneven length, with blurred junctions. `foreign` insertions are no copies."""
    rng, lines = random(name), []
    for chrom, length in lengths.items():
        for haplotype in (0, 1):
            own = [c for c in changes if c.chrom == chrom and abs(c.copies - 2) > haplotype]
            jumps = [
                (c.start, c.end - c.start, "D") if c.copies < 2 else (c.end, c.start - c.end, "I")
                for c in own
            ]
            jumps = sorted(jumps + [(c.end, c.start - c.end, "foreign") for c in foreign if c.chrom == chrom])
            left = length - sum(jump for _, jump, _ in jumps)
            starts = rng.integers(-100_000, left, (left + 100_000) * depth // 2 // 9000)
            ends = starts + rng.lognormal(np.log(9000) - 0.32, 0.8, len(starts)).astype(int)
            for start, end in zip(starts.clip(0), ends.clip(max=left), strict=True):
                if end - start > 200:
                    lines += aligned_read(f"r{len(lines)}", chrom, start, end - start, jumps, rng)
    return write_bam(name, lengths, lines)


def aligned_read(name, chrom, start, size, jumps, rng):
    """As minimap2 does it: a gap if the read has room on both sides, and else two pieces."""
    for place, jump, kind in jumps:
        if start >= place:
            start += jump
        elif start + size > place:
            blur = int(rng.normal(0, 25))
            before, after = place - start + blur, start + size - place - blur
            if min(before, after) < 150 or (kind == "foreign" and after < 150 - jump):
                return [
                    sam_line(
                        name, 0, chrom, start + (before + jump) * (after > before), f"{max(before, after)}M"
                    )
                ] * (kind != "foreign")
            if kind == "D" and jump < min(before, after):
                broken = f"{jump // 2}D40M{jump - jump // 2}D{after - 40}M"
                return [
                    sam_line(name, 0, chrom, start, f"{before}M{rng.choice([broken, f'{jump}D{after}M'])}")
                ]
            if kind != "D" and (kind == "foreign" or min(before, after) > 150 - jump):
                shift = 0 if kind == "foreign" else int(jump * min(rng.uniform(0, 1.5), 1))
                return [sam_line(name, 0, chrom, start, f"{before + shift}M{-jump}I{after + jump - shift}M")]
            first, second = (start, f"{before}M{after}S"), (start + before + jump, f"{before}H{after}M")
            return [
                sam_line(name, flag, chrom, *one, tag=f"SA:Z:{chrom},{other[0] + 1},+,{other[1]},60,0;")
                for flag, one, other in ((0, first, second), (2048, second, first))
            ]
    return [sam_line(name, 0, chrom, start, f"{size}M")]


LENGTHS = {"a": 3 * MB, "b": 3 * MB}
PLANTED = [
    Change(chrom, start, start + size, number)
    for chrom, numbers in (("a", (1, 0)), ("b", (3, 3)))
    for index, size in enumerate([700, 2000, 6000, 40_000])
    for start, number in zip(np.array([200_311, 500_077]) + 600_000 * index, numbers, strict=True)
]


def test_noisy_long_reads():
    """Losses and tandem duplications from 700 bp up, with their ends. Other insertions are no gain."""
    bam = noisy_long_reads("a.bam", LENGTHS, PLANTED, foreign=[Change("b", 2_700_000, 2_702_000, 4)])
    result = answer(as_cram(bam))
    assert result.shows(PLANTED) and len(result.calls) == len(PLANTED), result
    assert (abs(result.calls[["start", "end"]].to_numpy() - [change[1:3] for change in PLANTED]) < 100).all()
    in_every_way(bam)


def test_long_reads_against_a_control_or_a_panel():
    """What the control has too is no change."""
    own, shared = PLANTED[6::8], PLANTED[:6] + PLANTED[8:14]
    case = noisy_long_reads("a.bam", LENGTHS, sorted(own + shared))
    result = answer(case, "--control", noisy_long_reads("b.bam", LENGTHS, shared))
    assert result.shows(own), result
    assert run(case, "--control", as_cram(case)).declined("own reads")

    controls = [counted(noisy_long_reads(f"c{i}.bam", LENGTHS, depth=20)) for i in range(5)]
    result = answer(case, *panel(controls))
    assert result.shows(own + shared), result
    assert run(write_bam("d.bam", LENGTHS, single_reads(LENGTHS, 200)), "--panel=lab.panel").refused(
        "long reads"
    )


def test_the_noise_of_long_reads_is_as_stated():
    bam = noisy_long_reads("a.bam", {"a": 20 * MB}, depth=10)
    result = answer(bam)
    assert result.calls.empty, result
    ratio = rows(result.file("ratios.tsv.gz"))["ratio"].to_numpy()
    for length, bins in (("1000", 2), ("10000", 20), ("100000", 200)):
        measured = ratio.reshape(-1, bins).mean(axis=1).std()
        assert 0.75 < measured / result.summary["noise"]["sd_by_length"][length] < 1.1


def test_shallow_long_reads_count_once_each():
    lengths, loss = {"a": 100 * MB, "b": 100 * MB}, [Change("b", 20 * MB, 60 * MB, 1)]
    bam = noisy_long_reads("a.bam", lengths, loss, depth=1)
    result = answer(bam)
    assert result.shows(loss) and result.summary["fragments"] == int(pysam.view("-c", "-F2048", bam)), result
