"""Standing records: accounts that take their parties' mail when it names no other record."""

from collections.abc import Callable, Mapping
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from models.records import records, standing_parties
from pipeline.core.database import among, any_of
from pipeline.item.parties import Party, ascii_domain

COLUMN = "standing"
_YES = "yes y true t 1 1.0 x ✓ ✔ ja j oui si sí sì sim tak evet wahr waar vrai vero verdadero 是 はい"
_MOST_LABELS = 8
_OF_PARTIES = select(standing_parties, records.c.kind).join(records).where(any_of(standing_parties.c.party, "names"))


def is_column(title: str) -> bool:
    return title.casefold().strip(" ?:*") == COLUMN


def is_standing(attributes: Mapping[str, str]) -> bool:
    return any(is_column(title) and value.casefold().strip(" .") in _YES.split() for title, value in attributes.items())


def names_of(address: str | None) -> list[str]:
    """The parties that would cover an address, closest first."""
    user, _, domain = (address or "").rpartition("@")
    if not user or len(address or "") > 320:
        return []
    labels = ascii_domain(domain).split(".")
    endings = [".".join(labels[start:]) for start in range(len(labels) - 1)]
    return [f"{user}@{'.'.join(labels)}", *endings[-_MOST_LABELS:]]


def of_sender(connection: Connection, address: str | None, admits: Callable[[str], bool] = lambda _: True) -> list[int]:
    """The standing records that name the sender most closely."""
    names = names_of(address)
    rows = [row for row in connection.execute(_OF_PARTIES, {"names": names}) if admits(row.kind)] if names else []
    closest = min((row.party for row in rows), key=names.index, default=None)
    return sorted(row.record_id for row in rows if row.party == closest)


def index(connection: Connection, changed: Mapping[int, Mapping[str, Any]]) -> set[str]:
    """Rewrites the parties of these records. Returns those whose standing records may have changed."""
    old = delete(standing_parties).where(among(standing_parties.c.record_id, changed))
    dropped = connection.scalars(old.returning(standing_parties.c.party)).all()
    pairs = {
        (Party.parse(party).name, record_id)
        for record_id, values in changed.items()
        if is_standing(values["attributes"])
        for party in values["parties"]
    }
    if pairs:
        connection.execute(insert(standing_parties), [{"party": name, "record_id": owner} for name, owner in pairs])
    return {*dropped, *(name for name, _ in pairs)}
