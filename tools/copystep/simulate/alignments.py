"""A small sample with planted copy number variants: its reference, its reads and the truth."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path

import numpy as np
import pysam

from copystep.simulate.genomes import Event, gc_bias, other_bases, random_sequence, rearrange
from copystep.simulate.reads import FRAGMENT_MEAN, draw_fragments, sam_lines

CONTIGS = {"chr1": 900_000, "chr2": 600_000}
EVENTS = (
    Event("chr1", 150_230, 190_780, 1),
    Event("chr1", 420_410, 425_160, 0),
    Event("chr1", 640_075, 700_520, 3),
    Event("chr2", 120_640, 145_310, 4),
    Event("chr2", 380_000, 430_000, 1, junction=False),
)
LINE_BASES = 60
GENOTYPES = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], bool)  # whether each haplotype has the other allele


@dataclass(frozen=True)
class SimulatedSample:
    name: str
    reference: Path
    alignments: Path
    truth: Path  # BED: chrom, start, end, type, copies
    snps: Path | None
    events: tuple[Event, ...]


def simulate_sample(
    folder: Path,
    *,
    events: Sequence[Event] = EVENTS,
    depth: float = 12,
    purity: float = 1,
    seed: int = 1,
    sample: str = "demo",
    contigs: Mapping[str, int] = CONTIGS,
    snp_spacing: int | None = None,
) -> SimulatedSample:
    """Write reference.fa, SAMPLE.bam and SAMPLE.truth.bed, with indexes, and snps.vcf if sites are spaced.

    The reference, sites and genotypes depend only on `contigs` and `snp_spacing`, so samples that differ in
    the rest share them, as a tumor and its normal do. Half of the sites are heterozygous.
    """
    if unknown := [event for event in events if event.contig not in contigs]:
        raise ValueError(f"{unknown[0]} is not on the simulated contigs")
    folder.mkdir(parents=True, exist_ok=True)
    genome_rng, rng = np.random.default_rng(0), np.random.default_rng([1, seed])
    genome = {name: random_sequence(length, genome_rng) for name, length in contigs.items()}
    sites = {name: np.arange(snp_spacing or size, size, snp_spacing or 1) for name, size in contigs.items()}
    result = SimulatedSample(
        sample,
        folder / "reference.fa",
        folder / f"{sample}.bam",
        folder / f"{sample}.truth.bed",
        folder / "snps.vcf" if snp_spacing else None,
        tuple(events),
    )
    write_fasta(result.reference, genome)
    if result.snps:
        write_sites(result.snps, genome, sites)
    result.truth.write_text(
        "".join(f"{e.contig}\t{e.start}\t{e.end}\t{e.type}\t{e.copies}\n" for e in events)
    )
    header = {
        "HD": {"VN": "1.6", "SO": "coordinate"},
        "SQ": [{"SN": name, "LN": length} for name, length in contigs.items()],
        "RG": [{"ID": "1", "SM": sample}],
    }
    with pysam.AlignmentFile(str(result.alignments), "wb", header=header, format_options=[b"level=1"]) as bam:  # type: ignore[list-item]
        for name, sequence in genome.items():
            genotypes = genome_rng.choice(GENOTYPES, len(sites[name]))
            variants = [sites[name][genotypes[:, haplotype]] for haplotype in (0, 1)]
            cells = [([event for event in events if event.contig == name], purity), ([], 1 - purity)]
            for _, line in sorted(
                sequence_contig(name, sequence, variants, cells, depth, rng), key=itemgetter(0)
            ):
                bam.write(pysam.AlignedSegment.fromstring(line, bam.header))
    pysam.index(str(result.alignments))
    return result


def sequence_contig(
    name: str,
    sequence: np.ndarray,
    variants: Sequence[np.ndarray],
    cells: Sequence[tuple[Sequence[Event], float]],
    depth: float,
    rng: np.random.Generator,
) -> Iterator[tuple[int, str]]:
    """Reads from both haplotypes of each kind of cell, which is its events and its share."""
    bias = gc_bias(sequence, FRAGMENT_MEAN)
    for haplotype, changed in enumerate(variants):
        own = sequence.copy()
        own[changed] = other_bases(own[changed])
        for kind, (events, share) in enumerate(cells):
            if share:
                origin, weight = rearrange(len(sequence), events, haplotype)
                starts = draw_fragments(weight * bias[origin], depth * share / 2, rng)
                yield from sam_lines(
                    name, f"{name}.{haplotype}{kind}.", own[origin].tobytes().decode(), origin, starts
                )


def write_fasta(path: Path, genome: Mapping[str, np.ndarray]) -> None:
    with path.open("w") as file:
        for name, sequence in genome.items():
            text = sequence.tobytes().decode()
            print(
                f">{name}",
                *(text[at : at + LINE_BASES] for at in range(0, len(text), LINE_BASES)),
                sep="\n",
                file=file,
            )
    pysam.faidx(str(path))


def write_sites(path: Path, genome: Mapping[str, np.ndarray], sites: Mapping[str, np.ndarray]) -> None:
    lines = ["##fileformat=VCFv4.2"]
    lines += [f"##contig=<ID={name},length={len(sequence)}>" for name, sequence in genome.items()]
    lines.append("#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO")
    for name, positions in sites.items():
        bases = genome[name][positions]
        for position, ref, alt in zip(positions, bases, other_bases(bases), strict=True):
            lines.append(f"{name}\t{position + 1}\t.\t{chr(ref)}\t{chr(alt)}\t.\tPASS\t.")
    path.write_text("\n".join(lines) + "\n")
