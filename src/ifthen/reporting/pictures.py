"""The plots that fit a model, as images inside the page. None shows a single row."""

import base64
import io
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ifthen import plots
from ifthen.plots import chances, spreads, trees
from ifthen.plots.boxes import usual_columns
from ifthen.plots.rules import draw_rules
from ifthen.reporting.evidence import Evidence
from ifthen.reporting.rule_list import rightness_on
from ifthen.rules import scoring
from ifthen.ruleset import RuleSet

# Small, so that the lettering can be read on a phone.
_INCHES = (4.9, 3.6)
# Of fewer, a plot would come close to showing single rows.
_LEAST_ROWS = 20
# The browser sets the text, in any script. With a fixed salt, the same input gives the same page.
_STYLE: list[Any] = ["default", {"svg.fonttype": "none", "svg.hashsalt": "ifthen"}]


class Picture(NamedTuple):
    title: str
    caption: str
    source: str
    # In pixels.
    width: int
    # Whether it needs a row to itself.
    is_wide: bool


def of_rules(seen: Evidence) -> Iterator[Picture]:
    model, rules = seen.model, RuleSet(seen.model)
    rightness = rightness_on(seen)
    if len(model.rules) > 1 and (rightness or model.task == "anomaly"):
        yield _picture(
            "Each rule's reach",
            "A dot is a rule, with its number. Those further right act on more rows.",
            partial(draw_rules, seen.measured, rightness),
        )
    if usual_columns(model):
        table = seen.table if seen.table.n_rows >= _LEAST_ROWS else None
        yield _picture(
            "Where the rules apply",
            "A numbered box holds the rows that meet that rule's tests on these two columns.",
            partial(plots.boxes, rules, table, points=False),
        )
    if model.record.tree and model.rules:
        yield _picture(
            "The rules as a tree",
            "From the top, follow the branch that fits the row. Each leaf is a numbered rule.",
            partial(plots.tree, rules),
            trees.inches_for(model),
        )


def of_answers(seen: Evidence) -> Iterator[Picture]:
    if seen.model.task == "number":
        yield _picture(
            "The predictions",
            "How many rows get a prediction of each size.",
            partial(spreads.draw_histogram, seen.decided, "Prediction"),
        )
    if seen.model.task == "number" and seen.has_answers and seen.table.n_rows >= _LEAST_ROWS:
        yield _picture(
            "The errors",
            "Left of 0 a prediction is too low, and right of it too high.",
            partial(spreads.draw_histogram, seen.decided - seen.truth.ravel(), "Error"),
        )
    if seen.model.task == "anomaly":
        totals, cutoff = scoring.totals(seen.model, seen.scores), seen.model.cutoffs[0] or 0
        yield _picture(
            "The anomaly scores",
            "Rows from the dashed line up raise the alarm.",
            partial(spreads.draw_scores, totals, seen.truth.ravel() == 1, cutoff),
        )


def of_quality(seen: Evidence) -> Iterator[Picture]:
    model = seen.model
    if not seen.has_answers or seen.table.n_rows < _LEAST_ROWS:
        return
    if model.task == "number":
        yield _picture(
            "Predictions against the truth",
            "Rows with similar predictions form a group. Good ones lie on the dotted line.",
            partial(spreads.draw_fit, seen.decided, seen.truth.ravel(), model.target or "number"),
        )
        return
    ranked = chances.rankings(model, seen.scores, seen.truth, seen.positive)
    if ranked:
        yield _picture(
            "Finding more, or being surer",
            "A more generous cut-off finds more cases, and is right less often. Top right is best.",
            partial(chances.draw_precision_recall, ranked),
        )
    # Under pairwise ranking, the figures rank the labels and are no probabilities.
    if ranked and model.has_probabilities and model.link != "calibrated":
        yield _picture(
            "Can the probabilities be trusted?",
            "On the dotted line, a 70% chance comes true 7 times in 10. Bars are 95% intervals.",
            partial(chances.draw_calibration, ranked),
        )


def of_learning(seen: Evidence, learner: Any) -> Iterator[Picture]:
    """Only a fitted classifier system has a history and a population; its rules do not."""
    if any((shares := seen.model.record.importances).values()):
        yield _picture(
            "The columns that matter",
            "Each column's share in the model, as its learner measured it.",
            partial(spreads.draw_bars, shares, "Importance"),
            (_INCHES[0], min(0.9 + 0.3 * len(shares), _INCHES[1])),
        )
    if hasattr(type(learner), "history_") and len(learner.history_) > 1:
        yield _picture(
            "The learning curve",
            "How well the system did as it went on learning.",
            partial(plots.learning_curve, learner),
        )
    if hasattr(type(learner), "cooccurrence_") and len(learner.cooccurrence_):
        yield _picture(
            "Columns that work together",
            "The darker a square, the more of the system's rules test both columns.",
            partial(plots.feature_heat_map, learner, max_columns=12),
        )


def _picture(
    title: str, caption: str, draw: Callable[..., Axes], inches: tuple[float, float] = _INCHES
) -> Picture:
    image = io.BytesIO()
    with style.context(_STYLE), warnings.catch_warnings():
        # The browser has the letters that Matplotlib's font lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        figure = Figure(inches, layout="constrained")
        draw(ax=figure.add_subplot())
        figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    # As an image, an SVG can neither run a script nor fetch anything.
    source = f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
    return Picture(title, caption, source, round(inches[0] * 110), inches[0] != _INCHES[0])
