import datetime as dt
import gzip

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ifthen.messages import IfthenError

ARFF = r"""% A comment
@RELATION 'made up'
@attribute 'leg count' INTEGER [0,9]
@attribute kind{ 'a, b', "it's", '?', unused } % why
@attribute note string
@attribute day date "dd/MM/yyyy"
@attribute moment date

@data
4, 'a, b', 'O\'Neil 5%', 31/01/2024, 2024-01-31T10:00:00
% between rows
?,"it's",d'Arc,?,?  % at the end
'2','?',?,'01/02/2024','2024-02-01'
"""
SMALL = "@relation r\n@attribute n real\n@attribute c {no,yes}\n@data\n"


@pytest.mark.parametrize("name", ["table.arff", "table.txt"])
def test_dense_arff(read, name):
    found = read(ARFF.replace("\n", "\r\n"), name)
    assert found.columns == {
        "leg count": [4.0, None, 2.0],
        "kind": ["a, b", "it's", "?"],
        "note": ["O'Neil 5%", "d'Arc", None],
        "day": [dt.datetime(2024, 1, 31), None, dt.datetime(2024, 2, 1)],
        "moment": [dt.datetime(2024, 1, 31, 10), None, dt.datetime(2024, 2, 1)],
    }
    assert found.table["leg count"].type == pa.float64()
    assert found.table["kind"].chunk(0).dictionary.to_pylist() == ["a, b", "it's", "?", "unused"]


def test_arff_separated_by_tabs(read):
    assert read(SMALL + "1\tno\n2  yes\n", "t.arff").columns == {"n": [1, 2], "c": ["no", "yes"]}


def test_sparse_arff(read):
    found = read(SMALL + "{0 1.5,1 yes}\n{}\n{1 'x, y'} % it's new\n{ 0 ?, 1 ? }\n", "t.arff")
    assert found.columns == {"n": [1.5, 0, 0, None], "c": ["yes", "no", "x, y", None]}


def test_a_huge_sparse_table_is_refused(read):
    header = "".join(f"@attribute a{number} real\n" for number in range(2_000))
    with pytest.raises(IfthenError, match="over the limit of 100,000,000 cells"):
        read(header + "@data\n" + "{}\n" * 50_001, "t.arff")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SMALL + "1,no\n2\n", "1 field on line 6"),
        (SMALL + "1,no\n\n2,no\nmany,no\n3,no\n", "'many' on line 8 .* not a number"),
        (SMALL + "1,'no\n", "quote on line 5"),
        (SMALL + "{0 1}\n{0 many}\n", "'many' on line 6"),
        (SMALL + "{0 1}\n{2 1}\n", "line 6 .* not sparse"),
        (SMALL + "{0 1}\n{yes}\n", "line 6 .* not sparse"),
        (SMALL + "{0 1}\n1,no\n", "line 6 .* not sparse"),
        (SMALL + "{0 1}, {5}\n", "line 5 .* not sparse"),
        ("@attribute bag relational\n@data\n", "'relational' on line 1"),
        ("a,b\n1,2\n", "not ARFF"),
    ],
)
def test_faulty_arff(read, content, message):
    with pytest.raises(IfthenError, match=message):
        read(content, "t.arff")


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    rows=st.lists(
        st.tuples(st.floats(allow_nan=False), st.text("a ,%?'\"\\{}\n1", max_size=5)),
        min_size=1,
        max_size=5,
    ),
    form=st.sampled_from(["{},'{}'\n", "{{0 {}, 1 '{}'}}\n"]),
)
def test_arff_values_come_back(read, rows, form):
    escapes = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n"})
    body = "".join(form.format(number, text.translate(escapes)) for number, text in rows)
    found = read("@attribute n real\n@attribute s string\n@data\n" + body, "t.arff")
    assert list(zip(*found.columns.values(), strict=True)) == rows


NAMES = (
    "| About: things\n>50K, <=50K. | classes\n\nage: continuous.\n"
    "job: U.S.-gov,\n  a\\, b.\nzip: discrete 9\n"
)


@pytest.mark.parametrize("given_name", ["pay.names", "pay.data.gz", "pay.test"])
def test_c45(read_path, tmp_path, given_name):
    (tmp_path / "pay.names").write_text(NAMES)
    cases = "039, U.S.-gov, 01, >50K{0}\n?, a\\, b, ?, <=50K{0} | why\n\n"
    (tmp_path / "pay.data.gz").write_bytes(gzip.compress(cases.format("").encode()))
    (tmp_path / "pay.test").write_text("|1x3 Cross validator\n" + cases.format("."))
    found = read_path(tmp_path / given_name)
    assert list(found.columns.items()) == [
        ("age", [39.0, None]),
        ("job", ["U.S.-gov", "a, b"]),
        ("zip", ["01", None]),
        ("class", [">50K", "<=50K"]),
    ]
    assert pa.types.is_dictionary(found.table["class"].type)


@pytest.mark.parametrize(
    ("names", "columns"),
    [
        ("y, n.\nid: ignore.\nclass: a, b.\n", {"class_2": ["a"], "class": ["y"]}),
        ("ok.\nn: continuous.\nok: a, b.\nc: y, n.\n", {"n": [7.0], "ok": ["a"], "c": ["y"]}),
        ("1. Title: Some Plants\n2. Sources: a book.\n", {"x0": ["7"], "x1": ["a"], "x2": ["y"]}),
    ],
)
def test_other_names_files(read_path, tmp_path, names, columns):
    (tmp_path / "t.names").write_text(names)
    (tmp_path / "t.data").write_text("7,a,y\n")
    assert list(read_path(tmp_path / "t.data").columns.items()) == list(columns.items())


def test_names_without_data(read):
    with pytest.raises(IfthenError, match=r"no \.data file"):
        read(NAMES, "alone.names")
