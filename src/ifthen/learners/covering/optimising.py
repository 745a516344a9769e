"""One of RIPPER's optimisation passes over the rules of a class."""

from collections.abc import Iterable, Sequence

import numpy as np

from ifthen import progress
from ifthen.learners.covering.building import build
from ifthen.learners.covering.description_length import Confusion
from ifthen.learners.covering.loop import LEAST_POSITIVE
from ifthen.learners.covering.problem import Candidate, Counts, Problem
from ifthen.learners.covering.pruning import accuracy, prune
from ifthen.search.bitsets import Bits


def optimise(
    problem: Problem, rules: Sequence[Candidate], abridge: bool, by_accuracy: bool
) -> list[Candidate]:
    """Revisit each rule, cover the positives that are left, and delete what does not pay."""
    covers, rows = problem.covers(rules), problem.rows
    # At each position, the rows that the rules from there on cover.
    from_here = np.bitwise_or.accumulate(covers[::-1], axis=0)[::-1]
    costs = [problem.theory_bits(rule) for rule in rules]
    chosen = []
    for position, rule in enumerate(rules):
        progress.report(f"Optimising rule {position + 1:,} of {len(rules):,} for this class")
        after = position + 1
        if (rule.cover & rows).any():
            unclaimed = rows & ~from_here[after] if after < len(rules) else rows
            rivals = _rivals(problem, rule, rows, unclaimed, abridge)
            if len(rivals) > 1 and by_accuracy:
                rule = _most_accurate(problem, rivals, rows)
            elif len(rivals) > 1:
                rule = _shortest(problem, rivals, rows, covers[after:], costs[after:])
        chosen.append(rule)
        rows = rows & ~rule.cover
    return _delete_wasteful(problem, build(problem, chosen))


def _rivals(
    problem: Problem, rule: Candidate, rows: Bits, unclaimed: Bits, abridge: bool
) -> list[Candidate]:
    """The rule, its revision, its replacement and its abridgment, in the order that wins ties."""
    searcher = problem.searcher
    growing, pruning = searcher.split(rows)
    revision = searcher.grow(growing & rule.cover, problem.positives, LEAST_POSITIVE, rule.tests)
    replacement = searcher.grow(growing, problem.positives, LEAST_POSITIVE)
    pruning &= unclaimed
    variants = [prune(problem, tests, pruning, accuracy) for tests in (revision, replacement)]
    if abridge:
        variants.append(prune(problem, rule.tests, rows, accuracy, deleting="any"))
    distinct = {tests.tobytes(): tests for tests in variants}
    distinct.pop(rule.tests.tobytes(), None)
    return [rule, *map(problem.candidate, distinct.values())]


def _most_accurate(problem: Problem, rivals: list[Candidate], rows: Bits) -> Candidate:
    # On the same rows, accuracy rises with positives less negatives.
    margins = [p - n for p, n in problem.count_each(problem.covers(rivals) & rows)]
    return rivals[margins.index(max(margins))]


def _shortest(
    problem: Problem, rivals: list[Candidate], rows: Bits, later: Bits, costs: list[float]
) -> Candidate:
    """The rival that gives the shortest description, once later rules that it spoils are gone."""

    def bits(rival: Candidate) -> float:
        left = rows & ~rival.cover
        counts = problem.count_in_turn(later, left)
        confusion = _confusion(problem, [problem.count(problem.rows & ~left), *counts])
        _, confusion, saved = _walk(problem, confusion, zip(costs, counts, strict=True))
        return problem.theory_bits(rival) + problem.data_bits(confusion) - saved

    return min(rivals, key=bits)


def _delete_wasteful(problem: Problem, rules: list[Candidate]) -> list[Candidate]:
    counts = problem.count_in_turn(problem.covers(rules), problem.rows)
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
