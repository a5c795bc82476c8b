"""Tables with known events, written as text without the product's own writer."""

import itertools
import json
from pathlib import Path

import numpy as np
import pandas as pd

# The real lengths, by which the build is recognised.
HG38 = {"chr21": 46_709_983, "chr22": 50_818_468, "chrX": 156_040_895}
EVENTS = (
    ("chr21", 20_000_000, 30_000_000, 3),
    ("chr22", 18_900_000, 21_100_000, 1),
    ("chr22", 40_000_000, 40_040_000, 0),
)
GENES = (
    ("chr21", 25_880_000, 26_170_000, "APP"),
    ("chr22", 19_750_000, 19_790_000, "TBX1"),
    ("chr22", 30_000_000, 30_100_000, "QUIET"),
    ("chr22", 40_030_000, 40_130_000, "CLIPPED"),
    ("chrX", 31_000_000, 33_000_000, "DMD"),
)
BANDS = (
    ("chr21", 0, 7_000_000, "p12", "stalk"),
    ("chr21", 7_000_000, 10_900_000, "p11.2", "gneg"),
    ("chr21", 10_900_000, 13_000_000, "q11.1", "acen"),
    ("chr21", 13_000_000, 25_000_000, "q21.1", "gpos100"),
    ("chr21", 25_000_000, 46_709_983, "q22.1", "gneg"),
    ("chr22", 0, 17_400_000, "q11.1", "acen"),
    ("chr22", 17_400_000, 21_700_000, "q11.21", "gneg"),
    ("chr22", 21_700_000, 50_818_468, "q13.1", "gpos50"),
    ("chrX", 0, 60_000_000, "p11", "gneg"),
    ("chrX", 60_000_000, 156_040_895, "q21", "gpos75"),
)


def write_rows(path, rows, above=""):
    Path(path).write_text(above + "".join("\t".join(map(str, row)) + "\n" for row in rows))
    return path


def write_table(path, kind, sample, frame, lengths=HG38, notes=()):
    lines = [f"kind={kind}", "format=1", f"sample={sample}", *notes]
    lines += [f"contig={contig},{length}" for contig, length in lengths.items()]
    body = frame.to_csv(sep="\t", index=False, na_rep="NA", float_format="%.4f", quoting=3)
    path.write_text("".join(f"##{line}\n" for line in lines) + "#" + body)
    return path


def ratio_rows(events=EVENTS, lengths=HG38, width=20_000, reads=100, seed=1):
    rng = np.random.default_rng(seed)
    starts = {contig: np.arange(0, length - width + 1, width) for contig, length in lengths.items()}
    frame = pd.concat(
        [pd.DataFrame({"chrom": contig, "start": at, "end": at + width}) for contig, at in starts.items()],
        ignore_index=True,
    )
    copies = np.full(len(frame), 2.0)
    for contig, start, end, count in events:
        copies[(frame["chrom"] == contig) & frame["start"].between(start, end - 1)] = count
    gc = rng.uniform(0.3, 0.6, len(frame))
    expected = reads * (1.45 - gc)
    observed = rng.poisson(expected * copies / 2)
    return frame.assign(
        log2=np.log2(np.maximum(observed, 0.5) / expected),
        weight=expected * np.log(2) ** 2,
        mask=".",
        ratio=observed / expected,
        reads=observed,
        gc=gc,
    )


def segment_rows(events=EVENTS, lengths=HG38, width=20_000):
    rows = []
    for contig, length in lengths.items():
        own = {start: count for name, start, _, count in events if name == contig}
        cuts = sorted({0, length // width * width, *(at for e in events if e[0] == contig for at in e[1:3])})
        for start, end in itertools.pairwise(cuts):
            rows.append((contig, start, end, (end - start) // width, level(own.get(start, 2))))
    return pd.DataFrame(rows, columns=["chrom", "start", "end", "bins", "log2"])


def level(copies):
    return np.log2(max(copies / 2, 2**-8))


def call_rows(events=EVENTS, width=20_000):
    frame = pd.DataFrame(list(events), columns=["chrom", "start", "end", "copy_number"])
    frame.insert(3, "type", np.where(frame["copy_number"] < 2, "DEL", "DUP"))
    return frame.assign(
        log2=[level(copies) for copies in frame["copy_number"]],
        quality=15.0 + 20 * np.arange(len(frame)),
        filter="PASS",
        normal_copy_number=2,
        bins=(frame["end"] - frame["start"]) // width,
        start_low=frame["start"],
        start_high=frame["start"],
        end_low=frame["end"],
        end_high=frame["end"],
    )


def write_sample(folder, name="S1", events=EVENTS, lengths=HG38, width=20_000, stem=None, **summary):
    """A sample's four files, as keyword arguments of the plot stage."""
    stem = stem or name
    notes = ["segment.method=cbs", "segment.cbs_alpha=0.01"]
    frames = {
        "ratios": ratio_rows(events, lengths, width),
        "segments": segment_rows(events, lengths, width),
        "calls": call_rows(events, width),
    }
    files = {
        kind: write_table(folder / f"{stem}.{kind}.dat", kind, name, frame, lengths, notes)
        for kind, frame in frames.items()
    }
    files["summary"] = folder / f"{stem}.summary.dat"
    usual = {"schema_version": 1, "sample": name, "assay": "germline", "sex": "female", "neutral_ratio": 1.0}
    usual |= {
        "mean_depth": 0.75,
        "noise": {"bin_sd": 0.1, "sd_by_length": {"100000": 0.045, "1000000": 0.02}},
    }
    usual |= {"smallest_detectable_bp": 40_000, "calls": {"passed": len(events), "filtered": 0}}
    usual |= {"quality_control": {"passed": True, "reasons": []}}
    files["summary"].write_text(json.dumps(usual | summary))
    return files


def write_evidence(folder, name="S1"):
    """Junctions across the second event, astray and between contigs; SNPs that the event makes homozygous."""
    contig, start, end, _ = EVENTS[1]
    junction = {"chrom": contig, "start": start, "end": start + 1, "type": "DEL", "side": "left"}
    junction |= {"position": start, "mate_chrom": contig, "mate_start": end, "mate_end": end + 1}
    junction |= {"mate_side": "right", "mate_position": end, "fragments": 17, "split_reads": 9}
    stray = junction | {"mate_position": end + 1_500_000, "fragments": 1}
    between = junction | {"chrom": "chr21", "start": 20_000_000, "end": 20_000_001, "position": 20_000_000}
    between |= {"type": "BND", "mate_position": 22_500_000, "fragments": 5}
    junctions = pd.DataFrame([between, junction, stray]).assign(pairs=8, mapq=60)
    at = np.arange(16_000_000, 50_000_000, 20_000)
    rng = np.random.default_rng(2)
    alternative = rng.binomial(40, np.where((at >= start) & (at < end), rng.integers(0, 2, len(at)), 0.5))
    sites = pd.DataFrame({"chrom": contig, "start": at, "end": at + 1})
    sites = sites.assign(ref_reads=40 - alternative, alt_reads=alternative)
    return {
        "junctions": write_table(folder / "junctions.dat", "junctions", name, junctions),
        "alleles": write_table(folder / "alleles.dat", "alleles", name, sites),
        "genes": write_rows(folder / "genes.dat", GENES),
        "cytobands": write_rows(folder / "bands.dat", BANDS),
        "known_regions": write_rows(folder / "known.dat", [("chr22", 19_000_000, 21_500_000, "DiGeorge")]),
    }


def nipt_summary():
    rng = np.random.default_rng(3)
    chromosomes = [
        {
            "chrom": contig,
            "z": z,
            "ratio": 1 + z / 250,
            "verdict": verdict,
            "control_z": list(rng.normal(size=30)),
        }
        for contig, z, verdict in (
            ("chr21", 9.4, "trisomy"),
            ("chr22", -0.3, "normal"),
            ("chrX", 1.0, "not assessed"),
        )
    ]
    return {"assay": "nipt", "fetal_fraction": 0.081, "fetal_sex": "male", "chromosomes": chromosomes}
