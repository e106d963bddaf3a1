"""Finds the item of which a waiting one is a copy."""

from collections.abc import Sequence

from sqlalchemy import Connection, exists, select, tuple_

from models.decisions import events
from models.items import items
from models.review import search_entries, verdicts
from models.states import ItemState
from pipeline.decisions.policy import Policy
from pipeline.item.decision import Cause
from pipeline.item.dossier import Dossier
from pipeline.review.matter import Matter
from pipeline.review.states import WAITS, VerdictKind, VerdictState
from pipeline.review.triage.similarity import resemblance
from pipeline.review.triage.suggestion import MatchKind, Similar
from pipeline.review.triage.tasks import DUPLICATE_ABOVE
from pipeline.review.triage.words import words_of

_CANDIDATES = 6
_LONGEST_TEXT = 100_000
#: An item that is to be purged, or is a copy itself, is no original.
_SET_ASIDE = exists().where(
    verdicts.c.item_id == items.c.id,
    verdicts.c.kind.in_([VerdictKind.DISCARD, VerdictKind.MERGE]),
    verdicts.c.state.in_([VerdictState.PENDING, VerdictState.APPLIED]),
)


def original_of(connection: Connection, policy: Policy, matter: Matter, alike: Sequence[str]) -> Similar | None:
    """`alike` are further candidates, from retrieval. Of two that wait, the later one is the copy."""
    if matter.dossier is None or matter.published:
        return None
    billed = [each.earlier_event_id for each in matter.leading if any(hold.cause is Cause.COPY for hold in each.holds)]
    if billed and len(billed) == len(matter.leading):
        other = connection.scalar(select(events.c.item_id).filter_by(id=billed[0]))
        return Similar(other, MatchKind.NEAR_DUPLICATE, 1.0) if other else None
    marks = connection.scalar(select(search_entries.c.marks).filter_by(item_id=matter.id)) or []
    sharing = select(search_entries.c.item_id, search_entries.c.dated).where(
        search_entries.c.marks.bool_op("&&")(marks)
    )
    shared = sharing.cte().prefix_with("MATERIALIZED")
    nearest = connection.scalars(select(shared.c.item_id).order_by(shared.c.dated.desc()).limit(50)).all()
    is_older = tuple_(items.c.received_at, items.c.id) < tuple_(matter.item.received_at, matter.id)
    candidates = select(items.c.id).where(
        items.c.id.in_([*nearest, *alike]), (items.c.state == ItemState.DONE.value) | (WAITS & is_older), ~_SET_ASIDE
    )
    for item_id in connection.scalars(candidates.order_by(items.c.received_at.desc()).limit(_CANDIDATES)).all():
        if found := _compare(matter, Matter.load(connection, policy, item_id)):
            return found
    return None


def _compare(matter: Matter, other: Matter) -> Similar | None:
    ours, theirs = matter.dossier, other.dossier
    if ours is None or theirs is None or matter.record_id not in (None, other.record_id):
        return None
    # A "not" is one word in a hundred, and turns the news around.
    read = [{offer.name for offer in (*each.leading, *each.published)} for each in (matter, other)]
    if all(read) and not read[0] <= read[1]:
        return None
    hashes = [{document.sha256 for document in each.attachments} for each in (ours, theirs)]
    has_same_files = bool(hashes[0]) and hashes[0] <= hashes[1]
    # Terms of trade travel with every mail, so a shared file makes a copy only if it is what the mail is about.
    if has_same_files and (not ours.new_text.strip() or _is_about_its_files(matter)):
        return Similar(other.id, MatchKind.HASH, 1.0)
    if not has_same_files and any(document.is_stopped for document in ours.attachments):
        return None
    our_words, their_words = _words(ours), _words(theirs)
    in_subject = _figures(words_of(ours.message.subject))
    if _figures(our_words) != _figures(their_words) or in_subject - {*their_words, *words_of(theirs.message.subject)}:
        return None
    similarity = resemblance(our_words, their_words)
    if similarity <= DUPLICATE_ABOVE or not (matter.record_id or ours.author == theirs.author):
        return None
    return Similar(other.id, MatchKind.HASH if has_same_files else MatchKind.NEAR_DUPLICATE, round(similarity, 3))


def _is_about_its_files(matter: Matter) -> bool:
    return bool(matter.leading) and all(offer.documents for offer in matter.leading)


def _figures(words: list[str]) -> set[str]:
    return {word for word in words if not word.isalpha()}


def _words(dossier: Dossier) -> list[str]:
    return words_of("\n".join([dossier.new_text, *(each.text for each in dossier.attachments)])[:_LONGEST_TEXT])
