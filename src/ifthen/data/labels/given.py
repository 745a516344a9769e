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
        is_one_column = y.shape[1] == 1 and hasattr(y, "columns")
        return has_several_labels(y[y.columns[0]]) if is_one_column else bool(y.shape[1] > 1)
    rows = _rows_of_items(y)
    return rows is not None and any(
        isinstance(row, Set | Mapping) or (row is not None and len(row) != 1) for row in rows
    )


def labels_of(y: Any, confidence: Any = None, known: Collection[Label] = ()) -> Labels:
    """`known` are a model's labels, which help to take lists in text apart."""
    labels, order = (y, None) if isinstance(y, Labels) else _read(y, known)
    if confidence is None:
        return labels
    if order and any(isinstance(row, Set) for row in _rows_of_items(y) or ()):
        order = None
    return confidences.with_confidence(labels, _confidences(confidence, labels, order))


def _read(y: Any, known: Collection[Label]) -> tuple[Labels, Lists | None]:
    y = np.asarray(y) if hasattr(y, "__array__") and not hasattr(y, "shape") else y
    if _is_table(y):
        labels, order = _from_table(source_of(y), known)
        names = tuple(getattr(y, "columns", ()))
        are_numbers = labels.form == "columns" and all(isinstance(n, int) for n in names)
        return replace(labels, outputs=names) if names and are_numbers else labels, order
    name = y.name if isinstance(getattr(y, "name", None), str) else None
    rows = _rows_of_items(y)
    if rows is not None and any(isinstance(row, Mapping) for row in rows):
        return _from_dicts(rows), None
    if rows is not None and _is_matrix(rows) and len(rows[0]) == (len(known) or len(rows[0])):
        return _from_table(source_of(list(map(list, rows))), known)
    if rows is not None:
        lists = [None if row is None else [n for n in row if n != ""] for row in rows]
        return listed(Lists(lists, np.arange(len(rows))), name)
    if isinstance(y, str) or np.ndim(y) != 1:
        raise IfthenError("Labels are a matrix of 0 and 1, a frame, or a list for each row.")
    return _from_column(source_of({"y": pd.Series(y).array}).column(0), name, known)


def _from_dicts(rows: list[Any]) -> Labels:
    """Each label has a flag or a confidence, and one that is left out is absent."""
    frame = pd.DataFrame([row or {} for row in rows], dtype=object)
    frame[frame.isna()] = 0
    source = source_of(frame.rename(columns=as_text))
    are_plain = all(are_flags(source.column(at)) for at in range(len(source.names)))
    labels = (flagged if are_plain else confidences.graded)(source, source.names)
    return replace(labels, outputs=tuple(frame.columns.tolist()), form="lists")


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
    n_labels = len(labels.outputs)
    if rows is not None and any(isinstance(row, Mapping) for row in rows):
        return _by_name(rows, labels)
    if rows is not None and not _are_whole_rows(rows, labels):
        lists = Lists([() if row is None else row for row in rows], np.arange(len(rows)))
        return confidences.beside(_order_of(labels, order), lists, n_labels)
    if rows is not None and labels.form == "lists" and labels.truth.all():
        return confidences.beside(
            _order_of(labels, order), Lists(rows, np.arange(len(rows))), n_labels
        )
    if not _is_table(given) and np.ndim(given) == 1:
        source = source_of({"confidence": pd.Series(given).array})
        if order:
            return confidences.beside(
                order, confidences.listed_in(source, "confidence", None), n_labels
            )
    else:
        source = source_of(given)
    return confidences.in_columns(source, source.names, None, labels.outputs)


def _are_whole_rows(rows: list[Any], labels: Labels) -> bool:
    return all(row is not None and len(row) == len(labels.outputs) for row in rows)


def _order_of(labels: Labels, order: Lists | None) -> Lists:
    """The order in which each row has its labels."""
    if order is None and labels.form == "lists":
        raise IfthenError("A set has no order, so give each row's confidences as a dict.")
    return order or Lists(
        [np.flatnonzero(each).tolist() for each in labels.sets.members], labels.sets.codes
    )


def _by_name(rows: list[Any], labels: Labels) -> Floats:
    names = list(map(as_text, labels.outputs))
    frame = pd.DataFrame([row or {} for row in rows])
    frame = frame.rename(columns=lambda label: find_name(as_text(label), names, "label"))
    return confidences.in_columns(source_of(frame.reindex(columns=names)), names, None, names)
