"""Small studies that need a panel of normals, and what the commands themselves make of them."""

import gzip
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from copystep.simulate.alignments import simulate_sample
from copystep.simulate.counts import simulate_counts
from copystep.simulate.genomes import Event, random_sequence
from helpers import copystep, save
from platforms.support import CASE, DATA, NORMAL, REFERENCE, direct

MINIATURE = {f"chr{number}": 1_000_000 for number in range(1, 23)}


@dataclass
class Study:
    """`options` are for every stage, and `finding` is a call that the case must get."""

    case: Path
    controls: dict[str, Path]
    reference: Path
    options: dict
    finding: tuple[str, str]

    def expected(self, folder):
        """The results of count, panel and run, in `folder`."""
        folder.mkdir()
        counting = {name: self.options.get(name) for name in ("targets", "recipe")}
        building = {name: self.options.get(name) for name in ("assay", "recipe")}
        counts = [folder / f"{name}.tsv.gz" for name in self.controls]
        for (name, source), table in zip(self.controls.items(), counts, strict=True):
            copystep("count", source, sample=name, reference=self.reference, output=table, **counting)
        copystep("panel", *counts, reference=self.reference, output=folder / "panel.npz", **building)
        details = {"sample": "case", "panel": folder / "panel.npz", "reference": self.reference}
        return direct(folder, self.case, **details, **self.options)


def exome(folder, seeds=(11, 12)):
    targets = folder / "targets.bed"
    contigs = {"chr1": 150_000, "chr2": 100_000}
    targets.write_text(
        "".join(
            f"{name}\t{at}\t{at + 1200}\n" for name, size in contigs.items() for at in range(0, size, 2000)
        )
    )
    controls = {"c0": NORMAL}
    for seed in seeds:
        controls[f"c{seed}"] = simulate_sample(
            folder, events=(), seed=seed, sample=f"c{seed}", contigs=contigs
        ).alignments
    return Study(CASE, controls, REFERENCE, {"targets": targets}, ("chr1", "DEL"))


class SequencingRun:
    """A trio and others on targets, with no controls. `expected` is from the one command."""

    def __init__(self, folder):
        study = exome(folder, range(11, 15))
        self.samples = dict(sorted({"case": study.case, **study.controls}.items()))
        self.options = study.options | {"pedigree": folder / "family.ped", "genes": DATA / "genes.bed"}
        self.options["pedigree"].write_text("F\tcase\tc0\tc11\t2\t2\n")
        self.sheet = "sample,alignments\n" + "".join(
            f"{name},{path}\n" for name, path in self.samples.items()
        )
        (folder / "run.csv").write_text(self.sheet)
        given = {"samplesheet": folder / "run.csv", "panel_from_batch": True}
        self.expected = direct(folder / "direct", **given, **self.options)


def pregnancies(folder, **options):
    rng = np.random.default_rng(0)
    fasta = b"".join(
        f">{name}\n".encode() + random_sequence(size, rng).tobytes() + b"\n"
        for name, size in MINIATURE.items()
    )
    reference = folder / "miniature.fa.gz"
    reference.write_bytes(gzip.compress(fasta, 1))

    def counts(name, seed, *events):
        table = simulate_counts(
            MINIATURE, events, bin_size=5000, fragments=800, purity=0.2, waves=0.002, gc_waves=0, seed=seed
        )
        return save(table.drop(columns="gc"), folder / f"{name}.tsv")

    controls = {f"c{seed}": counts(f"c{seed}", seed) for seed in range(1, 6)}
    return Study(
        counts("case", 9, Event("chr21", 0, 1_000_000, 3)), controls, reference, options, ("chr21", "DUP")
    )


STUDIES = {
    "exome": exome,
    "nipt": lambda folder: pregnancies(folder, assay="nipt"),
    "recipe-wisecondorx": lambda folder: pregnancies(folder, recipe="wisecondorx"),
}
