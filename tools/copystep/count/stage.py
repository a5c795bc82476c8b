"""The count stage, from files to files."""

from functools import partial

import pandas as pd

from copystep.core.annotation.names import names_in, with_names, without_names
from copystep.core.foreign.bed import ANY_KIND, BED_COLUMNS
from copystep.core.foreign.fasta import sequence_pieces
from copystep.core.io.formats import ALIGNMENT_FORMATS, PIECE_MAGIC
from copystep.core.io.outputs import Outputs
from copystep.core.tables.bins import COUNT_COLUMNS
from copystep.core.tables.facts import Facts
from copystep.core.tables.reader import read_table
from copystep.core.tables.writer import write_tables
from copystep.count.absent import judged_for_absent_rows, promised_genome
from copystep.count.alignments.reading import choose_sample, reading
from copystep.count.alignments.source import Decoding, Source, open_source
from copystep.count.composition import MAGIC, write_composition
from copystep.count.counter import Counted
from copystep.count.frames import writing_frames
from copystep.count.imported import import_counts
from copystep.count.inputs import counter_for, read_other_counts, read_plan, shares_of
from copystep.count.junctions.finder import no_junctions
from copystep.count.library.survey import Survey
from copystep.count.pieces import merge_pieces, write_piece
from copystep.count.settings import CompositionSettings, CountInputs, CountSettings

COLUMNS = ("chrom", "start", "end", *COUNT_COLUMNS)


def decoding_for(settings: CountInputs, with_tags: bool) -> Decoding:
    bases_for = "--snps" if settings.snps else "--min-base-quality" if settings.min_base_quality else None
    return Decoding(settings.threads, settings.reference, bases_for, with_tags)


def needs_tags(source: Source, settings: CountInputs) -> bool:
    """Whether a CRAM's counts may depend on its tags, which are slow to decode. Its first reads tell."""
    if source.format != "cram" or source.size is None:
        return True
    survey = Survey(on_targets=False)
    with open_source(source.path, True) as again, reading(again, Decoding(1, None, None, True)) as reader:
        for data, records in reader.batches(None):
            survey.add(data, records)
            if survey.has_seen_enough:
                break
    return survey.may_need_tags


def counted(settings: CountInputs, with_junctions: bool = True) -> Counted:
    with open_source(settings.alignments, settings.allow_missing_end) as source:
        if source.format in (*ALIGNMENT_FORMATS, "piece"):
            made, names = count_reads(source, settings, with_junctions)
        else:
            table = read_other_counts(source, settings)
            names, table = names_in(table.frame), without_names(table)
            promised = promised_genome(table) if settings.regions or settings.exclude else None
            plan = read_plan(settings, promised or table.genome)
            table = import_counts(judged_for_absent_rows(table, promised, plan) if promised else table, plan)
            made = Counted(table, table.holding(no_junctions(table), "junctions") if with_junctions else None)
    columns = dict(made.counts.frame.items())
    if shares := shares_of(made.counts, settings):
        columns["gc"], columns["n_fraction"] = shares
    frame = pd.DataFrame({name: columns[name] for name in COLUMNS if name in columns}, copy=False)
    limited = Facts(is_limited=bool(settings.regions or settings.exclude) or None)
    return made._replace(counts=with_names(made.counts.holding(frame), names).knowing(limited))


def count_reads(
    source: Source, settings: CountInputs, with_junctions: bool
) -> tuple[Counted, pd.DataFrame | None]:
    """The tables, and the names of the targets."""
    if source.format == "piece":
        sample, counter = merge_pieces(source, settings.sample, partial(counter_for, settings))
    else:
        with reading(
            source, decoding_for(settings, with_junctions or needs_tags(source, settings))
        ) as reader:
            sample, read_groups = choose_sample(reader, settings.sample)
            counter = counter_for(settings, reader.genome)
            counter.add(reader.batches(read_groups), counter.finder.add)
    # The counter records the size that it used, and marks the off-target bins.
    unrecorded = ("count.allow_missing_end", "count.bin_size", "count.targets_only")
    made = Facts.read({key: text for key, text in settings.recorded().items() if key not in unrecorded})
    return counter.tables(sample, made, with_junctions), counter.plan.target_names


def count(settings: CountSettings) -> Counted | None:
    settings.check_together()
    with Outputs(settings) as outputs:
        if settings.piece:
            with (
                open_source(settings.alignments, settings.allow_missing_end) as source,
                writing_frames(outputs, settings.output, PIECE_MAGIC) as file,
            ):
                piece, decoding = settings.piece_numbers(), decoding_for(settings, True)
                write_piece(source, file, piece, decoding, settings.sample, partial(counter_for, settings))
            return None
        made = counted(settings, bool(settings.junctions))
        write_tables(
            outputs, dict(zip((settings.output, settings.junctions, settings.alleles), made, strict=True))
        )
    return made


def composition(settings: CompositionSettings) -> None:
    with Outputs(settings) as outputs, writing_frames(outputs, settings.output, MAGIC) as file:
        paths = filter(None, (settings.targets, settings.regions))
        beds = [read_table(path, ANY_KIND, (), only=[], unnamed=BED_COLUMNS).frame for path in paths]
        write_composition(file, sequence_pieces(settings.reference), beds)
