"""Other tools' counts, in the bins and regions that were asked for."""

from pathlib import Path

from copystep.core.genome.intervals import covered_share
from copystep.core.genome.positions import MAX_POSITION
from copystep.core.runtime.log import note
from copystep.core.tables.facts import Facts
from copystep.core.tables.grids import regrid, typical_width
from copystep.core.tables.table import Table
from copystep.core.tables.whole_sample import region_facts
from copystep.count.bins import grid
from copystep.count.bins.layout import Plan, frame_of, require_bins, spans_of


def widen(table: Table, size: int) -> Table:
    width = typical_width(table.frame)
    if width > size:
        note(f"{table.source}: its bins are wider than {size:,} bp, and are kept as they are")
    if width >= size:
        return table
    bins = grid.tile(table.source, grid.whole_genome(table.genome), size)
    frame = frame_of(table.genome, bins.take(spans_of(table.frame).overlaps(*bins)), {})
    merged = regrid(table, frame, Path("--bin-size"))
    return merged.knowing(Facts(bin_size=size))


def import_counts(table: Table, plan: Plan) -> Table:
    if plan.bin_size:
        table = widen(table, plan.bin_size)
    regions = plan.regions or grid.whole_genome(table.genome)
    regions = regions.take(regions.start // MAX_POSITION < len(table.genome.lengths))
    # Counts cannot be divided, so a bin stays whole if most of it lies in the regions.
    keep = covered_share(table.frame, frame_of(table.genome, regions, {})) >= 0.5
    keep &= ~plan.excluded.overlaps(*spans_of(table.frame))
    require_bins(table.source, int(keep.sum()))
    facts = (region_facts(table.frame, table.genome) if plan.regions else Facts()) | table.facts
    return table.holding(table.frame[keep].reset_index(drop=True)).knowing(facts)
