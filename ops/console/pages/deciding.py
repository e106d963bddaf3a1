"""What a reviewer can do to items."""

from datetime import datetime

from starlette.responses import Response

from handlers.kit.payloads import in_brief
from ops.console import wording
from ops.console.forms import seen_in, submission_of
from ops.console.pages.item import show_item
from ops.console.routing import Pages
from ops.console.visit import Missing, Visit
from ops.words import count
from pipeline.ledger.replay import Selection, replay
from pipeline.review import handling, inbox, newcomers, rereading
from pipeline.review.accounts import Role
from pipeline.review.deciding import recording, undoing, withdrawal
from pipeline.review.deciding.verdict import Unseen
from pipeline.review.rereading import Remedy
from pipeline.review.search import headlines
from pipeline.review.states import Refused, Stale
from pipeline.review.triage.tasks import Group

pages = Pages()

_LONGEST_TITLE = 80


@pages.post("/items/{item}/accept", Role.REVIEWER)
def accept(visit: Visit) -> Response:
    try:
        recording.decide(visit.runtime.recorder, visit.name, visit.part("item"), None, seen=seen_in(visit))
    except Refused as refusal:
        return _not_recorded(visit, refusal)
    return visit.back()


@pages.post("/items/{item}/decide", Role.REVIEWER)
def decide(visit: Visit) -> Response:
    item_id, submission, is_open = visit.part("item"), submission_of(visit), bool(visit.text("open"))
    with visit.runtime.reading() as connection:
        following = inbox.next_after(connection, visit.name, item_id) if is_open else None
    try:
        recording.decide(visit.runtime.recorder, visit.name, item_id, submission, seen=seen_in(visit))
    except Refused as refusal:
        # An item that has changed is drawn afresh. The page's script puts back what was typed.
        if not is_open or isinstance(refusal, Stale):
            return _not_recorded(visit, refusal)
        return show_item(visit, submission, str(refusal), refusal.concerns if isinstance(refusal, Unseen) else ())
    if not submission.kind.settles:
        visit.console.clerk.sort_now(item_id)
        return visit.back(f"Kept {_named(visit)}. It stays in the inbox, under its next task.")
    if not is_open:
        return visit.back()
    return visit.go(f"/items/{following}" if following else "/")


@pages.post("/items/{item}/compare", Role.REVIEWER)
def compare(visit: Visit) -> Response:
    """Draws the item as it was typed, and records nothing."""
    return show_item(visit, submission_of(visit), seen=seen_in(visit))


@pages.post("/items/{item}/withdraw", Role.REVIEWER)
def withdraw(visit: Visit) -> Response:
    item_id, event_id = visit.part("item"), visit.text("event")
    try:
        offer = withdrawal.take_back(
            visit.runtime.ledger,
            visit.runtime.policy,
            visit.runtime.subscribers,
            visit.name,
            item_id,
            event_id,
            visit.text("why"),
            seen=seen_in(visit),
        )
    except Refused as refusal:
        return _not_recorded(visit, refusal)
    values = "".join(f", {name.replace('_', ' ')} {in_brief(text)}" for name, text in offer.payload.items())
    return visit.back(f"Withdrew from {_named(visit)}: {wording.action(offer.name)}{values}.")


@pages.post("/bulk", Role.REVIEWER)
def bulk(visit: Visit) -> Response:
    try:
        as_of = datetime.fromisoformat(visit.text("as_of"))
    except ValueError:
        raise Refused("Reload the inbox, and try again.") from None
    chosen, spared = (
        [each for each in visit.given.getlist(name) if each.isascii() and each.isalnum()] for name in ("item", "spared")
    )
    group = visit.choice("group", Group)
    counted = visit.number("counted") if group else len(chosen)
    visit.console.clerk.compare()
    batch = recording.decide_all(
        visit.runtime.recorder, visit.name, as_of=as_of, group=group, item_ids=chosen, spared=spared, counted=counted
    )
    if not (left := counted - batch.size):
        return visit.back()
    if batch.size == recording.MOST_AT_ONCE:
        return visit.back(f"One click takes {batch.size:,}, so {count(left, 'item')} stayed.")
    return visit.back(f"{count(left, 'item')} had changed, or needed a look, and stayed.")


@pages.post("/undo", Role.REVIEWER)
def undo(visit: Visit) -> Response:
    undone = undoing.undo(visit.runtime.ledger, visit.name, visit.text("batch"), visit.text("item") or None)
    for item_id in undone.restored[:20]:
        visit.console.clerk.sort_now(item_id)
    late = f" It was too late for {undone.too_late}." if undone.too_late else " Nothing was sent."
    return visit.back(f"Undid the decision on {_named(visit, *undone.item_ids)}.{late}", error=bool(undone.too_late))


@pages.post("/items/{item}/handle/{how}", Role.REVIEWER)
def handle(visit: Visit) -> Response:
    item_id, by, mail = visit.part("item"), visit.name, _named(visit)
    with visit.runtime.engine.begin() as connection:
        match visit.part("how"):
            case "claim":
                handling.claim(connection, by, item_id)
                message = f"Claimed {mail}."
            case "assign":
                handling.assign(connection, by, item_id, to := visit.text("to") or None)
                message = f"Assigned {mail} to {to or 'nobody'}."
            case "snooze":
                handling.snooze(connection, by, item_id, days := visit.number("days", 1))
                message = f"Snoozed {mail} for {count(days, 'day')}." if days else f"Woke {mail}."
            case "flag" | "unflag" as how:
                handling.flag(connection, by, item_id, on=how == "flag")
                message = f"{how.capitalize()}ged {mail}."
            case "note":
                handling.add_note(connection, by, item_id, visit.text("note"))
                message = f"Added your note to {mail}."
            case _:
                raise Missing
    return visit.back(message)


@pages.post("/items/{item}/check", Role.REVIEWER)
def check_again(visit: Visit) -> Response:
    remedy, document = visit.choice("remedy", Remedy) or Remedy.EXTRACT, visit.text("document") or None
    rereading.check_again(
        visit.runtime.ledger,
        visit.runtime.policy,
        visit.runtime.sealer,
        visit.name,
        visit.part("item"),
        document,
        remedy,
        visit.text("password"),
    )
    return visit.back(f"{_named(visit)} is being checked again.")


@pages.post("/items/{item}/read", Role.REVIEWER)
def read_again(visit: Visit) -> Response:
    rereading.read_again(visit.runtime.ledger, visit.runtime.policy, visit.name, visit.part("item"))
    return visit.back(f"{_named(visit)} is being read again.")


@pages.post("/items/{item}/sender", Role.REVIEWER)
def add_sender(visit: Visit) -> Response:
    kind, reference, who, role = map(visit.text, ("kind", "reference", "who", "role"))
    typed = newcomers.NewRecord(kind, reference, who, role, is_standing="standing" in visit.given)
    reference = newcomers.add(visit.runtime.ledger, visit.runtime.policy, visit.name, visit.part("item"), typed)
    return visit.back(f"Added {reference}. {_named(visit)} is being read again.")


@pages.post("/items/{item}/suggest", Role.REVIEWER)
def suggest(visit: Visit) -> Response:
    visit.console.clerk.sort_now(visit.part("item"))
    return visit.back(f"The suggestion for {_named(visit)} is up to date.")


@pages.post("/items/{item}/replay", Role.REVIEWER)
def replay_failed(visit: Visit) -> Response:
    item_id = visit.part("item")
    if not (jobs := replay(visit.runtime.ledger, Selection(item_ids=[item_id]), by=visit.name)):
        raise Refused("It has no failed job to replay.")
    return visit.back(f"Replaying {count(len(jobs), 'job')} of {_named(visit)}.")


def _not_recorded(visit: Visit, refusal: Refused) -> Response:
    return visit.back(f"Your decision on {_named(visit)} was not recorded. {refusal}", error=True)


def _named(visit: Visit, *item_ids: str) -> str:
    """The first of the items by its subject, or else the one in the path."""
    first, *others = item_ids or [visit.part("item")]
    with visit.runtime.reading() as connection:
        title = next((row.subject or row.filename for row in headlines(connection, [first])), None)
    shown = f"{title[:_LONGEST_TITLE]}…" if title and title[_LONGEST_TITLE:] else title or "(no subject)"
    return f"“{shown}” and {len(others):,} more" if others else f"“{shown}”"
