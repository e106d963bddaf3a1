import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from pipeline.corpus.captures.markdown import Markdown
from pipeline.corpus.errors import Refused

TEXT = """---
# a comment
title:   'Fondation Lumière – l''année'   # odd spacing
tags: [a,
  b]
notes: |
  first
  --- not a fence

empty:
status: "pending"  # why

# the last word
---
Body – with a rule:

---
no final newline"""


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("", "cp1252")]
)
def test_an_edit_leaves_every_other_byte(newline, mark, encoding):
    def saved(text):
        return (mark + text.replace("\n", newline)).encode(encoding)

    edited = Markdown.parse(saved(TEXT)).with_values(status="ready", added={"a": 1})
    assert edited.values["title"] == "Fondation Lumière – l'année"
    expected = TEXT.replace('"pending"', '"ready"').replace("word\n", "word\nadded:\n  a: 1\n")
    assert edited.to_bytes() == saved(expected)
    assert edited.with_values(status="pending", added=None).to_bytes() == saved(TEXT)


@pytest.mark.parametrize("key", ["tags", "notes", "empty", "title"])
def test_a_value_of_any_shape_is_replaced_and_comments_stay(key):
    before = Markdown.parse(TEXT.encode())
    after = before.with_values(**{key: ["x"]})
    assert yaml.safe_load(after.front) == yaml.safe_load(before.front) | {key: ["x"]}
    assert after.front.count("#") == before.front.count("#")


def test_an_indented_mapping_with_emoji_is_edited_in_the_right_place():
    edited = Markdown.parse("---\n  title: 🌲🌲 é\n  a: b\n---".encode()).with_values(a="c", d="e")
    assert edited.to_bytes().decode() == "---\n  title: 🌲🌲 é\n  a: c\n  d: e\n---"


@given(st.text(st.characters(codec="utf-8")) | st.sampled_from(["\n---\n", "a: b # c", "null", "", "1e3", "*x", "---"]))
def test_any_text_stays_text(text):
    edited = Markdown.parse(TEXT.encode()).with_values(status=text, note={"why": text})
    again = Markdown.parse(edited.to_bytes())
    assert (again.values["status"], again.values["note"], again.body) == (text, {"why": text}, edited.body)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("no front matter", "no front matter"),
        ("---\ntitle: a\n", "never closed"),
        ('---\na: b\ntitle: "open\n---\n', "line 3"),
        ("---\ntitle: a: b\n---\n", "line 2"),
        ("---\n- a\n---\n", "key: value"),
        ("---\na: 1\na: 2\n---\n", "twice"),
        ("---\na: \x00\n---\n", "character"),
        ("---\na: " + "[" * 99 + "]" * 99 + "\n---\n", "too deeply"),
        ("---\n{title: a}\n---\n", "braces"),
        ("---\nstatus: &s a\nother: *s\n---\n", "."),
    ],
)
def test_what_cannot_be_edited_safely_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refused, match=cause):
        Markdown.parse(text.encode()).with_values(status="ready")
