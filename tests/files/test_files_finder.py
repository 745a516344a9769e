import pytest

from ifthen import messages

HEADER = "name,age,height,city\n"
BODY = "Ann,31,170,Oslo\nBo,4,99,Rome\nCy,58,181,Oslo\n"
COLUMNS = {
    "name": ["Ann", "Bo", "Cy"],
    "age": ["31", "4", "58"],
    "height": ["170", "99", "181"],
    "city": ["Oslo", "Rome", "Oslo"],
}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("Our members\n\n" + HEADER + BODY, "above the table: line 1"),
        ("Members,,,\nExported,2024-01-31,,\nRows,3,,\n" + HEADER + BODY, "and 2 more; skip="),
        ("Who,Body,,Where\n" + HEADER + BODY, "above the table: line 1"),
        ("# note\n" * 30 + HEADER + BODY, "and 29 more"),
        (HEADER + ",years,cm,\n" + BODY, "units under the header: line 2"),
        (HEADER + "-,-,-,-\n" + BODY, "units under the header: line 2"),
        (HEADER + BODY.replace("Bo,", HEADER + "Bo,"), "repeats of the header: line 3"),
        (HEADER + BODY + "Total,93,450,\n", "totals: line 5"),
        (HEADER + BODY + "\nAsk Di, or Ed\n", "notes below the table: line 6"),
        (HEADER + BODY + "Source: a survey,,,\n", "notes below the table: line 5"),
        (HEADER + BODY + "Some,,,\n,more words,,\n", "line 5 of table.csv ('Some') and 1 more"),
        (HEADER + BODY + ",,,\n,,,\n", "2 empty rows"),
    ],
)
def test_surroundings_are_left_out_with_one_remark(read, content, said):
    found = read(content)
    assert found.columns == COLUMNS
    assert len(found.remarks) == 1
    assert said in found.remarks[0]


@pytest.mark.parametrize(
    "row", ["Di,,,", "Di,NA,?,", "Total,7,120,Rome", "Di,old,tall,Bern", ",7,,"]
)
def test_odd_rows_of_data_stay(read, row):
    for body in (f"{row}\n{BODY}", f"{BODY}{row}\n"):
        found = read(HEADER + body)
        assert (list(found.columns), found.table.num_rows) == (list(COLUMNS), 4)
        assert found.remarks == []


def test_total_as_a_category_stays(read):
    assert read("kind,n\nTotal,1\nPart,2\nTotal,3\n").table.num_rows == 3


@pytest.mark.parametrize(
    "content",
    [
        BODY,
        "1,2\n",
        "1.5 2\n3 4\n",
        "0.5,'-1'\n0.7,'1'\n",
        "3,5;good\n4,1;bad\n",
        "?,a\n1,a\n2,a\n",
    ],
)
def test_a_file_without_a_header_keeps_its_first_row(read, content):
    found = read(content, "table.txt")
    assert not found.named
    assert found.table.num_rows == content.count("\n")
    assert list(found.columns)[:2] == ["x0", "x1"]
    assert "header=True" in found.remarks[0]


def test_an_empty_column_without_a_header_keeps_its_place(read):
    assert read("1,,5\n2,,7\n").columns == {"x0": ["1", "2"], "x1": [None] * 2, "x2": ["5", "7"]}


@pytest.mark.parametrize(
    ("content", "names", "doubted"),
    [
        ("a,b\nx,y\nz,w\n", ["a", "b"], False),
        (",a\n0,x\n1,y\n", ["x0", "a"], False),
        ("x,y\nx,y2\nx,y2\n", ["x", "y"], True),
        ("land,2019,2020\nA,5,1\nB,3,4\n", ["land", "2019", "2020"], True),
        ("0,1,2,class\n.5,.1,.3,a\n.2,.3,.1,b\n", ["0", "1", "2", "class"], True),
    ],
)
def test_headers_that_look_like_data(read, content, names, doubted):
    found = read(content)
    assert (list(found.columns), found.table.num_rows) == (names, 2)
    assert any("header=False" in remark for remark in found.remarks) == doubted


def test_expected_names_point_at_the_header(read):
    found = read("440,550,Plant Type\n1,2,a\n3,4,b\n", expected=("plant_type",))
    assert list(found.columns) == ["440", "550", "Plant Type"]
    found = read("Made by,me\nkind,size\na,big\nb,small\n", expected=("size",))
    assert found.columns == {"kind": ["a", "b"], "size": ["big", "small"]}


def test_an_expected_name_that_is_a_value_moves_nothing(read):
    assert read(HEADER + BODY, expected=("Rome",)).columns == COLUMNS


def test_options_replace_the_guesses(read):
    assert read("a,b\nx,y\n", header=False).columns == {"x0": ["a", "x"], "x1": ["b", "y"]}
    assert read("7,5\n3,4\n", header=True).columns == {"7": ["3"], "5": ["4"]}
    found = read("w,x,y,z\n\n" + HEADER + BODY, skip=2)
    assert (found.columns, found.remarks) == (COLUMNS, [])
    assert next(iter(read("Title,,,\n" + HEADER + BODY, skip=0).columns)) == "Title"


def test_remarks_name_flags_on_the_command_line(read, monkeypatch):
    monkeypatch.setattr(messages, "name_flags", True)
    assert "--skip" in read("Title\n" + HEADER + BODY).remarks[0]
