from tests.support import post
from tests.support.office import reference


def bill(sender):
    files = {"a.pdf": post.invoice("B-7001", None, goods="Oak serving tray")}
    return post.mail("Invoice", "Our invoice is attached.", sender=sender, files=files)


def test_a_reviewer_is_offered_open_records_and_can_create_one(desk, office):
    desk.add_users()
    office.import_lines("reference,description,quantity\nPO-26-1002,Oak tray,100\nPO-26-1003,Jug,5\n")
    reviewer = desk.visitor("reviewer")
    page = reviewer.page(f"/items/{desk.receive(bill(post.SUPPLIER))}")
    offered = [each.text() for each in page.css_first(".candidates").css("button")]
    assert (offered[0], "PO-26-2001" in offered, "PO-26-1003" in offered) == ("PO-26-1002", False, True)

    for sender, typed in {
        "a@new.example": {"reference": "PO-26-7001"},
        "a@let.example": {"reference": "RENT", "standing": "on"},
    }.items():
        item = desk.receive(bill(sender))
        assert "A role is a word" in reviewer.submit(f"/items/{item}", "#newcomer", kind="x", role="a:b", **typed).text
        reviewer.submit(f"/items/{item}", "#newcomer", kind="order", who="domain", **typed)
        office.work()
        assert [reference(each) for each in office.result(item)["actions"]] == [typed["reference"]]
    assert office.anchor(post.mail(sender="b@let.example")) == "RENT"
