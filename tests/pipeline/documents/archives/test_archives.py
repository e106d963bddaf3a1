import bz2
import gzip
import io
import lzma
import struct
import tarfile
import zipfile
import zlib
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.documents.limits import Expansion
from tests.support import files
from tests.support.inspecting import files_in, outcome
from tests.support.post import zipped

PACKERS = {
    "zip": zipped,
    "7z": files.seven_zipped,
    **{f"tar.{kind}": partial(files.tarred, compression=kind) for kind in ("", "gz", "bz2", "xz")},
}
each_format = pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)


@each_format
def test_members_come_out_with_their_bytes_and_without_their_folders(inspect, pack):
    result = inspect(pack({"März/Prüfung.txt": b"One", "other/Prüfung.txt": b"Two"}))
    assert (result.state, result.container, result.content) == ("done", True, None)
    assert [(child.path, child.filename, child.data) for child in result.children] == [
        ("1", "Prüfung.txt", b"One"),
        ("2", "Prüfung.txt", b"Two"),
    ]


@pytest.mark.parametrize("pack", [zipped, files.tarred])
@given(members=st.dictionaries(st.text("abü发", min_size=1), st.binary(), min_size=1, max_size=5))
def test_any_members_come_back(inspect, pack, members):
    assert files_in(inspect(pack(members))) == members


@pytest.mark.parametrize(("compress", "suffix"), [(gzip.compress, "gz"), (bz2.compress, "bz2"), (lzma.compress, "xz")])
def test_a_compressed_file_has_one_member_and_a_limit(inspect, compress, suffix):
    assert files_in(inspect(compress(b"Note"), f"note.txt.{suffix}")) == {"note.txt": b"Note"}
    assert inspect(compress(bytes(2 << 20)), settings={"max_expanded_megabytes": 1}).reason == "archive_size"
    assert outcome(inspect(compress(b"Note" * 999)[:-6])) == ("failed", "structure")


@each_format
@pytest.mark.parametrize(
    ("options", "control"),
    [
        ({"settings": {"max_members": 2}}, "archive_members"),
        ({"used": Expansion(members=998)}, "archive_members"),
        ({"settings": {"max_expanded_megabytes": 0.002}}, "archive_size"),
        ({"used": Expansion(expanded_bytes=300 * files.MEGABYTE - 2999)}, "archive_size"),
        ({"depth": 6}, "archive_depth"),
        ({"depth": 5, "used": Expansion(997, 300 * files.MEGABYTE - 3000)}, None),
    ],
)
def test_the_limits_count_what_the_item_has_used(inspect, pack, options, control):
    result = inspect(pack(dict.fromkeys("abc", b"x" * 1000)), **options)
    assert (result.reason, len(result.children)) == (control, 0 if control else 3)


@each_format
def test_an_archive_that_is_cut_short_fails(inspect, pack):
    data = pack({"a.txt": bytes(range(256)) * 99})
    assert outcome(inspect(data[: len(data) * 2 // 3])) == ("failed", "structure")


def test_a_tar_cut_between_members_fails_and_gives_those_that_it_has(inspect):
    result = inspect(files.tarred({"a.txt": b"A", "b.txt": b"B"})[:1024])
    assert (result.state, files_in(result)) == ("failed", {"a.txt": b"A"})


def test_a_zip_that_understates_a_size_is_not_expanded_past_it(inspect):
    data = zipped({"a.txt": bytes(1 << 20)}).replace(struct.pack("<L", 1 << 20), struct.pack("<L", 10))
    assert (inspect(data).state, inspect(data).children) == ("failed", ())


def test_a_damaged_member_does_not_hold_up_its_neighbours(inspect):
    data = zipped({zipfile.ZipInfo("a.txt"): b"first", "b.txt": b"second"}).replace(b"first", b"fir5t")
    result = inspect(data)
    assert (*outcome(result), files_in(result)) == ("failed", "structure", {"b.txt": b"second"})


def test_a_locked_member_does_not_hold_up_its_neighbours_and_keeps_its_place(inspect):
    data = files.locked_zip({"a.txt": b"A"}, unlocked={"b.txt": b"B"})
    locked, opened = inspect(data), inspect(data, password="sesame")
    assert outcome(locked) == outcome(inspect(data, password="wrong")) == ("quarantined", "encryption")
    assert (opened.state, files_in(opened)) == ("done", {"a.txt": b"A", "b.txt": b"B"})
    assert locked.children == opened.children[1:]


@pytest.mark.parametrize("hides_names", [False, True])
def test_a_locked_7z_opens_with_its_password_only(inspect, hides_names):
    data = files.seven_zipped({"a.txt": b"A"}, password="sesame", header_encryption=hides_names)
    assert inspect(data).reason == inspect(data, password="wrong").reason == "encryption"
    assert files_in(inspect(data, password="sesame")) == {"a.txt": b"A"}


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["合同.pdf"]),
        ("gbk", ["报关单.pdf", "提单.pdf", "readme.txt"]),
        ("big5", ["報價單.pdf"]),
        ("cp932", ["請求書.pdf", "予定表.xlsx"]),
        ("cp932", ["納品書.pdf"]),
        ("cp949", ["견적서.pdf"]),
        ("cp866", ["Счёт.pdf", "Накладная.pdf"]),
        ("cp874", ["ใบเสนอราคา.pdf"]),
        ("cp850", ["Prüfbericht März.pdf"]),
        ("cp850", ["Reçu été.pdf"]),
        ("cp850", ["Albarán nº 4.pdf"]),
        ("cp1252", ["Größe.pdf"]),
        ("cp1252", ["Relevé.pdf"]),
        ("utf-8", ["Größe.pdf", "发票.pdf"]),
    ],
)
def test_names_in_the_sender_s_code_page_are_read(inspect, encoding, names):
    assert list(files_in(inspect(files.legacy_zip(dict.fromkeys(names, b"x"), encoding)))) == names


def test_a_name_in_the_unicode_field_wins(inspect):
    entry, name = zipfile.ZipInfo("__.pdf"), "发票.pdf".encode()
    entry.extra = struct.pack("<HHBL", 0x7075, 5 + len(name), 1, zlib.crc32(b"__.pdf")) + name
    assert list(files_in(inspect(zipped({entry: b"x"})))) == ["发票.pdf"]


def test_a_name_is_never_a_path_and_a_link_is_never_followed(inspect):
    assert list(files_in(inspect(zipped({"../../a.txt": b"A", "C:\\b\\c.txt": b"C", "d/": b""})))) == ["a.txt", "c.txt"]
    data, link = io.BytesIO(), tarfile.TarInfo("link")
    link.type, link.linkname = tarfile.SYMTYPE, __file__
    with tarfile.open(fileobj=data, mode="w") as archive:
        archive.addfile(link)
    assert inspect(data.getvalue()).children == ()


def test_litter_is_marked(inspect):
    names = ["__MACOSX/._a.pdf", "x/.DS_Store", "Thumbs.db", "~$prices.xlsx", "a.pdf"]
    children = inspect(zipped(dict.fromkeys(names, b"x"))).children
    assert [child.ignored for child in children] == ["litter"] * 4 + [None]
