"""Relief scores as a scikit-learn feature selector."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import check_is_fitted

from ifthen.data.sources import source_of
from ifthen.data.tables import column_positions, infer_table, lined_up, require_cells
from ifthen.data.target import Numbers, Target, numbers_of, target_of
from ifthen.learners import settings
from ifthen.learners.base import Seed
from ifthen.learners.relief.packing import Singles, scaled
from ifthen.learners.relief.scores import MOST_DISCRETE_VALUES, MOST_ROWS, Method
from ifthen.learners.relief.turf import FEWEST_KEPT, turf_scores
from ifthen.learners.training import usable_rows
from ifthen.messages import IfthenError, listing
from ifthen.rules.table import Coded, Floats, Mask, Table, Values, gaps


class ReliefSelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Keeps the columns that best tell similar rows with different answers apart.

    Args:
        n_features_to_select: How many columns to keep, if there are that many.
        method: "multisurf" uses near rows. "multisurf*" uses far rows too, which makes pure
            interactions stand out more and columns that act alone less.
        turf: Whether to drop the worst fifth of the columns and score again, repeatedly.
        random_state: The seed that chooses among the rows of a long table.
    """

    _settings: ClassVar = {
        "n_features_to_select": settings.whole(1),
        "method": settings.one_of("multisurf", "multisurf*"),
        "turf": settings.FLAG,
        "random_state": settings.SEED,
    }

    def __init__(
        self,
        n_features_to_select: int = 10,
        *,
        method: Method = "multisurf",
        turf: bool = False,
        random_state: Seed = 0,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.method = method
        self.turf = turf
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Score the columns of any table, for classes or for numbers."""
        settings.check(self._settings, self)
        if y is None:
            # scikit-learn's checks ask for this wording.
            raise IfthenError("ReliefSelector requires y to be passed, but the target y is None.")
        source = source_of(X)
        require_cells(source)
        table = infer_table(source)
        self.scores_ = self._scores(table, _target(y))
        self._varies = np.array([_varies(values) for values in table.values.values()])
        gains = self.scores_.clip(min=0)
        self.feature_importances_ = gains / (gains.sum() or 1)
        self._schema, self.n_features_in_ = table.schema, len(source.names)
        self.__dict__.pop("feature_names_in_", None)
        if source.named:
            self.feature_names_in_ = np.array(source.names, dtype=object)
        return self

    def transform(self, X: Any) -> Any:
        """The chosen columns, untouched. They are found by name where both tables have names."""
        chosen = [self._schema.columns[at] for at in self.get_support(indices=True)]
        positions = column_positions(lined_up(source_of(X), self._schema), chosen)
        if absent := [column.name for column in chosen if column.name not in positions]:
            raise IfthenError(f"The selector keeps {listing(absent)}, which the data lacks.")
        return _safe_indexing(_indexable(X), [positions[column.name] for column in chosen], axis=1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        inputs = tags.input_tags
        inputs.allow_nan = inputs.sparse = inputs.string = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self, "scores_")
        # A constant scores 0, which may be more than a useful column does when a class is rare.
        best = np.lexsort((-self.scores_, ~self._varies))[: self.n_features_to_select]
        return np.isin(np.arange(len(self.scores_)), best)

    def _scores(self, table: Table, target: Any) -> Floats:
        table, target, _ = usable_rows(table, target, None)
        random = np.random.default_rng(settings.seed_of(self.random_state))
        rows = random.permutation(table.n_rows)[:MOST_ROWS]
        columns, continuous = zip(*map(_encoded, table.take(rows).values.values()), strict=True)
        return turf_scores(
            np.array(columns).T,
            np.array(continuous),
            target.truth[rows].ravel(),
            numeric_target=isinstance(target, Numbers),
            method=self.method,
            n_kept=max(self.n_features_to_select, FEWEST_KEPT) if self.turf else len(columns),
        )


def _target(y: Any) -> Target | Numbers:
    """Numbers are classes if they are whole and few, or declared to be categories."""
    labels = pd.Series(np.ravel(np.asarray(y, dtype=object))).dropna().infer_objects()
    if labels.dtype.kind not in "iuf" or str(getattr(y, "dtype", "")) == "category":
        return target_of(y)
    are_classes = labels.nunique() <= MOST_DISCRETE_VALUES and (labels == labels.round()).all()
    return target_of(y) if are_classes else numbers_of(y)


def _encoded(values: Values) -> tuple[Singles, bool]:
    """Codes or shares of the range, since single precision would blur large numbers."""
    if isinstance(values, Coded):
        codes = values.codes
    else:
        codes, distinct = pd.factorize(values)
        if len(distinct) > MOST_DISCRETE_VALUES:
            return scaled(values), True
    return np.where(gaps(values), np.nan, codes).astype(np.float32), False


def _indexable(X: Any) -> Any:
    if sparse.issparse(X):
        return X.tocsr()
    if isinstance(X, Mapping):
        return pd.DataFrame([X] if all(np.ndim(value) == 0 for value in X.values()) else dict(X))
    if isinstance(X, Sequence):
        return pd.DataFrame(X) if isinstance(X[0], Mapping) else pd.DataFrame(X).to_numpy()
    return X if hasattr(X, "columns") else np.asanyarray(X)


def _varies(values: Values) -> bool:
    known = (values.codes if isinstance(values, Coded) else values)[~gaps(values)]
    return bool((known != known[:1]).any())
