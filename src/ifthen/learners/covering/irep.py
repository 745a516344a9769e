"""Incremental reduced error pruning (Fürnkranz and Widmer, 1994; Cohen, 1995)."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from ifthen.learners import settings
from ifthen.learners.covering.base import CoveringClassifier
from ifthen.learners.covering.building import build
from ifthen.learners.covering.loop import LEAST_POSITIVE, cover
from ifthen.learners.covering.problem import Candidate, Problem
from ifthen.learners.covering.pruning import accuracy, precision, prune
from ifthen.search.bitsets import Bits


@dataclass(repr=False, eq=False)
class IREPClassifier(CoveringClassifier):
    """A decision list whose rules are each pruned as soon as they are grown.

    Args:
        variant: "irep" deletes any test by accuracy, and stops at a rule that is worse than none.
            "irep2" does so by precision, and stops at one that is no better than a half.
            "irep*" deletes final tests, and stops by description length.

    The other parameters are described at `RuleLearner`.
    """

    _settings: ClassVar = {
        **CoveringClassifier._settings,
        "variant": settings.one_of("irep", "irep2", "irep*"),
    }
    variant: Literal["irep", "irep2", "irep*"] = "irep"

    def _rules_for(self, problem: Problem) -> list[Candidate]:
        if self.variant == "irep*":
            return build(problem)
        return cover(problem, problem.rows, lambda rows: self._next_rule(problem, rows))

    def _next_rule(self, problem: Problem, rows: Bits) -> Candidate | None:
        growing, pruning = problem.searcher.split(rows)
        grown = problem.searcher.grow(growing, problem.positives, LEAST_POSITIVE)
        value = accuracy if self.variant == "irep" else precision
        rule = prune(problem, grown, pruning, value, deleting="any")
        # Both variants' stopping values come down to comparing these two.
        positive, negative = problem.count(rule.cover & pruning)
        is_good = positive >= negative if self.variant == "irep" else positive > negative
        return rule if is_good and (rule.cover & rows & problem.positives).any() else None
