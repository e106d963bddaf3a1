import pytest

from pipeline.core.settings.source import SourceSettings
from pipeline.item.findings import Grade
from pipeline.mail.senders import check_source, is_trusted_forwarder
from tests.support.mails import opened


def stopped_by(sender="mei@mill.example", mailbox=None, **settings):
    check = check_source(opened(From=sender), mailbox=mailbox, settings=SourceSettings(**settings))
    return [finding.control for finding in check.findings if finding.verdict is Grade.STOPPED]


def test_each_control_gives_its_own_result_and_failed_authentication_stops_no_document():
    message = opened(Authentication_Results="mx.buyer.example; dmarc=fail")
    check = check_source(message, mailbox="in@buyer.example", settings=SourceSettings(authserv_id="MX.buyer.example"))
    assert check.authentication == "fail"
    assert [(finding.control, finding.verdict, finding.detail) for finding in check.findings] == [
        ("sender", "passed", ""),
        ("mailbox", "passed", ""),
        ("authentication", "flagged", "DMARC failed"),
    ]


@pytest.mark.parametrize(
    ("sender", "listed"),
    [
        ("mei@mill.example", True),
        ("mei@sales.mill.example", True),
        ("Ana@Lab.example", True),
        ("bo@lab.example", False),
        ("mei@windmill.example", False),
        ("mei@mill.example.other.example", False),
        (None, False),
    ],
)
def test_a_list_holds_addresses_and_domains_with_their_subdomains(sender, listed):
    entries = ["mill.example", "ana@lab.example"]
    assert stopped_by(sender, blocked_senders=entries) == (["sender"] if listed else [])
    assert stopped_by(sender, allowed_senders=entries) == ([] if listed else ["sender"])
    assert is_trusted_forwarder(sender, SourceSettings(trusted_forwarders=entries)) is listed


def test_a_block_wins_and_a_trusted_forwarder_is_allowed():
    both = {"trusted_forwarders": ["mill.example"], "blocked_senders": ["mei@mill.example"]}
    assert stopped_by(allowed_senders=["mill.example"], **both) == ["sender"]
    assert not is_trusted_forwarder("mei@mill.example", SourceSettings(**both))
    assert stopped_by(allowed_senders=["lab.example"], trusted_forwarders=["mill.example"]) == []


@pytest.mark.parametrize(
    ("mailbox", "controls"),
    [
        ("In@buyer.example", []),
        ("in+mill@buyer.example", []),
        ("Scans", []),
        (None, []),
        ("hr@buyer.example", ["mailbox"]),
    ],
)
def test_only_approved_mailboxes_are_read(mailbox, controls):
    assert stopped_by(mailbox=mailbox, approved_mailboxes=["in@buyer.example", "scans"]) == controls
