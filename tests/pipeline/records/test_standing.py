import pytest

from pipeline.records.standing import is_standing
from tests.support import post
from tests.support.office import causes, reference

ACCOUNT = "kind,reference,parties,Standing\naccount,ACC-KILN,supplier:kiln.example,Yes\n"
TEXT = "Please note our opening hours."


@pytest.mark.parametrize("typed", ["yes", "YES", "Y", "TRUE", "1", "x", "Ja", "Sí"])
def test_what_people_type_for_yes_makes_a_record_standing(typed):
    assert is_standing({"Standing": typed})
    assert not is_standing({"standing": "no", "active": typed})


def test_a_standing_record_takes_only_the_mail_that_names_no_other(office):
    office.import_records(ACCOUNT)
    office.import_records("kind,reference,aliases\norder,4500100001,TWICE-71\norder,4500100002,TWICE-71\n")
    expected = {
        TEXT: "ACC-KILN",
        "Call us on phone 4500100009.": "ACC-KILN",
        "Account ACC-KILN, order PO-26-1002": "PO-26-1002",
        "About PO-26-9999": None,
        "About your order 4500100009": None,
        "About TWICE-71": None,
        "PO-26-1002 and PO-26-1003": None,
    }
    found = {text: office.process(post.mail(text=text)) for text in expected}
    assert {text: reference(result) for text, result in found.items()} == expected
    assert found[TEXT]["anchor"]["method"] == "party"
    assert reference(office.process(post.mail(text=TEXT, sender="a@mail.kiln.example"))) == "ACC-KILN"
    assert reference(office.process(post.mail(text=TEXT, sender="a@notkiln.example"))) is None


def test_a_number_as_long_as_an_accounts_is_no_unknown_reference(office):
    office.import_records(ACCOUNT.replace("ACC-KILN", "10440"))
    assert reference(office.process(post.mail(text="About our order 31177"))) == "10440"


def test_a_reply_in_a_standing_records_thread_goes_to_the_record_that_it_names(office):
    office.import_records(ACCOUNT)
    office.process(post.mail(text=TEXT, message_id="first@kiln.example"))
    result = office.process(post.ready_mail(reply_to="first@kiln.example"))
    assert [reference(action) for action in result["actions"]] == ["PO-26-1002"]


def test_mail_that_waited_is_matched_again_when_its_sender_has_exactly_one(office):
    waiting = office.process(post.mail(text="Could you tell us who buys glazes?"))
    assert waiting["disposition"] == "no_anchor"
    steps = [
        (ACCOUNT, "ACC-KILN"),
        ("kind,reference,parties,standing\naccount,ACC-TWO,kiln.example,yes\n", None),
        ("kind,reference,standing\naccount,ACC-KILN,no\n", "ACC-TWO"),
        (f"kind,reference,parties,standing\naccount,ACC-DESK,{waiting['from']},yes\n", "ACC-DESK"),
    ]
    for table, expected in steps:
        assert office.import_records(table).rematched == 1
        office.work()
        assert reference(office.result(waiting["id"])) == expected


def test_an_action_for_certain_roles_needs_its_role_on_a_standing_record(office):
    office.import_records(
        "kind,reference,parties,standing\nlet,T-11,flat.example,yes\nfirm,F-12,carrier:van.example,yes\n"
    )
    office.configure(post.RULES)
    tenant = office.process(post.mail("Notice", "The notice was delivered to the tenant.", sender="ann@flat.example"))
    assert (tenant["actions"], tenant["proposed"][0]["holds"][0]["cause"]) == ([], "role")
    assert office.process(post.mail("Goods", "The goods were delivered today.", sender="bob@van.example"))["actions"]


def unordered(number="KW-5001", **options):
    return post.mail("Invoice", "Our invoice is attached.", files={"a.pdf": post.invoice(number, None)}, **options)


def test_a_bill_publishes_on_the_account_only_while_its_sender_has_no_open_record(office):
    office.import_records(f"{ACCOUNT}account,RENT,estate.example,yes\naccount,MILL,mill.example,yes\n")
    office.import_records("kind,reference,parent\norder,PO-26-3001,MILL\n")
    assert reference(office.process(unordered(sender="a@estate.example"))["actions"][0]) == "RENT"
    for sender in (post.SUPPLIER, "a@mill.example"):
        held = office.process(unordered(sender=sender))
        assert (held["actions"], causes(held)) == ([], ["anchor"])
    office.import_records("kind,reference,Status\norder,PO-26-3001,Closed for receiving\n")
    office.import_records("kind,reference,parties\norder,PO-26-3002,supplier:repairs@estate.example\n")
    for number, sender in (("M-7", "a@mill.example"), ("R-8", "a@estate.example")):
        assert causes(office.process(unordered(number, sender=sender)))[0] == "anchor"
    office.import_records("kind,reference,Status\norder,PO-26-3001,Closed\n")
    assert reference(office.process(unordered("M-2", sender="a@mill.example"))["actions"][0]) == "MILL"


def test_a_statement_is_the_accounts_whatever_orders_it_lists(office):
    office.import_records(ACCOUNT)
    office.configure('[[understanding.rules]]\nname = "s"\naction = "statement.received"\nphrase = "statement"\n')
    rows = [["KW-1", "PO-26-1002", "100.00"], ["KW-2", "PO-26-1003", "250.50"], ["", "Balance due USD", "350.50"]]
    files = {"may.pdf": post.pdf(["STATEMENT OF ACCOUNT", ["Item", "Your order", "Amount"], *rows])}
    [action] = office.process(post.mail("Statement", "Your statement is attached.", files=files))["actions"]
    assert (reference(action), action["payload"]) == ("ACC-KILN", {"total": "350.50", "currency": "USD"})
