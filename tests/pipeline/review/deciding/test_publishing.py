import pytest

from pipeline.review.deciding.verdict import Amendment, Unseen
from pipeline.review.states import Refused
from pipeline.review.triage.tasks import Group
from tests.support import post


def totals(office):
    return [event["payload"]["total"] for event in office.events()]


def test_a_confirmed_correction_names_the_event_that_it_supersedes(desk, office):
    desk.receive(post.invoice_mail())
    desk.approve(desk.receive(post.invoice_mail(total="1300.00")))
    desk.pass_window()
    first, second = office.events()
    assert (second["supersedes"], second["payload"]["total"]) == (first["id"], "1300.00")
    assert office.process(post.invoice_mail(total="1300.00"))["disposition"] == "no_action_needed"


def test_a_separate_bill_may_share_a_number_and_a_copy_of_either_closes(desk, office):
    desk.receive(post.invoice_mail())
    desk.approve(desk.receive(post.invoice_mail(total="1300.00")), separate=True)
    desk.pass_window()
    for total in ("1200.00", "1300.00"):
        assert office.process(post.invoice_mail(total=total))["disposition"] == "no_action_needed"
    assert [event["supersedes"] for event in office.events()] == [None, None]


def test_approving_accepts_the_new_bank_account(desk, office):
    desk.receive(post.invoice_mail(iban=post.IBAN))
    item = desk.receive(post.invoice_mail("KW-5002", iban=post.OTHER_IBAN))
    [line] = next(each for each in desk.inbox().sections if each.group is Group.CHECK).lines
    assert "bank account" in line.row.warnings[0]
    desk.approve(item)
    desk.pass_window()
    assert office.process(post.invoice_mail("KW-5003", iban=post.OTHER_IBAN))["disposition"] == "actioned"


def test_two_copies_that_are_approved_together_publish_once(desk, office):
    desk.configure(POSTROOM_SHADOW="1")
    copies = [desk.receive(post.invoice_mail()) for _ in range(2)]
    assert desk.groups() == {"auto_routable": copies[:1], "dedupe": copies[1:]}
    for item in copies:
        desk.approve(item)
    desk.pass_window()
    assert totals(office) == ["1200.00"]
    assert "copy" in office.result(copies[1])["reason"]


def test_what_clashes_with_a_bill_published_in_the_undo_window_comes_back(desk, office):
    desk.configure(POSTROOM_SHADOW="1")
    first, second = (desk.receive(post.invoice_mail(total=total)) for total in ("1200.00", "1300.00"))
    for item in (first, second):
        desk.approve(item)
    desk.pass_window()
    assert (totals(office), desk.groups()) == (["1200.00"], {"check": [second]})
    with pytest.raises(Unseen, match="published before, with another total") as told:
        desk.approve(second)
    desk.approve(second, accepted=tuple(concern.key for concern in told.value.concerns))
    desk.pass_window()
    assert totals(office) == ["1200.00", "1300.00"]


def test_a_record_to_which_the_sender_is_no_party_must_be_confirmed(desk):
    with pytest.raises(Unseen, match="is not a party to PO-26-2001"):
        desk.approve(desk.receive(post.ready_mail("PO-26-9999")), reference="PO-26-2001")


def test_a_field_is_corrected_in_the_action_and_in_its_document_wherever_it_was_typed(desk, office):
    desk.configure(POSTROOM_SHADOW="1")
    item = desk.receive(post.invoice_mail())
    amendment = Amendment(desk.matter(item).documents[0].id, "invoice", {"total": "1,250.00"})
    with pytest.raises(Refused, match="different values for the total"):
        desk.approve(item, payload={"total": "9"}, amendments=(amendment,))
    with pytest.raises(Refused, match="needs its number"):
        desk.approve(item, payload={"number": " "})
    desk.approve(item, payload={"number": "KW-5009"}, amendments=(amendment,))
    desk.pass_window()
    [event] = office.events()
    for values in (event["payload"], event["documents"][0]["fields"], office.result(item)["documents"][0]["fields"]):
        assert (values["number"], values["total"]) == ("KW-5009", "1250.00")


def test_a_copy_with_more_values_is_offered_as_a_correction_and_a_true_one_says_that_it_sends_nothing(desk, office):
    desk.configure(POSTROOM_SHADOW="1")
    bare, fuller, copy = (desk.receive(post.invoice_mail()) for _ in range(3))
    desk.approve(bare, payload={"currency": ""})
    desk.pass_window()
    with pytest.raises(Unseen, match="published before, without its currency") as told:
        desk.approve(fuller)
    desk.approve(fuller, accepted=tuple(concern.key for concern in told.value.concerns))
    desk.pass_window()
    first, second = office.events()
    assert (second["supersedes"], second["payload"]["currency"]) == (first["id"], "USD")
    desk.approve(copy)
    assert "No event is sent for a copy" in desk.matter(copy).verdict.remark
