"""The hosted models as readers of one item, with what the database knows of them and of its records."""

import re
from typing import Protocol

from sqlalchemy import Engine, select

from handlers.kit.contract import Answer
from models.records import record_keys
from pipeline.core.database import among, autocommit
from pipeline.core.errors import Postpone
from pipeline.core.references import key_of
from pipeline.core.settings.models import CATEGORY
from pipeline.item.anchors import Anchor
from pipeline.item.dossier import Dossier
from pipeline.meaning.hosted import tally
from pipeline.meaning.hosted.standing import Trust
from pipeline.meaning.router import Consulted, ModelRouter
from pipeline.records.anchoring.family import Families

_LONGEST_REFERENCES = 200
_PAUSE_SECONDS = 3


class Panel(Protocol):
    #: The ids of the documents whose content no hosted model may see.
    withheld: frozenset[str]

    def consult(
        self, step: str, *, instructions: str, text: str, schema: type[Answer], avoid: str | None = None
    ) -> Consulted[Answer] | None: ...

    def is_elsewhere(self, reference: str) -> bool:
        """Whether it names a record of ours that is no part of the anchor's matter."""

    def note(self, step: str, model: str, label: str, expected: str | None) -> None:
        """Adds to a model's record: what it said, and what a sure reader said, if one was sure."""

    def trust(self, step: str, model: str) -> Trust:
        """May postpone the job, while a new model's record is being made."""


def panel_for(engine: Engine, router: ModelRouter, dossier: Dossier, anchor: Anchor | None) -> Panel | None:
    """None if no hosted model may read this mail."""
    # An attached mail's words are part of the text.
    router = router.about(document for document in dossier.documents if document.forward)
    return _StoredPanel(engine, router, dossier, anchor) if router.is_hosted(CATEGORY) else None


class _StoredPanel:
    def __init__(self, engine: Engine, router: ModelRouter, dossier: Dossier, anchor: Anchor | None) -> None:
        self._engine, self._router, self._anchor = engine, router, anchor
        self.withheld = frozenset(one.id for one in dossier.documents if not router.about([one]).is_hosted(CATEGORY))

    def consult(
        self, step: str, *, instructions: str, text: str, schema: type[Answer], avoid: str | None = None
    ) -> Consulted[Answer] | None:
        return self._router.consult(step, instructions=instructions, text=text, schema=schema, avoid=avoid)

    def is_elsewhere(self, reference: str) -> bool:
        # A model may give the reference with its label, or several at once.
        words = re.split(r"[\s,;:&+()]+|(?<=\w{4})/(?=\w{2})", reference[:_LONGEST_REFERENCES])
        keys = {key_of("".join(words[at:end])) for at in range(len(words)) for end in range(at + 1, len(words) + 1)}
        keys = (keys | {key_of(word) for word in reference[:_LONGEST_REFERENCES].split()}) - {""}
        if not (keys and self._anchor):
            return False
        ours = self._anchor.record_id
        with autocommit(self._engine) as connection:
            rows = connection.execute(select(record_keys).where(among(record_keys.c.key, keys))).all()
            if all(row.record_id == ours for row in rows):
                return False
            families = Families.load(connection, [ours, *(row.record_id for row in rows)])
        # An alias may be on several records.
        at_home = {row.key for row in rows if not families.are_rivals(ours, row.record_id)}
        return any(row.key not in at_home for row in rows)

    def note(self, step: str, model: str, label: str, expected: str | None) -> None:
        with autocommit(self._engine) as connection:
            tally.note(connection, self._router.item_id, step, model, label, expected)

    def trust(self, step: str, model: str) -> Trust:
        with autocommit(self._engine) as connection:
            found = tally.standing(connection, step, model)
            if step == CATEGORY and tally.will_soon_know_more(connection, self._router.item_id, model, found):
                raise Postpone(f"waits for {model} to be tried on more mail", seconds=_PAUSE_SECONDS)
        return found.trust
