"""Writes one item's row in the inbox."""

import hashlib
import threading
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, delete, func, select
from sqlalchemy.dialects.postgresql import insert

from models.items import items
from models.review import suggestions, tasks, verdicts
from pipeline.core.database import autocommit
from pipeline.core.errors import SetupError
from pipeline.decisions.policy import Policy
from pipeline.item import codec
from pipeline.review.deciding.publishing import keyed_as_read
from pipeline.review.matter import Matter
from pipeline.review.sorting import copies, noise
from pipeline.review.sorting.gists import Embed, gist_of
from pipeline.review.sorting.precedents import Precedents
from pipeline.review.sorting.referee import Referee
from pipeline.review.sorting.suggesting import Grounds, ease_of, suggestion_for
from pipeline.review.states import Ease, VerdictState, stands
from pipeline.review.triage.noise import NoiseFilter
from pipeline.review.triage.suggestion import TaskSuggestion
from pipeline.review.triage.tasks import Group, Task, group_of

_LESSONS = select(func.count(), func.max(verdicts.c.id)).where(stands(VerdictState.APPLIED))


class Sorter:
    """It keeps what people decided in memory. Threads may share it."""

    def __init__(self, engine: Engine, policy: Policy, home: Path, embed: Embed | None) -> None:
        self._engine, self._policy, self._home, self._embed = engine, policy, home, embed
        self.referee = Referee(engine, policy)
        self._refreshing = threading.Lock()
        self._lessons: object = None
        self._rules = b""
        self._known: tuple[Precedents, NoiseFilter] | None = None
        #: What is wrong with the discard rules, while the standard ones stand in for them.
        self._fault: str | None = None

    def refresh(self) -> bool:
        """Reads people's decisions and the discard rules again if they have changed, and says whether they had."""
        with self._refreshing, autocommit(self._engine) as connection:
            lessons = tuple(connection.execute(_LESSONS).one())
            try:
                written = noise.rules_file(self._home)
                if (lessons, written) == (self._lessons, self._rules) and not self._fault:
                    return False
                rules, self._fault = noise.mail_rules(written), None
            except SetupError as error:
                if (lessons, str(error)) == (self._lessons, self._fault):
                    return False
                written, rules, self._fault = b"", noise.mail_rules(noise.standard_file()), str(error)
            self._known = Precedents(connection), noise.noise_filter(connection, rules)
            self._lessons, self._rules = lessons, written
            return True

    def sort(self, item_id: str, *, embed: bool = True) -> None:
        """Without `embed` it never waits for the encoder, which a first use may have to fetch."""
        if self._known is None:
            self.refresh()
        with autocommit(self._engine) as connection:
            matter = Matter.load(connection, self._policy, item_id)
            suggestion, basis = self._suggest(connection, matter, embed=embed)
        with self._engine.begin() as connection:
            unchanged = select(items.c.id).filter_by(id=item_id, changed_at=matter.item.changed_at)
            if connection.scalar(unchanged.with_for_update(key_share=True)):
                self._store(connection, matter, suggestion, basis)

    def give_up(self, item_id: str) -> None:
        """An item that cannot be sorted is still shown."""
        with self._engine.begin() as connection:
            if changed_at := connection.scalar(select(items.c.changed_at).filter_by(id=item_id)):
                row = {"basis": "", "group": Group.UNCERTAIN.value, "confidence": 0, "suggestion": None}
                _write(connection, item_id, {**row, "ease": Ease.OPEN.value, "changed_at": changed_at})

    def _suggest(self, connection: Connection, matter: Matter, *, embed: bool) -> tuple[TaskSuggestion | None, str]:
        assert self._known
        precedents, noise_filter = self._known
        alike = []
        if matter.dossier and (matter.waits or matter.verdict):
            alike = precedents.of(matter.id, gist_of(connection, matter.dossier, self._embed if embed else None))
        if not matter.waits:
            return None, ""
        original = copies.original_of(connection, self._policy, matter, [each.item_id for each in alike])
        found = suggestion_for(Grounds(matter, self._policy.actions, noise_filter, alike, original, datetime.now(UTC)))
        facts = (
            [(each.name, each.record_id, each.payload, each.confidence, each.holds) for each in matter.leading],
            [(each.id, each.state, each.reason) for each in matter.documents],
            [
                (row.id, row.state)
                for row in matter.verdicts
                if row.state in (VerdictState.APPLIED, VerdictState.RETURNED)
            ],
            (matter.item.state, matter.record_id, original, *matter.conflicts),
        )
        return found, hashlib.sha256(repr(facts).encode()).hexdigest()[:16]

    def _store(self, connection: Connection, matter: Matter, found: TaskSuggestion | None, basis: str) -> None:
        if not matter.waits and not matter.is_flagged:
            connection.execute(delete(tasks).filter_by(item_id=matter.id))
            return
        # A suggestion stands until a surer one comes, or the facts that it rests on change.
        is_current = connection.scalar(select(tasks.c.basis).filter_by(item_id=matter.id)) == basis
        # The discard rules are among those facts.
        if _is_discard(matter.suggestion) and not _is_discard(found):
            is_current = False
        standing = matter.suggestion if is_current else None
        chosen = found if found and found.replaces(standing) else standing
        if found and (chosen is found or _is_unlogged(connection, matter.id, found)):
            connection.execute(
                insert(suggestions), {"item_id": matter.id, "suggestion": codec.dump(found), "adopted": chosen is found}
            )
        ease = ease_of(matter, chosen, self._policy.actions)
        confidence = chosen.confidence if chosen else 0
        group = group_of(chosen.task if chosen else None, confidence, held=ease is not Ease.BULK)
        group = Group.GOODS if matter.waits_for_goods else group
        # What is suspect in itself casts no doubt on other actions.
        keyed = keyed_as_read(matter) if matter.waits and matter.warnings == matter.conflicts else []
        row = {
            "changed_at": matter.item.changed_at,
            "basis": basis,
            "group": (Group.CHECK if group is Group.SUGGESTED and ease is Ease.OPEN else group).value,
            "confidence": confidence,
            "suggestion": codec.dump(chosen),
            "reference": matter.reference(matter.record_id),
            "warnings": _warnings(matter) if matter.waits else [],
            "bills": codec.dump(keyed),
            "ease": ease.value,
        }
        _write(connection, matter.id, row if chosen is standing else {**row, "sorted_at": func.clock_timestamp()})


def _warnings(matter: Matter) -> list[str]:
    details = [hold.detail for hold in matter.warnings]
    if row := matter.returned:
        cause = "" if details else f": {row.remark}"
        details.insert(0, f"The decision of {row.decided_by} came back, and sent nothing{cause}")
    return details


def _is_discard(suggestion: TaskSuggestion | None) -> bool:
    return suggestion is not None and suggestion.task is Task.DISCARD


def _is_unlogged(connection: Connection, item_id: str, found: TaskSuggestion) -> bool:
    logged = (
        codec.load(TaskSuggestion, each)
        for each in connection.scalars(select(suggestions.c.suggestion).filter_by(item_id=item_id))
    )
    return not any(found.agrees_with(each) and found.confidence == each.confidence for each in logged)


def _write(connection: Connection, item_id: str, row: dict[str, Any]) -> None:
    connection.execute(
        insert(tasks).values(item_id=item_id, **row).on_conflict_do_update(index_elements=["item_id"], set_=row)
    )
