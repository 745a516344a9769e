"""`ifthen.mine_itemsets` and `ifthen.mine_rules`."""

from collections.abc import Collection, Hashable
from functools import partial
from typing import Any

import numpy as np

from ifthen.data.baskets.stored import Baskets
from ifthen.data.raw import as_text
from ifthen.learners import settings
from ifthen.learners.association.database import Lists
from ifthen.learners.association.deriving import SLACK, Wanted
from ifthen.learners.association.miner import Miner
from ifthen.learners.association.results import AssociationRules, Itemsets
from ifthen.learners.association.rule_search import RuleSearch
from ifthen.learners.association.thresholds import SUPPORT, search
from ifthen.learners.association.workspace import ALL, CLOSED, MAXIMAL
from ifthen.learners.baskets.reading import read_baskets
from ifthen.messages import IfthenError, find_name, option
from ifthen.rules.table import Mask

Items = Hashable | Collection[Hashable] | None

# So many itemsets and as many rules take under 1 GB.
MAX_RESULTS = 20_000_000
_KINDS = {"all": ALL, "closed": CLOSED, "maximal": MAXIMAL}
_LIMIT = settings.whole(1, or_none=True)
_ALLOWED = {
    "min_support": SUPPORT,
    "min_confidence": settings.between(0, 1),
    "min_lift": settings.between(0, 10**9),
    "kind": settings.one_of(*_KINDS),
    "by": settings.one_of("support", "confidence", "lift", "leverage", "conviction"),
    "min_length": settings.whole(1),
    "redundant": settings.FLAG,
    "max_results": settings.whole(1, most=2**30),
    **dict.fromkeys(("top_k", "max_length", "max_antecedent", "max_consequent"), _LIMIT),
}


def mine_itemsets(
    baskets: Any,
    min_support: float | None = None,
    *,
    top_k: int | None = None,
    kind: str = "all",
    min_length: int = 1,
    max_length: int | None = None,
    items: Items = None,
    max_results: int = MAX_RESULTS,
    **reading: Any,
) -> Itemsets:
    """The sets of items that many baskets have.

    Args:
        baskets: Lists of items, a 0/1 matrix, a table, or the path of a file.
        min_support: The least share of the baskets or, as an int, their least number.
        top_k: Keep only so many, the most frequent first. It needs no `min_support`.
        kind: "all"; "closed" for those whose supersets are all rarer; or "maximal" for those that
            have no frequent superset.
        min_length, max_length: The fewest and the most items in a set.
        items: The only items to use. A table's column stands for all of its items.
        max_results: The search raises `IfthenError` rather than go past so many itemsets.
        reading: How to take `baskets`, as for `read_baskets`.
    """
    _check(locals())
    stored = read_baskets(baskets, **reading)
    miner, allowed = _miner_for(stored), _allowed(stored, items)

    def run(least: int, longest: int | None) -> Itemsets:
        lattice = miner.lattice(
            least, max_results, _within(max_length, longest), _KINDS[kind], allowed
        )
        nodes = np.flatnonzero((lattice.counts > 0) & (lattice.lengths >= min_length))
        return Itemsets(lattice, stored.items, nodes.astype(np.int32), least)

    if kind == "maximal" and top_k is not None:
        if min_support is None:
            raise IfthenError(
                f"Which sets are maximal depends on {option('min_support')}; give it."
            )
        return search(run, miner, min_support, None, "support", max_results).top(top_k)
    return search(run, miner, min_support, top_k, "support", max_results)


def mine_rules(
    baskets: Any,
    min_support: float | None = None,
    min_confidence: float = 0.8,
    *,
    top_k: int | None = None,
    by: str = "support",
    min_lift: float = 0,
    redundant: bool = True,
    max_length: int | None = None,
    max_antecedent: int | None = None,
    max_consequent: int | None = None,
    antecedents: Items = None,
    consequents: Items = None,
    max_results: int = MAX_RESULTS,
    **reading: Any,
) -> AssociationRules:
    """Rules that say that a basket with some items is likely to have others.

    Args:
        min_confidence: The least share of the antecedent's baskets that have the consequent.
        top_k, by: Keep only the best so many by this measure. By support, they need no
            `min_support`.
        min_lift: The least confidence, as a multiple of the consequent's support.
        redundant: Whether to keep a rule although a part of its antecedent is as confident.
        max_length, max_antecedent, max_consequent: The most items in a rule, and on each side.
        antecedents, consequents: The only items to use on that side.

    The other parameters are described at `mine_itemsets`.
    """
    _check(locals())
    stored = read_baskets(baskets, **reading)
    miner, unlimited = _miner_for(stored), len(stored.items)
    wanted = Wanted(
        float(min_confidence * SLACK),
        float(min_lift * SLACK),
        bool(redundant),
        min(int(max_antecedent or unlimited), unlimited),
        min(int(max_consequent or unlimited), unlimited),
        *map(partial(_allowed, stored), (antecedents, consequents)),
    )

    def run(least: int, longest: int | None) -> AssociationRules:
        longest = _within(max_length, longest) or unlimited
        lattice, rows = RuleSearch(miner, wanted, longest, max_results).at(least)
        return AssociationRules(lattice, stored.items, rows, least)

    return search(run, miner, min_support, top_k, by, max_results)


def _within(*limits: int | None) -> int | None:
    return min(filter(None, limits), default=None)


def _check(arguments: dict[str, Any]) -> None:
    for name in arguments.keys() & _ALLOWED.keys():
        settings.require(name, arguments[name], _ALLOWED[name])


def _miner_for(baskets: Baskets) -> Miner:
    return Miner(Lists(baskets.starts, baskets.codes), len(baskets.items))


def _allowed(baskets: Baskets, named: Any) -> Mask:
    allowed = np.full(len(baskets.items), named is None)
    if named is None:
        return allowed
    codes = {**baskets.columns, **{as_text(item): [at] for at, item in enumerate(baskets.items)}}
    for name in [named] if isinstance(named, str) or not isinstance(named, Collection) else named:
        text = as_text(name)
        allowed[list(codes[text if text in codes else find_name(text, list(codes), "item")])] = True
    return allowed
