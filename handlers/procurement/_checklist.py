"""The documents that a shipment must have once it has left."""

import re
from collections.abc import Iterator
from datetime import date
from heapq import merge

from handlers.kit import Deadline, Event, History
from handlers.procurement._ceiling import INVOICE, is_for_goods

COLUMN = "checklist"
USUAL = ("bill_of_lading", "packing_list", "invoice")
_SET = "shipment.documents_received"
_GONE = ("shipment.departed", "shipment.arrived", "shipment.delivered")
_SPELLINGS = {
    "bill_of_lading": "bl b_l bol hbl mbl awb waybill air_waybill sea_waybill airway_bill cmr",
    "packing_list": "pl p_l",
    "invoice": "commercial_invoice ci",
    "certificate_of_origin": "coo co c_o origin_certificate",
}
_TYPES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split()}


def missing(history: History) -> Iterator[Deadline]:
    """The record's own checklist holds for good. The usual one lapses once the goods are delivered."""
    # Goods that have a checklist of their own may go by a carrier who never writes.
    is_sent_whole = history.record.attribute(COLUMN) and not history.parts
    left = next(iter(history.own(*_GONE, *(["goods.dispatched"] if is_sent_whole else []))), None)
    if left is None:
        return
    typed = next(filter(None, (each.attribute(COLUMN) for each in history.record.line)), "")
    # A parcel on its way from a supplier has no such papers.
    is_freight = "shipment" in history.record.kind or bool(history.own("shipment.booked", _SET))
    lacking = _types_in(typed) if typed else list(USUAL) if is_freight else []
    since = left.sent_on
    for event in merge(history.around, history.events, key=lambda each: each.sent_on):
        is_over = not typed and event.name == "shipment.delivered" and event.record == history.record
        # Retention may have removed the documents of a set that came.
        is_over |= event.name == _SET and not event.documents
        still = [] if is_over else [name for name in lacking if name not in _types_on(event)]
        if still != lacking:
            yield _point(left, lacking, since, event.sent_on)
            lacking, since = still, max(since, event.sent_on)
    if lacking:
        yield _point(left, lacking, since, None)


def _point(left: Event, lacking: list[str], since: date, until: date | None) -> Deadline:
    summary = "It has left without: " + ", ".join(name.replace("_", " ") for name in lacking)
    return Deadline("missing", left.sent_on, summary, left, since=since, until=until, key=COLUMN)


def _types_in(typed: str) -> list[str]:
    names = (re.sub(r"[\W_]+", "_", each).strip("_") for each in re.split(r"[;,|\n]", typed.lower()))
    return list(dict.fromkeys(_TYPES.get(name, name) for name in names if name not in ("", "none", "no")))


def _types_on(event: Event) -> set[str | None]:
    """A forwarder's bill for the freight is not the commercial invoice, which its order's supplier presents."""
    is_a_strangers = event.record.parent is not None and not event.party_to[1:]
    is_freight_bill = event.name == INVOICE and (is_a_strangers or not is_for_goods(event))
    return set() if is_freight_bill else {each.type for each in event.documents}
