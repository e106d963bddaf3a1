import io
from datetime import date
from pathlib import Path

import click
import pytest
from openpyxl import Workbook
from sqlalchemy import select

from models.records import records, reference_shapes
from ops.importing import import_mail, import_tables
from pipeline.core.errors import SetupError
from pipeline.records import table
from pipeline.records.columns import Choices, lay_out
from pipeline.records.reading import read
from pipeline.records.sent import saved_mail
from pipeline.records.uploads import Upload
from tests.support import post
from tests.support.office import reference

EXPORT = """Open purchase orders;;;;;;;;
Printed 2 March 2026

PO No.;Vendor;Vendor e-mail;Buyer e-mail;Total (EUR);Item;Description;Qty;Unit cost
PO-7001;Kiln;Ann Lee <Ann@kiln.example>;bo@ours.example;1.360,00;MUG;Blue mug;400;2,50
PO-7001;Kiln;Ann Lee <Ann@kiln.example>;bo@ours.example;1.360,00;JUG;Blue jug;40;9,00
PO-7002;Potter;potter@gmail.com;bo@ours.example;1.250;VASE;Tall vase;1.000;1,25
PO-7002;;;;;BOX;Gift box;10;0,00
Grand total;;;;2.610,00;;;1.450;
Page 1 of 1;;;;;;;;
"""


def opened(what, text, **options):
    return Upload.open(what, Path("export"), text if isinstance(text, bytes) else text.encode(), **options)


def uses(what, text):
    layout = lay_out(what, opened(what, text).table, Choices())
    return [column.use for column in layout.columns], layout.is_proposed


def take(office, what="records", text=EXPORT, accept=False, **said):
    return import_tables(office.runtime, [opened(what, text)], Choices(**said), accept=accept)[0]


def stored(office, *columns):
    return office.query(select(*records.c[columns]).where(records.c.reference.like("PO-700%")).order_by(records.c.id))


def test_an_export_is_refused_with_its_proposal_until_that_is_accepted_and_then_remembered(empty_office):
    with pytest.raises(SetupError, match=r"(?s)Vendor e-mail +domains:supplier .*kind order.*add --accept"):
        take(empty_office)
    assert stored(empty_office, "id") == []
    assert take(empty_office, accept=True, columns={"buyer E-mail": "ignore"}).startswith("Records: 2 added")
    assert stored(empty_office, "kind", "parties", "attributes", "lines") == [
        ("order", ["supplier:kiln.example"], {"Vendor": "Kiln", "amount": "1360.00", "currency": "EUR"}, []),
        ("order", ["supplier:potter@gmail.com"], {"Vendor": "Potter", "amount": "1250", "currency": "EUR"}, []),
    ]
    assert take(empty_office).endswith("2 unchanged.")
    with pytest.raises(SetupError, match=r"(?s)Buyer e-mail +ignore .*Freight e-mail +domains"):
        take(empty_office, text=EXPORT.replace("Unit cost", "Unit cost;Freight e-mail"))
    assert take(empty_office, "lines", accept=True).startswith("Lines: 4 added")
    vase = {"line": "1", "code": "VASE", "description": "Tall vase", "quantity": "1000", "unit_price": "1.25"}
    assert stored(empty_office, "lines")[1].lines[0] == vase


def test_an_export_keeps_a_records_kind_and_its_parties_in_other_roles(empty_office):
    empty_office.import_records("kind,reference,parties\ncall-off,PO-7001,supplier:old.example;carrier:tide.example\n")
    take(empty_office, accept=True)
    take(empty_office, text=EXPORT.replace("Ann Lee <Ann@kiln.example>", ""))
    assert stored(empty_office, "kind", "parties")[0] == ("call-off", ["supplier:kiln.example", "carrier:tide.example"])


def test_a_terminal_is_asked_and_may_amend(empty_office, monkeypatch, capsys):
    answers = iter(["no", "Vendor=nonsense", "Vendor e-mail = parties", "kind=job", "y"])
    monkeypatch.setattr(click, "prompt", lambda *_, **__: next(answers))
    for stream in ("stdin", "stderr"):
        monkeypatch.setattr(f"sys.{stream}.isatty", lambda: True)
    with pytest.raises(SetupError, match="nothing was imported"):
        take(empty_office)
    take(empty_office)
    assert stored(empty_office, "kind", "parties")[0] == ("job", ["ann@kiln.example"])
    assert "'Vendor' cannot be 'nonsense'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("what", "text", "expected", "asks"),
    [
        ("records", "kind,reference,Contact\norder,A-1,a@kiln.example", "kind reference domains", True),
        (
            "records",
            "kind,reference,parties,Supplier email\norder,A-1,,",
            "kind reference parties domains:supplier",
            True,
        ),
        ("records", "kind,reference,Approver mail\norder,A-1,a@b.example", "kind reference parties:approver", True),
        (
            "records",
            "kind,reference,parties,Total,Email\njob,A,b.example,5,a@b.example",
            "kind reference parties attribute attribute",
            False,
        ),
        ("records", "kind,reference,Email sent\norder,A-1,yes", "kind reference attribute", False),
        ("records", "reference,parties\nA-1,b.example", "reference parties", True),
        (
            "records",
            "Bestellnr.;E-Mail;Währung;Betrag\n1;a@b.example;EUR;5",
            "reference domains:supplier currency amount",
            True,
        ),
        ("records", "kind,reference,Sender\norder,A-1,KILN.EXAMPLE", "kind reference domains", True),
        ("records", "Reference,PO Number\nUrgent,A-1", "attribute reference", True),
        ("records", "PO,SKU,Qty,Amount\nA-1,MUG,2,5.00", "reference ignore ignore ignore", True),
        (
            "lines",
            "Purchasing Document,Item,Material,Order Quantity,Net Price,Per\n45,10,M-1,5,2,100",
            "reference line code quantity unit_price per",
            True,
        ),
        ("lines", "GRN No,PO Number,Line,Quantity\nG-1,A-1,1,5", "ignore reference line received", True),
        ("lines", "reference,code,quantity,price\nA-1,MUG,1,5", "reference code quantity unit_price", True),
        ("lines", "reference,code,quantity,Colour\nA-1,MUG,1,red", "reference code quantity ignore", False),
        (
            "sent",
            "Internet Message ID,P.O. #,From,Recipient,Sent\n<a@b.example>,A-1,c@d.example,e@f.example,",
            "message_id reference ignore to sent_at",
            True,
        ),
    ],
)
def test_what_is_proposed(what, text, expected, asks):
    assert uses(what, text) == (expected.split(), asks)


def test_a_proposal_says_what_a_column_will_not_do():
    def notes(what, text):
        return " ".join(lay_out(what, opened(what, text).table, Choices()).notes)

    assert "No column gives the currency" in notes("records", "PO No.,Total\nA-1,$5.00")
    assert "currency" not in notes("records", "PO No.,Total (USD)\nA-1,5.00")
    assert "is not added" in notes("lines", "GRN No,PO Number,Line,Quantity\nG-1,A-1,1,5")


def workbook(**sheets):
    book, saved = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        sheet["B4"].number_format = "00000"
    book.save(saved)
    return saved.getvalue()


def test_a_workbooks_numbers_and_dates_are_never_in_doubt():
    rows = [["Lines"], [], ["PO #", "Part No", "Qty", "Price", "Price unit", "Delivery date"]]
    rows += [[4500000001.0, 417, 1.125, "1.250,50", 100, date(2026, 3, 4)], [None, "Total", 1.125]]
    upload = opened("lines", workbook(Notes=[["Read me"]], Open=rows))
    sheet = read(upload, lay_out("lines", upload.table, Choices()))
    assert [(row.reference, row.cells) for row in sheet.rows] == [
        ("4500000001", {"code": "00417", "quantity": "1.125", "unit_price": "12.505", "due_date": "2026-03-04"})
    ]
    assert sheet.notes == ["Passed over as a total or a footnote: line 5."]
    with pytest.raises(SetupError, match=r"--sheet .* 'Open', 'Closed'"):
        opened("lines", both := workbook(Open=rows, Closed=rows))
    assert opened("lines", both, sheet="closed").table.header_line == 3
    with pytest.raises(SetupError, match="is damaged"):
        opened("lines", both[:-100])


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(100 * table.LARGEST_FILE)
    with pytest.raises(SetupError, match="larger than 100 MB"):
        Upload.open("records", path)


def test_aliases_of_one_outline_share_a_shape(empty_office):
    empty_office.import_records("kind,reference,aliases\norder,PO-1,AB-12;CD-34;EF-56\n")
    assert sorted(empty_office.query(select(reference_shapes))) == [("@@##", True), ("PO#", False)]


def test_a_folder_of_sent_mail_is_placed_in_any_order_and_the_rest_is_named(office, tmp_path):
    def ours(name, subject, **options):
        return post.mail(subject, "Hello.", sender="buying@ours.example", message_id=f"{name}@ours.example", **options)

    (folder := tmp_path / "Sent").mkdir()
    (folder / "1.eml").write_bytes(ours("chaser", "Any news?", reply_to="order@ours.example"))
    mails = [ours("order", "Order PO-26-1003"), ours("lunch", "Lunch")]
    (folder / "2.mbox").write_bytes(
        b"".join(b"From a@ours.example Mon Mar  2 09:00:00 2026\n%s\n" % each for each in mails)
    )
    (folder / "3.eml").write_bytes(b"From: a@ours.example\nSubject: PO-26-1003\n\nA draft")
    waits, left_out, counts = import_mail(office.runtime, saved_mail(folder))
    assert ("2.mbox, mail 2" in waits, "3.eml: it has no Message-ID" in left_out) == (True, True)
    assert counts == "Sent mail: 2 added, 0 known before, 1 waiting for a record, 1 left out."
    assert reference(office.process(post.mail("Re:", reply_to="chaser@ours.example"))) == "PO-26-1003"
