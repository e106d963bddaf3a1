import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sqlalchemy import event, insert, select, text, update

from models.decisions import decisions, unmatched_keys
from models.items import items
from models.records import records
from models.states import Stage
from pipeline.core.errors import SetupError
from pipeline.core.references import key_of
from pipeline.records import arrivals, importing
from pipeline.records.anchoring import rematch
from pipeline.records.anchoring.family import Families
from pipeline.records.columns import Choices, lay_out
from pipeline.records.reading import read
from pipeline.records.rows import LineRow, RecordRow, RowFile
from pipeline.records.uploads import Upload
from tests.support import post
from tests.support.office import names

ORDER = """reference,line,code,description,quantity,unit,unit_price,due_date,received
PO-26-1001,010,MUG,Mug,1200,EA,2.50,2026-03-04,0
PO-26-1001,020,JUG,Jug,40,EA,9.00,2026-03-04,0
"""


def stored(office, *columns):
    [(lines,)] = office.query(select(records.c.lines).filter_by(reference="PO-26-1001"))
    return [tuple(map(line.get, columns)) for line in lines]


def cells(rows, **said):
    upload = Upload.open("lines", Path("lines.csv"), f"reference;code;quantity;unit_price;due_date\n{rows}".encode())
    sheet = read(upload, lay_out("lines", upload.table, Choices(**said)))
    return [tuple(row.cells[name] for name in ("quantity", "unit_price", "due_date")) for row in sheet.rows]


@pytest.mark.parametrize(
    ("row", "other", "said"),
    [
        ("1200;2.50;2026-03-04 00:00:00", "", {}),
        ("1.200;2,50 €;04.03.2026", "", {}),
        ("1,200;$2.50;3/4/26", "3/25/26", {}),
        ("1 200 pcs;EUR 2,50;04/03/2026", "25/03/2026", {}),
        ("1'200;CHF 2.50;4 März 2026", "", {}),
        ("1.2E+03;2.50;46085", "", {}),
        ("１２００;2.50;2026年3月4日", "", {}),
        ("1200;2.50;03/04/2026", "", {"dates": "mdy"}),
    ],
)
def test_numbers_and_dates_are_read_as_the_table_writes_them(row, other, said):
    assert cells(f"A-1;MUG;{row}\nA-1;JUG;1;;{other}", **said)[0] == ("1200", "2.50", "2026-03-04")


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("1.200;3;", "line 2: its quantity '1.200' can be 1200 or 1.2. Say which with --decimal"),
        ("1;3;03/04/2026", "can be 2026-04-03 or 2026-03-04. Say which with --dates"),
        ("two;3;", "its quantity 'two' is not a number"),
        ("2k;3;", "is not a number"),
        ("1;3;soon", "'soon' is not a date"),
    ],
)
def test_what_reads_two_ways_or_none_is_refused(row, fault):
    with pytest.raises(SetupError, match=fault):
        cells(f"A-1;MUG;{row}")


def test_a_person_says_which_mark_is_meant():
    assert [cells("A-1;MUG;1.200;;", decimal=mark)[0][0] for mark in ("point", "comma")] == ["1.200", "1200"]


def test_an_import_takes_nothing_away_unless_it_is_told_to(office):
    assert office.import_lines(ORDER).added == 2
    office.import_lines("reference,line,received\npo-26-1001,10,700\n")
    office.import_lines("reference,code,received\nPO-26-1001,jug,40\n")
    office.import_records()
    again = office.import_lines(
        "reference,code,quantity,unit_price,received\nPO-26-1001,MUG,1200,2.5,\nPO-26-1001,CUP,5,,\n"
    )
    assert (again.added, again.unchanged, again.unlisted) == (1, 1, 1)
    assert stored(office, "line", "code", "received") == [
        ("010", "MUG", "700"),
        ("020", "JUG", "40"),
        ("21", "CUP", None),
    ]
    assert office.import_lines("reference,line,quantity\nPO-26-1001,21,0\n").removed == 1
    assert office.import_lines("reference,code,quantity,received\nPO-26-1001,MUG,900,\n", replace=True).removed == 1
    assert stored(office, "line", "quantity", "unit_price", "received") == [("010", "900", "2.50", None)]
    office.import_lines("reference,line,received\nPO-26-1001,10,900\n")
    office.import_lines("reference,line,code,quantity\nPO-26-1001,10,BOWL,900\n")
    assert stored(office, "code", "unit_price", "received") == [("BOWL", None, "0")]


def test_a_records_first_receipts_say_that_its_other_lines_have_not_come(office):
    office.import_lines("reference,code,quantity\nPO-26-1001,MUG,9\nPO-26-1001,JUG,9\nPO-26-1001,FITTING,1\n")
    office.import_lines("reference,code,received\nPO-26-1001,MUG,9\nPO-26-1001,FITTING,\n")
    office.import_lines("reference,code,received\nPO-26-1001,MUG,8\n")
    assert stored(office, "received") == [("8",), ("0",), (None,)]


def test_a_row_that_fits_no_one_line_refuses_the_file(office):
    office.import_lines(ORDER + "PO-26-1001,030,MUG,Mug,300,EA,2.50,2026-05-04,0\n")
    for rows, fault in [
        ("PO-404,,MUG,5", "no record has the reference 'PO-404'"),
        ("PO-26-1001,,MUG,5", "several lines with this code"),
        ("PO-26-1001,,CUP,5", "it needs a quantity, since 'PO-26-1001' has no such line yet"),
        ("PO-26-1001,10,JUG,5", "is for 'MUG', not 'JUG'"),
        ("PO-26-1001,20,,6", "it repeats line 2. Give each line one row"),
        ("PO-26-1001,20,,5", "it repeats line 2. Give each line one row"),
        ("PO-26-1001,20,,", "it repeats line 2 with other values"),
        ("PO-26-1001,10,5.01235E+12,5", "a spreadsheet has rounded"),
    ]:
        with pytest.raises(SetupError, match=f"line 3: .*{fault}"):
            office.import_lines(f"reference,line,code,received\nPO-26-1001,20,,5\n{rows}\n")
    office.import_lines("reference,code,due_date,received\nPO-26-1001,MUG,2026-05-04,7\n")
    assert stored(office, "received") == [("0",), ("0",), ("7",)]


def test_only_mail_that_waited_for_those_lines_is_decided_again(office):
    office.configure("[deciding]\nshadow = true")
    waits = {
        "goods": ("LOT-26-1001-A", "goods", None),
        "first lines": ("PO-26-1001", "doubt", None),
        "had lines": ("PO-26-1002", "doubt", None),
        "another order": ("PO-26-1003", "goods", None),
        "another cause": ("PO-26-1001", "sender", None),
        "decided": ("PO-26-1001", "order_total", "ann"),
    }
    office.import_lines("reference,code,quantity\nPO-26-1002,MUG,1\n")
    ids = {
        name: office.receive(post.invoice_mail(f"KW-{len(name)}{name[-1]}", each[0])) for name, each in waits.items()
    }
    office.work()
    for name, (_, cause, person) in waits.items():
        held = {"holds": [{"cause": cause, "detail": ""}], "decided_by": person}
        office.execute(update(decisions).filter_by(item_id=ids[name]).values(held))
    assert office.import_lines(ORDER + "PO-26-1002,1,MUG,Mug,2,,,,\n").rematched == 2
    assert {(job.item_id, job.stage) for job in office.due()} == {
        (ids[name], "extraction") for name in ("goods", "first lines")
    }
    assert office.query(select(items).where(items.c.replayed)) == []


def test_an_extraction_that_read_the_old_lines_is_fenced_off(office):
    item_id, seen = office.receive(post.invoice_mail()), []
    office.work(until=Stage.EXTRACTION)

    def step(job):
        result = office.runtime.step(job)
        seen.append(sum(len(node.lines) for node in result.value.case.families))
        office.import_lines(ORDER)
        return result

    office.run(*office.due(), step)
    assert (office.query(select(decisions)), office.result(item_id)["state"]) == ([], "pending")
    office.run(*office.due(), step)
    assert (seen, office.due()) == ([0, 2], [])


def test_mail_goes_on_beside_a_large_import_and_finds_its_record_when_that_ends(office, monkeypatch):
    monkeypatch.setattr(importing, "BATCH", 2)
    monkeypatch.setattr(arrivals, "HELD", 1)
    rows = [
        RecordRow("lot", "LOT-26-3001-A", "PO-26-3001"),
        RecordRow("order", "PO-26-1002", attributes={"buyer": "Ann"}),
    ]
    rows += [RecordRow("order", f"PO-26-300{last}", parties=("kiln.example",)) for last in range(1, 6)]
    with ThreadPoolExecutor() as other, office.runtime.transaction() as open_one, importing.importing(open_one) as work:
        imported = work.records(RowFile(Path("large"), rows))
        mails = [post.ready_mail(order) for order in ("PO-26-1002", "PO-26-3001")]
        known, early = (other.submit(office.process, mail).result(60) for mail in mails)
    assert (names(known), names(early), imported.added, imported.rematched) == (["goods.ready"], [], 6, 1)
    office.work()
    assert names(office.result(early["id"])) == ["goods.ready"]


def test_a_form_gives_way_to_an_import_of_the_same_record(empty_office):
    sheet, transaction = RowFile(Path("both"), [RecordRow("order", "PO-26-3001")]), empty_office.runtime.transaction
    with transaction() as large, importing.importing(large) as work:
        work.records(sheet)
        with pytest.raises(SetupError, match="An import is adding that record"), transaction() as form:
            importing.import_records(form, sheet)
    assert empty_office.query(select(records.c.reference)) == [("PO-26-3001",)]


def test_only_a_record_with_children_costs_a_look_for_their_lines(office):
    ids, asked = dict(office.query(select(records.c.reference, records.c.id))), []
    with office.runtime.transaction() as transaction:
        event.listen(transaction.connection, "before_cursor_execute", lambda *_: asked.append(reference))
        for reference in ("PO-26-1002", "LOT-26-1001-A", "PO-26-1001"):
            Families.load(transaction.connection, [ids[reference]])
        assert asked == ["PO-26-1002", "LOT-26-1001-A", "PO-26-1001", "PO-26-1001"]


def test_an_import_of_records_and_lines_locks_its_items_in_one_order(office):
    first, last = sorted(office.receive(post.invoice_mail(number)) for number in ("KW-1", "KW-2"))
    office.work(until=Stage.EXTRACTION)
    office.execute(insert(unmatched_keys).values(key=rematch.reference_key(key_of("PO-26-3001")), item_id=last))
    is_blocking = text("SELECT count(*) FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")

    def import_both():
        with office.runtime.transaction() as transaction, importing.importing(transaction) as work:
            added = work.records(RowFile(Path("records"), [RecordRow("order", "PO-26-3001")]))
            lined = work.lines(RowFile(Path("lines"), [LineRow("PO-26-1001", {"code": "MUG", "quantity": "1"})]))
        return added.rematched, lined.rematched

    with ThreadPoolExecutor() as other, office.runtime.transaction() as worker:
        worker.connection.execute(select(items.c.id).filter_by(id=first).with_for_update(key_share=True))
        running = other.submit(import_both)
        while not (running.done() or worker.connection.scalar(is_blocking)):
            time.sleep(0.02)
        worker.connection.execute(select(items.c.id).filter_by(id=last).with_for_update(key_share=True, nowait=True))
    assert all(running.result())
