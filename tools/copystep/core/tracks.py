"""Values along the genome, from WIG or bedGraph."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from copystep.core.errors import DataError
from copystep.core.inputs import CUT_OFF, read_bytes
from copystep.core.intervals import integrate
from copystep.core.kinds import as_bins, as_fraction
from copystep.core.tables import Table, on_genome, read_table, table_genome

WIG_DECLARATION = re.compile(rb"^[ \t]*(fixedStep|variableStep)([^\r\n]*)", re.MULTILINE)
WIG_COMMENT = re.compile(rb"^(#|track|browser)[^\r\n]*", re.MULTILINE)


def is_wig(data: bytes) -> bool:
    return WIG_DECLARATION.search(data[:65536]) is not None


def parse_wig(path: Path, data: bytes, column: str, genome: str | None = None) -> Table:
    """A WIG file as a table with its values in `column`."""
    pieces = WIG_DECLARATION.split(WIG_COMMENT.sub(b"", data))
    blocks = []
    for style, declaration, body in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        try:
            keys = dict(pair.split("=", 1) for pair in declaration.decode().split())
            values = np.array(body.replace(b"NA", b"nan").split(), np.float64)
            if style == b"fixedStep":
                start = int(keys["start"]) - 1 + int(keys.get("step", 1)) * np.arange(len(values))
            else:
                positions, values = values.reshape(-1, 2).T
                start = positions.astype(np.int64) - 1
            span = int(keys.get("span", 1))
            blocks.append(
                pd.DataFrame({"chrom": keys["chrom"], "start": start, "end": start + span, column: values})
            )
        except (KeyError, ValueError) as error:
            cause = f"the WIG block{declaration.decode(errors='replace')} is malformed ({error})"
            raise DataError(path, cause, CUT_OFF) from error
    frame = pd.concat(blocks, ignore_index=True)
    if (frame["start"] < 0).any():
        raise DataError(path, "a WIG block starts before position 1", "WIG positions count from 1")
    found = table_genome(path, frame, {}, genome)
    return Table("", "", found, on_genome(frame, found), source=path)


def read_share_track(path: Path, name: str, bins: Table) -> np.ndarray:
    """The mean in each bin of a track of shares, such as `gc`, on any grid. NaN where it has no value."""
    data = read_bytes(path)
    if is_wig(data):
        track = parse_wig(path, data, name)
    else:
        unnamed = ("chrom", "start", "end", name)
        track = read_table(
            path, ["counts"], [name, "value"], only=[name, "value"], unnamed=unnamed, data=data
        )
    frame = as_bins(track, "track", "track").frame.rename(
        columns={} if name in track.frame else {"value": name}
    )
    if name not in frame:
        raise DataError(path, f"it has no {name} or value column", "give a WIG or bedGraph track")
    bins.genome.check_matches(track.genome, path, bins.source)
    frame = on_genome(frame.assign(**{name: as_fraction(path, name, frame[name].to_numpy())}), bins.genome)
    check_extent(path, frame, bins)
    frame = frame.dropna()
    bases = integrate(bins.frame, frame)
    return integrate(bins.frame, frame, frame[name].to_numpy()) / np.where(bases > 0.5, bases, np.nan)


def check_extent(path: Path, track: pd.DataFrame, bins: Table) -> None:
    """A track of another build runs past the end of some chromosome."""
    for contig, last in track.groupby("chrom", observed=True)["start"].max().items():
        if (
            bins.genome.exact
            and last > bins.genome.lengths[contig]
            and bins.genome.is_nuclear_chromosome(contig)
        ):
            raise DataError(
                path, f"it runs past the end of {contig} in {bins.source}", "use files of one genome build"
            )
