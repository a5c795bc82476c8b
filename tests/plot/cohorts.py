"""Planted cohorts, as the plot stage's files."""

import numpy as np

import planted
from copystep.plot.settings import PlotSettings
from copystep.plot.stage import plot

KINDS = ("ratios", "segments", "calls", "summary")
HOSTILE = 'x"<img src=x onerror=alert(1)><script>alert(2)--><!--{{7*7}}$a$'
GAIN, LOSS, _ = planted.EVENTS
TRISOMY = ("chr21", 0, 46_700_000, 3)
WIDTH = 100_000
FAILED = {"quality_control": {"passed": False, "reasons": ["It is too noisy."]}}
FAMILY_COLUMNS = [
    "child",
    "chrom",
    "start",
    "end",
    "type",
    "copies",
    "called_copies",
    "inheritance",
    "inheritance_quality",
    "mother_copies",
    "father_copies",
    "unrelated_carriers",
    "unrelated_samples",
    "remarks",
]


def written(folder, samples):
    """`samples` has each one's events and what its summary says, by name."""
    return {
        name: planted.write_sample(folder, name, events, width=WIDTH, stem=f"file{number}", **summary)
        for number, (name, (events, summary)) in enumerate(samples.items())
    }


def together(files):
    return {kind: [own[kind] for own in files.values()] for kind in next(iter(files.values()))}


def report(folder, files, **options):
    plot(PlotSettings(**together(files) | options, report=folder / "report.html"))
    return folder / "report.html"


def germline(folder):
    """A family, and others. `masked` has no usable bin on TBX1, nor has `mum` on APP, inside her gain."""
    unjudged = {"total": 9, "judged": 7, "judged_fraction": 0.78, "exons_not_judged": {"QUIET": "2-3"}}
    files = written(
        folder,
        {
            "kid": ([GAIN, LOSS], {"fragments": 1_000_021}),
            "mum": ([GAIN], {}),
            "dad": ([], {"sex": "male", "fragments": 2_122_000}),
            "masked": ([], {"targets": unjudged}),
            "failed": ([LOSS], FAILED),
            HOSTILE: ([TRISOMY], {}),
        },
    )
    for name, contig, start, end in (("masked", "chr22", 19e6, 21e6), ("mum", "chr21", 25.8e6, 26.1e6)):
        bins = planted.ratio_rows((), width=WIDTH)
        bins.loc[(bins["chrom"] == contig) & bins["start"].between(start, end), ["log2", "ratio"]] = np.nan
        planted.write_table(files[name]["ratios"], "ratios", name, bins)
    variants = [
        ("kid", *GAIN[:3], "DUP", 3, 3, "mother", 30, 3, 2, 1, 2, "the father may be wrong"),
        ("kid", *LOSS[:3], "DEL", 1, 1, "de_novo", 25, 2, 2, 0, 2, "the father may be wrong"),
    ]
    options = {
        "genes": planted.write_rows(folder / "genes.bed", planted.GENES),
        "cytobands": planted.write_rows(folder / "bands.txt", planted.BANDS),
        "pedigree": planted.write_rows(folder / "run.ped", [("<b>F", "kid", "dad", "mum", 2, 2)]),
        "family_table": planted.write_rows(folder / "families.tsv", [FAMILY_COLUMNS, *variants]),
        "watch": planted.write_rows(folder / "watch.txt", [[gene[3]] for gene in planted.GENES] + [["NOPE"]]),
    }
    return files, options


def prenatal(folder):
    """Two boys at a fetal fraction of 20%. One has trisomy 21, and the other's mother a duplication."""

    def pregnancy(verdict):
        summary = planted.nipt_summary() | {"fetal_fraction": 0.2, "fetal_karyotype": "XY"}
        for row, word in zip(summary["chromosomes"], (verdict, "normal", "normal"), strict=True):
            row["verdict"] = word
        return summary

    files = written(folder, {"boy": ([], pregnancy("normal")), "t21": ([], pregnancy("trisomy"))})
    x = ("chrX", 2_800_000, 155_700_000, 1.8)
    for name, event, origin in (("boy", GAIN, "maternal"), ("t21", (*TRISOMY[:3], 2.2), "fetal")):
        planted.write_table(
            files[name]["segments"], "segments", name, planted.segment_rows([event, x], width=WIDTH)
        )
        calls = planted.call_rows([event]).assign(type="DUP", copy_number=3, origin=origin)
        planted.write_table(files[name]["calls"], "calls", name, calls)
    return files


def tumors(folder):
    """One with a doubtful purity and known copies, and one with no purity."""
    fit = {
        "purity": 0.71,
        "purity_interval": [0.655, 0.9],
        "ploidy": 3.0,
        "purity_note": "Another fit is as good.",
    }
    files = written(folder, {"rich": ([], fit | {"assay": "tumor"}), "faint": ([], {"assay": "tumor"})})
    rows = [
        ("chr21", 0, 25_000_000, 3, 1, "neutral", "false"),
        ("chr21", 25_000_000, 27_000_000, 40, 1, "amplification", "false"),
        ("chr21", 27_000_000, 46_700_000, 3, 1, "neutral", "false"),
        ("chr22", 0, 50_800_000, 2, 0, "loss", "true"),
    ]
    header = (
        "chrom",
        "start",
        "end",
        "copy_number",
        "minor",
        "state",
        "loh",
        "cell_fraction",
        "normal_copy_number",
    )
    for name, own in (("rich", rows), ("faint", [(*row[:3], *["NA"] * 4) for row in rows])):
        files[name]["copy_number"] = planted.write_rows(
            folder / f"{name}.copy_number.tsv", [header, *((*row, 1, 2) for row in own)]
        )
    return files
