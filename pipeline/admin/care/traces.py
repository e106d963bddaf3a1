"""What erasure does in the tables that belong to no item."""

import re
from collections.abc import Sequence

from sqlalchemy import Connection, Text, cast, delete, exists, func, select, update

from models.bills import bank_accounts, bills
from models.decisions import decisions
from models.records import records, sent_mails
from models.review import rules
from models.sources import waiting_sent_mails
from models.telling import notices, reminders
from pipeline.admin.care.senders import Correspondent
from pipeline.core.database import among
from pipeline.decisions.accepted_accounts import UNKNOWN_ACCOUNT
from pipeline.review.learning import editions


def forget_accounts(connection: Connection, item_ids: Sequence[str]) -> None:
    """The bills' keys and totals stay, since they are what stops a second payment."""
    theirs = bills.c.event_id.in_(select(decisions.c.event_id).where(among(decisions.c.item_id, item_ids)))
    accounts = connection.scalars(select(bills.c.account).where(theirs, bills.c.account.is_not(None))).all()
    connection.execute(update(bills).where(theirs).values(account=None))
    still_given = exists().where(bills.c.account == bank_accounts.c.account)
    forgotten = update(bank_accounts).where(among(bank_accounts.c.account, accounts), ~still_given)
    connection.execute(forgotten.values(account=UNKNOWN_ACCOUNT))


def forget_address(connection: Connection, sender: Correspondent) -> None:
    addressed = select(*sent_mails.c["message_id", "recipients"]).where(sender.is_named_in(sent_mails.c.recipients))
    for message_id, recipients in connection.execute(addressed).all():
        # An import keeps the cell as it was typed, so whatever is no address may be their name.
        others = [each for each in re.findall(r"[^\s<>,;\"]+@[^\s<>,;\"]+", recipients) if not sender.covers(each)]
        rest = ";".join(others) or None
        connection.execute(update(sent_mails).filter_by(message_id=message_id).values(recipients=rest, subject=None))
    written = func.concat_ws(" ", func.array_to_string(reminders.c.recipients, " "), *reminders.c["subject", "body"])
    connection.execute(delete(reminders).where(sender.is_named_in(written)))
    # A point's notice stays, so that it is not given again.
    named = select(notices.c.id, notices.c.payload["party"].astext).where(notices.c.point_id.is_not(None))
    likely = named.where(notices.c.payload["party"].astext.contains(sender.party.domain, autoescape=True))
    told = [notice_id for notice_id, party in connection.execute(likely) if sender.covers(party)]
    blank = notices.c.payload.concat({"party": ""})
    connection.execute(update(notices).where(among(notices.c.id, told)).values(payload=blank))
    connection.execute(delete(waiting_sent_mails).where(sender.is_named_in(cast(waiting_sent_mails.c.mail, Text))))
    made = connection.execute(select(rules.c.name, rules.c.definition["sender"].astext)).all()
    if theirs := [name for name, whose in made if sender.covers(whose)]:
        connection.execute(delete(rules).where(among(rules.c.name, theirs)))
        editions.advance(connection)


def records_naming(connection: Connection, sender: Correspondent) -> list[str]:
    likely = cast(records.c.parties, Text).contains(sender.party.domain, autoescape=True)
    rows = connection.execute(select(*records.c["reference", "parties"]).where(likely).order_by(records.c.id))
    return [row.reference for row in rows if any(sender.covers(each.rpartition(":")[2]) for each in row.parties)]
