"""Tests a handler with no fleet, no database and no network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from pydantic import BaseModel

from handlers.kit.checking import check_handler, checked_actions, checked_reasons, steps_to_scope
from handlers.kit.contract import Action, Answer, Handler, NothingFollows, Unsure
from handlers.kit.payloads import as_published
from handlers.kit.unread import with_unread_doubted
from handlers.kit.view import Document, Event, Mail, Record

#: The day on which a test's mail was sent, unless it says otherwise. It is a Wednesday.
TODAY = date(2026, 3, 4)


@dataclass(frozen=True)
class Question:
    step: str
    instructions: str
    text: str


@dataclass
class CannedRouter:
    """Gives each step its canned answer, or raises it if it is an exception. Any other step gets "unknown"."""

    answers: Mapping[str, BaseModel | Mapping[str, Any] | Exception] = field(default_factory=dict)
    local: bool = False
    asked: list[Question] = field(default_factory=list)

    def ask(self, step: str, *, instructions: str, text: str, schema: type[Answer]) -> Answer | None:
        self.asked.append(Question(step, instructions, text))
        answer = self.answers.get(step)
        if isinstance(answer, Exception):
            raise answer
        if answer is None:
            return None
        return schema.model_validate(answer.model_dump() if isinstance(answer, BaseModel) else answer)

    def uses_local(self, step: str) -> bool:
        return self.local


def mail(text: str = "", *documents: Document, subject: str = "", sent_on: date = TODAY, **more: Any) -> Mail:
    """A mail. `more` sets any other field of `Mail`; with a `template`, it is a direct reply to that."""
    if more.get("template"):
        more = {"is_reply": True, "answers_template": True, **more}
    return Mail(subject=subject, text=text, sent_on=sent_on, documents=documents, **more)


def document(
    type: str | None,
    text: str = "",
    *,
    filename: str | None = None,
    lines: Sequence[Mapping[str, str]] = (),
    **fields: str,
) -> Document:
    """A PDF that has been typed and read."""
    filename = filename or f"{fields.get('number') or type or 'scan'}.pdf"
    return Document(
        id=filename,
        filename=filename,
        media_type="application/pdf",
        type=type,
        text=text,
        fields=fields,
        lines=tuple(lines),
    )


def record(reference: str = "A-1", kind: str = "order", parent: Record | None = None, **attributes: str) -> Record:
    return Record(kind, reference, parent, attributes)


def event(name: str, on: Record, payload: Mapping[str, Any] | None = None, **more: Any) -> Event:
    """An action on a record, from a party to it and to all above it. `more` sets any other field of `Event`."""
    return Event(name, payload or {}, on, **{"sent_on": TODAY, "party_to": on.line, **more})


def check(handler: Handler, action: Event, *earlier: Event) -> list[str]:
    """The reasons for which the handler holds an action. Of `earlier`, it is shown those within its scope."""
    check_handler(handler)
    if (steps := steps_to_scope(handler, action)) is None:
        return []
    scope = action.record.line[steps]
    return checked_reasons(handler, action, scope, tuple(each for each in earlier if scope in each.record.line))


def resolve(
    handler: Handler, mail: Mail, router: CannedRouter | None = None
) -> tuple[Action, ...] | NothingFollows | Unsure:
    """What the handler makes of a mail, checked as the fleet checks it. Payload values are text, as in an event."""
    check_handler(handler)
    found = handler.resolve(mail, router or CannedRouter())
    if isinstance(found, NothingFollows | Unsure):
        return found
    specs = {spec.name: spec for spec in handler.actions}
    actions = (with_unread_doubted(one, specs[one.name], mail) for one in checked_actions(handler, found))
    return tuple(replace(one, payload=as_published(one.payload)) for one in actions)


def action_of(handler: Handler, mail: Mail, router: CannedRouter | None = None) -> Action:
    """The one action that the handler finds. Anything else fails the test, and says what was found."""
    found = resolve(handler, mail, router)
    if not isinstance(found, tuple) or len(found) != 1:
        raise AssertionError(f"expected one action, but {handler.category} answered {found!r}")
    return found[0]
