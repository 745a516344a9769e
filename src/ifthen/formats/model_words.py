"""A model in sentences, which terminals, notebooks and pages share."""

from collections import Counter
from collections.abc import Iterator
from typing import get_args

from ifthen.formats import numerals, text
from ifthen.formats.learners import title_of
from ifthen.formats.phrases import label, word
from ifthen.formats.rule_rows import gives_points
from ifthen.messages import count
from ifthen.rules.model import Combine, Model, Record, Statistics
from ifthen.rules.schema import Kind

_MOST_CLASSES_NAMED = 6
_MOST_COLUMNS_NAMED = 5
_UNSTEERED = {"not_equal": True, "refine": False}
_PLURALS = {"category": "categories"}
# What the figures mean under each way of combining rules.
_FOOTNOTES = {
    "first": "Rows that an earlier rule takes are not counted again.",
    "vote": "A row counts under every rule that fits it, and under else if none does.",
    "add": "A row counts under every rule that fits it.",
}


def inputs(model: Model) -> str:
    kinds = Counter(column.kind for column in model.schema.columns)
    listed = ", ".join(
        count(n, kind, _PLURALS.get(kind)) for kind in get_args(Kind) if (n := kinds[kind])
    )
    return f"Inputs: {listed or 'none'}."


def target(model: Model) -> str:
    """What the training rows' answers were like, if that is known."""
    name, seen = word(model.target) if model.target else "the target", model.training
    if seen and model.task == "number":
        mean = numerals.amount(seen.sums[0] / seen.covered)
        return f"Predicting {name} as a number, whose mean is {mean}."
    if seen and model.task == "anomaly":
        return _normal_rows(model, seen)
    if not seen or not model.has_probabilities:
        return ""
    sizes = sorted(zip(seen.sums, model.outputs, strict=True), key=lambda s: -s[0])
    named = [f"{label(each)} ({numerals.rows(n)})" for n, each in sizes[:_MOST_CLASSES_NAMED]]
    named += [f"{len(sizes) - len(named)} more"] * (len(sizes) > len(named))
    if model.task == "labels":
        return (
            f"Labels: {', '.join(named)}. A row has {sum(seen.sums) / seen.covered:.2f} on average."
        )
    if model.record.queries is None:
        return f"Classes of {name}: {', '.join(named)}."
    return f"The black box's answers on the training rows: {', '.join(named)}."


def _normal_rows(model: Model, seen: Statistics) -> str:
    words = f"Rows taken as normal: {numerals.rows(seen.covered - seen.sums[0])}."
    if model.target and (mark := model.record.outlier_class) is not None:
        marked = f"{word(model.target)} = {label(mark)}"
        words += f" Known outliers, with {marked}, left out: {numerals.rows(seen.sums[0])}."
    return words


def ways_of(model: Model) -> list[Combine]:
    """How the blocks combine their rules."""
    ways = dict.fromkeys(block.combine for block in model.blocks if block.rules)
    return list(ways) or [model.blocks[0].combine]


def size(model: Model) -> str:
    conditions = count(sum(rule.size for rule in model.rules), "condition")
    meaning = "; ".join(text.MEANINGS[way].partition(";")[0] for way in ways_of(model))
    blocks = f" in {len(model.blocks):,} blocks" * (len(model.blocks) > 1)
    return f"{count(len(model.rules), 'rule')} with {conditions}{blocks}: {meaning}"


def footnote(model: Model, with_rightness: bool = True) -> str:
    """How to read the figures beside the rules."""
    ways = ways_of(model)
    if len(ways) > 1 or not model.training or not model.rules:
        return ""
    return _FOOTNOTES[ways[0]] + _meaning_of_figures(model) * with_rightness


def _meaning_of_figures(model: Model) -> str:
    if gives_points(model) and model.chooses_sets:
        return " Rate is how often its rows have each label of the set it names first."
    if gives_points(model):
        first = "class" if model.task == "class" else "label"
        return f" Rate is the share of its rows that have the {first} it names first."
    if model.task == "anomaly" and model.training and model.training.sums[0]:
        return " Precision is the share of its rows that are known outliers."
    if model.task == "labels":
        return " Precision is how often its rows have the labels it gives, or lack those it denies."
    return ""


def decisions(model: Model) -> Iterator[str]:
    """How the rules' outputs become an answer."""
    if link := text.link_in_words(model):
        yield link
    for output, cutoff in zip(model.outputs, model.cutoffs, strict=False):
        if cutoff is not None:
            yield f"The cut-off for {label(output)} is {text.cutoff_in_words(model, cutoff)}."


def importances(record: Record) -> str:
    shares = record.importances
    ranked = sorted((name for name in shares if shares[name]), key=lambda name: -shares[name])
    named = [f"{word(n)} ({numerals.share(shares[n])})" for n in ranked[:_MOST_COLUMNS_NAMED]]
    return f"Most important columns: {', '.join(named)}." if named else ""


def making(record: Record) -> Iterator[str]:
    if record.learner is not None:
        yield from _learning(record, title_of(record.learner) or word(record.learner))
    if record.changes:
        yield f"Changes: {'; '.join(record.changes)}."


def _learning(record: Record, learner: str) -> Iterator[str]:
    given = dict(record.settings)
    if isinstance(given.get("estimator"), dict):
        inner = dict(given.pop("estimator"))
        learner, given = f"{learner} around {title_of(inner.pop('learner', ''))}", given | inner
    start = given.pop("start", None)
    told = {k: v for k, v in given.items() if v not in (None, "auto", _UNSTEERED.get(k))}
    settings = (f"{word(name)}={value!r}" for name, value in told.items())
    yield f"Learned by {', '.join([learner, *settings])}, with seed {record.seed}."
    if start:
        yield "It started from given rules, whose text is in the model's record."
    data = f", from data with hash {record.data_hash}" if record.data_hash else ""
    yield f"Made with ifthen {record.version}{data}."
    if record.set_aside:
        columns = (f"{word(name)} ({reason})" for name, reason in record.set_aside.items())
        yield f"Set aside: {', '.join(columns)}."
