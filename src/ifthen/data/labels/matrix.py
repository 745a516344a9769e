"""Which rows have which labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ifthen.data.raw import as_text
from ifthen.messages import IfthenError, count, listing, name_key, remark
from ifthen.rules.model import Label, Task
from ifthen.rules.table import Floats, Indices, Mask

MOST_LABELS = 1000


class Sets(NamedTuple):
    # A row for each distinct label set, in an order that does not depend on the rows'.
    members: Mask
    # Each row's position among them.
    codes: Indices


@dataclass(frozen=True)
class Labels:
    task: ClassVar[Task] = "labels"
    outputs: tuple[Label, ...]
    truth: Mask
    # The rows whose labels are all known.
    known: Mask
    # Lists name only the labels that occur, and a bare matrix names none.
    form: Literal["columns", "lists", "positions"]
    # Of the one column that lists them.
    name: str | None = None
    # 0 where a label is not given.
    confidence: Floats | None = None
    confidence_columns: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.truth)

    @cached_property
    def sets(self) -> Sets:
        return sets_in(self.truth)

    @property
    def confidences(self) -> Floats:
        return self.truth.astype(np.float64) if self.confidence is None else self.confidence

    def take(self, rows: Indices) -> "Labels":
        confidence = None if self.confidence is None else self.confidence[rows]
        return replace(self, truth=self.truth[rows], known=self.known[rows], confidence=confidence)

    def labelled_rows(self) -> Indices:
        rows = np.flatnonzero(self.known)
        if not len(rows):
            raise IfthenError("Every row has a gap among its labels; write 0 where one is absent.")
        if skipped := len(self) - len(rows):
            remark(f"Skipped {count(skipped, 'row')} with a gap among the labels; 0 is a plain no.")
        return rows

    def followed_by(self, other: "Labels") -> "Labels":
        """The earlier rows lack any label that is new."""
        places = other.places_of(self.outputs)
        new = [label for at, label in enumerate(other.outputs) if at not in places]
        outputs, n_old = (*self.outputs, *new), len(self.outputs)
        first = self._rearranged(outputs, [*range(n_old), *[None] * len(new)])
        second = other._rearranged(outputs, [*places, *map(other.outputs.index, new)])
        has_none = self.confidence is None and other.confidence is None
        return replace(
            first,
            truth=np.vstack([first.truth, second.truth]),
            known=np.concatenate([first.known, second.known]),
            confidence=None if has_none else np.vstack([first.confidences, second.confidences]),
        )

    def among(self, outputs: tuple[Label, ...]) -> "Labels":
        """With a model's labels, in its order."""
        places = self.places_of(outputs)
        strangers = [label for at, label in enumerate(self.outputs) if at not in places]
        if strangers and len(strangers) == len(self.outputs):
            raise IfthenError(f"The rules give {listing(outputs)}, not {listing(strangers)}.")
        if strangers:
            remark(f"The rules never saw {listing(strangers)}, which the figures leave out.")
        return self._rearranged(outputs, places)

    def places_of(self, wanted: Sequence[Label]) -> list[int | None]:
        """By name or, where either side has no names, by position."""
        exact = {label: at for at, label in enumerate(self.outputs)}
        alike = {name_key(as_text(label)): at for label, at in exact.items()}
        places = [exact.get(label, alike.get(name_key(as_text(label)))) for label in wanted]
        is_unnamed = tuple(wanted) == tuple(range(len(wanted))) and None in places
        if self.form == "positions" or (self.form == "columns" and is_unnamed):
            if len(wanted) != len(self.outputs):
                found = count(len(self.outputs), "column")
                raise IfthenError(f"There are {len(wanted):,} labels, but y has {found}.")
            return list(range(len(wanted)))
        absent = [label for label, at in zip(wanted, places, strict=True) if at is None]
        if absent and self.form == "columns":
            raise IfthenError(f"There is no column for {listing(absent)} among the labels.")
        return places

    def _rearranged(self, outputs: tuple[Label, ...], places: list[int | None]) -> "Labels":
        def picked(matrix: NDArray[Any]) -> NDArray[Any]:
            return np.pad(matrix, [(0, 0), (0, 1)])[:, [-1 if at is None else at for at in places]]

        confidence = None if self.confidence is None else picked(self.confidence)
        return replace(self, outputs=outputs, truth=picked(self.truth), confidence=confidence)


def sets_in(truth: Mask) -> Sets:
    packed = np.ascontiguousarray(np.packbits(truth, axis=1, bitorder="little")[:, ::-1])
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, firsts, codes = np.unique(keys, return_index=True, return_inverse=True)
    return Sets(np.ascontiguousarray(truth[firsts]), codes)


def require_few(n_labels: int) -> None:
    if n_labels > MOST_LABELS:
        raise IfthenError(
            f"There are {n_labels:,} labels, and the limit is {MOST_LABELS:,}; keep the commonest."
        )
