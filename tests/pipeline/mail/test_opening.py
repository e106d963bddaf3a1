"""Properties that hold for any mail."""

import contextlib
import dataclasses
import email.policy
import json
import random
import tracemalloc
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.states import Format
from pipeline.core.errors import Permanent
from pipeline.mail.identity import identify
from pipeline.mail.opening import open_mail, open_tnef
from pipeline.mail.outlook.mapi import PropertyTag
from tests.support.mails import PDF, attachment, files_of, mail, multipart, opaque_signed, part, png, text
from tests.support.outlook import msg, msg_storage, tnef, tnef_attribute, tnef_file, tnef_properties

WORDS = st.text("abcXYZ019éßЖ发票ไ;%'=()&", min_size=1, max_size=30)
NAMES = st.lists(WORDS, min_size=1, max_size=4).map(lambda words: " ".join(words) + ".bin")
FILES = st.tuples(NAMES, st.binary(max_size=300), st.sampled_from(["base64", "quoted-printable"]))
TREES = st.recursive(FILES, lambda inner: st.lists(inner, min_size=1, max_size=4), max_leaves=8)


def build(tree, files):
    """Written by Python's own package, so that the writer shares no mistake with the reader."""
    entity = EmailMessage()
    if isinstance(tree, list):
        entity.make_mixed(boundary=f"={len(files)}-{len(repr(tree))}=")
        for child in tree:
            entity.attach(build(child, files))
    else:
        name, data, encoding = tree
        entity.set_content(data, "application", "octet-stream", cte=encoding, filename=name)
        files.append((name, data))
    return entity


@given(TREES, st.sampled_from([email.policy.SMTP, email.policy.default, email.policy.SMTPUTF8]))
def test_a_mail_built_from_random_parts_gives_back_the_same_files(tree, policy):
    files = []
    message = open_mail(mail(build([tree], files).as_bytes(policy=policy)), Format.EML)
    assert files_of(message) == files
    assert len({file.path for file in message.files}) == len(files)


@given(st.lists(st.tuples(NAMES, st.binary(min_size=1, max_size=300)), max_size=4))
def test_outlooks_formats_give_back_the_same_files(files):
    saved = msg(
        {PropertyTag.SUBJECT: "s"}, [{PropertyTag.FILENAME: name, PropertyTag.DATA: data} for name, data in files]
    )
    assert files_of(open_mail(saved, Format.MSG)) == files
    assert (
        files_of(open_tnef(tnef(*(tnef_file(b"A", data, {PropertyTag.FILENAME: name}) for name, data in files))))
        == files
    )


BODY = "Ready.\n\nRegards\nMei\n\nOn 3 Mar 2026 10:00, A <a@b.example> wrote:\n> Ready?\n\n"
BODY += "From: a\nSent: 1.2.2026\nSubject: b\n"
EML = mail(
    multipart(
        multipart(text(BODY), text('<table><td><s>a</s><img src="cid:1" width=9>&#65;', "html"), subtype="alternative"),
        attachment(png(9, 9), Content_Disposition="inline; filename*0*=utf-8''%C3%A4; filename*1=.png"),
        attachment(opaque_signed(text("Signed.")), "smime.p7m", "application/pkcs7-mime"),
        part(mail(), Content_Type="message/rfc822"),
    ),
    Subject="Fwd: =?utf-8?q?caf=C3=A9?= =?gb2312?b?t6LGsQ==?=",
    From='"Lin, Mei" (Sales) <mei@mill.example>',
)
PROPERTIES = {PropertyTag.SUBJECT: "s", PropertyTag.BODY: BODY}
MSG = msg(
    PROPERTIES | {PropertyTag.SUBMIT_TIME: 2**57},
    [{PropertyTag.DATA: PDF}, {PropertyTag.DATA: msg_storage(PROPERTIES, header=24)}],
)
TNEF = tnef(tnef_attribute(0x69003, tnef_properties(PROPERTIES)), tnef_file(b"a.pdf", PDF, {PropertyTag.FILENAME: "a"}))
SPLINTERS = [b"\0", b"\xff\xfe", b"\xed\xa0\x80", b"\r", b"\n\n", b'"', b"<", b"(", b"=?utf-7?q?+2AA-?=", b"9" * 30]


def mangle(raw, chance):
    data = bytearray(raw)
    for _ in range(chance.randint(1, 12)):
        at, other = chance.randrange(len(data) + 1), chance.randrange(len(raw))
        new = chance.choice([b"", chance.randbytes(2), chance.choice(SPLINTERS), raw[other : other + 40]])
        # Binary formats are mostly overwritten in place, or nothing after the first change would be reached.
        data[at : at + (len(new) if raw is not EML else chance.choice([0, 1, 30]))] = new
    return bytes(data[: chance.randrange(len(data))] if chance.random() < 0.1 else data)


def assert_storable(value):
    plain = json.dumps(dataclasses.asdict(value), ensure_ascii=False, default=lambda _: "")
    assert b"\\u0000" not in plain.replace("\\\\", "").encode()


@pytest.mark.parametrize(
    ("raw", "format"), [(EML, Format.EML), (MSG, Format.MSG), (TNEF, Format.FILE)], ids=lambda value: str(len(value))
)
def test_mangled_mail_always_settles_with_text_that_can_be_stored(raw, format):
    chance, read = random.Random(1), 0
    for _ in range(300):
        mangled = mangle(raw, chance)
        assert_storable(identify(mangled, format))
        with contextlib.suppress(Permanent):
            message = open_tnef(mangled) if format is Format.FILE else open_mail(mangled, format)
            assert_storable(message)
            assert len({file.path for file in message.files}) == len(message.files)
            read += 1
    assert read > 100


def test_a_large_mail_is_not_copied_many_times():
    data = random.Random(1).randbytes(6_000_000)
    raw = mail(multipart(text("Large."), multipart(attachment(data))))
    tracemalloc.start()
    try:
        (file,) = open_mail(raw, Format.EML).files
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert file.data == data
    assert peak < 4 * len(raw)
