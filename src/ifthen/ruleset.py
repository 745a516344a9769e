"""The model that users hold: a thin front to the packages below.

Reading tables takes pandas and Arrow, which are imported only when a table arrives.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from numpy.typing import NDArray

from ifthen import atomic
from ifthen.formats import json_file, model_file, text
from ifthen.formats.figures import prediction_of
from ifthen.formats.phrases import Phrases
from ifthen.formats.trees import TreeView
from ifthen.messages import IfthenError
from ifthen.rules import scoring, statistics
from ifthen.rules.conditions import Condition
from ifthen.rules.model import Block, Label, Model, Record, Rule, Statistics
from ifthen.rules.schema import Schema
from ifthen.rules.table import Floats, Table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class RuleView:
    """One rule of a `RuleSet`."""

    conditions: tuple[Condition, ...]
    # The number that the rule gives to each class, label or label set that it speaks of.
    outcome: dict[Any, float]
    # The class that it speaks for, or a tuple of labels.
    prediction: Any
    n_conditions: int
    statistics: Statistics | None
    text: str = field(compare=False)

    def __repr__(self) -> str:
        return self.text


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
        return self._view(Phrases(self._model), block, block.default)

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
        """The table of `to_frame`, measured on other rows. Only detectors can do without y."""
        return self.measured_on(X, y, sample_weight).to_frame()

    def measured_on(self, X: Any, y: Any = None, sample_weight: Any = None) -> "RuleSet":
        """The same rules and outcomes, with statistics from other rows."""
        from ifthen.data.truth import rows_with_truth

        rows = rows_with_truth(self._model, self._table(X), y, sample_weight)
        return RuleSet(statistics.measured(self._model, *rows))

    def explain(self, X: Any) -> "pd.DataFrame":
        """A row for each row of X: the prediction, the rules behind it, and their shares."""
        from ifthen.formats.frames import explanation_frame

        return explanation_frame(self._model, self._table(X), X)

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
        return tuple(self._view(phrases, block, rule) for block in blocks for rule in block.rules)

    def _view(self, phrases: Phrases, block: Block, rule: Rule) -> RuleView:
        sets = [tuple(self.classes[at] for at in each) for each in block.sets]
        pairs = zip(sets or self.classes, rule.outcome, strict=True)
        outcome = {label: number for label, number in pairs if number is not None}
        prediction = prediction_of(self._model, block, rule)
        written = text.rule_text(phrases, block, rule)
        return RuleView(rule.conditions, outcome, prediction, rule.size, rule.statistics, written)

    def _table(self, X: Any) -> Table:
        from ifthen.data.mistakes import checked_table

        return checked_table(self._model, X, self.lines)


def load(path: str | os.PathLike[str]) -> RuleSet:
    """Open a model file, JSON or text. It holds data only, so no code runs."""
    try:
        content = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise IfthenError(f"Cannot read {path}: {error.strerror}.") from error
    return RuleSet(*model_file.model_in(content, str(path)))


def _from_json(content: bytes, name: str) -> RuleSet:
    return RuleSet(json_file.from_json(content, name))
