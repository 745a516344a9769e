"""The logic of `check`, against trying every row that could matter."""

import json
import math
import operator
from contextlib import suppress
from datetime import datetime
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
import strategies
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from ifthen import IfthenError, RuleSet
from ifthen.rules import conditions as tests
from ifthen.rules.model import Block, Model, Rule
from ifthen.rules.schema import Column, Schema


def around(values):
    beyond = 2 * max(map(abs, values)) + 1
    middles = [(low + high) / 2 for low, high in combinations(values, 2)]
    return [*values, *middles, -beyond, beyond, None]


def worth_trying(column, model):
    own = [test for test in model.tests() if test.column == column.name]
    if column.is_ordered:
        ends = {getattr(test, end, None) for test in own for end in ("low", "high")}
        return around(sorted(ends - {None}) or [0.0])
    named = {value for test in own for value in getattr(test, "values", ())}
    return ["false", "true", None] if column.kind == "boolean" else [*named, "other", None]


def holds(test, row):
    if isinstance(test, tests.AtLeast):
        return sum(holds(one, row) for one in test.tests) >= test.least
    if (value := row[test.column]) is None:
        return test.or_missing
    if isinstance(test, tests.Missing):
        return test.negated
    if isinstance(test, tests.Category):
        return (value in test.values) != test.negated
    above = test.low is None or (operator.ge if test.low_closed else operator.gt)(value, test.low)
    return above and (
        test.high is None or (operator.le if test.high_closed else operator.lt)(value, test.high)
    )


def fitting(rule, rows):
    return {at for at, row in enumerate(rows) if all(holds(c, row) for c in rule.conditions)}


def plain(value):
    if isinstance(value, datetime):
        return (value - datetime(1970, 1, 1)).total_seconds()
    return str(value).lower() if isinstance(value, bool) else value


@st.composite
def crowded(draw):
    """Many short rules on few columns, so that they shadow, repeat and exhaust each other."""
    model = draw(strategies.models().filter(lambda model: model.task == "class"))
    pool = draw(st.lists(strategies.conditions(model.schema.columns[:2]), min_size=2, max_size=4))
    single = [condition for each in pool for condition in each]
    single += [
        tests.negate(c)
        for c in single
        if all(
            None in (getattr(t, "low", None), getattr(t, "high", None)) for t in tests.tests_in([c])
        )
    ]
    bodies = st.lists(st.sampled_from(single), min_size=1, max_size=2).map(tuple)
    outcomes = st.sampled_from(list(map(tuple, np.eye(len(model.outputs)).tolist())))
    rules = draw(st.lists(st.builds(Rule, bodies, outcomes), min_size=2, max_size=7))
    block = Block(draw(st.sampled_from(["first", "vote"])), tuple(rules), model.blocks[0].default)
    return replace(model, blocks=(block,), cutoffs=())


def assert_true_to_every_row(model):
    columns = model.tested_columns()
    every = product(*(set(worth_trying(column, model)) for column in columns))
    rows = [dict(zip((column.name for column in columns), row, strict=True)) for row in every]
    result, first = RuleSet(model).check(), 1
    for block, found in zip(model.blocks, result.blocks, strict=True):
        fits = {number: fitting(rule, rows) for number, rule in enumerate(block.rules, first)}
        first += len(block.rules)
        assert found.exclusive == (not any(a & b for a, b in combinations(fits.values(), 2)))
        assert found.exhaustive == (len(set().union(*fits.values())) == len(rows))
        faults = {f.rules[0]: f.kind for f in found.findings if f.example is None}
        assert faults == {n: kind for n in fits if (kind := fault(n, fits, block.combine))}
        kinds = [finding.kind for finding in found.findings]
        assert ("overlap" in kinds, "uncovered" in kinds) == (
            not found.exclusive,
            not found.exhaustive,
        )
        for finding in found.findings:
            assert_shown(finding, fits, model)
    assert "not decided" not in str(result)
    return result, fits


def fault(number, fits, combine):
    earlier = [rows for other, rows in fits.items() if other < number]
    if not fits[number]:
        return "contradictory"
    if fits[number] in earlier:
        return "duplicate"
    return "shadowed" if combine == "first" and fits[number] <= set().union(*earlier) else None


def assert_shown(finding, fits, model):
    if finding.example is not None:
        row = {name: plain(value) for name, value in finding.example.items()}
        firing = {number for number in fits if fitting(model.rules[number - 1], [row])}
        assert firing >= set(finding.rules) if finding.rules else not firing
    elif finding.kind != "contradictory":
        own, *others = finding.rules
        assert max(others) < own and fits[own] <= set().union(*(fits[n] for n in others))


@settings(max_examples=80)
@given(strategies.models() | strategies.label_models())
def test_every_kind_of_model_against_brute_force(model):
    assert_true_to_every_row(model)


@settings(max_examples=120)
@given(crowded())
def test_crowded_rules_against_brute_force(model):
    result, fits = assert_true_to_every_row(model)
    said = dict(enumerate((rule.outcome for rule in model.rules), 1))
    opposed = {(a, b) for a, b in combinations(fits, 2) if fits[a] & fits[b] and said[a] != said[b]}
    conflicts = [finding for finding in result.findings if finding.kind == "conflict"]
    assert {finding.rules for finding in conflicts} == opposed
    for finding in conflicts[:1]:
        assert RuleSet(model).check(pd.DataFrame([finding.example])).blocks[0].on_data.overlapping


@pytest.mark.parametrize(
    ("text", "example"),
    [
        ("if x <= 1 then a if x > 1 then b", {"x": None}),
        ("if x < 1 then a if (x > 1 or missing) then b", {"x": 1}),
        ("if (x <= 1 or missing) then a if x >= 1.0000000000000002 then b", None),
        ('column x: number, missing "1" if x < 1 then a if (x > 1 or missing) then b', None),
        ('column x: number, missing "2" if (x <= 1 or missing) then a', {"x": 1.5}),
        ("if (x <= 1.7976931348623157e308 or missing) then a", {"x": math.inf}),
        ("if c = oak then a if (c = ELM or missing) then b", {"c": "unseen"}),
        ("if c = oak then a if (c != OAK or missing) then b", None),
        ("if c = true then a if (c = false or missing) then b", None),
        (
            "if d <= 2024-01-01 then a if (d >= 2024-01-03 or missing) then b",
            {"d": datetime(2024, 1, 2)},
        ),
    ],
)
def test_the_smallest_holes(text, example):
    result = RuleSet.parse(f"{text} else c").check()
    assert result.exclusive and result.exhaustive == (example is None)
    assert [finding.example for finding in result.findings] == [example] * (example is not None)


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        (
            "combine add base y: 0, n: 0 if x > 1 then y: 2 "
            "if x > 2 then n: -1 if x > 3 then y: -1",
            [(1, 3), (2, 3)],
        ),
        ("predict number v if x > 1 then 2 if x > 2 then 2 if x < 2 then 3 else 0", [(1, 3)]),
        (
            "predict labels: a, b combine vote if x > 1 then a 90% "
            "if x > 2 then b 10% if x > 3 then a 20% else {}",
            [(1, 3)],
        ),
    ],
)
def test_conflicts_are_about_the_same_output(text, pairs):
    assert [f.rules for f in RuleSet.parse(text).check().findings if f.kind == "conflict"] == pairs


def test_a_large_tree_is_decided_in_few_steps():
    random, leaves = np.random.default_rng(0), [()]
    while len(leaves) < 1000:
        test = tests.Interval(str(random.choice(list("abcdefgh"))), high=random.normal())
        at = random.integers(len(leaves))
        with suppress(IfthenError):
            leaves[at : at + 1] = [
                tests.merge([*leaves[at], t]) for t in (test, tests.negate(test))
            ]
    schema = Schema(tuple(Column(name, "number") for name in "abcdefgh"))

    def checked(bodies):
        block = Block("first", tuple(Rule(body, (1.0,)) for body in bodies), Rule((), (0.0,)))
        return RuleSet(Model(schema, "number", "y", ("y",), (block,))).check(limit=400_000)

    whole = checked(leaves)
    assert whole.exclusive and whole.exhaustive and not whole.findings
    (hole,) = checked(leaves[:700] + leaves[701:]).findings
    assert all(holds(test, hole.example) for test in leaves[700])


def test_a_question_that_is_too_hard_is_not_decided():
    votes = ", ".join(f"v{at} > 0" for at in range(9))
    against = ", ".join(f"(v{at} <= 0 or missing)" for at in range(9))
    rules = RuleSet.parse(
        f"if at least 5 of ({votes}) then a if at least 5 of ({against}) then b "
        "if z > 0 then a else b"
    )
    hurried, full = rules.check(limit=40), rules.check()
    assert (hurried.exhaustive, hurried.never_fire) == (None, []) and 3 in hurried.blocks[
        0
    ].undecided
    assert "Exhaustive: not decided" in str(hurried)
    assert (full.exhaustive, full.never_fire) == (True, [3])
    with pytest.raises(IfthenError, match="steps"):
        rules.check(limit=0)


def test_the_command_checks_by_logic_and_on_data(run):
    text = 'if x <= 2 then a if x > 2 then b if 1 < x < 4 and c = "[b]\\u001b" then b else a'
    RuleSet.parse(text).save("model.json")
    pd.DataFrame({"x": [1, 3, None, 3, math.pi], "c": ["u", "u", "u", *["[b]\x1b"] * 2]}).to_csv(
        "rows.csv", index=False
    )
    result = json.loads(run("check", "model.json", "rows.csv", "--json").out)
    assert (result["exclusive"], result["exhaustive"], result["never_fire"]) == (False, False, [3])
    found = result["blocks"][0]["on_data"]
    assert (found["overlapping"], found["first_overlapping"], found["unused"]) == (2, 3, [3])
    assert (found["uncovered"], found["first_uncovered"]) == (1, 2)
    printed = run("check", "model.json").out
    assert "Every row of rule 3 is taken by rules 1, 2." in printed
    assert 'Rules 1 and 3 disagree on x = 1.5, c = "[b]\\u001b".' in printed
