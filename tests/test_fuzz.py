"""Valid files with random damage must give a result or an IfthenError, and nothing else.

IFTHEN_FUZZ=50 tries fifty times as many.
"""

import json
import os
import re
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random

import pytest

import ifthen
from ifthen import IfthenError, RuleSet
from ifthen.formats import grammar, model_file

pytestmark = pytest.mark.filterwarnings("ignore::ifthen.Remark")

EFFORT = int(os.environ.get("IFTHEN_FUZZ", "1"))
MODELS = sorted((Path(__file__).parent / "models").glob("*.json"))
PIECES = [
    *"\"'\\{}[](),;:%#|?.@-+= \t\n\r\0\x0b\x1c\x85\xa0\u2028\ufeff\u201c\u2019é²٣İß",
    *("0", "-1", "007", "1e999", "-1e308", "1e-320", "nan", "inf", "9" * 30, "9" * 5000, "200%"),
    *("true", "null", '""', "''", "{}", "[]", "[[1]]", '{"a": 1}', "\\ud800", '"\\ud800"', "\\q"),
    *("0000-00-00", "9999-12-31T23:59:59.9999999", "2024-02-30", "missing", "else", "weight 0"),
]
VALUES = [None, True, -1, 0, 2, 10**30, 0.5, -1e308, 1e308, "", "age", "number", [], {}, [0], [[]]]

RULES = [
    """predict class "the end": accept, refuse, review
    cut-off refuse: 0.2
    column fee: number, decimal ",", missing "-1"
    column joined: date, day first
    if 30 < age <= 40 and fee > 2.5 then review  # a comment
    if home not in {own, "with family"} and joined >= 2024-01-01T08:30 then accept
    if at least 2 of (insured = true, (income > 30 or missing), age is missing)
      then refuse (80%; review 15%)
    else review""",
    "combine vote if age > 3 then 1 (70%) weight 2.5 if home = 007 then 2 else 1",
    "if age = 3 then {a 90%, b 60%; others 2%} confidence a 50% else {} confidence ()",
]
ARFF = [
    """% A comment
@relation 'small: -C 1'
@attribute size numeric
@attribute 'the kind' {a, 'b, c', "d"}
@attribute note string
@attribute day date "dd/MM/yyyy HH:mm"
@attribute seen date
@data
1.5,a,'it\\'s',"01/02/2020 10:30",2020-02-01T10:30:00
?,'b, c',two,?,2021-03-04 % Another
""",
    "@relation s\n@attribute a real\n@attribute b {x,y}\n@attribute c string\n@data\n"
    "{0 1.5, 1 y}\n{}\n{1 x, 2 'p q'}\n",
]
C45 = [
    "yes, no. | The classes\n\nsize: continuous.\nkind: a, b\\, c.\nid: ignore.\nn: discrete 3.\n",
    "1.5, a, 1, p, yes.\n?, b\\, c, 2, q, no | A comment\n3, a, 3, ?, no\n",
]
BASKETS = {
    "lists.csv": 'tea,milk\nbread,"jam, red",tea\nmilk\ntea,bread,NA\n',
    "numbered.csv": "id,Item 1,Item 2\n1,tea,milk\n2,bread,\n3,tea,0\n",
    "long.csv": "order,item,quantity\n1,tea,1\n1,milk,2\n2,tea,1\n3,jam,5\n3,tea,1\n",
    "matrix.csv": "id,tea,milk\na,1,0\nb,1,1\nc,0,1\n",
    "packed.csv": "id,items\n1,\"['tea', 'milk']\"\n2,\"['jam']\"\n3,\"['tea', 'jam']\"\n",
    "table.tsv": "age\thome\tday\n31\trent\t2020-01-02\n45.5\town\t2021-03-04\n52\town\t\n",
    "book.txt": "T1: tea, milk\nT2: bread\nT3: tea, jam\n",
    "fimi.dat": "1 2 3\n2 5\n1 3 5 8\n",
    "lists.json": '[["tea", "milk"], ["jam"], [1, 2.5, null]]',
    "named.json": '{"a": ["tea", "milk"], "b": ["jam"]}',
    "lines.jsonl": '["tea", "milk"]\n["jam"]\n[]\n',
    "records.jsonl": '{"id": 1, "items": ["tea", "milk"]}\n{"id": 2, "items": ["jam"]}\n',
}


def damaged(text, random):
    parts = re.findall(r"\w+|\W", text)
    for _ in range(random.choice([1, 1, 2, 4])):
        at = random.randrange(len(parts) + 1)
        own = random.choice(parts or [""])
        new = random.choice([[], [own], parts[at : at + 6] * 2, *[[random.choice(PIECES)]] * 3])
        parts[at : at + random.choice([0, 1, 1, 1, 1, 3, 12, len(parts)])] = new
    return "".join(parts)


def places(node):
    """Each list or dict within, with each of its keys."""
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from places(node[key])


def with_wrong_value(text, random):
    """Still JSON, so that the damage gets past the syntax."""
    document = json.loads(text)
    every = list(places(document))
    (node, key), (other, other_key) = random.choices(every, k=2)
    if random.random() < 0.25:
        del node[key]
    else:
        node[key] = json.loads(json.dumps(random.choice([*VALUES, other[other_key]])))
    return json.dumps(document)


def variants(texts, n_each, damage=damaged):
    random = Random(0)
    return (damage(text, random) for text in texts for _ in range(n_each * EFFORT))


@contextmanager
def surviving(text):
    try:
        yield
    except IfthenError as error:
        assert len(str(error)) < 1000, text
    except Exception as error:
        error.add_note(f"The input was {text!r}")
        raise


def use(rules, path):
    """What opens must also print, save, open again and predict."""
    str(rules)
    rules.to_frame()
    rules.save(path)
    try:
        assert ifthen.load(path) == rules
    except IfthenError as error:
        raise AssertionError("It was saved, but does not open.") from error
    with suppress(IfthenError):
        rules.predict({column.name: [None] for column in rules.schema.columns} or [[0]])


def test_rule_text(tmp_path):
    printed = [str(ifthen.load(path)) for path in MODELS]
    for text in (*variants(RULES, 100), *variants(printed, 20)):
        with surviving(text):
            use(RuleSet.parse(text), tmp_path / "again.json")


@pytest.mark.parametrize("damage", [damaged, with_wrong_value])
def test_model_files(tmp_path, damage):
    for text in variants([path.read_text("utf-8") for path in MODELS], 10, damage):
        (tmp_path / "model.json").write_bytes(text.encode())
        with surviving(text):
            use(ifthen.load(tmp_path / "model.json"), tmp_path / "again.json")


def test_arff(tmp_path):
    for text in variants(ARFF, 100):
        (tmp_path / "table.arff").write_bytes(text.encode())
        with surviving(text):
            ifthen.read(tmp_path / "table.arff")


def test_c45(tmp_path):
    names, cases = C45
    pairs = [(text, cases) for text in variants([names], 80)]
    for pair in pairs + [(names, text) for text in variants([cases], 50)]:
        for suffix, text in zip(("names", "data"), pair, strict=True):
            (tmp_path / f"table.{suffix}").write_bytes(text.encode())
        with surviving(pair):
            ifthen.read(tmp_path / "table.names")


@pytest.mark.parametrize("name", BASKETS)
def test_baskets(tmp_path, name):
    for text in variants([BASKETS[name]], 20):
        (tmp_path / name).write_bytes(text.encode())
        with surviving(text):
            baskets = ifthen.read_baskets(tmp_path / name)
            "".join(map(str, baskets.items)).encode()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("if a > 1 then 1e999 else 2", "Line 1: '1e999' is too large"),
        ('if a = "\\ud800" then b else c', "Line 1: .* stands for no character"),
        ('else\n"C:\\data"', "Line 2: .* write a backslash as two"),
        ("if at least 1.5 of (a > 1, b > 2) then b else c", "needs a whole number"),
        (f"else {'9' * 1001}", "up to 1,000 digits"),
        (f"else a ({'9' * 2_000_000}%)", "up to 1,000 digits"),
        ("if at least 1 of (at least 1 of (a > 1)) then b else c", "cannot make sense"),
        (f"predict class: {str([*range(8000)])[1:-1]} {'combine add ' * 8000}", "over the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_what_rule_text_cannot_hold_is_named(text, message):
    with pytest.raises(IfthenError, match=message):
        RuleSet.parse(text)


def test_size_is_limited(monkeypatch):
    monkeypatch.setattr(grammar, "MOST_CHARACTERS", 5)
    monkeypatch.setattr(model_file, "MOST_BYTES", 5)
    with pytest.raises(IfthenError, match="up to 5 characters"):
        RuleSet.parse("else a")
    with pytest.raises(IfthenError, match="the limit for a model"):
        ifthen.load(MODELS[0])


@pytest.mark.parametrize("read", [ifthen.load, ifthen.read_baskets])
@pytest.mark.parametrize("depth", [30, 100_000])
def test_nesting_is_limited(tmp_path, read, depth):
    (tmp_path / "deep.json").write_text('{"a":' + "[" * depth + "]" * depth + "}")
    with pytest.raises(IfthenError, match="nested over 30 deep"):
        read(tmp_path / "deep.json")


def test_items_may_hold_brackets_and_escapes_but_not_half_a_character(tmp_path):
    path, items = tmp_path / "baskets.json", ["\\", '"' + "[" * 50, "\U0001f375", "\\ud800"]
    path.write_text(json.dumps([items]))
    assert ifthen.read_baskets(path).items == items
    path.write_text(json.dumps([["\ud83c"]]))
    with pytest.raises(IfthenError, match="half of a character"):
        ifthen.read_baskets(path)


@pytest.mark.parametrize(
    ("name", "start", "repeated", "end"),
    [
        ("rules.txt", "", "\n", "x"),
        ("rules.txt", "if a ", "\u2018", ""),
        ("rules.txt", "if a ", "\u201e", ""),
        ("rules.txt", "if a ", '"\\', ""),
        ("rules.txt", "if ", "(", ""),
        ("table.arff", "@attribute a {", '"\\', "\n@data\n1"),
        ("table.names", "a, b.\n", "x", ""),
    ],
)
def test_long_runs_are_refused_at_once(tmp_path, name, start, repeated, end):
    (tmp_path / name).write_bytes((start + repeated * 200_000 + end).encode())
    read, began = ifthen.load if name == "rules.txt" else ifthen.read, time.process_time()
    with pytest.raises(IfthenError):
        read(tmp_path / name)
    assert time.process_time() - began < 2
