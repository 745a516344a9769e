"""Rules and explanations as pandas frames."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ifthen.formats.figures import default_word, numbered_rules, rule_records
from ifthen.formats.phrases import Phrases
from ifthen.rules import scoring
from ifthen.rules.explaining import DEFAULT, reasons
from ifthen.rules.model import Model
from ifthen.rules.table import Table

Explanation = tuple[tuple[int, ...], tuple[float, ...]]


def rule_frame(model: Model) -> pd.DataFrame:
    frame = pd.DataFrame(rule_records(model)).set_index("rule")
    return frame.astype({name: float for name in ("precision", "lift", "mean") if name in frame})


def explanation_frame(model: Model, table: Table, original: Any) -> pd.DataFrame:
    scores = scoring.score(model, table)
    predicted = scoring.predictions(model, scores)
    if model.task == "labels":
        predicted = _objects([tuple(np.array(model.outputs, object)[row > 0]) for row in predicted])
    # Rows share few explanations, so each is spelt once.
    distinct, positions = _explanations(model, table, scores)
    because = _because(model)
    columns = {
        "rules": _objects([rules for rules, _ in distinct]),
        "shares": _objects([shares for _, shares in distinct]),
        "because": _objects(["; ".join(map(because.__getitem__, rules)) for rules, _ in distinct]),
    }
    index = original.index if isinstance(original, pd.DataFrame) else None
    per_row = {name: pd.Series(column).array.take(positions) for name, column in columns.items()}
    return pd.DataFrame({"prediction": predicted, **per_row}, index=index)


def _explanations(
    model: Model, table: Table, scores: scoring.Scores
) -> tuple[list[Explanation], Any]:
    if scores.positions is not None:
        listed = [
            ((number,), (rule.outcome[scoring.favoured(model, block, rule)] or 0.0,))
            for number, block, rule in numbered_rules(model)
        ]
        return list(listed), scores.positions
    found = reasons(model, table, scores)
    starts = found.rows.searchsorted(np.arange(table.n_rows + 1)).tolist()
    rules, shares = tuple(found.rules.tolist()), tuple(found.shares.tolist())
    distinct: dict[Explanation, int] = {}
    each = ((rules[start:stop], shares[start:stop]) for start, stop in pairwise(starts))
    positions = np.fromiter((distinct.setdefault(one, len(distinct)) for one in each), np.intp)
    return list(distinct), positions


def _because(model: Model) -> dict[int, str]:
    phrases = Phrases(model)
    texts = {n: " and ".join(phrases.conditions(rule)) for n, _, rule in numbered_rules(model)}
    is_base = default_word(model.blocks[0]) == "base"
    return texts | {DEFAULT: "base" if is_base else "no rule fits"}


def _objects(items: list[Any]) -> Any:
    """NumPy would unpack tuples into a second dimension."""
    return np.fromiter(items, object, len(items))
