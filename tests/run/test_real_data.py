"""Default settings on public data, against its publishers' and peers' answers."""

import numpy as np
import pandas as pd
import pytest

from chain import analyse, covering
from helpers import real_data


def table(name):
    return pd.read_csv(real_data(name), sep="\t", dtype={"chrom": str, "#chrom": str}).rename(
        columns={"#chrom": "chrom"}
    )


def one_sample(frame, sample, column):
    return frame[["chrom", "start", "end", sample]].rename(columns={sample: column})


def regions(folder, text):
    (folder / "regions.bed").write_text(text)
    return folder / "regions.bed"


def copies_over(calls, contig, start, end):
    shared = calls["end"].clip(upper=end) - calls["start"].clip(lower=start)
    hits = calls[(calls["chrom"] == contig) & (2 * shared > end - start)]
    return hits["copy_number"].iloc[0] if len(hits) else 2


def test_a_clinical_control_from_cram_with_no_reference(tmp_path):
    window = regions(tmp_path, "chr16\t1000000\t1600000\n")
    calls, _ = analyse(tmp_path, real_data("cmgg_poscon/PosCon1.cram"), regions=window)
    assert list(covering(calls, "chr16", 1_499_999, 1_538_999)["copy_number"]) == [0]
    assert len(calls) == 1


@pytest.mark.parametrize(("sample", "x_copies"), [("NA12878", 3), ("NA12890", 2)])
def test_slices_of_deep_genomes(tmp_path, sample, x_copies):
    slices = regions(tmp_path, "chr4\t115923000\t115938000\nchrX\t101032000\t101090000\n")
    calls, _ = analyse(tmp_path, real_data(f"samplot_bams/{sample}_restricted.bam"), regions=slices)
    assert copies_over(calls, "chr4", 115_928_726, 115_931_880) == 1
    assert copies_over(calls, "chrX", 101_055_330, 101_067_156) == x_copies
    assert len(calls) == x_copies - 1


def test_wavy_low_coverage_genomes(tmp_path):
    depths, right = table("kg_chr1_cohort/chr1_1kb_mean_depth.tsv.gz"), 0
    gc = real_data("annotation/gc_hg38_10kb.wig.gz")
    for row in table("kg_chr1_cohort/samples.tsv").itertuples():
        calls, _ = analyse(tmp_path, one_sample(depths, row.sample, "depth"), genome="hg38", gc=gc)
        right += copies_over(calls, "chr1", 152_584_000, 152_615_000) == round(2 * row.depth_ratio_LCE3B_C)
        right += copies_over(calls, "chr1", 196_770_000, 196_835_000) == round(2 * row.depth_ratio_CFHR3_1)
        assert calls.query("end - start > 1e6 and (start < 119e6 or end > 150e6)").empty
        assert calls.query("143.19e6 <= start < 143.27e6 and copy_number > 20").empty  # a collapsed satellite
    assert right >= 22


def test_a_glioma(tmp_path):
    calls, _ = analyse(tmp_path, real_data("qdnaseq_lgg150/LGG150_15kb.tsv.gz"), assay="tumor", genome="hg19")
    assert copies_over(calls, "7", 55_086_000, 55_279_000) > 20
    assert copies_over(calls, "9", 20_850_000, 28_140_000) == 0
    lost = calls.query("chrom == '10' and copy_number == 1")
    assert (lost["end"] - lost["start"]).sum() > 125e6


def test_tumor_fraction_in_plasma(tmp_path):
    folder = real_data("ichor_mbc315")
    tracks = {"gc": folder / "gc_hg19_1000kb.wig", "mappability": folder / "map_hg19_1000kb.wig"}
    _, summary = analyse(tmp_path, folder / "MBC_315.ctDNA.reads.wig", assay="tumor", genome="hg19", **tracks)
    assert summary["purity"] == pytest.approx(0.255, abs=0.05)
    assert summary["sex"] == "female"


def test_healthy_plasma_has_no_tumor_fraction(tmp_path):
    cohort = table("ichor_healthy_cohort/hg19_1Mb.tsv.gz")
    samples = [one_sample(cohort, name, "log2") for name in cohort if name.startswith("HD")]
    purities = [analyse(tmp_path, sample, assay="tumor", genome="hg19")[1]["purity"] for sample in samples]
    assert len(purities) == 27
    assert sum(purity is not None for purity in purities) <= 1


def test_the_published_fit_of_an_ovarian_tumor(tmp_path):
    ratios = one_sample(
        table("rascal/ovarian_30kb.tsv.gz").query("sample == 'X17222'"), "copy_number", "ratio"
    )
    _, summary = analyse(tmp_path, ratios, assay="tumor", genome="hg19")
    assert any(
        abs(f["purity"] - 0.58) < 0.05 and abs(f["ploidy"] - 2.87) < 0.15 for f in summary["alternatives"]
    )


def test_loh_follows_the_allele_counts(tmp_path):
    folder = real_data("titan_chr2_1kb")
    files = {"control": "test_norm_chr2.wig.gz", "gc": "gc_chr2.wig.gz", "mappability": "map_chr2.wig.gz"}
    files = {
        name: folder / file for name, file in (files | {"alleles": "test_alleleCounts_chr2.txt.gz"}).items()
    }
    calls, _ = analyse(tmp_path, folder / "test_tum_chr2.wig.gz", assay="tumor", genome="hg19", **files)
    sites = pd.read_csv(files["alleles"], sep="\t")
    reads = sites[["refCount", "NrefCount"]]
    lopsided = (reads.min(axis=1) / reads.sum(axis=1)).groupby(sites["position"] // 1_000_000).median() < 0.2
    lost = calls.query("minor_copy_number == 0 and end - start > 1e6")
    middles = lopsided.index * 1_000_000 + 500_000
    called = [((lost["start"] < middle) & (middle < lost["end"])).any() for middle in middles]
    assert "LOH" in set(lost["type"])
    assert np.mean(lopsided == called) > 0.95


def test_sexes_of_a_cohort(tmp_path):
    depths, answers = table("covviz_cohort/indexcov.bed.gz"), table("covviz_cohort/indexcov.ped")
    depths = depths[depths["chrom"].isin(["20", "X", "Y"])]
    for row in answers.query("sample_id != 'S-184'").itertuples():
        _, summary = analyse(tmp_path, one_sample(depths, row.sample_id, "depth"), genome="hg19")
        assert summary["sex"] == {1: "male", 2: "female"}[row.sex], row.sample_id
