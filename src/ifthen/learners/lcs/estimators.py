"""Classifier systems for classes and for numbers: UCS, with the extensions of ExSTraCS."""

from dataclasses import dataclass
from types import EllipsisType
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from ifthen.data.sources import source_of
from ifthen.data.tables import conform_table, require_cells
from ifthen.data.target import target_of
from ifthen.learners import settings
from ifthen.learners.base import ClassWeight, Learned, RuleClassifier, RuleLearner, RuleRegressor
from ifthen.learners.lcs.compaction import CLASSIC, compact
from ifthen.learners.lcs.findings import Findings
from ifthen.learners.lcs.options import ALLOWED, Options
from ifthen.learners.lcs.subgroups import Subgroup, subgroups_in
from ifthen.learners.lcs.system import System
from ifthen.learners.steering.options import STEERING, Steered
from ifthen.learners.training import Training
from ifthen.messages import IfthenError
from ifthen.rules.table import Floats, Table


class ClassifierSystem(Options, RuleLearner):
    # Tells `learn` to make do with fewer folds.
    is_slow: ClassVar = True
    _kind_of_system: ClassVar[type[System]] = System

    @property
    def history_(self) -> pd.DataFrame:
        """The learning curve, with a row at least every 10,000 iterations."""
        return pd.DataFrame(self._fitted.history)

    @property
    def population_(self) -> pd.DataFrame:
        """Every rule, whether or not compaction kept it, those with most copies first."""
        return Findings(self._fitted).population(self.rules_.model)

    @property
    def feature_scores_(self) -> Floats:
        """The scores that guided the search, one for each input."""
        lesson = self._fitted.lesson
        scores = dict(zip(lesson.grid.names, lesson.scores, strict=True))
        return np.array([scores.get(name, 0.0) for name in self.rules_.schema.inputs])

    @property
    def feature_importances_(self) -> Floats:
        """Each input's share of the tests, with rules counted by their copies and their merit."""
        return Findings(self._fitted).importances()

    @property
    def cooccurrence_(self) -> pd.DataFrame:
        """Pairs of columns, by the share of the population that tests both."""
        return Findings(self._fitted).cooccurrence()

    def compact(self, compaction: str | EllipsisType | None = ...) -> Self:
        """Choose `rules_` from the population again, by this method or the current one."""
        system, earlier = self._fitted, self.compaction
        self.compaction = earlier if compaction is ... else compaction
        try:
            settings.check(self._settings, self)
        except IfthenError:
            self.compaction = earlier
            raise
        return self._finish(system.training, self._compacted, system.seed)

    @property
    def _fitted(self) -> System:
        check_is_fitted(self, "rules_")
        return self._system

    def _learn(self, training: Training[Any], seed: int) -> Learned:
        # An interrupted fit must not leave the old rules beside a new population.
        self.__dict__.pop("rules_", None)
        self._system = self._kind_of_system(self, training, seed)
        return self._evolved(training, seed)

    def _evolved(self, training: Training[Any], seed: int) -> Learned:
        self._system.run(self)
        return self._compacted(training, seed)

    def _compacted(self, training: Training[Any], seed: int) -> Learned:
        shares = zip(
            training.table.schema.inputs, Findings(self._system).importances().tolist(), strict=True
        )
        importances = {
            name: round(share, 6) for name, share in sorted(shares, key=lambda s: -s[1]) if share
        }
        return Learned(compact(self._system, self), self._system.lesson.digest, importances)

    def _continue(self, X: Any, y: Any, sample_weight: Any) -> Self:
        if not hasattr(self, "rules_"):
            return self.fit(X, y, sample_weight=sample_weight)
        settings.check(self._settings, self)
        batch = self._training(self._conformed(X), self._checked(y), sample_weight)
        system = self._system = self._system.taking_in(self, batch)
        return self._finish(system.training, self._evolved, system.seed)

    def _conformed(self, X: Any) -> Table:
        source, schema = source_of(X), self.rules_.schema
        require_cells(source)
        return conform_table(source, schema, schema.columns)


class _TrackingSystem(ClassifierSystem):
    @property
    def attribute_tracking_(self) -> pd.DataFrame:
        """For each row learned from, each column's share in the rules that get it right."""
        return Findings(self._fitted).tracking()

    def subgroups(self, n_groups: int | None = None) -> list[Subgroup]:
        """Groups of rows that different columns explain, the largest first."""
        settings.require("n_groups", n_groups, settings.whole(1, or_none=True))
        check_is_fitted(self, "rules_")
        # Where nothing beat luck, the population has only flukes to offer.
        return subgroups_in(self.attribute_tracking_, n_groups) if len(self.rules_) else []


@dataclass(kw_only=True, repr=False, eq=False)
class LCSClassifier(Steered, RuleClassifier, _TrackingSystem):
    """Evolves a population of rules, and compacts it to a few that vote.

    It finds interactions, and patterns that hold for some rows only. The parameters are described
    at `Options`, `Steered` and `RuleLearner`.
    """

    _settings: ClassVar = {
        **RuleClassifier._settings,
        **ALLOWED,
        **STEERING,
        "compaction": settings.one_of("select", *CLASSIC, None),
    }
    class_weight: ClassWeight = None

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Go on from the population, with these rows and the latest of those seen before.

        New classes are welcome at any time; `classes` names them in advance.
        """
        target = target_of(self._checked(y))
        if classes is not None:
            target = target.followed_by(target_of(classes).take(np.arange(0)))
        return self._continue(X, target, sample_weight)


@dataclass(kw_only=True, repr=False, eq=False)
class LCSRegressor(RuleRegressor, _TrackingSystem):
    """A classifier system for a number. The rules that fit a row average their constants.

    The parameters are described at `Options` and `RuleLearner`.
    """

    _settings: ClassVar = {
        **RuleRegressor._settings,
        **ALLOWED,
        "compaction": settings.one_of("select", None),
    }

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Go on from the population, with these rows and the latest of those seen before."""
        return self._continue(X, y, sample_weight)
