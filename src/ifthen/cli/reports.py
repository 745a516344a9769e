"""A model and its quality, laid out for a terminal."""

from collections import Counter
from typing import Any, get_args

import typer

from ifthen.cli import terminal
from ifthen.cli.layout import print_table, room_for
from ifthen.cli.learners import LEARNERS
from ifthen.formats import text
from ifthen.formats.figures import numbered_rules, rule_records
from ifthen.formats.phrases import Phrases, label, percent, word
from ifthen.messages import count
from ifthen.rules.model import Model, Record
from ifthen.rules.quality import Quality
from ifthen.rules.schema import Kind

_MOST_CLASSES_NAMED = 6
_PLURALS = {"category": "categories"}
_VERDICTS = {
    "better": "The rules beat the baseline.",
    "worse": "The rules are less accurate than the baseline.",
    "unclear": "In accuracy, the rules cannot be told apart from the baseline.",
}


def print_model(model: Model) -> None:
    _print_inputs(model)
    print_rules(model, "training figures")
    if quality := model.record.held_out:
        print_quality(model, quality, f"Held out: {quality.method}")


def print_paragraph(words: str, bold: bool = False) -> None:
    typer.secho(terminal.wrapped(words), bold=bold or None)


def _print_inputs(model: Model) -> None:
    kinds = Counter(column.kind for column in model.schema.columns)
    inputs = ", ".join(
        count(n, kind, _PLURALS.get(kind)) for kind in get_args(Kind) if (n := kinds[kind])
    )
    print_paragraph(f"Inputs: {inputs or 'none'}.")
    if model.task == "class" and model.training:
        sizes = sorted(zip(model.training.sums, model.outputs, strict=True), key=lambda s: -s[0])
        named = [f"{label(name)} ({_rows(size)})" for size, name in sizes[:_MOST_CLASSES_NAMED]]
        named += [f"{len(sizes) - len(named)} more"] * (len(sizes) > len(named))
        target = word(model.target) if model.target else "the target"
        print_paragraph(f"Classes of {target}: {', '.join(named)}.")


def print_rules(model: Model, figures_from: str) -> None:
    size = count(sum(rule.size for rule in model.rules), "condition")
    meanings = "; ".join(dict.fromkeys(text.MEANINGS[block.combine] for block in model.blocks))
    meaning = meanings.partition(";")[0] if model.is_list else meanings
    print()
    print_paragraph(f"{count(len(model.rules), 'rule')} with {size}: {meaning}", bold=True)
    _print_rule_table(model, figures_from if model.training else "")
    if model.training and model.is_list and model.rules:
        typer.secho("Rows that an earlier rule takes are not counted again.", dim=True)
    for output, cutoff in zip(model.outputs, model.cutoffs, strict=False):
        if cutoff is not None:
            amount = f"a probability of {percent(cutoff)}" if model.link == "none" else cutoff
            print_paragraph(f"The cut-off for {label(output)} is {amount}.")


def _print_rule_table(model: Model, caption: str) -> None:
    records, last = rule_records(model), "mean" if model.task == "number" else "precision"
    header = ["#", "Rule", *(["Rows", "Coverage", last.title()] if caption else [])]
    rows = [[str(r["rule"] or ""), "", *(_figures(r, last) if caption else [])] for r in records]
    for row, rule in zip(rows, _rule_texts(model, room_for(header, rows, 1)), strict=True):
        row[1] = rule
    print_table(header, rows, 1, caption)


def _rule_texts(model: Model, room: int) -> list[str]:
    phrases, texts = Phrases(model), []
    for record, (_, block, rule) in zip(rule_records(model), numbered_rules(model), strict=True):
        # A list's probabilities are its precisions, smoothed; one of the two is enough here.
        is_brief = model.is_list and model.task == "class" and "covered" in record
        texts.append(text.rule_text(phrases, block, rule, label(record["then"]) * is_brief, room))
    return texts


def _figures(record: dict[str, Any], last: str) -> list[str]:
    if "covered" not in record:
        return ["-"] * 3
    mean = "-" if record[last] is None else f"{record[last]:.4g}"
    quality = mean if last == "mean" else _share(record[last])
    return [_rows(record["covered"]), _share(record["coverage"]), quality]


def print_quality(model: Model, quality: Quality, heading: str) -> None:
    print()
    print_paragraph(heading, bold=True)
    low, high = map(_share, quality.interval)
    sizes = [each.rows for each in quality.classes]
    commonest = label(model.outputs[sizes.index(max(sizes))])
    print(f"Accuracy  {_share(quality.accuracy):>6}  95% interval {low} to {high}")
    print_paragraph(f"Baseline  {_share(quality.baseline):>6}  always {commonest}")
    print_paragraph(_VERDICTS[quality.against_baseline])
    print()
    rows = [
        [label(name), _rows(each.rows), _share(each.recall), _share(each.precision)]
        for name, each in zip(model.outputs, quality.classes, strict=True)
    ]
    print_table(["Class", "Rows", "Recall", "Precision"], rows, 0)
    if rare := quality.rare:
        own = quality.classes[rare.positive]
        print()
        print_paragraph(
            f"For {label(model.outputs[rare.positive])}: precision {_share(own.precision)}, recall "
            f"{_share(own.recall)}, average precision {_share(rare.average_precision)}. "
            f"Guessing has a precision of {_share(rare.share)}."
        )


def print_record(record: Record) -> None:
    if record.learner is None:
        return
    learner = dict(LEARNERS.values()).get(record.learner) or word(record.learner)
    settings = (f"{word(k)}={v!r}" for k, v in record.settings.items() if v not in (None, "auto"))
    print()
    print_paragraph("How it was made", bold=True)
    print_paragraph(f"Learned by {', '.join([learner, *settings])}, with seed {record.seed}.")
    print_paragraph(f"Made with ifthen {record.version}, from data with hash {record.data_hash}.")
    if record.set_aside:
        columns = (f"{word(name)} ({reason})" for name, reason in record.set_aside.items())
        print_paragraph(f"Set aside: {', '.join(columns)}.")


def _rows(weight: float) -> str:
    return f"{weight:,.1f}".removesuffix(".0")


def _share(share: float | None) -> str:
    """Never rounded to all or to none, since those are claims of their own."""
    if share is None:
        return "-"
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.1%}"
