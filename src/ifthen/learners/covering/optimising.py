"""One of RIPPER's optimisation passes over the rules of a class."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from ifthen import progress
from ifthen.learners.covering.building import build
from ifthen.learners.covering.loop import LEAST_POSITIVE
from ifthen.learners.covering.problem import Candidate, Counts, Problem
from ifthen.learners.covering.pruning import accuracy, prune
from ifthen.rules.table import Floats
from ifthen.search.bitsets import Bits
from ifthen.search.description_length import Confusion


def optimise(
    problem: Problem, rules: Sequence[Candidate], abridge: bool, by_accuracy: bool
) -> list[Candidate]:
    """Revisit each rule, cover the positives that are left, and delete what does not pay."""
    rows, later, chosen = problem.rows, _Later(problem, rules), []
    for position, rule in enumerate(rules):
        progress.report(f"Optimising rule {position + 1:,} of {len(rules):,} for this class")
        later.advance(rows)
        if (rule.cover & rows).any():
            rivals = _rivals(problem, rule, rows, rows & ~later.union, abridge)
            if len(rivals) > 1:
                choose = _most_accurate if by_accuracy else partial(_shortest, later=later)
                rule = choose(problem, rivals, rows)
                later.put_before(rule)
        chosen.append(rule)
        rows = rows & ~rule.cover
    return _delete_wasteful(problem, build(problem, chosen))


class _Later:
    """The rules after the one in hand, and the weight that each is the first to cover."""

    def __init__(self, problem: Problem, rules: Sequence[Candidate]) -> None:
        self.costs = [problem.theory_bits(rule) for rule in rules]
        self._problem = problem
        self._covers = problem.covers(rules)
        self._counts = problem.count_in_turn(self._covers, problem.rows)
        self._unions = np.zeros((len(rules) + 1, len(problem.rows)), np.uint64)
        np.bitwise_or.accumulate(self._covers[::-1], axis=0, out=self._unions[-2::-1])
        self._rows = self._taken = problem.rows

    @property
    def union(self) -> Bits:
        return np.asarray(self._unions[0])

    def advance(self, rows: Bits) -> None:
        """Take the next rule in hand, given the rows that reach it."""
        self._rows, self._taken = rows, self._covers[0] & rows
        self.costs, self._counts = self.costs[1:], self._counts[1:]
        self._covers, self._unions = self._covers[1:], self._unions[1:]

    def counts_after(self, rival: Candidate) -> Floats:
        """Only the rows on which a rival differs from the rule in hand need recounting."""
        differing = (rival.cover & self._rows ^ self._taken) & self.union
        if not differing.any():
            return self._counts
        freed, lost = (
            self._problem.count_in_turn(self._covers, differing & rows)
            for rows in (self._taken, rival.cover)
        )
        return self._counts + freed - lost

    def put_before(self, winner: Candidate) -> None:
        self._counts = self.counts_after(winner)


def _rivals(
    problem: Problem, rule: Candidate, rows: Bits, unclaimed: Bits, abridge: bool
) -> list[Candidate]:
    """The rule, its revision, its replacement and its abridgment, in the order that wins ties."""
    growing, pruning = problem.searcher.split(rows)
    revision = problem.grow(growing & rule.cover, rows, LEAST_POSITIVE, rule.tests)
    replacement = problem.grow(growing, rows, LEAST_POSITIVE)
    pruning &= unclaimed
    variants = [prune(problem, tests, pruning, accuracy) for tests in (revision, replacement)]
    if abridge:
        variants.append(prune(problem, rule.tests, rows, accuracy, deleting="any"))
    return list({rival.tests.tobytes(): rival for rival in (rule, *variants)}.values())


def _most_accurate(problem: Problem, rivals: list[Candidate], rows: Bits) -> Candidate:
    # On the same rows, accuracy rises with positives less negatives.
    margins = [p - n for p, n in problem.count_each(problem.covers(rivals), rows)]
    return rivals[margins.index(max(margins))]


def _shortest(problem: Problem, rivals: list[Candidate], rows: Bits, later: _Later) -> Candidate:
    """The rival that gives the shortest description, once later rules that it spoils are gone."""

    def bits(rival: Candidate) -> float:
        counts = later.counts_after(rival).tolist()
        confusion = _confusion(problem, [problem.count(~rows | rival.cover), *counts])
        _, confusion, saved = _walk(problem, confusion, zip(later.costs, counts, strict=True))
        return problem.theory_bits(rival) + problem.data_bits(confusion) - saved

    return min(rivals, key=bits)


def _delete_wasteful(problem: Problem, rules: list[Candidate]) -> list[Candidate]:
    counts = problem.count_in_turn(problem.covers(rules), problem.rows).tolist()
    backwards = zip(map(problem.theory_bits, rules[::-1]), counts[::-1], strict=True)
    kept, _, _ = _walk(problem, _confusion(problem, counts), backwards)
    return [rule for rule, keep in zip(rules, kept[::-1], strict=True) if keep]


def _walk(
    problem: Problem, confusion: Confusion, rules: Iterable[tuple[float, Counts]]
) -> tuple[list[bool], Confusion, float]:
    """Delete, without recounting, each rule that does not pay for its bits or is mostly wrong.

    Returns which rules are kept, what they cover, and the bits saved.
    """
    kept, saved, bits = [], 0.0, problem.data_bits(confusion)
    for cost, (positive, negative) in rules:
        without = confusion.covering(-positive, -negative)
        bits_without = problem.data_bits(without)
        saving = cost + bits - bits_without
        kept.append(saving < 0 and positive > negative)
        if not kept[-1]:
            confusion, bits, saved = without, bits_without, saved + saving
    return kept, confusion, saved


def _confusion(problem: Problem, counts: list[Counts]) -> Confusion:
    return problem.nothing_covered.covering(sum(p for p, _ in counts), sum(n for _, n in counts))
