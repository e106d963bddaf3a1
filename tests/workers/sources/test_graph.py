"""Against a stand-in for Microsoft Graph."""

from contextlib import suppress

import pytest
from sqlalchemy import select

from models.items import messages
from pipeline.core.errors import Retryable, SetupError
from tests.support import post
from tests.support.authority import CLIENT_ID, CLIENT_SECRET
from tests.support.graph import MAILBOX, Graph, error
from tests.support.home import eventually
from tests.support.sourcing import fetch, fetch_once, id_of, notes, receipts_of, running, states, subjects
from workers.sources.checks import check_sources
from workers.sources.fetching import pause_after
from workers.sources.serving import sources_of


@pytest.fixture
def graph(office):
    with Graph() as server:
        configure(office, server)
        yield server


def configure(office, graph, more="", secret=CLIENT_SECRET, mailbox=MAILBOX):
    office.configure(f"""[graph.buying]
        tenant = "ours.example"
        client_id = "{CLIENT_ID}"
        client_secret = "{secret}"
        mailbox = "{mailbox}"
        graph_url = "{graph.url}"
        login_url = "{graph.url}"
        {more}""")


def test_every_page_is_read_and_then_only_what_is_new(office, graph):
    messages = [graph.add(mail) for mail in notes(8)]
    assert fetch_once(office, "graph") == [None]
    graph.mark_read(messages[0])
    graph.move(messages[1], "F/elsewhere")
    graph.move(messages[1], "F/in=")
    graph.add(*notes(1, 8), conversation="the-thread")
    graph.requests.clear()
    fetch_once(office, "graph")
    assert (len(subjects(office)), len(receipts_of(office)), len(graph.downloads())) == (9, 9, 1)
    last = receipts_of(office)[-1]
    assert (last.thread_id, last.mailbox, last.trusted) == ("the-thread", MAILBOX, False)
    path, form = graph.grants[0]
    assert (path, form["grant_type"]) == ("/ours.example/oauth2/v2.0/token", "client_credentials")
    assert form["scope"] == f"{graph.url}/.default"


def test_drafts_and_mail_from_before_the_start_date_are_left_even_when_they_change(office, graph):
    old, new, draft = notes(3)
    before = graph.add(old, received="2026-02-28T23:59:59Z")
    graph.add(new, received="2026-03-01T00:00:00Z")
    graph.add(draft, draft=True)
    configure(office, graph, "since = 2026-03-01")
    fetch_once(office, "graph")
    graph.mark_read(before)
    fetch_once(office, "graph")
    assert subjects(office) == ["Note 001"]


@pytest.mark.parametrize("status", [429, 503])
def test_throttling_is_waited_out_and_the_page_is_taken_up_where_it_stopped(office, graph, status):
    for mail in notes(6):
        graph.add(mail)
    throttled = error(status, "TooManyRequests", **{"Retry-After": "120.5"})
    graph.meddle = lambda path: throttled if len(graph.downloads()) == 5 else None
    with pytest.raises(Retryable) as caught:
        fetch_once(office, "graph")
    assert pause_after(caught.value, failures=1, poll_seconds=20) == 120.5
    graph.meddle = lambda path: None
    assert fetch_once(office, "graph") == [None]
    assert (len(receipts_of(office)), len(graph.downloads())) == (6, 7)


def test_a_token_is_kept_until_it_is_refused_or_runs_out(office, graph):
    [source] = sources_of(office.runtime, "graph")
    fetch(source)
    fetch(source)
    assert len(graph.grants) == 1
    graph.access_tokens.clear()
    graph.life = 0
    graph.add(*notes(1))
    graph.requests.clear()
    fetch(source)
    assert subjects(office) == ["Note 000"]
    # The listing is refused once. The download has a fresh token before it can be refused.
    assert (len(graph.requests), len(graph.grants)) == (3, 3)


@pytest.mark.parametrize("expiry", [error(410, "resyncRequired"), error(400, "syncStateNotFound")], ids=["410", "400"])
def test_an_expired_delta_link_starts_a_listing_that_downloads_nothing_twice(office, graph, expiry):
    for mail in notes(5):
        graph.add(mail)
    fetch_once(office, "graph")
    graph.add(*notes(1, 5))
    graph.states.clear()
    graph.expiry = expiry
    assert fetch_once(office, "graph") == [None]
    assert len(subjects(office)) == len(graph.downloads()) == 6


def test_a_mail_that_is_filed_after_the_listing_is_read_and_one_that_is_purged_is_passed(office, graph):
    filed, purged, _ = (graph.add(mail) for mail in notes(3))

    def meddle(path):
        if "$value" in path and graph.messages.pop(purged.id, None):
            graph.move(filed, "F/elsewhere")

    graph.meddle = meddle
    configure(office, graph, "poll_seconds = 0.05")
    [source] = sources_of(office.runtime, "graph")
    eventually(lambda: fetch(source) is None)
    assert subjects(office) == ["Note 000", "Note 002"]


def test_a_mail_that_is_listed_before_it_can_be_found_is_asked_for_again(office, graph):
    graph.add(*notes(1))
    graph.meddle = lambda path: error(404, "ErrorItemNotFound") if "$value" in path else None
    fetch_once(office, "graph")
    graph.meddle = lambda path: None
    assert (fetch_once(office, "graph"), subjects(office)) == ([None], ["Note 000"])


def test_a_folder_that_was_read_as_the_sent_one_by_mistake_is_read_again(office, graph):
    graph.add(*notes(1))
    configure(office, graph, 'folders = []\nsent_folder = "INBOX"')
    fetch_once(office, "graph")
    configure(office, graph)
    fetch_once(office, "graph")
    assert subjects(office) == ["Note 000"]


@pytest.mark.parametrize(
    "answer", [error(500, "ErrorMimeContentConversionFailed"), False, (200, b"")], ids=["error", "hang-up", "empty"]
)
def test_a_mail_that_cannot_be_downloaded_holds_up_no_other_and_is_not_given_up(office, graph, answer):
    broken = [graph.add(mail) for mail in notes(5)][3]
    graph.meddle = lambda path: answer if broken.id in path else None
    configure(office, graph, "poll_seconds = 0.05")
    with running(*sources_of(office.runtime, "graph")):
        eventually(lambda: len(subjects(office)) == 4)
        eventually(lambda: broken.id in (states(office)["graph:buying/INBOX"].error or ""))
        graph.meddle = lambda path: None
        eventually(lambda: len(subjects(office)) == 5)
        eventually(lambda: not states(office)["graph:buying/INBOX"].failing_since)


def test_the_link_stays_while_storage_is_down(office, graph):
    graph.add(*notes(1))
    (office.home / "blobs").touch()
    with pytest.raises(Retryable, match="cannot write"):
        fetch_once(office, "graph")
    (office.home / "blobs").unlink()
    fetch_once(office, "graph")
    assert subjects(office) == ["Note 000"]


def test_two_copies_download_each_mail_once(office, graph):
    for mail in notes(20):
        graph.add(mail)
    with running(*sources_of(office.runtime, "graph"), *sources_of(office.runtime, "graph")):
        eventually(lambda: len(subjects(office)) == 20)
    assert len(graph.downloads()) == 20


def test_a_reply_with_no_headers_anchors_by_the_conversation_of_a_sent_mail(office, graph):
    graph.folders["F/sub"] = ("F/in=", "O'Neill & Sons")
    graph.add(post.mail("Our order PO-26-1003", sender=MAILBOX), "F/sent=", conversation="shared")
    graph.add(reply := post.mail("News", "We will write tomorrow."), "F/sub", conversation="shared")
    configure(office, graph, 'folders = ["Inbox/O\'Neill & Sons"]\nsent_folder = "Sent Items"')
    fetch_once(office, "graph")
    office.work()
    assert office.result(id_of(reply))["anchor"]["reference"] == "PO-26-1003"
    assert subjects(office) == ["News"]


def test_the_token_is_not_sent_to_a_link_on_another_server(office, graph):
    for mail in notes(4):
        graph.add(mail)
    with Graph() as other:
        graph.link_base = other.url
        with pytest.raises(SetupError, match="another server"):
            fetch_once(office, "graph")
        assert other.requests == []


@pytest.mark.parametrize(
    ("options", "denied", "words"),
    [
        ({}, None, "Mails in the folder: 1"),
        ({"secret": "old-s3cret"}, None, "(invalid_client, AADSTS7000215). Check client_id and client_secret"),
        ({"mailbox": "nobody@ours.example"}, None, "404 (ErrorInvalidUser). Check mailbox"),
        ({"more": 'folders = ["Invoices"]'}, None, "has no folder Invoices"),
        ({}, "$value", "Grant the application permission Mail.Read"),
    ],
)
def test_a_check_says_how_to_mend_each_fault_and_takes_no_mail(office, graph, options, denied, words):
    graph.add(*notes(1))
    graph.meddle = lambda path: error(403, "ErrorAccessDenied") if denied and denied in path else None
    configure(office, graph, **options)
    check = next(check_sources(office.runtime))
    assert (check.ok, words in check.detail) == (not (options or denied), True), check
    assert "s3cret" not in check.detail
    assert subjects(office) == []


@pytest.mark.parametrize("headers", [{}, {"Retry-After": "1"}], ids=["bare", "retry-after"])
def test_a_mail_for_which_graph_is_always_too_busy_is_owed_after_a_few_tries(office, graph, headers):
    busy = [graph.add(mail) for mail in notes(5)][3]
    graph.meddle = lambda path: error(503, "ServiceUnavailable", **headers) if busy.id in path else None
    configure(office, graph, "poll_seconds = 0.05")
    [source] = sources_of(office.runtime, "graph")
    for _ in range(4):
        with suppress(Retryable):
            fetch(source)
    assert len(subjects(office)) == 4
    graph.meddle = lambda path: None
    eventually(lambda: fetch(source) is None)
    assert len(subjects(office)) == 5


def test_senders_are_checked_with_no_setting_and_a_colleague_needs_no_signature(office, graph):
    internal = {"X-MS-Exchange-Organization-AuthAs": "Internal"}
    verdict = "mx.microsoft.com 1; spf=pass smtp.mailfrom=kiln.example; dmarc={} header.from=kiln.example"
    approval = post.mail(
        "Re: May we order?",
        "Approved, go ahead.",
        sender="director@ours.example",
        reply_to="approve-1001@ours.example",
        headers=internal,
    )
    passing = post.invoice_mail("KW-1", headers={"Authentication-Results": verdict.format("pass")})
    failing = post.invoice_mail("KW-2", headers={"Authentication-Results": verdict.format("fail")})
    enclosing = post.mail("Fwd: May we order?", "", sender="director@ours.example", files={"yes.eml": approval})
    for mail in (approval, passing, failing, enclosing):
        graph.add(mail)
    fetch_once(office, "graph")
    office.work()
    published = {event["name"]: (event["item"], event["authentication"]) for event in office.events()}
    assert published == {"approval.granted": (id_of(approval), "pass"), "invoice.received": (id_of(passing), "pass")}
    outcomes = dict(office.query(select(messages.c.item_id, messages.c.authentication)))
    assert (outcomes[id_of(failing)], outcomes[id_of(enclosing)]) == ("fail", "unchecked")
    assert all(check.ok for check in check_sources(office.runtime))
