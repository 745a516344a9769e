"""Labels that each row lists by name, as in `sport; politics`."""

import ast
import math
import warnings
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ifthen.data.labels.matrix import Labels, require_few
from ifthen.data.raw import as_text
from ifthen.messages import IfthenError, listing, remark
from ifthen.rules.model import Label
from ifthen.rules.schema import category_key
from ifthen.rules.table import Coded, Indices

# The rarest inside a name comes first.
_SEPARATORS = ("\n", "|", ";", ",")
_LOOSE_SEPARATORS = ("/", "+", " ")
_BRACKETS = ("[]", "()", "{}")
_UNKNOWN = {"?", "n/a", "#n/a", "nan", "<na>", "null"}


class Lists(NamedTuple):
    # Each distinct list, or None for a gap, and each row's position among them.
    distinct: Sequence[Sequence[Any] | None]
    codes: Indices


def lists_in(cells: Coded, known: Collection[Label] = (), gap_codes: Sequence[str] = ()) -> Lists:
    """A blank lists nothing. Labels that are `known` are never taken apart."""
    gaps = _UNKNOWN | set(map(category_key, gap_codes))
    texts = ["" if category_key(text) in gaps else text for text in cells.values]
    split = split_cells(texts, [*map(as_text, known)], _SEPARATORS + _LOOSE_SEPARATORS)
    kept = [None if t != cell else s for s, t, cell in zip(split, texts, cells.values, strict=True)]
    return Lists([*kept, []], cells.codes)


def look_like_lists(cells: Sequence[str]) -> bool:
    """Whether the cells mix and match their parts, as `Lyon, FR` and `Nice, FR` do not."""
    lists = {frozenset(map(category_key, each)) for each in split_cells(cells, (), _SEPARATORS)}
    uses = Counter(chain.from_iterable(lists))
    sizes = set(map(len, lists))
    return len(sizes) > 1 and max(sizes) > 1 and 2 * sum(n > 1 for n in uses.values()) > len(uses)


def split_cells(
    cells: Sequence[str], known: Sequence[str], marks: Sequence[str]
) -> list[list[str]]:
    literals = list(map(_literal, cells))
    texts = [_bare(cell) for cell, own in zip(cells, literals, strict=True) if own is None]
    mark = next((mark for mark in marks if _separates(mark, texts, known)), "\n")
    split = [_pieces(text, mark) for text in texts]
    names = set(map(category_key, chain(known, *split)))
    refined = ([n for piece in each for n in _refined(piece, names, known)] for each in split)
    return [next(refined) if own is None else own for own in literals]


def _separates(mark: str, texts: Sequence[str], known: Sequence[str]) -> bool:
    if any(mark in name for name in known) or not any(mark in text for text in texts):
        return False
    if mark not in _LOOSE_SEPARATORS:
        return True
    # `North America` is one label, but words that recur in other company are several.
    words = {category_key(word) for text in texts for word in _pieces(text, mark)}
    if known:
        return 2 * len(words & set(map(category_key, known))) > len(words)
    return len(words) < len(set(map(category_key, texts)) - {""})


def _refined(piece: str, names: Collection[str], known: Sequence[str]) -> list[str]:
    """People mix separators: `a, b` is two labels if both occur elsewhere."""
    for mark in _SEPARATORS if piece not in known else ():
        parts = _pieces(piece, mark)
        are_names = [category_key(part) in names for part in parts if part != piece]
        if are_names and all(are_names):
            return parts
        if any(are_names):
            remark(f"{listing([piece])} is taken as one label; if it is not, use one separator.")
    return [piece]


def _pieces(text: str, mark: str) -> list[str]:
    return [piece for part in text.split(mark) if (piece := part.strip())]


def _bare(cell: str) -> str:
    text = cell.strip()
    return text[1:-1] if text[:1] + text[-1:] in _BRACKETS else text


def _literal(cell: str) -> list[str] | None:
    """A list as JSON or Python writes one."""
    if _bare(cell) != cell.strip():
        failures = SyntaxError, ValueError, TypeError, RecursionError, MemoryError
        with suppress(*failures), warnings.catch_warnings(action="ignore"):
            items = ast.literal_eval(cell.strip().replace("' '", "', '"))
            if isinstance(items, list | tuple | set):
                return [text for item in items if (text := as_text(item).strip())]
    return None


def listed(lists: Lists, name: str | None = None) -> tuple[Labels, Lists]:
    """The labels, and the same lists with positions in place of names."""
    uses = np.bincount(lists.codes % len(lists.distinct), minlength=len(lists.distinct)).tolist()
    spellings: Counter[Label] = Counter()
    for each, n_rows in zip(lists.distinct, uses, strict=True):
        spellings.update(dict.fromkeys(map(_label, each or ()) if n_rows else (), n_rows))
    names = _commonest_spellings(spellings)
    require_few(len(names))
    keys = sorted(names, key=lambda key: _place(names[key]))
    places = {key: at for at, key in enumerate(keys)}
    positions = [
        [places[_key(_label(item))] for item in each or ()] if n_rows else []
        for each, n_rows in zip(lists.distinct, uses, strict=True)
    ]
    truth = np.zeros((len(positions), len(keys)), np.bool_)
    for row, own in zip(truth, positions, strict=True):
        row[own] = True
    known = np.array([each is not None for each in lists.distinct])[lists.codes]
    labels = Labels(tuple(map(names.__getitem__, keys)), truth[lists.codes], known, "lists", name)
    return labels, Lists(positions, lists.codes)


def _commonest_spellings(spellings: Counter[Label]) -> dict[Label, Label]:
    names: dict[Label, Label] = {}
    for spelling in sorted(spellings, key=lambda each: (-spellings[each], str(each))):
        names.setdefault(_key(spelling), spelling)
    if twin := next((each for each in spellings if names[_key(each)] != each), None):
        remark(f"Labels spelt like {listing([names[_key(twin)], twin])} count as one.")
    return names


def _label(item: Any) -> Label:
    item = item.item() if isinstance(item, np.generic) else item
    if not isinstance(item, str | int):
        raise IfthenError(f"A label is text or a whole number, not {listing([item])}.")
    return item.strip() if isinstance(item, str) else item


def _key(label: Label) -> Label:
    return category_key(label) if isinstance(label, str) else label


def _place(label: Label) -> tuple[float, str]:
    """Numbers by size, and then text."""
    text = as_text(label).casefold()
    return (float(text) if text.removeprefix("-").isdecimal() else math.inf, text)
