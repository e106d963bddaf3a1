"""What an item is about, as telling words and as a vector, for comparing it with others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, literal, select
from sqlalchemy.dialects.postgresql import insert

from models.items import items
from models.review import gists
from pipeline.item.dossier import Dossier
from pipeline.meaning.local.gist import gist
from pipeline.review.triage.words import vocabulary, words_of

#: A vector for each text, or None if the encoder is off or cannot be had.
Embed = Callable[[Sequence[str]], NDArray[np.float32] | None]

_STOP_WORDS = frozenset(vocabulary("stop_words.txt").split())
_MOST_WORDS = 80


@dataclass(frozen=True, eq=False)
class Gist:
    words: frozenset[str]
    vector: NDArray[np.float32] | None = None

    @classmethod
    def of(cls, words: list[str], vector: bytes | None) -> "Gist":
        return cls(frozenset(words), np.frombuffer(vector, np.float16).astype(np.float32) if vector else None)


def gist_of(connection: Connection, dossier: Dossier, embed: Embed | None) -> Gist:
    """It is stored, and gains its vector when the encoder can be had."""
    subject, text = gist(
        dossier.message.subject, dossier.new_text or next((each.text for each in dossier.attachments), "")
    )
    telling = (word for word in words_of(f"{subject}\n{text}") if word.isalpha() and word not in _STOP_WORDS)
    words = list(dict.fromkeys(word for word in telling if len(word) > 2 or not word.isascii()))[:_MOST_WORDS]
    vector = connection.scalar(select(gists.c.vector).filter_by(item_id=dossier.id, words=words))
    if vector is None:
        made = embed([f"{subject}\n{text}"]) if embed and words else None
        vector = None if made is None else made[0].astype(np.float16).tobytes()
        values = {"words": words, "vector": vector}
        # Taken from the item's row, so that nothing is kept of an item that was purged meanwhile.
        kept = select(items.c.id, *(literal(value, gists.c[name].type) for name, value in values.items()))
        kept = kept.where(items.c.id == dossier.id, items.c.purged_at.is_(None))
        connection.execute(
            insert(gists)
            .from_select(["item_id", *values], kept.with_for_update(read=True, key_share=True))
            .on_conflict_do_update(index_elements=["item_id"], set_=values)
        )
    return Gist.of(words, vector)
