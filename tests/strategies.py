"""Generated models, and rows for them, with awkward names, gaps and ties."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from msgspec.structs import replace

from ifthen.rules.conditions import AtLeast, Category, Interval, Missing
from ifthen.rules.model import Block, Model, Rule
from ifthen.rules.schema import Column, Schema

NUMBERS = [-1e300, -2.5, 0.0, 1e-7, 0.1, 0.30000000000000004, 3.0, 1e22]
SECONDS = [-86400.0, 0.0, 1e9, 1e9 + 0.25, 1709164800.0]
WORDS = ["oak", "and", "007", "3", 'say "hi"', "a, b}", "new\nline", "é", "# x", "true", "\u202e"]
VALUES = {"number": NUMBERS, "date": SECONDS, "category": WORDS, "boolean": ["false", "true"]}
NAMES = ["weight", "cost (net)", "2nd", "class", "if", "at", "x.y-z", "kind=x", "base", "least", ""]
CLASSES = [("no", "yes"), (3, 8, 11), (False, True), ("else", "a b", "1"), (-1.0, 2.0)]


@st.composite
def tests_on(draw, column):
    values, or_missing = VALUES[column.kind], draw(st.booleans())
    if draw(st.integers(0, 5)) == 0:
        return Missing(column.name, draw(st.booleans()))
    listed = draw(st.lists(st.sampled_from(values), min_size=1, max_size=2, unique=True))
    if not column.is_ordered:
        return Category(column.name, tuple(listed), draw(st.booleans()), or_missing)
    ends = sorted(listed) if len(listed) == 2 else draw(st.permutations([None, listed[0]]))
    closed = [end is not None and draw(st.booleans()) for end in ends]
    return Interval(column.name, *ends, *closed, or_missing)


@st.composite
def conditions(draw, columns):
    chosen = draw(st.lists(st.sampled_from(columns), min_size=1, max_size=3, unique=True))
    tests = tuple(draw(tests_on(column)) for column in chosen)
    if draw(st.integers(0, 3)) == 0:
        return (AtLeast(draw(st.integers(1, len(tests))), tests),)
    return tests


@st.composite
def blocks(draw, columns, n_outputs, ways=("first", "vote", "add")):
    combine = draw(st.sampled_from(ways))
    points = st.sampled_from([None, -0.3, 0.0, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0])
    outcomes = st.tuples(*[points] * n_outputs)
    weights = st.sampled_from([1.0, 0.1, 3.0] if combine == "vote" else [1.0])
    rules = st.lists(st.builds(Rule, conditions(columns), outcomes, weights), max_size=4)
    return Block(combine, tuple(draw(rules)), Rule((), draw(outcomes)))


@st.composite
def models(draw):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=4, unique=True))
    columns = tuple(Column(name, draw(st.sampled_from(list(VALUES)))) for name in names)
    task = draw(st.sampled_from(["class", "class", "labels", "number", "action", "anomaly"]))
    if task == "anomaly":
        every = draw(st.lists(blocks(columns, 1, ["add"]), min_size=1, max_size=2))
        return Model(Schema(columns), task, None, ("anomaly",), tuple(every), cutoffs=(0.3,))
    outputs = ("price",) if task == "number" else draw(st.sampled_from(CLASSES))
    links = {"class": ["none", "softmax"], "labels": ["none", "logistic"], "number": ["none"]}
    has_cutoff = task != "number" and draw(st.booleans())
    cutoffs = (*[None] * (len(outputs) - 1), 0.3) if has_cutoff else ()
    every = tuple(draw(st.lists(blocks(columns, len(outputs)), min_size=1, max_size=2)))
    link = draw(st.sampled_from(links.get(task, ["none"])))
    return Model(Schema(columns), task, "price", outputs, every, link, cutoffs)


@st.composite
def label_models(draw):
    """Blocks that choose among label sets, or rules with confidences."""
    model = draw(models().filter(lambda model: not model.gives_number))
    columns, n_labels = model.schema.columns, len(model.outputs)
    model = replace(model, task="labels", link="none", cutoffs=())
    if draw(st.booleans()):
        block = draw(blocks(columns, n_labels).filter(lambda block: block.combine != "add"))
        shares = st.tuples(*[st.sampled_from([None, 0.0, 0.02, 0.02, 0.9, 1.0])] * n_labels)
        *rules, default = (replace(rule, confidence=draw(shares)) for rule in block.with_default)
        return replace(model, blocks=(Block(block.combine, tuple(rules), default),))
    label_sets = st.sets(st.integers(0, n_labels - 1)).map(sorted).map(tuple)
    lists = st.lists(
        st.lists(label_sets, min_size=1, max_size=3, unique=True), min_size=1, max_size=4
    )
    every = [replace(draw(blocks(columns, len(sets))), sets=tuple(sets)) for sets in draw(lists)]
    return replace(model, blocks=tuple(every), link=draw(st.sampled_from(["none", "calibrated"])))


def rows_for(model, n_rows=40):
    """The same rows as dicts of plain values, and as a frame."""
    random, plain, typed = np.random.default_rng(0), {}, {}
    for column in model.schema.columns:
        pool = [*VALUES[column.kind], None, *["unseen"] * (column.kind == "category")]
        plain[column.name] = values = [pool[i] for i in random.integers(len(pool), size=n_rows)]
        is_date = column.kind == "date"
        typed[column.name] = pd.to_datetime(values, unit="s") if is_date else values
    rows = [dict(zip(plain, row, strict=True)) for row in zip(*plain.values(), strict=True)]
    return rows, pd.DataFrame(typed)
