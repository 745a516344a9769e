"""The table that `predict` writes: the input as it was written, and then the model's answers."""

from collections.abc import Iterator
from itertools import compress
from typing import Any

import pyarrow as pa

from ifthen.data.labels.matrix import sets_in
from ifthen.data.raw import as_text
from ifthen.formats.frames import explanations
from ifthen.formats.label_reasons import LabelExplanation, label_explanations
from ifthen.formats.patterns import typical_rows
from ifthen.formats.phrases import label, number
from ifthen.messages import remark
from ifthen.rules import scoring
from ifthen.rules.model import ANOMALY, Model
from ifthen.rules.table import Table


def with_predictions(cells: pa.Table, model: Model, table: Table, explain: bool) -> pa.Table:
    if explain:
        few, rows = typical_rows(model, table)
        added = {name: pa.array(own).take(rows) for name, own in _answers(model, few, explain)}
    else:
        added = dict(_answers(model, table, explain))
    return beside(cells, added)


def beside(cells: pa.Table, added: dict[str, Any]) -> pa.Table:
    names = cells.column_names
    for position, name in enumerate(names):
        if name in added:
            while names[position] in added or names.count(names[position]) > 1:
                names[position] += "_input"
            remark(f"The table already has a column {name!r}; it is kept as {names[position]!r}.")
    return pa.Table.from_arrays([*cells.columns, *added.values()], [*names, *added])


def _answers(model: Model, table: Table, explain: bool) -> Iterator[tuple[str, Any]]:
    scores = scoring.score(model, table)
    predicted, names = scoring.predictions(model, scores), list(map(as_text, model.outputs))
    if model.task == "labels":
        yield "prediction", _listed(names, predicted)
        yield from ((f"prediction_{name}", predicted[:, i]) for i, name in enumerate(names))
    elif model.task == "anomaly":
        yield "prediction", pa.array([ANOMALY, "normal"]).take((predicted + 1) // 2)
        yield "score", scoring.totals(model, scores)
    else:
        is_mixed = len(set(map(type, model.outputs))) > 1
        yield "prediction", pa.array(map(as_text, predicted) if is_mixed else predicted)
    if model.has_probabilities:
        # Digits past these are the noise of dividing floats.
        chances = scoring.probabilities(model, scores).round(12)
        yield from ((f"probability_{name}", chances[:, i]) for i, name in enumerate(names))
    if model.has_confidence:
        confidences = scoring.confidences(model, table).round(12)
        yield from ((f"confidence_{name}", confidences[:, i]) for i, name in enumerate(names))
    if explain and model.task == "labels":
        reasons, positions = label_explanations(model, table, scores)
        yield "rules", pa.array(map(_rules_by_label, reasons), pa.string()).take(positions)
        yield "because", pa.array([r.because for r in reasons], pa.large_string()).take(positions)
    elif explain:
        distinct, positions = explanations(model, table, scores)
        yield "rules", pa.array([" ".join(map(str, one.rules)) for one in distinct]).take(positions)
        # Points are already in `because`.
        if not model.is_list and any(block.combine != "add" for block in model.blocks):
            shares = [" ".join(map(_rounded, one.shares)) for one in distinct]
            yield "shares", pa.array(shares).take(positions)
        yield (
            "because",
            pa.array([one.because for one in distinct], pa.large_string()).take(positions),
        )


def _listed(names: list[str], flags: Any) -> pa.Array:
    """Each row's labels in one cell, as `learn` reads them."""
    members, codes = sets_in(flags.astype(bool))
    mark = " | " if any(";" in name for name in names) else "; "
    return pa.array([mark.join(compress(names, each)) for each in members], pa.string()).take(codes)


def _rules_by_label(one: LabelExplanation) -> str:
    return " | ".join(
        f"{label(name)}: {' '.join(map(str, own))}" for name, own in one.rules.items()
    )


def _rounded(share: float) -> str:
    """A share of a vote is a quotient, whose digits need not end."""
    return number(float(f"{share:.6g}"))
