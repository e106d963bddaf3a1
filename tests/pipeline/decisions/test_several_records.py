import pytest

from tests.support import post
from tests.support.office import reference

RULES = f"""{post.RULES}
[[understanding.rules]]
name = "sent"
action = "goods.dispatched"
phrase = "dispatched"
"""
HEADINGS = "Order\tStatus\tNote\n"
SENT = "PO-26-1002\tDispatched on 3 May 2026\t\n"
READY = "PO-26-1003\tGoods ready on 9 May 2026\t\n"


@pytest.fixture
def office(office):
    office.configure(RULES)
    return office


def report(office, rows, day=4, before="", **options):
    return office.process(post.on(day, "Open orders", before + HEADINGS + rows, **options))


def told(actions):
    return sorted((reference(each), each["name"], *each["payload"].values()) for each in actions)


def test_each_row_publishes_on_its_own_record(office):
    result = report(office, SENT + READY)
    expected = [("PO-26-1002", "goods.dispatched", "2026-05-03"), ("PO-26-1003", "goods.ready", "2026-05-09")]
    assert (result["state"], result["anchor"], told(result["actions"])) == ("done", None, expected)
    assert len({event["id"] for event in office.events()}) == 2


def test_a_spreadsheets_rows_are_read_like_the_mails_own(office):
    sheet = f"Kiln Works Ltd\n\n{HEADINGS}{SENT}{READY}".replace("\t", ";").encode()
    result = office.process(post.on(4, "Order book", "Hello.", files={"book.csv": sheet}))
    assert (result["state"], len(result["actions"]), result["documents"][0]["type"]) == ("done", 2, "other")


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("PO-26-2001\tDispatched on 3 May 2026\t\n", "not a party to PO-26-2001"),
        ("PO-26-1999\tDispatched on 3 May 2026\t\n", "PO-26-1999, which no record has"),
        ("PO-26-1003\tWhich glaze do you want?\t\n", "PO-26-1003 is not clear"),
        (f"{READY}\tDispatched on 2 May 2026\tJugs\n", "different news"),
    ],
)
def test_sure_rows_publish_while_the_rest_wait(office, row, why):
    result = report(office, SENT + row)
    assert (result["state"], [reference(each) for each in result["actions"]]) == ("review", ["PO-26-1002"])
    assert why in result["reason"]


@pytest.mark.parametrize("words", ["Correction: that table is last month's.", "* 200 short", "Prices are up 8%."])
def test_words_outside_the_rows_that_may_bear_on_them_hold_them_all(office, words):
    result = report(office, f"{SENT}{READY}\n{words}")
    assert (result["actions"], len(result["proposed"])) == ([], 2)


def test_a_report_with_no_news_stays_open_if_it_asks_for_something(office):
    rows = "PO-26-1002\tIn production\tOn schedule\nPO-26-1003\tIn production\tOn schedule\n"
    assert report(office, rows)["disposition"] == "no_action_needed"
    assert report(office, f"{rows}\nPlease send us your artwork.", day=5)["state"] == "review"


def test_next_weeks_report_publishes_only_what_is_new(office):
    report(office, SENT + READY)
    result = report(office, SENT + "PO-26-1003\tDispatched on 10 May 2026\t\n", day=11)
    assert (result["state"], told(result["actions"])) == ("done", [("PO-26-1003", "goods.dispatched", "2026-05-10")])


def test_a_report_and_a_mail_that_tell_of_one_dispatch_publish_it_once(office):
    report(office, SENT + READY)
    again = office.process(post.on(5, "PO-26-1002", "We dispatched it on 3 May 2026, tracking number ZX4410982."))
    assert (again["actions"], again["state"]) == ([], "review")
    assert "may repeat" in again["reason"]


def test_a_delivery_after_only_a_part_was_dispatched_is_not_taken_for_the_whole(office):
    office.import_records("kind,reference,parties\norder,PO-26-1002,supplier:kiln.example;forwarder:tide.example")
    office.process(post.on(4, "PO-26-1002", "We dispatched part of your order on 3 May 2026."))
    result = office.process(post.on(6, "PO-26-1002", "Your goods were delivered.", sender="ops@tide.example"))
    assert "Only a part of PO-26-1002" in result["reason"]
