"""An expert's rules, checked against the training rows and put in their terms."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from ifthen.data.raw import as_text
from ifthen.formats.grammar import syntax_tree
from ifthen.formats.phrases import ConditionPhrases, number
from ifthen.learners.training import ClassTraining, Training
from ifthen.messages import IfthenError, find_name, option
from ifthen.rules.conditions import AtLeast, Category, Condition, Interval, Test, merge
from ifthen.rules.decimals import share_remainder
from ifthen.rules.model import Model, Rule
from ifthen.rules.schema import BOOLEANS, Column, category_key
from ifthen.rules.table import Coded, Table
from ifthen.ruleset import RuleSet


class Written(NamedTuple):
    conditions: tuple[Condition, ...]
    # For each of the training classes. Empty where the rule gives points or a number.
    shares: tuple[float, ...]
    # How messages name the rule.
    name: str

    @property
    def size(self) -> int:
        return sum(condition.size for condition in self.conditions)

    @property
    def claim(self) -> int | None:
        """The class that it gives, if it gives one."""
        return int(np.argmax(self.shares)) if self.shares else None


def model_of(start: RuleSet | str) -> Model:
    if isinstance(start, RuleSet):
        return start.model
    try:
        return RuleSet.parse(f"{start}\nelse ()" if _lacks_default(start) else start).model
    except IfthenError as error:
        raise IfthenError(f"Cannot read the starting rules. {error}") from error


def _lacks_default(text: str) -> bool:
    """The learner finds its own default, so the expert need not write one."""
    nodes = list(syntax_tree(text).iter_subtrees())
    kinds = {node.data for node in nodes}
    adds = any(node.data == "block" and str(node.children[1]).lower() == "add" for node in nodes)
    return "rule" in kinds and not adds and not kinds & {"default", "base"}


def written_rules(start: RuleSet | str, training: Training[Any]) -> Iterator[Written]:
    model = model_of(start)
    phrases, columns = ConditionPhrases(model.schema), model.schema.by_name()
    for position, rule in enumerate(model.rules, 1):
        name = f"Starting rule {position} (if {' and '.join(phrases.conditions(rule))})"
        with _blaming(name):
            conditions = merge(_condition(c, columns, training.table) for c in rule.conditions)
            shares = _shares(rule, model, training)
        yield Written(conditions, shares, name)


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except IfthenError as error:
        raise IfthenError(f"{name}: {error}") from error


def _condition(condition: Condition, written: dict[str, Column], table: Table) -> Condition:
    if isinstance(condition, AtLeast):
        tests = (_test(test, written[test.column], table) for test in condition.tests)
        return replace(condition, tests=tuple(tests))
    return _test(condition, written[condition.column], table)


def _test(test: Test, written: Column, table: Table) -> Test:
    column = _column(test.column, table)
    values, test = table.values[column.name], replace(test, column=column.name)
    if isinstance(test, Interval) and test.is_point and isinstance(values, Coded):
        # Nothing in the text of `ward = 3` says that 3 is a code.
        test = Category(column.name, (number(test.low or 0),), or_missing=test.or_missing)
    if isinstance(test, Category) and isinstance(values, Coded):
        # A value that a learned model has seen is no slip, though these rows may lack it.
        known = BOOLEANS if column.kind == "boolean" else (*written.categories, *values.values)
        spelt = (_value(value, known, column) for value in test.values)
        return replace(test, values=tuple(dict.fromkeys(spelt)))
    if isinstance(test, Category | Interval) and written.kind != column.kind:
        raise IfthenError(f"{column.name!r} is a {column.kind}, and is tested as a {written.kind}.")
    return test


def _column(written: str, table: Table) -> Column:
    columns = table.schema.by_name()
    name = find_name(written, table.schema.inputs or list(columns))
    if name not in columns:
        raise IfthenError(
            f"Column {name!r} is left out ({table.set_aside.get(name, 'ignored')}); see "
            f"{option('ignore')} and {option('keep')}."
        )
    return columns[name]


def _value(value: str, known: tuple[str, ...], column: Column) -> str:
    by_key = {category_key(each, column.exact_case): each for each in known}
    found = by_key.get(category_key(value, column.exact_case))
    return found or find_name(value, list(by_key.values()), f"{column.name!r} value")


def _shares(rule: Rule, model: Model, training: Training[Any]) -> tuple[float, ...]:
    if model.task != "class" or not isinstance(training, ClassTraining):
        return ()
    names, listed = list(map(as_text, training.target.classes)), {}
    for label, amount in zip(model.outputs, rule.outcome, strict=True):
        # As with values, a learned model may know of more classes than these rows have.
        if amount and (as_text(label) in names or model.training is None):
            listed[names.index(find_name(as_text(label), names, "class"))] = amount
    are_shares = None not in rule.outcome and math.isclose(sum(filter(None, rule.outcome)), 1)
    if not listed or not are_shares or model.blocks[0].combine == "add":
        return ()
    shares = share_remainder(listed, len(names))
    return shares if math.isclose(sum(shares), 1) else tuple(s / sum(shares) for s in shares)
