"""The target's column, read as classes or as numbers, and what it is likely to be."""

import re
from collections.abc import Sequence

import numpy as np

from ifthen import messages
from ifthen.data.labels.separating import LOOSE, look_like_lists
from ifthen.data.overrides import Overrides, missing_option
from ifthen.data.raw import as_coded
from ifthen.data.sources import Source
from ifthen.data.target import MOST_CLASSES, Numbers, Target, target_from
from ifthen.data.typist import Typist
from ifthen.messages import IfthenError, listing, option, remark
from ifthen.rules.model import Label, Task
from ifthen.rules.schema import Column
from ifthen.rules.table import Coded, Floats, Values

# More whole numbers than this are likelier amounts than codes for classes.
_MOST_CODES = 20
_MANY_CLASSES = 30
_LOOKED_AT = 5000
_NUMBER = re.compile(r"\W*(?:\d+(?:[., ]\d{3})*(?:[.,]\d+)?)?\W*")
_LIKELY_GAPS = {"?", "na", "n/a", "#n/a", "nan", "null"}
# The interval takes errors to the fourth power, which must not overflow.
_LARGEST = 1e50


def likely_task(source: Source, overrides: Overrides, name: str) -> Task:
    """Whole numbers could be either, so the guess about them comes with a remark."""
    if lists_labels(source, name):
        return "labels"
    distinct = _distinct_numbers(*Typist(source, overrides).infer(source.names.index(name)))
    if (distinct != distinct.round()).any():
        return "number"
    found = f"Column {name!r} has {len(distinct):,} different whole numbers, so it is predicted as"
    if len(distinct) > _MOST_CODES:
        remark(f"{found} a number; {option('task', 'class')} takes them as classes.")
        return "number"
    if len(distinct) > 2:
        remark(f"{found} classes; {option('task', 'number')} takes them as amounts.")
    return "class"


def lists_labels(source: Source, name: str) -> bool:
    raw = source.column(source.names.index(name))
    if isinstance(raw, np.ndarray):
        return False
    cells = as_coded(raw)
    texts, uses = cells.values[:_LOOKED_AT], cells.counts()[:_LOOKED_AT].tolist()
    # 1,5 may be a number, and only whoever asks for labels gets two of them.
    if all(map(_NUMBER.fullmatch, texts)):
        return False
    if look_like_lists(texts, uses):
        remark(
            f"Column {name!r} lists several labels in a row, so each is predicted; "
            f"{option('task', 'class')} takes each list as one class."
        )
        return True
    if look_like_lists(texts, uses, LOOSE):
        remark(f"If the cells of {name!r} list several labels, give {option('task', 'labels')}.")
    return False


def target_to_learn(typist: Typist, position: int, task: Task) -> Target | Numbers:
    if task == "class":
        return _classes(*typist.infer(position))
    numbers = numbers_in(typist, position)
    _require_variety(numbers.name, _distinct(numbers.values).tolist())
    return numbers


def numbers_in(typist: Typist, position: int) -> Numbers:
    column, values = typist.infer(position)
    if column.kind == "date":
        raise IfthenError(f"Column {column.name!r} holds dates, not numbers to predict.")
    if isinstance(values, Coded):
        values = _spelt_numbers(typist, position, column.name, values)
    if len(huge := values[np.abs(values) > _LARGEST]):
        raise IfthenError(
            f"Column {column.name!r} has {huge[0]}, which is too large to predict; correct it, "
            f"or call it a gap with {missing_option(str(huge[0]), column.name)}."
        )
    return Numbers(column.name, values)


def _spelt_numbers(typist: Typist, position: int, name: str, categories: Coded) -> Floats:
    """Categories may spell numbers, as declared grades do."""
    try:
        return np.asarray(typist.conform(position, Column(name, "number")))
    except IfthenError:
        found = listing(categories.values, 3)
        raise IfthenError(
            f"Column {name!r} holds categories ({found}), not numbers to predict."
        ) from None


def _classes(column: Column, values: Values) -> Target:
    _require_discrete(column, _distinct_numbers(column, values))
    target = target_from(column, values)
    n_classes = len(target.classes)
    _require_variety(column.name, target.classes)
    if n_classes > _MANY_CLASSES and (column.is_ordered or 2 * n_classes > len(target.codes)):
        remedy = f"; {_regressor()} predicts a number" if column.is_ordered else ""
        remark(
            f"Each of the {n_classes:,} values of {column.name!r} is taken as a separate "
            f"class{remedy}."
        )
    for label in target.classes:
        if isinstance(label, str) and label.lower() in _LIKELY_GAPS:
            remedy = missing_option(label, column.name)
            remark(f"{label!r} is taken as a class; if it stands for a gap, give {remedy}.")
    return target


def _distinct_numbers(column: Column, values: Values) -> Floats:
    if isinstance(values, Coded) or column.kind != "number":
        return np.zeros(0)
    return _distinct(values)


def _distinct(values: Floats) -> Floats:
    return np.unique(values[~np.isnan(values)])


def _require_discrete(column: Column, distinct: Floats) -> None:
    fractions = distinct[distinct != distinct.round()]
    if len(fractions) or len(distinct) > MOST_CLASSES:
        sign = f"values such as {fractions[0]}" if len(fractions) else f"{len(distinct):,} values"
        raise IfthenError(
            f"Column {column.name!r} is continuous, with {sign}, but these rules predict "
            f"classes; {_regressor()} predicts a number."
        )


def _require_variety(name: str | None, distinct: Sequence[Label]) -> None:
    if len(distinct) == 1:
        raise IfthenError(
            f"Every row has {name!r} = {distinct[0]!r}, so there is nothing to learn."
        )


def _regressor() -> str:
    return "--with scored --task number" if messages.name_flags else "ScoredRulesRegressor()"
