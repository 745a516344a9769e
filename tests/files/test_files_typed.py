import datetime as dt
import gzip
import io
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ifthen.messages import IfthenError

PEOPLE = [
    ["name", "age", "member", "born", "code"],
    ["Ann", 31, True, dt.date(1990, 1, 31), 7],
    ["Bo", 4.5, False, dt.datetime(2020, 2, 1, 6), "#DIV/0!"],
    ["Cy", None, True, None, 2.5],
]
COLUMNS = {
    "name": ["Ann", "Bo", "Cy"],
    "age": [31, 4.5, None],
    "member": [True, False, True],
    "born": [dt.datetime(1990, 1, 31), dt.datetime(2020, 2, 1, 6), None],
    "code": ["7", "#DIV/0!", "2.5"],
}
PETS = [["pet", "legs"], ["cat", 4], ["hen", 2]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_workbook_columns_are_typed(read, pack):
    found = read(pack(workbook(About=[["Please cite us"]], Empty=[], People=PEOPLE)), "t.xlsx")
    assert (found.columns, found.remarks) == (COLUMNS, [])


def test_a_table_among_notes(read):
    above = [[], ["Lots of people"], ["write", "at", "the", None, "top"]]
    below = [["And"], [None, "below", None, "too"]]
    content = workbook(S=[[None, *row] for row in above + PEOPLE + below])
    found = read(content, "t.xlsx")
    assert found.columns == COLUMNS
    assert "row 2 of sheet 'S'" in found.remarks[0]
    assert "row 8 of sheet 'S'" in found.remarks[1]
    assert len(read(content, "t.xlsx", skip=3).remarks) == 1


def test_choice_of_sheet(read):
    content = workbook(People=PEOPLE, Pets=PETS)
    first = read(content, "t.xlsx")
    assert first.columns == COLUMNS
    assert "not 'Pets'; sheet=" in first.remarks[0]
    assert read(content, "t.xlsx", expected=("Legs",)).columns["legs"] == [4, 2]
    chosen = read(content, "t.xlsx", sheet="pets")
    assert (chosen.columns["legs"], chosen.remarks) == ([4, 2], [])
    with pytest.raises(IfthenError, match="no sheet 'Pest'; did you mean 'Pets'"):
        read(content, "t.xlsx", sheet="Pest")


def test_open_document(read):
    cell = '<table:table-cell office:value-type="{}" office:{}="{}"/>'
    rows = [
        cell.format("string", "string-value", "n"),
        cell.format("float", "value", 2.5),
    ]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{body}</table:table>')
    assert read(file.getvalue(), "t.ods").columns == {"n": [2.5]}


def test_faulty_workbooks(read):
    with pytest.raises(IfthenError, match="cannot be read as a workbook"):
        read(workbook(S=PETS)[:500], "t.xlsx")
    with pytest.raises(IfthenError, match="empty"):
        read(workbook(S=[]), "t.xlsx")


def test_json_lines(read):
    found = read(
        '{"n": 1, "ok": true, "mixed": 1, "deep": {"é": [1]}, "id": 123456789012345678901}\n\n'
        '{"n": 2.5, "ok": null, "mixed": "a", "late": "x"}\n',
        "t.jsonl",
    )
    assert found.columns == {
        "n": [1.0, 2.5],
        "ok": [True, None],
        "mixed": ["1", "a"],
        "deep": ['{"é": [1]}', None],
        "id": ["123456789012345678901", None],
        "late": [None, "x"],
    }


def test_json_list(read):
    assert read('[\n {"a": 1},\n {"a": 2}\n]', "t.json").columns == {"a": [1, 2]}


@pytest.mark.parametrize("second", ['{"a": ', "[1]"])
def test_faulty_json(read, second):
    with pytest.raises(IfthenError, match=r"Line 2 of t\.jsonl"):
        read('{"a": 1}\n' + second, "t.jsonl")


def test_parquet_is_as_stored(read):
    table = pa.table({"n": pa.array([1, None], pa.int8()), "day": [dt.date(2024, 1, 31), None]})
    file = io.BytesIO()
    pq.write_table(table, file)
    assert read(gzip.compress(file.getvalue()), "t.parquet.gz").table.equals(table)
    with pytest.raises(IfthenError, match="not a whole Parquet file"):
        read(file.getvalue()[:-9], "t.parquet")


def test_a_stray_cell_in_the_far_corner_is_refused(read):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    file = io.BytesIO()
    book.save(file)
    with pytest.raises(IfthenError, match="clear any stray cells"):
        read(file.getvalue(), "t.xlsx")
