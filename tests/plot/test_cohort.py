"""Figures and tables of many samples."""

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

import planted
from copystep.core.errors import CopystepError
from copystep.plot.figures.heatmap import frequency_figure, heatmap_rows
from copystep.plot.inputs_of_cohort import read_cohort
from copystep.plot.settings import PlotSettings
from copystep.plot.shown.axis import genome_axis
from copystep.plot.stage import plot
from helpers import copystep, rows, save
from plot import cohorts

KINDS = ("ratios", "segments", "calls", "summary")
# Two short deletions close together, in different samples.
EVENTS = {
    "A": planted.EVENTS,
    "B": planted.EVENTS[:1],
    "C": (("chr22", 40_060_000, 40_100_000, 1),),
    "D": (),
    "M": (),
}


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("batch")
    unusual = {"D": {"noise": {"bin_sd": 0.4}}, "M": {"sex": "male"}}
    samples = [
        planted.write_sample(folder, name, events, stem=f"file{number}", **unusual.get(name, {}))
        for number, (name, events) in enumerate(EVENTS.items())
    ]
    single_x = [("chrX", 2_780_000, 155_700_000, 1)]
    planted.write_table(samples[-1]["segments"], "segments", "M", planted.segment_rows(single_x))
    planted.write_table(samples[-1]["ratios"], "ratios", "M", planted.ratio_rows(single_x))
    # Each kind of file comes in another order.
    return {kind: [sample[kind] for sample in np.roll(samples, turn)] for turn, kind in enumerate(KINDS)}


def test_tables_are_matched_by_name(batch, tmp_path):
    outputs = {name: tmp_path / name for name in ("output", "quality_table", "cohort_seg", "gene_matrix")}
    genes = planted.write_rows(tmp_path / "genes.bed", [*planted.GENES, ("chr21", 5, 9, "=1+1")])
    others = {kind: batch[kind] for kind in KINDS[1:]}
    options = {"genes": genes, "gene_values": "copy-number", "seg_without_chr": True}
    copystep("plot", *batch["ratios"], **others, **outputs, **options)

    quality = rows(outputs["quality_table"]).set_index("sample")
    assert quality["calls"].to_dict() == {name: len(events) for name, events in EVENTS.items()}
    assert quality["outlier"].to_dict() == dict.fromkeys(EVENTS, ".") | {"D": "high noise"}
    matrix = rows(outputs["gene_matrix"]).set_index("gene")[list(EVENTS)]
    assert matrix.T.to_dict("list") == {
        "'=1+1": [2, 2, 2, 2, 2],
        "APP": [3, 3, 2, 2, 2],
        "TBX1": [1, 2, 2, 2, 2],
        "QUIET": [2, 2, 2, 2, 2],
        "CLIPPED": [0, 2, 1, 2, 2],
        "DMD": [2, 2, 2, 2, 1],
    }
    seg = rows(outputs["cohort_seg"])
    assert list(seg["ID"].unique()) == list(EVENTS) and set(seg["chrom"]) == {"21", "22", "X"}
    assert list(seg[seg["ID"] == "C"].query("`seg.mean` < 0").iloc[0]) == [
        "C",
        "22",
        40_060_001,
        40_100_000,
        2,
        -1,
    ]

    backwards = {kind: batch[kind][::-1] for kind in KINDS[1:]}
    plot(PlotSettings(**backwards, output=tmp_path / "again", genes=genes, gene_matrix=tmp_path / "log2"))
    assert (tmp_path / "again").read_bytes() == outputs["output"].read_bytes()
    assert rows(tmp_path / "log2").set_index("gene").loc["CLIPPED", "C"] == -0.4


def test_frequencies_count_samples_at_one_base(batch):
    cohort = read_cohort(PlotSettings(**batch))
    gains, losses = (patch.get_data() for patch in frequency_figure(cohort, cohort.axis, 12).axes[0].patches)

    def at(steps, position):
        return steps.values[np.searchsorted(steps.edges, position, "right") - 1]

    chr22 = planted.HG38["chr21"]
    assert [at(gains, position) for position in (10e6, 25e6, chr22 + 20e6)] == [0, 40, 0]
    assert [at(losses, chr22 + position) for position in (20e6, 30e6, 40.02e6, 100e6)] == [-20, 0, -20, 0]


def test_a_failed_sample_is_in_no_frequency(batch, tmp_path):
    failed = planted.write_sample(
        tmp_path, "F", planted.EVENTS, quality_control={"passed": False, "reasons": []}
    )
    cohort = read_cohort(PlotSettings(**{kind: [*batch[kind], failed[kind]] for kind in KINDS}))
    gains, losses = (patch.get_data() for patch in frequency_figure(cohort, cohort.axis, 12).axes[0].patches)
    assert (gains.values.max(), losses.values.min()) == (40, -20)


@pytest.mark.parametrize("kinds", [KINDS[1:], ("ratios", "summary")])
def test_heatmap_shows_a_short_event(batch, kinds):
    members = read_cohort(PlotSettings(**{kind: batch[kind] for kind in kinds})).by_name
    columns = genome_axis(members["A"].profile.genome, members["A"].profile.frame).columns(50)
    mean, focal, _ = heatmap_rows(members["A"], columns)
    short = (columns["chrom"] == "chr22") & (columns["start"] < 40_020_000) & (columns["end"] > 40_020_000)
    assert abs(mean[short]) < 0.1 and focal[short] <= -2
    assert np.nanmax(np.abs(heatmap_rows(members["M"], columns)[0])) < 0.1  # a man's X is no loss


def test_batches_that_do_not_belong_together(batch, tmp_path):
    hg19 = planted.write_sample(tmp_path, "old", (), {"chr21": 48_129_895}, width=1_000_000)
    segments = batch["segments"]
    for given, words in (
        ({"segments": [*segments, segments[0]]}, "give each sample its own name"),
        ({"segments": segments, "calls": batch["calls"][1:]}, "--calls lacks sample"),
        ({"segments": segments[1:], "summary": batch["summary"]}, "no ratios or segments"),
        ({"segments": [*segments, hg19["segments"]]}, "old.segments.dat: chr21 is 48,129,895"),
        ({"segments": segments, "view": "polar"}, "one sample only"),
        ({"ratios": batch["ratios"][:2], "cohort_seg": tmp_path / "seg"}, "need --segments"),
    ):
        with pytest.raises(CopystepError, match=words):
            plot(PlotSettings(**given, output=tmp_path / "figure.png"))
        assert not (tmp_path / "figure.png").exists()


def test_plain_tables_with_other_contigs_join(tmp_path):
    frame = pd.DataFrame({"chrom": ["1", "Y"], "start": 0, "end": 100, "bins": 5, "log2": 0.5})
    first = save(frame[:1].assign(chrom="chr1"), tmp_path / "a.segments.tsv")
    plot(
        PlotSettings(segments=[save(frame, tmp_path / "b.segments.tsv"), first], cohort_seg=tmp_path / "seg")
    )
    assert rows(tmp_path / "seg")[["ID", "chrom"]].to_numpy().tolist() == [
        ["a", "chr1"],
        ["b", "chr1"],
        ["b", "Y"],
    ]


def test_a_boys_x_and_his_mothers_variant_are_blank_in_the_picture(tmp_path):
    cohort = read_cohort(PlotSettings(**cohorts.together(cohorts.prenatal(tmp_path))))
    columns = cohort.axis.columns(200)
    boy, trisomy = (np.nan_to_num(heatmap_rows(member, columns)) for member in cohort.members)
    on_21 = (columns["chrom"] == "chr21").to_numpy()
    assert abs(boy).max() < 0.01 and abs(trisomy[:, ~on_21]).max() < 0.01 < 0.1 < trisomy[:, on_21].min()


def test_the_pdf_has_the_family_with_or_without_its_table(tmp_path):
    files, options = cohorts.germline(tmp_path)

    def text(**changes):
        plot(PlotSettings(**cohorts.together(files), **options | changes, pdf_report=tmp_path / "pdf"))
        return " ".join(" ".join(page.extract_text() for page in PdfReader(tmp_path / "pdf").pages).split())

    whole, without = text(), text(family_table=None)
    assert 0 < whole.index("De novo 2 2 1") < whole.index("From the mother 3 2 3")
    assert "Family <b>F, kid: the father may be wrong" in whole and "TBX1 – of 6 samples, lost in 1" in whole
    assert "Inheritance was not determined" in without and "De novo" not in without
    assert "(gain, 3 copies) (no call) (gain, 3 copies)" in without


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("de_novo", "new", "inheritance column has 'new'"),
        ("\t25\t", "\t2,5\t", "inheritance_quality column has '2,5'"),
        ("chr22", "chr5", "contig chr5"),
        ("kid", "other", "no row of the child kid"),
        ("\t0\t2\tthe father may be wrong\n", "", "a row has 11 cells"),
    ],
)
def test_a_faulty_family_table_is_refused(tmp_path, old, new, words):
    files, options = cohorts.germline(tmp_path)
    options["family_table"].write_text(options["family_table"].read_text().replace(old, new))
    with pytest.raises(CopystepError, match=words):
        read_cohort(PlotSettings(**cohorts.together(files), **options))


@pytest.mark.parametrize("kinds", [KINDS, ("ratios",), ("segments", "summary")])
@pytest.mark.parametrize("summary", [{}, cohorts.FAILED])
def test_a_family_with_no_change_or_no_result_has_a_report(tmp_path, kinds, summary):
    files = cohorts.written(tmp_path, {name: ([], summary) for name in ("kid", "mum")})
    files = {name: {kind: own[kind] for kind in kinds} for name, own in files.items()}
    pedigree = planted.write_rows(tmp_path / "ped", [("F", "kid", 0, "mum", 2, 2)])
    watch = planted.write_rows(tmp_path / "watch", [["21q"]])
    text = cohorts.report(tmp_path, files, pedigree=pedigree, watch=watch).read_text()
    has_failed = bool(summary) and "summary" in kinds
    assert (
        "2 failed quality control."
        if has_failed
        else "unclear in 2."
        if len(kinds) == 1
        else "no change in 2."
    ) in text
    assert ("No variant was found in kid" in text) == ("calls" in kinds and not has_failed)
    assert ("shows depth only" in text) == ("calls" not in kinds)
