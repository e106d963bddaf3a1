import pytest

from pipeline.mail.senders import look_alike

PARTIES = ["marlow-mills.example", "abc.example", "harbour.co.uk"]


@pytest.mark.parametrize(
    "domain",
    [
        "marlowmills.example",
        "rnarlow-mi11s.example",
        "marlow-mill.example",
        "malrow-mills.example",
        "marlow-mills.test",
        "mail.marlow-mills.test",
        "mаrlоw-mills.example",
        "xn--mrlow-mills-l8a.example",
        "marlow-mills-invoices.example",
        "marlow.mills.example",
        "marlow-mills.example.other.test",
    ],
)
def test_an_imitation_names_the_party(domain):
    assert look_alike(domain, PARTIES) == "marlow-mills.example"


@pytest.mark.parametrize(
    "domain",
    ["Marlow-Mills.example", "mail.marlow-mills.example", "abd.example", "other.co.uk", "mills.example", "xn--9.a", ""],
)
def test_a_party_or_an_unrelated_domain_imitates_nobody(domain):
    assert look_alike(domain, PARTIES) is None


def test_parties_that_resemble_each_other_are_no_imitations():
    assert look_alike("harbour.example", [*PARTIES, "harbour.example"]) is None
