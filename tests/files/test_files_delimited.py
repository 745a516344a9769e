import csv
import gzip
import io

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ifthen.messages import IfthenError

PLAIN = "name,age,city\nAnn,31,Oslo\nBo,4,Rome\nCy,58,Oslo\n"
COLUMNS = {"name": ["Ann", "Bo", "Cy"], "age": ["31", "4", "58"], "city": ["Oslo", "Rome", "Oslo"]}


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        *(PLAIN.replace(",", separator) for separator in [";", "\t", "|", " ", "   "]),
        *(PLAIN.replace("\n", end) for end in ["\r\n", "\r", "\n\n", "\n  \n", ",\n", ";;;\n"]),
        PLAIN.rstrip(),
        "\ufeff" + PLAIN,
        "sep=:\n" + PLAIN.replace(",", ":"),
        PLAIN.replace("Oslo", '"Oslo"').replace("name", '"name"'),
        PLAIN.replace("Oslo", "'Oslo'").replace("Rome", "'Rome'"),
        PLAIN.replace("Rome", "Rome\0"),
        gzip.compress(PLAIN.encode(), mtime=0),
    ],
)
def test_spellings_of_one_table(read, content):
    found = read(content)
    assert (found.columns, found.named, found.remarks) == (COLUMNS, True, [])
    assert set(found.table.schema.types) == {pa.string()}


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("a,b\n007,\nNA, x \n", {"a": ["007", "NA"], "b": [None, " x "]}),
        ("a,b\n#N/A,1\n#N/A,2\n", {"a": ["#N/A", "#N/A"], "b": ["1", "2"]}),
        ('a,b\n1,"x\n\n""y"", z"\n2,w\n', {"a": ["1", "2"], "b": ['x\n\n"y", z', "w"]}),
        ('a, b\n1, "x, y"\n', {"a": ["1"], "b": ["x, y"]}),
        ('a\tb\n1\t5" nail\n2\t6" nail\n', {"a": ["1", "2"], "b": ['5" nail', '6" nail']}),
        ("a,b\n1,'tis'\n2,is\n", {"a": ["1", "2"], "b": ["'tis'", "is"]}),
        ("a;b\n3,5;1,5\n4,5;2\n", {"a": ["3,5", "4,5"], "b": ["1,5", "2"]}),
        ("a b\n3,5 1,5\n4,5 2\n", {"a": ["3,5", "4,5"], "b": ["1,5", "2"]}),
        (
            ' a  b  c\n 1  "x y"  3\n 2  ""\t4\n',
            {"a": ["1", "2"], "b": ["x y", None], "c": ["3", "4"]},
        ),
        ("full name\nAnn Lee\nBo Ek\n", {"full name": ["Ann Lee", "Bo Ek"]}),
        ("a,b\n", {"a": [], "b": []}),
    ],
)
def test_cells_stay_as_written(read, content, columns):
    name = "table.txt" if content.startswith("a b") else "table.csv"
    assert read(content, name).columns == columns


def test_names_are_trimmed_composed_and_unique(read):
    found = read(" a ,a,a_2,,x3,e\u0301\n1,2,3,4,5,6\n")
    assert list(found.columns) == ["a", "a_3", "a_2", "x3_2", "x3", "é"]


def test_padding_from_a_spreadsheet_goes(read):
    found = read("a;b;;,,,\n1,5;2;;\n3;4;;,\n;;;,,,\n")
    assert found.columns == {"a": ["1,5", "3"], "b": ["2", "4"]}
    assert found.remarks == ["Left out 1 empty row of table.csv."]


@pytest.mark.parametrize(("spelling", "mark"), [("tab", "\t"), ("\\t", "\t"), ("§", "§")])
def test_separator_option(read, spelling, mark):
    found = read(f"a,b{mark}c,d\n1,2{mark}3,4\n", separator=spelling)
    assert found.columns == {"a,b": ["1,2"], "c,d": ["3,4"]}


def test_a_very_long_quoted_cell(read):
    text = "word, " * 50_000
    assert read(f'a,b\n1,"{text}"\n').columns["b"] == [text]


@pytest.mark.parametrize("content", ['a,b\n1,2\n3,"x\n', 'a,b\n1,2\n3,"x\n4,y\n"5",z\n'])
def test_an_unclosed_quote_swallows_nothing(read, content):
    with pytest.raises(IfthenError, match=r"quote on line 3 of table\.csv is not closed"):
        read(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "2 fields on line 3"),
        ("a,b,c\n1,2,3\n6,7,8\n4,5\n", "2 fields on line 4"),
        ("a,b,c,d\nk,l,m,n\no,p,q,r\ns,t\n", "2 fields on line 4"),
        ('a,b\n1,"x\ny"\n2,z,3\n3,w\n', "3 fields on line 4"),
        ("a,b,c\n1,Lee,\n2,Ek, Bo,\n3,Wu,x\n", "4 fields on line 3"),
    ],
)
def test_ragged_rows_are_refused_by_line(read, content, message):
    with pytest.raises(IfthenError, match=message):
        read(content)


def test_harmless_raggedness_is_mended(read):
    assert read("a,b\n1,2,,\n3,4\n5,6\n").columns == {"a": ["1", "3", "5"], "b": ["2", "4", "6"]}
    found = read("a,b,note\n1,2\n3,4,odd\n5,6\n")
    assert found.columns["note"] == [None, "odd", None]
    assert "short rows" in found.remarks[0]


CELL = st.text(alphabet='ab ,;|\t"\né1', max_size=5).map(lambda text: f"v{text}w")


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    rows=st.lists(st.tuples(st.integers(), CELL, CELL | st.just("")), min_size=1, max_size=6),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
)
def test_what_the_csv_module_writes_comes_back(read, rows, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("n", "a", "b"), *rows])
    assert read(text.getvalue()).table.to_pylist() == [
        {"n": str(n), "a": a, "b": b or None} for n, a, b in rows
    ]
