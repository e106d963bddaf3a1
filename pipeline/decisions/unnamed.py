"""Holds an action that fell to a standing record, though it may be about a record that the mail failed to name."""

from collections.abc import Iterator

from sqlalchemy import Connection

from handlers.kit import ActionSpec
from models.states import AnchorMethod, DecisionState
from pipeline.item.decision import Cause, Decision, Hold
from pipeline.item.dossier import Dossier
from pipeline.item.parties import standing_of
from pipeline.records import open_records, standing
from pipeline.records.anchoring.family import Families
from pipeline.records.senders import is_public


def holds(
    connection: Connection, spec: ActionSpec, decision: Decision, dossier: Dossier, families: Families
) -> Iterator[Hold]:
    """On the account, a bill for goods would escape the checks against its order."""
    anchor = decision.anchor
    if anchor is None or anchor.method is AnchorMethod.PERSON or decision.state is DecisionState.CLOSED:
        return
    if spec.opens or spec.on_account or not families.is_standing(anchor.record_id):
        return
    account = families[anchor.record_id]
    names = [*standing.names_of(dossier.author), *(party.name for party in account.parties)]
    # A party to every record has news of any of them, but bills for itself.
    of_any = not spec.payable and bool(families.shared) and standing_of(dossier.author, families.shared).is_party
    rows = open_records.of_parties(connection, None if of_any else names, dossier.binding.admits, imported=True)
    if spec.payable and not rows and dossier.author:
        # An order may list only the sales desk of the firm whose account this is.
        firms = (party.domain for party in account.parties if party.covers(dossier.author) and not is_public(party))
        rows = [
            row for firm in set(firms) for row in open_records.of_colleagues(connection, firm, dossier.binding.admits)
        ]
    if rows:
        example = open_records.likeliest(rows, dossier.all_text)[0].reference
        yield Hold(Cause.ANCHOR, f"It may be about one of its sender's open records, such as {example}")
