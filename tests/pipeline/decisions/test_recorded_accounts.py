import pytest

from pipeline.decisions.accepted_accounts import new_accounts
from pipeline.decisions.recorded_accounts import of_bill
from pipeline.records.anchoring.family import Families, Node
from tests.support import post
from tests.support.office import causes


@pytest.mark.parametrize(
    "cells",
    [
        {"IBAN": "gb82 west 1234 5698 7654 32"},
        {"Vendor bank account": f"{post.OTHER_IBAN}; {post.IBAN}"},
        {"bank_account": "12-34-56 98765432"},
        {"Bank details": "Sort code 12 34 56, account 98765432"},
        {"Sort code": "123456", "Account No.": "98765432", "Customer account": "4410"},
    ],
)
def test_an_account_is_read_as_people_type_it(cells):
    _, accounts = of_bill(Families([Node(1, None, "order", "A", (), cells)]), [1], None)
    given = f"{post.IBAN},123456/98765432,123456/98765433"
    assert new_accounts(given, ",".join(accounts)) == {"123456/98765433"}


@pytest.mark.parametrize(
    "table",
    [
        f"kind,reference,iban\norder,PO-26-1001,{post.IBAN}\n",
        f"kind,reference,parties,standing,iban\naccount,KILN,kiln.example,yes,{post.IBAN}\n",
    ],
)
def test_a_first_bill_is_checked_against_the_account_on_record(office, table):
    office.import_records(table)
    held = office.process(post.invoice_mail("KW-1001", "LOT-26-1001-A", iban=post.OTHER_IBAN))
    assert causes(held) == ["bank_details"]
    office.process(post.invoice_mail("KW-1002", total="90.00", iban=post.IBAN))
    assert [event["bank_account"] for event in office.events()] == ["on_record"]


@pytest.mark.parametrize(
    "rows",
    [
        "order,PO-26-1001,carrier:tide.example;supplier:kiln.example",
        "order,PO-26-1001,maker:kiln-works.example;maker:kiln.example",
        "lot,LOT-26-1001-A,",
    ],
)
def test_the_account_on_record_comes_before_one_that_was_accepted(office, rows):
    office.process(post.invoice_mail("KW-1", "PO-26-1002", iban=post.OTHER_IBAN))
    office.import_records(f"kind,reference,parties,iban\n{rows},{post.IBAN}\n")
    assert causes(office.process(post.invoice_mail("KW-2", "LOT-26-1001-A", iban=post.OTHER_IBAN))) == ["bank_details"]


def test_an_event_says_when_an_account_is_seen_for_the_first_time(office):
    for order, iban in (("1001", None), ("1002", post.IBAN), ("1003", post.IBAN)):
        office.process(post.invoice_mail(f"KW-{order}", f"PO-26-{order}", iban=iban))
    assert [event["bank_account"] for event in office.events()] == [None, "first_seen", "seen_before"]
