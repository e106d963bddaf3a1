"""Rules that are made from corrections. None is switched on unless it agrees with history."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from pydantic import ValidationError
from sqlalchemy import Connection, Engine, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from handlers import kit
from handlers.kit import Handler
from models.base import AnyRow
from models.decisions import decisions
from models.items import documents, items, messages
from models.review import rules, verdicts
from models.states import DecisionState, Disposition, ItemState
from pipeline.core import audit
from pipeline.core.database import autocommit
from pipeline.core.errors import SetupError
from pipeline.core.settings.understanding import Rule, UnderstandingSettings
from pipeline.item import codec
from pipeline.meaning.rules import Rules
from pipeline.review.deciding.values import plain
from pipeline.review.learning import editions
from pipeline.review.seen import fingerprint
from pipeline.review.states import NOTHING, SETTLED, Refused, VerdictKind

#: How many of the latest mails a rule is tried on.
HISTORY = 5000
_NAMED = 20


@dataclass(frozen=True)
class Trial:
    tried: int
    #: The mails that it fits: those that ended as it says, those that ended otherwise, and those that still wait.
    agreeing: int
    clashing: int
    waiting: int
    clashes: tuple[str, ...] = ()

    @property
    def objection(self) -> str | None:
        if self.clashing:
            fitting = self.agreeing + self.clashing
            return f"It would have been wrong on {self.clashing} of {fitting} settled mails that it fits. Narrow it."
        return None if self.agreeing else "It fits no settled mail, so nothing shows that it is right."


def all_rules(connection: Connection) -> Sequence[AnyRow]:
    return connection.execute(select(rules).order_by(rules.c.created_at)).all()


def draft(
    engine: Engine,
    handlers: Mapping[str, Handler],
    settings: UnderstandingSettings,
    by: str,
    *,
    name: str,
    outcome: str,
    sender: str,
    phrase: str,
    filename: str,
    replacing: str = "",
    even_if_on: bool = False,
) -> Trial:
    """Stores it, switched off, with its trial. It replaces the rule `replacing`, or else an idle one of its name."""
    if not re.fullmatch(r"[\w][\w .-]{0,59}", name := plain(name)):
        raise Refused("A rule's name is up to 60 letters, digits, spaces, points and hyphens.")
    if any(rule.name == name for rule in settings.rules):
        raise Refused(f"postroom.toml has a rule named {name} already.")
    tests = {
        test: plain(typed)[:300] or None
        for test, typed in {"sender": sender, "phrase": phrase, "filename": filename}.items()
    }
    try:
        rule = Rule.model_validate(
            {"name": name, **tests, **({"nothing_follows": True} if outcome == NOTHING else {"action": outcome})}
        )
    except ValidationError as error:
        raise Refused(f"That is no rule: {error.errors()[0]['msg'].removeprefix('Value error, ')}.") from None
    trial = try_out(engine, handlers, rule)
    values = {"definition": rule.model_dump(), "author": by, "trial": codec.dump(trial)}
    with engine.begin() as connection:
        if replacing:
            _make_way(connection, by, replacing, name, even_if_on=even_if_on)
        row = (
            insert(rules)
            .values(name=name, **values)
            .on_conflict_do_update(index_elements=["name"], set_=values, where=~rules.c.enabled)
        )
        if not connection.scalar(row.returning(rules.c.name)):
            raise Refused(f"The rule {name} is on. Switch it off first, or choose another name.")
        audit.record(connection, by, "rule.drafted", rule=name)
    return trial


def _make_way(connection: Connection, by: str, old: str, new: str, *, even_if_on: bool) -> None:
    """Switches off a rule that is being edited, and gives it its new name."""
    is_on = connection.scalar(select(rules.c.enabled).filter_by(name=old).with_for_update())
    if is_on and not even_if_on:
        raise Refused(f"The rule {old} is on, so only an admin can edit it.")
    if new != old and connection.scalar(select(rules.c.name).filter_by(name=new)):
        raise Refused(f"Another rule is named {new}.")
    connection.execute(update(rules).filter_by(name=old).values(name=new, enabled=False))
    if new != old:
        audit.record(connection, by, "rule.renamed", rule=new, before=old)
    if is_on:
        audit.record(connection, by, "rule.switched_off", rule=new)
        editions.advance(connection)


def switch(
    engine: Engine, handlers: Mapping[str, Handler], by: str, name: str, *, on: bool, seen: str | None = None
) -> None:
    """It is tried again first, since history has grown. `seen` is the fingerprint of the definition on the page."""
    with autocommit(engine) as connection:
        definition = connection.scalar(select(rules.c.definition).filter_by(name=name))
        if definition is None:
            raise Refused("There is no such rule.")
        if on and seen not in (None, fingerprint(definition)):
            raise Refused("The rule has been changed since you saw it. Look at it again.")
        if on:
            trial = try_out(engine, handlers, Rule(**definition))
            connection.execute(update(rules).filter_by(name=name).values(trial=codec.dump(trial)))
            if trial.objection:
                raise Refused(trial.objection)
    with engine.begin() as connection:
        connection.execute(update(rules).filter_by(name=name, definition=definition).values(enabled=on))
        audit.record(connection, by, "rule.switched_on" if on else "rule.switched_off", rule=name)
        editions.advance(connection)


def remove(connection: Connection, by: str, name: str) -> None:
    if connection.execute(delete(rules).filter_by(name=name)).rowcount:
        audit.record(connection, by, "rule.removed", rule=name)
        editions.advance(connection)


def try_out(engine: Engine, handlers: Mapping[str, Handler], rule: Rule) -> Trial:
    try:
        matcher = Rules([rule], handlers)
    except SetupError as error:
        raise Refused(str(error)) from None
    tried, agreeing, waiting, clashes = 0, 0, 0, []
    with engine.connect() as connection:
        for row in _history(connection):
            tried += 1
            if not matcher.first(_mail(row)):
                continue
            if row.state != ItemState.DONE:
                waiting += 1
            elif _outcome(row) == (rule.action or NOTHING):
                agreeing += 1
            elif row.kind != VerdictKind.MERGE:
                clashes.append(row.id)
    return Trial(tried, agreeing, len(clashes), waiting, tuple(clashes[:_NAMED]))


def _outcome(row: AnyRow) -> str | None:
    """A copy of an invoice closed, and was an invoice all the same."""
    is_nothing = row.disposition == Disposition.NO_ACTION_NEEDED and row.kind != VerdictKind.HANDLED
    return row.action or (NOTHING if is_nothing else None)


def _history(connection: Connection) -> Iterator[AnyRow]:
    acted = (decisions.c.state == DecisionState.PUBLISHED.value) | decisions.c.earlier_event_id.is_not(None)
    action = select(decisions.c.name).where(decisions.c.item_id == items.c.id, acted).order_by(decisions.c.id.desc())
    kind = select(verdicts.c.kind).where(verdicts.c.item_id == items.c.id, SETTLED).order_by(verdicts.c.id.desc())
    names = select(func.array_agg(documents.c.filename)).where(documents.c.item_id == items.c.id)
    latest = select(
        *items.c["id", "subject", "sender", "state", "disposition"],
        *(messages.c.message[name].label(name) for name in ("text", "forwards", "in_reply_to")),
        action.limit(1).scalar_subquery().label("action"),
        kind.limit(1).scalar_subquery().label("kind"),
        names.scalar_subquery().label("filenames"),
    ).select_from(items.join(messages))
    chosen = latest.where(messages.c.automatic.is_(None)).order_by(items.c.received_at.desc()).limit(HISTORY)
    yield from connection.execute(chosen, execution_options={"yield_per": 200})


def _mail(row: AnyRow) -> kit.Mail:
    forwards = row.forwards or []
    return kit.Mail(
        subject=row.subject or "",
        text="\n\n".join([row.text or "", *(each["text"] for each in forwards)]),
        sent_on=date.min,
        sender=forwards[-1]["sender"] if forwards else row.sender,
        is_reply=bool(row.in_reply_to),
        documents=tuple(
            kit.Document(id="", filename=name, media_type="", state="done") for name in row.filenames or ()
        ),
    )
