import pytest

from pipeline.meaning.local.gist import gist


@pytest.mark.parametrize(("line", "is_kept"), [("Hi, cancelled", True), ("Hi, Sam", False), ("Kind regards,", False)])
def test_a_greeting_is_dropped_unless_news_shares_its_line(line, is_kept):
    assert (line in gist("", f"{line}\nThe boiler visit on Friday")[1]) is is_kept
