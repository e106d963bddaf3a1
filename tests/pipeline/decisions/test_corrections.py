"""Deposits, corrected and reissued bills, their ids, and their withdrawal."""

from dataclasses import replace

import pytest
from sqlalchemy import select

from models.decisions import decisions
from models.states import Stage
from pipeline.core.errors import SetupError
from pipeline.decisions.withdrawing import withdraw
from pipeline.ledger.replay import repeat
from pipeline.review.deciding.verdict import Unseen
from tests.support import post
from tests.support.office import Office, causes, names
from tests.support.reviewing import Desk


def printed(number, total="1200.00", *rows, order="PO-26-1001", **options):
    page = [*post.invoice_page(number, order, total, **options), *rows]
    return post.mail(f"Invoice {number}", "Please find our invoice attached.", files={"a.pdf": post.pdf(page)})


def with_deposit(number, total, prepaid):
    sums = f'<b:PrepaidAmount currencyID="USD">{prepaid}.00</b:PrepaidAmount>'
    sums += f'<b:PayableAmount currencyID="USD">{total - prepaid}.00<'
    xml = post.ubl_invoice(number, total=f"{total}.00").decode()
    xml = xml.replace(f'<b:PayableAmount currencyID="USD">{total}.00<', sums)
    return post.mail(f"Invoice {number}", "Please find our invoice attached.", files={"a.xml": xml.encode()})


def corrected(number, earlier, total="1100.00"):
    named = f"<a:BillingReference><a:InvoiceDocumentReference><b:ID>{earlier}</b:ID></a:InvoiceDocumentReference>"
    xml = post.ubl_invoice(number, total=total).decode().replace(">380<", ">384<")
    xml = xml.replace("<a:LegalMonetaryTotal>", f"{named}</a:BillingReference><a:LegalMonetaryTotal>")
    return post.mail(f"Invoice {number}", "Please find our invoice attached.", files={"a.xml": xml.encode()})


def take_back(office, event_id):
    with office.runtime.transaction() as transaction:
        return withdraw(transaction, office.runtime.subscribers, event_id, by="ann", reason="Not ours")


def test_an_invoice_gives_what_is_left_to_pay_and_is_held_if_that_is_nothing(office):
    [action] = office.process(with_deposit("A-1", 1000, 300))["actions"]
    assert (action["payload"]["total"], action["payload"]["amount_due"]) == ("1000.00", "700.00")
    for number, total, prepaid in (("A-2", 500, 500), ("A-3", 400, 450)):
        result = office.process(with_deposit(number, total, prepaid))
        assert (result["actions"], result["proposed"][0]["payload"]["amount_due"]) == ([], "0.00")


@pytest.mark.parametrize(
    ("bills", "published"),
    [
        ([(300, 0), (1000, 300), (1, 0)], 2),
        ([(1000, 300), (300, 0)], 2),
        ([(300, 0), (600, 300), (1000, 600)], 3),
        ([(300, 0), (1000, 0)], 1),
        ([(1300, 300)], 0),
        ([(250, 0), (1000, 300)], 1),
        ([(300, 0), (501, 150), (499, 150)], 3),
        ([(1000, 300), (310, 0)], 1),
    ],
)
def test_a_deposit_counts_once_against_its_order(office, bills, published):
    office.import_records("kind,reference,amount,currency\norder,PO-26-1001,1000,USD\n")
    results = [office.process(with_deposit(f"A-{at}", *sums)) for at, sums in enumerate(bills)]
    assert all(map(names, results[:published]))
    assert all(causes(each) == ["order_total"] for each in results[published:])


@pytest.mark.parametrize(
    "correction", [corrected("B-9", "KW-5001"), printed("B-9", "1100", "Replaces invoice KW-5001")]
)
def test_a_bill_that_names_the_one_it_corrects_supersedes_it(office, correction):
    desk = Desk(office)
    office.import_records("kind,reference,amount,currency\norder,PO-26-1001,1200,USD\n")
    desk.receive(post.invoice_mail())
    item = desk.receive(correction)
    assert causes(office.result(item)) == ["correction"]
    desk.approve(item)
    desk.pass_window()
    first, second = office.events()
    assert (second["supersedes"], second["payload"]["number"]) == (first["id"], "B-9")
    assert office.process(post.invoice_mail())["disposition"] == "no_action_needed"
    assert names(office.process(post.invoice_mail("C-1", total="100.00")))


def test_a_bill_that_arrives_after_its_correction_is_not_published(office):
    desk = Desk(office)
    item = desk.receive(corrected("B-9", "KW-5001"))
    assert causes(office.result(item)) == ["correction"]
    desk.approve(item)
    desk.pass_window()
    office.process(post.invoice_mail())
    assert [event["payload"]["number"] for event in office.events()] == ["B-9"]


def test_a_new_number_on_an_earlier_bills_record_total_and_lines_goes_to_a_person(office):
    office.process(printed("A-170", goods="Mugs"))
    assert causes(office.process(printed("B-902", goods="Mugs"))) == ["doubt"]
    assert causes(office.process(with_deposit("C-55", 1200, 0))) == ["doubt"]
    assert causes(office.process(printed("B-903", goods="White mugs"))) == ["doubt"]
    named = post.mail(
        "Invoice", "Our invoice is attached, further to A-170.", files={"a.pdf": post.invoice("F-8", total="7")}
    )
    assert causes(office.process(named)) == ["doubt"]
    assert names(office.process(printed("D-61", goods="Plates")))
    assert names(office.process(printed("E-73", goods="Mugs", order="PO-26-1002")))


def test_money_and_approval_need_a_record_with_parties(office):
    office.import_records("kind,reference\norder,PO-26-3001\n")
    assert causes(office.process(post.invoice_mail(order="PO-26-3001", sender="a@stranger.example"))) == ["sender"]
    assert causes(office.process(post.invoice("A-2", "PO-26-3001"), "scan.pdf")) == ["sender"]
    assert names(office.process(post.ready_mail("PO-26-3001"))) == ["goods.ready"]


def test_a_bill_has_the_same_id_whichever_copy_is_read_first(tmp_path, new_database):
    xml = post.mail(
        "Invoice", "Attached.", sender="b@kiln.example", files={"a.xml": post.ubl_invoice(order="PO-26-1002")}
    )
    ids = set()
    for copy in ((post.invoice_mail(order="PO-26-1002"),), (xml,), (post.invoice(order="PO-26-1002"), "scan.pdf")):
        office = Office(tmp_path, new_database())
        office.import_records()
        ids.add(office.process(*copy)["actions"][0]["id"])
        office.close()
    assert len(ids) == 1


def two_invoices():
    files = {"a.pdf": post.invoice("A-1"), "b.pdf": post.invoice("A-2", "PO-26-1002")}
    return post.mail("Invoices", "Please find our invoices attached.", files=files)


def read_again(office, item, change, monkeypatch):
    handler = office.runtime.handlers["supplier_invoice"]
    resolve = handler.resolve
    monkeypatch.setattr(handler, "resolve", lambda mail, router: change(resolve(mail, router)))
    repeat(office.runtime.ledger, [item], Stage.EXTRACTION, by="ann", note=None)
    office.work()


def test_each_action_that_is_read_anew_corrects_its_own_event(office, monkeypatch):
    item = office.process(two_invoices())["id"]
    read_again(office, item, lambda found: [replace(each, name="credit_note.received") for each in found], monkeypatch)
    corrects = {row.payload["number"]: row.earlier_event_id for row in office.query(select(decisions)) if row.holds}
    assert corrects == {event["payload"]["number"]: event["id"] for event in office.events()}


def test_an_action_that_a_replay_no_longer_finds_is_shown_to_a_person(office, monkeypatch):
    item = office.process(two_invoices())["id"]
    read_again(office, item, lambda found: found[:1], monkeypatch)
    result = office.result(item)
    assert result["state"] == "review" and "invoice.received A-2" in result["reason"]


def test_a_withdrawal_names_its_event_reaches_its_subscribers_and_frees_the_key(office, tmp_path):
    folder = f'kind = "folder"\npath = "{tmp_path}"\n'
    office.configure(
        f'[subscribers.books]\n{folder}actions = "invoice.*"\n[subscribers.dock]\n{folder}actions = "goods.*"'
    )
    result = office.process(post.invoice_mail())
    take_back(office, result["actions"][0]["id"])
    assert office.result(result["id"])["disposition"] == "no_action_needed"
    repeat(office.runtime.ledger, [result["id"]], Stage.EXTRACTION, by="ann", note=None)
    assert causes(office.process(post.invoice_mail())) == ["handled"]
    office.process(post.invoice_mail(order="PO-26-1002"))
    first, withdrawal, again = office.events()
    assert (withdrawal["name"], withdrawal["supersedes"]) == ("action.withdrawn", first["id"])
    assert withdrawal["payload"] == {"action": "invoice.received", "reason": "Not ours"}
    assert again["id"] != first["id"] and again["supersedes"] is None
    assert [job.unit for job in office.jobs(stage="delivery")] == [f"{each['id']}/books" for each in office.events()]
    with pytest.raises(SetupError, match="withdrawn already"):
        take_back(office, first["id"])


def test_the_account_of_a_withdrawn_invoice_is_no_longer_accepted(office):
    take_back(office, office.process(post.invoice_mail("A-1", iban=post.OTHER_IBAN))["actions"][0]["id"])
    assert causes(office.process(post.invoice_mail("A-2", iban=post.OTHER_IBAN))) == ["bank_details"]


def test_a_repeat_of_withdrawn_news_goes_to_a_person(office):
    take_back(office, office.process(post.ready_mail())["actions"][0]["id"])
    assert causes(office.process(post.ready_mail())) == ["handled"]


def test_a_person_is_told_of_later_news_and_approving_two_copies_gives_one_event(office):
    def ready(day, on):
        return post.on(day, "PO-26-1002", f"The goods will be ready for collection on {on} May 2026.")

    desk = Desk(office)
    desk.configure(POSTROOM_SHADOW="1")
    older, newer, copy = (desk.receive(mail) for mail in (ready(2, 10), ready(6, 20), ready(7, 20)))
    desk.approve(newer)
    desk.approve(copy)
    desk.pass_window()
    assert len(office.events()) == 1
    with pytest.raises(Unseen, match="older than"):
        desk.approve(older)
