import json

import pytest

from pipeline.admin.evaluation.labels import read_labels
from pipeline.core.errors import SetupError
from tests.support.labelled import expect


def line(file="a.eml", **expected):
    return json.dumps({"file": file, "expect": {**expect("goods.ready"), **expected}}, ensure_ascii=False)


@pytest.fixture
def read(tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("a.eml", "in/b.eml"):
        (tmp_path / name).touch()

    def labels(text, encoding="utf-8"):
        (tmp_path / "expected.jsonl").write_bytes(text.encode(encoding))
        return read_labels(tmp_path)

    return labels


def test_labels_that_were_saved_on_windows_are_read(read):
    first, second = read(line() + "\r\n\r\n" + line("in\\b.eml") + "\r\n", "utf-8-sig")
    assert first.expect == second.expect
    assert first.expect.due[0].anchors == ("PO-26-1002",)


def test_amounts_and_dates_are_read_as_people_type_them(read):
    [label] = read(line(payload={"total": "1.200,50", "unit_price": "1.255", "due_date": "4 March 2026"}))
    assert label.expect.payload == {"total": "1200.50", "unit_price": "1.255", "due_date": "2026-03-04"}


def test_a_number_is_a_value_and_null_is_none(read):
    [label] = read(line(payload={"total": 1200.5, "number": 77, "due_date": None, "note": "a\u2028b"}, documents=None))
    assert label.expect.payload == {"total": "1200.5", "number": "77", "note": "a\u2028b"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no labels"),
        (f"{line()}\n{{", "line 2: it is not one JSON object"),
        ("[]", "line 1: the label: "),
        (f"{line()}\n{line('./a.eml')}", "line 2: ./a.eml is labelled twice"),
        (line("gone.eml"), "gone.eml is not a file"),
        (line(disposition="done"), "expect.disposition: .*'actioned'"),
        (line(paylod={}), "expect.paylod: "),
        (line(action=None), "has an action if its disposition is actioned"),
        (line(disposition="no_rule"), "has an action if its disposition is actioned"),
        (line(anchors=[]), "an action needs anchors"),
        (line(actions=[{"name": "goods.ready"}]), "either action or actions"),
        (line(payload={"total": "1,200"}), "total “1,200” can be read in two ways"),
        (line(payload={"ready_date": "04/03/2026"}), "ready date “04/03/2026” can be read in two ways"),
    ],
)
def test_a_faulty_label_is_refused_with_its_line_and_cause(read, text, cause):
    with pytest.raises(SetupError, match=cause):
        read(text)


def test_another_encoding_is_refused(read):
    with pytest.raises(SetupError, match="Save it as UTF-8"):
        read(line(), "utf-16")


def test_a_folder_with_no_labels_file_says_what_it_lacks(tmp_path):
    with pytest.raises(SetupError, match=r"has no expected\.jsonl"):
        read_labels(tmp_path)
