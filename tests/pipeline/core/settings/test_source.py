import pytest
from pydantic import ValidationError

from pipeline.core.settings.source import SourceSettings


def test_entries_are_taken_as_people_type_them():
    typed = [" Mill.Example ", "@mill.example", "*@mill.example", "*.mill.example", "mill.example."]
    assert set(SourceSettings(blocked_senders=typed).blocked_senders) == {"mill.example"}


@pytest.mark.parametrize(
    "entry", ["", "mill", "a.example, b.example", "https://mill.example", "Mei <mei@mill.example>"]
)
def test_an_entry_that_could_never_match_is_refused(entry):
    with pytest.raises(ValidationError, match="not one mail domain or one address"):
        SourceSettings(allowed_senders=[entry])


def test_the_servers_name_must_be_a_host_name():
    with pytest.raises(ValidationError, match="receiving server's name"):
        SourceSettings(authserv_id="mx.example; spf=pass")
