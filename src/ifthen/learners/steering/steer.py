"""What one fit has been asked for, in terms of its own rows."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ifthen.data.raw import as_text
from ifthen.learners.steering.options import TRENDS, Steered
from ifthen.learners.steering.reading import Written, written_rules
from ifthen.learners.training import ClassTraining, Training
from ifthen.messages import IfthenError, count, find_name, remark
from ifthen.rules.conditions import Category, Condition, signs_for, tests_in
from ifthen.rules.matching import meeting
from ifthen.rules.table import Floats, Mask, Table

Conditions = tuple[Condition, ...]


class Steer:
    def __init__(self, estimator: Any, training: Training[Any]) -> None:
        """A learner without the parameters is asked for nothing."""
        asked = estimator if isinstance(estimator, Steered) else Steered()
        self.training, self.not_equal = training, bool(asked.not_equal)
        self.longest: int | None = estimator.max_rule_length
        # For each monotone column, 1 if predictions may only rise with it, and -1 if only fall.
        self.trends = _trends(getattr(estimator, "monotone", None) or {}, training)
        least = float(asked.min_coverage or 0)
        # A tenth of 30 rows is a hair over 3 in floating point.
        self.least_rows = least * (float(self.weights.sum()) if 0 < least < 1 else 1) * (1 - 1e-9)
        if asked.refine and asked.start is None:
            raise IfthenError("refine needs rules to start from; give them in start.")
        rules = [] if asked.start is None else list(written_rules(asked.start, training))
        self.fixed = [] if asked.refine else list(map(self._lawful, rules))
        self.open = [rule for rule in rules if asked.refine and self._is_usable(rule)]
        self.rule_room = _room(estimator, "max_rules", len(self.fixed), "rule")
        size = sum(rule.size for rule in self.fixed)
        self.condition_room = _room(estimator, "max_conditions", size, "condition")

    @cached_property
    def weights(self) -> Floats:
        """How many rows each row counts as. Class weights have no part in coverage."""
        return self.training.weights * self.training.row_scale

    @cached_property
    def repeated(self) -> tuple[Table, Floats]:
        """The rows and their copies that searches are given, without the class weights."""
        table, _, weights = Training.as_repeated_rows(self.training)
        return table, weights

    def rows_of(self, conditions: Conditions) -> Mask:
        return meeting(self.training.table, conditions)

    def covers_enough(self, conditions: Conditions) -> bool:
        return not self.least_rows or self._are_enough(self.rows_of(conditions))

    def left_by_fixed(self) -> Mask:
        left = np.ones(self.training.table.n_rows, np.bool_)
        for rule in self.fixed:
            left &= ~self.rows_of(rule.conditions)
        return left

    def wide_in_turn(self, rules: Sequence[Conditions]) -> Sequence[Conditions]:
        """Of a list that follows the fixed rules, those that are the first to fit enough rows."""
        if not self.least_rows:
            return rules
        left, kept = self.left_by_fixed(), []
        for conditions in rules:
            taken = left & self.rows_of(conditions)
            if self._are_enough(taken):
                kept.append(conditions)
                left &= ~taken
        return kept

    def class_of(self, rule: Written) -> int:
        """The one that it names, or else the one that has most of its own rows under it."""
        assert isinstance(self.training, ClassTraining)
        if rule.claim is not None:
            return rule.claim
        counts = self.training.target.counts(self.training.weights * self.rows_of(rule.conditions))
        return int((counts / self.training.class_counts.clip(min=1e-300)).argmax())

    def signs(self, conditions: Iterable[Condition]) -> set[int]:
        """A rule cannot have both."""
        return signs_for(conditions, self.trends)

    def _are_enough(self, rows: Mask) -> bool:
        return bool(self.weights[rows].sum() >= self.least_rows)

    def _lawful(self, rule: Written) -> Written:
        if breach := self._breach(rule):
            raise IfthenError(f"{rule.name} {breach}; change one of the two.")
        return rule

    def _is_usable(self, rule: Written) -> bool:
        breach = self._breach(rule)
        if not breach and not self.covers_enough(rule.conditions):
            breach = "covers fewer rows than min_coverage"
        if breach:
            remark(f"{rule.name} {breach}, and is left out.")
        return not breach

    def _breach(self, rule: Written) -> str | None:
        tests = tests_in(rule.conditions)
        if not self.not_equal and any(isinstance(t, Category) and t.negated for t in tests):
            return "has a not-equal test, which not_equal forbids"
        if rule.size > (self.longest or rule.size):
            return "has more conditions than max_rule_length allows"
        if len(self.signs(rule.conditions)) > 1:
            return "goes against monotone whatever its points"
        return None


def _room(estimator: Any, limit: str, taken: int, noun: str) -> int | None:
    """What the fixed rules leave of a limit."""
    most = getattr(estimator, limit, None)
    if most is not None and most < taken:
        raise IfthenError(f"{limit} is {most}, and the fixed rules take {count(taken, noun)}.")
    return None if most is None else int(most) - taken


def _trends(monotone: Mapping[Any, str], training: Training[Any]) -> dict[str, int]:
    target, schema = training.target, training.table.schema
    if monotone and (target.task == "labels" or len(target.outputs) > 2):
        raise IfthenError("monotone needs a target that is a number, or has two classes.")
    names = schema.inputs or list(schema.by_name())
    trends = {find_name(as_text(name), names): TRENDS[way] for name, way in monotone.items()}
    for column in schema.columns:
        if column.name in trends and not column.is_ordered:
            raise IfthenError(
                f"monotone needs a column of numbers or dates, and {column.name!r} is a "
                f"{column.kind}."
            )
    return trends
