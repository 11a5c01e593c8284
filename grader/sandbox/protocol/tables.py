"""pandas tables and SciPy's sparse matrices as plain data. Neither library is imported until one turns up."""

import contextlib
import re
from typing import Any

import numpy as np

_SPARSE = re.compile(r"(csr|csc|coo|lil|dok|dia|bsr)_(matrix|array)")
_COLUMN_TYPE = re.compile(r"str|string|boolean|object|U?Int\d\d?|Float\d\d")
_MAX_SPARSE_SIDE = 10**7
_MAX_COLUMNS = 5000


def is_table(value: Any) -> bool:
    """Whether this is a data frame, a series or a sparse matrix."""
    kind = type(value)
    if kind.__module__.startswith("pandas"):
        return kind.__name__ in ("DataFrame", "Series")
    return kind.__module__.startswith("scipy.sparse") and bool(_SPARSE.fullmatch(kind.__name__))


def take_apart(table: Any) -> tuple[Any, ...]:
    """Turn a table into plain data."""
    kind = type(table).__name__
    if kind == "Series":
        return kind, _column(table), _labels(table.index), table.name
    if kind == "DataFrame":
        return kind, tuple(_column(column) for _, column in table.items()), _labels(table.index), _labels(table.columns)
    entries = table.tocoo(copy=True)
    return kind, entries.data, tuple(entries.coords), table.shape


def put_together(parts: tuple[Any, ...]) -> Any:
    """Rebuild a table from what `take_apart` gave. Raises if the parts are malformed."""
    kind, data, index, extra = parts
    if _SPARSE.fullmatch(kind):
        import scipy.sparse

        if max(extra) > _MAX_SPARSE_SIDE or kind.startswith("dia"):
            kind = "coo" + kind[3:]  # the other formats take memory by the row or diagonal
        return getattr(scipy.sparse, kind)(scipy.sparse.coo_array((_checked(data), index), shape=extra))
    import pandas as pd

    if kind == "Series":
        return pd.Series(_values(*data).array, index=_index(*index), name=extra, dtype=_values(*data).dtype)
    if len(data) > _MAX_COLUMNS:
        raise ValueError("too many columns")
    labels = _index(*index)
    table = pd.DataFrame(dict(enumerate(_values(*column) for column in data)), index=None if data else labels)
    table.index, table.columns = labels, _index(*extra)
    return table


def _column(column: Any) -> tuple[Any, ...]:
    if column.dtype.name == "category":  # the order of its categories is that of a `groupby`
        return np.array(column.array.codes), "category", _column(column.dtype.categories), column.dtype.ordered
    if type(column.dtype).__name__ == "SparseDtype":
        return column.array.to_dense().copy(), "sparse", column.dtype.fill_value
    if isinstance(column.dtype, np.dtype):
        return column.to_numpy(copy=True), "object" if column.dtype == object else ""
    return column.to_numpy(dtype=object, na_value=None, copy=True), str(column.dtype)


def _labels(index: Any) -> tuple[Any, ...]:
    """Its values, its names, and its step if it has one: a range's, or a frequency."""
    step = index.step if type(index).__name__ == "RangeIndex" else getattr(index, "freqstr", None)
    return _column(index.to_flat_index()), tuple(index.names), step


def _checked(values: Any) -> np.ndarray:
    if type(values) is not np.ndarray:
        raise TypeError("not an array")
    return values


def _values(values: np.ndarray, dtype: str, setting: Any = None, ordered: bool = False) -> Any:
    """A column. `setting` has its categories, or the value that a sparse one leaves out."""
    import pandas as pd

    if dtype == "sparse":
        return pd.Series(pd.arrays.SparseArray(_checked(values), fill_value=setting, dtype=values.dtype))
    if dtype == "category":
        labels = pd.Index(_values(*setting))
        if labels.hasnans:  # objects that stayed behind
            return pd.Series([None] * len(_checked(values)), dtype=object)
        return pd.Series(pd.Categorical.from_codes(_checked(values), labels, ordered))
    return pd.Series(_checked(values), dtype=dtype if _COLUMN_TYPE.fullmatch(dtype) else None)


def _index(column: tuple[Any, ...], names: tuple[Any, ...], step: int | str | None) -> Any:
    import pandas as pd

    if len(names) > 1:
        return pd.MultiIndex.from_tuples(_checked(column[0]), names=names)
    index = pd.Index(_values(*column), name=names[0])
    if type(step) is int:
        first = int(index[0]) if len(index) else 0
        return pd.RangeIndex(first, first + step * len(index), step, name=names[0])
    if type(step) is str and isinstance(index, pd.DatetimeIndex | pd.TimedeltaIndex):
        with contextlib.suppress(ValueError):  # a calendar of its own has no name
            index.freq = step
    return index
