"""A model as an HTML table, for notebooks."""

from html import escape

from ifthen.formats import model_words
from ifthen.formats.rule_rows import Figures, RuleRow, reach_of, rightness_of, rule_rows
from ifthen.messages import count
from ifthen.rules.model import Model

_MOST_ROWS = 40


def to_html(model: Model) -> str:
    rows, columns = rule_rows(model), [*reach_of(model), *filter(None, [rightness_of(model)])]
    has_blocks = len(model.blocks) > 1
    header = [_cell(name, "th") for name in ["Block"] * has_blocks + ["#", "If", "Then"]]
    header += [_cell(column.heading, "th", "right") for column in columns]
    # The last row is usually the default, which matters however long the model is.
    shown = rows if len(rows) <= _MOST_ROWS else [*rows[: _MOST_ROWS - 1], rows[-1]]
    lines = [_line(row, columns, has_blocks) for row in shown]
    if hidden := len(rows) - len(shown):
        gap = f"{count(hidden, 'row')} left out; print(rules) and rules.to_frame() have them all."
        lines.insert(-1, f'<td colspan="{len(header)}" style="text-align:center"><i>{gap}</i></td>')
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    notes = escape(" ".join(model_words.decisions(model)))
    # These classes keep MathJax from reading a formula between two dollar signs.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><b>{escape(model_words.size(model))}</b></p>"
        f"<table><thead><tr>{''.join(header)}</tr></thead><tbody>{body}</tbody></table>"
        f"<p>{notes}</p></div>"
    )


def _line(row: RuleRow, columns: list[Figures], has_blocks: bool) -> str:
    words = [str(row.number or ""), " and ".join(row.conditions), row.outcome]
    cells = [_cell(text) for text in [str(row.block)] * has_blocks + words]
    return "".join(cells + [_cell(column.text(row.at), side="right") for column in columns])


def _cell(text: str, tag: str = "td", side: str = "left") -> str:
    return f'<{tag} style="text-align:{side}">{escape(text)}</{tag}>'
