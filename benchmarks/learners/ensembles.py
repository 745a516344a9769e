"""Peers that add up the scores of trees or rules, for classes and for numbers."""

import warnings
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer

from benchmarks.learners.base import Imported, Outcome, probabilities, timed
from benchmarks.tables import Table


class LightGBM(Imported):
    packages = ("lightgbm",)
    regresses = True

    def run(self, train: Table, test: Table) -> Outcome:
        from lightgbm import LGBMClassifier, LGBMRegressor

        estimator = LGBMClassifier if train.has_classes else LGBMRegressor
        model = estimator(n_jobs=1, random_state=0, verbose=-1)
        _, seconds = timed(model.fit, plain_names(train.X), train.y)
        roots = [tree["tree_structure"] for tree in model.booster_.dump_model()["tree_info"]]
        size = forest_size(roots, lambda node: (node.get("left_child"), node.get("right_child")))
        X = plain_names(test.X)
        return Outcome(model.predict(X), *size, seconds, probabilities(model, X))


class Imodels(Imported):
    """A subclass names the `model`, as in `<model>Classifier`, and counts its `size`."""

    packages = ("imodels", "six")  # imodels imports six without declaring it.
    warm_up_rows = 200
    regresses = True
    model: str

    def run(self, train: Table, test: Table) -> Outcome:
        import imodels

        task = "Classifier" if train.has_classes else "Regressor"
        model = getattr(imodels, self.model + task)(random_state=0)
        imputer = SimpleImputer(keep_empty_features=True)
        X = imputer.fit_transform(pd.get_dummies(train.X, dtype=float))
        with warnings.catch_warnings(action="ignore"):
            _, seconds = timed(model.fit, X, np.asarray(train.y))
            predictions = model.predict(imputer.transform(pd.get_dummies(test.X, dtype=float)))
        return Outcome(predictions, *self.size(model), seconds)


class Figs(Imodels):
    model = "FIGS"

    def size(self, model) -> tuple[int, int]:
        return forest_size(model.trees_, lambda node: (node.left, node.right))


class RuleFit(Imodels):
    model = "RuleFit"

    def accepts(self, table: Table) -> bool:
        return not table.has_classes or table.y.nunique() == 2

    def size(self, model) -> tuple[int, int]:
        """A linear term counts as a rule of one condition."""
        return np.count_nonzero(model.coef), model.complexity_


def plain_names(X: pd.DataFrame) -> pd.DataFrame:
    """LightGBM refuses some punctuation in names."""
    return X.set_axis([f"x{index}" for index in range(X.shape[1])], axis=1)


def forest_size(roots: Iterable, children: Callable) -> tuple[int, int]:
    """Leaves and summed path lengths; a tree of one leaf is a default rule."""
    lengths = [length for root in roots for length in path_lengths(root, children) if length]
    return len(lengths), sum(lengths)


def path_lengths(node: object, children: Callable) -> list[int]:
    branches = [child for child in children(node) if child is not None]
    return [1 + length for child in branches for length in path_lengths(child, children)] or [0]
