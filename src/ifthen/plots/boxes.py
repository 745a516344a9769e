"""Rules as boxes over two columns."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch, Rectangle

from ifthen.data.tables import conform_table
from ifthen.data.truth import rows_with_truth
from ifthen.formats.figures import numbered_rules
from ifthen.messages import IfthenError, find_name
from ifthen.plots import canvas
from ifthen.plots.scales import Categories, Ordered, Scale, Stretch
from ifthen.rules.conditions import AtLeast, Test
from ifthen.rules.model import Block, Model, Rule
from ifthen.rules.scoring import favoured
from ifthen.rules.table import Table

_MOST_RULES = 8
_MOST_POINTS = 1500
_INSET = 0.004


class _Box(NamedTuple):
    number: int
    # What the rule does, in words, and the position of its colour.
    effect: tuple[str, int]
    tests: list[Test | None]
    # Whether the rule also has conditions that cannot be seen here.
    is_partial: bool


def boxes(
    rules: Any,
    X: Any = None,
    y: Any = None,
    *,
    columns: Sequence[str] | None = None,
    points: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Up to eight rules as numbered boxes. A dashed one also tests other columns.

    Args:
        X, y: Rows that set the range of the axes. A sample is drawn, coloured by class.
        columns: The two for the axes; by default those that the rules test most together.
        points: Whether to draw the rows.
    """
    model = canvas.model_of(rules)
    names = _named(model, columns) if columns is not None else usual_columns(model)
    if not names:
        raise IfthenError("These rules test fewer than two columns; name two with columns=[...].")
    shown = [model.schema.by_name()[name] for name in names]
    table = None if X is None else conform_table(X, model.schema, shown)
    ax, every = canvas.axis_for(ax), _boxes(model, names)
    drawn, scales = every[:_MOST_RULES], []
    for at, (column, axis) in enumerate(zip(shown, (ax.xaxis, ax.yaxis), strict=True)):
        tests = [test for box in drawn if (test := box.tests[at])]
        values = table.values[column.name] if table else None
        scale = Ordered(column, tests, values) if column.is_ordered else Categories(column, tests)
        scale.mark(axis)
        scales.append(scale)
    outputs = range(len(model.outputs)) if len(model.outputs) <= len(canvas.COLOURS) else ()
    colours = canvas.colours_of([*outputs, *(box.effect[1] for box in drawn)])
    entries = _draw_boxes(ax, drawn, scales, colours)
    if table and points:
        entries |= _draw_rows(ax, model, table, y, dict(zip(names, scales, strict=True)), colours)
    canvas.legend(ax, entries)
    ax.set(xlim=scales[0].limits, ylim=scales[1].limits)
    more = f"\n{len(drawn)} of the {len(every):,} rules on these columns" * (every != drawn)
    return canvas.label_axes(ax, canvas.plain(names[0], 40) + more, canvas.plain(names[1]), False)


def usual_columns(model: Model) -> list[str]:
    """The two that most rules test together, then apart; numbers first. Or none."""
    tested = [sorted(_plain_tests(rule)) for rule in model.rules]
    alone = Counter(name for names in tested for name in names)
    together = Counter(pair for names in tested for pair in combinations(names, 2))
    columns, common = model.schema.by_name(), sorted(name for name, _ in alone.most_common(20))
    pair = max(
        combinations(common, 2),
        key=lambda pair: 2 * together[pair] + alone[pair[0]] + alone[pair[1]],
        default=(),
    )
    return sorted(pair, key=lambda name: not columns[name].is_ordered)


def _named(model: Model, columns: Sequence[str]) -> list[str]:
    known = list(model.schema.by_name())
    names = [] if isinstance(columns, str) else [find_name(str(name), known) for name in columns]
    if len(names) != 2 or names[0] == names[1]:
        raise IfthenError(f"columns must name two different columns, not {columns!r}.")
    return names


def _plain_tests(rule: Rule) -> dict[str, Test]:
    return {test.column: test for test in rule.conditions if not isinstance(test, AtLeast)}


def _boxes(model: Model, names: list[str]) -> list[_Box]:
    """Those that can be seen best come first."""
    found = []
    for number, block, rule in numbered_rules(model):
        tests = list(map(_plain_tests(rule).get, names))
        if n_shown := sum(test is not None for test in tests):
            effect = _effect(model, block, rule)
            found.append(_Box(number, effect, tests, n_shown < len(rule.conditions)))
    return sorted(found, key=lambda box: (box.tests.count(None), box.is_partial))


def _effect(model: Model, block: Block, rule: Rule) -> tuple[str, int]:
    if model.gives_number:
        level = 0 if block.combine == "add" else block.default.outcome[0] or 0
        return ("Higher", 1) if (rule.outcome[0] or 0) > level else ("Lower", 0)
    at = favoured(model, block, rule)
    if block.sets:
        return "A rule", 0
    is_against = (rule.outcome[at] or 0) < 0 and block.combine == "add"
    is_against |= (
        model.task == "labels" and block.combine != "add" and (rule.outcome[at] or 0) < 0.5
    )
    return f"{'Against' if is_against else 'For'} {canvas.plain(model.outputs[at], 20)}", at


def _draw_boxes(
    ax: Axes, drawn: list[_Box], scales: list[Scale], colours: dict[int, str]
) -> dict[str, Artist]:
    entries: dict[str, Artist] = {}
    corners = Counter[tuple[int, int]]()
    for place, (number, (effect, at), tests, is_partial) in enumerate(drawn, 1):
        style: dict[str, Any] = {"ec": colours[at], "fc": to_rgba(colours[at], 0.1), "lw": 1.4}
        style["fill"] = not effect.startswith("Against")
        sides = (_sides(scale, test, place) for scale, test in zip(scales, tests, strict=True))
        for (left, right), (bottom, top) in product(*sides):
            entries[effect] = Patch(**style)
            dashes = "--" if is_partial else "-"
            ax.add_patch(Rectangle((left, bottom), right - left, top - bottom, ls=dashes, **style))
            # A number takes the box's emptiest corner, and stands beside any that are there.
            cells = {
                (x, y): (_cell_of(scales[0], x), _cell_of(scales[1], y))
                for y, x in product((top, bottom), (left, right))
            }
            x, y = min(cells, key=lambda corner: corners[cells[corner]])
            inward = (1 if x == left else -1) * (10 + 17 * corners[cells[x, y]])
            _tag(ax, number, (x, y), (inward, -10 if y == top else 10), colours[at])
            corners[cells[x, y]] += 1
    entries = dict(sorted(entries.items()))
    if any(box.is_partial for box in drawn):
        entries["Tests more columns"] = Patch(ec=canvas.GREY, fill=False, ls="--")
    return entries


def _sides(scale: Scale, test: Test | None, place: int) -> list[Stretch]:
    """Open sides end a little apart, so that each box can be followed round."""
    low, high = scale.limits
    inset = (high - low) * place * _INSET
    return [(a + inset * (a == low), b - inset * (b == high)) for a, b in scale.stretches(test)]


def _cell_of(scale: Scale, value: float) -> int:
    return round(float(np.interp(value, scale.limits, (0, 12))))


def _tag(
    ax: Axes, number: int, corner: tuple[float, float], offset: tuple[int, int], colour: str
) -> None:
    frame = {"boxstyle": "round,pad=0.2", "fc": colour, "ec": "none"}
    style: dict[str, Any] = {"color": "white", "fontsize": 8, "ha": "center", "va": "center"}
    ax.annotate(str(number), corner, offset, textcoords="offset points", bbox=frame, **style)


def _draw_rows(
    ax: Axes,
    model: Model,
    table: Table,
    y: Any,
    scales: dict[str, Scale],
    colours: dict[int, str],
) -> dict[str, Artist]:
    classes = np.full(table.n_rows, -1)
    if y is not None and model.picks_one:
        table, classes, _ = rows_with_truth(model, table, y)
    random = np.random.default_rng(0)
    rows = random.permutation(table.n_rows)[:_MOST_POINTS]
    xs, ys = (scale.places(table.values[name][rows], random) for name, scale in scales.items())
    shades = [colours.get(at, canvas.GREY) for at in classes[rows].tolist()]
    ax.scatter(xs, ys, 7, shades, alpha=0.55, lw=0)
    seen = (at for at in colours if at in classes)
    return {canvas.plain(model.outputs[at]): canvas.dot(colours[at], 3) for at in seen}
