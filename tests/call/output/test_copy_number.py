"""A tumor's tables, figures and report, against planted haplotypes."""

import numpy as np
import pandas as pd
import pytest

from cases import kit
from cases.kit import MB
from chain import analyse
from copystep import api
from copystep.plot.settings import PlotSettings
from copystep.plot.stage import plot
from helpers import copystep, refusal, rows, save

END = 250 * MB
BINS = kit.genome(width=250_000)
# Contig, start, end, the copies of each haplotype, and what it adds to the scars.
SCARRED = [
    ("chr1", 0, 40 * MB, 1, 0),  # LOH, telomeric imbalance, a transition
    ("chr2", 120 * MB, 150 * MB, 2, 0),  # LOH, two transitions
    ("chr3", 0, END, 1, 0),  # none: a whole chromosome
    ("chr4", 100 * MB, END, 2, 1),  # telomeric imbalance, a transition
    ("chr5", 0, 100 * MB, 2, 1),  # a transition, but the imbalance crosses the centromere
    ("chr6", 0, 8 * MB, 1, 0),  # none: too short
    ("chr7", 100 * MB, END, 2, 2),  # a transition, but balanced
    ("chr8", 80 * MB, 106 * MB, 1, 0),  # LOH, two transitions
    ("chr8", 92 * MB, 94 * MB, 0, 0),  # none: smoothed away
    ("chr9", 0, 49 * MB, 1, 0),  # LOH, telomeric imbalance, but a break at the centromere is no transition
    ("chr11", 68 * MB, 70 * MB, 5, 1),
]
TRIPLOID = [
    *((f"chr{number}", 0, END, 2, 1) for number in range(1, 23)),
    *(("chr1", 0, 120 * MB, 1, 1), ("chr2", 0, END, 2, 0), ("chr3", 0, END, 2, 2), ("chr4", 0, END, 2, 2)),
    *(("chr5", 100 * MB, 103 * MB, 1, 1), ("chr6", 0, 58 * MB, 1, 0), ("chr7", 62 * MB, END, 4, 2)),
    *(("chr8", 127 * MB, 130 * MB, 11, 1), ("chr9", 20 * MB, 23 * MB, 0, 0), ("chrX", 0, END, 2, 1)),
]
GENES = {
    "homozygous_deletion": ("chr9", 21 * MB, 22 * MB),
    "loss": ("chr1", 21 * MB, 22 * MB),
    "neutral": ("chr10", 21 * MB, 22 * MB),
    "gain": ("chr7", 90 * MB, 91 * MB),
    "amplification": ("chr8", 128 * MB, 129 * MB),
}


def haplotypes(changes, places):
    copies = np.ones((len(places), 2)) * (places[["chrom"]] != "chrY").to_numpy()
    for *place, major, minor in changes:
        copies[kit.inside(places, *place)] = major, minor
    return copies


def tumor(folder, changes, purity=0.7, sites=BINS, bins=BINS, homozygous=(), **options):
    """Runs a woman's tumor, with four heterozygous sites in each bin of `sites`. Gives the summary."""
    folder.mkdir(exist_ok=True)
    rng = np.random.default_rng(1)

    def mixed(places):
        return purity * haplotypes(changes, places) + (1 - purity) * haplotypes([], places)

    if sites is not None:
        sites = pd.concat(
            [sites.assign(start=sites["start"] + 60_000 * n) for n in range(4)], ignore_index=True
        )
        own = mixed(sites := sites[sites["chrom"] != "chrY"])
        share = np.where(kit.inside(sites, *homozygous or ("",)), 0.999, own[:, 0] / own.sum(axis=1))
        depth = rng.poisson(30 * own.sum(axis=1))
        alt = rng.binomial(depth, np.where(rng.random(len(share)) < 0.5, share, 1 - share))
        options["alleles"] = kit.save_alleles(folder / "alleles.tsv", sites, depth, alt)
    counts = bins.assign(reads=rng.poisson(1000 * mixed(bins).sum(axis=1) + 1))
    return analyse(folder, counts, assay="tumor", genome="hg19", **options)[1]


def at(folder, contig, position):
    table = rows(folder / "S.copy_number.tsv")
    (row,) = table.query("chrom == @contig and start <= @position < end").itertuples()
    return row


def arms(folder):
    return rows(folder / "S.chromosomes.tsv").set_index(["chrom", "arm"]).sort_index()


@pytest.fixture(scope="module")
def genes(tmp_path_factory):
    named = [(*place, name) for name, place in GENES.items()]
    return kit.write_rows(tmp_path_factory.mktemp("genes") / "genes.bed", named)


@pytest.fixture(scope="module")
def triploid(tmp_path_factory, genes):
    folder = tmp_path_factory.mktemp("triploid")
    return folder, tumor(folder, TRIPLOID, genes=genes, also="gene-table")


def test_every_usable_bin_has_its_planted_haplotypes_in_one_row(triploid):
    folder, summary = triploid
    table, bins = rows(folder / "S.copy_number.tsv"), rows(folder / "S.ratios.tsv.gz")
    bins = bins[bins["log2"].notna() & (bins["chrom"] != "chrY")]
    pairs = bins[["chrom", "start"]].merge(table, on="chrom", suffixes=("", "_row"))
    pairs = pairs[(pairs["start_row"] <= pairs["start"]) & (pairs["start"] < pairs["end"])]
    assert len(pairs) == len(bins) == table["bins"].sum()
    assert (pairs[["major", "minor"]] == haplotypes(TRIPLOID, pairs)).all(axis=1).mean() > 0.995
    assert len(table) < 40 and summary["genome_doubled"] is True
    # No call shows these: two copies are normal, and the gain around the last is joined across it.
    uncalled = [at(folder, *place) for place in (("chr1", 50 * MB), ("chr2", 50 * MB), ("chr5", 101 * MB))]
    assert [(row.state, row.loh) for row in uncalled] == [("loss", False), ("loss", True), ("loss", False)]


def test_lone_noisy_bins_in_a_gained_chromosome_are_no_amplifications_and_break_no_row(tmp_path):
    bins = kit.genome(width=100_000)
    bins = bins[bins["chrom"].isin(["chr19", "chr20", "chr21", "chr22"])].reset_index(drop=True)
    spikes = [("chr20", start, start + 100_000, 12, 1) for start in range(32 * MB, 60 * MB, 2 * MB)]
    sites = bins[(bins["start"] % 500_000 == 200_000)]
    tumor(tmp_path, [("chr20", 0, END, 2, 1), *spikes], sites=sites, bins=bins, purity=0.7)
    calls, table = (
        rows(tmp_path / name).query("chrom == 'chr20'") for name in ("S.calls.bed", "S.copy_number.tsv")
    )
    assert list(calls["copy_number"]) == [3]
    assert table[["copy_number", "major", "minor"]].to_numpy().tolist() == [[3, 2, 1]]


def test_genes_have_states_against_the_ploidy_and_types_against_a_normal_cell(triploid):
    table = rows(triploid[0] / "S.genes.tsv").set_index("gene").loc[list(GENES)]
    assert list(table["state"]) == list(GENES)
    assert list(table["copy_number"]) == [0, 2, 3, 6, 12]
    assert list(table["type"]) == ["DEL", ".", "DUP", "DUP", "DUP"]


def test_arms(triploid):
    table = arms(triploid[0])
    assert table.loc["chr1", "state"].to_dict() == {"p": "loss", "q": "neutral", "whole": "mixed"}
    assert table.loc[("chr2", "whole"), ["copy_number", "cell_fraction", "loh"]].tolist() == [2, 1, True]
    for (contig, _), arm in table.dropna(subset="copies").iterrows():
        truth = (
            haplotypes(TRIPLOID, BINS[kit.inside(BINS, contig, arm["start"], arm["end"])]).sum(axis=1).mean()
        )
        assert arm["copies_low"] <= truth <= arm["copies_high"] < truth + 0.4
    assert table.loc["chrY", ["copies", "state"]].isna().all(axis=None)


def test_scars_follow_their_definitions(tmp_path):
    summary = tumor(tmp_path, SCARRED)
    assert summary["hrd"] == {"loh": 4, "telomeric_imbalance": 3, "large_scale_transitions": 8, "sum": 15}
    autosomal = BINS[~BINS["chrom"].isin(["chrX", "chrY"])]
    altered = (haplotypes(SCARRED, autosomal).sum(axis=1) != 2).mean()
    assert summary["fraction_altered"] == pytest.approx(altered, abs=0.01)
    assert summary["genome_doubled"] is False
    assert (
        at(tmp_path, "chr11", 69 * MB).state == "amplification"
    )  # six copies, which in a triploid are a gain


def test_a_subclone_has_its_share_of_cells_and_is_no_scar(tmp_path):
    summary = tumor(tmp_path, [*SCARRED, ("chr12", 60 * MB, END, 1, 0.65), ("chr13", 0, END, 1.55, 1)])
    lost, gained = at(tmp_path, "chr12", 90 * MB), arms(tmp_path).loc[("chr13", "q")]
    assert (lost.state, lost.major, lost.minor) == ("loss", 1, 0) and gained["copy_number"] == 3
    assert (lost.cell_fraction, gained["cell_fraction"]) == pytest.approx((0.35, 0.55), abs=0.06)
    assert summary["hrd"]["sum"] == 15


def test_minor_copies_are_never_assumed(tmp_path):
    sites = BINS[BINS["chrom"] != "chr10"]
    summary = tumor(tmp_path, SCARRED, sites=sites, homozygous=("chr12", 60 * MB, 100 * MB))
    for row in (at(tmp_path, "chr10", 80 * MB), at(tmp_path, "chr12", 80 * MB)):
        assert row.copy_number == 2 and pd.isna([row.major, row.minor, row.loh]).all()
    assert at(tmp_path, "chr12", 20 * MB).minor == 1 and summary["hrd"]["sum"] == 15

    summary = tumor(tmp_path, SCARRED, sites=None)
    table = rows(tmp_path / "S.copy_number.tsv")
    assert list(table["minor"].notna()) == list(table["copy_number"] < 2)
    assert summary["hrd"] is summary["genome_doubled"] is None and summary["fraction_altered"] > 0


def test_doubling_is_open_while_a_close_fit_has_another_answer(tmp_path):
    changes = [(f"chr{number}", 0, END, 1 + (number > 5), 1 + (number > 17)) for number in range(1, 23)]
    assert tumor(tmp_path, changes, sites=None, ploidy=2.75)["genome_doubled"] is True
    summary = tumor(tmp_path, changes, sites=None)
    assert "Another fit" in summary["purity_note"] and summary["genome_doubled"] is None


def test_what_was_not_measured_has_no_state(tmp_path):
    unseen = kit.inside(BINS, "chr10", 0, 42 * MB) | kit.inside(BINS, "chr12", 60 * MB, 80 * MB)
    excluded = save(BINS.loc[unseen, ["chrom", "start", "end"]], tmp_path / "excluded.bed")
    tumor(tmp_path, SCARRED, sites=None, exclude=excluded)
    assert arms(tmp_path).loc["chr10", "state"].fillna("").to_dict() == {"p": "", "q": "neutral", "whole": ""}
    table = rows(tmp_path / "S.copy_number.tsv").query("chrom == 'chr12'")
    assert (table["end"].iloc[0], table["start"].iloc[1]) == (60 * MB, 80 * MB)


def test_x_of_unknown_sex_has_no_state(tmp_path):
    changes = [*SCARRED, ("chrX", 0, END, 1, 0)]
    assert tumor(tmp_path, changes, 1, None)["sex"] is None
    assert pd.isna(at(tmp_path, "chrX", 80 * MB).state) and arms(tmp_path).loc["chrX", "copies"].isna().all()


@pytest.mark.parametrize("has_failed", [False, True], ids=["no purity", "failed"])
def test_a_sample_that_shows_nothing_is_not_neutral(tmp_path, genes, has_failed):
    counts = kit.counts("unseen", kit.TUMOR if has_failed else (), purity=0.7)
    counts = kit.emptied(counts, has_failed & counts["chrom"].isin([f"chr{n}" for n in range(14, 23)]))
    summary = analyse(tmp_path, counts, assay="tumor", genome="hg19", genes=genes, also="gene-table")[1]
    assert summary["quality_control"]["passed"] != has_failed
    assert summary["fraction_altered"] is summary["hrd"] is summary["genome_doubled"] is None
    for name in ("copy_number", "chromosomes", "genes"):
        table = rows(tmp_path / f"S.{name}.tsv")
        assert len(table) and table.filter(["state", "major", "loh", "copies"]).isna().all(axis=None)


def test_a_germline_rerun_replaces_the_tables(tmp_path):
    tumor(tmp_path, SCARRED, sites=None)
    assert "hrd" not in analyse(tmp_path, kit.counts("healthy"), genome="hg19")[1]
    assert not [*tmp_path.glob("S.copy_number.*")]
    assert set(rows(tmp_path / "S.chromosomes.tsv")["state"].dropna()) == {"neutral"}


def test_the_report(triploid, genes, tmp_path):
    folder, summary = triploid
    endings = {"summary": "summary.json", "copy_number": "copy_number.tsv", "chromosomes": "chromosomes.tsv"}
    tables = {name: folder / f"S.{ending}" for name, ending in endings.items()}
    page = tmp_path / "report.html"
    plot(
        PlotSettings(
            ratios=folder / "S.ratios.tsv.gz", **tables, genes=genes, report=page, pdf_report=tmp_path / "pdf"
        )
    )
    for words in (
        "Genome doubled</dt><dd><strong>Yes",
        f"HRD scars</dt><dd><strong>{summary['hrd']['sum']}<",
        "Likely {:.1%} to {:.1%}".format(*summary["purity_interval"]),
        "chr8:127,000,001-130,000,000: 12 copies; overlaps amplification",
        *("Gained: 3, 4, 7q<", "Lost: 1p, 2, 6p<", "LOH: 2, 6p<"),
    ):
        assert words in page.read_text()


def test_a_cohort_is_drawn_against_each_ploidy(triploid, genes, tmp_path):
    sources = [triploid[0] / "input.tsv", kit.sample(str(tmp_path / "healthy.tsv"))]
    copystep("run", *sources, assay="tumor", genome="hg19", ploidy=3, no_plots=True, outdir=tmp_path)
    endings = {"segments": "segments.tsv", "calls": "calls.bed", "summary": "summary.json"}
    tables = {name: sorted(tmp_path.glob(f"*.{ending}")) for name, ending in endings.items()}
    states = sorted(tmp_path.glob("*.copy_number.tsv"))
    for contig, expected in {"chr10": (0, 0), "chr2": (0, -100), "chr3": (100, 0)}.items():
        figure = api.plot(**tables, copy_number=states, view="frequency", locus=contig)
        assert tuple(np.median(patch.get_data().values) for patch in figure.axes[0].patches) == expected
    matrix = {"genes": genes, "gene_values": "state", "gene_matrix": tmp_path / "matrix"}
    plot(PlotSettings(**tables, copy_number=states, **matrix, output=tmp_path / "heatmap.png"))
    found = rows(tmp_path / "matrix")
    assert list(found["input"]) == list(found["gene"]) and found["healthy"].isna().all()
    assert "--copy-number" in refusal("plot", **tables, **matrix)
    assert "--copy-number lacks" in refusal("plot", **tables, copy_number=states[:1], **matrix)
