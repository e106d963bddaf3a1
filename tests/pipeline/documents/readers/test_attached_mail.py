from asn1crypto import cms

from tests.support.inspecting import files_in, outcome
from tests.support.outlook import msg, tnef, tnef_file
from tests.support.post import invoice, mail

INVOICE = invoice()


def signed(content):
    inner = {"content_type": "data", **({"content": content} if content else {})}
    data = {"version": "v1", "digest_algorithms": [], "encap_content_info": inner, "signer_infos": []}
    return cms.ContentInfo({"content_type": "signed_data", "content": data}).dump()


def test_an_attached_mail_gives_its_files_and_who_said_what(inspect):
    result = inspect(mail("Invoice", "Please pay.", sender="ann@kiln.example", files={"a.pdf": INVOICE}), "shop.com")
    assert (result.state, result.container, files_in(result)) == ("done", True, {"a.pdf": INVOICE})
    assert (result.forward.sender, result.forward.subject) == ("ann@kiln.example", "Invoice")
    assert (result.forward.text, result.forward.sent_at.isoformat()) == ("Please pay.", "2026-03-02T09:00:00+00:00")


def test_an_attached_outlook_mail_is_opened(inspect):
    result = inspect(msg({0x37: "Invoice", 0x1000: "Please pay."}, [{0x3707: "a.pdf", 0x3701: INVOICE}]))
    assert (result.forward.subject, files_in(result)) == ("Invoice", {"a.pdf": INVOICE})


def test_a_winmail_dat_gives_its_files_and_is_no_forward(inspect):
    data = tnef(tnef_file(b"a.pdf", INVOICE), tnef_file(b"b.pdf", INVOICE))
    result = inspect(data, "winmail.dat")
    assert (result.state, result.forward, files_in(result)) == ("done", None, {"a.pdf": INVOICE, "b.pdf": INVOICE})
    assert outcome(inspect(data[:-400])) == ("review", "structure")


def test_mails_count_against_the_limits_on_archives(inspect):
    data = mail(files={"a.pdf": INVOICE, "b.pdf": INVOICE})
    assert inspect(data, depth=6).reason == "archive_depth"
    assert inspect(data, settings={"max_members": 1}).reason == "archive_members"


def test_a_signed_file_is_unwrapped_and_a_bare_signature_is_ignored(inspect):
    assert files_in(inspect(signed(INVOICE), "a.pdf.p7m")) == {"a.pdf": INVOICE}
    assert outcome(inspect(signed(INVOICE)[:-99], "a.pdf.p7m")) == ("failed", "structure")
    assert outcome(inspect(signed(None), "a.pdf.sig")) == ("ignored", "signature")
