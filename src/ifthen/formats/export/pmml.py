"""Formulas as PMML 4.4.

A list of classes is a `RuleSetModel` of the same rules. PMML's own ways of weighing rules differ
from ours, so every other model computes its totals in derived fields, and a model picks from those.
"""

import re
from collections.abc import Iterable
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element, indent, tostring

import numpy as np

from ifthen.data.raw import as_text
from ifthen.formats.export.formulas import Formulas
from ifthen.formats.export.pmml_fields import Fields, element, value_type
from ifthen.formats.export.terms import combined, uses_of
from ifthen.messages import IfthenError
from ifthen.rules import scoring
from ifthen.rules.combining import outcome_matrix
from ifthen.rules.model import Label, Model
from ifthen.version import VERSION

_NAMESPACE = "http://www.dmg.org/PMML-4_4"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_pmml(model: Model) -> str:
    _require_expressible(model)
    formulas, fields = Formulas(model), Fields(model)
    columns = formulas.columns(model.has_probabilities or model.task == "anomaly", True)
    results = {name: formulas.named("result", term) for name, term in columns.items()}
    count = (
        formulas.named("count", combined("+", formulas.flags)) if model.task == "labels" else None
    )
    needed = [*results.values(), *([] if count is None else [count])]
    for name in uses_of(needed, formulas.steps):
        fields.derive(name, formulas.steps[name])
    classes = (-1, 1) if model.task == "anomaly" else model.outputs if model.picks_one else ()
    target = fields.unused("label count" if model.task == "labels" else model.target or "target")
    amount = fields.field_for(results["prediction"] if count is None else count)
    body = _rule_set(model, fields, amount, classes) if classes else _regression(amount)
    outputs = [fields.output(name, term) for name, term in results.items()]
    root = element(
        "PMML",
        element("Header", element("Application", name="ifthen", version=VERSION)),
        element("DataDictionary", *fields.inputs, _target_field(target, classes)),
        element(
            "RuleSetModel" if classes else "RegressionModel",
            element(
                "MiningSchema",
                *fields.mining,
                element("MiningField", name=target, usageType="target"),
            ),
            element("Output", *outputs),
            element("LocalTransformations", *fields.derived),
            body,
            functionName="classification" if classes else "regression",
        ),
        xmlns=_NAMESPACE,
        version="4.4",
    )
    indent(root)
    text = tostring(root, "unicode")
    if found := _NOT_XML.search(text):
        raise IfthenError(
            f"PMML is XML, which cannot hold the character {found[0]!a} of a name or value."
        )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _require_expressible(model: Model) -> None:
    if model.picks_one and len(set(map(type, model.outputs))) > 1:
        raise IfthenError("A PMML field has one type, but these classes are of several.")
    if any(not column.name for column in model.tested_columns()):
        raise IfthenError("PMML cannot name a column whose name is empty.")


def _target_field(name: str, classes: tuple[Label, ...]) -> Element:
    if not classes:
        return element("DataField", name=name, optype="continuous", dataType="double")
    values = (element("Value", value=as_text(each)) for each in classes)
    return element(
        "DataField", *values, name=name, optype="categorical", dataType=value_type(classes[0])
    )


def _regression(field: str) -> Element:
    predictor = element("NumericPredictor", name=field, coefficient="1")
    return element("RegressionTable", predictor, intercept="0")


def _rule_set(model: Model, fields: Fields, chosen: str, classes: tuple[Label, ...]) -> Element:
    rules: Iterable[tuple[Element, Any, Any]]
    if model.is_list:
        (block,) = model.blocks
        scores = scoring.Scores(outcome_matrix(block.with_default))
        tests = [*(fields.predicate(rule.conditions) for rule in block.rules), element("True")]
        chances: Any = np.ones(scores.outputs.shape)
        if model.has_probabilities:
            chances = scoring.probabilities(model, scores)
        decided = scoring.decide(model, scores).tolist()
        rules = [
            (test, classes[at], own[at])
            for test, at, own in zip(tests, decided, chances.tolist(), strict=True)
        ]
    else:
        equal = partial(element, "SimplePredicate", field=chosen, operator="equal")
        rules = [(equal(value=as_text(each)), each, 1) for each in classes]
    *firing, (_, default, confidence) = rules
    return element(
        "RuleSet",
        element("RuleSelectionMethod", criterion="firstHit"),
        *(
            element("SimpleRule", test, id=str(number), score=as_text(score), confidence=str(own))
            for number, (test, score, own) in enumerate(firing, 1)
        ),
        defaultScore=as_text(default),
        defaultConfidence=str(confidence),
    )
