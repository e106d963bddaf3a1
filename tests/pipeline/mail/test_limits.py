import binascii

import pytest
from compressed_rtf import compress

from models.states import Format
from pipeline.core.settings.ingestion import IngestionSettings
from pipeline.mail.losses import describe_losses
from pipeline.mail.opening import open_mail, open_tnef
from pipeline.mail.outlook.mapi import PropertyTag
from tests.support import post
from tests.support.mails import PDF, attachment, mail, multipart, part, text
from tests.support.office import names
from tests.support.outlook import msg, msg_storage, tnef, tnef_file

FORWARD = "---- Forwarded message ----\nFrom: ana@lab.example\nSubject: Result\n\nIt passed.\n"
UUENCODED = b"begin 644 a.pdf\n" + binascii.b2a_uu(PDF[:45]) + b"end\n"
PASTED = text('<img src="data:image/png;base64,AAAA">' * 2 + '<img src="https://mill.example/a.png">', "html")
RTF = compress(rb"{\rtf1 Ready.}")


def embedding(properties, attachments=()):
    return [{PropertyTag.DATA: msg_storage(properties, attachments, header=24)}]


#: A setting, the least value under which the mail is read whole, and the mail.
CASES = [
    ("max_parts", 3, Format.EML, mail(multipart(text("Two."), attachment(), attachment()))),
    ("max_parts", 2, Format.EML, mail(part(UUENCODED * 2))),
    ("max_depth", 2, Format.EML, mail(multipart(multipart(attachment())))),
    ("max_headers", 6, Format.EML, mail()),
    ("max_part_headers", 3, Format.EML, mail(multipart(attachment()))),
    ("max_body_characters", 6, Format.EML, mail("Ready.")),
    ("max_body_lines", 2, Format.EML, mail("Ready.\nNot yet.\n")),
    ("max_html_tokens", 4, Format.EML, mail(multipart(text("<b>One", "html"), text("<b>Two", "html")))),
    ("max_pictures", 2, Format.EML, mail(multipart(text("Two pages."), PASTED, subtype="alternative"))),
    ("max_forwards", 2, Format.EML, mail(FORWARD * 2)),
    (
        "max_msg_depth",
        2,
        Format.MSG,
        msg({PropertyTag.SUBJECT: "a"}, embedding({}, embedding({PropertyTag.SUBJECT: "c"}))),
    ),
    ("max_rtf_bytes", len(RTF), Format.MSG, msg({PropertyTag.SUBJECT: "a", PropertyTag.RTF: RTF})),
    ("max_rtf_tokens", 4, Format.MSG, msg({PropertyTag.SUBJECT: "a"}, embedding({PropertyTag.RTF: RTF}))),
    ("max_tnef_values", 5, Format.FILE, tnef(tnef_file(b"a.pdf", PDF, {PropertyTag.FILENAME: "a.pdf"}))),
]


def losses(raw, format, **values):
    limits = IngestionSettings(**values)
    message = open_tnef(raw, limits) if format is Format.FILE else open_mail(raw, format, limits)
    return describe_losses(message.defects, limits)


@pytest.mark.parametrize(("setting", "needed", "format", "raw"), CASES, ids=[case[0] for case in CASES])
def test_a_mail_at_a_limit_is_read_whole_and_one_past_it_names_the_setting(setting, needed, format, raw):
    assert losses(raw, format, **{setting: needed}) is None
    assert f"(ingestion.{setting})" in losses(raw, format, **{setting: needed - 1})


def test_every_limit_has_a_case():
    assert {case[0] for case in CASES} == IngestionSettings.model_fields.keys()


def test_a_mail_past_a_limit_publishes_nothing_and_its_reason_names_the_setting(office):
    office.configure("[ingestion]\nmax_body_characters = 5")
    result = office.process(post.invoice_mail())
    assert (result["state"], names(result)) == ("review", [])
    assert "more than 5 characters in its body (ingestion.max_body_characters)" in result["reason"]


def test_an_attached_mail_is_opened_under_the_same_limits(office):
    office.configure("[ingestion]\nmax_body_lines = 3")
    result = office.process(post.mail(files={"long.eml": mail("A line.\n" * 4)}))
    assert [(each["state"], each["reason"]) for each in result["documents"]] == [("review", "structure")]
