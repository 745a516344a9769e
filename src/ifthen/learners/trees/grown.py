"""A grown tree's nodes as Python sees them, and the conditions on their branches."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ifthen.learners.trees.nursery import NONE, Nodes
from ifthen.rules.conditions import Category, Test
from ifthen.search.encoding import Encoded
from ifthen.search.histograms import TOP
from ifthen.search.thresholds import Decoder

# A test in the search's terms: (column, lowest rank, highest rank).
Ranks = tuple[int, int, int]


class Grown(NamedTuple):
    """The fields are described in `nursery`."""

    column: int
    cut: int
    first: int
    n_children: int
    heaviest: int
    parent: int
    branch: int
    label: int
    weight: float
    errors: float

    @property
    def children(self) -> range:
        return range(self.first, self.first + self.n_children)

    def ranks(self, branch: int) -> Ranks:
        if self.cut == NONE:
            return self.column, branch, branch
        return (self.column, self.cut + 1, TOP) if branch else (self.column, 0, self.cut)


def grown_of(nodes: Nodes) -> list[Grown]:
    return list(map(Grown._make, nodes[list(Grown._fields)].tolist()))


def internal_nodes(nodes: list[Grown]) -> Iterator[int]:
    """Those that the root leads to, parents first."""
    reached = [0]
    for position in reached:
        if nodes[position].n_children:
            reached += nodes[position].children
            yield position


class Conditions:
    """Large trees repeat most of their conditions, so each is made once."""

    def __init__(self, encoded: Encoded) -> None:
        self._encoded, self._decoder = encoded, Decoder(encoded)
        self._made: dict[tuple[Ranks, bool], Test] = {}

    def test(self, ranks: Ranks, or_missing: bool) -> Test:
        if (ranks, or_missing) not in self._made:
            test = replace(self.test(ranks, False), or_missing=True) if or_missing else None
            self._made[ranks, or_missing] = test or self._decoder.test(*ranks)
        return self._made[ranks, or_missing]

    def one_of(self, column: int, ranks: Collection[int], or_missing: bool) -> Test:
        """Most of a column's categories are written as `not in` the rest."""
        if len(ranks) == 1:
            return self.test((column, min(ranks), min(ranks)), or_missing)
        if 2 * len(ranks) > len(self._encoded.values[column]):
            return self.all_but(column, ranks, or_missing)
        return self._category(column, ranks, False, or_missing)

    def all_but(self, column: int, ranks: Collection[int], or_missing: bool) -> Test:
        """These categories and any unseen one, as `not in` the others."""
        others = set(range(len(self._encoded.values[column]))).difference(ranks)
        return self._category(column, others, True, or_missing)

    def _category(
        self, column: int, ranks: Collection[int], negated: bool, or_missing: bool
    ) -> Test:
        name, values = self._encoded.columns[column].name, self._encoded.values[column]
        assert isinstance(values, tuple)
        return Category(name, tuple(values[rank] for rank in sorted(ranks)), negated, or_missing)
