import gzip
import re

import pytest

from copystep.core.errors import DataError
from copystep.simulate.alignments import simulate_sample
from copystep.simulate.genomes import Event

COLUMNS = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"


def test_depths_equal_those_of_samtools(sample, counted, samtools, write):
    sites = [line.split("\t") for line in sample.snps.read_text().splitlines() if line[0] != "#"]
    bases = {(contig, int(position)): (ref, alt) for contig, position, _, ref, alt, *_ in sites}
    bed = write("sites.bed", "".join(f"{contig}\t{position - 1}\t{position}\n" for contig, position in bases))
    expected = []
    for line in samtools("mpileup", "-AB", "--ff", 0xF04, "-l", bed, sample.alignments).splitlines():
        contig, position, _, _, pile, _ = line.split("\t")
        pile = re.sub(r"\^.", "", pile).upper()
        expected.append(
            [contig, int(position) - 1, int(position), *map(pile.count, bases[contig, int(position)])]
        )
    assert len(expected) > 2900
    assert counted(sample.alignments, snps=sample.snps).alleles.to_numpy().tolist() == expected


def test_which_bases_and_sites_count(counted, write):
    reads = [
        ("pair", 99, 1, 60, "6M", "=\t3\t8", "AAGAAA", "IIIIII"),
        ("gapped", 0, 1, 60, "2S1M2I1M2D3M", "*\t0\t0", "TTATTAACA", "IIIIIIIII"),
        ("poor_base", 0, 2, 60, "5M", "*\t0\t0", "AGAA=", "I#III"),
        ("poor_read", 0, 2, 19, "5M", "*\t0\t0", "AGAAC", "IIIII"),
        ("pair", 147, 3, 60, "6M", "=\t1\t-8", "GAAAAT", "IIIIII"),
    ]
    sam = "@SQ\tSN:chr1\tLN:100\n" + "".join(
        "{}\t{}\tchr1\t{}\t{}\t{}\t{}\t{}\t{}\n".format(*row) for row in reads
    )
    sites = [(8, "a", "t", "."), (3, "A", "G", "PASS"), (6, "A", "C,G", "."), (6, "A", "T", ".")]
    sites += [(2, "A", "C", "LowQual"), (4, "AA", "A", "."), (5, "A", ".", "."), (50, "A", "C", ".")]
    vcf = COLUMNS + "".join("1\t{}\t.\t{}\t{}\t.\t{}\t.\n".format(*site) for site in sites)
    for content in (vcf, gzip.compress(vcf.replace("\n", "\r\n").encode())):
        alleles = counted(write("reads.sam", sam), snps=write("sites", content)).alleles
        assert alleles.iloc[:, 2:].to_numpy().tolist() == [[3, 0, 1], [6, 2, 1], [8, 0, 1]]


def test_cram_gives_the_same_alleles(sample, counted, samtools, tmp_path):
    samtools("view", "-T", sample.reference, "-o", tmp_path / "reads.cram", sample.alignments)
    options = {"snps": sample.snps, "reference": sample.reference}
    assert (
        counted(tmp_path / "reads.cram", **options).content == counted(sample.alignments, **options).content
    )


def test_sites_of_another_build(sample, counted, write):
    text = sample.snps.read_text()
    with pytest.raises(DataError, match="chr2 is 600,001 bp here"):
        counted(sample.alignments, snps=write("a.vcf", text.replace("length=600000", "length=600001")))
    with pytest.raises(DataError, match="neither of its alleles"):
        counted(sample.alignments, snps=write("b.vcf", text.replace("001\t.", "009\t.")))


def test_simulated_loss_of_heterozygosity(counted, tmp_path):
    options = {"contigs": {"c": 100_000}, "snp_spacing": 300, "depth": 40}
    tumor = simulate_sample(
        tmp_path, events=[Event("c", 0, 50_000, 2, minor=0)], purity=0.6, sample="t", **options
    )
    normal = simulate_sample(tmp_path, events=[], seed=2, sample="n", **options)
    one, other = (
        counted(case.alignments, snps=case.snps).alleles.set_index("start") for case in (tumor, normal)
    )
    share = (one.alt_reads / (one.alt_reads + one.ref_reads))[(other.alt_reads > 0) & (other.ref_reads > 0)]
    assert abs(share.loc[:50_000] - 0.5).mean() == pytest.approx(0.3, abs=0.03)
    assert abs(share.loc[50_000:] - 0.5).mean() < 0.09
