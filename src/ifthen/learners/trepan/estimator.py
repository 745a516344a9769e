"""TREPAN as an estimator."""

import math
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar, Self, cast

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from ifthen.data.target import Target, target_of
from ifthen.data.truth import require_same_length
from ifthen.formats.trees import TreeView
from ifthen.learners import settings
from ifthen.learners.base import (
    Learned,
    LimitedClassifier,
)
from ifthen.learners.training import usable_rows
from ifthen.learners.trepan.distilling import Answers, Distillation, Subject
from ifthen.learners.trepan.growing import Limits
from ifthen.learners.trepan.oracle import Oracle
from ifthen.learners.trepan.samplers import SAMPLERS
from ifthen.messages import IfthenError, remark
from ifthen.rules.model import Label
from ifthen.rules.quality import Fidelity
from ifthen.rules.table import Table

# More numbers than this are more likely amounts than codes.
_MANY_CLASSES = 50


@dataclass(repr=False, eq=False)
class TrepanClassifier(LimitedClassifier):
    """A small tree of m-of-n tests that imitates a black box (Craven and Shavlik, 1996).

    Args:
        oracle: A fitted classifier, a pipeline, a rule set, or a function from a table to classes.
            With None, `y` holds the black box's predictions, and nothing is asked.
        max_nodes: The most internal nodes.
        max_depth: The most nodes on a path.
        max_literals: The most conditions in one node's test.
        literal_cost: The share of a node's entropy that each further condition must remove.
        min_sample: The rows that a node is topped up to, by queries, before its test is chosen.
        sampler: How rows are drawn: "vary", "independent" or "uniform".
        beam_width: How many tests the search keeps at each step.
        impurity: A node is a leaf when other classes are rarer than this, with 99% confidence.
        holdout: The share of the rows on which fidelity is measured, and nothing is learned.
    """

    _settings: ClassVar = {
        **LimitedClassifier._settings,
        "max_nodes": settings.whole(0),
        "max_depth": settings.whole(0, or_none=True),
        "max_literals": settings.whole(1, most=100),
        "literal_cost": settings.between(0, 1),
        "min_sample": settings.whole(0),
        "sampler": settings.one_of(*SAMPLERS),
        "beam_width": settings.whole(1),
        "impurity": settings.between(0.0001, 0.5),
        "holdout": settings.between(0, 0.9),
    }
    oracle: Any = None
    _: KW_ONLY
    max_nodes: int = 15
    max_depth: int | None = None
    max_literals: int = 8
    literal_cost: float = 0.01
    min_sample: int = 10_000
    sampler: str = "vary"
    beam_width: int = 2
    impurity: float = 0.01
    holdout: float = 0.2

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """With an oracle, `y` may hold the true labels, which serve only to report accuracy."""
        settings.check(self._settings, self)
        table = self._table(X)
        if self.oracle is None:
            return self._imitate(table, target_of(self._checked(y)), None, None, sample_weight)
        if isinstance(X, Table):
            raise IfthenError("An oracle needs the table as it was; use the estimator's own fit.")
        truth = None if y is None else target_of(self._checked(y))
        require_same_length(table, len(table if truth is None else truth))
        oracle = Oracle(self.oracle, X, table.schema.inputs, table.n_rows)
        return self._imitate(table, oracle.ask_about_real_rows(), oracle, truth, sample_weight)

    @property
    def tree_(self) -> TreeView:
        check_is_fitted(self, "rules_")
        assert self.rules_.tree is not None
        return self.rules_.tree

    @property
    def fidelity_(self) -> Fidelity | None:
        """Agreement with the black box on the held-out rows; None if none were held out."""
        check_is_fitted(self, "rules_")
        return self.rules_.record.fidelity

    @property
    def n_queries_(self) -> int:
        """How many rows, real and drawn, the oracle was asked about."""
        check_is_fitted(self, "rules_")
        return self.rules_.record.queries or 0

    def __sklearn_clone__(self) -> Self:
        """A clone shares the oracle, which cloning would otherwise leave unfitted."""
        parameters = self.get_params(deep=False) | {"oracle": None}
        return type(self)(**clone(parameters, safe=False) | {"oracle": self.oracle})

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.oracle is None
        return tags

    def _imitate(
        self,
        table: Table,
        given: Target,
        oracle: Oracle | None,
        truth: Target | None,
        sample_weight: Any = None,
    ) -> Self:
        """`given` holds the black box's answers for the rows of the table."""
        answers = Answers(given.name, given.classes, given.codes, np.arange(len(given)))
        table, target, weights = usable_rows(table, cast(Target, answers), sample_weight)
        if truth or oracle:
            target = replace(target, name=truth.name if truth else None)
        subject = Subject(table, target, weights, self.class_weight, oracle, truth)
        _remark_on_classes(target.classes, int(np.count_nonzero(subject.class_counts)))
        return self._finish(subject, self._learn, settings.seed_of(self.random_state))

    def _learn(self, training: Subject, seed: int) -> Learned:
        return Distillation(training, self.holdout, seed).run(self._limits(), self.sampler)

    def _limits(self) -> Limits:
        return Limits(
            # Each node adds one rule.
            self.max_nodes if self.max_rules is None else min(self.max_nodes, self.max_rules),
            math.inf if self.max_depth is None else self.max_depth,
            self.max_literals,
            self.max_rule_length or math.inf,
            self.min_sample,
            self.impurity,
            self.beam_width,
            self.literal_cost,
        )


def _remark_on_classes(classes: tuple[Label, ...], n_given: int) -> None:
    if n_given == 1:
        remark("The black box gives every real row the same class.")
    elif n_given > _MANY_CLASSES and not isinstance(classes[0], str):
        remark(
            f"The black box gives {n_given:,} different numbers, and each is taken as a class; "
            "if they are amounts, group them into a few classes first."
        )
