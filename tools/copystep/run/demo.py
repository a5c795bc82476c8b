"""Simulates a sample, runs the chain on it, and shows what was planted beside what was found."""

import pandas as pd

from copystep.core.errors import CopystepError
from copystep.core.kinds import CALL_NUMBERS
from copystep.core.tables.reader import read_table
from copystep.run.cli import DemoSettings
from copystep.run.driver import run
from copystep.run.settings import RunSettings
from copystep.simulate.alignments import simulate_sample
from copystep.simulate.genomes import Event


def demo(settings: DemoSettings) -> None:
    print("Simulating a sample and calling it. The first run also compiles the kernels.", flush=True)
    sample = simulate_sample(settings.outdir / "input", seed=settings.seed)
    run(RunSettings.of(inputs=[sample.alignments], reference=sample.reference, outdir=settings.outdir))
    calls = read_table(settings.outdir / f"{sample.name}.calls.bed", ["calls"], CALL_NUMBERS).frame
    print(f"\n{'planted':<40}found")
    missed = 0
    for event in sample.events:
        found = matching(calls, event)
        calls, missed = calls.drop(index=found.index), missed + found.empty
        planted = f"{event.contig}:{event.start + 1:,}-{event.end:,} {event.type} CN {event.copies}"
        print(f"{planted:<40}{describe(found.iloc[0]) if len(found) else 'missed'}")
    for _, call in calls.iterrows():
        print(f"{'nothing':<40}{describe(call)}")
    print(f"\nOpen {settings.outdir / f'{sample.name}.report.html'} for the report.")
    if missed or len(calls):
        raise CopystepError(f"{missed} planted events were missed and {len(calls)} calls are false")


def matching(calls: pd.DataFrame, event: Event) -> pd.DataFrame:
    shared = calls["end"].clip(upper=event.end) - calls["start"].clip(lower=event.start)
    longer = (calls["end"] - calls["start"]).clip(lower=event.end - event.start)
    return calls[(calls["chrom"] == event.contig) & (calls["type"] == event.type) & (2 * shared > longer)]


def describe(call: pd.Series) -> str:
    place = f"{call['chrom']}:{call['start'] + 1:,}-{call['end']:,}"
    return f"{place} {call['type']} CN {call['copy_number']:.0f}, quality {call['quality']:.0f}"
