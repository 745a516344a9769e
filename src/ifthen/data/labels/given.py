"""Labels as Python passes them: a matrix, a frame, or a list of names for each row."""

from collections.abc import Collection, Iterable, Mapping, Set
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ifthen.data.labels import confidences
from ifthen.data.labels.flags import are_flags, flagged
from ifthen.data.labels.lists import Lists, listed, lists_in
from ifthen.data.labels.matrix import Labels
from ifthen.data.raw import Raw, as_coded, as_text
from ifthen.data.sources import Source, source_of
from ifthen.data.target import target_of
from ifthen.messages import IfthenError, find_name
from ifthen.rules.model import Label
from ifthen.rules.table import Floats


def has_several_labels(y: Any) -> bool:
    """A single column, or one name in every row's list, is a column of classes."""
    if isinstance(y, Labels):
        return True
    if len(getattr(y, "shape", ())) == 2:
        return bool(y.shape[1] > 1)
    rows = _rows_of_items(y)
    return rows is not None and any(
        isinstance(row, Set) or (row is not None and len(row) != 1) for row in rows
    )


def labels_of(y: Any, confidence: Any = None, known: Collection[Label] = ()) -> Labels:
    """`known` are a model's labels, which help to take lists in text apart."""
    labels, order = (y, None) if isinstance(y, Labels) else _read(y, known)
    if confidence is None:
        return labels
    return confidences.with_confidence(labels, _confidences(confidence, labels, order))


def _read(y: Any, known: Collection[Label]) -> tuple[Labels, Lists | None]:
    y = np.asarray(y) if hasattr(y, "__array__") and not hasattr(y, "shape") else y
    if _is_table(y):
        return _from_table(source_of(y), known)
    name = y.name if isinstance(getattr(y, "name", None), str) else None
    rows = _rows_of_items(y)
    if rows is not None and _is_matrix(rows):
        return _from_table(source_of(list(map(list, rows))), known)
    if rows is not None:
        lists = [None if row is None else list(row) for row in rows]
        return listed(Lists(lists, np.arange(len(rows))), name)
    if isinstance(y, str) or np.ndim(y) != 1:
        raise IfthenError("Labels are a matrix of 0 and 1, a frame, or a list for each row.")
    return _from_column(source_of({"y": pd.Series(y).array}).column(0), name, known)


def _from_table(source: Source, known: Collection[Label]) -> tuple[Labels, Lists | None]:
    if not source.names:
        raise IfthenError("y has no columns, so there are no labels.")
    if len(source.names) == 1 and not are_flags(source.column(0)):
        return _from_column(source.column(0), source.names[0] if source.named else None, known)
    labels, numbered = flagged(source, source.names), tuple(range(len(source.names)))
    return labels if source.named else replace(labels, outputs=numbered, form="positions"), None


def _from_column(cells: Raw, name: str | None, known: Collection[Label]) -> tuple[Labels, Lists]:
    """Text may list several labels, and a number is one."""
    if not isinstance(cells, np.ndarray):
        return listed(lists_in(as_coded(cells), known), name)
    classes = target_of(cells)
    numbers = ([int(n) if isinstance(n, float) else n] for n in classes.classes)
    return listed(Lists([*numbers, None], classes.codes), name)


def _is_table(y: Any) -> bool:
    return len(getattr(y, "shape", ())) == 2 or isinstance(y, Mapping)


def _rows_of_items(y: Any) -> list[Any] | None:
    """The rows, with None for a gap, if they are collections."""
    is_plain = getattr(getattr(y, "dtype", None), "kind", "O") != "O"
    if is_plain or isinstance(y, str) or not isinstance(y, Iterable):
        return None
    first = next((row for row in y if _is_collection(row) or not pd.isna(row)), None)
    if not _is_collection(first):
        return None
    return [row if _is_collection(row) else None if pd.isna(row) else [row] for row in y]


def _is_collection(row: Any) -> bool:
    return hasattr(row, "__len__") and not isinstance(row, str | bytes)


def _is_matrix(rows: list[Any]) -> bool:
    if any(row is None or isinstance(row, Set | Mapping) for row in rows):
        return False
    if len(set(map(len, rows))) > 1 or not len(rows[0]):
        return False
    return all(not isinstance(v, str) and (pd.isna(v) or v <= 1) for row in rows for v in row)


def _confidences(given: Any, labels: Labels, order: Lists | None) -> Floats:
    rows = None if _is_table(given) else _rows_of_items(given)
    if rows is not None and len(rows) != len(labels):
        raise IfthenError(f"y has {len(labels):,} rows, but confidence has {len(rows):,}.")
    if rows is not None and any(isinstance(row, Mapping) for row in rows):
        return _by_name(rows, labels)
    if rows is not None and order and not _are_whole_rows(rows, order, len(labels.outputs)):
        lists = Lists([() if row is None else row for row in rows], np.arange(len(rows)))
        return confidences.beside(order, lists, len(labels.outputs))
    if np.ndim(given) == 1 and not _is_table(given):
        given = {"confidence": pd.Series(given).array}
    source = source_of(given)
    return confidences.in_columns(source, source.names, None, labels.outputs)


def _are_whole_rows(rows: list[Any], order: Lists, n_labels: int) -> bool:
    """Whether every row has a number for every label, rather than one for each that it lists."""
    sizes = {len(order.distinct[code] or ()) for code in np.unique(order.codes)}
    return sizes != {n_labels} and all(row is not None and len(row) == n_labels for row in rows)


def _by_name(rows: list[Any], labels: Labels) -> Floats:
    names, every = list(map(as_text, labels.outputs)), np.full(labels.truth.shape, np.nan)
    for own, row in zip(every, rows, strict=True):
        for label, number in (row or {}).items():
            own[names.index(find_name(as_text(label), names, "label"))] = number
    return every
