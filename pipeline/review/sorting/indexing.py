"""Makes items searchable, and notes what their copies would share."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ARRAY, Connection, Text, bindparam, func, select, update
from sqlalchemy.dialects.postgresql import insert

from models.base import AnyRow
from models.decisions import classifications
from models.items import DATED, documents, items, messages, receipts
from models.records import record_keys, records
from models.review import search_entries
from models.states import DocumentState
from pipeline.core.database import among
from pipeline.item import codec
from pipeline.meaning.local.gist import gist
from pipeline.review.lexemes import EDITION, Words
from pipeline.review.masking import SENSITIVE_FIELDS, Known
from pipeline.review.triage.words import words_of
from pipeline.review.unmasking import known_on

_LONGEST_TEXT = 2_000_000
_WORDS = func.array_to_tsvector(bindparam("lexemes", type_=ARRAY(Text)))
_INSERT = insert(search_entries).values(words=_WORDS, edition=EDITION)
_STORE = _INSERT.on_conflict_do_update(
    index_elements=["item_id"],
    set_={name: _INSERT.excluded[name] for name in ("changed_at", "dated", "edition", "words", "marks")},
)
# It leaves `changed_at`, by which the clerk knows what it has yet to sort.
_RENEW = (
    update(search_entries)
    .where(search_entries.c.item_id == bindparam("item"), search_entries.c.edition < EDITION)
    .values(words=_WORDS, edition=EDITION, dated=bindparam("date"))
)
_ENVELOPES = select(func.jsonb_agg(receipts.c.envelope_to)).where(receipts.c.item_id == items.c.id)
_ITEMS = select(
    *items.c["id", "changed_at", "subject", "sender", "filename"],
    DATED,
    *(messages.c.message[name].label(name) for name in ("text", "signature", "sender_name", "recipients", "forwards")),
    _ENVELOPES.scalar_subquery().label("envelopes"),
    records.c.reference,
).select_from(items.outerjoin(messages).outerjoin(classifications).outerjoin(records))
_DOCUMENTS = select(*documents.c["item_id", "filename", "sha256", "content", "reading", "forward"]).where(
    documents.c.state != DocumentState.IGNORED.value
)


@dataclass
class _Files:
    #: What they say, and what else they may be found by.
    texts: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    #: The fields that a viewer is never shown.
    secrets: list[str] = field(default_factory=list)
    hashes: list[str] = field(default_factory=list)


def figures_mark(subject: str, words: Sequence[str]) -> str:
    """Two notices from one template differ in their figures alone, so a copy must have the same figures."""
    figures = sorted({word for word in words if not word.isalpha()}) or words_of(gist(subject, "")[0])
    return hashlib.sha256(" ".join(figures).encode()).hexdigest()[:16]


def index(connection: Connection, item_ids: Sequence[str], *, bare: bool = False) -> None:
    """`bare` leaves out the documents, for an item of which one cannot be read back."""
    if entries := _entries(connection, item_ids, bare=bare):
        connection.execute(_STORE, entries)


def renew(connection: Connection, item_ids: Sequence[str], *, bare: bool = False) -> None:
    """Gives entries of an earlier edition the words of this one."""
    entries = _entries(connection, item_ids, bare=bare)
    if rows := [{"item": each["item_id"], "date": each["dated"], "lexemes": each["lexemes"]} for each in entries]:
        connection.execute(_RENEW, rows)


def _entries(connection: Connection, item_ids: Sequence[str], *, bare: bool) -> list[dict[str, Any]]:
    found = connection.execute(_ITEMS.where(among(items.c.id, item_ids)).order_by(items.c.id)).all()
    files: dict[str, _Files] = defaultdict(_Files)
    for row in connection.execute(_DOCUMENTS.where(among(documents.c.item_id, () if bare else item_ids))):
        own = files[row.item_id]
        own.texts += [codec.unpack(row.content).text[:_LONGEST_TEXT]] if row.content else []
        own.texts += [row.forward["text"]] if row.forward else []
        own.labels.append(row.filename or "")
        for name, value in (row.reading or {}).get("fields", {}).items():
            (own.secrets if name in SENSITIVE_FIELDS else own.labels).append(value["text"])
        own.hashes.append(row.sha256[:32])
    said = {item.id: _said(item, files[item.id]) for item in found}
    texts = {item.id: _words(item, files[item.id], said[item.id]) for item in found}
    known = Known() if bare else known_on(connection, " ; ".join(item_ids))
    written = {word.upper() for text in texts.values() for word in text.whole if not word.isalpha()}
    references = connection.scalars(select(record_keys.c.key).where(among(record_keys.c.key, written)))
    harmless = {*map(str.lower, [*known.keys, *references]), *known.amounts}
    return [
        {
            "item_id": item.id,
            "changed_at": item.changed_at,
            "dated": item.dated,
            "lexemes": [item.id, *texts[item.id].lexemes(harmless)],
            "marks": [figures_mark(item.subject or "", words_of(said[item.id])), *files[item.id].hashes],
        }
        for item in found
    ]


def _said(item: AnyRow, own: _Files) -> str:
    return "\n".join([item.text or "", *(each["text"] for each in item.forwards or ()), *own.texts])[:_LONGEST_TEXT]


def _words(item: AnyRow, own: _Files, said: str) -> Words:
    envelopes = [address for each in item.envelopes or () for address in each]
    labels = [item.subject, item.sender, item.sender_name, *(item.recipients or ()), *envelopes, item.filename]
    return Words(filter(None, [*labels, item.reference, *own.labels, said, item.signature]), own.secrets)
