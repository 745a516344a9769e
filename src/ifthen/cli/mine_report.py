"""What `ifthen mine` prints: what was read, what was asked, and the best of what was found."""

import math
import re
import textwrap
from pathlib import Path
from typing import Any

import numpy as np
from rich.cells import cell_len

from ifthen.cli import layout
from ifthen.cli.mine_request import Mined
from ifthen.formats import numerals
from ifthen.formats.phrases import quoted
from ifthen.learners.association.thresholds import least_count
from ifthen.messages import count, listing

_LAYOUTS = {
    "lists": "a list of items in each row",
    "long": "an item of a basket in each row",
    "matrix": "a column for each item",
    "table": "a table with an item for each column's value",
}
_LENGTHS = {
    "max_antecedent": "after 'if'",
    "max_consequent": "after 'then'",
    "max_length": "in all",
}
_ALLOWED = {"antecedents": " after 'if'", "consequents": " after 'then'", "items": ""}


def as_json(mined: Mined, show: int, output: Path | None) -> dict[str, Any]:
    baskets, rows = mined.baskets, _first(mined, show)
    return {
        "baskets": baskets.n_baskets,
        "items": baskets.n_items,
        "layout": baskets.layout,
        "settings": mined.asked,
        "found": len(mined.found),
        "complete": not mined.is_cut,
        "by": mined.by,
        # JSON has no infinity, which is the conviction of a rule without exceptions.
        f"{_noun(mined)}s": [{k: None if v == math.inf else v for k, v in r.items()} for r in rows],
        "output": output and str(output),
    }


def print_report(mined: Mined, name: str, show: int, output: Path | None) -> None:
    baskets, rows, found = mined.baskets, _first(mined, show), len(mined.found)
    layout.print_paragraph(f"Read {baskets!r} from {name}: {_LAYOUTS[baskets.layout]}.")
    layout.print_paragraph(f"{_extent(mined)} {', '.join(_thresholds(mined))}.")
    if rows:
        heading = f"The best {len(rows):,} of them" if len(rows) < found else "All of them"
        print()
        layout.print_paragraph(f"{heading}, by {mined.by}:", bold=True)
        _print_rows(rows, mined.by)
    if output:
        print()
        layout.print_paragraph(f"Wrote {count(found, _noun(mined))} to {output}.")
    elif len(rows) < found:
        print()
        layout.print_paragraph(f"-o FILE writes all {found:,}, and --show N prints more.")
    if _is_most_frequent(mined):
        layout.print_paragraph("--min-support alone finds all that reach it.")
    elif not found and _noun(mined) == "rule" and np.diff(baskets.starts).max(initial=0) < 2:
        layout.print_paragraph("No basket has two items; --basket names a column that joins rows.")
    elif not found:
        others = ", --min-confidence or --min-lift" * (_noun(mined) == "rule")
        layout.print_paragraph(f"A lower --min-support{others} may find some.")


def _noun(mined: Mined) -> str:
    return "itemset" if "kind" in mined.asked else "rule"


def _first(mined: Mined, show: int) -> list[dict[str, Any]]:
    return [row for part in mined.found.top(show, mined.by).batches() for row in part.to_pylist()]


def _extent(mined: Mined) -> str:
    """Whether these are all the results or only a part."""
    kind = mined.asked.get("kind", "all")
    noun = _noun(mined) if kind == "all" else f"{kind} {_noun(mined)}"
    found = count(len(mined.found), noun)
    if not mined.is_cut:
        return f"Found {found} with"
    if not _is_most_frequent(mined):
        return f"Kept only the best {found} by {mined.by}, of those with"
    return f"Kept only the most frequent {found}. They have"


def _is_most_frequent(mined: Mined) -> bool:
    return mined.is_cut and mined.asked.get("by", "support") == "support"


def _thresholds(mined: Mined) -> list[str]:
    asked, n = mined.asked, mined.baskets.n_baskets
    least = least_count(asked["min_support"], n)
    if _is_most_frequent(mined):
        least = int(mined.found.measure("count").min())
    said = [f"support of at least {count(least, 'basket')} ({numerals.share(least / max(n, 1))})"]
    if "kind" not in asked:
        said += [f"confidence at least {asked['min_confidence'] * 100:g}%"]
        said += [f"lift at least {asked['min_lift']:g}"] * bool(asked["min_lift"])
    if asked.get("min_length", 1) > 1:
        said.append(f"at least {asked['min_length']} items")
    said += [f"at most {count(asked[k], 'item')} {v}" for k, v in _LENGTHS.items() if asked.get(k)]
    said += [f"only {listing(asked[k])}{v}" for k, v in _ALLOWED.items() if asked.get(k)]
    return said + ["and no shorter rule as confident"] * (asked.get("redundant") is False)


def _print_rows(rows: list[dict[str, Any]], by: str) -> None:
    are_rules = "lift" in rows[0]
    extra = [by] if by in ("leverage", "conviction") else []
    measures = ["count", "support", *["confidence", "lift"] * are_rules, *extra]
    header = ["rule" if are_rules else "itemset", "baskets", *measures[1:]]
    lines = [["", *(_figure(name, row[name]) for name in measures)] for row in rows]
    room = layout.room_for(header, lines, 0)
    for line, row in zip(lines, rows, strict=True):
        line[0] = _wrapped(_phrases(row), room)
    layout.print_table(header, lines, 0)


def _figure(name: str, value: float) -> str:
    if name in ("support", "confidence"):
        return numerals.share(value)
    return format(value, {"count": ",", "leverage": ".4f"}.get(name, ",.2f"))


def _phrases(row: dict[str, Any]) -> list[str]:
    if "itemsets" in row:
        *others, last = map(_shown, row["itemsets"])
        return [*(f"{item}," for item in others), last]
    sides = ("if", row["antecedents"]), ("then", row["consequents"])
    return [
        f"{'and' if at else w} {_shown(item)}" for w, own in sides for at, item in enumerate(own)
    ]


def _shown(item: str) -> str:
    """An item must not steer the terminal, nor read as two. A condition has its own quotes."""
    is_clear = '"' in item or not re.search(r", | and | then ", item)
    return item if item.isprintable() and is_clear else quoted(item)


def _wrapped(phrases: list[str], room: int) -> str:
    """Lines break between items, and within one only if it is too long."""
    lines = phrases[:1]
    for phrase in phrases[1:]:
        if cell_len(f"{lines[-1]} {phrase}") <= room:
            lines[-1] += f" {phrase}"
        else:
            lines.append(f"  {phrase}")
    return "\n".join(textwrap.fill(line, room, subsequent_indent="    ") for line in lines)
