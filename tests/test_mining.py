"""Itemsets and association rules, against brute force."""

from collections import Counter
from fractions import Fraction
from itertools import chain, combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ifthen import IfthenError, mine_itemsets, mine_rules
from ifthen.learners.association import miner, rule_search

ITEMS = "abcdefg"
# Repeating the baskets takes their bitsets past one word.
BASKETS = st.builds(
    lambda baskets, times: [list(ITEMS), *baskets] * times,
    st.lists(st.lists(st.sampled_from(ITEMS), max_size=12), max_size=14),
    st.sampled_from([1, 1, 13]),
)
SOME_ITEMS = st.none() | st.lists(st.sampled_from(ITEMS), unique=True)
LIMITS = st.none() | st.integers(1, 4)


def subsets(items, least=1, most=99):
    sizes = range(least, min(len(items), most) + 1)
    return map(frozenset, chain.from_iterable(combinations(items, size) for size in sizes))


def frequent(baskets, least):
    counts = Counter(each for basket in baskets for each in subsets(set(basket)))
    return {each: count for each, count in counts.items() if count >= least}


def of_kind(counts, kind):
    """A set is spoilt by a frequent superset with one more item."""
    pairs = ((each - {item}, count) for each, count in counts.items() for item in each)
    spoilt = {part for part, count in pairs if kind == "maximal" or counts.get(part) == count}
    return {each: n for each, n in counts.items() if kind == "all" or each not in spoilt}


def slow_rules(baskets, least, confidence):
    counts = frequent(baskets, least)
    parts = ((left, each - left, n) for each, n in counts.items() for left in subsets(each))
    rules = {(left, right): Fraction(n, counts[left]) for left, right, n in parts if right}
    return {rule: share for rule, share in rules.items() if share >= Fraction(str(confidence))}


def as_dict(itemsets):
    found = {row["itemsets"]: row["count"] for row in itemsets}
    assert len(found) == len(itemsets)
    return found


@settings(max_examples=200)
@given(
    BASKETS, st.integers(1, 20), st.sampled_from(["all", "closed", "maximal"]), LIMITS, SOME_ITEMS
)
def test_itemsets(baskets, least, kind, longest, items):
    kept = [[item for item in basket if items is None or item in items] for basket in baskets]
    expected = {
        s: n for s, n in of_kind(frequent(kept, least), kind).items() if len(s) <= (longest or 9)
    }
    assert (
        as_dict(mine_itemsets(baskets, least, kind=kind, max_length=longest, items=items))
        == expected
    )


def test_thin_baskets_take_another_pass_in_place_of_bitsets(monkeypatch):
    random = np.random.default_rng(0)
    # The root, 0, must be rarer than the items beside it.
    baskets = [[0, *each] for each in random.integers(1, 600, (300, 4)).tolist()]
    baskets += [*baskets[:30], *[[item] for item in range(1, 600)] * 331]
    passes, within = [], miner._within_root
    monkeypatch.setattr(miner, "_within_root", lambda *given: passes.append(1) or within(*given))
    counts = frequent(baskets, 1)
    for kind in ("all", "closed", "maximal"):
        passes.clear()
        found = mine_itemsets(baskets, 1, kind=kind).to_frame()
        assert passes
        assert dict(zip(found.itemsets, found["count"], strict=True)) == of_kind(counts, kind)


def test_the_workspace_grows(monkeypatch):
    monkeypatch.setattr(miner, "_FIRST_WORDS", 1)
    baskets = [np.flatnonzero(row) for row in np.random.default_rng(0).random((300, 11)) < 0.6]
    assert as_dict(mine_itemsets(baskets, 2)) == frequent(baskets, 2)


@settings(max_examples=300)
@given(
    BASKETS,
    st.integers(1, 5),
    st.sampled_from([0, 0.3, 0.6, 0.75, 1]),
    st.tuples(LIMITS, LIMITS, LIMITS),
    st.tuples(SOME_ITEMS, SOME_ITEMS),
    st.booleans(),
    st.sampled_from([1, 64]),
)
def test_rules(baskets, least, confidence, limits, sides, redundant, few):
    every, (whole, left, right) = slow_rules(baskets, least, confidence), (n or 9 for n in limits)
    allowed = [set(ITEMS if side is None else side) for side in sides]
    expected = {
        (a, c): pytest.approx(share)
        for (a, c), share in every.items()
        if len(a | c) <= whole and len(a) <= left and len(c) <= right
        if a <= allowed[0] and c <= allowed[1]
        if redundant or all(every.get((p, c), -1) < share for p in subsets(a, most=len(a) - 1))
    }
    names = "max_length", "max_antecedent", "max_consequent", "antecedents", "consequents"
    options = dict(zip(names, (*limits, *sides), strict=True))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rule_search, "_FEW_CONSEQUENTS", few)
        found = mine_rules(baskets, least, confidence, redundant=redundant, **options)
    assert {(r["antecedents"], r["consequents"]): r["confidence"] for r in found} == expected
    assert len(found) == len(expected)


@pytest.mark.parametrize("consequents", [None, "milk"])
def test_measures_worked_by_hand(consequents):
    baskets = [["tea", "milk"]] * 3 + [["tea"], ["milk"], ["milk"]] + [[]] * 4
    rules = mine_rules(baskets, 0.3, 0.7, min_lift=1.5, consequents=consequents)
    assert list(rules) == [
        {
            "antecedents": {"tea"},
            "consequents": {"milk"},
            "antecedent support": 0.4,
            "consequent support": 0.5,
            "support": 0.3,
            "confidence": 0.75,
            "lift": 1.5,
            "leverage": 0.1,
            "conviction": 2,
            "count": 3,
        }
    ]
    assert str(rules).endswith("if tea then milk  (support 0.3, confidence 0.75, lift 1.5)")
    assert len(mine_rules(baskets, 0.3, 0.7, min_lift=1.51, consequents=consequents)) == 0


@given(BASKETS, st.integers(1, 40))
def test_the_most_frequent_need_no_threshold(baskets, k):
    counts = sorted(frequent(baskets, 1).values(), reverse=True)
    assert mine_itemsets(baskets, top_k=k).measure("count").tolist() == counts[:k]
    counts = frequent(baskets, 1)
    supports = sorted((counts[a | c] for a, c in slow_rules(baskets, 1, 0.9)), reverse=True)
    assert (
        mine_rules(baskets, min_confidence=0.9, top_k=k).measure("count").tolist() == supports[:k]
    )


def test_the_top_backs_off_from_an_explosion():
    baskets = [[n] for n in range(10) for _ in range(8)] + [list(range(100, 145))] * 7
    assert len(mine_itemsets([*baskets, *[[0]] * 2], top_k=10)) == 10
    assert mine_itemsets(baskets, top_k=56)[-1]["count"] == 7
    assert [len(row["itemsets"]) for row in mine_itemsets(baskets, top_k=56)[-2:]] == [1, 2]
    assert mine_rules(baskets, top_k=10).longest == 2


def test_rules_that_are_turned_down_count_towards_the_limit():
    with pytest.raises(IfthenError, match="Stopped"):
        mine_rules([list(range(12))], 1, min_lift=2, max_results=5000)


def test_a_support_that_floating_point_would_miss():
    assert len(mine_itemsets([["a", "b"]] * 7 + [[]] * 93, min_support=0.07)) == 3


def test_an_explosion_stops_with_advice():
    baskets = [[n % 7] for n in range(200)] + [list(range(100, 145))] * 5
    with pytest.raises(IfthenError, match=r"over 20,000,000 itemsets.*max_length="):
        mine_rules(baskets, 0.02)
    assert len(mine_itemsets(baskets, 0.02, kind="closed")) == 8
    assert len(mine_itemsets(baskets, 0.02, max_length=2, max_results=1042)) == 7 + 45 + 990
    with pytest.raises(IfthenError, match="over 1,041"):
        mine_itemsets(baskets, 0.02, max_length=2, max_results=1041)


def test_a_named_consequent_spares_the_search_the_rest():
    baskets = [["tea", "milk"]] * 5 + [list(map(str, range(45)))] * 5
    assert len(mine_rules(baskets, 0.1, consequents="Milk")) == 1


def test_frames_and_batches_agree():
    found = mine_rules([[3, 10, 2], [3, 10], [2]], 1, 0.5)
    frame, (batch,) = found.to_frame(), found.batches()
    assert batch.column_names == list(frame)
    assert batch["antecedents"].to_pylist() == [
        sorted(map(str, each)) for each in frame.antecedents
    ]
    assert list(mine_itemsets([[1]], 2).to_frame()) == ["support", "itemsets", "count"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Give min_support"),
        ({"min_support": 2.5}, "a share of the baskets"),
        ({"min_support": 0.1, "min_confidence": 80}, "from 0 to 1"),
        ({"top_k": 5, "by": "lift"}, "give min_support=... too"),
        ({"top_k": 5, "consequents": ["mlik"]}, "did you mean 'milk'"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(IfthenError, match=message):
        mine_rules([["tea", "milk"]], **options)
