"""Users' names as they stand in our tables, and the names that a table of targets carries along."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from copystep.core.foreign.spreadsheets import FORMULA_STARTS
from copystep.core.genome.intervals import overlap_pairs
from copystep.core.genome.off_target import covers_genome, is_off_target
from copystep.core.genome.positions import on_genome
from copystep.core.tables.table import Table

TARGET_NAMES = ("gene", "name")  # the first that a table has is used
NO_NAMES = ("", ".", "-", "NA")


def listable(names: pd.Series) -> pd.Series:
    """So that they can stand in a list in a table's cell."""
    names = names.astype(str).str.replace(r"[\x00-\x1f\x7f]", " ", regex=True)
    return names.str.replace(",", ";").str.replace('"', "'").str.strip()


def text_cells(names: pd.Series) -> pd.Series:
    """`as_text_cell` for many."""
    return names.mask(names.str.startswith(FORMULA_STARTS), "'" + names)


def joined(owner: np.ndarray, texts: pd.Series, owners: int, separator: str = ",") -> pd.Series:
    """Each owner's texts as a list, or a dot. `owner` is sorted."""
    edges = np.searchsorted(owner, np.arange(owners + 1))
    values = pa.table({"text": texts})["text"].cast(pa.string()).combine_chunks()
    lists = pc.binary_join(pa.ListArray.from_arrays(edges, values), separator)
    return pd.Series(pc.if_else(np.diff(edges) > 0, lists, "."), dtype="str")


def names_in(frame: pd.DataFrame) -> pd.DataFrame | None:
    """The rows that have a name, as chrom, start, end and name."""
    column = next((name for name in TARGET_NAMES if name in frame), None)
    if column is None:
        return None
    given = frame[column].astype("category").cat
    names = text_cells(listable(given.categories.to_series()).replace(list(NO_NAMES), "."))
    rows = frame[["chrom", "start", "end"]].assign(name=pd.Categorical(names).take(given.codes))
    return rows[rows["name"] != "."] if (names != ".").any() else None


def without_names(table: Table) -> Table:
    """Stages work on numbers alone, and put the names back at their end."""
    named = [name for name in TARGET_NAMES if name in table.frame]
    return table.holding(table.frame.drop(columns=named)) if named else table


def with_names(table: Table, names: pd.DataFrame | None) -> Table:
    """Each target gets the names of the rows that it overlaps. Windows of the genome get none."""
    frame = table.frame
    if names is None or covers_genome(frame):
        return table
    names = on_genome(names, table.genome)
    rows, others, _ = overlap_pairs(frame, names)
    pairs = pd.DataFrame({"row": rows, "name": names["name"].array.take(others)})
    pairs = pairs[~is_off_target(frame)[rows]].drop_duplicates()
    return table.holding(frame.assign(name=joined(pairs["row"].to_numpy(), pairs["name"], len(frame), ";")))
