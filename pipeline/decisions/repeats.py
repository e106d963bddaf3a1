"""Holds an item's decisions against what it published before. No database is involved."""

from collections.abc import Sequence
from dataclasses import replace

from models.base import AnyRow
from pipeline.item.decision import Cause, Decision, Hold


def new_or_changed(found: Sequence[Decision], published: Sequence[AnyRow]) -> list[Decision]:
    """An item that is decided again never acts twice, and a changed decision goes to a person.

    `published` are the item's own stored decisions that gave an event, oldest first.
    """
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
