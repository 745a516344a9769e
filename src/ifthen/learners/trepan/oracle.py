"""Asking the black box, and making sense of its answers."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import NotFittedError

from ifthen.data.target import Target, target_of
from ifthen.data.templates import template_of
from ifthen.learners.trepan.answers import are_chances, likeliest, remark_on_chances
from ifthen.learners.trepan.samples import Drawn, keys_of
from ifthen.messages import IfthenError, count
from ifthen.rules.table import Floats, Indices, Table

_BATCH_ROWS = 50_000
_NAME = "oracle(X)"


class Oracle:
    """A black box that counts the rows that it is asked about."""

    def __init__(self, black_box: Any, data: Any, names: Sequence[str], n_rows: int) -> None:
        """`data` is the real rows as the black box takes them; `names` are ours for its columns."""
        self.template, self.names, self._n_rows = template_of(data), names, n_rows
        self.n_queries = 0
        self._predict = _predictor(black_box)
        # A method, such as `predict_proba`, has the classes of its model.
        self._classes = getattr(getattr(black_box, "__self__", black_box), "classes_", None)

    def ask_about_real_rows(self) -> Target:
        return self.ask([np.arange(self._n_rows)] * len(self.names), {})

    def ask(self, rows: list[Indices], numbers: dict[int, Floats]) -> Target:
        """The arguments are those of `Template.build`."""
        answers = []
        for start in range(0, len(rows[0]), _BATCH_ROWS):
            batch = slice(start, start + _BATCH_ROWS)
            new = {position: values[batch] for position, values in numbers.items()}
            query = self.template.build([each[batch] for each in rows], new)
            answers.append(self._answers(query, len(rows[0][batch])))
        return reduce(Target.followed_by, answers)

    def _answers(self, query: Any, n_rows: int) -> Target:
        try:
            given = self._predict(query)
        except NotFittedError as error:
            raise IfthenError("The oracle is not fitted; call its fit first.") from error
        except Exception as error:
            rows = count(n_rows, "further row" if self.n_queries else "row")
            raise IfthenError(
                f"Asked about {rows}, the oracle raised {described(error)}{_dirty_cell(query)}"
            ) from error
        self.n_queries += n_rows
        answers = _as_array(given, n_rows)
        if not are_chances(answers):
            return target_of(pd.Series(answers, name=_NAME))
        target = likeliest(answers, getattr(given, "columns", self._classes), _NAME)
        if self.n_queries == n_rows:
            remark_on_chances()
        return target


class Questioner:
    """Spells drawn rows as the user's own table does, with cells copied from real rows."""

    def __init__(self, oracle: Oracle, real: Table, positions: Indices) -> None:
        self._oracle, self._positions = oracle, positions
        self._keys = {name: keys_of(values) for name, values in real.values.items()}
        self._examples = {
            name: np.unique(keys, return_index=True) for name, keys in self._keys.items()
        }

    def number_types(self) -> dict[str, np.dtype[Any] | None]:
        template, names = self._oracle.template, self._oracle.names
        return {name: template.number_type(position) for position, name in enumerate(names)}

    def ask(self, drawn: Drawn) -> Target:
        rows, numbers = [], {}
        for position, name in enumerate(self._oracle.names):
            donors = drawn.origins
            if name in self._keys:
                donors, new = self._donors(name, keys_of(drawn.table.values[name]), drawn.origins)
                if not np.isnan(new).all():
                    numbers[position] = new
            rows.append(self._positions[donors])
        return self._oracle.ask(rows, numbers)

    def _donors(self, name: str, keys: Floats, origins: Indices) -> tuple[Indices, Floats]:
        """A real row with each value, the origin if it will do; and the values that none has."""
        real, (distinct, examples) = self._keys[name], self._examples[name]
        donors = origins.copy()
        changed = np.flatnonzero(_differ(real[origins], keys))
        donors[changed] = examples.take(distinct.searchsorted(keys[changed]), mode="clip")
        return donors, np.where(_differ(real[donors], keys), keys, np.nan)


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:500].rstrip('.')}."


def _dirty_cell(query: Any) -> str:
    """A sentence on the first column that stray text keeps from being numbers, if there is one."""
    if not isinstance(query, pd.DataFrame):
        return ""
    for name, column in query.select_dtypes(exclude="number").items():
        cells = column.dropna().astype(str)
        strays = cells[pd.to_numeric(cells, errors="coerce").isna()]
        if 0 < len(strays) < len(cells) / 2:
            return f" Column {name!r} has {strays.iloc[0][:40]!r} among its numbers."
    return ""


def _predictor(black_box: Any) -> Callable[[Any], Any]:
    if isinstance(black_box, type):
        raise IfthenError(f"The oracle is the class {black_box.__name__}; give a fitted instance.")
    predict = getattr(black_box, "predict", black_box)
    if not callable(predict):
        raise IfthenError(
            "The oracle must be a fitted classifier or a function of a table, "
            f"not a {type(black_box).__name__}."
        )
    return predict  # type: ignore[no-any-return]


def _as_array(given: Any, n_rows: int) -> Any:
    # Left to itself, NumPy would turn ["a", nan] into text.
    answers = np.asarray(given, dtype=object if isinstance(given, list | tuple) else None)
    if answers.ndim not in (1, 2) or len(answers) != n_rows:
        found = f"shape {answers.shape}" if answers.ndim else f"a single {type(given).__name__}"
        raise IfthenError(
            f"Asked about {count(n_rows, 'row')}, the oracle gave {found}; "
            "it must give one class for each row."
        )
    if pd.api.types.infer_dtype(answers.ravel()) in ("floating", "mixed-integer-float"):
        answers = answers.astype(np.float64)
    return answers[:, 0] if answers.shape[1:] == (1,) else answers


def _differ(first: Floats, second: Floats) -> Any:
    return (first != second) & ~(np.isnan(first) & np.isnan(second))
