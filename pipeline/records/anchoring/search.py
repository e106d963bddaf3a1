"""One search for an item's anchors: the thread, then the text, then the documents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from sqlalchemy import Connection

from pipeline.item.anchors import Anchoring
from pipeline.item.dossier import Dossier
from pipeline.item.parties import PLATFORM, roles_of
from pipeline.records import standing
from pipeline.records.anchoring import index, informal, learnt, parts, party_numbers, rematch, thread
from pipeline.records.anchoring.choosing import Clues, choose
from pipeline.records.anchoring.family import Families
from pipeline.records.anchoring.joint import with_joint_bills
from pipeline.records.anchoring.labels import OWN_SORTS
from pipeline.records.anchoring.loose_numbers import Texts
from pipeline.records.anchoring.mentions import Named
from pipeline.records.anchoring.own_numbers import own_numbers
from pipeline.records.anchoring.vocabulary import Sort

#: The most unmatched references that are kept for one item, the text's before the documents'.
KEYS_KEPT = 2000


@dataclass(frozen=True)
class Search:
    anchoring: Anchoring
    families: Families
    #: The keys whose arrival should bring another search.
    unmatched: Sequence[str]
    #: A stored ancestor has yet to be anchored.
    waiting: bool
    edition: int


def search(connection: Connection, dossier: Dossier, shapes: index.ShapeCache, edition: int) -> Search:
    """`edition` is that of the records, read before this search."""
    link = thread.follow(connection, dossier)
    subjects = [dossier.message.subject, *(forward.subject for forward in dossier.forwards)]
    texts = {"subject": "\n\n".join(subjects), "body": f"{dossier.new_text}\n\n{dossier.message.signature}"}
    readable = [document for document in dossier.attachments if document.content]
    texts |= {document.id: document.text for document in readable}
    names = {f"{document.id} name": document.filename or "" for document in readable}
    bills = frozenset(document.id for document in readable if OWN_SORTS.get(document.type or "") is Sort.BILL)
    lookup = index.look_up(
        connection,
        texts | names,
        shapes.at(connection, edition),
        bills=bills,
        file_names=names,
        own_numbers=partial(own_numbers, readable),
        admits=dossier.binding.admits,
    )
    is_relayed = bool(bills and PLATFORM in roles_of(dossier.author, shapes.shared) and dossier.reply_address)
    writer = dossier.reply_address if is_relayed else dossier.author
    accounts = standing.of_sender(connection, writer, dossier.binding.admits)
    numbers = party_numbers.look_up(connection, texts | names, accounts, names, dossier.binding.admits)
    mentioned = [one.record_id for each in (*lookup.named.values(), *numbers.named.values()) for one in each.mentions]
    linked = [link.anchor.record_id if link.anchor else None, link.template_record_id]
    families = Families.load(connection, [*mentioned, *filter(None, linked), *accounts], shapes.shared)
    named = {name: numbers.ahead_of(name, ours, families, dossier.author) for name, ours in lookup.named.items()}
    loose = informal.look_up(
        connection, dossier, Texts(texts, bills, readable), shapes, families, formal=named, thread=link.anchor
    )
    named, aliases = {name: ours + loose.named.get(name, Named()) for name, ours in named.items()}, loose.aliases
    clues = Clues(
        sender=dossier.author,
        thread=link.anchor,
        subject=named["subject"],
        body=named["body"],
        documents={document.id: named[document.id] + named[f"{document.id} name"] for document in readable},
        bills=bills,
        standing=accounts,
        elsewhere=_elsewhere(dossier, lookup, aliases) if accounts or aliases.shared else None,
    )
    anchoring = with_joint_bills(choose(clues, families), clues, families)
    if is_relayed and anchoring.anchor and anchoring.is_on_standing:
        doubted = anchoring.anchor.doubted("a billing platform sends it, and anyone can give a reply address")
        anchoring = anchoring.model_copy(update={"anchor": doubted})
    if (
        anchoring.anchor
        and link.template_record_id
        and families.in_line(anchoring.anchor.record_id, link.template_record_id)
    ):
        anchoring = anchoring.model_copy(update={"template": link.template, "answers_template": link.answers_template})

    def name(pieces: Mapping[str, str]) -> Mapping[str, Named]:
        found = index.look_up(connection, pieces, shapes.at(connection, edition), admits=dossier.binding.admits).named
        families.include(connection, *(one.record_id for each in found.values() for one in each.mentions))
        return {place: ours + loose.within(pieces[place]) for place, ours in found.items()}

    anchoring = parts.with_parts(anchoring, dossier, clues, link, name, families)
    if aliases.unconfirmed:
        doubt = f"{aliases.unconfirmed} is known only from a mail that waits for a person"
        anchoring = anchoring.doubting_all_but(Anchoring(standing=anchoring.standing), doubt)
    unmatched = list(link.unmatched)
    if not anchoring.is_settled():
        unmatched += [rematch.ANY_NEW_SHAPE, *map(rematch.reference_key, lookup.keys[:KEYS_KEPT])]
        unmatched += map(rematch.reference_key, loose.keys)
    if aliases.keys:
        unmatched += map(rematch.alias_key, aliases.keys)
        anchoring = anchoring.model_copy(update={"aliases_seen": aliases.seen})
    if anchoring.standing:
        # Other mail may yet open a record: under a number that this one names, or earlier in its thread.
        unmatched += [rematch.number_key(anchoring.standing.record_id, key) for key in numbers.unopened]
        unmatched += filter(None, [link.link])
    is_stranger = not all(families.standing(each, dossier.author).is_party for each in anchoring.record_ids())
    if is_stranger or not anchoring.is_settled():
        unmatched += map(rematch.party_key, standing.names_of(dossier.author))
    names_references = aliases.is_tracking or any(each.mentions or each.unknown for each in named.values())
    anchoring = anchoring.model_copy(update={"names_references": names_references, "thread_record_id": linked[0]})
    return Search(anchoring, families, unmatched, link.waiting, edition)


def _elsewhere(dossier: Dossier, lookup: index.Lookup, aliases: learnt.Learnt) -> str | None:
    if aliases.shared:
        return f"{aliases.shared} is on several records"
    if dossier.message.bulk and not dossier.attachments:
        return "it is bulk mail, and names no known record"
    stray = lookup.stray()
    return stray and f"no single record has the reference {stray}"
