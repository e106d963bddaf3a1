"""Turns a decision into its row, and back."""

from typing import Any

from models.base import AnyRow
from models.states import AnchorMethod, DecisionState
from pipeline.core.text import storable
from pipeline.decisions.delivery import outbox
from pipeline.item import codec
from pipeline.item.decision import Decision
from pipeline.item.dossier import Dossier

_AS_THEY_ARE = (
    *("topic", "name", "revision", "record_id", "confidence", "is_runner_up", "version"),
    *("event_id", "earlier_event_id", "decided_by"),
)


def columns_of(decision: Decision) -> dict[str, Any]:
    """Those that do not come from its mail."""
    return {
        **{name: getattr(decision, name) for name in _AS_THEY_ARE},
        "state": decision.state.value,
        "payload": dict(decision.payload),
        "anchor_method": decision.anchor and decision.anchor.method.value,
        "documents": list(decision.documents),
        "shared_with": list(decision.shared_with) or None,
        "band": decision.band.value,
        "evidence": storable(decision.evidence),
        "holds": codec.dump(decision.holds),
    }


def row_of(decision: Decision, dossier: Dossier) -> dict[str, Any]:
    is_published = decision.state is DecisionState.PUBLISHED
    return {
        **columns_of(decision),
        "item_id": dossier.id,
        "event_id": outbox.event_id(dossier.key, decision) if is_published else None,
        "written_at": dossier.written_at,
        "author": dossier.author,
    }


def decision_of(row: AnyRow) -> Decision:
    anchor = {"record_id": row.record_id, "method": row.anchor_method or AnchorMethod.PERSON, "evidence": ""}
    columns = {**row._asdict(), "shared_with": row.shared_with or ()}
    return codec.load(Decision, {**columns, "anchor": anchor if row.record_id else None})
