"""A subtree as a tree that people read: each test in its plainest form, and then `otherwise`."""

from collections import defaultdict

from msgspec.structs import replace

from ifthen.learners.trepan.pruning import Subtree
from ifthen.rules.conditions import (
    AtLeast,
    Category,
    Condition,
    Interval,
    Missing,
    Test,
    negate,
    tests_in,
)
from ifthen.rules.decimals import smoothed_shares
from ifthen.rules.model import Outcome
from ifthen.rules.table import Coded, Table, gaps
from ifthen.rules.tree import Node, Tree, conjuncts


class Writer:
    """Rewrites tests in ways that no row made of the real rows' values could notice."""

    def __init__(self, real: Table) -> None:
        self._gappy = {name for name, values in real.values.items() if gaps(values).any()}
        self._categories = {
            name: [values.values[code] for code in values.counts().nonzero()[0]]
            for name, values in real.values.items()
            if isinstance(values, Coded)
        }

    def tree(self, root: Subtree) -> tuple[Tree, list[Outcome]]:
        nodes: list[Node] = []
        outcomes: list[Outcome] = []
        waiting = [(Node(0), root)]
        while waiting:
            node, subtree = waiting.pop()
            nodes.append(node)
            if subtree.test is None:
                counts = subtree.shares * subtree.n_rows / subtree.shares.sum()
                outcomes.append(smoothed_shares(counts.tolist()))
                continue
            condition, first, second = self._oriented(subtree.test, *subtree.children)
            waiting += [(Node(node.depth + 1), second), (Node(node.depth + 1, condition), first)]
        return Tree(tuple(nodes), exhaustive=True), outcomes

    def plain(self, condition: Condition) -> Condition:
        least = condition.least if isinstance(condition, AtLeast) else 1
        by_column = defaultdict(list)
        for test in tests_in([condition]):
            by_column[test.column].append(test)
        tests: list[Test] = []
        for name, own in sorted(by_column.items()):
            if name in self._categories:
                merged, always_met = self._as_set(name, own)
                own, least = [merged], least - always_met
            tests += map(self._without_needless_gaps, own)
        return tests[0] if len(tests) == 1 else AtLeast(least, tuple(tests))

    def _oriented(
        self, test: AtLeast, passing: Subtree, failing: Subtree
    ) -> tuple[Condition, Subtree, Subtree]:
        """Only the rules under the first branch need its test, so the smaller side goes first."""
        ways = [(self.plain(test), passing, failing), (self.plain(negate(test)), failing, passing)]
        return min(ways, key=lambda way: (way[0].size * (way[1].n_nodes + 1), _awkwardness(way[0])))

    def _as_set(self, name: str, tests: list[Test]) -> tuple[Test, int]:
        """One test for several on a category, and how many of them every value meets."""
        every: list[str | None] = [*self._categories[name], *[None] * (name in self._gappy)]
        met = [sum(_accepts(test, value) for test in tests) for value in every]
        accepted = {value for value, n_met in zip(every, met, strict=True) if n_met > min(met)}
        inside = tuple(value for value in self._categories[name] if value in accepted)
        outside = tuple(value for value in self._categories[name] if value not in accepted)
        if not inside or not outside:
            return Missing(name, negated=bool(inside)), min(met)
        negated = len(outside) < len(inside)
        return Category(name, outside if negated else inside, negated, None in accepted), min(met)

    def _without_needless_gaps(self, test: Test) -> Test:
        is_needed = isinstance(test, Missing) or test.column in self._gappy
        return test if is_needed else replace(test, or_missing=False)


def _accepts(test: Test, value: str | None) -> bool:
    if value is None:
        return test.or_missing
    if isinstance(test, Category):
        return (value in test.values) != test.negated
    return not test.or_missing


def _awkwardness(condition: Condition) -> tuple[bool, int]:
    """An `and` reads better than an `at least`, and a fact better than its denial."""
    denials = sum(map(_is_denial, tests_in([condition])))
    return isinstance(conjuncts(condition)[0], AtLeast), denials


def _is_denial(test: Test) -> bool:
    if isinstance(test, Category):
        return test.negated or test.values in (("false",), ("no",), ("n",))
    return isinstance(test, Interval) and test.high == 0
