import resource
from pathlib import Path

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from pipeline.core.errors import Postpone
from pipeline.core.settings.validation import SensitivePolicies, ValidationSettings
from pipeline.core.text import storable
from pipeline.item.controls import Control
from tests.support import files
from tests.support.inspecting import Desk, finding, outcome
from tests.support.post import invoice, mail, ubl_invoice, zipped

ROOT = Path(__file__).parents[3]


def test_an_invoice_passes_every_control_in_order(inspect):
    result = inspect(invoice(), "invoice.pdf", "application/pdf")
    assert outcome(result) == ("done", None)
    assert [(each.control, each.verdict) for each in result.findings] == [
        ("size", "passed"),
        ("malware", "not_scanned"),
        *((name, "passed") for name in ("executable", "type", "type_mismatch", "encryption", "structure")),
        ("sensitive_data", "passed"),
    ]


def test_each_bad_file_names_its_own_control_and_the_invoice_is_read_within_the_default_limits():
    sent = {
        "corrupt.pdf": files.truncated_pdf(),
        "locked.pdf": files.locked_pdf(),
        "program.pdf": files.program(),
        "prices.xlsm": files.macro_workbook(),
        "swollen.zip": files.swollen_zip(301),
        "crowded.zip": files.crowded_zip(1001),
        "nested.zip": files.nested_zip(7),
        "invoice.pdf": invoice(),
    }
    with Desk() as desk:
        results = desk.all_of(sent)
        sandbox = psutil.Process(desk.inspector._sandbox._child._process.pid)
        assert sandbox.rlimit(resource.RLIMIT_AS)[1] < 10**9
    assert {name: outcome(result) for name, result in results.items() if result.reason} == {
        "corrupt.pdf": ("failed", "structure"),
        "locked.pdf": ("quarantined", "encryption"),
        "program.pdf": ("quarantined", "executable"),
        "prices.xlsm": ("quarantined", "macros"),
        "swollen.zip": ("quarantined", "archive_size"),
        "crowded.zip": ("quarantined", "archive_members"),
        "level-7.zip": ("quarantined", "archive_depth"),
    }
    assert "Total USD\t1,200.00" in results["invoice.pdf"].content.text


def test_a_pdf_of_50_megabytes_is_read(inspect):
    assert "KW-5001" in inspect(files.heavy_pdf(50)).content.text


def test_a_pdf_of_500_pages_is_read_to_the_end(inspect):
    content = inspect(files.long_pdf(500)).content
    assert [page[:10] for page in content.text.split("\f")] == [f"Page {number:05}" for number in range(1, 501)]


@pytest.mark.parametrize(
    ("data", "settings", "control"),
    [
        (invoice, {"max_file_megabytes": 0.0001}, "size"),
        (lambda: files.long_pdf(3), {"max_pages": 2}, "content_size"),
        (lambda: b"a;b;c\n1;2;3\n4;5;6\n", {"max_cells": 8}, "content_size"),
        (lambda: b"Eleven long", {"max_characters": 10}, "content_size"),
        (lambda: files.saved(files.picture_of(invoice())), {"max_megapixels": 1}, "content_size"),
    ],
)
def test_a_file_over_a_limit_is_quarantined_and_the_setting_is_named(inspect, data, settings, control):
    result = inspect(data(), settings=settings)
    assert outcome(result) == ("quarantined", control)
    assert f"validation.{next(iter(settings))}" in finding(result, control).detail
    assert result.content is None


def test_a_logo_is_ignored_unread_but_a_program_cannot_pose_as_one(inspect):
    logo = inspect(b"\x89PNG, and no more", "logo.png", ignored="logo")
    assert (*outcome(logo), logo.media_type) == ("ignored", "logo", "image/png")
    assert outcome(inspect(files.program(), "logo.png", ignored="logo")) == ("quarantined", "executable")


def test_what_cannot_be_read_can_be_ignored_by_policy(inspect):
    assert outcome(inspect(files.program(), settings={"executables": "ignore"})) == ("ignored", "executable")
    assert outcome(inspect(files.locked_pdf(), settings={"encrypted": "ignore"})) == ("ignored", "encryption")


SOUND = [
    invoice(),
    ubl_invoice(),
    mail(files={"a.txt": b"Note"}),
    zipped({"a.txt": b"Note" * 50}),
    files.tarred({"a.txt": b"Note"}, "gz"),
    files.seven_zipped({"a.txt": b"Note"}),
    files.workbook({"Prices": [["Mug", 12]]}),
    files.old_workbook([["Mug", 12]]),
    files.word_document("<w:p><w:r><w:t>Note</w:t></w:r></w:p>"),
    "Item;Größe\nMug;M\n".encode("utf-16"),
]


@pytest.mark.parametrize("sound", range(len(SOUND)))
@given(start=st.floats(0, 1), length=st.sampled_from([0, 1, 8, 10**6]), noise=st.binary(max_size=8))
def test_a_mangled_file_always_settles(inspect, sound, start, length, noise):
    at = int(start * len(SOUND[sound]))
    try:
        result = inspect(SOUND[sound][:at] + noise + SOUND[sound][at + length :])
    except Postpone:
        return
    assert (result.state == "done") == (result.reason is None)
    assert result.content is None or storable(result.content.text) == result.content.text


@pytest.mark.parametrize("url", ["localhost:3310", "unix://run/clamd.ctl", "tcp://", "tcp://host:port"])
def test_a_wrong_scanner_address_is_refused(url):
    with pytest.raises(ValidationError, match="clamd_url"):
        ValidationSettings(clamd_url=url)


def test_every_setting_and_control_is_in_the_manual():
    manual = (ROOT / "docs/validation.md").read_text()
    names = {*ValidationSettings.model_fields, *SensitivePolicies.model_fields, *Control} - {"sensitive"}
    assert [name for name in names if f"`{name}`" not in manual] == []
