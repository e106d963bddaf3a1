from concurrent.futures import ThreadPoolExecutor

import pytest

from models.states import Format, Stage
from pipeline.admin.care import purging
from pipeline.mail.outlook.mapi import PropertyTag
from pipeline.stages.intake import Arrival, store
from tests.support import outlook, post
from tests.support.office import causes, names

RECORDS = """kind,reference,parties,parent
shipment,SH-26-0400,forwarder:tide.example;forwarder:swell.example;broker:quay.example;escrow:vault.example
request,RFQ-26-0007,kiln.example;loom.example
lot,LOT-26-0400-A,,SH-26-0400
"""
TIDE, QUAY, VAULT = "ops@tide.example", "entries@quay.example", "desk@vault.example"
DUTY = "Import duty of GBP 1,840.20 is payable by 20 May 2026."
FUNDED = "We have received your funds of USD 5,000.00 into the escrow account."
SECOND_OF_MAY = 134_221_860_000_000_000


@pytest.fixture
def office(office):
    office.import_records(RECORDS)
    office.configure(f'{post.RULES}[source]\ntrusted_forwarders = ["ours.example"]')
    return office


def news(day, text, sender=TIDE, subject="SH-26-0400", **options):
    return post.on(day, subject, text, sender=sender, **options)


def delay(day, eta, **options):
    return news(day, f"The vessel is delayed. The new ETA is {eta} May 2026.", **options)


def forwarded(day, sent, text, sender=TIDE):
    header = f"From: {sender}\nSent: {sent}\nTo: clerk@ours.example\nSubject: SH-26-0400"
    body = f"FYI\n\n---------- Forwarded message ---------\n{header}\n\n{text}\n"
    return news(day, body, "clerk@ours.example", "Fwd: SH-26-0400")


def endings(office, *mails):
    results = [office.process(mail) for mail in mails]
    return [causes(each) if each["proposed"] else each["disposition"] for each in results]


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        (delay(6, 20), delay(2, 10)),
        (delay(6, 20), delay(2, 10, sender="ops@swell.example")),
        (news(9, "The container was delivered to your warehouse."), news(2, "The vessel has sailed.")),
        (delay(6, 20), forwarded(8, "2 May 2026 10:00", "The vessel is delayed. The new ETA is 10 May 2026.")),
        (delay(6, 20), forwarded(8, "6 May 2026 16:10", "The vessel is delayed. The new ETA is 10 May 2026.")),
        (delay(6, 20), forwarded(8, "05/02/2026", "The vessel is delayed. The new ETA is 10 May 2026.")),
    ],
)
def test_news_that_arrives_after_later_news_goes_to_a_person(office, later, earlier):
    assert endings(office, later, earlier) == ["actioned", ["stale"]]


def test_older_news_on_another_matter_or_record_is_published(office):
    cleared, other = news(9, "Customs have released the goods.", QUAY), delay(1, 10, subject="SH-26-0301")
    assert endings(office, cleared, delay(6, 20), news(2, DUTY, QUAY), other) == ["actioned"] * 4


def test_a_mail_from_a_wrong_clock_overtakes_nothing(office):
    sailed = post.mail("SH-26-0400", "The vessel is delayed.", sender=TIDE, date="1 May 2099 09:00:00 +0000")
    assert endings(office, sailed, delay(6, 20)) == ["actioned"] * 2


def test_each_supplier_has_its_own_quote(office):
    def quote(day, sender, price):
        return news(day, f"We are pleased to quote USD {price} per piece.", sender, "RFQ-26-0007")

    quotes = quote(6, "a@kiln.example", "2.40"), quote(2, "a@loom.example", "2.40"), quote(3, "b@kiln.example", "2.60")
    assert endings(office, *quotes) == ["actioned", "actioned", ["stale"]]


@pytest.mark.parametrize(
    ("first", "again"),
    [
        (news(2, DUTY, QUAY), news(4, DUTY, QUAY)),
        (news(2, DUTY, QUAY), news(9, f"In case you missed it. {DUTY}", "ann@quay.example", "Again: SH-26-0400")),
        (news(2, DUTY, QUAY), forwarded(5, "2 May 2026 10:00", DUTY, QUAY)),
        (forwarded(5, "2 May 2026 10:00", DUTY, QUAY), news(2, DUTY, QUAY)),
        (news(2, FUNDED, VAULT), news(7, FUNDED, VAULT)),
        (news(2, "The vessel has sailed."), news(3, "The vessel has sailed.")),
        (news(2, "The vessel has sailed."), forwarded(28, "Saturday, May 2, 2026 5:00 PM", "The vessel has sailed.")),
        (delay(2, 20), news(5, "As we said, the shipment is delayed, with a new ETA of 20 May.")),
    ],
)
def test_a_repeat_of_what_the_record_has_closes(office, first, again):
    assert endings(office, first, again) == ["actioned", "no_action_needed"]


def test_one_mail_saved_in_two_formats_is_one_event_even_when_both_are_decided_at_once(office):
    saved = {
        PropertyTag.SUBJECT: "SH-26-0400",
        PropertyTag.BODY: "The vessel has sailed.\r\n",
        PropertyTag.SUBMIT_TIME: SECOND_OF_MAY,
    }
    arrival = Arrival("test", Format.MSG, outlook.msg({**saved, PropertyTag.SENDER_SMTP_ADDRESS: TIDE}), trusted=True)
    ids = [
        office.receive(news(2, "The vessel has sailed.")),
        next(store(office.runtime.ledger, office.runtime.blobs, [arrival])).item_id,
    ]
    office.work(until=Stage.EXTRACTION)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(office.run, office.due()))
    assert sorted(office.result(each)["disposition"] for each in ids) == ["actioned", "no_action_needed"]


@pytest.mark.parametrize(
    "mails",
    [
        (news(2, DUTY, QUAY), news(4, DUTY.replace("1,840.20", "212.00"), QUAY)),
        (news(2, f"{FUNDED} Transfer TX-10481.", VAULT), news(3, f"{FUNDED} Transfer TX-10977.", VAULT)),
        (delay(2, 20), delay(3, 25), delay(4, 20)),
        (news(2, "Container TIDU4410021 was delivered."), news(2, "Container TIDU4410562 was delivered.")),
        (news(2, "The goods are held by customs.", QUAY), news(5, "The goods are still held for examination.", QUAY)),
    ],
)
def test_a_second_event_of_the_same_name_is_published(office, mails):
    assert endings(office, *mails) == ["actioned"] * len(mails)


def ruled(office, action, sender="tide.example"):
    office.configure(f'[[understanding.rules]]\nname = "all"\nsender = "{sender}"\naction = "{action}"')


def test_a_second_reminder_is_new_and_only_its_resend_closes(office):
    ruled(office, "payment.reminded")
    first, second = "Invoice 4411 for GBP 900.00 is overdue.", "Please pay invoice 4411 for GBP 900.00."
    mails = news(2, first), news(3, first), news(12, first), news(13, second)
    assert endings(office, *mails) == ["actioned", "no_action_needed", "actioned", "actioned"]


def test_the_whole_does_not_close_as_a_copy_of_a_part_of_the_same_day(office):
    ruled(office, "goods.dispatched", "kiln.example")
    texts = "We shipped 4 of the 6 crates on 1 May.", "All 6 crates were shipped on 1 May."
    mails = (news(day, text, "a@kiln.example", "RFQ-26-0007") for day, text in enumerate(texts, 2))
    assert endings(office, *mails) == ["actioned", ["doubt"]]


def test_the_same_answer_to_another_request_is_published(office):
    office.import_sent(f"{post.SENT}<approve-again@ours.example>,approval_request,PO-26-1001,director@ours.example\n")
    asked = ("approve-1001@ours.example", "approve-again@ours.example")
    answers = [news(2, "Approved.", "director@ours.example", "Re: Approval", reply_to=each) for each in asked]
    assert endings(office, *answers) == ["actioned"] * 2


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (news(2, DUTY, QUAY), news(21, DUTY.replace("20 May", "27 May"), QUAY)),
        (news(2, f"{DUTY} Notice 550123.", QUAY), news(9, f"{DUTY} Notice 550871.", QUAY)),
        (news(2, f"{FUNDED} Message N-48113.", VAULT), news(3, f"{FUNDED} Message N-48950.", VAULT)),
        (news(2, f"First container. {DUTY}", QUAY), news(3, f"Second container. {DUTY}", QUAY)),
        (news(2, FUNDED, VAULT), news(3, FUNDED, VAULT, "LOT-26-0400-A")),
        (news(2, FUNDED, VAULT, "LOT-26-0400-A"), news(3, FUNDED, VAULT)),
        (news(2, FUNDED, VAULT), news(9, f"Good news. {FUNDED}", VAULT)),
        (news(2, "The vessel has sailed."), news(20, "The vessel has sailed.")),
    ],
)
def test_what_may_be_a_repeat_or_a_second_event_goes_to_a_person(office, first, second):
    assert endings(office, first, second) == ["actioned", ["doubt"]]


def test_a_purged_mail_still_stops_a_second_demand_and_older_news(office):
    ids = [office.process(mail)["id"] for mail in (news(2, DUTY, QUAY), delay(6, 20))]
    with office.engine.begin() as connection:
        purging.purge(connection, ids, "Purged")
    assert endings(office, news(4, DUTY, QUAY), delay(2, 10)) == [["doubt"], ["stale"]]


def test_a_new_account_holds_a_mail_that_has_no_invoice(office):
    office.process(post.invoice_mail(iban=post.IBAN))
    ready = "The goods are ready for collection on 4 March 2026. Use {}"
    assert names(office.process(post.mail("PO-26-1002", ready.format(post.IBAN)))) == ["goods.ready"]
    assert causes(office.process(post.mail("PO-26-1003", ready.format(post.OTHER_IBAN)))) == ["bank_details"]
    thanks = office.process(post.mail("PO-26-1003", f"Thank you.\n\nKind regards,\nAnn\n{post.OTHER_IBAN}"))
    proforma = post.invoice("P-1", iban=post.OTHER_IBAN, title="PROFORMA INVOICE", label="Proforma")
    for result in (thanks, office.process(post.mail("PO-26-1001", "See attached.", files={"a.pdf": proforma}))):
        assert result["state"] == "review" and "bank account" in result["reason"]
