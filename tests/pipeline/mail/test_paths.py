import os

import pytest

from models.states import Format
from pipeline.core.errors import SetupError
from pipeline.mail.paths import find_files, read_arrivals
from tests.support.mails import PDF, mail
from tests.support.outlook import msg

POSTMARK = b"From mei@mill.example Wed Mar  4 09:30:00 2026\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(data)

    return write


def found(*paths):
    return list(read_arrivals(find_files(paths)))


def test_a_folder_is_walked_in_order_of_name_without_hidden_files(write):
    write(dict.fromkeys(["in/c.eml", "in/a.eml", "in/b/z.eml", "in/.hidden.eml", "in/.git/x.eml"], mail()))
    sources = [each.source for each in found("./in/", "in/.hidden.eml")]
    assert sources == ["./in/a.eml", "./in/b/z.eml", "./in/c.eml", "in/.hidden.eml"]


@pytest.mark.parametrize(
    ("name", "data", "format"),
    [
        ("a.EML", mail(), Format.EML),
        ("a.eml", b"", Format.EML),
        ("a.msg", msg({0x37: "s"}), Format.MSG),
        ("a.eml", msg({0x37: "s"}), Format.MSG),
        ("a.msg", mail(), Format.EML),
        ("a.eml", POSTMARK + mail() + b"\n\n" + POSTMARK + mail(), Format.EML),
        ("a.pdf", PDF, Format.FILE),
        ("a.txt", b"From Monday on\nNote: closed", Format.FILE),
        ("a.mbox", PDF, Format.FILE),
    ],
    ids=lambda value: str(value)[:8],
)
def test_a_file_is_one_item_in_its_true_format(write, name, data, format):
    write({name: data})
    (each,) = found(name)
    assert (each.format, each.data, each.filename) == (format, data, name if format is Format.FILE else None)


@pytest.mark.parametrize("name", ["all.mbox", "Inbox"])
@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_an_mbox_gives_each_mail_as_it_was_sent(write, name, end):
    first = b"Subject: one\n\nFrom here on\n>From there\n\nFrom Monday 9:30 we are open\nNote: ring first\n"
    stored = first.replace(b">From", b">>From").replace(b"From here", b">From here")
    second = b"Subject: two\n\nBye\n"
    write({name: (POSTMARK + stored + b"\nFrom - Thu Mar 05 10:00:00 2026\n" + second + b"\n").replace(b"\n", end)})
    assert [(each.source, each.format, each.data) for each in found(name)] == [
        (name, Format.EML, data.replace(b"\n", end)) for data in (first, second)
    ]


def test_an_mbox_whose_lines_end_in_cr_is_still_split(write):
    write({"Inbox": (POSTMARK + b"Subject: one\n\nBye\n\n").replace(b"\n", b"\r") * 2})
    assert [each.data for each in found("Inbox")] == [b"Subject: one\n\nBye\n"] * 2


def test_a_maildir_gives_its_mail_and_not_its_bookkeeping(write):
    write({"box/cur/1.host:2,S": mail(), "box/new/2.host": mail(), "box/tmp/3.host": mail(), "box/dovecot.index": b"x"})
    assert [(each.source, each.format) for each in found("box")] == [
        ("box/cur/1.host:2,S", Format.EML),
        ("box/new/2.host", Format.EML),
    ]


def test_a_folder_that_is_merely_called_new_holds_files(write):
    write({"new/a.pdf": PDF})
    assert [each.format for each in found("new")] == [Format.FILE]


def test_a_link_to_a_folder_above_is_not_followed_for_ever(write, tmp_path):
    write({"in/a.eml": mail()})
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    assert [each.source for each in found("in")] == ["in/a.eml"]


def test_a_name_that_is_not_utf8_can_be_read_and_stored(write):
    write({os.fsdecode(b"in/M\xe4rz.pdf"): PDF})
    assert [(each.filename, each.data) for each in found("in")] == [("M\ufffdrz.pdf", PDF)]


def test_a_wrong_path_is_named_before_anything_is_read(write, tmp_path):
    write({"a.eml": mail()})
    os.mkfifo("pipe")
    for path, complaint in {
        "gone.eml": "gone.eml does not exist",
        "a.eml/b": "cannot read a.eml/b: Not a directory",
        "pipe": "pipe is neither a file nor a folder",
        "": "a path is empty",
    }.items():
        with pytest.raises(SetupError, match=complaint):
            find_files(["a.eml", path])


def test_a_file_that_vanishes_meanwhile_is_named(write, tmp_path):
    write({"a.eml": mail()})
    entries = find_files(["a.eml"])
    (tmp_path / "a.eml").unlink()
    with pytest.raises(SetupError, match=r"a\.eml does not exist"):
        list(read_arrivals(entries))
