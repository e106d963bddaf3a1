from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from models.items import documents
from models.review import handling as handled
from models.review import suggestions, tasks
from pipeline.core.errors import SetupError
from pipeline.review import handling
from pipeline.review.deciding.verdict import Entry, Submission
from pipeline.review.inbox import View, next_after
from pipeline.review.sorting import noise
from pipeline.review.states import VerdictKind
from tests.support import corpus, post

QUESTION = "Which shipping marks do you want printed on the cartons of {}? The printer is asking for the artwork."


def question(order="PO-26-1003", **options):
    return post.mail("Carton marks", QUESTION.format(order), **options)


def stray(text, sender="ann@far.example", subject="Golf day"):
    return post.mail(subject, text, sender=sender)


def test_each_thing_that_waits_has_one_task(desk):
    desk.configure(POSTROOM_SHADOW="1")
    mails = {
        "flag": stray("Would anyone there like to join our golf day?"),
        "auto_routable": post.ready_mail(),
        "check": post.ready_mail("PO-26-1003", sender="x@else.example"),
        "extract": post.mail("PO-26-1001", "See the file.", files={"a.pdf": corpus.pdf("Hello", "secret")}),
        "uncertain": question(),
        "dedupe": question(),
        "discard": stray("This is a test.", subject="Test"),
        "enrich": post.ready_mail("PO-26-9999"),
    }
    items = {group: desk.receive(mail) for group, mail in mails.items()}
    desk.call(handling.flag, "admin", items["flag"], on=True)
    shown = desk.groups()
    assert shown == {group: [item] for group, item in items.items()}
    assert list(shown) == ["flag", "auto_routable", "dedupe", "discard", "extract", "check", "enrich", "uncertain"]
    order = [item for [item] in shown.values()]
    assert [desk.call(next_after, "admin", item) for item in order] == [*order[1:], order[0]]
    desk.decide(items["discard"], VerdictKind.KEEP)
    desk.decide(items["dedupe"], VerdictKind.SEPARATE)
    assert desk.groups()["uncertain"] == [items[group] for group in ("uncertain", "dedupe", "discard")]


def test_mails_from_one_template_or_with_one_enclosure_are_no_copies(desk):
    terms = {"terms.txt": b"Our terms of trade apply to every sale that we make."}
    for text in (
        QUESTION.format("PO-26-1003, lot 1"),
        QUESTION.format("PO-26-1003, lot 2"),
        "Who signs for PO-26-1003?",
    ):
        desk.receive(post.mail("Carton marks", text, files=terms))
    assert list(desk.groups()) == ["uncertain"]


def test_the_surest_comes_first_and_flags_and_snoozes_lapse(desk, office):
    first, second, third = (desk.receive(question(f"PO-26-100{n}")) for n in (1, 2, 3))
    done = desk.receive(post.ready_mail())
    office.execute(update(tasks).filter_by(item_id=third).values(confidence=0.5))
    assert desk.groups() == {"uncertain": [third, first, second]}
    desk.call(handling.snooze, "admin", first, 1)
    desk.call(handling.flag, "admin", done, on=True)
    assert desk.groups() == {"flag": [done], "uncertain": [third, second]}
    assert desk.groups(view=View.SNOOZED) == {"uncertain": [first]}
    past = func.now() - timedelta(seconds=1)
    office.execute(update(handled).values(flagged_until=past, snoozed_until=past))
    assert desk.groups() == {"uncertain": [third, first, second]}


def test_past_decisions_ground_a_suggestion_and_a_weaker_one_is_only_logged(desk, office):
    first, second = (desk.receive(question(f"PO-26-100{n}")) for n in (1, 2))
    desk.decide(first, Submission(VerdictKind.APPROVE, (Entry("order.rejected", "PO-26-1001"),)))
    desk.pass_window()
    office.execute(update(tasks).values(changed_at=None))
    assert desk.groups() == {"suggested": [second]}
    standing = desk.matter(second).suggestion
    assert (standing.target, [each.key for each in standing.similar]) == ("order.rejected", [first])
    office.execute(update(tasks).values(suggestion=tasks.c.suggestion.concat({"confidence": 0.9})))
    office.execute(suggestions.delete())
    for _ in range(2):
        desk.clerk.sort_now(second)
    assert desk.matter(second).suggestion.confidence == 0.9
    assert office.query(select(suggestions.c.adopted)) == [(False,)]


def test_a_sender_who_becomes_a_party_no_longer_holds_a_mail_back(desk, office):
    item = desk.receive(post.ready_mail(sender="x@else.example"))
    office.import_records("kind,reference,parties\norder,PO-26-1002,else.example\n")
    desk.clerk.reconsider()
    assert desk.groups() == {"auto_routable": [item]}


def test_discard_rules_are_a_file_plus_what_is_learnt(desk, office):
    listed = desk.receive(stray("Would anyone there like to join our golf day?", "a@mail.links.example"))
    (office.home / "discard-rules.yaml").write_bytes("domains: [Links.example]\r\n".encode("utf-8-sig"))
    desk.clerk.reconsider()
    assert desk.groups() == {"discard": [listed]}
    with pytest.raises(SetupError, match="line 1"):
        noise.save_rules(office.home, "domains: a: b")
    noise.save_rules(office.home, "domains: []")
    desk.clerk.reconsider()
    assert desk.groups() == {"uncertain": [listed]}
    for topic in ("solar panels", "office plants", "water coolers"):
        desk.decide(desk.receive(stray(f"Have you thought about {topic}?", subject=topic)), VerdictKind.DISCARD)
    desk.pass_window()
    fourth = desk.receive(stray("Who buys your printer paper at present?", subject="Paper"))
    assert desk.groups()["discard"] == [fourth]


def test_an_item_that_cannot_be_sorted_is_shown_and_stops_no_other(desk, office):
    broken = office.process(post.mail("PO-26-1001", "Who signs?", files={"a.txt": b"Some words"}))["id"]
    office.execute(update(documents).values(content=b"damaged"))
    sound = desk.receive(post.ready_mail("PO-26-9999"))
    assert desk.groups() == {"enrich": [sound], "uncertain": [broken]}
    office.execute(tasks.delete())
    desk.clerk = desk.runtime.make_clerk()
    assert desk.groups() == {"enrich": [sound], "uncertain": [broken]}
