"""Every way of giving baskets leads to the same baskets."""

import gzip
import json
import random
import tracemalloc
import warnings
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import ifthen
from ifthen import IfthenError, Remark, read_baskets

pytestmark = pytest.mark.filterwarnings("ignore::ifthen.Remark")

GOODS = ["whole milk", "bread", "butter", "crème fraîche", "eggs", "jam", "green tea", "rice"]
_random = random.Random(0)
SHOP = [_random.sample(GOODS, _random.randint(1, 5)) for _ in range(40)]
WANTED = list(map(set, SHOP))
FLAGS = pd.DataFrame([{good: good in basket for good in GOODS} for basket in SHOP])
PADDED = pd.DataFrame([basket + [None] * (5 - len(basket)) for basket in SHOP])
PAIRS = [(at, good) for at, basket in enumerate(SHOP, 101) for good in basket]
LONG = pd.DataFrame(PAIRS, columns=["who", "what"])
NAMED = FLAGS.apply(lambda own: own.map({True: own.name, False: None}))


def sets(data, **reading):
    return list(map(set, read_baskets(data, **reading).to_lists()))


def lines(separator=",", width=0, pad="", lead=lambda at: []):
    rows = ([*lead(at), *b, *[pad] * (width - len(b))] for at, b in enumerate(SHOP, 1))
    return "".join(separator.join(row) + "\n" for row in rows)


def purchases(form):
    return "".join(form.format(*pair, 1 + at % 5 // 3) + "\n" for at, pair in enumerate(PAIRS))


@pytest.fixture
def file(tmp_path):
    def write(text, name="baskets.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


ITEMS = st.one_of(
    st.integers(), st.text(max_size=2), st.sampled_from([2.5, None, (1, 2), Fraction(1, 3)])
)


@given(st.one_of(*(st.lists(st.lists(of)) for of in (ITEMS, st.integers(), st.text(max_size=2)))))
def test_items_come_back_as_they_were_given(baskets):
    found = read_baskets(baskets, layout="lists").to_lists()
    wanted = [
        [item for item in dict.fromkeys(basket) if item not in (None, "")] for basket in baskets
    ]
    assert repr(found) == repr(wanted)


def test_a_fraction_among_whole_numbers_is_not_cut_short():
    assert sets([[1, 2], [2.5, float("nan")], None]) == [{1, 2}, {2.5}, set()]


GIVEN = {
    "tuples": lambda: tuple(map(tuple, SHOP)),
    "frozensets": lambda: list(map(frozenset, SHOP)),
    "generators": lambda: (iter(basket) for basket in SHOP),
    "arrays": lambda: list(map(np.array, SHOP)),
    "series": lambda: pd.Series(SHOP),
    "arrow": lambda: pa.array(SHOP),
    "by name": lambda: dict(enumerate(SHOP)),
    "amounts": lambda: [dict.fromkeys(basket, 2) for basket in SHOP],
    "column of lists": lambda: pd.DataFrame({"id": range(40), "bought": SHOP}),
    "polars lists": lambda: pl.DataFrame({"bought": SHOP}),
    "padded frame": lambda: PADDED,
    "booleans": lambda: FLAGS,
    "ones": lambda: FLAGS * 1.0,
    "ones and gaps": lambda: (FLAGS * 1).where(FLAGS),
    "quantities": lambda: FLAGS * 3,
    "sparse frame": lambda: (FLAGS * 1).astype(pd.SparseDtype(int, 0)),
    "polars flags": lambda: pl.from_pandas(FLAGS),
    "long": lambda: pd.DataFrame(PAIRS, columns=["Order ID", "Product"]).assign(price=2.5),
    "long by its shape": lambda: LONG,
    "long by its index": lambda: LONG.set_index("who"),
    "long series": lambda: LONG.set_index("who")["what"],
    "long in two levels": lambda: LONG.assign(n=1).set_index(["who", "what"]),
    "items under their names": lambda: NAMED,
    "padded with blanks": lambda: PADDED.fillna("").to_numpy().tolist(),
    "padded with 0": lambda: [basket + [0] * (5 - len(basket)) for basket in SHOP],
}


@pytest.mark.parametrize("name", GIVEN)
def test_objects(name):
    assert sets(GIVEN[name]()) == WANTED


@pytest.mark.parametrize("make", [np.array, sparse.csr_array, sparse.coo_matrix, np.ndarray.tolist])
def test_a_matrix_without_names_has_positions_for_items(make):
    wanted = [set(map(GOODS.index, basket)) for basket in SHOP]
    assert sets(make(FLAGS.to_numpy() * 1)) == wanted


def test_a_small_pivot_table_keeps_its_first_column():
    counts = pd.crosstab(pd.Series([1, 1, 2, 3, 3]), pd.Series(list("abcaa")))
    assert sets(counts) == [{"a", "b"}, {"c"}, {"a"}]


def test_a_stored_zero_is_no_item():
    assert sets(sparse.csr_array(([1, 0, 2], [0, 1, 2], [0, 2, 3]))) == [{0}, {2}]


def test_many_products_are_never_made_dense():
    codes = np.random.default_rng(0).integers(0, 60_000, (40_000, 3))
    matrix = sparse.csr_array((np.ones(codes.size), codes.ravel(), np.arange(40_001) * 3))
    long = pd.DataFrame({"basket": np.arange(40_000).repeat(3), "item": codes.ravel()})
    wanted = list(map(set, codes.tolist()))
    for data in (codes.tolist(), matrix, long):
        tracemalloc.start()
        baskets = read_baskets(data)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 60e6
        assert list(map(set, baskets.to_lists())) == wanted


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from("xy"), st.integers(0, 5)), min_size=1))
def test_a_long_table_is_grouped_in_any_order(rows):
    wanted = {}
    for *key, item in rows:
        wanted.setdefault(tuple(key), set()).add(item)
    frame = pd.DataFrame(rows, columns=["a", "b", "c"])
    assert sets(frame, basket=["a", "b"], item="c") == list(wanted.values())


NAMES = "Item 1,Item 2,Item 3,Item 4,Item 5\n"
TEXTS = {
    "ragged": lines(),
    "semicolons": lines(";"),
    "tabs": lines("\t"),
    "stray spaces": lines(" , "),
    "padded": lines(width=5),
    "padded with NA": lines(width=5, pad="NA"),
    "numbered header": NAMES + lines(width=5),
    "repeated header": NAMES + lines(width=5).replace("\n", "\n" + NAMES, 1),
    "named header": "first,second,third,fourth,fifth\n" + lines(width=5),
    "one name": "Items\n" + lines(),
    "title": "Sales in March\n\n" + lines(),
    "title and header": "Sales,,,,\n" + NAMES + lines(width=5),
    "double spaced": lines().replace("\n", "\n\n"),
    "textbook labels": "".join(f"T{at}: {', '.join(b)}\n" for at, b in enumerate(SHOP)),
    "printed lists": "".join(f"{basket}\n" for basket in SHOP),
    "notes": lines() + "\nExported by the till\n",
    "empty rows": lines(width=5).replace("\n", "\n,,,,\n", 3),
    "letter case": lines().replace("bread", "BREAD", 2),
    "numbers first": lines(lead=lambda at: [str(at)]),
    "codes and dates first": lines(lead=lambda at: [f"T{at}", "2024-03-01"]),
    "ids under a header": "Transaction," + NAMES + lines(width=5, lead=lambda at: [f"T{at}"]),
    "as pandas saves it": PADDED.to_csv(),
    "one quoted column": "".join(f'"{",".join(basket)}"\n' for basket in SHOP),
    "one named column": pd.DataFrame({"bought": map(", ".join, SHOP)}).to_csv(index=False),
    "a column beside ids": "".join(f"T{at},{';'.join(b)}\n" for at, b in enumerate(SHOP)),
    "python lists": pd.DataFrame({"items": SHOP}).to_csv(),
    "long": "receipt,article\n" + "".join(f"{at},{good}\n" for at, good in PAIRS),
    "long without names": "".join(f"T{at},{good}\n" for at, good in PAIRS),
    "matrix with ids": (FLAGS * 1).rename_axis("invoice").to_csv(),
    "padded with 0": lines(width=5, pad="0"),
    "numbered and padded with 0": lines(width=5, pad="0", lead=lambda at: [str(at - 1)]),
    "items under their names": NAMED.to_csv(index=False),
    "items under their names, with ids": NAMED.rename_axis("nr").to_csv(),
    "long in German": "Bestellnummer;Artikel;Menge\n" + purchases("{0};{1};{2}"),
    "long by its shape": "student,course,qty\n" + purchases("s{0},{1},{2}"),
    "long with amounts and no names": purchases("{0},{1},{2}"),
    "long with details": "Name,Email,Count,Line\n" + purchases("#{0},u{0}@x.org,{2},{1}"),
    "ticks": FLAGS.map({True: "x", False: ""}.get).to_csv(index=False),
}


@pytest.mark.parametrize("name", TEXTS)
def test_text_files(file, name):
    assert sets(file(TEXTS[name])) == WANTED


def test_other_formats(tmp_path, file):
    PADDED.to_excel(tmp_path / "a.xlsx", header=False, index=False, startrow=2)
    pd.DataFrame({"items": SHOP}).to_parquet(tmp_path / "a.parquet")
    pd.DataFrame({"items": SHOP}).to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    head = "".join(f"@attribute '{good}' {{t}}\n" for good in GOODS)
    body = FLAGS.map({True: "t", False: "?"}.get).to_csv(index=False, header=False)
    file(f"@relation shop\n{head}@data\n{body}", "a.arff")
    for suffix in ("xlsx", "parquet", "jsonl", "arff"):
        assert sets(tmp_path / f"a.{suffix}") == WANTED, suffix


@pytest.mark.parametrize("sizes", [(1, 6), (4, 4)])
def test_fimi_items_are_ints(tmp_path, sizes):
    baskets = [_random.sample(range(30), _random.randint(*sizes)) for _ in range(50)]
    text = "".join(" ".join(map(str, basket)) + " \n" for basket in baskets)
    (tmp_path / "a.dat.gz").write_bytes(gzip.compress(text.encode()))
    with warnings.catch_warnings(action="error"):
        assert read_baskets(tmp_path / "a.dat.gz").to_lists() == baskets


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("a,b,c\nd,e\n", ["abc", "de"]),
        ("a,b\na,b,c\na\n", ["ab", "abc", "a"]),
        ("a,b,c\nb,c,d\nc,a,d\n", ["abc", "bcd", "acd"]),
        ("a,b\nb,c\nc,a\na,c\n", ["ab", "bc", "ac", "ac"]),
        ("1,a,b\n2,a,c,d\n3,b,c\n", ["ab", "acd", "bc"]),
        ("T1,a,b\nT2,a,c,d\nT3,b,c\n", ["ab", "acd", "bc"]),
        ("a\nb\na\n", ["a", "b", "a"]),
        ("I,J,K\nJ,L\nJ,M\nI,J,L\n", ["IJK", "JL", "JM", "IJL"]),
    ],
)
def test_tiny_files_lose_no_row(file, text, wanted):
    assert sets(file(text)) == list(map(set, wanted))


def test_rare_items_in_even_rows_are_lists(file):
    baskets = [[f"p{n}" for n in _random.sample(range(9000), 3)] for _ in range(900)]
    text = "".join(",".join(basket) + "\n" for basket in baskets)
    assert sets(file(text)) == list(map(set, baskets))
    with pytest.raises(IfthenError, match=r"items .* or measurements"):
        read_baskets(file(text.replace("p", "")))


def test_guesses_are_told_and_can_be_overruled(file):
    with pytest.warns(Remark, match="'x0' to name the baskets"):
        read_baskets(numbered := file(TEXTS["numbers first"]))
    assert sets(numbered, keep="x0")[0] == {"1", *SHOP[0]}
    with pytest.warns(Remark, match="count as one"):
        read_baskets(cased := file(TEXTS["letter case"]))
    assert {"bread", "BREAD"} <= set(read_baskets(cased, exact=True).items)
    with pytest.warns(Remark, match="same 'receipt' as a basket"):
        read_baskets(long := file(TEXTS["long"]))
    assert read_baskets(long, layout="table").n_baskets == len(PAIRS)


@pytest.mark.parametrize(
    ("data", "reading", "message"),
    [
        (["milk,bread", "jam"], {}, "Basket 1 is the string 'milk,bread'"),
        ([[["milk"]]], {}, "hashable"),
        ({"t1": ["a", "b"], "t2": ["b", "c"]}, {}, "baskets or columns"),
        (FLAGS, {"columns": GOODS}, "sparse matrix or an array"),
        (np.eye(3), {"columns": ["a", "b"]}, "3 different names"),
        (7, {}, "not a int"),
        (SHOP, {"layout": "wide"}, "one of lists"),
        (SHOP, {"header": True}, "only for files"),
        (pd.DataFrame([[1, 5], [1, 7], [2, 5], [3, 7]]), {}, "say which"),
        (pd.DataFrame({"a": [1, 1], "b": [2, 3], "c": [4, 5]}), {"basket": "a"}, "with item="),
        (pd.DataFrame({"a": [1, None], "b": [2, 3]}), {"layout": "long"}, "fill in each row"),
        (FLAGS.assign(shop="north"), {"layout": "matrix"}, "'shop' has 'north'"),
    ],
)
def test_bad_input_names_its_cause(data, reading, message):
    with pytest.raises(IfthenError, match=message):
        read_baskets(data, **reading)


def test_a_table_has_items_that_are_true_of_their_rows(loans, file):
    frame = loans.assign(id=range(400), rooms=loans.age % 3)
    baskets = read_baskets(file(frame.to_csv(index=False)), ignore="noise")
    assert list(baskets.columns) == ["income", "age", "home", "decision", "rooms"]
    assert {"home = rent", "rooms = 2"} <= set(baskets.items)
    held = baskets.to_lists()
    for item in baskets.items:
        column, equals, value = item.partition(" = ")
        truth = frame[column].astype(str) == value if equals else frame.eval(item)
        assert [item in basket for basket in held] == truth.tolist()
    shares = [frame.eval(baskets.items[code]).mean() for code in baskets.columns["income"]]
    assert shares == pytest.approx([0.25] * 4, abs=0.1)


@given(st.lists(st.integers(-40, 40).map(lambda n: n**3 / 8), min_size=2), st.integers(2, 6))
def test_each_number_is_in_just_one_interval(values, bins):
    baskets = read_baskets(pd.DataFrame({"x": values}), layout="table", bins=bins)
    assert len(baskets.items) <= bins
    for x, basket in zip(values, baskets.to_lists(), strict=True):
        true = [item for item in baskets.items if eval(item.replace(" = ", " == "), {"x": x})]
        assert basket == true
        assert len(true) == (len(set(values)) > 1)


def test_dates_are_cut_at_round_moments():
    days = pd.DataFrame({"day": pd.date_range("2020-01-01", "2021-12-31")})
    assert read_baskets(days, bins=2).items == ["day < 2021-01-01", "day >= 2021-01-01"]


def test_tables_whose_columns_share_values_stay_tables(file):
    random = np.random.default_rng(0)
    board = pd.DataFrame(random.choice(list("xob"), (60, 6)), columns=list("pqrstu"))
    games = pd.DataFrame([random.choice(GOODS, 2, False) for _ in range(200)], columns=["a", "b"])
    sizes = pd.DataFrame(random.integers(1, 50, (60, 3)), columns=["x1", "x2", "x3"])
    survey = board.set_axis([f"q{n}" for n in range(1, 7)], axis=1).replace({"q6": {"x": None}})
    for frame in (board, games, sizes, survey):
        assert read_baskets(frame).layout == "table"
        assert read_baskets(file(frame.to_csv(index=False))).layout == "table"


def test_baskets_are_read_once_and_mined_often():
    baskets = read_baskets(pd.DataFrame(PAIRS), basket=0, item=1)
    found = ifthen.mine_itemsets(baskets, 1, max_length=1)
    assert {(*row["itemsets"], row["count"]) for row in found} == set(FLAGS.sum().items())


def test_rows_of_several_items_are_joined_by_their_basket(file):
    cells = ["tea, milk", "jam", "tea", "milk, jam", "tea, jam", "rice"]
    frame = pd.DataFrame({"order_id": [1, 1, 2, 2, 3, 3], "product": cells})
    wanted = [{"tea", "milk", "jam"}, {"tea", "milk", "jam"}, {"tea", "jam", "rice"}]
    assert sets(frame, basket="order_id", item="product") == sets(frame) == wanted
    assert sets(frame.set_index("order_id"), basket="order_id", item="product") == wanted
    assert sets(frame, layout="long")[0] == {"tea, milk", "jam"}
    ragged = "".join(f"{at // 2},{cell}\n" for at, cell in enumerate(cells))
    assert sets(file(ragged), basket="x0") == wanted
    frame["product"] = [
        "[tea, [milk, jam]]",
        "NULL",
        "[tea]",
        "[milk, jam]",
        "[tea, jam]",
        "[rice]",
    ]
    assert sets(frame, basket="order_id", item="product") == wanted


def test_results_are_not_mined_again():
    itemsets = ifthen.mine_itemsets(SHOP, 0.2)
    for found in (itemsets, itemsets.to_frame(), ifthen.mine_rules(SHOP, 2).to_frame()):
        with pytest.raises(IfthenError, match="pass the baskets"):
            ifthen.mine_rules(found, 0.5)


def test_a_doubtful_long_table_gets_a_hint():
    frame = LONG.assign(maker=LONG.what.str[::-1], n=2.5)
    with pytest.warns(Remark, match="basket='who' with item"):
        assert read_baskets(frame).layout == "table"


@pytest.mark.parametrize(
    "text",
    [
        "CA,NA\nCA,MX,NA\nCA,MX\n" * 9,
        "250.00,401.9\n428.0,401.9,250.00\n401.9\n" * 5,
        "tea,milk,0\njam,0,0\nmilk,jam,tea\nmilk,0,0\n" * 5,
        "7,3,0\n5,0,0\n3,5,7\n3,0,0\n" * 5,
    ],
)
def test_items_are_told_from_padding_and_measurements(file, text):
    found = [set(map(str, basket)) for basket in sets(file(text))]
    assert found == [set(line.split(",")) - {"0"} for line in text.split()]


def test_prices_after_the_items_are_not_codes(file):
    with pytest.raises(IfthenError, match="fields on line"):
        read_baskets(file("".join(f"{','.join(b)},{at}.99\n" for at, b in enumerate(SHOP))))


def test_padding_is_told_and_can_be_kept(file):
    with pytest.warns(Remark, match="'NA' as padding"):
        read_baskets(padded := file(TEXTS["padded with NA"]))
    assert "NA" in read_baskets(padded, exact=True).items


def test_json_is_read_as_in_python(file):
    assert sets(file(json.dumps(SHOP, indent=1), "a.json")) == WANTED
    assert sets(file(json.dumps(dict(enumerate(SHOP))), "a.json")) == WANTED
    assert sets(file("\n".join(map(json.dumps, SHOP)), "a.jsonl")) == WANTED
    with pytest.raises(IfthenError, match="Line 2 of"):
        read_baskets(file('["tea"]\n["jam"\n', "a.jsonl"))


@pytest.mark.parametrize("make", [np.array, sparse.csr_array])
def test_a_matrix_can_be_given_names(make):
    assert sets(make(FLAGS.to_numpy() * 2), columns=np.array(GOODS)) == WANTED


def test_only_items_that_occur_are_counted():
    assert repr(read_baskets(FLAGS.assign(unsold=False))) == "40 baskets of 8 items"
