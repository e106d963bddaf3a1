"""Learns aliases from the actions that are published, and forgets them with the actions that are taken back.

One lock settles every race. Mail that is decided after an alias is learnt finds out here that it was anchored too
early, and mail that was decided before is woken.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cache
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select

from handlers.kit import ActionSpec, Phrases, values
from models.decisions import classifications, learnt_aliases, unmatched_keys
from models.records import record_keys
from models.states import DecisionState
from pipeline.core.database import Lock, among, lock
from pipeline.core.references import LONGEST_KEY, key_of
from pipeline.decisions.delivery import outbox
from pipeline.item.anchors import Anchoring
from pipeline.item.decision import ROUTINE, Cause, Decision
from pipeline.item.dossier import Dossier
from pipeline.item.parties import party_named_by
from pipeline.ledger.ledger import Ledger
from pipeline.meaning.handler_view import mail_of
from pipeline.records.anchoring import learnt, rematch
from pipeline.records.anchoring.family import Families
from pipeline.records.anchoring.loose_numbers import FEWEST_DIGITS, digits_in

#: A proposal that is held for anything else may be a stranger's, or on the wrong record.
_OF_READING = ROUTINE | {Cause.DOUBT, Cause.CHECK}
_MISSED = (
    select(unmatched_keys.c.key, unmatched_keys.c.item_id)
    .join(learnt_aliases, unmatched_keys.c.key == rematch.alias_key("") + learnt_aliases.c.key)
    .join(classifications, classifications.c.item_id == unmatched_keys.c.item_id)
    .where(learnt_aliases.c.learnt_at > func.now() - timedelta(minutes=5))
    .where(learnt_aliases.c.learnt_at > classifications.c.classified_at)
    .where(learnt_aliases.c.item_id != unmatched_keys.c.item_id)
)


def learn(
    connection: Connection,
    specs: Mapping[str, ActionSpec],
    final: Sequence[Decision],
    dossier: Dossier,
    families: Families,
) -> list[str]:
    """From one mail's decisions. Returns the keys for which other mail may wait.

    A proposal's numbers are noted too, so that mail with one of them is proposed on that record.
    """
    awaited = forget(connection, (each.earlier_event_id for each in final if each.state is DecisionState.PUBLISHED))
    is_alone = len({each.record_id for each in final if not each.is_runner_up}) == 1
    rows: list[dict[str, Any]] = []
    for decision in filter(_may_teach, final):
        record_id, spec = decision.record_id, specs.get(decision.name)
        if not (record_id and spec and spec.teaches) or families.is_standing(record_id):
            continue
        numbers = {str(decision.payload.get(name, "")): False for name in spec.aliases}
        numbers |= dict.fromkeys(_own_numbers(spec, decision, dossier, families, is_alone), True)
        party = dossier.author and party_named_by(dossier.author, families.parties(record_id))
        event_id = learnt.PROPOSED if decision.waits else outbox.event_id(dossier.key, decision)
        row = {"record_id": record_id, "item_id": dossier.id, "event_id": event_id, "party": party}
        rows += [
            {**row, "key": learnt.alias_key(number), "spelling": number, "is_own": is_own}
            for number, is_own in numbers.items()
            if digits_in(number) >= FEWEST_DIGITS and len(number) <= LONGEST_KEY
        ]
    if rows := _new(connection, dossier.id, rows):
        lock(connection, Lock.ALIASES)
        connection.execute(insert(learnt_aliases), rows)
    return [*awaited, *(rematch.alias_key(row["key"]) for row in rows)]


def _may_teach(decision: Decision) -> bool:
    is_likely = decision.state is DecisionState.PROPOSED and not decision.is_runner_up
    return decision.state is DecisionState.PUBLISHED or (
        is_likely and all(each.cause in _OF_READING for each in decision.holds)
    )


def _new(connection: Connection, item_id: str, rows: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Not a record's reference or imported alias, nor what the mail taught when it was last decided."""
    if not rows:
        return []
    named = among(record_keys.c.key, [key_of(row["spelling"]) for row in rows])
    taken = set(connection.scalars(select(record_keys.c.key).where(named)))
    own = select(*learnt_aliases.c["key", "record_id", "event_id"]).filter_by(item_id=item_id)
    taught = set(map(tuple, connection.execute(own)))
    free = (row for row in rows if key_of(row["spelling"]) not in taken)
    return [row for row in free if (row["key"], row["record_id"], row["event_id"]) not in taught]


def forget(connection: Connection, event_ids: Iterable[str | None]) -> list[str]:
    """Returns the keys for which other mail may wait, as one that is left on a single record now names it."""
    if not (ids := list(filter(None, event_ids))):
        return []
    lock(connection, Lock.ALIASES)
    gone = delete(learnt_aliases).where(among(learnt_aliases.c.event_id, ids)).returning(learnt_aliases.c.key)
    return list(map(rematch.alias_key, connection.scalars(gone)))


def is_outdated(connection: Connection, item_id: str, anchoring: Anchoring) -> bool:
    """Whether a number that the mail has was learnt or forgotten since it was anchored."""
    if anchoring.aliases_seen is None:
        return False
    lock(connection, Lock.ALIASES)
    return learnt.known_by_now(connection, item_id) != anchoring.aliases_seen


def wake_missed(ledger: Ledger) -> None:
    """For the sweeper: mail that someone else had locked in the instant in which its alias was learnt."""
    with ledger.transaction() as transaction:
        for key, item_id in transaction.connection.execute(_MISSED).all():
            rematch.reopen(transaction, [key], only_item=item_id, only_idle=True)


def _own_numbers(
    spec: ActionSpec, decision: Decision, dossier: Dossier, families: Families, is_alone: bool
) -> Iterator[str]:
    """In a mail about several records, only an action's own documents and words count. Two numbers say nothing."""
    if not (own := spec.own_number):
        return
    papers = [each for each in dossier.attachments if is_alone or each.id in decision.documents]
    printed = {each.fields.get("number", "") for each in papers if each.type in own.documents} - {""}
    mail = mail_of(dossier, Anchoring(anchor=decision.anchor), families)
    words = mail if is_alone else replace(mail, subject="", text=decision.evidence, documents=())
    for numbers in (printed, values.numbers_after(words, _phrases(own.after))):
        yield from numbers if len(numbers) == 1 else ()


@cache
def _phrases(source: str) -> Phrases:
    return Phrases(source)
