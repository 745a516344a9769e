"""Single rows. They may be personal, so they reach the page only on request."""

import math
from collections.abc import Iterable

import numpy as np

from ifthen.formats import phrases
from ifthen.formats.figures import numbered_rules
from ifthen.formats.quality_words import Grid
from ifthen.reporting.evidence import Evidence
from ifthen.reporting.outcomes import are_wrong, class_name
from ifthen.rules.conditions import tests_in
from ifthen.rules.matching import chunks
from ifthen.rules.model import EARLIEST, LATEST, Model
from ifthen.rules.schema import Column
from ifthen.rules.statistics import Truth, coverage
from ifthen.rules.table import Coded, Table

_MOST_COLUMNS = 12


def of_rules(seen: Evidence, most: int) -> list[Grid]:
    """For each of `numbered_rules`, the first rows that it acts on."""
    model, columns = seen.model, seen.model.schema.by_name()
    rules = [rule for _, _, rule in numbered_rules(model)]
    found: list[list[int]] = [[] for _ in rules]
    for chunk in chunks(seen.table):
        acted_on = (rows for block in model.blocks for rows in coverage(block, chunk))
        for own, rows in zip(found, acted_on, strict=True):
            own += (rows[: most - len(own)] + chunk.rows.start).tolist()
    tested = (dict.fromkeys(test.column for test in tests_in(rule.conditions)) for rule in rules)
    return [
        _grid(seen, rows, [columns[name] for name in names] or model.tested_columns())
        for rows, names in zip(found, tested, strict=True)
    ]


def of_errors(seen: Evidence, most: int) -> Grid:
    """The first that are wrong or, for a number, the worst."""
    if seen.model.task == "number":
        rows = np.argsort(-np.abs(seen.decided - seen.truth.ravel()), kind="stable")
    else:
        rows = np.flatnonzero(are_wrong(seen))
    return _grid(seen, rows[:most].tolist(), seen.model.tested_columns())


def _grid(seen: Evidence, rows: Iterable[int], columns: list[Column]) -> Grid:
    columns = columns[:_MOST_COLUMNS]
    answers = {"Predicted": seen.decided} | ({"True": seen.truth} if seen.has_answers else {})
    lines = [
        [
            f"{seen.rows[row] + 1:,}",
            *(_cell(seen.table, column, row) for column in columns),
            *(_answer(seen.model, each, row) for each in answers.values()),
        ]
        for row in rows
    ]
    return Grid(["Row", *(phrases.word(column.name) for column in columns), *answers], lines)


def _cell(table: Table, column: Column, row: int) -> str:
    values = table.values[column.name]
    if isinstance(values, Coded):
        if (code := values.codes[row]) < 0:
            return "missing"
        return (
            values.values[code] if column.kind == "boolean" else phrases.word(values.values[code])
        )
    if math.isnan(value := values[row]):
        return "missing"
    is_date = column.kind == "date" and EARLIEST <= value <= LATEST
    return phrases.date(value) if is_date else phrases.number(value)


def _answer(model: Model, answers: Truth, row: int) -> str:
    if model.task == "labels":
        return phrases.label_set(model.outputs[at] for at in np.flatnonzero(answers[row]))
    value = answers[row].item()
    if model.task == "anomaly":
        return "anomaly" if value else "normal"
    return class_name(model, value) if model.picks_one else f"{value:,.10g}"
