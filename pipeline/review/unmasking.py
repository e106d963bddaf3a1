"""Looks up which of the numbers on a page are known to be no account, and so may be shown to a viewer."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal

from sqlalchemy import Connection, select

from handlers.kit.payloads import cells_of
from models.bills import bills
from models.decisions import decisions
from models.items import documents
from models.records import record_keys, reference_shapes
from models.review import verdicts
from pipeline.core.database import among
from pipeline.core.references import key_of, shape_of
from pipeline.review.deciding.values import kind_of
from pipeline.review.masking import LONG, Known, digits_of, keys_in

_ITEM_ID = re.compile(r"\b[0-9a-f]{24}\b")
_OWN_NUMBERS = (
    "number",
    "invoice_number",
    "replaces",
    "order_reference",
    "booking_number",
    "report_number",
    "tracking_number",
    "container_number",
)
_ACCOUNTS = ("iban", "other_ibans", "account", "other_accounts")


def known_on(connection: Connection, page: str) -> Known:
    """`page` is all of its text, unmasked, with the id of each item that it shows."""
    written = list(keys_in(page))
    keys = set(connection.scalars(select(record_keys.c.key).where(among(record_keys.c.key, written))))
    keys |= set(connection.scalars(select(bills.c.number).where(among(bills.c.number, written))))
    # A reference that is not on record yet is still ours if it starts with our letters.
    shapes = set(connection.scalars(select(reference_shapes.c.shape).filter_by(alias=False)))
    keys |= {key for key in written if key[0].isalpha() and shape_of(key) in shapes}
    read = [pair for values in _read_from(connection, list({*_ITEM_ID.findall(page)})) for pair in cells_of(values)]
    keys |= {key_of(text) for name, text in read if name in _OWN_NUMBERS}
    amounts = {digits for name, text in read if kind_of(name) == "amount" for digits in _spellings(text)}
    # A reader may have taken the account, or a part of it, for the document's number.
    accounts = " ".join(key_of(text) for name, text in read if name in _ACCOUNTS)
    return Known(*(frozenset(each for each in found if each not in accounts) for found in (keys, amounts)))


def _read_from(connection: Connection, item_ids: list[str]) -> Iterator[Mapping[str, str]]:
    yield from connection.scalars(select(decisions.c.payload).where(among(decisions.c.item_id, item_ids)))
    for fields in connection.scalars(select(documents.c.reading["fields"]).where(among(documents.c.item_id, item_ids))):
        yield {name: value["text"] for name, value in (fields or {}).items()}
    decided = select(verdicts.c.original, verdicts.c.final).where(among(verdicts.c.item_id, item_ids))
    for original, final in connection.execute(decided):
        yield from (each["payload"] for each in (*original["offers"], *final["acts"]))


def _spellings(amount: str) -> set[str]:
    """Its digits as it was read, with its cents, and without them if it has none."""
    if not re.fullmatch(r"-?\d{1,15}(\.\d+)?", amount):
        return set()
    value = Decimal(amount)
    return {
        digits for each in (amount, f"{value:.2f}", f"{value.normalize():f}") if len(digits := digits_of(each)) >= LONG
    }
