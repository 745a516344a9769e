"""Labels and confidences in every form that people give them, and the measures."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from ifthen import IfthenError, Remark, multilabel
from ifthen.data.labels import has_several_labels, labels_of
from ifthen.data.labels.separating import look_like_lists

MATRIX = [[1, 1, 0], [0, 1, 0], [0, 0, 0], [1, 0, 1], [1, 0, 0]]
NAMES = ("art", "big cats", "sport")
LISTS = [[name for name, flag in zip(NAMES, row, strict=True) if flag] for row in MATRIX]
FRAME = pd.DataFrame(MATRIX, columns=NAMES)
CONFIDENCES = [[0.9, 0.5, 0], [0, 1, 0], [0, 0, 0], [0.25, 0, 0.75], [0.5, 0, 0]]


def cells(separator):
    return pd.Series([separator.join(row) for row in LISTS])


@pytest.mark.parametrize("y", [MATRIX, np.array(MATRIX, bool), sparse.csr_array(MATRIX)])
def test_matrices(y):
    labels = labels_of(y)
    assert (labels.outputs, labels.truth.tolist()) == ((0, 1, 2), MATRIX)
    assert has_several_labels(y)


@pytest.mark.parametrize(
    "y",
    [
        FRAME,
        pl.from_pandas(FRAME),
        FRAME.replace({0: "No", 1: " YES"}),
        FRAME.replace({0: "", 1: "x"}),
        FRAME.replace({0: np.nan}),
        FRAME.replace({0: -1}),
        FRAME.assign(sport=FRAME.sport.replace({0: "", 1: "✔\ufe0f"})),
        FRAME.astype(bool).to_dict("records"),
        pl.DataFrame({"tags": LISTS}),
        [cell.split(";") for cell in cells(";")],
        ["art; big cats", "big cats", "None", "art; sport", "art"],
        LISTS,
        list(map(set, LISTS)),
        pd.Series(LISTS),
        pl.Series(LISTS),
        *map(cells, [",", "; ", " | ", "\n"]),
        list(map(str, LISTS)),
        ['["art", "big cats"]', "[big cats]", "[]", "{art; sport}", "art;"],
        ["art, big cats", "big cats", None, "art; sport", "art"],
    ],
)
def test_named_labels(y):
    labels = labels_of(y)
    assert (labels.outputs, labels.truth.tolist(), labels.known.all()) == (NAMES, MATRIX, True)


@given(st.lists(st.sets(st.sampled_from(["a", "b c", "d, e", "10"])), min_size=1))
def test_known_labels_survive_any_batch(rows):
    known = ("10", "a", "b c", "d, e")
    labels = labels_of(["; ".join(sorted(row)) for row in rows], known=known).among(known)
    assert labels.truth.tolist() == [[name in row for name in known] for row in rows]


def test_spellings_of_one_label_are_merged():
    with pytest.warns(Remark, match="count as one"):
        assert labels_of(["Art;sport", "art", "Art"]).outputs == ("Art", "sport")


@pytest.mark.parametrize("mark", [" ", " and ", " / "])
def test_loose_separators_need_words_that_recur(mark):
    with pytest.warns(Remark, match="taken as several labels"):
        assert labels_of([f"haze{mark}road", "road", "haze"]).outputs == ("haze", "road")


@pytest.mark.parametrize(
    "names", [("North America", "South America"), ("A", "A+", "B+"), ("<=50,000", ">50,000")]
)
def test_single_names_stay_whole(names):
    assert labels_of(list(names)).outputs == names


def test_a_batch_of_numbered_labels_is_not_a_matrix():
    assert labels_of([[0, 1], [0, 1]], known=(0, 1, 2)).truth.all()


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["a;b", "b", "c;a", "c"], True),
        (["a;b", "b;a", "c;a", "b;c"], True),
        (["a;b", "b", "a", "d", "e", "f", "g"], True),
        (["Lyon, FR", "Nice, FR", "Bonn, DE"], False),
        (["Crime, law", "Sport", "Arts"], False),
    ],
)
def test_which_columns_look_like_lists(texts, expected):
    assert look_like_lists(texts, [20, 20, 20, 1, 1, 1, 1][: len(texts)]) is expected


def test_a_blank_beside_a_no_is_a_gap():
    labels = labels_of(pd.DataFrame({"a": [1, 0, None, 1], "b": ["no", "yes", "yes", "?"]}))
    with pytest.warns(Remark, match="Skipped 2 rows"):
        assert labels.labelled_rows().tolist() == [0, 1]


@pytest.mark.parametrize(
    ("y", "confidence"),
    [
        (MATRIX, CONFIDENCES),
        (LISTS, CONFIDENCES),
        (FRAME, sparse.csr_array(CONFIDENCES)),
        (FRAME, pd.DataFrame(CONFIDENCES, columns=NAMES).add_prefix("sure of ").iloc[:, ::-1]),
        ([row[::-1] for row in LISTS], [[0.5, 0.9], [1], [], [0.75, 0.25], [0.5]]),
        (FRAME, [[0.9, 0.5], [1], [], [0.25, 0.75], [0.5]]),
        ([dict(zip(NAMES, row, strict=True)) for row in CONFIDENCES], None),
        (cells(";"), ["0.9; 0.5", "1;", "", "0.25,0.75", "50%"]),
        (cells(";"), ["0,9; 0,5", "", "", "[0,25, 0,75]", "0,5"]),
        (LISTS, [dict(zip(NAMES, row, strict=True)) for row in CONFIDENCES]),
    ],
)
def test_confidences(y, confidence):
    assert labels_of(y, confidence).confidence.tolist() == CONFIDENCES


def test_one_confidence_serves_a_whole_row_and_a_gap_is_certainty():
    found = labels_of([[1, 1], [0, 1]], [0.4, np.nan]).confidence
    assert found.tolist() == [[0.4, 0.4], [0, 1]]


@pytest.mark.parametrize(
    ("confidence", "expected"),
    [
        (["0.9; "], [0.9, 1]),
        (["0,9"], [0.9, 0.9]),
        (["1,0.5"], [1, 0.5]),
        (["1,1"], [1, 1]),
        (pd.DataFrame({"confB": [0.3]}), [1, 0.3]),
    ],
)
def test_which_label_a_confidence_is_for(confidence, expected):
    assert labels_of(["a; b"], confidence).confidence.tolist() == [expected]


@pytest.mark.parametrize(
    ("y", "confidence", "message"),
    [
        (np.array(CONFIDENCES), None, "grades, give them as confidence="),
        (pd.DataFrame({"a": [1, 0, None, None], "b": 1}), None, "no in 1 row and is blank in 2"),
        ([{"a", "b"}, {"a"}], [[0.1, 0.2], [0.3]], "A set has no order"),
        (["a", "a", "a;b"], ["1", "1", "1; high"], "row 3 has 'high'"),
        (MATRIX, np.array(CONFIDENCES) * 100, "from 0 to 1.*row 1 has 90"),
        (MATRIX, np.ones((5, 2)), "2 confidence columns"),
        (MATRIX, np.ones((4, 3)), r"shape \(4, 3\)"),
        (LISTS, [[1, 1, 1], [], [], [], []], "Row 1 has 2 labels and 3 confidences"),
        ([[f"tag {n}" for n in range(1001)]], None, "the limit is 1,000"),
    ],
)
def test_bad_labels_are_named(y, confidence, message):
    with pytest.raises(IfthenError, match=message):
        labels_of(y, confidence)


def test_cardinality_and_density():
    assert multilabel.label_cardinality(LISTS) == pytest.approx(6 / 5)
    assert multilabel.label_density(MATRIX) == pytest.approx(6 / 15)


def test_measures_worked_by_hand():
    found = multilabel.measures(
        [[1, 1, 0, 0], [0, 1, 0, 0]],
        [[1, 0, 1, 0], [0, 1, 0, 0]],
        [[0.9, 0.3, 0.6, 0.1], [0.2, 0.8, 0.1, 0]],
        confidence=[[1, 0.5, 0, 0], [0, 0.8, 0, 0]],
    )
    expected = {
        "hamming_loss": 2 / 8,
        "ranking_loss": (1 / 4 + 0) / 2,
        "subset_accuracy": 1 / 2,
        "micro_f1": 4 / 6,
        "macro_f1": (1 + 2 / 3 + 0) / 3,
        "confidence_error": (0.1 + 0.2 + 0.6 + 0.1 + 0.2 + 0.1) / 8,
    }
    assert found == pytest.approx(expected)


def test_frames_of_probabilities_go_by_name():
    assert multilabel.measures(FRAME, FRAME, FRAME.iloc[:, ::-1])["ranking_loss"] == 0


def test_a_label_that_only_the_predictions_name_counts_against_them():
    assert multilabel.measures([["a"], ["a"]], [["a", "b"], ["a"]])["hamming_loss"] == 1 / 4


ARFF = """@relation {}
@attribute 'it\\'s' {{0,1}}
@attribute size numeric
@attribute b {{0,1}}
@data
{{0 1, 1 2.5}}
{{2 1}}
"""
XML = """<labels xmlns="http://mulan.sourceforge.net/labels">
<label name="b"><label name="it's"/></label></labels>"""


def test_mulan_files(tmp_path):
    (tmp_path / "pets-train.arff").write_text(ARFF.format("pets"))
    with pytest.raises(IfthenError, match="does not say which columns are labels"):
        multilabel.read(tmp_path / "pets-train.arff")
    (tmp_path / "pets-train.arff").write_text(ARFF.format("'stale: -C 2'"))
    (tmp_path / "pets.xml").write_text(XML)
    X, Y = multilabel.read(tmp_path / "pets-train.arff")
    assert (X.to_dict("list"), Y.to_dict("list")) == (
        {"size": [2.5, 0]},
        {"it's": [1, 0], "b": [0, 1]},
    )
    (tmp_path / "pets.xml").write_text(XML[:-3])
    with pytest.raises(IfthenError, match="not well-formed"):
        multilabel.read(tmp_path / "pets-train.arff")


@pytest.mark.parametrize(("relation", "label"), [("'pets: -C 1'", "it's"), ("'p: -C -1 -x'", "b")])
def test_meka_files(tmp_path, relation, label):
    (tmp_path / "pets.arff").write_text(ARFF.format(relation))
    assert list(multilabel.read(tmp_path / "pets.arff")[1]) == [label]
