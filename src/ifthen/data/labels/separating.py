"""Taking cells such as `sport; politics` apart, and telling them from names such as `Lyon, FR`."""

import ast
import warnings
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import chain

from ifthen.data.raw import as_text
from ifthen.messages import listing, remark
from ifthen.rules.schema import category_key

# Names hardly ever have these. They often have the next, and oftener still the last.
_SURE = ("\n", "|", ";", "\uff1b", "\u3001")
_LIKELY = (",", "\uff0c")
LOOSE = (" and ", "&", "/", "+", " ")
FIRM = _SURE + _LIKELY
_BRACKETS = ("[]", "()", "{}")


def split_cells(
    cells: Sequence[str], known: Sequence[str] = (), marks: Sequence[str] = FIRM + LOOSE
) -> list[list[str]]:
    """Labels that are `known` are never taken apart."""
    literals = list(map(_literal, cells))
    texts = [_bare(cell) for cell, own in zip(cells, literals, strict=True) if own is None]
    mark = next((mark for mark in marks if _separates(mark, texts, known)), "\n")
    if mark in LOOSE and not known:
        example = next(text for text in texts if len(_pieces(text, mark)) > 1)
        remark(f"{listing([example])} is taken as several labels; lists of names avoid the guess.")
    split = [_pieces(text, mark) for text in texts]
    names = set(map(category_key, chain(known, *split)))
    refined = ([n for piece in each for n in _refined(piece, names, known)] for each in split)
    return [next(refined) if own is None else own for own in literals]


def look_like_lists(cells: Sequence[str], uses: Sequence[int], marks: Sequence[str] = FIRM) -> bool:
    """Whether most of the rows' parts recur in other company. `uses` are each cell's rows."""
    mark = next((mark for mark in marks if any(mark in cell for cell in cells)), "\n")
    split = (_literal(cell) or _pieces(_bare(cell), mark) for cell in cells)
    lists = [list(map(category_key, each)) for each in split]
    companies = Counter(chain.from_iterable(set(map(frozenset, lists))))
    recurring = sum(
        n * sum(companies[p] > 1 for p in each) for each, n in zip(lists, uses, strict=True)
    )
    every = sum(n * len(each) for each, n in zip(lists, uses, strict=True))
    return 2 * recurring > every and _vary(lists)


def _vary(lists: Sequence[Sequence[str]]) -> bool:
    """A compound name always has as many parts, and each in its place."""
    places = defaultdict(set)
    for each in lists:
        for place, part in enumerate(each):
            places[category_key(part)].add(place)
    sizes = {len(each) for each in lists if each}
    return max(sizes, default=0) > 1 and (len(sizes) > 1 or max(map(len, places.values())) > 1)


def _separates(mark: str, texts: Sequence[str], known: Sequence[str]) -> bool:
    if any(mark in name for name in known) or not any(mark in text for text in texts):
        return False
    if mark in _SURE or (known and mark in _LIKELY):
        return True
    split = [_pieces(text, mark) for text in texts]
    if known:
        words = set(map(category_key, chain.from_iterable(split)))
        return 2 * len(words & set(map(category_key, known))) > len(words)
    return _vary(split) if mark in _LIKELY else look_like_lists(texts, [1] * len(texts), [mark])


def _refined(piece: str, names: Collection[str], known: Sequence[str]) -> list[str]:
    """People mix separators: `a, b` is two labels if both occur elsewhere."""
    for mark in FIRM if piece not in known else ():
        are_names = [category_key(part) in names for part in _pieces(piece, mark) if part != piece]
        if are_names and all(are_names):
            return _pieces(piece, mark)
        if any(are_names):
            remark(f"{listing([piece])} is taken as one label; if it is not, use one separator.")
    return [piece]


def _pieces(text: str, mark: str) -> list[str]:
    return [piece for part in text.split(mark) if (piece := part.strip())]


def _bare(cell: str) -> str:
    text = cell.strip()
    return text[1:-1] if text[:1] + text[-1:] in _BRACKETS else text


def _literal(cell: str) -> list[str] | None:
    """A list as JSON, Python or NumPy writes one."""
    if _bare(cell) != cell.strip():
        failures = SyntaxError, ValueError, TypeError, RecursionError, MemoryError
        with suppress(*failures), warnings.catch_warnings(action="ignore"):
            items = ast.literal_eval(f"[{_bare(cell)}]".replace("' '", "', '"))
            return [text for item in items if (text := as_text(item).strip())]
    return None
