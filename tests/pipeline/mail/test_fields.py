import pytest

from tests.support.mails import opened


@pytest.mark.parametrize(
    ("header", "address", "name"),
    [
        ("MEI@Mill.Example", "mei@mill.example", ""),
        ('"Lin, Mei" <mei@mill.example>', "mei@mill.example", "Lin, Mei"),
        ("Lin, Mei <mei@mill.example>", "mei@mill.example", "Lin, Mei"),
        ("=?utf-8?q?L=C3=ADn=2C_Mei?= <mei@mill.example>", "mei@mill.example", "Lín, Mei"),
        ("=?utf-8?q?L=C3=ADn,_Mei?= <mei@mill.example>", "mei@mill.example", "Lín, Mei"),
        ("=?utf-8?q?Mei_=3Cmei=40mill.example=3E?=", "mei@mill.example", "Mei"),
        ("mei@mill.example (Mei Lin)", "mei@mill.example", "Mei Lin"),
        ("Mei [Sales] <mei@mill.example>", "mei@mill.example", "Mei [Sales]"),
        ('"Mei <mei@mill.example>', "mei@mill.example", "Mei"),
        ("Mei <mei@mill.example", "mei@mill.example", ""),
        ("Mei <'mei@mill.example'>", "mei@mill.example", "Mei"),
        ("Jörg <jörg@mühle.example>", "jörg@mühle.example", "Jörg"),
        ('"boss@buyer.example" <x@other.example>', "x@other.example", "boss@buyer.example"),
        ("boss@buyer.example <x@other.example>", "x@other.example", "boss@buyer.example"),
        ("=?utf-8?q?=3Cboss=40buyer.example=3E?= <x@other.example>", "x@other.example", "<boss@buyer.example>"),
        ('"boss@buyer.example" <>', None, "boss@buyer.example"),
        ("Scanner <>", None, "Scanner"),
        ("(" * 3000, None, "(" * 320),
        (None, None, ""),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_sender_is_the_address_and_never_the_name(header, address, name):
    message = opened(From=header)
    assert (message.sender, message.sender_name) == (address, name)


def test_recipients_come_from_to_and_cc_once_each():
    message = opened(To='Team: A@buyer.example, "B, b" <b@buyer.example>;', Cc="a@buyer.example; c@buyer.example")
    assert message.recipients == ("a@buyer.example", "b@buyer.example", "c@buyer.example")
    assert opened(To="undisclosed-recipients:;").recipients == ()


@pytest.mark.parametrize(
    "header",
    [
        "a@x.example; b@y.example",
        "'a@x.example';'b@y.example';",
        '"A; a@z.example;" <a@x.example> ; Lin, B <b@y.example>',
        "a@x.example (Sales; a@z.example;); <b@y.example>",
        "a@x.example, b@y.example;",
        "Team: a@x.example;, b@y.example",
        "undisclosed-recipients:; a@x.example; b@y.example",
        "One: a@x.example; Two: b@y.example;",
    ],
)
def test_a_semicolon_parts_addresses_as_a_comma_does(header):
    both = ("a@x.example", "b@y.example")
    assert opened(To=header).recipients == opened(To=None, Cc=header).recipients == both
    assert opened(From=header).sender == both[0]


@pytest.mark.parametrize(
    ("header", "moment"),
    [
        ("Wed, 4 Mar 2026 09:30:00 +0545 (NPT)", "2026-03-04T09:30:00+05:45"),
        ("4 Mar 26 09:30 EST", "2026-03-04T09:30:00-05:00"),
        ("Wed, 04 Mar 2026 09:30:00 GMT+08:00", "2026-03-04T09:30:00+08:00"),
        ("Wed Mar  4 09:30:00 2026", "2026-03-04T09:30:00+00:00"),
        ("2026-03-04T09:30:00+01:00", "2026-03-04T09:30:00+01:00"),
    ],
)
def test_a_date_keeps_the_senders_offset(header, moment):
    assert opened(Date=header).sent_at.isoformat() == moment


@pytest.mark.parametrize(
    "header", [None, "", "soon", "31 Feb 2026 09:30 +0000", "4 Mar 2026 29:30 +0000", "4 Mar 2026 09:30 +2300"]
)
def test_the_first_servers_time_stands_in_for_an_impossible_date(header):
    hops = ["by b; Thu, 5 Mar 2026 10:00:00 +0000", "by a; Wed, 4 Mar 2026 09:31:00 +0800"]
    assert opened(Date=header, Received=hops).sent_at.isoformat() == "2026-03-04T09:31:00+08:00"
    assert opened(Date=header).sent_at is None


def test_ids_lose_their_brackets_folds_and_comments():
    message = opened(Message_ID="bare@mill", In_Reply_To="Your mail of Monday <a@\r\n b>", References="<x@y>,<a@b>")
    assert (message.message_id, message.in_reply_to, message.references) == ("bare@mill", "a@b", ("x@y", "a@b"))
    assert opened(Message_ID="<>").message_id is None


def test_a_long_thread_keeps_its_root_and_its_latest_mails():
    references = opened(References=" ".join(f"<{number}@b>" for number in range(500))).references
    assert (len(references), references[0], references[-1]) == (100, "0@b", "499@b")
