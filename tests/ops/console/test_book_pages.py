import csv
import io
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import openpyxl
import pytest

from tests.support import post

TODAY = datetime.now(UTC).date()


@pytest.fixture
def desk(desk, office):
    office.import_records(
        "kind,reference,parent,parties,Buyer,Rank,=Note,stage\n"
        "order,PO-7,,supplier:heirloom.example,Ann,10,=1+1,x\n"
        "order,PO-8,,supplier:loom.example,ann,9,<b>,\n"
        "lot,LOT-8,PO-8,,Bo,low,,"
    )
    office.import_lines(
        "reference,line,code,quantity,unit_price,due_date,received\n"
        f"PO-7,1,MUG,10,2.50,{TODAY - timedelta(days=2)},4\nPO-8,1,CUP,10,10.00,{TODAY - timedelta(days=1)},0"
    )
    desk.add_users()
    return desk


def references(visitor, query):
    return [each.text() for each in visitor.page(f"/records?{query}").css("main .reference")]


def test_records_are_filtered_sorted_and_exported_as_text(desk):
    reviewer = desk.visitor("reviewer")
    expected = {
        "party=bo@mail.loom.example&sort=reference": ["LOT-8", "PO-26-2001", "PO-8"],
        "q=heirloom": ["PO-7"],
        "q=%25": [],
        "stage=partly_received": ["PO-7"],
        "received=none&kind=order": ["PO-8"],
        "attribute=buyer&value=ANN&sort=ordered&down=yes": ["PO-8", "PO-7"],
        "q=loom&attribute=rank&sort=attribute": ["PO-8", "PO-7", "LOT-8", "PO-26-2001"],
        "from=2026-01-01": [],
    }
    assert {query: references(reviewer, query) for query in expected} == expected
    assert [reviewer.get(f"/records?{each}").status_code for each in ("to=soon", "billed=most", "sort=id")] == [400] * 3
    [row] = csv.DictReader(io.StringIO(reviewer.get("/records/export?q=PO-7").content.decode("utf-8-sig")))
    assert (row["'=Note"], row["stage"], row["stage (attribute)"]) == ("'=1+1", "partly_received", "x")
    book = openpyxl.load_workbook(io.BytesIO(reviewer.get("/records/export?q=PO-7&format=xlsx").content))
    cells = {title.value: cell for title, cell in zip(*book["Records"].rows, strict=True)}
    assert (cells["=Note"].data_type, cells["ordered"].value) == ("s", Decimal(25))


def test_a_viewer_cannot_confirm_a_masked_number_by_a_filter(desk, office):
    office.import_records("kind,reference,account\norder,PO-7,40271188")
    viewer, guess = desk.visitor("viewer"), "attribute=account&value=40271188"
    assert viewer.get(f"/records?{guess}").status_code == 400
    assert references(desk.visitor("reviewer"), guess) == references(viewer, "attribute=rank&value=10") == ["PO-7"]


def test_a_point_is_snoozed_closed_and_reopened_on_its_page(desk):
    reviewer = desk.visitor("reviewer")

    def shown(query=""):
        return [each.text() for each in reviewer.page(f"/attention?{query}").css("#late .subject")]

    assert (shown(), shown("party=HEIR"), shown(f"on={TODAY - timedelta(days=2)}")) == (["PO-7", "PO-8"], ["PO-7"], [])
    reviewer.submit("/attention", "#late form", how="week")
    reviewer.submit("/record?reference=PO-8", "#points form", how="close")
    assert (shown(), shown(f"on={TODAY + timedelta(days=7)}")) == ([], ["PO-7"])
    assert "Closed by reviewer" in reviewer.page("/attention?aside=yes").text()
    reviewer.submit("/attention?aside=yes", "#late form", how="reopen")
    assert shown() == ["PO-7"] and not desk.visitor("viewer").page("/attention").css("#late button")


def test_the_inbox_is_narrowed_and_then_offers_no_button_for_what_is_hidden(desk):
    desk.configure(post.RULES, POSTROOM_SHADOW="1")
    desk.receive(post.ready_mail(), mailbox="buying@ours.example")
    desk.receive(post.ready_mail("PO-8", sender="bo@loom.example"), mailbox="north@ours.example")
    reviewer = desk.visitor("reviewer")
    pages = [reviewer.page(f"/?{each}") for each in ("", "mailbox=North", "party=kiln", "party=kiln&mailbox=north")]
    assert [sorted(each.text() for each in page.css(".from")) for page in pages] == [
        ["bo@loom.example", post.SUPPLIER],
        ["bo@loom.example"],
        [post.SUPPLIER],
        [],
    ]
    assert [bool(page.css(".group-head form")) for page in pages[:2]] == [True, False]
