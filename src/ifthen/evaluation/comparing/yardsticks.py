"""What rules are measured against: knowing nothing, and boosted trees that nobody can read."""

from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from ifthen.data.target import Numbers, Target
from ifthen.evaluation.dataset import Dataset
from ifthen.evaluation.splits import Split
from ifthen.evaluation.trial import Guesses
from ifthen.rules.table import Coded, Floats, Indices, Table, Values

# The most that scikit-learn takes.
_MOST_CATEGORIES = 255
# From so many rows, and so many of each class, a tenth can be spared to tell when to stop.
_ROWS_TO_SPARE, _CLASS_TO_SPARE = 1000, 20


def baseline(dataset: Dataset, split: Split, seed: int) -> Guesses:
    """The training rows' commonest class, their mean, or the labels that most of them have."""
    seen, n_rows = dataset.target.take(split.train), len(split.test)
    if isinstance(seen, Numbers):
        return Guesses(np.full(n_rows, seen.values.mean()), None)
    shares = seen.counts() / len(seen) if isinstance(seen, Target) else seen.truth.mean(axis=0)
    return _decided(np.tile(shares, (n_rows, 1)), isinstance(seen, Target))


def ceiling(dataset: Dataset, split: Split, seed: int) -> Guesses:
    seen = dataset.target.take(split.train)
    matrix, are_categories = _matrix(dataset.table, split.train)
    if not are_categories:
        return baseline(dataset, split, seed)
    old, new = matrix[split.train], matrix[split.test]
    settings = {
        "categorical_features": are_categories,
        # The usual 20 would leave a small table with hardly a split.
        "min_samples_leaf": int(np.clip(len(old) // 20, 1, 20)),
        "early_stopping": len(old) >= _ROWS_TO_SPARE,
        "max_iter": 500 if len(old) >= _ROWS_TO_SPARE else 100,
        "random_state": seed,
    }
    if isinstance(seen, Numbers):
        trees = HistGradientBoostingRegressor(**settings).fit(old, seen.values)
        return Guesses(trees.predict(new), None)
    if isinstance(seen, Target):
        return _decided(_chances(old, seen.codes, new, len(seen.classes), settings), True)
    each = [_chances(old, flags.astype(np.intp), new, 2, settings)[:, 1] for flags in seen.truth.T]
    return _decided(np.column_stack(each), False)


def _decided(chances: Floats, picks_one: bool) -> Guesses:
    return Guesses(chances.argmax(axis=1) if picks_one else chances > 0.5, chances)


def _chances(
    old: Floats, codes: Indices, new: Floats, n_classes: int, settings: dict[str, Any]
) -> Floats:
    present, sizes = np.unique(codes, return_counts=True)
    chances = np.zeros((len(new), n_classes))
    if len(present) == 1:
        chances[:, present] = 1
        return chances
    if sizes.min() < _CLASS_TO_SPARE:
        settings = settings | {"early_stopping": False, "max_iter": 100}
    # Without a penalty, the steps for a rare class are huge, and boosting diverges.
    trees = HistGradientBoostingClassifier(l2_regularization=1.0, **settings).fit(old, codes)
    chances[:, present] = trees.predict_proba(new)
    return chances


def _matrix(table: Table, train: Indices) -> tuple[Floats, list[bool]]:
    """The columns that have a value in training, and which of them are categories."""
    columns = [(_numbers(v, train), isinstance(v, Coded)) for v in table.values.values()]
    kept = [(values, is_coded) for values, is_coded in columns if not np.isnan(values[train]).all()]
    return np.array([values for values, _ in kept]).T, [is_coded for _, is_coded in kept]


def _numbers(values: Values, train: Indices) -> Floats:
    """Categories go by their rank in training, and the rarest share the last code."""
    if not isinstance(values, Coded):
        return values
    ranks = np.argsort(np.argsort(-values[train].counts(), kind="stable"))
    return np.asarray(np.append(np.minimum(ranks, _MOST_CATEGORIES - 1), np.nan)[values.codes])
