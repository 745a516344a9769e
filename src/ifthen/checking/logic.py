"""An exact search for a row that fits some rules and none of some others.

The question is as hard as satisfiability, so the search counts its steps and may give up.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

# For each column, the cells that a row may be in.
Box = dict[str, int]
# A column, and the cells of it that pass.
Choice = tuple[str, int]
# At least so many of these pass. A plain test is one of one.
Part = tuple[int, tuple[Choice, ...]]
# All of these hold.
Clause = tuple[Part, ...]

# No question may take more than this share of the steps, so a hard one leaves some for the rest.
_SHARE = 0.25
# Stands for the number of a clause that is no rule of its own.
_UNNUMBERED = 0


class Undecided(Exception):
    """The steps ran out."""


class Answer(NamedTuple):
    # Every row in it is as asked. None where there is no such row.
    box: Box | None
    # Then, the avoided rules that leave no room.
    blockers: tuple[int, ...] = ()


class Solver:
    def __init__(self, everything: Box, limit: int) -> None:
        """A step is one look at one rule."""
        self._everything, self._left, self._most = everything, limit, limit * _SHARE

    def find(self, fitted: Iterable[Clause], avoided: Mapping[int, Clause]) -> Answer:
        parts = list(chain.from_iterable(fitted))
        box = self.hull(parts)
        if not all(box.values()):
            return Answer(None)
        # To meet an m-of-n test is to avoid its opposite.
        counts = [(_UNNUMBERED, (self.opposite(part),)) for part in parts if not is_plain(part)]
        return self._search(box, [*counts, *avoided.items()])

    def hull(self, parts: Iterable[Part]) -> Box:
        """The box that the plain tests mark out."""
        box = dict(self._everything)
        for _, choices in filter(is_plain, parts):
            for column, cells in choices:
                box[column] &= cells
        return box

    def opposite(self, part: Part) -> Part:
        least, choices = part
        failing = tuple((column, self._everything[column] & ~cells) for column, cells in choices)
        return len(choices) - least + 1, failing

    def _search(self, box: Box, avoided: list[tuple[int, Clause]]) -> Answer:
        stack, blockers, floor = [(box, avoided)], set(), max(self._left - self._most, 0)
        while stack:
            box, avoided = stack.pop()
            if self._left - len(avoided) < floor:
                raise Undecided
            self._left -= len(avoided)
            narrowed = ((number, _within(clause, box)) for number, clause in avoided)
            live = [(number, clause) for number, clause in narrowed if clause is not None]
            if not live:
                return Answer(box)
            if covering := [number for number, clause in live if not clause]:
                blockers.add(covering[0])
                continue
            column, cells = _cut([clause for _, clause in live])
            halves = box[column] & cells, box[column] & ~cells
            # The half with the lowest cell is searched first, so that examples are plain.
            for half in sorted(halves, key=lambda half: -(half & -half)):
                stack.append((box | {column: half}, live))
        return Answer(None, tuple(sorted(blockers - {_UNNUMBERED})))


def is_plain(part: Part) -> bool:
    return part[0] == len(part[1])


def _within(clause: Clause, box: Box) -> Clause | None:
    """What the box leaves open: nothing if all its rows fit, and None if none does."""
    parts = []
    for least, choices in clause:
        open_choices = []
        for column, cells in choices:
            if (passing := cells & box[column]) == box[column]:
                least -= 1
            elif passing:
                open_choices.append((column, passing))
        if least > len(open_choices):
            return None
        if least > 0:
            parts.append((least, tuple(open_choices)))
    return tuple(parts)


def _cut(clauses: list[Clause]) -> Choice:
    """A test that settles a rule at once, else one that parts the rules cleanly, as a tree's do."""
    shortest = [choice for _, choices in min(clauses, key=_size) for choice in choices]
    if len(shortest) == 1:
        return shortest[0]
    every = [choice for clause in clauses for _, choices in clause for choice in choices]
    uses = Counter(column for column, _ in every)
    shortest.sort(key=lambda choice: -uses[choice[0]])
    for column, cells in shortest:
        if uses[column] < len(clauses):
            break
        sets = {passing for name, passing in every if name == column}
        joined = _joined(cells, sets)
        if any(not passing & joined for passing in sets):
            return column, joined
    return shortest[0]


def _size(clause: Clause) -> int:
    return sum(len(choices) for _, choices in clause)


def _joined(cells: int, sets: set[int]) -> int:
    """With every set that overlaps them, directly or through others."""
    before = 0
    while cells != before:
        before = cells
        for other in sets:
            if other & cells:
                cells |= other
    return cells
