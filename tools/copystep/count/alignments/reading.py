"""Opens alignments of any format for one pass."""

import contextlib
from collections.abc import Generator, Iterator

import numpy as np

from copystep.core.errors import DataError
from copystep.core.io.bgzf import is_bgzf
from copystep.core.io.inputs import sample_name
from copystep.count.alignments.bam import BamReader
from copystep.count.alignments.inflate import inflated_chunks
from copystep.count.alignments.source import Decoding, Source
from copystep.count.alignments.splitting import bam_range, cram_range


def bam_content(source: Source, decoding: Decoding) -> Generator[np.ndarray]:
    if source.format == "bam" and is_bgzf(source.start):
        yield from inflated_chunks(source.path, source, decoding.threads)
        return
    from copystep.count.alignments.htslib import converted_chunks

    yield from converted_chunks(source, decoding)


def choose_sample(reader: BamReader, given: str | None) -> tuple[str, list[str] | None]:
    """The sample's name and, if the file holds others too, its read groups."""
    samples = reader.samples()
    if len(samples) < 2:
        return sample_name(reader.path, given, next(iter(samples), None)), None
    if given not in samples:
        cause = f"it holds {len(samples)} samples ({', '.join(map(repr, list(samples)[:10]))})"
        raise DataError(reader.path, cause, "choose one with --sample")
    return sample_name(reader.path, given, None), samples[given]


@contextlib.contextmanager
def reading(source: Source, decoding: Decoding, span: tuple[int, int] | None = None) -> Iterator[BamReader]:
    """A reader that has taken the header, of all the records or of those between two offsets."""
    path, threads = source.path, decoding.threads
    with contextlib.ExitStack() as stack:

        def closed_later(content: Generator[np.ndarray]) -> Iterator[np.ndarray]:
            return stack.enter_context(contextlib.closing(content))

        if span and source.format == "cram":
            part = stack.enter_context(cram_range(source, *span))
            reader = BamReader(path, closed_later(bam_content(part, decoding)))
        elif span and span[0] == 0:  # the range that holds the header
            reader = BamReader(path, closed_later(bam_range(path, *span, threads)))
        else:
            reader = BamReader(path, closed_later(bam_content(source, decoding)))
            if span:
                reader.continue_with(closed_later(bam_range(path, *span, threads)))
        yield reader
