"""Build Arrow columns from Python values, and tables from columns."""

import datetime as dt
import json
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

import pyarrow as pa


def named_table(columns: Sequence[pa.Array], names: Sequence[str]) -> pa.Table:
    """A table whose names are trimmed, composed and unique; `x3` for a fourth without one."""
    given = [unicodedata.normalize("NFC", name).strip() for name in names]
    taken = set(given)
    suffixes: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    unique: dict[str, None] = {}
    for position, name in enumerate(given):
        if not name or name in unique:
            stem = name = name or f"x{position}"
            while name in taken:
                name = f"{stem}_{next(suffixes[stem])}"
            taken.add(name)
        unique[name] = None
    return pa.Table.from_arrays(list(columns), names=list(unique))


def column_of(values: Sequence[object]) -> pa.Array:
    """Numbers, booleans or timestamps if the values are all of one such kind; otherwise text."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds and kinds <= {dt.date, dt.datetime}:
        return pa.array([_as_moment(value) for value in values], pa.timestamp("us"))
    if kinds and (kinds <= {int, float} or kinds == {bool}):
        try:
            return pa.array(values)
        except (OverflowError, pa.ArrowInvalid):
            pass  # Whole numbers too long for Arrow keep every digit as text.
    texts = [None if value is None else as_text(value) or None for value in values]
    return pa.array(texts, pa.string())


def _as_moment(value: object) -> object:
    return dt.datetime.combine(value, dt.time()) if type(value) is dt.date else value


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)
