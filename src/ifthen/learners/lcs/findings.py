"""What a population has found: the columns that matter, those that go together, and for whom."""

from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ifthen.formats.phrases import Phrases
from ifthen.learners.lcs.pool import covers_of, sums_of
from ifthen.learners.lcs.population import Records, living, tests_at
from ifthen.learners.lcs.supervised import ERROR_WEIGHT, TOLERANCE
from ifthen.learners.lcs.system import System
from ifthen.rules.model import Model
from ifthen.rules.table import Floats
from ifthen.search.bitsets import unpack

_CHUNK_ROWS = 2048
# What each test contributes is measured on so many of the shuffled rows.
_MEASURED_ROWS = 20_000


class Findings:
    def __init__(self, system: System) -> None:
        self._system, self._grid = system, system.lesson.grid
        self._inputs = list(system.training.table.schema.inputs)
        self._slots = slots = living(system.population)
        self._records: Records = system.population.rules[slots]
        self._tests = tests_at(system.population, slots)
        priors = system.lesson.priors
        chance = priors[self._records["action"]] if len(priors) else 1 / (1 + ERROR_WEIGHT)
        # A rule's word counts by its copies, and by how much better than chance it is.
        self._merits = self._records["numerosity"] * (self._records["accuracy"] - chance).clip(
            min=0
        )
        places = {name: place for place, name in enumerate(self._inputs)}
        positions = np.array([places[name] for name in self._grid.names])
        tested = (positions[tests[:, 0]] for tests in self._tests)
        self._columns = np.concatenate([np.zeros(0, np.intp), *tested])

    def _by_rule(self, amounts: Floats | float) -> Any:
        """A sparse matrix of rules by inputs, from an amount for each test of each rule."""
        starts = np.cumsum([0, *self._records["length"]])
        layout = (np.full(len(self._columns), amounts), self._columns.copy(), starts)
        return sparse.csr_array(layout, shape=(len(self._records), len(self._inputs)))

    def importances(self) -> Floats:
        sums: Floats = self._merits @ self._by_rule(1.0)
        return sums / (sums.sum() or 1)

    def cooccurrence(self) -> pd.DataFrame:
        shares = self._merits / (self._merits.sum() or 1)
        tested = self._by_rule(1.0)
        pairs = sparse.triu(tested.T @ (tested * shares[:, None]), k=1).tocoo()
        names = np.array(self._inputs, object)
        frame = pd.DataFrame(
            {"first": names[pairs.row], "second": names[pairs.col], "share": pairs.data}
        )
        return frame[frame.share > 0].sort_values(
            "share", ascending=False, kind="stable", ignore_index=True
        )

    def population(self, model: Model) -> pd.DataFrame:
        phrases, records = Phrases(model), self._records
        conditions = (self._grid.conditions(tests.tolist()) for tests in self._tests)
        columns = {
            "if": [" and ".join(map(phrases.condition, each)) for each in conditions],
            "then": [self._conclusion(model, record) for record in records],
            "numerosity": records["numerosity"],
            "matched": records["matched"],
            **({} if model.task == "number" else {"correct": records["payoff"]}),
            **{name: records[name] for name in ("accuracy", "fitness", "niche", "born")},
        }
        if model.task == "labels":
            columns |= {name: records[name] for name in ("strength", "error")}
            columns["confidence"] = list(map(self._system.confidence, self._slots))
        return pd.DataFrame(columns)

    def _conclusion(self, model: Model, record: Records) -> Any:
        outcome = self._system.outcome(record)
        if model.task == "number":
            return outcome[0]
        given = tuple(compress(model.outputs, outcome))
        return given if model.task == "labels" else given[0]

    def tracking(self) -> pd.DataFrame:
        """For each row, each column's share of the credit in the rules that get the row right."""
        rows = self._grid.columns_of(self._system.training.table).T
        credits = self._contributions() * np.repeat(self._merits, self._records["length"])
        weighted = self._by_rule(credits)
        parts = []
        for start in range(0, len(rows), _CHUNK_ROWS):
            chunk = slice(start, start + _CHUNK_ROWS)
            fits = unpack(covers_of(self._tests, rows[chunk]), len(rows[chunk]))
            parts.append((weighted.T @ (fits * self._is_right(chunk))).T)
        sums = np.concatenate(parts)
        return pd.DataFrame(
            sums / np.maximum(sums.sum(axis=1, keepdims=True), 1e-12), columns=self._inputs
        )

    def _is_right(self, rows: slice) -> Floats:
        training, records = self._system.training, self._records
        truth = training.target.truth[rows].ravel()
        if len(self._system.lesson.priors):
            return np.asarray(records["action"][:, None] == truth)
        guesses = np.array([self._system.outcome(record) for record in records]).reshape(-1, 1)
        return np.asarray(np.abs(guesses - truth) <= TOLERANCE * training.moments[1])

    def _contributions(self) -> Floats:
        """For each test of each rule, how much worse the rule would be without it."""
        lesson, rows, lengths = self._system.lesson, slice(_MEASURED_ROWS), self._records["length"]
        relaxed = [
            np.delete(tests, at, axis=0) for tests in self._tests for at in range(len(tests))
        ]
        means = []
        for rules in (self._tests, relaxed):
            sums = sums_of(
                covers_of(rules, lesson.rows[rows]), lesson.targets(rows), lesson.weights[rows]
            )
            means.append(sums[:, 1:] / np.maximum(sums[:, :1], 1e-12))
        shifts = np.repeat(means[0], lengths, axis=0) - means[1]
        own = shifts[np.arange(len(shifts)), np.repeat(self._records["action"], lengths)]
        return np.asarray(own.clip(min=0) if len(lesson.priors) else np.abs(own))
