"""What people decided about items like this one."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from models.review import gists, verdicts
from pipeline.review.sorting.gists import Gist
from pipeline.review.sorting.likeness import GistIndex
from pipeline.review.states import SETTLED, VerdictKind

MOST_KEPT = 3000
SHOWN = 5
#: The likeness from which an item is worth showing, and from which it is grounds for a suggestion.
RELATED, ALIKE = 0.3, 0.6


@dataclass(frozen=True)
class Precedent:
    item_id: str
    kind: VerdictKind
    #: An action's name, or "nothing". None if the verdict said nothing of the mail's meaning.
    label: str | None
    likeness: float


class Precedents:
    def __init__(self, connection: Connection) -> None:
        latest = (
            select(
                verdicts.c.item_id,
                verdicts.c.kind,
                verdicts.c.example["label"].astext.label("label"),
                gists.c.words,
                gists.c.vector,
            )
            .join(gists, gists.c.item_id == verdicts.c.item_id)
            .where(SETTLED)
            .order_by(verdicts.c.id.desc())
            .limit(MOST_KEPT)
        )
        # An item that was corrected later counts as it was last decided.
        self._rows = list({row.item_id: row for row in reversed(connection.execute(latest).all())}.values())
        self._index = GistIndex([Gist.of(row.words, row.vector) for row in self._rows])

    def of(self, item_id: str, gist: Gist) -> list[Precedent]:
        near = ((self._rows[place], likeness) for place, likeness in self._index.nearest(gist) if likeness >= RELATED)
        return [
            Precedent(row.item_id, VerdictKind(row.kind), row.label, round(likeness, 3))
            for row, likeness in near
            if row.item_id != item_id
        ][:SHOWN]
