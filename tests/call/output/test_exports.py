"""The call stage's exports, read by the programs that they are for."""

import json
import subprocess

import numpy as np
import pandas as pd
import pytest

import planted
from copystep.call.output.vcf import genotype, record, vcf_text
from copystep.call.settings import CallSettings
from copystep.call.stage import call
from copystep.core.kinds import read_ratios
from copystep.genotype.vcf_input import parse_vcf
from helpers import copystep, program, rows, text_of

LENGTHS = {"chr1": 1_000_000, "chr2": 1_000_000}
MANY = (
    ("chr1", 0, 30_000, 1),
    ("chr1", 200_000, 300_000, 3),
    ("chr1", 500_000, 510_000, 0),
    ("chr2", 400_000, 420_000, 4),
    ("chr2", 960_000, 1_000_000, 1),
)
CASES = {"none": (), "one": MANY[1:2], "many": MANY}
GENES = (
    ("chr1", 210_000, 220_000, "a b;c=d%"),
    ("chr1", 509_000, 600_000, "=cmd"),
    ("chr2", 100_000, 100_200, "QUIET"),
    ("chr2", 700_500, 701_000, "MASKED"),
)
ENDINGS = {"output": "bed", "vcf": "vcf.gz", "seg": "seg", "bedgraph": "bedgraph.gz"}
ENDINGS |= {"multiqc": "copystep_mqc.json", "gene_table": "genes.tsv"}


def run(name, *arguments):
    result = subprocess.run([program(name), *map(str, arguments)], capture_output=True, text=True)
    assert result.returncode == 0 and "[W::" not in result.stderr and "[E::" not in result.stderr, (
        result.stderr
    )
    return result.stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("exports"), np.random.default_rng(1)
    bases = {contig: "".join(rng.choice(list("ACGTacgt"), length)) for contig, length in LENGTHS.items()}
    (folder / "ref.fa").write_text("".join(f">{contig}\n{text}\n" for contig, text in bases.items()))
    shared = {"reference": folder / "ref.fa", "genes": planted.write_rows(folder / "genes.bed", GENES)}
    for name, events in CASES.items():
        ratios = planted.ratio_rows(events, LENGTHS, 1000)
        masked = (ratios["chrom"] == "chr2") & ratios["start"].between(700_000, 704_000)
        ratios.loc[masked, ["log2", "ratio", "weight", "mask"]] = np.nan, np.nan, 0, "gap"
        ratios = planted.write_table(folder / f"{name}.ratios", "ratios", name, ratios, LENGTHS)
        segments = planted.segment_rows(events, LENGTHS, 1000)
        segments = planted.write_table(folder / f"{name}.segments", "segments", name, segments, LENGTHS)
        outputs = {option: folder / f"{name}.{ending}" for option, ending in ENDINGS.items()}
        newer = {"output": folder / "unused.bed", "vcf": folder / f"{name}.4.4.vcf.gz", "vcf_version": "4.4"}
        call(CallSettings(segments=segments, ratios=ratios, **shared, **newer))
        if name == "many":
            copystep("call", segments, ratios=ratios, **shared, **outputs)
        else:
            call(CallSettings(segments=segments, ratios=ratios, **shared, **outputs))
    return folder


@pytest.mark.parametrize("ending", ["vcf.gz", "4.4.vcf.gz"])
@pytest.mark.parametrize("name", CASES)
def test_vcf_is_accepted_and_equals_the_bed(folder, name, ending):
    vcf = folder / f"{name}.{ending}"
    run("bcftools", "norm", "-c", "e", "-f", folder / "ref.fa", "-Ob", "-o", folder / "unused.bcf", vcf)
    run("tabix", "-f", "-p", "vcf", vcf)
    fields = run("bcftools", "query", "-i", 'FILTER="PASS"', "-f", r"%CHROM %POS %END %SVTYPE [%CN]\n", vcf)
    bed = rows(folder / f"{name}.bed")
    assert fields.splitlines() == [
        f"{row.chrom} {max(row.start, 1)} {row.end} {row.type} {row.copy_number}" for row in bed.itertuples()
    ]
    assert list(bed["copy_number"]) == [event[3] for event in CASES[name]]
    assert len(run("tabix", vcf, "chr1:250000-250001").splitlines()) == (name != "none")


@pytest.mark.parametrize("name", CASES)
def test_bed_seg_and_bedgraph(folder, name):
    inside = run("bedtools", "intersect", "-u", "-a", folder / f"{name}.bed", "-b", folder / f"{name}.vcf.gz")
    assert len(inside.splitlines()) == len(CASES[name])
    seg = rows(folder / f"{name}.seg")
    assert list(seg) == ["ID", "chrom", "loc.start", "loc.end", "num.mark", "seg.mean"]
    planned = planted.segment_rows(CASES[name], LENGTHS, 1000)
    assert list(seg["loc.start"]) == list(planned["start"] + 1) and list(seg["loc.end"]) == list(
        planned["end"]
    )
    np.testing.assert_allclose(seg["seg.mean"], planned["log2"], atol=0.1)
    run("tabix", "-f", "-p", "bed", folder / f"{name}.bedgraph.gz")
    track = pd.read_csv(folder / f"{name}.bedgraph.gz", sep="\t", header=None)
    assert (
        track.to_numpy().tolist() == rows(folder / f"{name}.ratios").dropna().iloc[:, :4].to_numpy().tolist()
    )


def test_gene_table_and_names(folder):
    genes = rows(folder / "many.genes.tsv").set_index("gene")
    assert genes["copy_number"].fillna(-1).to_dict() == {"a b;c=d%": 3, "'=cmd": 0, "QUIET": 2, "MASKED": -1}
    assert genes.loc["'=cmd", "called_fraction"] == pytest.approx(1 / 91, abs=0.003)
    assert list(rows(folder / "many.bed")["genes"]) == [".", "a b;c=d%", "'=cmd", ".", "."]
    assert "GENES=a%20b%3Bc%3Dd%25\t" in text_of(folder / "many.vcf.gz")


@pytest.mark.parametrize("name", ["none", "many"])
def test_truvari_matches_the_planted_events(folder, tmp_path, name):
    lines = ["##fileformat=VCFv4.2", *(f"##contig=<ID={c},length={n}>" for c, n in LENGTHS.items())]
    for key, kind in (("SVTYPE", "String"), ("END", "Integer"), ("SVLEN", "Integer")):
        lines.append(f'##INFO=<ID={key},Number=1,Type={kind},Description="">')
    lines += ['##FORMAT=<ID=GT,Number=1,Type=String,Description="">']
    lines += ["#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ttruth"]
    for contig, start, end, copies in MANY:
        kind = "DEL" if copies < 2 else "DUP"
        info = f"SVTYPE={kind};END={end};SVLEN={end - start}"
        lines.append(f"{contig}\t{max(start, 1)}\t.\tN\t<{kind}>\t.\tPASS\t{info}\tGT\t0/1")
    (tmp_path / "truth.vcf").write_text("\n".join(lines) + "\n")
    truth, ours = tmp_path / "truth.vcf.gz", folder / f"{name}.vcf.gz"
    run("bcftools", "view", "-Oz", "-o", truth, tmp_path / "truth.vcf")
    for vcf in (truth, ours):
        run("tabix", "-f", "-p", "vcf", vcf)
    run("truvari", "bench", "-b", truth, "-c", ours, "--sizemax", -1, "--passonly", "-o", tmp_path / "bench")
    scores = json.loads((tmp_path / "bench/summary.json").read_text())
    assert (scores["TP-comp"], scores["FP"]) == (len(CASES[name]), 0)


def test_multiqc_makes_one_table(folder, tmp_path):
    run("multiqc", "--no-version-check", "--no-ai", "-m", "custom_content", "-o", tmp_path, folder)
    (table,) = (tmp_path / "multiqc_data").glob("multiqc_copystep*.txt")
    found = pd.read_csv(table, sep="\t", index_col=0).rename(columns=str.lower)
    assert found["calls"].to_dict() == {name: len(events) for name, events in CASES.items()}


@pytest.mark.parametrize(
    ("kind", "copies", "normal", "minor", "expected"),
    [
        ("DEL", 0, 2, None, "1/1"),
        ("DEL", 1, 2, None, "0/1"),
        ("DEL", 0, 1, None, "1"),
        ("DEL", 2, 4, None, "0/0/1/1"),
        ("DEL", None, 2, None, "./1"),
        ("DUP", 3, 2, None, "0/1"),
        ("DUP", 2, 1, None, "1"),
        ("DUP", 4, 2, None, "./1"),
        ("DUP", 4, 2, 1, "0/1"),
        ("DUP", 4, 2, 2, "1/1"),
        ("DUP", 1, 0, None, "."),
        ("LOH", 2, 2, 0, "./."),
    ],
)
def test_genotypes(kind, copies, normal, minor, expected):
    known = {"type": kind, "copy_number": copies, "normal_copy_number": normal, "minor_copy_number": minor}
    assert genotype({key: value for key, value in known.items() if value is not None}) == expected


@pytest.mark.parametrize(
    ("copies", "normal", "minor", "share", "purity", "expected"),
    [
        (6, 2, 1, 1, None, "0/1 6 5"),
        (3, 1, None, 1, None, "1 3 3"),
        (0, 2, None, 1, None, "1/1 0 0"),
        (6, 2, 3, 1, 0.5, "1/1 6 3"),
        (5, 2, 2, 1, 0.5, "./. 5 ."),
        (4, 2, None, 1, None, "./. 4 ."),
        (None, 1, None, None, None, ". . ."),
        (3, 2, None, 0.3, None, "0/1 2.3 1.3"),
        (1, 2, None, 0.4, None, "0/1 1.6 0.6"),
        (4, 2, 1, 0.75, None, "0/1 3.5 2.5"),
        (4, 2, 1, 0.75, 0.5, "0/1 3.75 2.75"),
    ],
)
def test_the_alleles_of_4_4_add_up_to_the_total(
    folder, tmp_path, copies, normal, minor, share, purity, expected
):
    columns = {"copy_number": copies, "normal_copy_number": normal, "minor_copy_number": minor}
    frame = planted.call_rows([("chr1", 0, 400, 3 if copies is None else copies)], 100)
    frame = frame.assign(**columns, cell_fraction=share)
    calls = read_ratios(folder / "none.ratios").holding(frame, "calls")
    summary = {"assay": "tumor", "purity": purity} if purity else {}
    (path := tmp_path / "calls.vcf").write_text(vcf_text(calls, ["A"], summary, "4.4"))
    assert run("bcftools", "query", "-f", "[%GT %CN] %INFO/CN %SVLEN", path).strip() == f"{expected} 400"
    (again,) = parse_vcf(path, path.read_bytes(), of_one_sample=True).frame.fillna(-1).itertuples()
    assert (again.start, again.end, again.copy_number) == (0, 400, -1 if copies is None else copies)


def test_lengths_intervals_and_claims():
    exact = planted.call_rows([("chr1", 100, 400, 1)], 100).iloc[0].to_dict() | {
        "split_reads": 4,
        "mean_copies": 1,
    }
    loose = exact | {"start_low": 0, "start_high": 150, "end_low": 390, "split_reads": pd.NA}

    def info(call, version):
        return record(call, "A", version).split("\t")[7]

    assert info(exact, "4.2") == "SVTYPE=DEL;END=400;SVLEN=-300;CIPOS=0,0;CIEND=0,0;BINS=3"
    assert info(exact, "4.4") == "SVTYPE=DEL;END=400;SVLEN=300;CIPOS=0,0;CIEND=0,0;SVCLAIM=DJ;CN=0;BINS=3"
    assert (
        info(loose, "4.4")
        == "IMPRECISE;SVTYPE=DEL;END=400;SVLEN=300;CIPOS=-99,50;CIEND=-10,0;SVCLAIM=D;CN=0;BINS=3"
    )
