"""What the plots share: an axis, colours, and text that stays text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter

from ifthen.data.raw import as_text
from ifthen.messages import IfthenError
from ifthen.rules.model import Model
from ifthen.ruleset import RuleSet

# Okabe and Ito's, which people with colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#7A5195")
GREY, PALE = "#666666", "#E3E3E3"
INCHES = (5.6, 3.9)
# The usual width of a small letter, in points.
_LETTER = 4.7


def axis_for(ax: Axes | None, inches: tuple[float, float] = INCHES) -> Axes:
    """Only a new figure involves pyplot, so that `plt.show()` and notebooks display it."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=inches, layout="constrained").add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def model_of(rules: Any) -> Model:
    rules = getattr(rules, "rules_", rules)
    if not isinstance(rules, RuleSet):
        raise IfthenError(f"Expected a rule set or a fitted estimator, not {type(rules).__name__}.")
    return rules.model


def colour(position: int) -> str:
    return COLOURS[position] if position < len(COLOURS) else GREY


def colours_of(outputs: Iterable[int]) -> dict[int, str]:
    """A class keeps its colour from plot to plot, unless there are too many classes for that."""
    in_order = sorted(set(outputs))
    are_few = all(output < len(COLOURS) for output in in_order)
    return {output: colour(output if are_few else at) for at, output in enumerate(in_order)}


def dot(shade: str, size: float = 6) -> Line2D:
    """For a legend."""
    return Line2D([], [], marker="o", ms=size, ls="", color=shade)


def plain(value: Any, most: int = 28) -> str:
    """Short, on one line, and with no formula between dollar signs."""
    text = "".join(char if char.isprintable() else " " for char in as_text(value))
    return (text if len(text) <= most else f"{text[: most - 1]}…").replace("$", r"\$")


def label_axes(ax: Axes, x: str, y: str, grid: bool = True) -> Axes:
    ax.set(xlabel=x, ylabel=y, axisbelow=True)
    if grid:
        ax.grid(color=PALE, linewidth=0.6)
    return ax


def in_percent(*axes: Axis) -> None:
    for axis in axes:
        axis.set_major_formatter(FuncFormatter(lambda share, _: f"{share * 100:z.5g}%"))


def in_numbers(axis: Axis) -> None:
    axis.set_major_formatter(FuncFormatter(lambda number, _: f"{number:z,.10g}"))


def legend(ax: Axes, entries: Mapping[str, Artist] | Sequence[tuple[str, Artist]]) -> None:
    """Above the plot, where it hides nothing."""
    pairs = list(entries.items() if isinstance(entries, Mapping) else entries)
    if not pairs:
        return
    room = ax.bbox.width * 72 / ax.figure.dpi / _LETTER
    made = ax.legend(
        [handle for _, handle in pairs],
        # Matplotlib would leave out a name that begins with an underscore.
        ["name"] * len(pairs),
        loc="lower left",
        bbox_to_anchor=(0, 1.01),
        ncols=_n_columns([len(name) + 5 for name, _ in pairs], room),
        frameon=False,
        fontsize="small",
        borderaxespad=0,
        columnspacing=1.2,
        handlelength=1.5,
    )
    for text, (name, _) in zip(made.get_texts(), pairs, strict=True):
        text.set_text(name)


def _n_columns(widths: list[int], room: float) -> int:
    return len(widths) if sum(widths) <= room else max(int(room // max(widths)), 1)


def name_points(ax: Axes, points: Sequence[tuple[str, float, float]]) -> None:
    """Each name goes where it covers no point and no earlier name. Set the limits first."""
    ax.autoscale_view()
    to_points = 72 / ax.figure.dpi
    places = ax.transData.transform([point[1:] for point in points] or [(0, 0)]) * to_points
    taken = [(x - 3, y - 3, x + 3, y + 3) for x, y in places]
    right_edge, top_edge = ax.bbox.x1 * to_points, ax.bbox.y1 * to_points
    for (name, *point), (x, y) in zip(points, places, strict=False):
        width = _LETTER * (len(name) + 0.5)
        offsets = [(dx, dy) for dy in (1, -9, 9, -17) for dx in (5, -5 - width)]
        for dx, dy in offsets:
            box = (x + dx, y + dy, x + dx + width, y + dy + 8)
            if (
                box[2] < right_edge + 10
                and box[3] < top_edge
                and not any(_overlap(box, other) for other in taken)
            ):
                taken.append(box)
                side, shift = ("left", 5) if dx > 0 else ("right", -5)
                where: dict[str, Any] = {"textcoords": "offset points", "ha": side}
                ax.annotate(name, (point[0], point[1]), (shift, dy + 1), fontsize=8.5, **where)
                break


def _overlap(a: tuple[float, ...], b: tuple[float, ...]) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
