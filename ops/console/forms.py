"""An item's form: what it starts from, and what a person sent back in it."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from ops.console.line_forms import lines_in
from ops.console.visit import Visit
from pipeline.item.decision import Decision
from pipeline.review.deciding.acts import replaced_event
from pipeline.review.deciding.prefilling import entries_of, entry_of
from pipeline.review.deciding.verdict import Amendment, Entry, Submission
from pipeline.review.matter import Matter
from pipeline.review.seen import Seen
from pipeline.review.states import Refused, VerdictKind

_INPUT = re.compile(r"(action|document)\.([0-9a-f]{1,64})\.(.+)")


@dataclass(frozen=True)
class Card:
    """One action on the form."""

    entry: Entry
    offer: Decision | None = None
    #: The published action that approving it would correct.
    corrects: Decision | None = None
    #: Its offer is too weak to suggest or was withdrawn, so the card stays empty unless a person takes it up.
    is_guess: bool = False


def cards_of(matter: Matter, typed: Submission | None) -> list[Card]:
    """After a refusal they hold what was typed. The last is blank, for one more action."""
    offers = {offer.id: offer for offer in matter.offers}
    published = {offer.event_id: offer for offer in matter.published}
    suggested = entries_of(matter)
    guesses = [offer for offer in matter.leading if all(entry.offer_id != offer.id for entry in suggested)]
    guesses += matter.withdrawn
    corrects = {
        offer.id: published[event_id]
        for offer in matter.leading
        if offer not in guesses
        if (event_id := replaced_event(matter, offer, offer.topic, offer.name))
    }
    # A new reading and the action that it corrects are one card, or approving would enter the action twice.
    uncontested = [entry_of(matter, offer) for offer in matter.published if offer not in corrects.values()]
    empty = [replace(entry_of(matter, offer), name="", payload={}) for offer in guesses]
    entries = [*suggested, *uncontested, *empty]
    if typed:
        sent = {entry.offer_id: entry for entry in typed.entries}
        offered = [sent.get(entry.offer_id, replace(entry, name="")) for entry in entries if entry.offer_id]
        entries = [*offered, *(entry for entry in typed.entries if entry not in offered)]
    paired = ((entry, offers.get(entry.offer_id or 0)) for entry in entries)
    cards = [Card(entry, offer, corrects.get(entry.offer_id or 0), offer in guesses) for entry, offer in paired]
    return [*cards, Card(Entry("", "" if matter.has_parts else matter.reference(matter.record_id) or ""))]


def seen_in(visit: Visit) -> Seen:
    return Seen(visit.text("seen"), visit.text("suggested"))


def submission_of(visit: Visit) -> Submission:
    kind = visit.choice("kind", VerdictKind)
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
    lines = lines_in(visit)
    amendments = (
        Amendment(key, inputs.get("type") or None, _fields(inputs), lines.get(key))
        for key, inputs in groups["document"].items()
    )
    return Submission(
        kind, tuple(entries), tuple(amendments), visit.text("reason"), tuple(visit.given.getlist("accepted"))
    )


def _fields(inputs: dict[str, str]) -> dict[str, str]:
    return {name.removeprefix("field."): text for name, text in inputs.items() if name.startswith("field.")}
