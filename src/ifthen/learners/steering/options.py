"""The parameters, which mean the same in every learner that has them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from ifthen.learners import settings
from ifthen.learners.steering.reading import model_of
from ifthen.rules.model import Rule
from ifthen.ruleset import RuleSet

TRENDS = {"up": 1, "down": -1}


def _is_coverage(value: Any) -> bool:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    return value is None or (is_number and 0 <= value < math.inf and (value < 1 or value % 1 == 0))


def _is_monotone(value: Any) -> bool:
    is_trend = settings.one_of(*TRENDS).accepts
    return value is None or (isinstance(value, Mapping) and all(map(is_trend, value.values())))


STEERING = {
    "start": settings.Allowed(
        "a RuleSet, the text of some rules, or None",
        lambda value: isinstance(value, RuleSet | str | None),
    ),
    "refine": settings.FLAG,
    "not_equal": settings.FLAG,
    "min_coverage": settings.Allowed(
        "a share of the rows below 1, a whole number of rows, or None", _is_coverage
    ),
}
MONOTONE = settings.Allowed("a dict of 'up' or 'down' by column, or None", _is_monotone)


@dataclass(kw_only=True, repr=False, eq=False)
class Steered:
    """A learner that can be steered.

    Args:
        start: An expert's rules, as a `RuleSet` or its text, which needs no `else`.
        refine: Whether those rules may be changed or dropped. If not, they come first in the
            model with their conditions as given, and the other rules are learned around them.
        not_equal: Whether rules may test that a column is not some category.
        min_coverage: The training rows that each learned rule must cover: a number of them, or
            a share below 1.
    """

    start: RuleSet | str | None = None
    refine: bool = False
    not_equal: bool = True
    min_coverage: float | None = None


def fixed_rules(estimator: object) -> list[Rule]:
    """Those that any model of this estimator will begin with, as they were written."""
    if not isinstance(estimator, Steered) or estimator.start is None or estimator.refine:
        return []
    return model_of(estimator.start).rules
