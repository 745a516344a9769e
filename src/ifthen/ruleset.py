"""The model that users hold: a thin front to the packages below.

Reading tables takes pandas and Arrow, which are imported only when a table arrives.
"""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from numpy.typing import NDArray

from ifthen import atomic
from ifthen.editing import changing
from ifthen.formats import json_file, model_file, text
from ifthen.formats.phrases import Phrases
from ifthen.formats.trees import TreeView
from ifthen.formats.views import RuleView, view_of
from ifthen.messages import IfthenError
from ifthen.rules import scoring, statistics
from ifthen.rules.model import Label, Model, Record
from ifthen.rules.schema import Schema
from ifthen.rules.table import Floats, Table

if TYPE_CHECKING:
    import pandas as pd

    from ifthen.checking.check import Check
    from ifthen.formats.row_explanation import RowExplanation


class RuleSet(Sequence[RuleView]):
    """Rules, a default, and the way in which they combine. It never changes.

    Its length and its items leave out the default. `str(rules)` is the text form.
    """

    def __init__(self, model: Model, lines: tuple[int, ...] = ()) -> None:
        self._model = model
        # Where each rule begins in the text that it was read from, for messages.
        self.lines = lines

    @classmethod
    def parse(cls, text: str) -> "RuleSet":
        """Read the text form, as printed or as written by hand."""
        from ifthen.formats.parse import with_lines

        return cls(*with_lines(text))

    @property
    def model(self) -> Model:
        """The plain data behind the rule set."""
        return self._model

    @property
    def schema(self) -> Schema:
        return self._model.schema

    @property
    def classes(self) -> tuple[Label, ...]:
        return self._model.outputs

    @property
    def record(self) -> Record:
        return self._model.record

    @property
    def tree(self) -> TreeView | None:
        """The tree whose leaves the rules are, if they came from one."""
        return TreeView(self._model, self.record.tree) if self.record.tree else None

    @property
    def default(self) -> RuleView:
        block = self._model.blocks[0]
        return view_of(self._model, Phrases(self._model), block, block.default)

    @property
    def n_conditions(self) -> int:
        """What a reader must check: each interval end, listed category and `missing` is one."""
        return sum(rule.size for rule in self._model.rules)

    def predict(self, X: Any) -> NDArray[Any]:
        """For several labels, a column of 0 and 1 for each of `classes`; -1 for an alarm."""
        return scoring.predictions(self._model, scoring.score(self._model, self._table(X)))

    def predict_proba(self, X: Any) -> Floats:
        """A column for each of `classes`."""
        return scoring.probabilities(self._model, scoring.score(self._model, self._table(X)))

    def predict_confidence(self, X: Any) -> Floats:
        """For each label, the confidence that its labeller is expected to give, or 0."""
        return scoring.confidences(self._model, self._table(X))

    def anomaly_score(self, X: Any) -> Floats:
        """The total of the detectors that fit each row. The higher, the more abnormal."""
        return scoring.totals(self._model, scoring.score(self._model, self._table(X)))

    def to_frame(self) -> "pd.DataFrame":
        """A row for each rule and for the default, with figures from the training rows.

        Where the first rule that fits decides, `covered` leaves out the rows that earlier rules
        took, and `matched` counts them too. The other figures are about the covered rows.
        """
        from ifthen.formats.frames import rule_frame

        return rule_frame(self._model)

    def evaluate(self, X: Any, y: Any = None, sample_weight: Any = None) -> "pd.DataFrame":
        """The table of `to_frame`, measured on other rows. Only detectors can do without y.

        Each precision has a 95% interval, and `fallen` flags those that dropped beyond chance.
        """
        from ifthen.checking.falls import judged_frame

        return judged_frame(self._model, self.measured_on(X, y, sample_weight).model)

    def check(self, X: Any = None, *, limit: int | None = None) -> "Check":
        """Overlaps, holes, conflicts and rules that never fire: by logic, and on X if given."""
        from ifthen.checking.check import check

        return check(self._model, None if X is None else self._table(X), limit)

    def measured_on(self, X: Any, y: Any = None, sample_weight: Any = None) -> "RuleSet":
        """The same rules and outcomes, with statistics from other rows."""
        from ifthen.data.truth import rows_with_truth

        rows = rows_with_truth(self._model, self._table(X), y, sample_weight)
        return RuleSet(statistics.measured(self._model, *rows))

    def explain(self, X: Any) -> "pd.DataFrame":
        """A row for each row of X: the prediction, the rules behind it, and their shares."""
        from ifthen.formats.frames import explanation_frame

        return explanation_frame(self._model, self._table(X), X)

    def to_sql(
        self,
        dialect: str = "sqlite",
        *,
        probabilities: bool = False,
        reasons: bool = False,
        table: str | None = None,
        typed: bool = False,
        prefix: str = "",
    ) -> str:
        """An SQL expression for the prediction, to go between SELECT and FROM.

        Args:
            dialect: "sqlite", "duckdb", "postgres", or another that SQLGlot knows.
            probabilities, reasons: Add columns for these, or for the numbers of the rules that act.
            table: Give a whole query on this table.
            typed: Compare the columns as they are, where they have their types and are clean.
            prefix: Put this before the added columns' names, if the table has such names.
        """
        from ifthen.formats.export.sql import to_sql

        return to_sql(self._model, dialect, probabilities, reasons, table, typed, prefix)

    def to_python(self) -> str:
        """The source of a module whose `predict(row)` needs only the standard library."""
        from ifthen.formats.export.python import to_python

        return to_python(self._model)

    def to_pmml(self) -> str:
        from ifthen.formats.export.pmml import to_pmml

        return to_pmml(self._model)

    def to_csv(self, *, verbatim: bool = False) -> str:
        """The table of `to_frame`. Unless `verbatim`, a ' goes before what a spreadsheet runs."""
        from ifthen.formats.export.tables import to_csv

        return to_csv(self._model, verbatim)

    def to_markdown(self) -> str:
        from ifthen.formats.export.tables import to_markdown

        return to_markdown(self._model)

    def explain_row(
        self, X: Any, row: int | None = None, *, fixed: str | Sequence[str] = ()
    ) -> "RowExplanation":
        """Why the row at a position has its prediction, and the least change that would alter it.

        X may be that one row, such as a dict. No change is suggested to the `fixed` columns.
        """
        from ifthen.formats.row_reasons import explained_row

        return explained_row(self._model, X, row, fixed, self.lines)

    def drop(self, *numbers: int | Iterable[int]) -> "RuleSet":
        """Without these rules, which are numbered from 1, as in `to_frame`."""
        return RuleSet(changing.dropped(self._model, numbers))

    def add(self, text: str, before: int | None = None, block: int | None = None) -> "RuleSet":
        """With more rules, last or before a rule's number. An `else` replaces the default."""
        return RuleSet(changing.added(self._model, text, before, block))

    def reorder(self, *numbers: int | Iterable[int]) -> "RuleSet":
        """With these rules first, in this order, and then the others."""
        return RuleSet(changing.reordered(self._model, numbers))

    def refit(
        self, X: Any, y: Any = None, sample_weight: Any = None, *, confidence: Any = None
    ) -> "RuleSet":
        """The same conditions, with outcomes and statistics from these rows."""
        from ifthen.editing.refitting import refitted

        model = refitted(self._model, self._table(X), y, sample_weight, confidence, self.lines)
        return RuleSet(model, self.lines)

    def with_cutoff(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        precision: float | None = None,
        recall: float | None = None,
        cost: tuple[float, float] | None = None,
        positive: Label | None = None,
    ) -> "RuleSet":
        """With the cut-off that gives one of two classes a precision or a recall on these rows,
        or that loses least at the `cost` of a false alarm and of a miss.
        """
        from ifthen.editing.cutoffs import Goal, with_cutoff

        rows, goal = (self._table(X), y, sample_weight), Goal(precision, recall, cost)
        return RuleSet(with_cutoff(self._model, *rows, goal, positive), self.lines)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write JSON or, to a .txt or .rules file, the text form; whole or not at all."""
        content = model_file.content_for(self._model, Path(path))
        with atomic.writing(path) as stream:
            stream.write(content)

    def __len__(self) -> int:
        return sum(len(block.rules) for block in self._model.blocks)

    def __bool__(self) -> bool:
        """A default alone is still a model."""
        return True

    @overload
    def __getitem__(self, index: int) -> RuleView: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[RuleView, ...]: ...
    def __getitem__(self, index: int | slice) -> RuleView | tuple[RuleView, ...]:
        return self._views[index]

    def __repr__(self) -> str:
        return text.to_text(self._model)

    def _repr_html_(self) -> str:
        from ifthen.formats.notebook import to_html

        return to_html(self._model)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RuleSet) and self._model == other._model

    def __hash__(self) -> int:
        return hash(self._model.blocks)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the model file, so that it too opens in later versions."""
        return _from_json, (json_file.to_json(self._model), "The pickle")

    @cached_property
    def _views(self) -> tuple[RuleView, ...]:
        phrases, blocks = Phrases(self._model), self._model.blocks
        return tuple(
            view_of(self._model, phrases, block, rule) for block in blocks for rule in block.rules
        )

    def _table(self, X: Any) -> Table:
        from ifthen.data.mistakes import checked_table

        return checked_table(self._model, X, self.lines)


def load(path: str | os.PathLike[str]) -> RuleSet:
    """Open a model file, JSON or text. It holds data only, so no code runs."""
    try:
        with Path(path).expanduser().open("rb") as stream:
            model_file.require_size(os.fstat(stream.fileno()).st_size, str(path))
            content = stream.read()
    except OSError as error:
        raise IfthenError(f"Cannot read {path}: {error.strerror}.") from error
    return RuleSet(*model_file.model_in(content, str(path)))


def _from_json(content: bytes, name: str) -> RuleSet:
    return RuleSet(json_file.from_json(content, name))
