"""Runs the chain in this process, which saves a start-up for each of the many statistical tests."""

import json

from copystep.run.cli import RUN
from helpers import rows, save


def analyse(folder, source, **options):
    """`copystep run` on a file or a table of counts. Returns the passing calls and the summary."""
    folder.mkdir(exist_ok=True)
    if hasattr(source, "to_csv"):
        source = save(source, folder / "input.tsv")
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    assert RUN.main([str(source), f"--outdir={folder}", "--sample=S", "--no-plots", "--debug", *flags]) == 0
    return rows(folder / "S.calls.bed"), json.loads((folder / "S.summary.json").read_text())


def covering(calls, contig, start, end):
    """The calls that overlap an interval by half, reciprocally."""
    shared = calls["end"].clip(upper=end) - calls["start"].clip(lower=start)
    longer = (calls["end"] - calls["start"]).clip(lower=end - start)
    return calls[(calls["chrom"] == contig) & (2 * shared >= longer)]


def copy_numbers(calls, events):
    """For each planted event, the copy number of its call, or None."""
    found = (covering(calls, event.contig, event.start, event.end) for event in events)
    return [int(hits["copy_number"].iloc[0]) if len(hits) else None for hits in found]
