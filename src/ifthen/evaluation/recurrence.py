"""How often each rule and each column comes back when the rows change."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from ifthen.checking.stances import speaks_against
from ifthen.formats.figures import numbered_rules
from ifthen.formats.phrases import Phrases, label_set
from ifthen.rules.claims import claim_of
from ifthen.rules.conditions import AtLeast, Category, Condition, Missing, Test, tests_in
from ifthen.rules.matching import meeting
from ifthen.rules.model import Block, Model, Rule
from ifthen.rules.scoring import favoured
from ifthen.rules.table import Coded, Table


class _Form(NamedTuple):
    # All that must be equal: the conclusion, the columns, the directions and the categories.
    shape: Hashable
    # For each threshold, the share of its column's values that lie below it.
    places: tuple[float, ...]

    def is_near(self, other: "_Form", tolerance: float) -> bool:
        # A share that is exactly the tolerance must not miss it by a rounding error.
        pairs = zip(self.places, other.places, strict=True)
        return all(abs(own - its) <= tolerance + 1e-12 for own, its in pairs)


def recurring_rules(
    final: Model, resampled: Sequence[Model], table: Table, tolerance: float
) -> pd.DataFrame:
    """The final model's rules, and then those that only the resamples have."""
    forms, rows = _Forms(table), []
    found: dict[Hashable, list[tuple[int, _Form]]] = defaultdict(list)
    for at, model in enumerate(resampled):
        for _, _, _, form in forms.of(model):
            found[form.shape].append((at, form))
    listed: dict[Hashable, list[_Form]] = defaultdict(list)
    for at, model in enumerate([final, *resampled]):
        phrases = Phrases(model)
        for number, block, rule, form in forms.of(model):
            if at and any(form.is_near(other, tolerance) for other in listed[form.shape]):
                continue
            listed[form.shape].append(form)
            having = {one for one, other in found[form.shape] if form.is_near(other, tolerance)}
            words = " and ".join(phrases.conditions(rule)), _outcome(model, phrases, block, rule)
            rows.append((None if at else number, *words, len(having) / len(resampled)))
    frame = pd.DataFrame(rows, columns=["rule", "if", "outcome", "share"])
    frame = frame.astype({"rule": "Int64", "share": float})
    return frame.sort_values(["rule", "share"], ascending=[True, False], ignore_index=True)


def _outcome(model: Model, phrases: Phrases, block: Block, rule: Rule) -> str:
    """Away from its block, an empty set does not say which labels it denies."""
    among = label_set(model.outputs[at] for at in block.labels)
    return phrases.outcome(block, rule) + f" among {among}" * bool(block.sets)


def recurring_columns(final: Model, resampled: Sequence[Model]) -> pd.DataFrame:
    uses = Counter(column.name for model in resampled for column in model.tested_columns())
    names, tested = [column.name for column in final.schema.columns], final.tested_columns()
    figures = {
        "share": [uses[name] / len(resampled) for name in names],
        "in_model": [column in tested for column in final.schema.columns],
    }
    frame = pd.DataFrame(figures, pd.Index(names, name="column"))
    return frame.sort_values("share", ascending=False, kind="stable")


class _Forms:
    """Describes rules by what they do on one table, however they are worded."""

    def __init__(self, table: Table) -> None:
        self._table, self._test = table, cache(self._test_form)
        ordered = ((n, v) for n, v in table.values.items() if not isinstance(v, Coded))
        self._sorted = {name: np.sort(values[~np.isnan(values)]) for name, values in ordered}

    def of(self, model: Model) -> Iterator[tuple[int, Block, Rule, _Form]]:
        for number, block, rule in numbered_rules(model):
            if rule.conditions:
                whole = _together(list(map(self._condition, rule.conditions)))
                shape = _conclusion(model, block, rule), whole.shape
                yield number, block, rule, _Form(shape, whole.places)

    def _condition(self, condition: Condition) -> _Form:
        whole = _together(list(map(self._test, tests_in([condition]))))
        least = condition.least if isinstance(condition, AtLeast) else 1
        return _Form((least, whole.shape), whole.places)

    def _test_form(self, test: Test) -> _Form:
        values = self._table.values[test.column]
        if isinstance(values, Coded):
            passing = np.unique(values.codes[meeting(self._table, [test])])
            return _Form((test.column, *passing.tolist()), ())
        assert not isinstance(test, Category)
        if isinstance(test, Missing):
            return _Form((test.column, test.negated), ())
        known = self._sorted[test.column]
        ends = (test.low, not test.low_closed), (test.high, test.high_closed)
        places = tuple(
            float(known.searchsorted(end, "right" if is_above else "left")) / max(len(known), 1)
            for end, is_above in ends
            if end is not None
        )
        takes_gaps = test.or_missing and len(known) < len(values)
        return _Form((test.column, test.low is None, test.high is None, takes_gaps), places)


def _together(forms: list[_Form]) -> _Form:
    """In an order that does not depend on the rule's."""
    forms.sort(key=repr)
    return _Form(tuple(form.shape for form in forms), sum((form.places for form in forms), ()))


def _conclusion(model: Model, block: Block, rule: Rule) -> Hashable:
    """Only its direction, since points and probabilities never come back exactly."""
    if model.task == "number" and block.combine != "add" and (seen := model.training):
        return (rule.outcome[0] or 0) > seen.sums[0] / seen.covered
    said = claim_of(model, block, rule) if model.task == "labels" else favoured(model, block, rule)
    return said, speaks_against(model, block, rule)
