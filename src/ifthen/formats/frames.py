"""Rules and explanations as pandas frames."""

from collections.abc import Iterator
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ifthen.formats.figures import numbered_rules, rule_records
from ifthen.formats.label_reasons import label_explanations
from ifthen.formats.patterns import typical_rows
from ifthen.formats.phrases import Phrases
from ifthen.rules import scoring
from ifthen.rules.explaining import DEFAULT, Reasons, reasons
from ifthen.rules.model import Label, Model
from ifthen.rules.table import Indices, Table

_Shares = tuple[tuple[int, ...], tuple[float, ...]]


class Explanation(NamedTuple):
    rules: tuple[int, ...]
    shares: tuple[float, ...]
    because: str


def rule_frame(model: Model) -> pd.DataFrame:
    frame = pd.DataFrame(rule_records(model)).set_index("rule")
    return frame.astype({name: float for name in ("precision", "lift", "mean") if name in frame})


def explanation_frame(model: Model, table: Table, original: Any) -> pd.DataFrame:
    table, rows = typical_rows(model, table)
    scores = scoring.score(model, table)
    predicted = scoring.predictions(model, scores)
    is_labels = model.task == "labels"
    if is_labels:
        predicted = _objects(label_tuples(model, predicted))
    distinct, positions = (label_explanations if is_labels else explanations)(model, table, scores)
    columns = {
        field: _objects([getattr(one, field) for one in distinct]) for field in Explanation._fields
    }
    index = original.index if isinstance(original, pd.DataFrame) else None
    # As objects, rows share one copy of each long text.
    per_row = {
        name: pd.Series(column.take(positions).take(rows), index, object, copy=False)
        for name, column in columns.items()
    }
    graded = {"score": scoring.totals(model, scores)[rows]} if model.task == "anomaly" else {}
    prediction = pd.Series(predicted).array.take(rows)
    return pd.DataFrame({"prediction": prediction, **graded, **per_row}, index, copy=False)


def label_tuples(model: Model, flags: NDArray[Any]) -> list[tuple[Label, ...]]:
    return [tuple(compress(model.outputs, row)) for row in flags.tolist()]


def explanations(
    model: Model, table: Table, scores: scoring.Scores
) -> tuple[list[Explanation], Indices]:
    """Rows share few explanations, so each is given once, with each row's position among them."""
    phrases = Phrases(model)
    texts = {number: phrases.reason(block, rule) for number, block, rule in numbered_rules(model)}
    if scores.positions is None:
        distinct, positions = _distinct(reasons(model, table, scores), table.n_rows)
    else:
        distinct, positions = list(_list_reasons(model)), scores.positions
    if model.task == "anomaly":
        distinct = list(map(_strongest_first, distinct))
    spelt = [
        Explanation(r, s, "; ".join(map(texts.__getitem__, r)) or "no rule fits")
        for r, s in distinct
    ]
    return spelt, positions


def _strongest_first(found: _Shares) -> _Shares:
    """The detectors that fired, without a base that gives nothing."""
    pairs = sorted(zip(*found, strict=True), key=lambda pair: -pair[1])
    kept = [(rule, share) for rule, share in pairs if share or rule != DEFAULT]
    return tuple(rule for rule, _ in kept), tuple(share for _, share in kept)


def _list_reasons(model: Model) -> Iterator[_Shares]:
    for number, block, rule in numbered_rules(model):
        yield (number,), (rule.outcome[scoring.favoured(model, block, rule)] or 0.0,)


def _distinct(found: Reasons, n_rows: int) -> tuple[list[_Shares], Indices]:
    starts = found.rows.searchsorted(np.arange(n_rows + 1)).tolist()
    rules, shares = tuple(found.rules.tolist()), tuple(found.shares.tolist())
    distinct: dict[_Shares, int] = {}
    each = ((rules[start:stop], shares[start:stop]) for start, stop in pairwise(starts))
    positions = np.fromiter((distinct.setdefault(one, len(distinct)) for one in each), np.intp)
    return list(distinct), positions


def _objects(items: list[Any]) -> Any:
    """NumPy would unpack tuples into a second dimension."""
    return np.fromiter(items, object, len(items))
