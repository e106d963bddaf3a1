"""Ties an action to each of the records among which its document is shared. No database is involved."""

from collections.abc import Sequence
from dataclasses import replace

from handlers.kit import Action, ActionSpec
from handlers.kit.payloads import as_published
from pipeline.item.anchors import Anchor, Anchoring
from pipeline.item.decision import Cause, Decision, Hold
from pipeline.records.anchoring.family import Families


def anchors_of(action: Action, spec: ActionSpec, anchoring: Anchoring) -> Sequence[Anchor]:
    """Empty unless it gives shares, and its document names several records. The first is the event's anchor."""
    is_shared = spec.shares and as_published(action.payload).get(spec.shares)
    return anchoring.joint.get(action.document.id, ()) if is_shared and action.document else ()


def shared(decision: Decision, spec: ActionSpec, anchors: Sequence[Anchor], families: Families) -> Decision:
    """A handler's word alone ties it to no record."""
    if not (rows := decision.payload.get(spec.shares)):
        return decision
    decision = replace(decision, shared_with=tuple(anchor.record_id for anchor in anchors[1:]))
    named = sorted(families[anchor.record_id].reference for anchor in anchors)
    if isinstance(rows, str) or sorted(row.get("reference", "") for row in rows) != named:
        return decision.held(Hold(Cause.ANCHOR, f"Its {spec.shares} are not the records that its document names"))
    doubts = (anchor.doubt for anchor in anchors[1:] if anchor.doubt)
    return decision.held(*(Hold(Cause.ANCHOR, f"Its record is in doubt: {doubt}") for doubt in dict.fromkeys(doubts)))
