"""Stores classifications, such that no record or parent that arrives meanwhile is missed.

One that arrived since the search could not see our unmatched keys. Under the locks of `guard`, either its commit is
visible to us or ours will be to it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, func, update
from sqlalchemy.dialects.postgresql import insert

from models.decisions import classifications
from models.items import documents
from models.states import Stage
from pipeline.core.database import Lock, lock, lock_shared
from pipeline.core.errors import Postpone
from pipeline.core.settings.source import SourceSettings
from pipeline.item import codec
from pipeline.item.anchors import Anchoring
from pipeline.item.dossier import Dossier
from pipeline.ledger import turns
from pipeline.ledger.transaction import Transaction, Work
from pipeline.meaning import Choice
from pipeline.records.anchoring import index, rematch, thread
from pipeline.records.anchoring.family import Families
from pipeline.records.anchoring.index import ShapeCache
from pipeline.records.anchoring.search import Search, search

_INSERT = insert(classifications)
_STORE = _INSERT.on_conflict_do_update(
    index_elements=["item_id"],
    set_={
        **{name: _INSERT.excluded[name] for name in ("record_id", "anchoring", "choice")},
        "classified_at": func.now(),
    },
)
_TYPE = update(documents).where(documents.c.id == bindparam("document"))


@dataclass(frozen=True)
class Classified:
    dossier: Dossier
    found: Search
    anchoring: Anchoring
    choice: Choice | None
    earlier: Anchoring | None
    families: Families
    #: Whether its likeliest action teaches aliases.
    may_teach: bool

    @property
    def links(self) -> list[str]:
        """The mails of its thread that it looked for in vain."""
        return [key for key in self.found.unmatched if rematch.is_link(key)]

    @property
    def is_news_to_its_thread(self) -> bool:
        return self.anchoring.anchor not in (None, self.earlier and self.earlier.anchor)


def guard(connection: Connection, classified: Sequence[Classified]) -> None:
    lock_shared(connection, Lock.RECORDS)
    lock(connection, Lock.THREAD, [key for each in classified for key in (*thread.keys_of(each.dossier), *each.links)])


def store(
    transaction: Transaction, shapes: ShapeCache, source: SourceSettings, classified: Sequence[Classified]
) -> None:
    connection = transaction.connection
    edition = index.edition(connection)
    for each in classified:
        if each.links or edition != each.found.edition:
            again = search(connection, each.dossier, shapes, edition)
            if (again.anchoring, again.unmatched) != (each.found.anchoring, each.found.unmatched):
                raise Postpone("its records or its thread changed while it was read")
        rematch.remember(connection, each.dossier.id, set(each.found.unmatched), replace=each.earlier is not None)
    typed = [document for each in classified for document in each.dossier.documents if document.typing]
    if typed:
        connection.execute(_TYPE, [{"document": each.id, "typing": codec.dump(each.typing)} for each in typed])
    connection.execute(_STORE, list(map(_row, classified)))
    turns.leave(connection, [each.dossier.id for each in classified])
    turns.join(connection, [row for each in classified for row in _turns(each, source)])
    _tell_threads(transaction, [each.dossier for each in classified if each.is_news_to_its_thread])
    transaction.enqueue(Stage.EXTRACTION, [Work(each.dossier.id) for each in classified])


def _row(each: Classified) -> dict[str, object]:
    return {
        "item_id": each.dossier.id,
        "record_id": each.anchoring.anchor and each.anchoring.anchor.record_id,
        "anchoring": codec.dump(each.anchoring),
        "choice": codec.dump(each.choice),
    }


def _turns(each: Classified, source: SourceSettings) -> list[dict[str, Any]]:
    """A mail that is not read publishes nothing, and needs no turn."""
    dossier, records = each.dossier, each.anchoring.all_record_ids() if each.choice else ()
    dated = dossier.message.sent_at or dossier.received_at
    parties = {one: each.families.parties(one) for one in records}
    rows = [
        turns.on_record(dossier.id, dated, one, own and [*own, *each.families.shared], source)
        for one, own in parties.items()
    ]
    if each.choice and each.anchoring.aliases_seen is not None:
        return [*rows, *turns.behind_teachers(dossier.id, dossier.author, dated, teaches=each.may_teach)]
    return [*rows, turns.as_teacher(dossier.id, dated)] if each.may_teach else rows


def _tell_threads(transaction: Transaction, anchored: Sequence[Dossier]) -> None:
    # A mail with a provider's thread id may itself be waiting for that key, and must not wake itself.
    for dossier in anchored:
        if dossier.thread_id:
            rematch.reopen(transaction, thread.keys_of(dossier), except_item=dossier.id)
    if keys := [key for dossier in anchored if not dossier.thread_id for key in thread.keys_of(dossier)]:
        rematch.reopen(transaction, keys)
