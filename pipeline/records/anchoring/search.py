"""One search for an item's anchors: the thread, then the text, then the documents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from sqlalchemy import Connection

from pipeline.item.anchors import Anchoring
from pipeline.item.dossier import Dossier
from pipeline.records import standing
from pipeline.records.anchoring import index, parts, party_numbers, rematch, thread
from pipeline.records.anchoring.choosing import Clues, choose
from pipeline.records.anchoring.family import Families
from pipeline.records.anchoring.joint import with_joint_bills
from pipeline.records.anchoring.labels import OWN_SORTS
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
    accounts = standing.of_sender(connection, dossier.author, dossier.binding.admits)
    numbers = party_numbers.look_up(connection, texts | names, accounts, names, dossier.binding.admits)
    mentioned = [one.record_id for each in (*lookup.named.values(), *numbers.named.values()) for one in each.mentions]
    linked = [link.anchor.record_id if link.anchor else None, link.template_record_id]
    families = Families.load(connection, [*mentioned, *filter(None, linked), *accounts])
    named = {name: numbers.ahead_of(name, ours, families, dossier.author) for name, ours in lookup.named.items()}
    clues = Clues(
        sender=dossier.author,
        thread=link.anchor,
        subject=named["subject"],
        body=named["body"],
        documents={document.id: named[document.id] + named[f"{document.id} name"] for document in readable},
        bills=bills,
        standing=accounts,
        elsewhere=_elsewhere(dossier, lookup) if accounts else None,
    )
    anchoring = with_joint_bills(choose(clues, families), clues, families)
    if (
        anchoring.anchor
        and link.template_record_id
        and families.in_line(anchoring.anchor.record_id, link.template_record_id)
    ):
        anchoring = anchoring.model_copy(update={"template": link.template, "answers_template": link.answers_template})

    def name(pieces: Mapping[str, str]) -> Mapping[str, Named]:
        found = index.look_up(connection, pieces, shapes.at(connection, edition), admits=dossier.binding.admits).named
        families.include(connection, *(one.record_id for each in found.values() for one in each.mentions))
        return found

    anchoring = parts.with_parts(anchoring, dossier, clues, link, name, families)
    unmatched = list(link.unmatched)
    if not anchoring.is_settled():
        unmatched += [rematch.ANY_NEW_SHAPE, *map(rematch.reference_key, lookup.keys[:KEYS_KEPT])]
    if anchoring.standing:
        # Other mail may yet open a record: under a number that this one names, or earlier in its thread.
        unmatched += [rematch.number_key(anchoring.standing.record_id, key) for key in numbers.unopened]
        unmatched += filter(None, [link.link])
    is_stranger = not all(families.standing(each, dossier.author).is_party for each in anchoring.record_ids())
    if is_stranger or not anchoring.is_settled():
        unmatched += map(rematch.party_key, standing.names_of(dossier.author))
    names_references = any(each.mentions or each.unknown for each in named.values())
    anchoring = anchoring.model_copy(update={"names_references": names_references, "thread_record_id": linked[0]})
    return Search(anchoring, families, unmatched, link.waiting, edition)


def _elsewhere(dossier: Dossier, lookup: index.Lookup) -> str | None:
    if dossier.message.bulk and not dossier.attachments:
        return "it is bulk mail, and names no known record"
    stray = lookup.stray()
    return stray and f"no single record has the reference {stray}"
