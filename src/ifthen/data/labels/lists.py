"""Labels that each row lists by name, as in `sport; politics`."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from ifthen.data.labels.matrix import Labels, require_few
from ifthen.data.labels.separating import split_cells
from ifthen.data.raw import as_text
from ifthen.messages import IfthenError, listing, remark
from ifthen.rules.model import Label
from ifthen.rules.schema import category_key
from ifthen.rules.table import Coded, Indices

# What a whole cell may say in place of a list.
_UNKNOWN = {"?", "n/a", "#n/a", "nan", "<na>", "null"}
_NOTHING = {"none", "-", "\u2013", "\u2014"}


class Lists(NamedTuple):
    # Each distinct list, or None for a gap, and each row's position among them.
    distinct: Sequence[Sequence[Any] | None]
    codes: Indices


def lists_in(cells: Coded, known: Collection[Label] = (), gap_codes: Sequence[str] = ()) -> Lists:
    """A blank lists nothing. Labels that are `known` are never taken apart."""
    names = list(map(as_text, known))
    own = set(map(category_key, names))
    gaps, keys = (
        (_UNKNOWN - own) | set(map(category_key, gap_codes)),
        map(category_key, cells.values),
    )
    texts = [
        None if k in gaps else "" if k in _NOTHING - own else t
        for k, t in zip(keys, cells.values, strict=True)
    ]
    split = split_cells([text or "" for text in texts], names)
    return Lists(
        [*(None if t is None else s for s, t in zip(split, texts, strict=True)), []], cells.codes
    )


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
