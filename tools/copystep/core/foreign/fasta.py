"""Reads a reference: plain, gzip or bgzip, with or without an index. Nothing is written beside it."""

import codecs
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from copystep.core.errors import DataError
from copystep.core.genome.contigs import Genome
from copystep.core.genome.positions import contig_slices
from copystep.core.io.inputs import content_pieces
from copystep.core.runtime.jit import kernel
from copystep.core.runtime.log import note
from copystep.core.runtime.reuse import reused
from copystep.core.tables.table import Table

CHUNK_BYTES = 1 << 20
MAX_TITLE_BYTES = 100_000
WHITESPACE = bytes(range(33))
OWNER = "the sample"

Shares = tuple[np.ndarray, np.ndarray]
OwnName = Callable[[str], str]  # the sample's name for a contig of the reference, or ""


def sequence_pieces(path: Path) -> Iterator[tuple[str, memoryview]]:
    """Each contig's name, with piece after piece of its lines, line ends included."""
    not_fasta = DataError(
        path, "this is not a FASTA file", "give the reference that the reads were aligned to"
    )
    name, title, seen = "", b"", set()
    for chunk in content_pieces(path, size=CHUNK_BYTES):
        chunk, title, at = title + chunk, b"", 0
        while at < len(chunk):
            mark = chunk.find(b">", at)
            stop = len(chunk) if mark < 0 else mark
            if name:
                yield name, memoryview(chunk)[at:stop]
            elif chunk[at:stop].removeprefix(codecs.BOM_UTF8).strip():
                raise not_fasta
            if mark < 0:
                break
            at = chunk.find(b"\n", mark)
            if at < 0:
                title = chunk[mark:]
                break
            words = chunk[mark + 1 : at].split()
            if not words:
                raise not_fasta
            name = words[0].decode(errors="replace")
            if name in seen:
                raise DataError(path, f"it holds {name} twice", "give each contig once")
            seen.add(name)
        if len(title) > MAX_TITLE_BYTES:
            raise not_fasta
    if not name:
        raise not_fasta


@kernel
def letters_in(text: np.ndarray) -> tuple[int, int, int]:
    """How many are bases of any kind, G or C, and A or T. Sums of a byte each fill a vector register."""
    all_bases = all_strong = all_weak = 0
    for at in range(0, len(text), 128):
        part = text[at : at + 128]
        bases = strong = weak = np.uint8(0)
        for index in range(len(part)):
            upper = np.uint8(part[index] & 0xDF)
            bases = np.uint8(bases + (part[index] > 32))
            strong = np.uint8(strong + ((upper == 67) | (upper == 71)))
            weak = np.uint8(weak + ((upper == 65) | (upper == 84)))
        all_bases, all_strong, all_weak = (
            all_bases + int(bases),
            all_strong + int(strong),
            all_weak + int(weak),
        )
    return all_bases, all_strong, all_weak


@kernel
def tally_bases(
    text: np.ndarray, position: int, start: np.ndarray, end: np.ndarray, gc: np.ndarray, known: np.ndarray
) -> int:
    """Add a piece that starts at `position` to its contig's bins, and return the position after it."""
    row, at = np.searchsorted(end, position, "right"), 0
    while at < len(text):
        inside = row < len(end) and position >= start[row]
        wanted = len(text) if row == len(end) else (end[row] if inside else start[row]) - position
        bases, strong, weak = letters_in(text[at : at + wanted])
        at += wanted
        position += bases
        if inside:
            gc[row] += strong
            known[row] += strong + weak
            row += position == end[row]
    return position


@reused(Table.grid_identity)
def base_composition(path: Path, bins: Table) -> Shares:
    """Each bin's GC share among its A, C, G and T, and its share of other letters. NaN where unknown."""
    lengths, sums = read_matched(bins.genome, partial(count_bases, path, bins))
    return as_shares(path, bins, lengths, *sums)


def count_bases(path: Path, bins: Table, own_name: OwnName) -> tuple[dict[str, int], np.ndarray]:
    start, end = (np.require(bins.frame[name], np.int64, "C").view() for name in ("start", "end"))
    start.flags.writeable = end.flags.writeable = False  # one compiled kernel, whoever made the table
    gc, known = sums = np.zeros((2, len(start)))
    rows_of = dict(contig_slices(bins.frame))
    lengths: dict[str, int] = {}
    for name, piece in sequence_pieces(path):
        rows, text = rows_of.get(own_name(name), slice(0)), np.frombuffer(piece, np.uint8)
        lengths[name] = tally_bases(text, lengths.get(name, 0), start[rows], end[rows], gc[rows], known[rows])
    return lengths, sums


def read_matched[Result](
    genome: Genome, read: Callable[[OwnName], tuple[dict[str, int], Result]]
) -> tuple[dict[str, int], Result]:
    """A reference's lengths show only once it is read. If they belie its names, it is read again."""
    guessed: dict[str, str] = {}

    def guess(name: str) -> str:
        own = name if name in genome.lengths else genome.find(name)
        return own if own and guessed.setdefault(own, name) == name else ""

    lengths, result = read(guess)
    if (spelling := spelling_in(lengths, genome)) == guessed:
        return lengths, result
    own_names = {name: own for own, name in spelling.items()}
    return read(lambda name: own_names.get(name, ""))


def spelling_in(lengths: dict[str, int], genome: Genome) -> dict[str, str]:
    """For each of the genome's contigs, the first of a reference's that stands for it."""
    return {own: name for name, own in reversed(genome.spellings(Genome(lengths)).items())}


def as_shares(path: Path, bins: Table, lengths: dict[str, int], gc: np.ndarray, known: np.ndarray) -> Shares:
    """Turns the numbers of bases into shares, in place, if the reference's `lengths` fit the bins."""
    start, end = bins.frame["start"].to_numpy(), bins.frame["end"].to_numpy()
    rows_of, spelling = dict(contig_slices(bins.frame)), spelling_in(lengths, bins.genome)
    bins.genome.check_matches(Genome(lengths), path, bins.source)
    for contig, rows in rows_of.items():
        if contig not in spelling:
            known[rows] = np.nan
        elif start[rows][-1] > lengths[spelling[contig]] and bins.genome.is_nuclear_chromosome(contig):
            cause = f"{contig} is {lengths[spelling[contig]]:,} bp here, but {bins.source} has bins past that"
            raise DataError(path, cause, "use files of one genome build")
    check_missing(path, bins, [contig for contig in rows_of if contig not in spelling])
    with np.errstate(invalid="ignore"):
        gc /= known
    known /= end - start
    return gc, np.subtract(1, known, out=known)


def check_missing(path: Path, bins: Table, missing: list[str]) -> None:
    """Decoys and alts may be absent, but not a chromosome of a known build on which there are reads."""
    signal = next((name for name in ("reads", "depth") if name in bins.frame), None)
    if missing and signal and bins.genome.build:
        covered = set(bins.frame["chrom"][bins.frame[signal] > 0].unique())
        if needed := [name for name in missing if name in covered and bins.genome.is_autosome(name)]:
            cause = f"it lacks {needed[0]}, on which {bins.source} has reads"
            raise DataError(path, cause, "give the whole reference, or limit the analysis with --regions")
    if missing:
        note(
            f"{path} lacks {len(missing):,} of the contigs, such as {missing[0]}; their GC content is unknown"
        )


def bases_at(path: Path, genome: Genome, contigs: Sequence[str], positions: Sequence[int]) -> list[str]:
    """The base at each 0-based position, in upper case; N if it is ambiguous or the reference lacks it."""
    wanted: dict[str, list[tuple[int, int]]] = {}
    for row, (contig, position) in enumerate(zip(contigs, positions, strict=True)):
        wanted.setdefault(contig, []).append((int(position), row))
    lengths, found = seek_bases(path, genome, wanted) or read_matched(
        genome, partial(stream_bases, path, wanted)
    )
    genome.check_matches(Genome(lengths), path, OWNER)
    letters = (found.get(row, b"N").upper() for row in range(len(contigs)))
    return [letter.decode() if letter in (b"A", b"C", b"G", b"T") else "N" for letter in letters]


Wanted = dict[str, list[tuple[int, int]]]  # contig -> (position, row)
Found = tuple[dict[str, int], dict[int, bytes]]  # contig lengths; row -> base


def stream_bases(path: Path, wanted: Wanted, own_name: OwnName) -> Found:
    lengths: dict[str, int] = {}
    found = {}
    waiting = {contig: sorted(sites, reverse=True) for contig, sites in wanted.items()}
    for name, piece in sequence_pieces(path):
        before = lengths.get(name, 0)
        lengths[name] = before + letters_in(np.frombuffer(piece, np.uint8))[0]
        sites, bases = waiting.get(own_name(name), []), b""
        while sites and sites[-1][0] < lengths[name]:
            position, row = sites.pop()
            bases = bases or piece.tobytes().translate(None, WHITESPACE)
            found[row] = bases[position - before : position - before + 1]
    return lengths, found


def read_index(path: Path) -> dict[str, tuple[int, ...]]:
    rows = [line.split("\t") for line in Path(f"{path}.fai").read_text().splitlines()]
    return {name: (int(length), *map(int, numbers)) for name, length, *numbers in rows}


def check_early(path: Path, genome: Genome, owner: Path) -> None:
    """Refuse a wrong reference before long work, if its index gives it away and the file itself agrees."""
    try:
        genome.check_matches(Genome({name: row[0] for name, row in read_index(path).items()}), path, owner)
    except DataError:
        genome.check_matches(Genome(stream_bases(path, {}, str)[0]), path, owner)
    except OSError, ValueError:
        pass


def seek_bases(path: Path, genome: Genome, wanted: Wanted) -> Found | None:
    """None unless a .fai lies beside the file and agrees with it about where the wanted contigs lie."""
    try:
        index = read_index(path)
        lengths = {name: numbers[0] for name, numbers in index.items()}
        own_names = genome.spellings(Genome(lengths))
        found: dict[int, bytes] = {}
        with path.open("rb") as file:

            def read(offset: int, size: int) -> bytes:
                file.seek(offset)
                return file.read(size)

            for name, (length, offset, line_bases, line_bytes) in index.items():
                if not (sites := wanted.get(own_names.get(name, ""))):
                    continue
                title = read(max(offset - 4096, 0), min(offset, 4096))
                places = [
                    at // line_bases * line_bytes + at % line_bases for at, _ in [*sites, (length - 1, 0)]
                ]
                starts = re.search(rb">%b([ \t\r][^\n]*)?\n\Z" % re.escape(name.encode()), title)
                if not (starts and re.match(rb"[A-Za-z]\s*(>|\Z)", read(offset + places.pop(), 64))):
                    return None
                found |= {
                    row: read(offset + place, 1)
                    for place, (at, row) in zip(places, sites, strict=True)
                    if at < length
                }
    except OSError, ValueError, ZeroDivisionError:
        return None
    return (lengths, found) if found or not wanted else None
