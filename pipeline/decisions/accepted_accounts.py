"""The bank accounts that have been accepted for each supplier. Any other one goes to a person."""

from collections.abc import Iterable, Iterator, Mapping

from sqlalchemy import Connection, exists, func, select, update
from sqlalchemy.dialects.postgresql import insert

from models.base import AnyRow
from models.bills import bank_accounts, bills
from pipeline.core.database import among, any_of
from pipeline.decisions.keyed import KeyedAction
from pipeline.decisions.payees import accounts_of, is_mistyped, not_among
from pipeline.documents.purposes import Purpose, purpose_of
from pipeline.item.decision import Cause, Hold
from pipeline.item.dossier import Dossier
from pipeline.item.parties import party_named_by
from pipeline.records.anchoring.family import Families

#: Stands for an account that is no longer believed. No account equals it, so the next one goes to a person.
UNKNOWN_ACCOUNT = "????"
MISTYPED = "fails its check"

_ACCOUNTS = select(*bank_accounts.c["issuer", "account"]).where(any_of(bank_accounts.c.issuer))
_INSERT = insert(bank_accounts)
_ACCEPT = _INSERT.on_conflict_do_update(
    index_elements=["issuer"], set_={"account": _INSERT.excluded.account, "accepted_at": func.now()}
)


def accepted_for(connection: Connection, issuers: Iterable[str]) -> dict[str, str]:
    names = list(set(issuers))
    return {row.issuer: row.account for row in connection.execute(_ACCOUNTS, {"ids": names})} if names else {}


def accept(connection: Connection, keyed: KeyedAction) -> str | None:
    """Returns what the bill's event says of its account.

    A bill that shows only some of the accepted accounts, or a shorter form of one, leaves them as they are.
    """
    if not keyed.account:
        return None
    known = accepted_for(connection, [*keyed.issuer_names, *keyed.possible_issuers])
    if names := [name for name in keyed.issuer_names if new_accounts(keyed.account, known.get(name))]:
        connection.execute(_ACCEPT, [{"issuer": name, "account": keyed.account} for name in names])
    if not new_accounts(keyed.account, keyed.recorded):
        return "on_record"
    return "first_seen" if new_accounts(keyed.account, ",".join(known.values())) else "seen_before"


def take_back(connection: Connection, withdrawn: AnyRow) -> None:
    """A withdrawn bill may have been a forgery, so an account that only it gave is no longer accepted."""
    names = [withdrawn.issuer, f"@{withdrawn.tax_id or ''}"]
    given_by_another = exists().where(bills.c.account == withdrawn.account)
    theirs = update(bank_accounts).filter_by(account=withdrawn.account).where(among(bank_accounts.c.issuer, names))
    before = select(bills.c.account).filter_by(issuer=withdrawn.issuer).where(bills.c.account.is_not(None))
    last = before.order_by(bills.c.claimed_at.desc()).limit(1).scalar_subquery()
    connection.execute(theirs.where(~given_by_another).values(account=func.coalesce(last, UNKNOWN_ACCOUNT)))


def holds_of_action(connection: Connection, keyed: KeyedAction) -> Iterator[Hold]:
    if not keyed.account:
        return
    known = accepted_for(connection, [*keyed.issuer_names, *keyed.possible_issuers])
    lists = [known[name] for name in keyed.issuer_names if name in known]
    # A bare file may be from any party of its record, so it must match one of them.
    lists += filter(None, [",".join(known[name] for name in keyed.possible_issuers if name in known)])
    # The record's account may be its supplier's and the bill a carrier's, whose own a person has accepted.
    if (
        keyed.recorded
        and (keyed.is_recorded_payee or not lists)
        and (new := new_accounts(keyed.account, keyed.recorded))
    ):
        yield _changed(new, keyed.recorded, f"the one that {keyed.recorded_on} gives")
        return
    if keyed.is_relayed and not (lists or keyed.recorded):
        yield Hold(Cause.BANK_DETAILS, "A billing platform sends it, with an account that is seen for the first time")
    for accepted in lists:
        if new := new_accounts(keyed.account, accepted):
            yield _changed(new, accepted)
            return
    if mistyped := sorted(filter(is_mistyped, new_accounts(keyed.account, ",".join(lists)))):
        yield Hold(Cause.BANK_DETAILS, f"The IBAN that ends in {mistyped[0][-4:]} {MISTYPED}")


def writer_of(dossier: Dossier, families: Families) -> str:
    """The name under which its author's account would be known."""
    parties = [party for node in families for party in node.parties]
    return party_named_by(dossier.author, parties) if dossier.author else ""


def holds_of_mail(dossier: Dossier, families: Families, known: Mapping[str, str]) -> Iterator[Hold]:
    """For a mail with no bill in it. An invoice that it carries is someone else's, as among shipping documents."""
    if accepted := known.get(writer_of(dossier, families)):
        own = [document for document in dossier.attachments if purpose_of(document.type) is Purpose.ADVANCE]
        if new := new_accounts(",".join(accounts_of(own, dossier)), accepted):
            yield _changed(new, accepted)


def new_accounts(given: str | None, accepted: str | None) -> set[str]:
    return not_among((given or "").split(","), (accepted or "").split(","))


def _changed(new: set[str], accepted: str, which: str = "the supplier's last accepted one") -> Hold:
    endings = " or ".join(account[-4:] for account in accepted.split(","))
    detail = f"Its bank account ends in {min(new)[-4:]}, and {which} in {endings}"
    return Hold(Cause.BANK_DETAILS, f"{detail}. Confirm it by telephone")
