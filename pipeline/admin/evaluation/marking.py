"""Holds one mail's result against its label."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from handlers.kit.payloads import Payload, in_words
from pipeline.admin.evaluation.labels import DueAction, DueDocument, Expectation, Label
from pipeline.admin.evaluation.marks import Mark, MarkedMail, Measure
from pipeline.admin.evaluation.values import agree, folded
from pipeline.core.references import key_of
from pipeline.documents.purposes import Purpose, purpose_of

Json = Mapping[str, Any]
#: By action, the fields without which it must not be published.
Required = Mapping[str, Sequence[str]]


def mark_mail(label: Label, result: Json, required: Required) -> MarkedMail:
    expect = label.expect
    marks = [*_actions(expect, result, required), *_handling(expect, result)]
    unclaimed = list(result["documents"])
    for due in expect.documents:
        marks += _document(due, unclaimed)
    return MarkedMail(file=label.file, tags=label.tags, expected=wanted(expect), got=_outcome(result), marks=marks)


def wanted(expect: Expectation) -> str:
    return "; ".join(_told(due.name, " or ".join(due.anchors), due.payload) for due in expect.due) or expect.disposition


def _actions(expect: Expectation, result: Json, required: Required) -> Iterator[Mark]:
    """Each labelled action is met once at most, so one that is published twice is wrong the second time."""
    unmet, spare = list(expect.due), list(expect.also_ok)
    for action in result["actions"]:
        due, fault = _judge(action, unmet, spare, expect)
        absent = [field for field in (due.payload if due else ()) if field not in action["payload"]]
        if lacking := [field for field in absent if field in required.get(action["name"], ())]:
            due, fault = None, f"it has no {lacking[0]}"
        yield _decision(Measure.WRONG_ACTIONS, action, fault)
        if due:
            unmet.remove(due)
            yield Mark(figure=Measure.AUTOMATED, action=due.name)
            yield Mark(figure=Measure.AUTOMATED_OR_PROPOSED, action=due.name)
            for field in due.payload:
                yield _mark(Measure.PAYLOAD_FIELDS, field not in absent, f"it has no {field}", due.name)
    yield from (_mark(Measure.AUTOMATED, False, "it was not published", due.name) for due in unmet)
    # The proposals after these are runners-up. A mail that is labelled for a person has no right proposal.
    for action in result["proposed"][: 0 if expect.disposition == "review" else max(len(unmet), 1)]:
        due, fault = _judge(action, unmet, spare, expect)
        yield _decision(Measure.PROPOSALS_RIGHT, action, fault)
        if due:
            unmet.remove(due)
            yield Mark(figure=Measure.AUTOMATED_OR_PROPOSED, action=due.name)
    yield from (_mark(Measure.AUTOMATED_OR_PROPOSED, False, "it was not proposed first", due.name) for due in unmet)


def _judge(
    action: Json, unmet: Sequence[DueAction], spare: list[str], expect: Expectation
) -> tuple[DueAction | None, str | None]:
    """The labelled action that it meets, or else what is wrong with it. Neither, for one that is merely allowed."""
    objections = [(due, _objection(action, due)) for due in unmet if due.name == action["name"]]
    if met := [due for due, objection in objections if not objection]:
        return max(met, key=lambda due: len(due.payload)), None
    if objections:
        return None, objections[0][1]
    if action["name"] in spare and _is_among(action, _anchors(expect)):
        spare.remove(action["name"])
        return None, None
    return None, "it is one too many" if any(due.name == action["name"] for due in expect.due) else "it is not due"


def _objection(action: Json, due: DueAction) -> str | None:
    if not _is_among(action, due.anchors):
        return f"it is on {_reference(action)}, not {' or '.join(due.anchors)}"
    for field, value in action["payload"].items():
        if field in due.payload and not agree(field, value, due.payload[field]):
            return f"its {field} is {in_words(value)}, not {in_words(due.payload[field])}"
    return None


def _handling(expect: Expectation, result: Json) -> Iterator[Mark]:
    anchors, closed = _anchors(expect), result["disposition"] == "no_action_needed"
    # An item has no anchor of its own where its decisions' anchors differ.
    holders = [result] if result["anchor"] else [*result["actions"], *result["proposed"]]
    strays = [_reference(each) for each in holders if each["anchor"] and not _is_among(each, anchors)]
    if strays:
        yield Mark(figure=Measure.WRONG_ANCHORS, fault=f"it is not about {strays[0]}")
    if expect.disposition == "no_action_needed":
        yield _mark(Measure.NOISE_CLOSED, closed, "it was not closed")
    else:
        if anchors:
            found = not strays and any(each["anchor"] for each in holders)
            yield _mark(Measure.ANCHORED, found, f"it is about {' or '.join(anchors)}")
        if closed:
            yield Mark(figure=Measure.WRONG_CLOSURES, fault="it was closed, though it needs something")
    if result["state"] == "pending":
        yield Mark(figure=Measure.WRONG_UNSETTLED, fault="it is still pending")
    elif not (closed or result["actions"] or result["state"] == "review"):
        yield Mark(figure=Measure.WRONG_ROUTING, fault=f"it is {result['state']}, with no action and no reviewer")


def _document(due: DueDocument, unclaimed: list[Json]) -> Iterator[Mark]:
    """Labels that share a file name go to the documents of that name in turn, as for a scan that holds several."""
    found: Json = next((each for each in unclaimed if folded(each["filename"] or "") == folded(due.filename)), {})
    if found:
        unclaimed.remove(found)
    accepted = found.get("state") == "done"
    yield _mark(Measure.DOCUMENT_ACCEPTED, accepted, f"{due.filename} is {found.get('state', 'missing')}")
    readings: list[tuple[Measure, str, object, str | list[dict[str, str]]]] = []
    if due.type:
        readings.append((Measure.DOCUMENT_TYPES, "type", found.get("type"), due.type))
    readings += [
        (Measure.DOCUMENT_FIELDS, name, found.get("fields", {}).get(name), due.fields[name]) for name in due.fields
    ]
    for figure, name, read, labelled in readings:
        # A credit note may print its amounts with either sign.
        sign = "-" if purpose_of(due.type) is Purpose.CREDIT else ""
        if isinstance(labelled, list):
            right = agree(name, read, labelled)
        else:
            right = read is not None and agree(name, str(read).removeprefix(sign), labelled.removeprefix(sign))
        fault = f"the {name} of {due.filename} is {read or 'missing'}, not {labelled}"
        yield _mark(figure, right, fault)
        if accepted and not right and read is not None and (name, read) != ("type", "other"):
            yield Mark(figure=Measure.WRONG_ACCEPTED_VALUES, fault=fault)


def _mark(figure: Measure, right: bool, fault: str, action: str | None = None) -> Mark:
    return Mark(figure=figure, fault=None if right else fault, action=action)


def _decision(figure: Measure, action: Json, fault: str | None) -> Mark:
    name = action["name"]
    return Mark(figure=figure, fault=fault and f"{name}: {fault}", action=name, confidence=action["confidence"])


def _anchors(expect: Expectation) -> list[str]:
    return list(dict.fromkeys([*expect.anchors, *(anchor for due in expect.due for anchor in due.anchors)]))


def _reference(holder: Json) -> str:
    return holder["anchor"]["reference"] if holder["anchor"] else "no record"


def _is_among(holder: Json, references: Sequence[str]) -> bool:
    return bool(holder["anchor"]) and key_of(_reference(holder)) in map(key_of, references)


def _outcome(result: Json) -> str:
    told = [_told(each["name"], _reference(each), each["payload"]) for each in result["actions"]]
    told += ["proposed " + _told(each["name"], _reference(each), each["payload"]) for each in result["proposed"][:1]]
    return "; ".join(told) or result["disposition"] or str(result["state"])


def _told(name: str, reference: str, payload: Payload) -> str:
    values = ", ".join(f"{field} {in_words(value)}" for field, value in sorted(payload.items()))
    return f"{name} on {reference}" + (f" ({values})" if values else "")
