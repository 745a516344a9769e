"""The questions that logic can answer about one block of rules."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from ifthen.checking.cells import Cells
from ifthen.checking.findings import BlockCheck, Finding, Kind
from ifthen.checking.logic import Answer, Box, Clause, Solver, Undecided, is_plain
from ifthen.checking.stances import disagree, stance_of
from ifthen.rules.model import Block, Model

# A long list may have millions.
MOST_CONFLICTS = 1000


class Inquiry:
    """Sets of rules are the bits of an integer, at their numbers."""

    def __init__(self, model: Model, block: Block, first: int, cells: Cells, limit: int) -> None:
        rules = dict(enumerate(block.rules, first))
        self._combine, self._cells = block.combine, cells
        self._solver = solver = Solver(cells.everything, limit)
        self._clauses = {number: cells.clause(rule) for number, rule in rules.items()}
        self._stances = {number: stance_of(model, block, rule) for number, rule in rules.items()}
        self._hulls = {number: solver.hull(clause) for number, clause in self._clauses.items()}
        self._counts = {n: {p for p in c if not is_plain(p)} for n, c in self._clauses.items()}
        self._near = self._neighbours()
        self._findings: list[Finding] = []
        self._undecided: set[int] = set()

    def check(self) -> BlockCheck:
        exhaustive = self._is_exhaustive()
        live = [number for number in self._clauses if self._can_fit(number)]
        exclusive = self._is_exclusive(live)
        twins = self._duplicates(live)
        if self._combine == "first":
            for number in live:
                if number not in twins:
                    self._find_shadow(number)
        more = self._find_conflicts(live)
        found = tuple(self._findings), tuple(sorted(self._undecided))
        return BlockCheck(self._combine, len(self._clauses), exclusive, exhaustive, *found, more)

    def _neighbours(self) -> dict[int, int]:
        """For each rule, the earlier ones that no single test keeps apart from it."""
        by_cells: dict[str, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        by_count: dict[object, int] = defaultdict(int)
        for number, hull in self._hulls.items():
            for column, cells in hull.items():
                by_cells[column][cells] |= 1 << number
            for part in self._counts[number]:
                by_count[self._solver.opposite(part)] |= 1 << number

        @cache
        def meeting(column: str, cells: int) -> int:
            return sum(rules for other, rules in by_cells[column].items() if other & cells)

        near = {}
        for number, hull in self._hulls.items():
            near[number] = (1 << number) - 1
            for column, cells in hull.items():
                near[number] &= meeting(column, cells)
            for part in self._counts[number]:
                near[number] &= ~by_count[part]
        return near

    def _earlier(self, number: int) -> Iterator[int]:
        rules = self._near[number]
        while rules:
            yield (rules & -rules).bit_length() - 1
            rules &= rules - 1

    def _ask(self, about: list[int], avoided: dict[int, Clause] | None = None) -> Answer | None:
        """A row that fits these rules. None, with a note, if that is not decided."""
        try:
            return self._solver.find([self._clauses[number] for number in about], avoided or {})
        except Undecided:
            self._undecided.update(about)
            return None

    def _note(self, kind: Kind, rules: tuple[int, ...], box: Box | None = None) -> None:
        self._findings.append(Finding(kind, rules, None if box is None else self._cells.row(box)))

    def _is_exhaustive(self) -> bool | None:
        answer = self._ask([], self._clauses)
        if answer and answer.box is not None:
            self._note("uncovered", (), answer.box)
        return None if answer is None else answer.box is None

    def _can_fit(self, number: int) -> bool:
        answer = self._ask([number])
        if answer and answer.box is None:
            self._note("contradictory", (number,))
            return False
        return True

    def _is_exclusive(self, live: list[int]) -> bool | None:
        verdict: bool | None = True
        for pair in ([other, number] for number in live for other in self._earlier(number)):
            if (answer := self._ask(pair)) is None:
                verdict = None
            elif answer.box is not None:
                self._note("overlap", tuple(pair), answer.box)
                return False
        return verdict

    def _duplicates(self, live: list[int]) -> set[int]:
        """Rules that fit exactly the rows of an earlier one, however they are worded."""
        twins: set[int] = set()
        plain: dict[tuple[int, ...], int] = {}
        counting = sum(1 << number for number in live if self._counts[number])
        for number in live:
            others = self._earlier(number) if counting else iter(())
            suspects = (n for n in others if self._counts[number] or counting >> n & 1)
            twin = next((other for other in suspects if self._are_alike(number, other)), number)
            if not self._counts[number]:
                twin = min(twin, plain.setdefault(tuple(self._hulls[number].values()), number))
            if twin != number:
                twins.add(number)
                self._note("duplicate", (number, twin))
        return twins

    def _are_alike(self, first: int, second: int) -> bool:
        ways = (first, second), (second, first)
        answers = (self._ask([one], {other: self._clauses[other]}) for one, other in ways)
        return all(answer and answer.box is None for answer in answers)

    def _find_shadow(self, number: int) -> None:
        answer = self._ask([number], {n: self._clauses[n] for n in self._earlier(number)})
        if answer and answer.box is None:
            self._note("shadowed", (number, *answer.blockers))

    def _find_conflicts(self, live: list[int]) -> bool:
        """Whether there are more than were noted."""
        n_found = 0
        for pair in ([other, number] for number in live for other in self._earlier(number)):
            answer = self._ask(pair) if disagree(*(self._stances[n] for n in pair)) else None
            if answer and answer.box is not None:
                if n_found == MOST_CONFLICTS:
                    return True
                n_found += 1
                self._note("conflict", tuple(pair), answer.box)
        return False
