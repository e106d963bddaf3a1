"""Makes items searchable, and notes what their copies would share."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import ARRAY, Connection, Text, bindparam, func, select
from sqlalchemy.dialects.postgresql import insert

from models.decisions import classifications
from models.items import DATED, documents, items, messages
from models.records import records
from models.review import search_entries
from models.states import DocumentState
from pipeline import codec
from pipeline.database import among
from pipeline.review.search import lexemes
from pipeline.triage.words import words_of
from pipeline.understanding.local.gist import gist

_LONGEST_TEXT = 2_000_000
_INSERT = insert(search_entries).values(words=func.array_to_tsvector(bindparam("lexemes", type_=ARRAY(Text))))
_STORE = _INSERT.on_conflict_do_update(
    index_elements=["item_id"],
    set_={name: _INSERT.excluded[name] for name in ("changed_at", "dated", "words", "marks")},
)
_ITEMS = select(
    *items.c["id", "changed_at", "subject", "sender", "filename"],
    DATED,
    *(messages.c.message[name].label(name) for name in ("text", "signature", "sender_name", "forwards")),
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
    hashes: list[str] = field(default_factory=list)


def figures_mark(subject: str, words: Sequence[str]) -> str:
    """Two notices from one template differ in their figures alone, so a copy must have the same figures."""
    figures = sorted({word for word in words if not word.isalpha()}) or words_of(gist(subject, "")[0])
    return hashlib.sha256(" ".join(figures).encode()).hexdigest()[:16]


def index(connection: Connection, item_ids: Sequence[str], *, bare: bool = False) -> None:
    """`bare` leaves out the documents, for an item of which one cannot be read back."""
    found = connection.execute(_ITEMS.where(among(items.c.id, item_ids)).order_by(items.c.id)).all()
    files: dict[str, _Files] = defaultdict(_Files)
    for row in connection.execute(_DOCUMENTS.where(among(documents.c.item_id, () if bare else item_ids))):
        own = files[row.item_id]
        own.texts += [codec.unpack(row.content).text[:_LONGEST_TEXT]] if row.content else []
        own.texts += [row.forward["text"]] if row.forward else []
        own.labels += [row.filename or "", *(value["text"] for value in (row.reading or {}).get("fields", {}).values())]
        own.hashes.append(row.sha256[:32])
    entries = []
    for item in found:
        own = files[item.id]
        said = "\n".join([item.text or "", *(each["text"] for each in item.forwards or ()), *own.texts])[:_LONGEST_TEXT]
        labels = [item.id, item.subject, item.sender, item.sender_name, item.filename, item.reference, *own.labels]
        entries.append(
            {
                "item_id": item.id,
                "changed_at": item.changed_at,
                "dated": item.dated,
                "lexemes": lexemes("\n".join(filter(None, [*labels, said, item.signature]))),
                "marks": [figures_mark(item.subject or "", words_of(said)), *own.hashes],
            }
        )
    if entries:
        connection.execute(_STORE, entries)
