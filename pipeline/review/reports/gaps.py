"""Mail that no handler covers, grouped by likeness. The largest group is the next handler to write."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection, select

from models.base import AnyRow
from models.items import DATED, items
from models.review import gists, verdicts
from models.states import Disposition
from pipeline.review.sorting.gists import Gist
from pipeline.review.sorting.likeness import GistIndex
from pipeline.review.states import SETTLED, WAITS, VerdictKind

MOST_MAILS = 1000
_ALIKE = 0.35


@dataclass(frozen=True)
class Gap:
    #: What its mails share, and others lack.
    words: Sequence[str]
    mails: Sequence[AnyRow]


def gaps(connection: Connection) -> list[Gap]:
    """Those that people have since dealt with by hand count too, or a tidy inbox would hide the gap."""
    by_hand = select(verdicts.c.item_id).where(
        SETTLED,
        verdicts.c.kind.in_([VerdictKind.APPROVE, VerdictKind.HANDLED]),
        verdicts.c.original["item"]["disposition"].astext == Disposition.NO_RULE.value,
    )
    waiting = select(items.c.id).where(WAITS, items.c.disposition == Disposition.NO_RULE.value)
    columns = items.c["id", "subject", "filename", "sender", "state", "disposition", "reason"]
    chosen = (
        select(*columns, DATED, gists.c.words, gists.c.vector)
        .select_from(items.join(gists))
        .where(items.c.id.in_(waiting.union(by_hand)))
    )
    rows = connection.execute(chosen.order_by(DATED.desc()).limit(MOST_MAILS)).all()
    if not rows:
        return []
    indexed = [Gist.of(row.words, row.vector) for row in rows]
    index = GistIndex(indexed)
    near = np.array([index.likeness(gist) >= _ALIKE for gist in indexed]) | np.eye(len(rows), dtype=bool)
    neighbours, free, found = near.sum(axis=1), np.ones(len(rows), dtype=bool), []
    while free.any():
        members = np.flatnonzero(near[np.argmax(neighbours * free)] & free).tolist()
        free[members] = False
        neighbours -= near[:, members].sum(axis=1)
        shared = Counter(word for place in members for word in rows[place].words)
        telling = sorted(shared, key=lambda word: -(shared[word] ** 2) * index.rarity(word))
        found.append(Gap([word for word in telling if shared[word] > 1][:5], [rows[place] for place in members]))
    return found
