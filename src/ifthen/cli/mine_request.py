"""From the options of `ifthen mine` to a search, with defaults that suit any baskets."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ifthen.cli import inputs
from ifthen.data.baskets.stored import Baskets
from ifthen.data.raw import as_text
from ifthen.learners import settings
from ifthen.learners.association.mining import MAX_RESULTS, mine_itemsets, mine_rules
from ifthen.learners.association.results import Found
from ifthen.learners.baskets.reading import read_baskets
from ifthen.messages import IfthenError, option

Options = Mapping[str, Any]

_MOST_FREQUENT = 1000
_MEASURES = ("lift", "support", "confidence", "leverage", "conviction")
_FOR_ITEMSETS = ("min_length",)
_FOR_RULES = ("min_confidence", "min_lift", "by", "redundant", "max_antecedent", "max_consequent")
_SIDES = ("antecedents", "consequents")
_AS_GIVEN = ("layout", "item", "bins", "exact", "decimal", "date_order")
_OF_FILE = ("header", "sheet", "separator", "skip", "encoding")
_COLUMNS = ("ignore", "keep", "categorical", "numeric", "basket")


class Mined(NamedTuple):
    baskets: Baskets
    # The keywords of the search, and its results in the order of `by`.
    asked: dict[str, Any]
    found: Found
    by: str

    @property
    def is_cut(self) -> bool:
        return bool(len(self.found) == self.asked["top_k"])


def run(path: Path, options: Options) -> Mined:
    _check(options)
    support = _amount("min_support", options["min_support"])
    confidence = _amount("min_confidence", options["min_confidence"] or "0.5", counts=False)
    baskets = _read(path, options)
    asked = _limits(baskets, options, support)
    if options["itemsets"]:
        asked |= {"kind": options["itemsets"], "min_length": options["min_length"] or 1}
        asked["items"] = _items(baskets, options["items"])
        return Mined(baskets, asked, mine_itemsets(baskets, **asked).top(), "support")
    by = options["by"] or "lift"
    asked |= _for_rules(baskets, options) | {"min_confidence": confidence}
    # The best by any other measure tend to be flukes among the rarest, so they must be asked for.
    is_asked = support is not None or (options["by"] and options["top_k"])
    asked["by"] = by if is_asked else "support"
    return Mined(baskets, asked, mine_rules(baskets, **asked).top(by=by), by)


def _check(options: Options) -> None:
    kind = options["itemsets"]
    for name in (*_FOR_RULES, *_SIDES) if kind else _FOR_ITEMSETS:
        if options[name] is not None and options[name] is not False and options[name] != ():
            fix = "rules; leave out" if kind else "itemsets; add"
            raise IfthenError(f"{option(name)} is for {fix} {option('itemsets', kind or 'all')}.")
    for name, choices in (("itemsets", ("all", "closed", "maximal")), ("by", _MEASURES)):
        if options[name] is not None:
            settings.require(option(name), options[name], settings.one_of(*choices))
    shortest = (options["min_length"] or 1) if kind else 2
    if 0 < (options["max_length"] or 0) < shortest:
        what = "The itemsets asked for have" if kind else "A rule has"
        raise IfthenError(f"{what} at least {shortest} items; raise {option('max_length')}.")
    if kind == "maximal" and options["min_support"] is None:
        raise IfthenError(f"Which sets are maximal depends on {option('min_support')}; give it.")


def _amount(name: str, text: str | None, counts: bool = True) -> float | None:
    """A share, a percentage, or a count, which is an int."""
    if text is None:
        return None
    digits = text.strip().removesuffix("%")
    if counts and text.strip().isdecimal() and int(digits):
        return int(digits)
    with suppress(ValueError):
        share = float(digits) / (100 if "%" in text else 1)
        if 0 < share <= 1 or (share == 0 and not counts):
            return share
    forms = "0.01, 1% or a number of baskets" if counts else "0.8 or 80%"
    raise IfthenError(f"{option(name, text)} should be a share such as {forms}.")


def _read(path: Path, options: Options) -> Baskets:
    keywords = {name: options[name] for name in (*_AS_GIVEN, *_OF_FILE)}
    keywords |= {name: _columns(options[name]) for name in _COLUMNS if options[name]}
    return read_baskets(path, missing=inputs.gap_codes(options["missing"]) or (), **keywords)


def _columns(given: Iterable[str]) -> list[str]:
    """The file's names are not known yet, so `a,b` is two columns and `a, b` is one."""
    return inputs.column_list(given, [text for text in given if ", " in text])


def _limits(baskets: Baskets, options: Options, support: float | None) -> dict[str, Any]:
    is_open = support is None
    return {
        "min_support": min(max(baskets.n_baskets // 10, 2), 5) if is_open else support,
        "top_k": options["top_k"] or (_MOST_FREQUENT if is_open else None),
        "max_length": options["max_length"] or None,
        "max_results": options["max_results"] or MAX_RESULTS,
    }


def _for_rules(baskets: Baskets, options: Options) -> dict[str, Any]:
    antecedent, consequent = options["max_antecedent"], options["max_consequent"]
    if antecedent is None and options["max_length"] is None:
        antecedent = _modest_length(baskets)
    return {
        "min_lift": 1.1 if options["min_lift"] is None else options["min_lift"],
        "redundant": options["redundant"],
        "max_antecedent": antecedent or None,
        "max_consequent": 1 if consequent is None else consequent or None,
        **{side: _items(baskets, options[side] or options["items"]) for side in _SIDES},
    }


def _modest_length(baskets: Baskets) -> int:
    """The fuller the baskets, the faster their subsets multiply."""
    size = len(baskets.codes) / max(baskets.n_baskets, 1)
    return 3 if size <= 40 else 2 if size <= 120 else 1


def _items(baskets: Baskets, given: Iterable[str] | None) -> list[str] | None:
    if not given:
        return None
    names = [*baskets.columns, *map(as_text, baskets.items)]
    return [name.strip() for name in inputs.column_list(given, names)]
