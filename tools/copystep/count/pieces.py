"""Counts one piece of a file, and merges the pieces into the tables that a single pass gives.

A piece holds its sums and, unthinned, its junction evidence, which the merge thins as a single pass would.
"""

import hashlib
from collections.abc import Callable
from typing import Any

import numpy as np

from copystep import __version__
from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome
from copystep.core.genome.positions import MAX_POSITION
from copystep.core.io.formats import ALIGNMENT_FORMATS, PIECE_MAGIC
from copystep.core.io.inputs import sample_name
from copystep.core.runtime.log import note
from copystep.count.alignments.reading import choose_sample, reading
from copystep.count.alignments.source import Decoding, Source
from copystep.count.alignments.splitting import plan_cuts
from copystep.count.counter import Counter
from copystep.count.frames import FrameReader, FrameWriter
from copystep.count.junctions.evidence import EVIDENCE

SUMS_PER_FRAME = 1 << 20
IN_ORDER = "join all the pieces of one file with cat, in their order"


def fingerprint(counter: Counter) -> str:
    """Of all that decides what a read adds, and where."""
    digest = hashlib.sha256(repr((counter.tally.rules, counter.targets is None)).encode())
    for places in (
        counter.tally.edges,
        *([counter.alleles.sites, counter.alleles.codes] if counter.alleles else []),
    ):
        digest.update(places.data)
    return digest.hexdigest()


def write_piece(
    source: Source,
    file: FrameWriter,
    piece: tuple[int, int],
    decoding: Decoding,
    given: str | None,
    counter_for: Callable[[Genome], Counter],
) -> None:
    if source.format not in ALIGNMENT_FORMATS:
        raise DataError(source.path, "it holds counts, and --piece needs reads", "give a BAM or CRAM file")
    number, pieces = piece
    cuts = plan_cuts(source, pieces)
    if not cuts and number == 1 < pieces:
        note(f"{source.path} is neither a CRAM 3 nor a BAM with a fitting index, so piece 1 counts all of it")
    span = (cuts[number - 1], cuts[number]) if cuts else None
    with reading(source, decoding, span) as reader:
        sample, read_groups = choose_sample(reader, given)
        counter = counter_for(reader.genome)
        start = hashlib.sha256(source.start).hexdigest()
        whole = {
            "sample": sample,
            "groups": read_groups,
            "contigs": reader.genome.lengths,
            "file": [source.size, start],
        }
        file.put_json({"copystep": __version__, "number": number, "pieces": pieces, "cuts": cuts})
        file.put_json(whole | {"rules": fingerprint(counter)})
        counter.add(reader.batches(read_groups) if cuts or number == 1 else (), file.put_array)
        file.put_array(np.empty(0, EVIDENCE))
        for sums in counter.sums():
            for at in range(0, len(sums), SUMS_PER_FRAME):
                part = sums[at : at + SUMS_PER_FRAME]
                file.put_array(part if part.any() else part[:0])
        file.put_json([place // MAX_POSITION for place in reader.span])


def take_descriptions(file: FrameReader, number: int) -> tuple[dict[str, Any], dict[str, Any]]:
    """What a piece says of how the file was cut, and of the file."""
    if not file.has_more() or file.take(len(PIECE_MAGIC)) != PIECE_MAGIC:
        raise DataError(file.path, f"piece {number} is missing", IN_ORDER)
    cutting = file.take_json()
    if cutting["copystep"] != __version__:
        cause = f"piece {number} was counted by copystep {cutting['copystep']}"
        raise DataError(file.path, cause, "count and merge the pieces with one version")
    if (found := cutting.pop("number")) != number:
        raise DataError(file.path, f"piece {found} stands where piece {number} should", IN_ORDER)
    return cutting, file.take_json()


def add_piece(file: FrameReader, counter: Counter) -> list[int]:
    """Returns the first and last contig that it has reads on, if any."""
    while len(rows := file.take_array(EVIDENCE)):
        counter.finder.add(rows)
    for sums in counter.sums():
        for at in range(0, len(sums), SUMS_PER_FRAME):
            if len(part := file.take_array(sums.dtype)):
                sums[at : at + SUMS_PER_FRAME] += part
    return file.take_json()


def merge_pieces(
    source: Source, given: str | None, counter_for: Callable[[Genome], Counter]
) -> tuple[str, Counter]:
    path, file = source.path, FrameReader(source.path, source)
    with file.checking():
        first = cutting, whole = take_descriptions(file, 1)
        counter = counter_for(Genome(whole["contigs"]))
        if whole["rules"] != fingerprint(counter):
            cause = "its pieces were counted with other bins, sites or rules"
            raise DataError(path, cause, "give the merge the options that the pieces had")
        if whole["groups"] and given not in (None, whole["sample"]):
            cause = f"its pieces hold the reads of {whole['sample']}, one of several samples in their file"
            raise DataError(path, cause, f"count the pieces with --sample {given} too")
        last_contig = -1
        for number in range(1, cutting["pieces"] + 1):
            if number > 1 and take_descriptions(file, number) != first:
                cause = f"piece {number} is of another file, index or settings than piece 1"
                raise DataError(path, cause, "count all the pieces alike")
            contigs = add_piece(file, counter)
            if contigs and contigs[0] <= last_contig:
                cause = "the alignments are not sorted by position, or their index is not their own"
                raise DataError(path, cause, "sort and index them with samtools, and count again")
            last_contig = max([last_contig, *contigs])
        if file.has_more():
            raise DataError(path, f"it goes on after its {cutting['pieces']} pieces", IN_ORDER)
        return sample_name(path, given, whole["sample"]), counter
