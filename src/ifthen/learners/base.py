"""The one adapter to scikit-learn: validation, labels, weights and prediction."""

import sys
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import DataConversionWarning
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from ifthen import progress
from ifthen.data.labels import Labels, has_several_labels
from ifthen.data.labels.separating import look_like_lists
from ifthen.data.overrides import find_names
from ifthen.data.sources import source_of
from ifthen.data.tables import (
    conform_table,
    infer_table,
    remark_on_set_aside,
    require_a_column,
    require_cells,
)
from ifthen.data.target import Numbers, Target, numbers_of, target_of
from ifthen.data.truth import rows_with_truth
from ifthen.learners import settings
from ifthen.learners.finishing import finished_model, record_of
from ifthen.learners.training import ClassTraining, Training, label_training, usable_rows
from ifthen.messages import IfthenError, remark
from ifthen.rules.model import Block, Link, Outcome
from ifthen.rules.scoring import label_array
from ifthen.rules.table import Floats, Table
from ifthen.rules.tree import Tree
from ifthen.ruleset import RuleSet

ClassWeight = Mapping[Any, float] | str | None
Ignore = Collection[str]
Seed = int | np.random.RandomState | np.random.Generator | None


class Learned(NamedTuple):
    # With training statistics. Only the problem transformations have several.
    block: Block | list[Block]
    data_hash: str
    importances: Mapping[str, float] = MappingProxyType({})
    tree: Tree | None = None
    # More fields of the record.
    details: Mapping[str, Any] = MappingProxyType({})
    # The rows that were learned from, where they are not those that were given.
    training: Training[Any] | None = None
    link: Link = "none"
    cutoffs: Outcome = ()


class RuleLearner(BaseEstimator, ABC):  # type: ignore[misc]
    """An estimator whose fitted state is a `RuleSet`, in `rules_`.

    Args:
        max_rules: The most rules that the final model may have, beside the default.
        max_rule_length: The most conditions in a rule; each end of an interval is one.
        class_weight: "balanced", or a weight for each class. The total weight stays the same.
        ignore: The columns to leave out, or "auto" for identifiers and free text.
        random_state: The seed. With None, one is drawn and kept in the model's record.
        verbose: Whether to print progress on standard error.
    """

    _settings: ClassVar[Mapping[str, settings.Allowed]] = {
        "ignore": settings.IGNORE,
        "random_state": settings.SEED,
        "verbose": settings.FLAG,
    }
    ignore: Ignore
    random_state: Seed
    verbose: bool

    @abstractmethod
    def _training(self, table: Table, y: Any, sample_weight: Any) -> Training[Any]: ...

    @abstractmethod
    def _learn(self, training: Any, seed: int) -> Learned: ...

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn rules from any table. A sample weight counts as that many rows."""
        settings.check(self._settings, self)
        training = self._training(self._table(X), self._checked(y), sample_weight)
        return self._finish(training, self._learn, settings.seed_of(self.random_state))

    def predict(self, X: Any) -> NDArray[Any]:
        check_is_fitted(self, "rules_")
        return self.rules_.predict(X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        inputs = tags.input_tags
        inputs.allow_nan = inputs.sparse = inputs.string = True
        return tags

    def _finish(
        self, training: Training[Any], learn: Callable[[Any, int], Learned], seed: int
    ) -> Self:
        with progress.listening(_print_progress) if self.verbose else nullcontext():
            learned = learn(training, seed)
        block, data_hash, importances, tree, details, used, link, cutoffs = learned
        found = {"set_aside": training.table.set_aside, "importances": dict(importances)}
        record = replace(record_of(self, seed), data_hash=data_hash, tree=tree, **found, **details)
        blocks = block if isinstance(block, list) else [block]
        self._adopt(RuleSet(finished_model(blocks, used or training, record, link, cutoffs)))
        return self

    def _checked(self, y: Any) -> Any:
        # scikit-learn's checks ask for the wording of both messages.
        if y is None:
            name = type(self).__name__
            raise IfthenError(f"{name} requires y to be passed, but the target y is None.")
        if getattr(y, "shape", ())[1:] == (1,):
            expected = "A column-vector y was passed when a 1d array was expected."
            warnings.warn(expected, DataConversionWarning, stacklevel=3)
        return y

    def _table(self, X: Any) -> Table:
        if isinstance(X, Table):
            return X
        source = source_of(X)
        require_cells(source)
        if isinstance(self.ignore, str) and self.ignore == "auto":
            table = infer_table(source, screened=set(source.names))
            remark_on_set_aside(table, "ignore=[...] chooses the columns to leave out")
        else:
            table = infer_table(source, ignore=find_names(self.ignore, source.names))
        require_a_column(table)
        return table

    def _adopt(self, rules: RuleSet) -> None:
        self.rules_ = rules
        self.n_features_in_ = len(rules.schema.inputs)
        self.__dict__.pop("feature_names_in_", None)
        if rules.schema.named:
            self.feature_names_in_ = np.array(rules.schema.inputs, dtype=object)


class Classifier(ClassifierMixin, RuleLearner):  # type: ignore[misc]
    """What learners of classes and learners of labels share."""

    # Whether rows may have several labels.
    takes_labels: ClassVar = False

    def predict_proba(self, X: Any) -> Floats:
        """A column for each class or label, in the order of `classes_`."""
        check_is_fitted(self, "rules_")
        return self.rules_.predict_proba(X)

    @available_if(lambda self: self.takes_labels)  # type: ignore[untyped-decorator]
    def predict_confidence(self, X: Any) -> Floats:
        """For each label, the confidence that its labeller is expected to give, or 0."""
        check_is_fitted(self, "rules_")
        return self.rules_.predict_confidence(X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows that get the right class, or exactly the right labels."""
        check_is_fitted(self, "rules_")
        if self.rules_.model.task != "labels":
            return float(super().score(X, y, sample_weight))
        model = self.rules_.model
        table = conform_table(X, model.schema, model.tested_columns())
        table, truth, weights = rows_with_truth(model, table, y, sample_weight)
        return float(np.average((self.predict(table) == truth).all(axis=1), weights=weights))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = self.takes_labels
        return tags

    def _adopt(self, rules: RuleSet) -> None:
        super()._adopt(rules)
        self.classes_ = label_array(rules.classes)


class RuleClassifier(Classifier):
    _settings: ClassVar = {**RuleLearner._settings, "class_weight": settings.CLASS_WEIGHT}
    class_weight: ClassWeight

    def _training(self, table: Table, y: Any, sample_weight: Any) -> Training[Any]:
        if has_several_labels(y):
            self._require_labels_to_suit()
            return label_training(table, y, sample_weight)
        training = ClassTraining(
            *usable_rows(table, target_of(y), sample_weight), self.class_weight
        )
        if not isinstance(y, Target):
            _remark_on_classes(training)
        return training

    def _require_labels_to_suit(self) -> None:
        name = type(self).__name__
        if not self.takes_labels:
            raise IfthenError(
                f"y has several labels for a row, and {name} predicts one class; wrap it, as in "
                f"ifthen.multilabel.BinaryRelevance({name}())."
            )
        if self.class_weight is not None:
            raise IfthenError(
                "class_weight weighs classes; for several labels, give it to the classifier "
                "inside binary relevance."
            )


class LabelLearner(Classifier):
    """Always predicts a matrix of labels. Given classes, it takes each as a label."""

    takes_labels: ClassVar = True

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.single_output, tags.target_tags.multi_output = False, True
        return tags

    def _checked(self, y: Any) -> Any:
        return super()._checked(y) if y is None else y

    def _training(self, table: Table, y: Any, sample_weight: Any) -> Training[Labels]:
        return label_training(table, y, sample_weight)


@dataclass(kw_only=True, repr=False, eq=False)
class LimitedClassifier(RuleClassifier):
    """Declares the shared parameters, with the limits on rules."""

    _settings: ClassVar = {
        **RuleClassifier._settings,
        "max_rules": settings.whole(0, or_none=True),
        "max_rule_length": settings.whole(1, or_none=True),
    }
    max_rules: int | None = None
    max_rule_length: int | None = None
    class_weight: ClassWeight = None
    ignore: Ignore = "auto"
    random_state: Seed = 0
    verbose: bool = False


class RuleRegressor(RegressorMixin, RuleLearner):  # type: ignore[misc]
    def _training(self, table: Table, y: Any, sample_weight: Any) -> Training[Numbers]:
        return Training(*usable_rows(table, numbers_of(y), sample_weight))


def _remark_on_classes(training: ClassTraining) -> None:
    if np.count_nonzero(training.class_counts) == 1:
        remark("Every row has the same class, so the rules always predict that one class.")
    names = list(map(str, training.target.classes))
    if look_like_lists(names, training.target.counts().astype(int).tolist()):
        remark("Each of y's lists is taken as one class; for several labels, split them first.")


def _print_progress(activity: str) -> None:
    print(activity, file=sys.stderr)
