"""A model and its quality, gathered for `--json`."""

from typing import Any

from msgspec.structs import asdict

from ifthen.formats.figures import rule_records
from ifthen.formats.text import to_text
from ifthen.rules.model import Model
from ifthen.rules.quality import AlarmQuality, AnyQuality, LabelQuality, NumberQuality


def model_summary(model: Model) -> dict[str, Any]:
    record = asdict(model.record)
    held_out = record.pop("held_out")
    del record["tree"], record["fidelity"], record["queries"]
    return {
        "target": model.target,
        "task": model.task,
        "classes": None if model.gives_number else model.outputs,
        "columns": {column.name: column.kind for column in model.schema.columns},
        "n_rules": len(model.rules),
        "n_conditions": sum(rule.size for rule in model.rules),
        "rules": rule_records(model),
        "text": to_text(model),
        "held_out": quality_summary(model, held_out),
        **_imitation_summary(model),
        "record": record,
    }


def _imitation_summary(model: Model) -> dict[str, Any]:
    queries, fidelity = model.record.queries, model.record.fidelity
    if fidelity is None:
        return {} if queries is None else {"queries": queries, "fidelity": None}
    classes = [
        {"class": name, "rows": each.rows, "agreement": each.recall, "precision": each.precision}
        for name, each in zip(model.outputs, fidelity.classes, strict=True)
    ]
    return {"queries": queries, "fidelity": asdict(fidelity) | {"classes": classes}}


def quality_summary(model: Model, quality: AnyQuality | None) -> dict[str, Any] | None:
    if quality is None:
        return None
    if isinstance(quality, NumberQuality | AlarmQuality):
        return asdict(quality)
    if isinstance(quality, LabelQuality):
        by_label = zip(model.outputs, quality.labels, strict=True)
        return asdict(quality) | {"labels": [{"label": n, **asdict(each)} for n, each in by_label]}
    pairs = zip(model.outputs, quality.classes, strict=True)
    classes = [{"class": name, **asdict(each)} for name, each in pairs]
    summary = asdict(quality) | {"classes": classes}
    if rare := quality.rare:
        figures = {"share": rare.share, "average_precision": rare.average_precision}
        summary["rare"] = classes[rare.positive] | figures
    return summary
