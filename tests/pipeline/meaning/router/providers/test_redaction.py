import json
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.meaning.router.providers.redaction import LONGEST, redacted


def test_a_cause_in_ordinary_words_survives_a_mail_that_uses_them_too():
    cause = "Your credit balance is too low to access the API."
    assert redacted(cause, ["Your credit note is attached. The balance is too low."]) == cause


@pytest.mark.parametrize("echo", ["Müller", json.dumps("Müller"), quote("Müller"), "ZEPHYR", "Zeph...", "sk-an...9c1f"])
def test_a_word_of_the_mail_or_the_key_goes_however_it_is_written(echo):
    assert redacted(f"invalid input: {echo}", ["Frau Müller of Zephyr", "sk-ant-77209c1f"]) == "invalid input: …"


@given(st.lists(st.text("qzéQ7-'", min_size=1, max_size=9).map("z{}".format), min_size=1))
def test_nothing_is_left_of_a_mail_that_is_quoted_whole(words):
    mail = " ".join(words)
    assert redacted(f"bad request: {mail}", [mail]) == "bad request: …"


def test_a_long_message_is_cut():
    assert len(redacted("invalid " * 1000, [""])) == LONGEST + 1
