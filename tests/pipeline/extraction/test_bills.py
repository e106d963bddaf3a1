from concurrent.futures import ThreadPoolExecutor

import pytest

from models.states import Stage
from tests.support import post
from tests.support.office import causes, names

FORWARD = """FYI

-----Original Message-----
From: sales@kiln.example
Sent: 2 March 2026 08:00
To: clerk@ours.example
Subject: Invoice

Invoice attached.
"""


def five_ways():
    pdf, text = post.invoice(), "Please find our invoice attached."
    return [
        post.invoice_mail(),
        post.mail("FW: Invoice", FORWARD, sender="clerk@ours.example", files={"KW-5001.pdf": pdf}),
        post.mail("Invoice", text, sender="accounts@kiln.example", files={"scan0007.pdf": pdf}),
        post.mail("Invoice", text, files={"bills.zip": post.zipped({"march/a.pdf": pdf})}),
        post.mail("Invoice", text, files={"invoice.xml": post.ubl_invoice()}),
    ]


@pytest.mark.parametrize("at_once", [False, True])
def test_the_same_invoice_sent_five_ways_is_one_event(office, at_once):
    office.configure('[source]\ntrusted_forwarders = ["ours.example"]')
    ids = [office.receive(mail) for mail in five_ways()]
    office.work(until=Stage.EXTRACTION)
    with ThreadPoolExecutor(5 if at_once else 1) as pool:
        list(pool.map(office.run, office.due()))
    assert len(office.events()) == 1
    endings = sorted((result["state"], result["disposition"]) for result in map(office.result, ids))
    assert endings == [("done", "actioned"), *[("done", "no_action_needed")] * 4]


def test_one_invoice_as_pdf_and_xml_in_one_mail_is_one_event(office):
    result = office.process(post.invoice_mail(files={"invoice.xml": post.ubl_invoice()}))
    assert (result["state"], names(result)) == ("done", ["invoice.received"])


def test_a_bare_file_and_the_mail_that_carried_it_are_one_event(office):
    assert names(office.process(post.invoice(), "scan.pdf")) == ["invoice.received"]
    assert office.process(post.invoice_mail())["disposition"] == "no_action_needed"


@pytest.mark.parametrize("change", [{"total": "1300.00"}, {"iban": post.OTHER_IBAN}, {"order": "PO-26-1002"}])
def test_a_changed_invoice_goes_to_a_person_and_names_the_event_it_corrects(office, change):
    office.process(post.invoice_mail(iban=post.IBAN))
    result = office.process(post.invoice_mail(**{"iban": post.IBAN, **change}))
    [event] = office.events()
    assert (result["state"], causes(result)[0]) == ("review", "correction")
    assert office.story(result["id"])["decisions"][0]["earlier_event_id"] == event["id"]


def test_a_strangers_copy_does_not_claim_the_number(office):
    office.process(post.invoice_mail(sender="sales@stranger.example"))
    assert names(office.process(post.invoice_mail())) == ["invoice.received"]


def test_two_suppliers_may_use_the_same_number(office):
    office.process(post.invoice_mail("10001"))
    assert names(office.process(post.invoice_mail("10001", "PO-26-2001", sender="a@loom.example")))


def test_an_account_that_differs_from_the_last_accepted_one_goes_to_a_person(office):
    office.process(post.invoice_mail("A-1", iban=post.IBAN))
    assert causes(office.process(post.invoice_mail("A-2", iban=post.OTHER_IBAN))) == ["bank_details"]
    assert causes(office.process(post.invoice_mail("A-3", iban=post.OTHER_IBAN))) == ["bank_details"]
    assert names(office.process(post.invoice_mail("A-4", iban=post.IBAN)))


def test_invoices_that_together_exceed_their_order_go_to_a_person(office):
    office.import_records('kind,reference,Amount,Currency\norder,PO-26-1001,"3,000.00",usd\n')
    for number in ("A-1", "A-2", "A-3"):
        office.receive(post.invoice_mail(number))
    office.work(until=Stage.EXTRACTION)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(office.run, office.due()))
    assert len(office.events()) == 2
    assert causes(office.process(post.invoice_mail("A-4", total="601.00"))) == ["order_total"]
    assert names(office.process(post.invoice_mail("A-5", total="600.00")))


def test_a_forwarders_bill_is_no_part_of_the_orders_amount(office):
    office.import_records("kind,reference,amount,currency\norder,PO-26-1001,100,USD\n")
    assert names(office.process(post.invoice_mail("T-1", "SH-26-0301", sender="billing@tide.example")))
