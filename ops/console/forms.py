"""An item's form: what it starts from, and what a person sent back in it."""

import re
from collections import defaultdict
from dataclasses import dataclass

from ops.console.visit import Visit
from pipeline.review.deciding.checking import entries_of, entry_of
from pipeline.review.deciding.verdict import Amendment, Entry, Wish
from pipeline.review.matter import Matter, Offer
from pipeline.review.states import Kind, Refused

_INPUT = re.compile(r"(action|document)\.([0-9a-f]{1,64})\.(.+)")


@dataclass(frozen=True)
class Card:
    """One action on the form."""

    entry: Entry
    offer: Offer | None = None


def cards_of(matter: Matter, typed: Wish | None) -> list[Card]:
    """After a refusal they hold what was typed. The last is blank, for one more action."""
    entries = [*entries_of(matter), *(entry_of(matter, offer) for offer in matter.published)]
    if typed and typed.entries:
        entries = list(typed.entries)
    offers = {offer.id: offer for offer in matter.offers}
    cards = [Card(entry, offers.get(entry.offer_id or 0)) for entry in entries]
    return [*cards, Card(Entry("", matter.reference(matter.record_id) or ""))]


def wish_of(visit: Visit) -> Wish:
    kind = visit.choice("kind", Kind)
    if kind is None:
        raise Refused("Say what is to be done with it.")
    groups: dict[str, dict[str, dict[str, str]]] = {"action": defaultdict(dict), "document": defaultdict(dict)}
    for name in visit.given:
        if named := _INPUT.fullmatch(name):
            groups[named[1]][named[2]][named[3]] = visit.text(name)
    entries = (
        Entry(
            name=inputs["name"],
            reference=inputs.get("reference", ""),
            payload=_fields(inputs),
            offer_id=int(inputs["offer"]) if re.fullmatch("[0-9]{1,18}", inputs.get("offer", "")) else None,
            document_id=inputs.get("document") or None,
            separate="separate" in inputs,
        )
        for inputs in groups["action"].values()
        if inputs.get("name")
    )
    amendments = (
        Amendment(key, inputs.get("type") or None, _fields(inputs)) for key, inputs in groups["document"].items()
    )
    return Wish(kind, tuple(entries), tuple(amendments), visit.text("reason"), tuple(visit.given.getlist("accepted")))


def _fields(inputs: dict[str, str]) -> dict[str, str]:
    return {name.removeprefix("field."): text for name, text in inputs.items() if name.startswith("field.")}
