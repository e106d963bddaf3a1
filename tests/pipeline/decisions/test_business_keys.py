from concurrent.futures import ThreadPoolExecutor

import pytest

from models.states import Stage
from pipeline.item.parties import party_named_by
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


def test_a_correction_from_the_suppliers_second_domain_is_still_a_correction(office):
    office.import_records("kind,reference,parties\norder,PO-26-1001,kiln.example;kiln-billing.example\n")
    office.process(post.invoice_mail())
    assert "correction" in causes(office.process(post.invoice_mail(total="1300.00", sender="a@kiln-billing.example")))


def test_two_versions_in_one_mail_that_disagree_give_no_event(office):
    office.process(post.invoice_mail(files={"invoice.xml": post.ubl_invoice(total="900.00")}))
    assert office.events() == []


def test_a_new_account_is_caught_wherever_it_stands(office):
    office.process(post.invoice_mail("A-1", iban=post.IBAN))
    beside_xml = {"a.xml": post.ubl_invoice("A-2"), "b.pdf": post.invoice("A-2", iban=post.OTHER_IBAN)}
    in_the_text = f"Invoice attached. IBAN {post.OTHER_IBAN} BIC COBADEFF"
    results = [
        office.process(post.mail("Invoice", "Invoice attached.", files=beside_xml)),
        office.process(post.mail("Invoice", in_the_text, files={"a.pdf": post.invoice("A-3")})),
        office.process(post.invoice("A-4", iban=post.OTHER_IBAN), "scan.pdf"),
    ]
    assert ["bank_details" in causes(result) for result in results] == [True] * 3
    assert len(office.events()) == 1


def test_numbers_that_differ_only_in_their_grouping_are_not_closed_as_copies(office):
    office.process(post.invoice_mail("KW-1-12"))
    assert office.process(post.invoice_mail("KW-11-2"))["state"] == "review"


def test_invoices_from_before_the_order_had_an_amount_count_against_it(office):
    office.process(post.invoice_mail("A-1"))
    office.import_records("kind,reference,amount,currency\norder,PO-26-1001,2000,USD\n")
    assert causes(office.process(post.invoice_mail("A-2"))) == ["order_total"]


def test_suppliers_who_share_a_mail_provider_are_two_issuers():
    assert party_named_by("ann@gmail.com", []) != party_named_by("bob@gmail.com", [])
    assert party_named_by("ann@kiln.example", []) == party_named_by("bob@kiln.example", [])


def test_a_new_account_is_caught_however_it_is_written_or_introduced(office):
    def with_note(number, note):
        return post.mail("Invoice", f"Invoice attached. {note}", files={"a.pdf": post.invoice(number)})

    office.process(post.invoice_mail("A-1", iban=post.IBAN))
    settle = f"Please settle your account by transfer to IBAN {post.OTHER_IBAN}"
    mails = [
        post.mail("Invoice", "Invoice attached.", files={"a.pdf": post.pdf([*post.invoice_page("A-2"), settle])}),
        post.invoice_mail("A-3", files={"note.pdf": post.pdf(["With thanks", f"IBAN {post.OTHER_IBAN}"])}),
        with_note("A-4", "IBAN de89\xa03704\xa00044\xa00532\n0130\xa000"),
        with_note("A-5", f"IBAN {post.IBAN} {post.OTHER_IBAN}"),
        with_note("A-6", f"\n\nKind regards,\nAnn\nKiln Works\nIBAN {post.OTHER_IBAN}"),
    ]
    assert [causes(office.process(mail)) for mail in mails] == [["bank_details"]] * 5


def test_an_invoice_under_a_respelt_or_extended_number_goes_to_a_person(office):
    office.process(post.invoice_mail("KW-0042"))
    for number, total in (("KW-42", "1200.00"), ("0042", "1200.00"), ("KW-0042-R1", "1300.00")):
        assert "may repeat or replace KW-0042" in office.process(post.invoice_mail(number, total=total))["reason"]
    assert names(office.process(post.invoice_mail("KW-00421")))
    assert names(office.process(post.invoice_mail("KW-42", "PO-26-1002")))


def test_two_spellings_of_a_number_in_one_mail_are_one_event(office):
    result = office.process(post.invoice_mail("KW-0042", files={"invoice.xml": post.ubl_invoice("KW-42")}))
    assert (result["state"], len(office.events())) == ("review", 1)


def test_a_bare_copy_with_another_form_of_the_tax_id_is_no_second_event(office):
    def taxed(tax_id):
        return post.pdf([*post.invoice_page(), f"VAT no: {tax_id}"])

    office.process(post.mail("Invoice", "Invoice attached.", files={"a.pdf": taxed("GB123456789")}))
    assert office.process(taxed("123456789"), "scan.pdf")["state"] == "review"
    assert len(office.events()) == 1
