"""Drawing new rows that reach a node."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from ifthen.data.tables import joined
from ifthen.learners.trepan.dependence import column_groups
from ifthen.learners.trepan.marginals import differ, marginal_of
from ifthen.learners.trepan.samples import Drawn, Sample
from ifthen.rules.conditions import Condition, tests_in
from ifthen.rules.matching import meeting
from ifthen.rules.table import Coded, Indices, Mask, Table, Values
from ifthen.rules.tree import conjuncts

Path = tuple[Condition, ...]
# How the user's table stores each column, if as numbers.
NumberTypes = dict[str, np.dtype[Any] | None]

_SWEEPS = 5
_MOST_ROUNDS = 20
# The chance that a group of columns comes from the second row.
_SWAP = 0.3


class Sampler(ABC):
    def __init__(self, real: Sample, types: NumberTypes, random: np.random.Generator) -> None:
        self._real, self._random = real, random
        self._marginals = {
            name: marginal_of(values, types[name], random)
            for name, values in real.table.values.items()
        }

    @abstractmethod
    def draw(self, n_rows: int, known: Sample, path: Path) -> Drawn:
        """Rows that meet the path, as those in `known` do. Parents are drawn for first."""

    def _table(self, values: dict[str, Values], n_rows: int) -> Table:
        return replace(self._real.table, values=values, n_rows=n_rows)


class Varier(Sampler):
    """Varies real rows: some columns come from a second row, and numbers are blurred."""

    def __init__(self, real: Sample, types: NumberTypes, random: np.random.Generator) -> None:
        super().__init__(real, types, random)
        self._groups = column_groups(real.table, random)

    def draw(self, n_rows: int, known: Sample, path: Path) -> Drawn:
        tables, origins, wanted, share = [], [], n_rows, 0.7
        for _ in range(_MOST_ROUNDS):
            varied = self._varied(int(wanted / share) + 10, known)
            inside = np.flatnonzero(meeting(varied.table, path))
            tables.append(varied.table.take(inside[:wanted]))
            origins.append(varied.origins[inside[:wanted]])
            wanted, share = wanted - len(inside), max(0.9 * len(inside) / len(varied.table), 0.1)
            if wanted <= 0:
                break
        return Drawn(reduce(joined, tables), np.concatenate(origins))

    def _varied(self, n_rows: int, known: Sample) -> Drawn:
        """Both rows are among those that the node's rows were made from."""
        random, width = self._random, len(self._real) ** -0.5
        origins, others = (random.choice(known.origins, n_rows) for _ in range(2))
        values = {}
        for group in self._groups:
            donors = np.where(random.random(n_rows) < _SWAP, others, origins)
            if len(group) == 1:
                values[group[0]] = self._marginals[group[0]].near(donors, width, random)
            else:
                values |= {name: self._real.table.values[name][donors] for name in group}
        return Drawn(self._table(values, n_rows), origins)


class Independent(Sampler):
    """Draws each column by itself, from a model of the real rows here or at an ancestor."""

    def __init__(self, real: Sample, types: NumberTypes, random: np.random.Generator) -> None:
        super().__init__(real, types, random)
        self._models: dict[Path, Indices] = {(): real.origins}

    def draw(self, n_rows: int, known: Sample, path: Path) -> Drawn:
        """Start from known rows, and accept new values that keep them on the path.

        This is Metropolis sampling, which tends to the exact conditional distribution.
        """
        model, starts = self._model(known, path), self._random.integers(len(known), size=n_rows)
        table = known.table.take(starts)
        tested = {name: [c for c in path if name in _columns((c,))] for name in self._marginals}
        pools = {name: self._pool(model, name, tested[name]) for name in tested}
        for name in [*tested, *[name for name in tested if tested[name]] * (_SWEEPS - 1)]:
            if len(pools[name]):
                new = self._proposed(name, pools[name], n_rows, len(model))
                stay = meeting(self._table(table.values | {name: new}, n_rows), tested[name])
                table.values[name] = _chosen(stay, new, table.values[name])
        return Drawn(table, known.origins[starts])

    def _proposed(self, name: str, pool: Indices, n_rows: int, n_modelled: int) -> Values:
        weights = self._real.weights[pool]
        donors = self._random.choice(pool, n_rows, p=weights / weights.sum())
        return self._marginals[name].near(donors, n_modelled**-0.5, self._random)

    def _model(self, known: Sample, path: Path) -> Indices:
        """A node has its own model if its rows differ in a column that the path leaves free."""
        if path not in self._models:
            ancestors = (path[:depth] for depth in reversed(range(len(path))))
            inherited = next(self._models[each] for each in ancestors if each in self._models)
            free = [name for name in self._marginals if name not in _columns(path)]
            is_own = differ(self._real.table, free, known.real_rows, inherited)
            self._models[path] = known.real_rows if is_own else inherited
        return self._models[path]

    def _pool(self, model: Indices, name: str, conditions: list[Condition]) -> Indices:
        """The model's rows, less those whose value in this column cannot reach the node."""
        parts = (part for condition in conditions for part in conjuncts(condition))
        own = [part for part in parts if _columns((part,)) == {name}]
        column = self._table({name: self._real.table.values[name][model]}, len(model))
        return model[meeting(column, own)]


class Uniform(Independent):
    """Draws every possible value equally often."""

    def _proposed(self, name: str, pool: Indices, n_rows: int, n_modelled: int) -> Values:
        return self._marginals[name].uniform(pool, n_rows, self._random)

    def _model(self, known: Sample, path: Path) -> Indices:
        return self._real.origins


SAMPLERS: dict[str, type[Sampler]] = {
    "vary": Varier,
    "independent": Independent,
    "uniform": Uniform,
}


def _columns(conditions: Path) -> set[str]:
    return {test.column for test in tests_in(conditions)}


def _chosen(take_first: Mask, first: Values, second: Values) -> Values:
    if isinstance(first, Coded) and isinstance(second, Coded):
        return Coded(np.where(take_first, first.codes, second.codes), first.values)
    return np.where(take_first, np.asarray(first), np.asarray(second))
