"""What ARFF and C4.5 share: a comma-separated body whose columns are declared beforehand."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ifthen.data.files.rows import Indices, Rows, matches, ragged, with_rows
from ifthen.messages import IfthenError, listing

_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: Literal["number", "category", "date"]
    values: tuple[str, ...] = ()
    date_format: str | None = None  # For strptime; None means ISO 8601.
    ignored: bool = False


def unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text)


def split_lines(lines: pa.Array, plain: str, split: Callable[[str], list[str]]) -> pa.Array:
    """Split at every comma the lines that match `plain`, and the others with `split`."""
    tricky = np.flatnonzero(~matches(lines, plain))
    rows = map(split, lines.take(tricky).to_pylist())
    return with_rows(pc.split_pattern(lines, ","), tricky, rows)


def dense_columns(
    rows: Rows, attributes: list[Attribute], unquote: Callable[[str], str]
) -> list[pa.Array]:
    wrong = np.flatnonzero(rows.widths != len(attributes))
    if len(wrong):
        raise ragged(rows, wrong[0], len(attributes))
    every = np.arange(len(rows))
    return [
        typed(rows.column(position, every), attribute, unquote, rows, every)
        for position, attribute in enumerate(attributes)
    ]


def typed(
    cells: pa.Array, attribute: Attribute, unquote: Callable[[str], str], rows: Rows, at: Indices
) -> pa.Array:
    """The cells as their declared type. `at` holds each cell's row, for the error message."""
    cells = pc.ascii_trim_whitespace(cells)
    gaps = pc.is_in(cells, pa.array(["?", ""]))
    cells = pc.if_else(gaps, None, cells) if pc.any(gaps).as_py() else cells
    if attribute.kind == "category":
        return _categories(cells, attribute.values, unquote)
    cells = pc.ascii_trim(cells, "'\"")
    try:
        return _parse(cells, attribute)
    except pa.ArrowInvalid:
        index = _first_unparsed(cells, attribute)
        raise IfthenError(
            f"{listing([cells[index].as_py()])} on {rows.place(at[index])} is not a "
            f"{attribute.kind} as declared for {attribute.name!r}; correct it or write ? for a gap."
        ) from None


def _categories(
    cells: pa.Array, declared: tuple[str, ...], unquote: Callable[[str], str]
) -> pa.Array:
    """Declared values first, in their order, then any others that occur."""
    written = cells.dictionary_encode()
    codes = {value: code for code, value in enumerate(dict.fromkeys(declared))}
    recoded = [codes.setdefault(unquote(text), len(codes)) for text in written.dictionary.tolist()]
    indices = pa.array(recoded, pa.int32()).take(written.indices)
    return pa.DictionaryArray.from_arrays(indices, pa.array(list(codes), pa.string()))


def _parse(cells: pa.Array, attribute: Attribute) -> pa.Array:
    if attribute.kind == "number":
        return cells.cast(pa.float64())
    if attribute.date_format is None:
        return cells.cast(pa.timestamp("us"))
    return pc.strptime(cells, attribute.date_format, "us")


def _first_unparsed(cells: pa.Array, attribute: Attribute) -> int:
    """Arrow does not say where it failed, so halve the range until one cell is left."""
    low, high = 0, len(cells)
    while high - low > 1:
        middle = (low + high) // 2
        try:
            _parse(cells[low:middle], attribute)
            low = middle
        except pa.ArrowInvalid:
            high = middle
    return low
