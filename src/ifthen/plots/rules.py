"""Each rule's figures."""

from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from ifthen.formats.figures import numbered_rules
from ifthen.formats.rule_rows import Figures, reach_of, rightness_of
from ifthen.messages import IfthenError
from ifthen.plots import canvas
from ifthen.rules.model import Model
from ifthen.rules.scoring import favoured, scored_class
from ifthen.ruleset import RuleSet

_MOST_NAMED = 30


def coverage_and_precision(
    rules: Any, X: Any = None, y: Any = None, *, ax: Axes | None = None
) -> Axes:
    """A numbered point for each rule, measured on these rows or else on the training rows.

    In place of precision, rules for a number show their rows' mean, and detectors their points
    unless outliers are known.
    """
    model = canvas.model_of(rules)
    if X is not None:
        model = RuleSet(model).measured_on(X, y).model
    if not model.training:
        raise IfthenError("These rules have no figures of their own; give X and y.")
    return draw_rules(model, rightness_of(model), ax)


def draw_rules(model: Model, heights: Figures | None, ax: Axes | None) -> Axes:
    """Rules that cover no row, or have no height, are left out."""
    ax, numbered = canvas.axis_for(ax), list(numbered_rules(model))
    heights = heights or Figures("Points", [rule.outcome[0] for _, _, rule in numbered])
    places = zip(numbered, reach_of(model)[1].values, heights.values, strict=True)
    points = [
        (number, favoured(model, block, rule) if model.task == "class" else 0, x, y)
        for (number, block, rule), x, y in places
        if number and x and y is not None
    ]
    points.sort(key=lambda point: -point[2])
    colours = canvas.colours_of(output for _, output, _, _ in points)
    numbers, outputs, xs, ys = ([point[at] for point in points] for at in range(4))
    size = 40 if len(points) <= 100 else 14
    shades = [colours[int(output)] for output in outputs]
    ax.scatter(xs, ys, size, shades, alpha=0.85, ec="white", lw=0.5, clip_on=False, zorder=3)
    if model.task == "class":
        _name_classes(ax, model, colours)
    _coverage_axis(ax, min(xs, default=1), max(xs, default=1))
    _height_axis(ax, model, heights.heading)
    canvas.name_points(ax, list(zip(map(str, numbers), xs, ys, strict=True))[:_MOST_NAMED])
    return ax


def _name_classes(ax: Axes, model: Model, colours: dict[int, str]) -> None:
    names = {shade: canvas.plain(model.outputs[at], 20) for at, shade in colours.items()}
    if canvas.GREY in names:
        names[canvas.GREY] = "other classes"
    verb = "About" if model.link == "softmax" and len(model.outputs) > 2 else "For"
    canvas.legend(ax, [(f"{verb} {name}", canvas.dot(c)) for c, name in names.items()])


def _coverage_axis(ax: Axes, least: float, most: float) -> None:
    ax.set_xscale("log")
    steps = (1, 2, 5) if most / least < 50 else (1, 3) if most / least < 500 else (1,)
    ax.set_xticks([step / 10**power for power in range(9) for step in steps])
    ax.xaxis.set_minor_locator(NullLocator())
    ax.set_xlim(least / 2, min(most * 2, 1.15))
    canvas.in_percent(ax.xaxis)


def _height_axis(ax: Axes, model: Model, heading: str) -> None:
    is_share, scored = heading not in ("Mean", "Points"), scored_class(model)
    spell: Callable[..., None] = canvas.in_percent if is_share else canvas.in_numbers
    spell(ax.yaxis)
    if is_share:
        ax.set_ylim(0, 1.09)
    if scored is not None:
        heading = f"Share of its rows that are {canvas.plain(model.outputs[scored], 16)}"
    elif model.task == "number":
        heading = f"Mean {canvas.plain(model.outputs[0], 20)} of its rows"
    canvas.label_axes(ax, "Coverage: share of all rows", heading)
