"""Itemsets and association rules as users hold them. They stay in arrays until asked for."""

import gc
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from ifthen.data.raw import as_text
from ifthen.learners import settings
from ifthen.learners.association.database import Lists
from ifthen.learners.association.deriving import ANTECEDENT, CONSEQUENT, COUNT
from ifthen.learners.association.workspace import Lattice
from ifthen.messages import count
from ifthen.rules.table import Indices
from ifthen.search.bitsets import Ints

_SHOWN = 10
_BATCH = 100_000


class Found(ABC):
    """A row for each result. Iterating gives them as dicts."""

    _noun: ClassVar[str]

    def __init__(self, lattice: Lattice, items: Sequence[Hashable], rows: Ints, least: int) -> None:
        self._lattice, self._items, self._rows = lattice, items, rows
        self.n_baskets = int(lattice.totals[0])
        # Whatever was wanted and is in so many baskets is here, unless `top` has cut it short.
        self.min_count = least

    @abstractmethod
    def _sets(self) -> dict[str, Ints]:
        """The nodes of each column of sets."""

    @abstractmethod
    def _measures(self) -> dict[str, Any]:
        """Each measure's function, since one alone takes much memory."""

    @property
    def longest(self) -> int:
        """The most items in a result."""
        return int(self._lengths().max(initial=0))

    def measure(self, name: str) -> NDArray[Any]:
        """One column of figures, such as "support"."""
        settings.require("The measure", name, settings.one_of(*self._measures()))
        return np.asarray(self._measures()[name]())

    def top(self, k: int | None = None, by: str = "support") -> Self:
        """The best k, or all, in order. Ties go to the more frequent, and then to the shorter."""
        settings.require("k", k, settings.whole(0, or_none=True))
        merits, found = self.measure(by), self
        if k is not None and 0 < k < len(self):
            contenders = merits >= np.partition(merits, -k)[-k]
            found, merits = self._take(np.flatnonzero(contenders)), merits[contenders]
        return found._take(np.lexsort((found._lengths(), -found.measure("count"), -merits))[:k])

    def to_frame(self) -> pd.DataFrame:
        """With mlxtend's column names, and sets as frozensets. That takes up to 1 KB a row."""
        with _collector_paused():
            sets = {name: self._frozensets(nodes) for name, nodes in self._sets().items()}
        figures = {name: measure() for name, measure in self._measures().items()}
        return pd.DataFrame(self._in_order(sets, figures), copy=False)

    def batches(self) -> Iterator[pa.RecordBatch]:
        """The same columns for Arrow, a part at a time, with sets as sorted lists of text."""
        texts = pa.array(map(as_text, self._items), pa.string())
        for start in range(0, max(len(self), 1), _BATCH):
            part = self._take(np.arange(start, min(start + _BATCH, len(self))))
            lists = {name: self._lists(nodes) for name, nodes in part._sets().items()}
            sets = {
                n: pa.ListArray.from_arrays(s.astype(np.int32), texts.take(v))
                for n, (s, v) in lists.items()
            }
            figures = {name: measure() for name, measure in part._measures().items()}
            yield pa.record_batch(self._in_order(sets, figures))

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int | slice) -> Any:
        """One result as a dict, or some as results."""
        chosen = range(len(self))[index]
        return (
            self._take(np.array(chosen, np.intp))
            if isinstance(chosen, range)
            else next(iter(self._take(np.array([chosen]))))
        )

    def __iter__(self) -> Iterator[dict[Hashable, Any]]:
        for start in range(0, len(self), _BATCH):
            rows = np.arange(start, min(start + _BATCH, len(self)))
            yield from self._take(rows).to_frame().to_dict("records")

    def __repr__(self) -> str:
        heading = f"{count(len(self), self._noun)} in {count(self.n_baskets, 'basket')}"
        first = next(self._take(np.arange(min(len(self), _SHOWN))).batches()).to_pylist()
        return "\n".join([heading, *map(self._line, first), *["..."] * (len(self) > _SHOWN)])

    @abstractmethod
    def _line(self, row: dict[str, Any]) -> str: ...

    def _in_order(self, sets: dict[str, Any], figures: dict[str, Any]) -> dict[str, Any]:
        return sets | figures

    def _lengths(self) -> Indices:
        return np.asarray(sum(self._lattice.lengths[nodes] for nodes in self._sets().values()))

    def _take(self, positions: Indices) -> Self:
        return type(self)(self._lattice, self._items, self._rows[positions], self.min_count)

    def _lists(self, nodes: Ints) -> Lists:
        return lists_at(self._lattice, nodes, self._by_name)

    @property
    def _by_name(self) -> Indices:
        return np.array(
            sorted(range(len(self._items)), key=lambda at: as_text(self._items[at])), np.intp
        )

    def _frozensets(self, nodes: Ints) -> NDArray[np.object_]:
        """Each distinct set is made once, and sets of one length together."""
        distinct, places = np.unique(nodes, return_inverse=True)
        items = np.fromiter(self._items, object, len(self._items))
        sets, lengths = np.empty(len(distinct), object), self._lattice.lengths[distinct]
        for length in np.unique(lengths).tolist():
            own = np.flatnonzero(lengths == length)
            columns = (
                items[codes].tolist() for codes in _columns(self._lattice, distinct[own], length)
            )
            sets[own] = np.fromiter(map(frozenset, zip(*columns, strict=True)), object, len(own))
        return sets[places]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """It would search millions of new sets for cycles again and again, and triple the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _columns(lattice: Lattice, nodes: Ints, length: int) -> Iterator[Ints]:
    for _ in range(length):
        yield lattice.items[nodes]
        nodes = lattice.parents[nodes]


def lists_at(lattice: Lattice, nodes: Ints, order: Indices) -> Lists:
    """Each node's items, as they come in `order`."""
    lengths, places = lattice.lengths[nodes], np.argsort(order)
    starts = np.concatenate([[0], lengths.cumsum(dtype=np.int64)])
    values = np.empty(starts[-1], np.int32)
    for length in np.unique(lengths[lengths > 0]).tolist():
        own = np.flatnonzero(lengths == length)
        ranks = places[np.column_stack(list(_columns(lattice, nodes[own], length)))]
        values[starts[own, None] + np.arange(length)] = order[np.sort(ranks, axis=1)]
    return Lists(starts, values)


class Itemsets(Found):
    _noun = "itemset"

    def _sets(self) -> dict[str, Ints]:
        return {"itemsets": self._rows}

    def _measures(self) -> dict[str, Any]:
        def counts() -> Indices:
            return self._lattice.counts[self._rows].astype(np.int64)

        return {"support": lambda: counts() / self.n_baskets, "count": counts}

    def _in_order(self, sets: dict[str, Any], figures: dict[str, Any]) -> dict[str, Any]:
        return {"support": None} | sets | figures

    def _line(self, row: dict[str, Any]) -> str:
        return f"{', '.join(row['itemsets'])}  (support {row['support']:.3g})"


class AssociationRules(Found):
    _noun = "rule"

    def _sets(self) -> dict[str, Ints]:
        return {"antecedents": self._rows[:, ANTECEDENT], "consequents": self._rows[:, CONSEQUENT]}

    def _measures(self) -> dict[str, Any]:
        n = self.n_baskets

        def both() -> Indices:
            return self._rows[:, COUNT].astype(np.int64)

        def side(which: int) -> Indices:
            return self._lattice.totals[self._rows[:, which]].astype(np.int64)

        def conviction() -> Any:
            wrong, by_chance = side(ANTECEDENT) - both(), side(ANTECEDENT) * (n - side(CONSEQUENT))
            return np.divide(by_chance, n * wrong, out=np.full(len(self), np.inf), where=wrong > 0)

        return {
            "antecedent support": lambda: side(ANTECEDENT) / n,
            "consequent support": lambda: side(CONSEQUENT) / n,
            "support": lambda: both() / n,
            "confidence": lambda: both() / side(ANTECEDENT),
            "lift": lambda: n * both() / (side(ANTECEDENT) * side(CONSEQUENT)),
            "leverage": lambda: (n * both() - side(ANTECEDENT) * side(CONSEQUENT)) / n**2,
            "conviction": conviction,
            "count": both,
        }

    def _line(self, row: dict[str, Any]) -> str:
        figures = ", ".join(f"{name} {row[name]:.3g}" for name in ("support", "confidence", "lift"))
        sides = (" and ".join(row[side]) for side in self._sets())
        return f"if {' then '.join(sides)}  ({figures})"
