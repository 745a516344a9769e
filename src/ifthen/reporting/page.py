"""`ifthen.report`: the parts of the page, put together."""

import base64
import hashlib
import html
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, NamedTuple

import jinja2

from ifthen import atomic
from ifthen.data.overrides import Names, Overrides
from ifthen.data.sources import source_of
from ifthen.evaluation.tasks import columns_named
from ifthen.formats import model_words
from ifthen.formats.quality_words import (
    FIDELITY_VERDICTS,
    QualityWords,
    against_baseline,
    quality_words,
)
from ifthen.learners import settings
from ifthen.messages import IfthenError, count
from ifthen.plots.canvas import model_of
from ifthen.reporting import examples, glossary, outcomes, pictures, story
from ifthen.reporting.evidence import Evidence, evidence_of, quality_on
from ifthen.reporting.rule_list import rule_list
from ifthen.rules.model import Label
from ifthen.version import VERSION

_MOST_EXAMPLES = 20


@dataclass(frozen=True)
class Report:
    """One page, which needs no other file. A notebook displays it."""

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """The file appears whole or not at all."""
        with atomic.writing(path) as stream:
            stream.write(self.html.encode())

    def _repr_html_(self) -> str:
        look = 'sandbox="allow-scripts" style="width:100%;height:80vh;border:0"'
        return f'<iframe title="Report" {look} srcdoc="{html.escape(self.html)}"></iframe>'


class _Measurement(NamedTuple):
    heading: str
    rows: str
    words: QualityWords


def report(
    rules: Any,
    X: Any,
    y: Any = None,
    *,
    target: Names = (),
    positive: Label | None = None,
    examples: int = 0,
    title: str | None = None,
) -> Report:
    """Describe rules, and how they do on a table, for a reader who does not program.

    Args:
        rules: A rule set or a fitted estimator.
        X: The table.
        y: The true answers. Without them, those in X are used if it has the model's target.
        target: The column of X with the true answers, if under a new name.
        positive: The class that must not be missed, or that marks outliers.
        examples: How many rows to show for each rule, and of the errors. They may be personal.
        title: The page's heading.
    """
    model, source = model_of(rules), source_of(X)
    targets = columns_named(target, source)
    if targets and y is not None:
        raise IfthenError("Give the true answers as y or as target, and not as both.")
    seen = evidence_of(model, source, y, Overrides(), targets, positive)
    return page_of(seen, examples, title, learner=rules)


def page_of(
    seen: Evidence,
    n_examples: int,
    title: str | None,
    learner: Any = None,
    names: tuple[str, str] | None = None,
) -> Report:
    """`names` are those of the model's file and the table's."""
    settings.require("examples", n_examples, settings.whole(0, most=_MOST_EXAMPLES))
    model, has_errors = seen.model, seen.has_answers
    parts = {
        "purpose": list(story.purpose(model)),
        "decisions": list(model_words.decisions(model)),
        "notices": list(story.notices(seen)),
        "measurements": list(_measurements(seen)),
        "answers": list(outcomes.answers(seen)),
        "errors": list(outcomes.errors(seen)) if has_errors else [],
        "origin": list(story.origin(model)),
    }
    rules = rule_list(seen, n_examples)
    mistakes = examples.of_errors(seen, n_examples) if has_errors and n_examples else None
    return _rendered(
        **parts,
        title=_visible(str(title)) if title else story.title(model),
        names=names and list(map(_visible, names)),
        rows=count(seen.table.n_rows, "row"),
        size=model_words.size(model),
        has_blocks=len(model.blocks) > 1,
        rules=rules,
        mistakes=mistakes,
        terms=glossary.terms_in(
            f"{parts} {[each.heading for each in rules.columns]} {rules.notes}"
        ),
        pictures={
            "rules": list(pictures.of_rules(seen)),
            "answers": list(pictures.of_answers(seen)),
            "quality": list(pictures.of_quality(seen)),
            "learning": list(pictures.of_learning(seen, learner)),
        },
    )


def _measurements(seen: Evidence) -> Iterator[_Measurement]:
    model = seen.model
    if quality := quality_on(seen):
        heading = "On the training rows" if story.are_training_rows(seen) else "On this table"
        yield _Measurement(heading, count(seen.table.n_rows, "row"), quality_words(model, quality))
    if quality := model.record.held_out:
        yield _Measurement("Held out", quality.method, quality_words(model, quality))
    if fidelity := model.record.fidelity:
        lines = against_baseline(model, "Agreement", fidelity.agreement, fidelity)
        words = QualityWords(lines, FIDELITY_VERDICTS[fidelity.against_baseline])
        yield _Measurement("Fidelity to the black box", count(fidelity.rows, "held-out row"), words)


def _rendered(**parts: Any) -> Report:
    folder = files("ifthen.reporting") / "templates"
    sheet, script = ((folder / name).read_text("utf-8") for name in ("page.css", "page.js"))
    # Only this very style sheet and script may run, and nothing may be fetched.
    policy = (
        f"default-src 'none'; img-src data:; style-src {_hash(sheet)}; "
        f"script-src {_hash(script)}; base-uri 'none'; form-action 'none'"
    )
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("ifthen.reporting"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    template = environment.get_template("page.html")
    return Report(
        template.render(parts, sheet=sheet, script=script, policy=policy, version=VERSION)
    )


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _visible(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
