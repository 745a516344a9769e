"""Conditions and values in everyday words, for readers who do not know the text form."""

import math

import numpy as np

from ifthen.formats.phrases import date, number, quoted
from ifthen.rules.choices import OTHER
from ifthen.rules.conditions import AtLeast, Category, Condition, Interval, Missing
from ifthen.rules.matching import meeting
from ifthen.rules.schema import Column
from ifthen.rules.table import Coded, Table

# For an open end and for a closed one.
_ABOVE = {"number": ("above", "at least"), "date": ("after", "on or after")}
_BELOW = {"number": ("below", "at most"), "date": ("before", "on or before")}


def shown(text: str) -> str:
    """As it is, unless some of it could not be seen."""
    return text if text and text.isprintable() and text == text.strip() else quoted(text)


class RowWords:
    """Speaks of one row."""

    def __init__(self, row: Table) -> None:
        self._row, self._columns = row, row.schema.by_name()

    def meets(self, condition: Condition) -> bool:
        return bool(meeting(self._row, [condition])[0])

    def value(self, name: str) -> object:
        """As it would stand in a frame, with None for a gap."""
        values, kind = self._row.values[name], self._columns[name].kind
        if isinstance(values, Coded):
            text = None if values.codes[0] < 0 else values.values[values.codes[0]]
            return text == "true" if text and kind == "boolean" else text
        if math.isnan(own := float(values[0])):
            return None
        return np.datetime64(round(own * 1e6), "us").item() if kind == "date" else own

    def cell(self, name: str) -> str:
        values, value = self._row.values[name], self.value(name)
        if value is None or value == OTHER:
            return "missing" if value is None else "something else"
        if isinstance(values, Coded):
            return shown(values.values[values.codes[0]])
        return _amount(self._columns[name], float(values[0]))

    def condition(self, condition: Condition) -> str:
        """With the row's own value, where that adds something."""
        if isinstance(condition, AtLeast):
            tests = "; ".join(map(self.condition, condition.tests))
            return f"at least {condition.least} of these hold: [{tests}]"
        name, own = shown(condition.column), self.cell(condition.column)
        if isinstance(condition, Missing):
            wanted = "known" if condition.negated else "missing"
        elif isinstance(condition, Category):
            wanted = _categories(condition)
        else:
            wanted = _interval(self._columns[condition.column], condition)
        wanted += " or missing" * (condition.or_missing and not isinstance(condition, Missing))
        return f"{name} is {wanted}" + f" (it is {own})" * (own != wanted)


def _categories(test: Category) -> str:
    values = list(map(shown, test.values))
    if len(values) == 1:
        return "not " * test.negated + values[0]
    if test.negated:
        return f"neither {' nor '.join(values)}"
    return f"{', '.join(values[:-1])} or {values[-1]}"


def _interval(column: Column, test: Interval) -> str:
    if test.is_point:
        return _amount(column, test.low or 0)
    ends = (_ABOVE, test.low, test.low_closed), (_BELOW, test.high, test.high_closed)
    return " and ".join(
        f"{words[column.kind][is_closed]} {_amount(column, end)}"
        for words, end, is_closed in ends
        if end is not None
    )


def _amount(column: Column, value: float) -> str:
    return date(value).replace("T", " ") if column.kind == "date" else number(value)
