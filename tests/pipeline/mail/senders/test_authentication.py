import pytest

from models.states import MailProvider
from pipeline.mail.senders import authenticate
from tests.support.mails import opened

OURS = "mx.buyer.example"
PASSED = f"{OURS}; dmarc=pass header.from=mill.example"
MICROSOFT = (
    "spf=pass (sender IP is 192.0.2.1)\r\n smtp.mailfrom={0}; buyer.example; dkim=none (message not signed)\r\n"
    " header.d=none;dmarc=bestguesspass action=none header.from=mill.example;compauth=pass reason=109"
)
GOOGLE, MICROSOFT_365, EXCHANGE = MailProvider
INTERNAL = {"X_MS_Exchange_Organization_AuthAs": "Internal", "X_MS_Exchange_Organization_AuthMechanism": "04"}
UNSIGNED = "dkim=none (message not signed) header.d=none;dmarc=none action=none header.from=mill.example;"


def outcome(headers, server=OURS, provider=None, **others):
    return authenticate(opened(Authentication_Results=headers, **others), server, provider)[0]


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ("dmarc=pass (p=none dis=none) header.from=mill.example", "pass"),
        ("spf=pass (domain of a@b; designates (192.0.2.1)) smtp.mailfrom=bounce@mail.mill.example", "pass"),
        (
            'dkim=pass (2048-bit key) header.i=@mill.example header.b="a;b="; spf=fail smtp.mailfrom=list.example',
            "pass",
        ),
        ("dkim=fail header.d=mill.example; DKIM/1 = Pass header.d=MILL.example", "pass"),
        ("spf=pass smtp.mailfrom=mill.example; dmarc=fail header.from=mill.example", "fail"),
        ("spf=softfail smtp.mailfrom=mill.example; dkim=none", "fail"),
        ("spf=pass smtp.mailfrom=other.example; dkim=pass header.d=notmill.example; dmarc=none", "fail"),
        ("dkim=pass header.d=mill.example.other.example", "fail"),
        ("dmarc=pass header.from=other.example", "fail"),
        ("dmarc=pass header.from=mill.example; dmarc=none header.from=mill.example", "fail"),
        ("spf=none smtp.mailfrom=mill.example; dkim=none; dmarc=none", "unchecked"),
        ("spf=pass smtp.helo=mill.example", "unchecked"),
        ("dkim=temperror header.d=mill.example; spf=pass smtp.mailfrom=list.example", "unchecked"),
        ("arc=pass (i=1 spf=pass dmarc=pass fromdomain=mill.example)", "unchecked"),
        ("none", "unchecked"),
    ],
)
def test_a_pass_must_be_for_the_domain_in_from(results, expected):
    assert outcome(f"{OURS} 1;\r\n\t{results}") == expected


@pytest.mark.parametrize(
    "results",
    [
        'spf=pass smtp.mailfrom="x;dmarc=pass header.from=mill.example;"@other.example',
        'spf=pass smtp.mailfrom="x@mill.example "@other.example',
        'spf=pass (domain of "x);dmarc=pass;("@other.example) smtp.mailfrom=other.example',
        "spf=pass smtp.mailfrom==?utf-8?q?x=3Bdmarc=3Dpass=3B?=@other.example",
    ],
)
def test_words_that_the_sender_chose_are_not_results(results):
    assert outcome(f"{OURS}; {results}") == "fail"


def test_only_our_servers_topmost_header_is_believed():
    assert outcome([f"{OURS}; dmarc=fail", PASSED]) == "fail"
    assert outcome([f"{OURS}; none", PASSED]) == "unchecked"
    assert outcome(["filter.example; dmarc=fail", PASSED]) == "pass"
    assert outcome(PASSED.replace(OURS, f"{OURS}.other.example")) == "unchecked"
    assert outcome(None, ARC_Authentication_Results=f"i=1; {PASSED}") == "unchecked"
    assert outcome(PASSED, server=None) == "unchecked"


def test_microsofts_nameless_header_counts_only_on_top_and_when_microsoft_is_our_server():
    header = MICROSOFT.format("mill.example")
    assert outcome(header, "outlook.com") == "pass"
    assert outcome(MICROSOFT.format("other.example"), "outlook.com") == "fail"
    assert outcome(["other.example; none", header], "outlook.com") == "unchecked"
    assert outcome(header) == "unchecked"


@pytest.mark.parametrize(
    ("signer", "expected"), [("mail.mill.co.uk", "pass"), ("other.co.uk", "fail"), ("co.uk", "fail")]
)
def test_a_public_suffix_is_no_common_owner(signer, expected):
    assert outcome(f"{OURS}; dkim=pass header.d={signer}", From="mei@sales.mill.co.uk") == expected


def test_an_international_domain_aligns_with_its_ascii_form():
    assert outcome(f"{OURS}; dkim=pass header.d=xn--mhle-0ra.example", From="mei@mühle.example") == "pass"


@pytest.mark.parametrize(
    "author",
    [
        "x@other.example; mei@mill.example",
        ["mei@mill.example", "x@other.example"],
        "mei@mill.example, x@other.example",
        None,
    ],
)
def test_a_mail_must_have_exactly_one_author(author):
    assert outcome(PASSED, From=author) == "fail"


@pytest.mark.parametrize("written", ["", "mx.microsoft.com 1; ", "MX.Microsoft.com; ", "protection.outlook.com;"])
@pytest.mark.parametrize(
    ("server", "provider"),
    [
        ("outlook.com", None),
        ("protection.outlook.com", None),
        ("mx.microsoft.com", None),
        (None, MICROSOFT_365),
        (OURS, MICROSOFT_365),
    ],
)
def test_microsofts_names_are_one(written, server, provider):
    assert outcome(written + MICROSOFT.format("mill.example"), server, provider) == "pass"
    assert outcome([f"{written}dmarc=fail", "mx.microsoft.com 1; dmarc=pass", PASSED], server, provider) == "fail"


def test_no_header_below_microsofts_or_under_a_name_like_it_is_believed():
    boast = "mx.microsoft.com 1; dmarc=pass header.from=mill.example"
    assert outcome(["filter.example; none", UNSIGNED, boast], "outlook.com") == "unchecked"
    assert outcome(["filter.example; none", boast], "outlook.com", MICROSOFT_365) == "unchecked"
    assert outcome(boast.replace("mx.", "mx.not"), "outlook.com") == "unchecked"
    # Exchange on a business's own servers writes no such header, so the topmost is the sender's.
    assert outcome(boast, None, EXCHANGE) == "unchecked"


@pytest.mark.parametrize("server", [None, OURS, "outlook.com"])
@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ("any.example; dmarc=fail header.from=mill.example", "fail"),
        ("any.example; spf=softfail smtp.mailfrom=mill.example; dkim=none", "fail"),
        (f"spf=none smtp.mailfrom=mill.example; {UNSIGNED}compauth=fail reason=001", "fail"),
        ("any.example; dmarc=pass header.from=mill.example", "unchecked"),
        ("any.example; spf=fail smtp.mailfrom=list.example; dkim=pass header.d=mill.example", "unchecked"),
        ("any.example; spf=pass smtp.mailfrom=mailer.example", "unchecked"),
        (["any.example; none", "earlier.example; dmarc=fail"], "unchecked"),
    ],
)
def test_a_failure_in_the_topmost_header_counts_whoever_wrote_it_and_a_pass_does_not(headers, expected, server):
    assert outcome(headers, server) == expected


def test_gmail_is_believed_about_its_own_mailboxes():
    header = "mx.google.com;\r\n dkim=pass header.i=@mill.example header.s=one header.b=ab+c"
    assert outcome(header, None, GOOGLE) == "pass"
    assert outcome(header, None, MICROSOFT_365) == outcome(header, None) == "unchecked"
    assert outcome(["mx.google.com; spf=none", PASSED], OURS, GOOGLE) == "pass"


@pytest.mark.parametrize("headers", [None, UNSIGNED, "dkim=pass header.d=mill.onmicrosoft.com"])
def test_exchanges_mark_of_internal_mail_counts_only_where_exchange_is_the_source(headers):
    for provider in (MICROSOFT_365, EXCHANGE):
        assert outcome(headers, None, provider, **INTERNAL) == "pass"
    for server, provider in ((None, None), ("outlook.com", None), (None, GOOGLE)):
        assert outcome(headers, server, provider, **INTERNAL) != "pass"


@pytest.mark.parametrize(
    "other",
    [
        {"X_MS_Exchange_Organization_AuthAs": "Anonymous"},
        {"X_MS_Exchange_Organization_AuthAs": ["Internal", "Anonymous"]},
        {"X_MS_Exchange_Organization_AuthAs": None, "X_MS_Exchange_CrossTenant_AuthAs": "Internal"},
        {"X_MS_Exchange_Organization_AuthMechanism": "10"},
        {"Resent_From": "colleague@buyer.example"},
        {"From": "mei@mill.example, x@other.example"},
        {"From": "mei@mill.example; x@other.example"},
        {"headers": "dmarc=fail header.from=mill.example"},
    ],
)
def test_a_mark_that_may_not_be_about_the_author_is_no_pass(other):
    assert outcome(server=None, provider=MICROSOFT_365, **{"headers": None, **INTERNAL, **other}) != "pass"
