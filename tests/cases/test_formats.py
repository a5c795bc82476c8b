"""Other programs' files are read rightly, or refused by name."""

import gzip
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pysam.bcftools
import pytest

from cases.kit import (
    HG19,
    HG38,
    MB,
    Change,
    answer,
    copystep,
    counts,
    genome,
    human,
    panel,
    read_table,
    real,
    run,
    sam_header,
    sam_line,
    save,
    single_reads,
    write_bam,
    write_rows,
)
from copystep.normalize.settings import NormalizeSettings
from copystep.segment.settings import SegmentSettings
from copystep.segment.stage import segment
from helpers import BIN

SMALL = {"ctgA": 200_000}
TARGETS = [("ctgA", 1000, 1120), ("ctgA", 4999, 5000), ("ctgA", 9000, 9120)]
LOSS = Change("chr5", 10 * MB, 30 * MB, 1)
PLACE = ["chrom", "start", "end"]


def small_bam():
    """Even reads, and ten more that have G at position 5,000."""
    with_base = [sam_line(f"site.{i}", 0, "ctgA", 4990 - i, "30M", bases="G" * 30) for i in range(10)]
    return write_bam("a.bam", SMALL, single_reads(SMALL, 20) + with_base)


def counted(*arguments, output="-o"):
    outputs = {"-o": "counts.tsv"} | {output: "wanted.tsv"}
    result = copystep("count", *arguments, *(word for pair in outputs.items() for word in pair))
    assert result.status == 0, result
    return read_table("wanted.tsv")


def shows_exactly(result, change):
    return result.shows([change]) and list(result.calls[["start", "end"]].iloc[0]) == list(change[1:3])


def test_recipe_given_to_a_settings_class():
    table = counts("a.tsv", bins=genome(width=MB))
    ratios = save(table[PLACE].assign(ratio=table["reads"] / 1000), "a.tsv")
    segment(SegmentSettings(ratios=ratios, output="b.tsv", recipe="slm"))
    assert "##segment.method=slm\n" in Path("b.tsv").read_text()
    with_recipe, without = (
        NormalizeSettings(counts="a", output="b", recipe=name) for name in ("circnv", None)
    )
    assert with_recipe.method != without.method


@pytest.mark.parametrize("option", ["--targets", "--exclude"])
def test_interval_list(option):
    bam = small_bam()
    rows = [(chrom, start + 1, end, "+", "bait") for chrom, start, end in TARGETS]
    intervals = write_rows("kit.txt", rows, sam_header(SMALL))
    bed = write_rows("kit.bed", [(*target, "bait") for target in TARGETS])
    assert counted(bam, option, intervals).equals(counted(bam, option, bed))


@pytest.mark.parametrize(
    "header",
    [
        'browser position ctgA:1001-1120\ntrack name="Baits" description="Our kit" color=0,90,160\n',
        'track\tname=Kit\tdescription="chr,start,end"\taltColor=0,60,120\r\n',
    ],
)
def test_targets_under_a_track_line_with_commas(header):
    bam, rows = small_bam(), [(*target, "ref|ONE,ref|NM_1,ens|T1") for target in TARGETS]
    plain = counted(bam, "--targets", write_rows("a.bed", rows))
    assert counted(bam, "--targets", write_rows("b.bed", rows, header)).equals(plain)


def write_bcf(mode):
    header = '##fileformat=VCFv4.2\n##FILTER=<ID=low,Description="Low">\n'
    header += "##contig=<ID=other,length=9>\n##contig=<ID=ctgA,length=200000>\n"
    header += "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
    sites = [(4995, "A", "G", "low"), (4996, "AT", "A", "."), (4997, "A", ".", ".")]
    sites += [(4998, "G", "C,T", "."), (5000, "A", "G", "PASS")]
    write_rows(
        "sites.vcf", [("ctgA", at, ".", ref, alt, ".", why, ".") for at, ref, alt, why in sites], header
    )
    pysam.bcftools.view(f"-O{mode}", "-o", "sites.dat", "sites.vcf", catch_stdout=False)
    return "sites.dat"


@pytest.mark.parametrize("mode", ["b", "u"])
def test_sites_as_bcf(mode):
    bam = small_bam()
    alleles = counted(bam, "--snps", write_bcf(mode), output="--alleles")
    assert alleles[["end", "ref_reads", "alt_reads"]].to_numpy().tolist() == [[4998, 10, 0], [5000, 0, 10]]
    assert alleles.equals(counted(bam, "--snps", "sites.vcf", output="--alleles"))


@pytest.mark.parametrize(("inflate", "lost"), [(bytes, 28), (gzip.decompress, 5)])
def test_bcf_that_was_cut_off(inflate, lost):
    Path("cut.dat").write_bytes(inflate(Path(write_bcf("b")).read_bytes())[:-lost])
    result = copystep("count", small_bam(), "--snps", "cut.dat", "--alleles", "b.tsv", "-o", "c.tsv")
    assert result.refused("cut off") and len(result.message.splitlines()) == 1, result


def gatk(name, column, values, bins, build="hg38", scaffolds=0):
    lengths = human(build) | {f"chrUn_scaffold_{number}": 1000 for number in range(scaffolds)}
    table = pd.DataFrame({"CONTIG": bins["chrom"], "START": bins["start"] + 1, "END": bins["end"]})
    header = sam_header(lengths) + "@RG\tID:GATKCopyNumber\tSM:inside\n"
    return save(table.assign(**{column: values}), name, header)


def test_counts_from_gatk():
    table = counts("a.tsv", [LOSS], bins=genome("hg38", MB))
    result = answer(gatk("b.tsv", "COUNT", table["reads"], table), *HG38)
    assert shows_exactly(result, LOSS) and result.summary["sample"] == "inside", result


def test_counts_from_gatk_under_a_long_header_through_a_pipe():
    table = counts("a.tsv", bins=genome("hg19", MB))
    text = Path(gatk("b.tsv", "COUNT", table["reads"], table, "hg19", 20_000)).read_bytes()
    for data in (text, gzip.compress(text)):
        subprocess.run([BIN / "copystep", "count", "-", "-o", "c.tsv"], input=data, check=True)
        assert read_table("c.tsv").to_numpy().tolist() == table[[*PLACE, "reads"]].to_numpy().tolist()
        assert "##build=hg19\n" in Path("c.tsv").read_text()


@pytest.mark.parametrize(
    ("column", "scale"), [("LOG2_COPY_RATIO", np.log2), ("LINEAR_COPY_RATIO", lambda r: 2 * r)]
)
def test_ratios_from_gatk(column, scale):
    table = counts("a.tsv", [LOSS], "XY", bins=genome("hg38", MB))
    result = answer(gatk("b.tsv", column, scale(table["reads"] / 1000), table, scaffolds=5000))
    assert shows_exactly(result, LOSS), result
    assert result.summary["build"] == "hg38" and (result.folder / "inside.calls.bed").exists()


def test_allelic_counts_from_gatk_state_their_build():
    table = save(counts("a.tsv", bins=genome("hg38", MB)), "a.tsv")
    sites = pd.DataFrame({"CONTIG": ["chr1"], "POSITION": 500, "REF_COUNT": 9, "ALT_COUNT": 9})
    answer(table, *HG38, "--alleles", save(sites, "b.tsv", sam_header(human("hg38"))))
    assert run(table, *HG38, "--alleles", save(sites, "c.tsv", sam_header(human()))).refused("bp here")


def test_windows_that_count_from_one_need_no_header():
    table = counts("a.tsv", bins=genome(width=MB))[[*PLACE, "reads"]]
    found = counted(save(table.assign(start=table["start"] + 1), "a.tsv"))
    assert found.to_numpy().tolist() == table.to_numpy().tolist()


def cnvkit(name, bins, depth, **more):
    log2 = np.log2(depth.where(depth > 0)).fillna(-20).round(4)
    table = bins[PLACE].assign(gene="-", depth=depth, log2=log2).assign(**more)
    return save(table.rename(columns={"chrom": "chromosome"}), name)


def test_raw_coverage_from_cnvkit():
    """Its log2 is a depth, not a ratio: RHD has 0 copies."""
    exomes = real("exomedepth/ExomeCount_chr1.tsv.gz").query("start < 60e6")
    width = exomes["end"] - exomes["start"] + 100
    first, *others = (
        cnvkit(f"{n}.txt", exomes, (100 * exomes[f"Exome{n}"] / width).round(3)) for n in "1234"
    )
    result = answer(first, *HG19, *panel(others, *HG19))
    assert result.finds(Change(exomes["chrom"][0], 25_598_000, 25_657_000, 0)), result
    assert copystep("segment", first, "-o", "b.tsv").refused("CNVkit's raw coverage")


def test_cnvkit_coverage_against_a_control_and_its_ratios():
    bins = genome(width=MB)
    yields = np.random.default_rng(1).lognormal(7, 0.5, len(bins))
    depth, control = (
        counts(n, c, bins=bins, reads=yields)["reads"] / 100 for n, c in (("a", [LOSS]), ("b", []))
    )
    result = answer(cnvkit("a.cnn", bins, depth), *HG19, "--control", cnvkit("b.cnn", bins, control))
    assert result.shows([LOSS]), result
    log2 = np.log2((depth + 0.01) / (control + 0.01)).where(bins["chrom"] != "chrY")
    assert answer(cnvkit("a.cnr", bins, depth, log2=log2, weight=0.9), *HG19).shows([LOSS])
    assert answer(cnvkit("plain.tsv", bins, depth, log2=log2), *HG19).shows([LOSS])


def qdnaseq(form, bins, **samples):
    """As exportBins writes them."""
    place = pd.DataFrame(
        {"chromosome": bins["chrom"].str[3:], "start": bins["start"] + 1, "end": bins["end"]}
    )
    feature = place["chromosome"] + ":" + place["start"].astype(str) + "-" + place["end"].astype(str)
    table = place.assign(feature=feature, **samples).round(3)
    if form == "bed":
        rows = table.assign(start=bins["start"], strand="+").itertuples(index=False)
        return write_rows("q.dat", rows, f'track name="{min(samples)}" description="copynumber"\n')
    if form == "igv":
        return save(table, "q.dat", "#type=COPY_NUMBER\n#track coords=1\n")
    return save(table[["feature", *place, *samples]], "q.dat")


def log2(values):
    return np.log2(values + np.finfo(float).tiny)


@pytest.mark.parametrize(
    ("form", "scale"),
    [
        ("tsv", lambda reads: reads),
        ("bed", log2),
        ("igv", lambda reads: log2(reads / 1000)),
        ("tsv", lambda reads: reads / 1000),
    ],
)
def test_tables_from_qdnaseq(form, scale):
    table = counts("a.tsv", [LOSS], bins=genome(width=MB))
    result = answer(qdnaseq(form, table, LGG_1=scale(table["reads"])), *HG19)
    assert shows_exactly(result, LOSS._replace(chrom="5")) and result.summary["sample"] == "LGG_1", result


def test_qdnaseq_table_of_two_samples():
    bins = genome(width=MB)
    reads = {name: counts(name, bins=bins)["reads"] for name in ("A", "B")}
    table = qdnaseq("tsv", bins, **{name: log2(values) for name, values in reads.items()})
    assert copystep("count", table, "-o", "b.tsv").refused("QDNAseq table holds 2 samples.*--sample")
    assert list(counted(table, "--sample", "B")["reads"]) == list(reads["B"])


def test_what_holds_no_bins_of_a_sample_is_refused_by_name():
    bins = genome(width=MB)
    level = pd.Series(np.where(bins["chrom"] == "chr5", 0.5, 1.02))
    Path("a.hdf5").write_bytes(b"\x89HDF\r\n\x1a\n" + bytes(99))
    for name, cause in [
        ("a.hdf5", "GATK.*--format TSV"),
        (gatk("a.seg", "MEAN_LOG2_COPY_RATIO", log2(level), bins, "hg19"), "GATK's segments"),
        (write_rows("a.txt", [("ctgA", 1, 9, "+", "A")], sam_header(SMALL)), "Picard interval list"),
        (cnvkit("a.cnn", bins, level, spread=0.1), "CNVkit reference"),
        (cnvkit("a.cns", bins, level, probes=9, weight=1), "CNVkit's segments"),
        (qdnaseq("tsv", bins, S=log2(level)), "QDNAseq's segments"),
    ]:
        assert (result := run(name)).refused(cause), result
    assert run(qdnaseq("tsv", bins, S=np.linspace(2, 5, len(bins)))).refused("neither QDNAseq's counts")
