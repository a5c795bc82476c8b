"""A column as a file holds it."""

import numpy as np
import pandas as pd
import pyarrow as pa

DECIMALS = 4


def is_float(column: pd.Series) -> bool:
    return isinstance(column.dtype, np.dtype) and column.dtype.kind == "f"


def stored(column: pd.Series, nan_as_null: bool = True) -> pa.Array:
    if not is_float(column):
        return pa.array(column)
    rounded = column.to_numpy(np.float64).round(DECIMALS)
    rounded += 0.0  # turns -0.0 into 0.0
    return pa.array(rounded, from_pandas=nan_as_null)


def spelled(column: pd.Series) -> pa.ChunkedArray:
    return pa.chunked_array(stored(column)).cast(pa.large_string()).fill_null("NA")
