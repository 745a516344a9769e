"""`ifthen mine`."""

import io
import json
import random
from itertools import combinations
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

from ifthen.formats import writers

_random = random.Random(0)
SHOP = [set(_random.sample("abcdefg", _random.randint(1, 5))) for _ in range(100)]
SHOP = [basket | {"z"} if {"a", "b"} <= basket else basket for basket in SHOP]


def holders(items):
    return sum(set(items) <= basket for basket in SHOP)


def frequent(least, longest=8):
    every = (own for n in range(1, longest + 1) for own in combinations("abcdefgz", n))
    return {own: holders(own) for own in every if holders(own) >= least}


@pytest.fixture
def mine(run):
    Path("shop.csv").write_text("".join(",".join(sorted(basket)) + "\n" for basket in SHOP))

    def result(*arguments, data="shop.csv"):
        finished = run("mine", data, "--json", "--show", 9999, *arguments)
        assert finished.code == 0, finished.err
        return json.loads(finished.out)

    return result


def test_the_default_rules_are_just_those_that_it_says(mine, run):
    def confidence(body, head):
        return holders((*body, head)) / holders(body)

    wanted = set()
    for own in frequent(5, 4):
        for head in own:
            body = tuple(item for item in own if item != head)
            parts = [part for n in range(1, len(body)) for part in combinations(body, n)]
            sure = confidence(body, head)
            is_new = all(confidence(part, head) < sure for part in parts)
            if body and is_new and sure >= max(0.5, 1.1 * holders(head) / 100 - 1e-9):
                wanted.add((body, head))
    found = mine()
    assert {(tuple(r["antecedents"]), *r["consequents"]) for r in found["rules"]} == wanted
    lifts = [rule["lift"] for rule in found["rules"]]
    assert lifts == sorted(lifts, reverse=True)
    assert found["complete"]
    printed = run("mine", "shop.csv", "--show", 3).out
    assert max(map(len, printed.splitlines())) <= 80
    words = " ".join(printed.split())
    for part in (
        "100 baskets of 8 items",
        "at least 5 baskets",
        "50%",
        "best 3",
        "if a and b then z",
    ):
        assert part in words


@pytest.mark.parametrize("support", ["7", "7%", "0.07"])
def test_support_in_three_spellings(mine, support):
    found = mine("--itemsets", "all", "--min-support", support)
    assert {tuple(row["itemsets"]): row["count"] for row in found["itemsets"]} == frequent(7)


def test_maximal_sets(mine):
    every = list(map(set, frequent(10)))
    found = mine("--itemsets", "maximal", "--min-support", 10)["itemsets"]
    assert {frozenset(row["itemsets"]) for row in found} == {
        frozenset(own) for own in every if not any(own < other for other in every)
    }


def test_a_part_is_called_a_part(mine, run):
    assert not mine("--top-k", 4)["complete"]
    assert "Kept only the most frequent 4 rules" in run("mine", "shop.csv", "--top-k", 4).out
    assert "Found 0 rules" in run("mine", "shop.csv", "--min-support", "99%").out


def test_the_best_by_a_measure_are_the_best(mine):
    assert mine("--top-k", 2, "--by", "lift")["rules"] == mine()["rules"][:2]


def test_the_summary_states_one_support(mine, run):
    least = min(rule["count"] for rule in mine("--top-k", 4)["rules"])
    words = " ".join(run("mine", "shop.csv", "--top-k", 4).out.split())
    assert f"4 rules. They have support of at least {least} baskets" in words


def test_a_column_stands_for_its_items(mine, loans):
    loans.to_csv("loans.csv", index=False)
    rules = mine("--consequents", "decision", "--antecedents", "age,home", data="loans.csv")[
        "rules"
    ]
    assert {rule["consequents"][0] for rule in rules} == {"decision = accept", "decision = refuse"}
    assert all("age" in item or "home" in item for rule in rules for item in rule["antecedents"])


@pytest.mark.parametrize("suffix", ["csv", "tsv.gz", "parquet", "jsonl", "json"])
def test_the_file_has_all_the_results(mine, run, suffix):
    asked = "--itemsets", "all", "--min-support", 1, "--show", 2
    name = f"out.{suffix}"
    assert run("mine", "shop.csv", *asked, "-o", name).code == 0
    if "sv" in suffix:
        frame = pd.read_csv(name, sep="," if suffix == "csv" else "\t")
        frame["itemsets"] = frame["itemsets"].str.split("; ")
    else:
        frame = (
            pd.read_parquet(name)
            if suffix == "parquet"
            else pd.read_json(name, lines="l" in suffix)
        )
    assert dict(zip(map(tuple, frame["itemsets"]), frame["count"], strict=True)) == frequent(1)


def test_batches_make_one_json_list():
    batches = (pa.record_batch({"n": pa.array(part, pa.int8())}) for part in ([], [1, 2], [], [3]))
    writers.writer_for(None, True, False)(batches, stream := io.BytesIO())
    assert json.loads(stream.getvalue()) == [{"n": 1}, {"n": 2}, {"n": 3}]


def test_items_stay_text(run):
    Path("odd.tsv").write_text("=1+1\t\x1b[2Jx\n=1+1\t\x1b[2Jx\ta;b\nc\n" * 5)
    asked = "mine", "odd.tsv", "--itemsets", "all", "--separator", "tab", "-o", "out.csv"
    printed = run(*asked).out
    assert "\x1b" not in printed
    assert "\\u001b[2Jx" in printed
    assert {"'=1+1", '\'=1+1; "a;b"'} <= set(pd.read_csv("out.csv")["itemsets"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--min-support 1.5", "--min-support 1.5 should be a share"),
        ("--min-confidence 80", "0.8 or 80%"),
        ("--itemsets maximal", "depends on --min-support"),
        ("--itemsets all --min-lift 2", "--min-lift is for rules"),
        ("--max-length 1", "A rule has at least 2 items"),
        ("--min-length 2", "--min-length is for itemsets"),
        ("--consequents milk", "no item 'milk'"),
        ("--min-support 1 --max-results 10 -o out.csv", "--max-results"),
        ("-o shop.csv", "destroy an input"),
    ],
)
def test_refusals_name_the_option(mine, run, arguments, message):
    finished = run("mine", "shop.csv", *arguments.split())
    assert (finished.code, finished.out) == (1, "")
    assert message in finished.err
    assert [path.name for path in Path().iterdir()] == ["shop.csv"]
