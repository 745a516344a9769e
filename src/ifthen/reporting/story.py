"""What a model does, and what its figures rest on, in plain words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ifthen.checking.falls import judged_records
from ifthen.formats import model_words
from ifthen.formats.phrases import label, word
from ifthen.messages import count
from ifthen.reporting.evidence import Evidence
from ifthen.rules.model import Model
from ifthen.rules.statistics import have_same_rows

_MOST_NAMED = 8
_WAYS = {
    "first": "The rules are read from the top, and the first one that fits a row decides. "
    "If none fits, the last line, else, applies.",
    "vote": "Every rule that fits a row has a vote, and the votes are averaged, by their weights "
    "if they have any. If no rule speaks, the last line, else, applies.",
    "add": "It works like a scorecard. Every row starts from the base, and each rule that fits "
    "adds its points, so the order of the rules does not matter.",
}


class Notice(NamedTuple):
    heading: str
    text: str
    is_warning: bool = True


def title(model: Model) -> str:
    if model.task == "anomaly":
        return "Rules that flag unusual rows"
    if model.task == "action":
        return "Rules that choose an action"
    unnamed = {"class": "a class", "labels": "labels", "number": "a number"}[model.task]
    return f"Rules that predict {word(model.target) if model.target else unnamed}"


def purpose(model: Model) -> Iterator[str]:
    columns = [word(column.name) for column in model.tested_columns()]
    looks_at = f"look at {_listed(columns, 'and')}" if columns else "look at no column"
    yield (
        f"For each row of a table, this model {_answer(model)}. It is made of "
        f"{count(len(model.rules), 'if-then rule')}, and nothing else goes into its answers. "
        f"The rules {looks_at}."
    )
    if len(model.blocks) > 1:
        yield f"The rules come in {len(model.blocks):,} blocks, each of which is read by itself."
    yield from (_WAYS[way] for way in model_words.ways_of(model))
    if model.record.queries is not None:
        yield "These rules imitate another model, a black box, in order to explain it."


def _answer(model: Model) -> str:
    names, target = list(map(label, model.outputs)), word(model.target) if model.target else ""
    if model.task == "anomaly":
        return "gives a score for how unusual it is, and raises an alarm if the score is high"
    if model.task == "number":
        return f"estimates {target or 'a number'}"
    if model.task == "labels":
        return f"says which of the labels {_listed(names, 'and')} apply, if any"
    if model.task == "action":
        return f"chooses the action {_listed(names, 'or')}, by the payoff that it expects"
    return f"predicts whether {target or 'its class'} is {_listed(names, 'or')}"


def _listed(names: Sequence[str], joint: str) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1:,} others"]
    return f"{', '.join(names[:-1])} {joint} {names[-1]}" if len(names) > 1 else names[0]


def origin(model: Model) -> Iterator[str]:
    record = model.record
    if record.learner is None:
        yield (
            "These rules carry no record of how they were made. They may have been written or "
            "edited by hand, or read from text."
        )
    if model.training:
        yield f"Training rows: {model.training.covered:,.0f}. {model_words.target(model)}"
    yield model_words.inputs(model)
    yield from model_words.making(record)
    if importances := model_words.importances(record):
        yield importances


def are_training_rows(seen: Evidence) -> bool:
    return have_same_rows(seen.model, seen.measured)


def notices(seen: Evidence) -> Iterator[Notice]:
    if seen.has_answers or seen.model.task == "anomaly":
        yield _provenance(seen)
    elif seen.model.task != "action":
        yield Notice(
            "This table has no true answers.",
            "The page shows what the rules predict for it, and cannot show how often that is right."
            + " Its rows are those that the rules were learned from." * are_training_rows(seen),
        )
    if fallen := _fallen(seen):
        yield Notice(
            f"Precision has fallen since training: {', '.join(fallen)}.",
            "That is more than chance explains. Either these rows differ from the training rows, "
            "or the training figure flattered the rule.",
        )
    if seen.n_skipped:
        left_out = f"{count(seen.n_skipped, 'row')} without an answer"
        yield Notice(f"Left out: {left_out}.", "No figure on this page counts them.", False)


def _fallen(seen: Evidence) -> list[str]:
    records = judged_records(seen.model, seen.measured) if seen.has_answers else []
    names = (
        f"rule {r['rule']}" if r["rule"] else "the default" for r in records if r.get("fallen")
    )
    return list(dict.fromkeys(names))


def _provenance(seen: Evidence) -> Notice:
    model, n_rows = seen.model, seen.table.n_rows
    flattery = "Rules do better on the rows that they were made from than on new ones."
    if model.record.held_out:
        flattery += " The held-out figures are the fairer guide."
    if are_training_rows(seen):
        return Notice("These are the training rows.", flattery)
    if not model.training:
        doubt = "The model does not record which rows it was made from."
        return Notice("These may be the training rows.", f"{doubt} {flattery}")
    held_back = model.record.fidelity.rows if model.record.fidelity else 0
    sizes = {model.training.covered, model.training.covered + held_back}
    if sizes & {n_rows, n_rows + seen.n_skipped}:
        doubt = "There are just as many of them."
        return Notice("These may be the training rows.", f"{doubt} {flattery}")
    return Notice(
        "This is not the training table as a whole.",
        "The model keeps no rows, so it cannot tell whether some of these were among its training "
        "rows. If they were, the figures flatter it.",
        is_warning=False,
    )
