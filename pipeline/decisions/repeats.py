"""Holds an item's decisions against what it published before, and against each other. No database is involved."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from models.base import AnyRow
from pipeline.decisions.bill import Bill, bill_of, differences
from pipeline.decisions.ruling import Case
from pipeline.item.decision import Cause, Decision, Hold


class Drafted(NamedTuple):
    decision: Decision
    #: None unless it has a business key.
    bill: Bill | None


def draft(case: Case, found: Sequence[Decision], published: Sequence[AnyRow]) -> list[Drafted]:
    """`published` are the item's own stored decisions that gave an event, oldest first."""
    fresh = _new_or_changed(found, published)
    drafts = [Drafted(each, bill_of(each, case.specs[each.name], case.dossier, case.families)) for each in fresh]
    bills = [each.bill for each in drafts if each.bill]
    return [_with_other_versions(each, bills) for each in drafts]


def _new_or_changed(found: Sequence[Decision], published: Sequence[AnyRow]) -> list[Decision]:
    """An item that is decided again never acts twice, and a changed decision goes to a person."""
    latest = {(row.topic, row.name): row for row in published}
    successors = _successors(found, published)
    fresh = []
    for decision in found:
        same = latest.get((decision.topic, decision.name))
        record_id = decision.anchor and decision.anchor.record_id
        if same and (same.payload, same.record_id) == (decision.payload, record_id):
            continue
        if old := same or successors.get((decision.topic, decision.name)):
            changed = Hold(Cause.CORRECTION, f"This mail published {old.name} before, and now reads differently")
            revision = same.revision + 1 if same else 1
            decision = replace(decision, revision=revision, earlier_event_id=old.event_id).held(changed)
        elif vanished(found, published):
            decision = decision.held(Hold(Cause.CORRECTION, "This mail published other actions before"))
        fresh.append(decision)
    return fresh


def vanished(found: Sequence[Decision], published: Sequence[AnyRow]) -> list[AnyRow]:
    """What the item published and no longer gives, with nothing in its place."""
    replaced = {row.event_id for row in _successors(found, published).values()}
    return [row for row in _gone(found, published) if row.event_id not in replaced]


def _gone(found: Sequence[Decision], published: Sequence[AnyRow]) -> list[AnyRow]:
    latest = {(row.topic, row.name): row for row in published}
    return [row for key, row in latest.items() if key not in {(each.topic, each.name) for each in found}]


def _successors(found: Sequence[Decision], published: Sequence[AnyRow]) -> dict[tuple[str, str], AnyRow]:
    """The event that each new action stands in for: the one of its own document, or else the only one there was."""
    gone, known = _gone(found, published), {(row.topic, row.name) for row in published}
    new = [each for each in found if (each.topic, each.name) not in known]
    pairs = {(each.topic, each.name): row for each in new for row in gone if row.topic == each.topic}
    rest = [each for each in new if (each.topic, each.name) not in pairs]
    left = [row for row in gone if row not in pairs.values()]
    # Several with one topic are readings of one thing, of which a person picks one.
    if len(known) == len(left) == len({each.topic for each in rest}) == 1:
        pairs |= {(each.topic, each.name): left[0] for each in rest}
    return pairs


def _with_other_versions(drafted: Drafted, bills: Sequence[Bill]) -> Drafted:
    """One mail may hold a bill twice, as PDF and XML. They must agree, and what either says of accounts counts."""
    decision, bill = drafted
    if bill is None:
        return drafted
    versions = [each for each in bills if (each.action, each.number) == (bill.action, bill.number)]
    if unlike := [label for each in versions for label in differences(each, bill)]:
        decision = decision.held(Hold(Cause.DOCUMENT, f"The mail holds {bill.written} twice, with another {unlike[0]}"))
    accounts = {account for each in versions if each.account for account in each.account.split(",")}
    return Drafted(decision, replace(bill, account=",".join(sorted(accounts)) or None))
