import gzip

import pytest

from ifthen.data.files import source
from ifthen.messages import IfthenError

TEXT = "name,n\nZoë,1\n"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_encoding_option(read, encoding):
    assert read(TEXT.encode(encoding), encoding=encoding).columns == {"name": ["Zoë"], "n": ["1"]}


@pytest.mark.parametrize(
    ("content", "layout", "message"),
    [
        ("", {}, "empty"),
        ("\n \n", {}, "empty"),
        (bytes(range(256)), {}, "binary data"),
        (b"\0\1" * 50, {}, "binary data"),
        (TEXT.encode("cp1252"), {}, "Line 2 .* not utf-8 .* encoding='cp1252'"),
        (TEXT.encode("utf-16"), {}, "encoding='utf-16'"),
        (gzip.compress(TEXT.encode(), mtime=0)[:-6], {}, "damaged gzip"),
        (TEXT, {"encoding": "klingon"}, "no encoding 'klingon'"),
        (TEXT, {"sheet": "Data"}, "has no sheets"),
        (TEXT, {"separator": "::"}, "one character"),
        (TEXT, {"skip": 5}, "skips all"),
        (TEXT, {"skip": -1}, "0 or more"),
    ],
)
def test_bad_input_gets_one_sentence(read, content, layout, message):
    with pytest.raises(IfthenError, match=message) as caught:
        read(content, **layout)
    assert "\n" not in str(caught.value)


def test_bad_paths(read_path, tmp_path):
    with pytest.raises(IfthenError, match="There is no file"):
        read_path(tmp_path / "absent.csv")
    with pytest.raises(IfthenError, match="is a folder"):
        read_path(tmp_path)


def test_the_size_limit_counts_unpacked_bytes(read, monkeypatch):
    monkeypatch.setattr(source, "MOST_BYTES", 1_000)
    with pytest.raises(IfthenError, match="holds over"):
        read(gzip.compress(b"1,2\n" * 1_000))
