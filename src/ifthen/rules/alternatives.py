"""The least change to a row that changes its prediction.

Changes to one column are all tried. Beyond that, the search tries meeting each rule outright, and
builds on the changes that weaken the prediction most. Whatever it finds has been predicted.
"""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from ifthen.rules import scoring
from ifthen.rules.choices import Choices, choices_for
from ifthen.rules.conditions import AtLeast, Test
from ifthen.rules.matching import chunks, meeting
from ifthen.rules.model import Model, Rule
from ifthen.rules.table import Floats, Indices, Mask, Table

# The most columns that are changed one by one; a rule that is met outright may change more.
MOST_CHANGES = 8
# About so many changed rows are tried at each step.
_TRIALS = 20_000


def nearest_alternative(model: Model, row: Table, fixed: Collection[str] = ()) -> Table | None:
    """The row, changed in as few columns as were found to do, and then by as little."""
    return _Search(model, row, fixed).nearest()


class _Search:
    """A variant of the row is a position among each column's choices, with 0 for no change."""

    def __init__(self, model: Model, row: Table, fixed: Collection[str]) -> None:
        self._model, self._row = model, row
        tests = defaultdict(list)
        for test in dict.fromkeys(model.tests()):
            tests[test.column].append(test)
        self._choices: dict[str, Choices] = {}
        for column in model.tested_columns():
            values, distances = choices_for(column, row.values[column.name], tests[column.name])
            kept = slice(1 if column.name in fixed else None)
            self._choices[column.name] = Choices(values[kept], distances[kept])
        self._places = {name: at for at, name in enumerate(self._choices)}
        self._passing: dict[Test, Mask] = {}
        self._decision = self._decisions(row)[0]

    def nearest(self) -> Table | None:
        n_columns = len(self._choices)
        outright = [met for rule in self._model.rules if (met := self._meeting(rule)) is not None]
        whole = np.array(outright, np.int32).reshape(len(outright), n_columns)
        sizes, beam = np.count_nonzero(whole, axis=1), np.zeros((1, n_columns), np.int32)
        width = max(_TRIALS // sum((len(c.distances) for c in self._choices.values()), 1), 4)
        for size in range(1, min(n_columns, max(MOST_CHANGES, sizes.max(initial=0))) + 1):
            variants = np.unique(np.vstack([*self._steps(beam), whole[sizes == size]]), axis=0)
            variants = variants[self._distances(variants).argsort(kind="stable")]
            if len(found := variants[self._differ(variants)]):
                return self._table(self._trimmed(found[0])[None])
            beam = variants[self._firmness(self._table(variants)).argsort(kind="stable")[:width]]
        return None

    def _steps(self, beam: Indices) -> list[Indices]:
        """Each variant with one more column changed, in every way."""
        steps = []
        for at, choices in enumerate(self._choices.values()):
            open_here, n_others = beam[beam[:, at] == 0], len(choices.distances) - 1
            steps.append(np.repeat(open_here, n_others, axis=0))
            steps[-1][:, at] = np.tile(np.arange(1, n_others + 1), len(open_here))
        return steps

    def _meeting(self, rule: Rule) -> Indices | None:
        """The nearest variant that fits a rule, unless its columns cannot change."""
        variant = np.zeros(len(self._choices), np.int32)
        for condition in rule.conditions:
            tests = condition.tests if isinstance(condition, AtLeast) else (condition,)
            ways = sorted(
                (self._choices[test.column].distances[choice], self._places[test.column], choice)
                for test in tests
                for choice in np.flatnonzero(self._passes(test))[:1].tolist()
            )
            least = condition.least if isinstance(condition, AtLeast) else 1
            if len(ways) < least:
                return None
            for _, at, choice in ways[:least]:
                variant[at] = choice or variant[at]
        return variant

    def _passes(self, test: Test) -> Mask:
        if test not in self._passing:
            values, distances = self._choices[test.column]
            table = Table(self._row.schema, {test.column: values}, len(distances))
            self._passing[test] = meeting(table, [test])
        return self._passing[test]

    def _trimmed(self, variant: Indices) -> Indices:
        """Without any change that the others make needless."""
        changed = np.flatnonzero(variant)
        fewer = np.repeat(variant[None], len(changed), axis=0)
        fewer[np.arange(len(changed)), changed] = 0
        enough = fewer[self._differ(fewer)]
        return self._trimmed(enough[0]) if len(enough) else variant

    def _table(self, variants: Indices) -> Table:
        values = {
            name: self._choices[name].values[variants[:, at]] for name, at in self._places.items()
        }
        return Table(self._row.schema, values, len(variants))

    def _distances(self, variants: Indices) -> Floats:
        each = [self._choices[name].distances[variants[:, at]] for name, at in self._places.items()]
        return np.asarray(np.sum(each, axis=0))

    def _decisions(self, table: Table) -> Indices:
        scores = scoring.score(self._model, table)
        return scores.per_row(scoring.decide(self._model, scores))

    def _differ(self, variants: Indices) -> Mask:
        differ = self._decisions(self._table(variants)) != self._decision
        return np.asarray(differ.any(axis=1) if differ.ndim > 1 else differ)

    def _firmness(self, table: Table) -> Floats:
        """How far each row is from another prediction. Only the order matters."""
        model, decision = self._model, self._decision
        if model.is_list:
            return self._backing(table)
        scores = scoring.score(model, table)
        if model.task == "labels":
            leads = scoring.probabilities(model, scores) - 0.5
            return np.asarray(np.where(decision, leads, -leads).min(axis=1))
        if model.picks_one:
            others = np.delete(scores.outputs, decision, axis=1).max(axis=1, initial=-np.inf)
            return np.asarray(scores.outputs[:, decision] - others)
        return scores.outputs[:, 0] * (1 if decision else -1)

    def _backing(self, table: Table) -> Floats:
        """How many of a list's rules fit and give the row's prediction. Each must be escaped."""
        rules = self._model.blocks[0].rules
        own = scoring.decide(self._model, scoring.score(self._model, self._row))[:-1]
        backers = [
            r for r, gives in zip(rules, own, strict=True) if np.all(gives == self._decision)
        ]
        counts = np.zeros(table.n_rows)
        for chunk in chunks(table):
            for rule in backers:
                counts[chunk.rows] += chunk.fits(rule)
        return counts
