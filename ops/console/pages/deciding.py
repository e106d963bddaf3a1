"""What a reviewer can do to items."""

from datetime import datetime

from starlette.responses import Response

from ops.console.forms import seen_in, submission_of
from ops.console.pages.item import show_item
from ops.console.routing import Pages
from ops.console.visit import Missing, Visit
from ops.words import count
from pipeline.accounts import Role
from pipeline.ledger.replay import Selection, replay
from pipeline.review import handling, inbox, rereading
from pipeline.review.deciding import recording, undoing
from pipeline.review.deciding.verdict import Unseen
from pipeline.review.rereading import Remedy
from pipeline.review.states import Refused, Stale
from pipeline.triage.tasks import Group

pages = Pages()


@pages.post("/items/{item}/accept", Role.REVIEWER)
def accept(visit: Visit) -> Response:
    recording.decide(visit.runtime, visit.name, visit.part("item"), None, seen=seen_in(visit))
    return visit.back()


@pages.post("/items/{item}/decide", Role.REVIEWER)
def decide(visit: Visit) -> Response:
    item_id, submission, is_open = visit.part("item"), submission_of(visit), bool(visit.text("open"))
    with visit.runtime.reading() as connection:
        following = inbox.next_after(connection, visit.name, item_id) if is_open else None
    try:
        recording.decide(visit.runtime, visit.name, item_id, submission, seen=seen_in(visit))
    except Refused as refusal:
        # What was typed about an item that has since changed is not offered again.
        if not is_open or isinstance(refusal, Stale):
            raise
        return show_item(visit, submission, str(refusal), refusal.concerns if isinstance(refusal, Unseen) else ())
    if not submission.kind.settles:
        visit.console.clerk.sort_now(item_id)
        return visit.back("Kept. It stays in the inbox, under its next task.")
    if not is_open:
        return visit.back()
    return visit.go(f"/items/{following}" if following else "/")


@pages.post("/bulk", Role.REVIEWER)
def bulk(visit: Visit) -> Response:
    try:
        as_of = datetime.fromisoformat(visit.text("as_of"))
    except ValueError:
        raise Refused("Reload the inbox, and try again.") from None
    chosen = [each for each in visit.given.getlist("item") if each.isascii() and each.isalnum()]
    group = visit.choice("group", Group)
    counted = visit.number("counted") if group else len(chosen)
    batch = recording.decide_all(visit.runtime, visit.name, as_of=as_of, group=group, item_ids=chosen, counted=counted)
    if not (left := counted - batch.size):
        return visit.back()
    if batch.size == recording.MOST_AT_ONCE:
        return visit.back(f"One click takes {batch.size:,}, so {count(left, 'item')} stayed.")
    return visit.back(f"{count(left, 'item')} had changed, or needed a look, and stayed.")


@pages.post("/undo", Role.REVIEWER)
def undo(visit: Visit) -> Response:
    undone = undoing.undo(visit.runtime, visit.name, visit.text("batch"), visit.text("item") or None)
    for item_id in undone.restored[:20]:
        visit.console.clerk.sort_now(item_id)
    late = f" It was too late for {undone.too_late}." if undone.too_late else " Nothing was sent."
    return visit.back(f"Undid {count(undone.count, 'decision')}.{late}", error=bool(undone.too_late))


@pages.post("/items/{item}/handle/{how}", Role.REVIEWER)
def handle(visit: Visit) -> Response:
    item_id, by, message = visit.part("item"), visit.name, ""
    with visit.runtime.engine.begin() as connection:
        match visit.part("how"):
            case "claim":
                handling.claim(connection, by, item_id)
            case "assign":
                handling.assign(connection, by, item_id, visit.text("to") or None)
            case "snooze":
                handling.snooze(connection, by, item_id, days := visit.number("days", 1))
                message = f"Snoozed for {count(days, 'day')}." if days else ""
            case "flag" | "unflag" as how:
                handling.flag(connection, by, item_id, on=how == "flag")
            case "note":
                handling.add_note(connection, by, item_id, visit.text("note"))
            case _:
                raise Missing
    return visit.back(message)


@pages.post("/items/{item}/check", Role.REVIEWER)
def check_again(visit: Visit) -> Response:
    remedy, document = visit.choice("remedy", Remedy) or Remedy.EXTRACT, visit.text("document") or None
    rereading.check_again(visit.runtime, visit.name, visit.part("item"), document, remedy, visit.text("password"))
    return visit.back("It is being checked again.")


@pages.post("/items/{item}/read", Role.REVIEWER)
def read_again(visit: Visit) -> Response:
    rereading.read_again(visit.runtime, visit.name, visit.part("item"))
    return visit.back("It is being read again.")


@pages.post("/items/{item}/suggest", Role.REVIEWER)
def suggest(visit: Visit) -> Response:
    visit.console.clerk.sort_now(visit.part("item"))
    return visit.back("The suggestion is up to date.")


@pages.post("/items/{item}/replay", Role.REVIEWER)
def replay_failed(visit: Visit) -> Response:
    item_id = visit.part("item")
    if not (jobs := replay(visit.runtime, Selection(item_ids=[item_id]), by=visit.name)):
        raise Refused("It has no failed job to replay.")
    return visit.back(f"Replaying {count(len(jobs), 'job')}.")
