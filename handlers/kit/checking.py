"""Holds a handler to the contract: in what it declares, and in what it answers."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import get_args

from handlers.kit.book import Deadline, DeadlineKind, Extent, History, State
from handlers.kit.contract import Action, ActionSpec, Handler, Opens, OwnNumber, Reason, ReasonCause
from handlers.kit.documents import DocumentSpec, fault_in
from handlers.kit.patterns import parse
from handlers.kit.payloads import is_allowed
from handlers.kit.view import Event, Record

#: The models answer with these when no action fits.
NOTHING, UNCLEAR, BULK = "nothing", "unsure", "bulk"
_MOST_REASONS = 50


class BrokenContract(ValueError):
    """The message names only what the handler's code declares, so it may be logged."""


def has_code(handler: Handler) -> bool:
    return type(handler).resolve is not Handler.resolve


def check_handler(handler: Handler) -> None:
    texts = (getattr(handler, name, None) for name in ("category", "description"))
    if not all(isinstance(text, str) and text.strip() for text in texts):
        raise BrokenContract("its category and its description must be text")
    specs = getattr(handler, "actions", None)
    if not (specs and isinstance(specs, tuple | list) and all(isinstance(spec, ActionSpec) for spec in specs)):
        raise BrokenContract("its actions must be a tuple of ActionSpec")
    _check_documents(handler.document_specs)
    lists = [handler.templates, handler.answered_by, handler.document_types]
    lists += [names for one in specs for names in (one.roles, one.fields, one.required, one.outranks, one.documents)]
    lists += [names for spec in specs for names in (spec.key, spec.aliases)]
    lists += [spec.examples for spec in specs]
    if text := next((names for names in lists if isinstance(names, str)), None):
        raise BrokenContract(f"{text!r} must be a tuple: ({text!r},)")
    for spec in specs:
        if spec.name in ("", NOTHING, UNCLEAR, BULK):
            raise BrokenContract(f"an action cannot be named {spec.name!r}")
        if (spec.payable or spec.replaces) and len(spec.key) != 1:
            raise BrokenContract(f"{spec.name} needs a key of one field to be payable or to replace another")
        if spec.opens and not (isinstance(spec.opens, Opens) and spec.opens.kind.strip()):
            raise BrokenContract(f"{spec.name} must say what it opens as Opens(kind)")
        if spec.opens and tuple(spec.key) != (spec.opens.reference,):
            raise BrokenContract(f"{spec.name} opens a record, so its key must be {spec.opens.reference!r} alone")
        if spec.shares and not (spec.key and "reference" in spec.columns.get(spec.shares, ()) and not spec.opens):
            raise BrokenContract(f"{spec.name} has shares, so it needs a key, and their columns need a reference")
        if spec.on_account not in (None, "always", "if_unnamed"):
            raise BrokenContract(f"on_account of {spec.name} must be 'always' or 'if_unnamed'")
        if (own := spec.own_number) and not (isinstance(own, OwnNumber) and isinstance(own.after, str)):
            raise BrokenContract(f"{spec.name} must give its own_number as OwnNumber(phrases, documents)")
        parse(own.after if own else "")
        if missing := set(spec.aliases) - set(spec.fields):
            raise BrokenContract(f"{spec.name} has the alias {min(missing)!r}, which is not among its fields")
        if missing := set(spec.required) - set(spec.fields):
            raise BrokenContract(f"{spec.name} requires {min(missing)!r}, which is not among its fields")
        if not all(isinstance(example, str) and example.strip() for example in spec.examples):
            raise BrokenContract(f"each example of {spec.name} must be a text")
        if not (has_code(handler) or spec.examples or spec.meaning or spec.cues or spec.documents):
            raise BrokenContract(f"it has no resolve, so {spec.name} needs examples, a meaning, cues or documents")
    for source in (handler.topic, *(each for spec in specs for each in (spec.cues, spec.caveats))):
        if not isinstance(source, str):
            raise BrokenContract("its topic, cues and caveats must each be one text, with ; between phrases")
        parse(source)


def has_check(handler: Handler) -> bool:
    return type(handler).check is not Handler.check


def steps_to_scope(handler: Handler, action: Event) -> int | None:
    """How far above the action's record the one is that it is checked against."""
    if (record := handler.scope(action)) is None:
        return None
    if record not in action.record.line:
        raise BrokenContract("its scope is neither the action's record nor one above it")
    return action.record.line.index(record)


def checked_reasons(handler: Handler, action: Event, record: Record, earlier: Sequence[Event]) -> list[str]:
    found = handler.check(action, record, earlier)
    reasons = [found] if isinstance(found, str) else list(islice(() if found is None else found, _MOST_REASONS))
    if not all(isinstance(reason, str) and reason.strip() for reason in reasons):
        raise BrokenContract("check gave a reason that is not a sentence")
    if any(isinstance(reason, Reason) and reason.cause not in get_args(ReasonCause) for reason in reasons):
        raise BrokenContract("check gave a reason whose cause is none of check, order_total and goods")
    return list(dict.fromkeys(reasons))


def checked_deadlines(handler: Handler, history: History) -> list[Deadline]:
    found = list(handler.deadlines(history) or ())
    for each in found:
        if not (isinstance(each, Deadline) and each.kind in get_args(DeadlineKind)):
            raise BrokenContract("deadlines must give a Deadline whose kind is late, due or missing")
        _check_types("a deadline", date, each.date, each.since, each.until)
        _check_types("a deadline", Event, each.event)
        _check_types("a deadline", str, each.summary or 0, each.key)
        _check_types("a deadline", Decimal, *each.lines.values())
    return found


def checked_state(handler: Handler, history: History) -> State | None:
    if (found := handler.state(history)) is None:
        return None
    if not isinstance(found, State):
        raise BrokenContract("state must give a State or None")
    if {found.dispatched, found.received, found.billed} - {None, *get_args(Extent)}:
        raise BrokenContract("what is dispatched, received or billed must be none, part or all")
    _check_types("a state", str, found.stage, found.currency, *(found.lines or ()))
    _check_types("a state", date, found.promised)
    quantities = (each for line in (found.lines or {}).values() for each in line.values())
    _check_types("a state", Decimal, found.ordered, found.billed_amount, *quantities)
    return found


def _check_types(owner: str, kind: type, *values: object) -> None:
    for value in values:
        if value is not None and (type(value) is not kind or (isinstance(value, Decimal) and not value.is_finite())):
            raise BrokenContract(f"{owner} has {type(value).__name__} where {kind.__name__} belongs")


def _check_documents(specs: object) -> None:
    if not (isinstance(specs, tuple | list) and all(isinstance(spec, DocumentSpec) for spec in specs)):
        raise BrokenContract("its document_specs must be a tuple of DocumentSpec")
    for spec in specs:
        if fault := fault_in(spec):
            raise BrokenContract(f"in the type of document {spec.name!r}, {fault}")


def checked_actions(handler: Handler, found: object) -> tuple[Action, ...]:
    actions = [found] if isinstance(found, Action) else found
    if not isinstance(actions, Sequence) or not all(isinstance(action, Action) for action in actions):
        raise BrokenContract(f"resolve returned {type(found).__name__}, not actions, NothingFollows or Unsure")
    specs = {spec.name: spec for spec in handler.actions}
    for action in actions:
        if action.name not in specs:
            raise BrokenContract(f"it returned an action that it does not declare. It declares {', '.join(specs)}")
        if set(action.payload) - set(fields := specs[action.name].fields):
            raise BrokenContract(f"{action.name} has a field that it does not declare. It declares {list(fields)}")
        if not all(map(is_allowed, action.payload.values())):
            kinds = "text, a whole number, a Decimal or a date, nor a list of dicts of those"
            raise BrokenContract(f"a value of {action.name} is not {kinds}")
        if not 0 <= action.confidence <= 1:
            raise BrokenContract(f"the confidence of {action.name} is not between 0 and 1")
    return tuple(actions)
