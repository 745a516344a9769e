"""A tree as an outline of boxes, which stays readable at any depth."""

import textwrap
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from ifthen.formats.phrases import Phrases
from ifthen.messages import IfthenError, count
from ifthen.plots import canvas
from ifthen.rules.conditions import AtLeast, Condition, merge
from ifthen.rules.model import Model
from ifthen.rules.scoring import favoured
from ifthen.rules.tree import conjuncts

_POINTS = 9
# In ems: a line's height, the gap between boxes, a level's indent and a letter's usual width.
_LINE, _GAP, _INDENT, _LETTER = 1.25, 1.25, 2.4, 0.58
_WIDTH = 44


class _Entry(NamedTuple):
    depth: int
    lines: list[str]
    outcome: str = ""
    # Of a leaf: the position of its class.
    output: int | None = None


def tree(rules: Any, *, max_nodes: int = 40, ax: Axes | None = None) -> Axes:
    """The tree whose leaves the rules are. Levels that `max_nodes` has no room for are folded."""
    model = canvas.model_of(rules)
    if not isinstance(max_nodes, int) or max_nodes < 3:
        raise IfthenError(f"max_nodes must be a whole number from 3 up, not {max_nodes!r}.")
    entries = _entries(model, max_nodes)
    width, height = _ems(entries)
    ax = canvas.axis_for(ax, inches_for(model, max_nodes))
    # An axis that is given may be smaller than the tree.
    room = np.array([ax.bbox.width, ax.bbox.height]) * 72 / ax.figure.dpi
    points = min(_POINTS, 1.25 * room[0] / width, 1.25 * room[1] / height)
    colours = canvas.colours_of(entry.output for entry in entries if entry.output is not None)
    parents: list[float] = []
    for entry, top in zip(entries, accumulate(map(_height, entries), initial=0.0), strict=False):
        left, middle = entry.depth * _INDENT + 0.5, top + _height(entry) / 2
        parents[entry.depth :] = [middle]
        if entry.depth:
            stem = left - _INDENT + 0.7
            ax.plot([stem, stem, left], [parents[-2], middle, middle], color="#999999", lw=1)
        colour = None if entry.output is None else colours[entry.output]
        _draw_node(ax, entry, (left, middle), points, colour)
    ax.set(xlim=(0, width), ylim=(height, 0))
    ax.set_axis_off()
    return ax


def inches_for(model: Model, max_nodes: int = 40) -> tuple[float, float]:
    width, height = _ems(_entries(model, max_nodes))
    return width * _POINTS / 72 + 0.2, height * _POINTS / 72 + 0.2


def _draw_node(
    ax: Axes, entry: _Entry, place: tuple[float, float], points: float, colour: str | None
) -> None:
    style: dict[str, Any] = {"fontsize": points, "va": "center"}
    frame = {"boxstyle": "round,pad=0.35", "fc": "#F6F6F6", "ec": "#999999", "lw": 0.8}
    text = "\n".join(canvas.plain(line, 2 * _WIDTH) for line in entry.lines)
    box = ax.text(*place, text, bbox=frame, **style)
    if not entry.outcome:
        return
    if colour:
        style["bbox"] = frame | {"fc": to_rgba(colour, 0.18), "ec": colour}
    outcome, beside = canvas.plain(entry.outcome, _WIDTH), (1.3 * points, 0)
    ax.annotate(outcome, (1, 0.5), beside, xycoords=box, textcoords="offset points", **style)


def _entries(model: Model, most: int) -> list[_Entry]:
    whole = _every_entry(model)
    depths = sorted(entry.depth for entry in whole)
    deepest = max(depths[most] - 1, 1) if len(whole) > most else depths[-1]
    entries, n_folded = [], 0
    for entry in reversed(whole):
        if entry.depth > deepest:
            n_folded += entry.output is not None
        else:
            folded = f"… {count(n_folded, 'leaf', 'leaves')}"
            entries.append(entry._replace(outcome=folded) if n_folded else entry)
            n_folded = 0
    entries.reverse()
    if len(entries) > most:
        entries[most - 1 :] = [_Entry(1, [f"… {len(entries) - most + 1:,} more branches"])]
    return entries


def _every_entry(model: Model) -> list[_Entry]:
    whole = model.record.tree
    if whole is None:
        raise IfthenError("These rules did not come from a tree.")
    phrases, block = Phrases(model), model.blocks[0]
    leaves = (
        (
            f"{f'{number}. ' * bool(rule.conditions)}{phrases.outcome(block, rule)}",
            favoured(model, block, rule),
        )
        for number, rule in enumerate(block.with_default, 1)
    )
    return [
        _Entry(
            node.depth,
            _lines(phrases, node.condition) if node.depth else ["all rows"],
            *(next(leaves) if is_leaf else ()),
        )
        for node, is_leaf in zip(whole.nodes, whole.are_leaves(), strict=True)
    ]


def _lines(phrases: Phrases, condition: Condition | None) -> list[str]:
    if condition is None:
        return ["otherwise"]
    if isinstance(condition, AtLeast) and condition.least < len(condition.tests):
        tests = (f"• {phrases.condition(test)}" for test in condition.tests)
        lines = [f"at least {condition.least} of these {len(condition.tests)}:", *tests]
    else:
        first, *others = map(phrases.condition, merge(conjuncts(condition)))
        lines = [first, *(f"and {other}" for other in others)]
    options: dict[str, Any] = {"subsequent_indent": "   ", "max_lines": 3, "placeholder": " …"}
    return [part for line in lines for part in textwrap.wrap(line, _WIDTH, **options)]


def _height(entry: _Entry) -> float:
    return len(entry.lines) * _LINE + _GAP


def _ems(entries: list[_Entry]) -> tuple[float, float]:
    widths = (
        e.depth * _INDENT + (max(map(len, e.lines)) + min(len(e.outcome), _WIDTH)) * _LETTER + 3
        for e in entries
    )
    return max(widths), sum(map(_height, entries))
