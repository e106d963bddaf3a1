"""An item's page."""

import re
from collections.abc import Sequence

from sqlalchemy import Connection, select
from starlette.responses import Response

from handlers.kit.payloads import columns_of, is_list
from models.base import AnyRow
from models.decisions import events
from models.review import notes, suggestions
from ops.console.forms import cards_of
from ops.console.line_forms import editors_of
from ops.console.routing import Pages
from ops.console.visit import Missing, Visit
from pipeline.admin.item_story import story_of
from pipeline.core import audit
from pipeline.core.database import among
from pipeline.item.dossier import Dossier
from pipeline.review.accounts import Role
from pipeline.review.accounts.users import all_users
from pipeline.review.candidates import candidates_for
from pipeline.review.comparing import beside_records
from pipeline.review.deciding.checking import checked
from pipeline.review.deciding.verdict import Concern, Submission
from pipeline.review.matter import Matter
from pipeline.review.newcomers import newcomer_of
from pipeline.review.rereading import may_check_again, remedy_for
from pipeline.review.search import headlines
from pipeline.review.seen import Seen
from pipeline.review.sorting.suggesting import ease_of
from pipeline.review.states import Ease, Refused
from pipeline.review.triage.tasks import Task

pages = Pages()

_LONGEST_SHOWN = 100_000
_IN_WORDS = re.compile(r"[^\W\d]{2}.*[^\W\d]{2}[.!]?")
_FIRST_FIELDS = ("number", "total", "currency")


@pages.get("/items/{item}", Role.VIEWER)
def item(visit: Visit) -> Response:
    return show_item(visit)


def show_item(
    visit: Visit,
    typed: Submission | None = None,
    refusal: str = "",
    concerns: Sequence[Concern] = (),
    seen: Seen | None = None,
) -> Response:
    """With `seen`, what was typed has not been checked yet."""
    runtime = visit.runtime
    with runtime.reading() as connection:
        try:
            matter = Matter.load(connection, runtime.policy, visit.part("item"))
        except Refused:
            raise Missing from None
        # The form starts from the suggestion, which may be a few seconds behind.
        if matter.waits and not matter.item.is_sorted:
            visit.console.clerk.sort_now(matter.id)
            matter = Matter.load(connection, runtime.policy, matter.id)
        if seen and seen.item != matter.seen.item:
            return visit.back("It has changed since you opened it. Look at it again.", error=True)
        verdict = None
        try:
            verdict = checked(connection, matter, typed, runtime.policy) if typed else None
        except Refused as cause:
            refusal = refusal or str(cause)
        compared = beside_records(connection, runtime.policy, matter, verdict if verdict and verdict.acts else None)
        similar = {each.key: each for each in matter.suggestion.similar} if matter.suggestion else {}
        alike = headlines(connection, list(similar))
        is_copy = matter.suggestion and matter.suggestion.task is Task.DEDUPE
        originals = [row.id for row in alike if is_copy and matter.suggestion and row.id == matter.suggestion.target]
        values = {
            "original": Dossier.load(connection, originals[0]) if originals else None,
            "candidates": candidates_for(connection, matter),
            "story": story_of(connection, matter.id),
            "similar": [(row, similar[row.id]) for row in alike],
            "notes": connection.execute(select(notes).filter_by(item_id=matter.id).order_by(notes.c.id)).all(),
            "proposals": connection.execute(
                select(suggestions).filter_by(item_id=matter.id).order_by(suggestions.c.id)
            ).all(),
            "successors": _successors(connection, matter),
            "reviewers": [user.name for user in all_users(connection) if user.has(Role.REVIEWER)],
        }
        if visit.has(Role.REVIEWER) and not refusal and (shown := [each.id for each in matter.documents if each.text]):
            audit.record(connection, visit.name, "item.opened", matter.id, documents=shown)
    specs = runtime.actions
    declared = [name for spec in specs.values() for name in spec.fields]
    # An action whose pack is switched off still shows its values.
    stored = [name for offer in matter.offers if offer.name not in specs for name in offer.payload]
    return visit.show(
        "item.html",
        status=409 if refusal else 200,
        here=f"/items/{matter.id}",
        matter=matter,
        passages=_passages(matter, masking=not visit.has(Role.REVIEWER)),
        longest_shown=_LONGEST_SHOWN,
        cards=cards_of(matter, typed),
        compared=compared,
        editors=editors_of(matter, compared, typed) if visit.has(Role.REVIEWER) else [],
        amended={each.document_id: each for each in typed.amendments} if typed else {},
        typed=typed,
        is_easy=ease_of(matter, matter.suggestion, specs) is not Ease.OPEN,
        shown_conflicts=[Concern.of(hold, None).key for hold in matter.conflicts],
        refusal=refusal,
        concerns=concerns,
        handlers=runtime.handlers,
        specs=specs,
        list_columns=_list_columns(matter),
        payload_fields=list(dict.fromkeys([*_FIRST_FIELDS, *declared, *stored])),
        newcomer=newcomer_of(matter),
        document_types={name: runtime.document_types.kinds_of(name) for name in runtime.document_types},
        remedy_for=remedy_for,
        may_check_again=may_check_again(matter),
        **values,
    )


def _list_columns(matter: Matter) -> dict[str, Sequence[str]]:
    """The payload fields that are lists, with their columns."""
    read = {name: columns_of(rows) for each in matter.offers for name, rows in each.payload.items() if is_list(rows)}
    return {**read, **{name: columns for spec in matter.specs.values() for name, columns in spec.columns.items()}}


def _successors(connection: Connection, matter: Matter) -> dict[str, AnyRow]:
    """By each of its events, the later one that corrects or withdraws it."""
    own = [offer.event_id for offer in matter.offers if offer.event_id]
    later = select(*events.c["supersedes", "item_id", "payload", "occurred_at"]).where(among(events.c.supersedes, own))
    return {row.supersedes: row for row in connection.execute(later)}


def _passages(matter: Matter, *, masking: bool) -> list[str]:
    """The mail's text, cut so that every second piece is evidence for its reading."""
    text = matter.dossier.message.text[:_LONGEST_SHOWN] if matter.dossier else ""
    offers = matter.leading if matter.has_parts and matter.leading else (*matter.leading, *matter.published)
    quotes = [offer.evidence.split() for offer in offers if 3 < len(offer.evidence) < 600]
    # A cut inside a number would leave two short ones, which are not masked.
    quotes = [words for words in quotes if not masking or _IN_WORDS.fullmatch(" ".join(words))]
    patterns = [r"\s+".join(map(re.escape, words)) for words in quotes if words]
    return re.split(f"({'|'.join(patterns)})", text, maxsplit=max(10, 2 * len(patterns))) if patterns else [text]
