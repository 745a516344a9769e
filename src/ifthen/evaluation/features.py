"""Rules as features for any other model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted

from ifthen.data.mistakes import checked_table
from ifthen.data.sources import source_of
from ifthen.data.tables import require_cells
from ifthen.formats.phrases import ConditionPhrases
from ifthen.learners.base import RuleLearner
from ifthen.learners.scored.estimators import ScoredRulesClassifier
from ifthen.messages import IfthenError
from ifthen.rules.matching import chunks
from ifthen.rules.model import Rule
from ifthen.ruleset import RuleSet


@dataclass(repr=False, eq=False)
class RuleFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A column for each rule, with 1 where a row meets its conditions, whatever other rules do.

    Rules that have the same conditions share a column, which is named after them.

    Args:
        rules: A `RuleSet` or its text, which `fit` leaves as it is; or an estimator, which `fit`
            copies and has learn the rules. By default, `ScoredRulesClassifier()`.
    """

    rules: RuleSet | str | RuleLearner | None = None

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        source = source_of(X)
        require_cells(source)
        self.rules_ = self._rule_set(X, y, sample_weight)
        checked_table(self.rules_.model, source, self.rules_.lines)
        self.n_features_in_ = len(source.names)
        self.__dict__.pop("feature_names_in_", None)
        if source.named:
            self.feature_names_in_ = np.array(source.names, dtype=object)
        return self

    def transform(self, X: Any) -> NDArray[np.int8]:
        rules = self._features().values()
        table = checked_table(self.rules_.model, X, self.rules_.lines)
        flags = np.zeros((table.n_rows, len(rules)), np.int8, order="F")
        for chunk in chunks(table):
            for at, rule in enumerate(rules):
                flags[chunk.rows, at] = chunk.fits(rule)
        return flags

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> NDArray[Any]:
        """Each rule's conditions. `input_features` names the columns of a bare array."""
        names = list(self._features(input_features))
        return np.array(names, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        inputs = tags.input_tags
        inputs.allow_nan = inputs.sparse = inputs.string = True
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _rule_set(self, X: Any, y: Any, sample_weight: Any) -> RuleSet:
        given = ScoredRulesClassifier() if self.rules is None else self.rules
        if isinstance(given, RuleLearner):
            learned: RuleSet = clone(given).fit(X, y, sample_weight=sample_weight).rules_
            return learned
        if not isinstance(given, RuleSet | str):
            raise IfthenError(f"Expected rules, their text or an ifthen estimator, not {given!r}.")
        return RuleSet.parse(given) if isinstance(given, str) else given

    def _features(self, input_features: Sequence[str] | None = None) -> dict[str, Rule]:
        check_is_fitted(self, "rules_")
        schema = self.rules_.schema
        phrases = ConditionPhrases(schema, self._renamed(input_features))
        distinct: dict[frozenset[Any], Rule] = {}
        for rule in self.rules_.model.rules:
            distinct.setdefault(frozenset(rule.conditions), rule)
        return {" and ".join(phrases.conditions(rule)): rule for rule in distinct.values()}

    def _renamed(self, given: Sequence[str] | None) -> dict[str, str]:
        if given is None:
            return {}
        # scikit-learn's checks ask for the wording of both messages.
        if list(getattr(self, "feature_names_in_", given)) != list(given):
            raise IfthenError("input_features is not equal to feature_names_in_.")
        if len(given) != self.n_features_in_:
            raise IfthenError(f"input_features should have length equal to {self.n_features_in_}.")
        return {} if self.rules_.schema.named else {f"x{i}": str(n) for i, n in enumerate(given)}
