"""The covering loop: add rules for a class until its rows are covered or a rule is refused."""

from collections.abc import Callable, Sequence

from ifthen import progress
from ifthen.learners.covering.problem import Candidate, Problem
from ifthen.messages import count
from ifthen.search.bitsets import Bits

# The least positive weight that a grown rule must keep.
LEAST_POSITIVE = 2.0

# Given the rows that are still uncovered, the next rule, or None to stop.
NextRule = Callable[[Bits], Candidate | None]


def cover(
    problem: Problem, rows: Bits, next_rule: NextRule, start: Sequence[Candidate] = ()
) -> list[Candidate]:
    """`start`, followed by rules for the positives among `rows`."""
    rules = list(start)
    while (rows & problem.positives).any():
        rule = next_rule(rows)
        if rule is None:
            break
        rules.append(rule)
        rows = rows & ~rule.cover
        progress.report(f"Growing rules: {count(len(rules), 'rule')} for this class")
    return rules
