"""Lining up a model with the answers that it is to be refitted on."""

from typing import Any

from msgspec.structs import replace

from ifthen.data.labels import labels_of
from ifthen.data.outliers import outliers_of
from ifthen.data.raw import as_text
from ifthen.data.target import Target, numbers_of, target_of
from ifthen.data.truth import rows_with_truth
from ifthen.editing.rates import Rows
from ifthen.messages import IfthenError, listing, nearest_name, remark
from ifthen.rules.model import Label, Model, Rule
from ifthen.rules.schema import category_key
from ifthen.rules.table import Floats, Table

# More new whole numbers than this are amounts, and not classes.
_MOST_NEW_CODES = 20


def with_answers(
    model: Model, table: Table, y: Any, sample_weight: Any, confidence: Any
) -> tuple[Model, Rows, Floats | None]:
    """The model with the answers' name and classes, the rows that have an answer, and the
    confidences, where they are to be refitted."""
    confidences = None
    if confidence is not None and model.task != "labels":
        raise IfthenError("Only rules for several labels have confidences.")
    if model.task == "anomaly":
        y = outliers_of(y, table.n_rows, model.record.outlier_class)
        if y.name:
            model = replace(
                model, target=y.name, record=replace(model.record, outlier_class=y.mark)
            )
    elif y is None:
        raise IfthenError("Rules are refitted on the true answers; give y.")
    elif model.task == "class":
        y = target_of(y)
        model = _with_classes(replace(model, target=y.name or model.target), y)
    elif model.task == "number":
        y = numbers_of(y)
        model = replace(model, target=y.name, outputs=y.outputs) if y.name else model
    else:
        y = labels_of(y, confidence, model.outputs).among(model.outputs)
        model = replace(model, target=y.name or model.target)
        if y.confidence is not None:
            confidences = y.confidence[y.known]
            model = replace(model, confidence_columns=y.confidence_columns)
        elif model.has_confidence:
            remark("No confidences were given, so the rules no longer have any.")
            model = _without_confidences(model)
    return model, Rows(*rows_with_truth(model, table, y, sample_weight)), confidences


def _without_confidences(model: Model) -> Model:
    (block,) = model.blocks
    plain = block.with_rules(replace(rule, confidence=()) for rule in block.with_default)
    return replace(model, blocks=(plain,), confidence_columns=())


def _with_classes(model: Model, target: Target) -> Model:
    """Classes take the data's spelling, and those that the rules do not name come last."""
    unnamed = [label for label in target.classes if label not in model.outputs]
    alike = {_key(label): label for label in unnamed}
    spelt = {label: label for label in target.classes}
    outputs = [spelt[own] if own in spelt else alike.pop(_key(own), own) for own in model.outputs]
    keys = set(map(_key, outputs))
    new = [label for key, label in alike.items() if key not in keys]
    absent = [own for own in outputs if own not in spelt]
    if new:
        _require_no_slip(model, absent, new)
        remark(f"The rules did not name {listing(new)}, which they can now predict.")
    _check_absent(model, absent, target)

    def widened(rule: Rule, filler: float | None) -> Rule:
        own = filler if any(number is not None for number in rule.outcome) else None
        return replace(rule, outcome=(*rule.outcome, *[own] * len(new)), statistics=None)

    blocks = tuple(
        b.with_rules(widened(r, None if b.combine == "add" else 0.0) for r in b.with_default)
        for b in model.blocks
    )
    cutoffs = model.cutoffs and (*model.cutoffs, *[None] * len(new))
    return replace(model, outputs=(*outputs, *new), blocks=blocks, cutoffs=cutoffs, training=None)


def _require_no_slip(model: Model, absent: list[Label], new: list[Label]) -> None:
    """`absent` are the rules' classes that no row has, and `new` those that no rule names."""
    if len(new) > _MOST_NEW_CODES and not isinstance(new[0], str):
        raise IfthenError(
            "These rules predict classes, but the answers look like amounts; begin the rules "
            "with 'predict number'."
        )
    if len(absent) == len(model.outputs):
        raise IfthenError(f"The rules predict {listing(absent)}, but the rows have {listing(new)}.")
    names = [label for label in new if isinstance(label, str)]
    for label in () if model.record.learner else absent:
        if nearest := nearest_name(as_text(label), names):
            raise IfthenError(
                f"The rules predict {label!r}, which no row has; did you mean {nearest!r}? "
                "If not, list both after 'predict class'."
            )


def _check_absent(model: Model, absent: list[Label], target: Target) -> None:
    """In written rules, a class that no row has may be a second spelling of another."""
    present = {_key(label): label for label in target.classes}
    for label in () if model.record.learner else absent:
        if _key(label) in present:
            raise IfthenError(
                f"The rules predict both {present[_key(label)]!r} and {label!r}; use one spelling."
            )
        if nearest := nearest_name(as_text(label), list(map(as_text, target.classes))):
            remark(f"The rules predict {label!r}, which no row has; did you mean {nearest!r}?")


def _key(label: Label) -> str:
    return category_key(as_text(label))
