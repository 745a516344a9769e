"""What is to be predicted, and how much each row counts."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ifthen.data.raw import as_text
from ifthen.data.sources import source_of
from ifthen.data.typist import Typist
from ifthen.messages import IfthenError, count, listing, remark
from ifthen.rules.model import Label, Task
from ifthen.rules.schema import Column, category_key
from ifthen.rules.table import Coded, Floats, Indices, Mask, Values

MOST_CLASSES = 1000
# Squared errors must stay finite.
_LARGEST_NUMBER = 1e100


@dataclass(frozen=True)
class Numbers:
    """A number for each row, with NaN where it has none."""

    task: ClassVar[Task] = "number"
    name: str | None
    values: Floats

    def __len__(self) -> int:
        return len(self.values)

    @property
    def outputs(self) -> tuple[Label, ...]:
        return (self.name or "number",)

    @property
    def truth(self) -> Floats:
        return self.values[:, None]

    def take(self, rows: Indices) -> Self:
        return replace(self, values=self.values[rows])

    def followed_by(self, other: "Numbers") -> "Numbers":
        return replace(self, values=np.concatenate([self.values, other.values]))

    def labelled_rows(self) -> Indices:
        return _labelled_rows(self.name, ~np.isnan(self.values))


@dataclass(frozen=True)
class Target:
    """Each row's position among the sorted classes, with -1 where it has none."""

    task: ClassVar[Task] = "class"
    name: str | None
    classes: tuple[Label, ...]
    codes: Indices

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def outputs(self) -> tuple[Label, ...]:
        return self.classes

    @property
    def truth(self) -> Indices:
        return self.codes

    def take(self, rows: Indices) -> "Target":
        return replace(self, codes=self.codes[rows])

    def counts(self, weights: Floats | None = None) -> Floats:
        return np.bincount(self.codes, weights, minlength=len(self.classes)).astype(np.float64)

    def labelled_rows(self) -> Indices:
        return _labelled_rows(self.name, self.codes >= 0)

    def followed_by(self, other: "Target") -> "Target":
        labels = [*self.classes, *other.classes]
        shifted = np.where(other.codes < 0, -1, other.codes + len(self.classes))
        return _sorted(self.name, labels, np.concatenate([self.codes, shifted]))

    def among(self, classes: tuple[Label, ...]) -> Indices:
        """Positions among a model's classes; one past the last for classes that it lacks."""
        exact = {label: position for position, label in enumerate(classes)}
        alike = {category_key(as_text(label)): position for label, position in exact.items()}
        found = [exact.get(c, alike.get(category_key(as_text(c)))) for c in self.classes]
        unknown = [label for label, at in zip(self.classes, found, strict=True) if at is None]
        if len(unknown) == len(found) > 0:
            raise IfthenError(
                f"The rules predict {listing(classes)}, "
                f"but {_described(self.name)} has {listing(unknown)}."
            )
        if unknown:
            remark(f"The rules never saw {listing(unknown)}; those rows count as wrong.")
        return np.array([*(len(classes) if at is None else at for at in found), -1])[self.codes]


def _described(name: str | None) -> str:
    return "the target" if name is None else repr(name)


def _labelled_rows(name: str | None, known: Mask) -> Indices:
    rows = np.flatnonzero(known)
    if not len(rows):
        raise IfthenError(f"No row has a value for {_described(name)}.")
    if skipped := len(known) - len(rows):
        remark(f"Skipped {count(skipped, 'row')} with no value for {_described(name)}.")
    return rows


def _name_of(y: Any) -> str | None:
    name = getattr(y, "name", None)
    return name if name and isinstance(name, str) else None


def numbers_of(y: Any) -> Numbers:
    if isinstance(y, Numbers):
        return y
    name = _name_of(y)
    source = source_of({name or "y": y.array if isinstance(y, pd.Series) else _flat(y)})
    values = Typist(source).conform(0, Column(name or "y", "number"))
    assert not isinstance(values, Coded)
    if (np.abs(values) > _LARGEST_NUMBER).any():
        raise IfthenError(f"There is an infinite or enormous value in {_described(name)}.")
    return Numbers(name, values)


def target_of(y: Any) -> Target:
    """Labels exactly as given, since predictions are compared with them."""
    if isinstance(y, Target):
        return y
    labels: Any = y.array if isinstance(y, pd.Series) else _flat(y)
    if type(labels) is pd.arrays.NumpyExtensionArray:
        labels = labels.to_numpy()
    codes, distinct = pd.factorize(labels)
    return _sorted(_name_of(y), distinct.tolist(), codes)


def target_from(column: Column, values: Values) -> Target:
    if isinstance(values, Coded):
        is_boolean = column.kind == "boolean"
        labels: list[Any] = [value == "true" if is_boolean else value for value in values.values]
        codes, used = pd.factorize(np.where(values.codes < 0, np.nan, values.codes))
        return _sorted(column.name, [labels[int(code)] for code in used], codes)
    if column.kind == "date":
        raise IfthenError(f"Column {column.name!r} holds dates, which are not classes.")
    codes, numbers = pd.factorize(values)
    return _sorted(column.name, [int(n) if n.is_integer() else n for n in numbers.tolist()], codes)


def _flat(y: Any) -> Any:
    # Left to itself, NumPy would turn ["a", nan] into text.
    labels = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
    if labels.ndim == 2 and labels.shape[1] == 1:
        return labels[:, 0]
    if labels.ndim != 1:
        raise IfthenError(
            f"y should be a 1d array with an answer for each row, not {labels.shape}."
        )
    return labels


def _sorted(name: str | None, distinct: list[Any], codes: Indices) -> Target:
    labels = [label.item() if isinstance(label, np.generic) else label for label in distinct]
    classes = [label for label in labels if not isinstance(label, str) or label.strip()]
    _require_classes(name, classes)
    classes = sorted(set(classes))
    positions = {label: position for position, label in enumerate(classes)}
    new_codes = np.array([*(positions.get(label, -1) for label in labels), -1])
    return Target(name, tuple(classes), new_codes[codes])


def _require_classes(name: str | None, classes: list[Any]) -> None:
    target = _described(name)
    for label in classes:
        if isinstance(label, float) and not label.is_integer():
            raise IfthenError(
                f"Unknown label type: {target} is continuous, with values such as {label}, but "
                "these rules predict classes; group its values into classes first."
            )
        if not isinstance(label, Label) or isinstance(label, str) != isinstance(classes[0], str):
            raise IfthenError(
                f"Unknown label type: classes are all text, all whole numbers or true and false, "
                f"but {target} has {listing(dict.fromkeys([classes[0], label]))}."
            )
    if len(classes) > MOST_CLASSES:
        raise IfthenError(
            f"There are {len(classes):,} classes in {target}, and the limit is {MOST_CLASSES:,}; "
            "is it the right column?"
        )


def weights_of(sample_weight: Any, n_rows: int) -> Floats:
    if sample_weight is None:
        return np.ones(n_rows)
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.ndim == 0:
        weights = np.full(n_rows, weights)
    if weights.shape != (n_rows,):
        raise IfthenError(f"sample_weight has shape {weights.shape}, for {count(n_rows, 'row')}.")
    if not np.isfinite(weights.sum()) or (weights < 0).any():
        raise IfthenError("Sample weights must be finite and must not be negative.")
    if not weights.any():
        raise IfthenError("Every sample weight is zero, so there are no rows to use.")
    return weights
