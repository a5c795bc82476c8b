"""Damaged binary files must be refused or change nothing: panels, compositions, pieces and BAM indexes."""

import gzip
import shutil
from functools import cache, partial
from pathlib import Path

import numpy as np
import pysam

from copystep.cli import COMMANDS
from copystep.core.io import bgzf
from copystep.core.options.declaration import load
from copystep.core.panels.file import read_panel
from copystep.count.alignments.splitting import bam_cuts
from faults.mutations import in_a_byte

PANEL = Path(__file__).parents[1] / "formats/1/panels/exons.panel"
DATA = Path(__file__).parents[2] / "galaxy/test-data"


class Misread(Exception):
    pass


def run(stage, **options):
    load(COMMANDS[stage].function)(COMMANDS[stage].settings.of(**options))


def made(stage, folder, **options):
    run(stage, output=folder / "made", **options)
    return (folder / "made").read_bytes()


def counted(folder, alignments=None, **options):
    return made("count", folder, alignments=alignments or folder / "case.bam", bin_size=1000, **options)


def pieces(folder):
    return b"".join(counted(folder, piece=f"{number}/2") for number in (1, 2))


@cache
def originals(folder):
    bam = Path(shutil.copy(DATA / "case.bam", folder))
    pysam.index("-c", str(bam), str(folder / "csi"))
    pysam.index(str(bam))
    reference = DATA / "reference.fa.gz"
    return {
        "bai": (folder / "case.bam.bai").read_bytes(),
        "csi": gzip.decompress((folder / "csi").read_bytes()),
        "pieces": pieces(folder),
        "composition": made("composition", folder, reference=reference),
        "counts": counted(folder),
        "counts with gc": counted(folder, reference=reference),
    }


def panel_trial(path, rng):
    path.write_bytes(in_a_byte(PANEL.read_bytes(), rng))
    panel = read_panel(path)
    with np.load(PANEL) as whole:
        if not all(np.array_equal(values, whole[name], True) for name, values in panel.arrays.items()):
            raise Misread


def pieces_trial(path, rng):
    whole = originals(path.parent)
    path.write_bytes(in_a_byte(whole["pieces"], rng))
    if counted(path.parent, path) != whole["counts"]:
        raise Misread


def composition_trial(path, rng):
    whole = originals(path.parent)
    path.write_bytes(in_a_byte(whole["composition"], rng))
    if counted(path.parent, composition=path) != whole["counts with gc"]:
        raise Misread


def index_trial(kind, tried, path, rng):
    whole, bam = originals(path.parent), path.with_name("case.bam")
    index = in_a_byte(whole[kind], rng)
    path.with_name("case.bam.bai").write_bytes(
        bgzf.compress(index) + bgzf.END_MARKER if kind == "csi" else index
    )
    cuts = bam_cuts(bam, bam.stat().st_size, 2)
    if cuts not in tried:
        tried.append(cuts)
        path.write_bytes(pieces(path.parent))
        if counted(path.parent, path) != whole["counts"]:
            raise Misread


QUICK = {"panel": panel_trial}
SLOW = {"pieces": pieces_trial, "composition": composition_trial}
SLOW |= {kind: partial(index_trial, kind, []) for kind in ("bai", "csi")}
