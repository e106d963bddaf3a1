"""The manual's timesheet, from the mail to the form."""

import io
import re
import subprocess
import sys
from pathlib import Path

import openpyxl
import pymupdf
import pytest

from pipeline.core.errors import SetupError
from tests.support import post
from tests.support.browser import chromium
from tests.support.seats import seat_at

ROOT = Path(__file__).parents[3]
MANUAL = (ROOT / "docs" / "handlers.md").read_text("utf-8").partition("### Declare a type of document")[2]
HANDLER, TEST = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)[:2]


def rows(title="TIMESHEET", rate="42.50"):
    return [
        [title],
        ["Employee:", "Ada Quill"],
        ["Week ending:", "6 March 2026"],
        ["Hourly rate:", rate],
        [""],
        ["Date", "Task", "Hours"],
        ["2 March 2026", "Wiring", "7.5"],
        ["3 March 2026", "Testing", "8.25"],
        ["Total", "", "15.75"],
    ]


def scan():
    with pymupdf.open(stream=post.pdf(rows())) as document:
        return document[0].get_pixmap(dpi=200).tobytes("png")


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows():
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def mail(name, data):
    return post.mail("PO-26-1001", "Here is last week.", files={name: data})


@pytest.fixture
def desk(desk, office):
    (office.home / "handlers").mkdir()
    (office.home / "handlers" / "timesheets.py").write_text(HANDLER)
    desk.configure()
    return desk


def test_the_manuals_test_passes(tmp_path):
    (tmp_path / "timesheets.py").write_text(HANDLER)
    script = f"import sys; sys.path.append({str(tmp_path)!r})\n{TEST}\ntest_the_hours_are_added_up()"
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)


@pytest.mark.parametrize(("name", "make"), [("a.pdf", lambda: post.pdf(rows())), ("a.png", scan), ("a.xlsx", workbook)])
def test_a_declared_document_publishes_its_action(desk, office, name, make):
    result = office.process(mail(name, make()))
    assert [(each["name"], each["payload"]) for each in result["actions"]] == [
        ("hours.reported", {"worker": "Ada Quill", "week_ending": "2026-03-06", "hours": "15.75"})
    ], result


def test_the_form_has_the_types_own_fields_and_lines_and_checks_their_kinds(desk, office):
    desk.add_users()
    item = desk.receive(mail("a.pdf", post.pdf(rows(rate="as agreed"))))
    assert [(each["state"], each["reason"]) for each in office.result(item)["documents"]] == [("review", "field_kinds")]
    with chromium() as browser, seat_at(desk, browser, "reviewer") as seat:
        seat.open(item)
        shown, rate = "[data-document] [data-field]:visible", "[data-document] [data-field=rate] input"
        assert seat.text(shown) == "Worker Week ending Rate"
        assert seat.text(".line-items tbody") == "2026-03-02 Wiring 7.5 2026-03-03 Testing 8.25"
        seat.page.select_option("[data-document] select", "invoice")
        assert "Total" in seat.text(shown) and "Rate" not in seat.text(shown)
        seat.page.select_option("[data-document] select", "timesheet")
        seat.page.fill(rate, "forty")
        seat.press("Control+Enter")
        assert "The rate is “forty”, and must be an amount" in seat.text("body")
        seat.page.fill(rate, "42,50")
        seat.page.fill("[name='action.0.field.week_ending']", "7 March 2026")
        seat.press("Control+Enter")
    desk.pass_window()
    result = office.result(item)
    assert [result["documents"][0]["fields"][name] for name in ("rate", "week_ending")] == ["42.50", "2026-03-07"]
    assert result["actions"][0]["payload"]["week_ending"] == "2026-03-07"


def test_with_no_pack_a_document_is_shown_and_keeps_its_mail_open_and_a_stored_one_still_opens(desk, office):
    desk.add_users()
    stored = desk.receive(mail("a.pdf", post.pdf(rows(rate="as agreed"))))
    (office.home / "handlers" / "timesheets.py").unlink()
    desk.configure(POSTROOM_PACKS="none")
    later = desk.receive(post.mail("PO-26-1001", "Thanks!", files={"b.pdf": post.invoice()}))
    result, reviewer = office.result(later), desk.visitor("reviewer")
    assert (result["state"], [each["type"] for each in result["documents"]]) == ("review", [None])
    assert "KW-5001" in desk.matter(later).documents[0].text and "b.pdf" in reviewer.page(f"/items/{later}").text()
    _, form = reviewer.form(f"/items/{stored}", "#decision")
    prefix = f"document.{desk.matter(stored).documents[0].id}"
    assert (form[f"{prefix}.type"], form[f"{prefix}.field.worker"]) == (["timesheet"], ["Ada Quill"])


def test_settings_for_a_type_that_no_handler_declares_stop_the_start(desk, office):
    office.configure("[documents.types.timesheet]\nmax_days_old = 30\n[documents.types.invoice]", POSTROOM_PACKS="none")
    with pytest.raises(SetupError, match=r"documents\.types\.invoice: no loaded handler declares"):
        assert office.runtime.handlers
