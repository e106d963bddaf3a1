"""Chooses the anchors from what the thread, the text and the documents name. No database is involved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from models.states import AnchorMethod
from pipeline.item.anchors import Anchor, Anchoring
from pipeline.records.anchoring.family import Families
from pipeline.records.anchoring.mentions import Named, RecordMention


@dataclass(frozen=True)
class Clues:
    sender: str | None = None
    thread: Anchor | None = None
    subject: Named = field(default_factory=Named)
    body: Named = field(default_factory=Named)
    documents: Mapping[str, Named] = field(default_factory=dict)
    #: The documents that ask for money.
    bills: frozenset[str] = frozenset()
    #: The sender's standing records.
    standing: Sequence[int] = ()
    #: Why those must not take the mail.
    elsewhere: str | None = None

    @property
    def texts(self) -> list[Named]:
        return [self.subject, self.body, *self.documents.values()]

    @property
    def record_ids(self) -> list[int]:
        named = [mention.record_id for text in self.texts for mention in text.mentions]
        return [self.thread.record_id, *named] if self.thread else named


def choose(clues: Clues, families: Families) -> Anchoring:
    """A standing record is the last resort, since its number stands on all that its party sends."""
    others = _without_standing(clues, families)
    anchoring = _Chooser(others if others.record_ids else clues, families).choose()
    standing = _standing(clues, families)
    if not others.record_ids and not any(text.unknown for text in clues.texts):
        if clues.elsewhere and not anchoring.anchor:
            anchoring = anchoring.model_copy(update={"reason": clues.elsewhere})
        elif not clues.record_ids and standing:
            anchoring = Anchoring(anchor=standing)
        elif not clues.record_ids and clues.standing:
            anchoring = Anchoring(reason="it names no known record, and its sender has several standing ones")
    return anchoring.model_copy(update={"standing": standing})


def _without_standing(clues: Clues, families: Families) -> Clues:
    def is_other(record_id: int) -> bool:
        return not families.is_standing(record_id)

    def of(named: Named) -> Named:
        return replace(named, mentions=tuple(each for each in named.mentions if is_other(each.record_id)))

    thread = clues.thread if clues.thread and is_other(clues.thread.record_id) else None
    documents = {key: of(named) for key, named in clues.documents.items()}
    return replace(clues, thread=thread, subject=of(clues.subject), body=of(clues.body), documents=documents)


def _standing(clues: Clues, families: Families) -> Anchor | None:
    """The sender's own that the mail names, or their only one. Else the one that the mail's records are under."""
    named = {mention.record_id for text in clues.texts for mention in text.mentions}
    above = {each for each in map(families.standing_above, clues.record_ids) if each}
    own = set(clues.standing)
    chosen = {each for each in above & named if families.lists(each, clues.sender)} or own & above or own or above
    if len(chosen) != 1:
        return None
    anchor = Anchor(record_id=min(chosen), method=AnchorMethod.PARTY, evidence=clues.sender or "")
    return anchor.doubted("its sender has several standing records") if len(own) > 1 and not chosen & named else anchor


class _Chooser:
    def __init__(self, clues: Clues, families: Families) -> None:
        self._clues = clues
        self._families = families
        self._text = [
            *(_anchor(mention, AnchorMethod.SUBJECT) for mention in clues.subject.mentions),
            *(_anchor(mention, AnchorMethod.BODY) for mention in clues.body.mentions),
        ]
        self._unknown_in_text = (*clues.subject.unknown, *clues.body.unknown)
        self._named = {
            key: [_anchor(mention, AnchorMethod.DOCUMENT) for mention in named.mentions]
            for key, named in clues.documents.items()
        }

    def choose(self) -> Anchoring:
        anchor, reason = self._of_item()
        documents = {
            key: self._of_document(key, anchor)
            for key, named in self._clues.documents.items()
            if named.mentions or named.unknown
        }
        if anchor and anchor.method is AnchorMethod.DOCUMENT and any(self._named[key] for key in self._clues.bills):
            # Bills are often sent in a bundle, so one says nothing of the order that the next is for.
            borrowed = anchor.doubted("it names no record, and the mail's is that of another bill")
            documents |= dict.fromkeys(sorted(self._clues.bills - documents.keys()), borrowed)
        return Anchoring(anchor=anchor, reason=None if anchor else reason, documents=documents)

    def _of_item(self) -> tuple[Anchor | None, str]:
        clues, unknown = self._clues, self._unknown_in_text
        if clues.thread:
            return self._with_thread(clues.thread), ""
        if self._text:
            return _doubt_if_unknown(self._one_of(self._text), unknown), f"its text names {self._list(self._text)}"
        in_documents = [anchor for anchors in self._named.values() for anchor in anchors]
        if in_documents:
            anchor = _doubt_if_unknown(self._one_of(in_documents), unknown)
            return anchor, f"its documents name {self._list(in_documents)}"
        unknown += tuple(each for named in clues.documents.values() for each in named.unknown)
        return None, f"no record has the reference {unknown[0]}" if unknown else "it names no known record"

    def _with_thread(self, thread: Anchor) -> Anchor:
        apart = [each for each in self._text if not self._families.in_line(each.record_id, thread.record_id)]
        if apart:
            return thread.doubted(f"its thread is about {self._list([thread])}, but it names {self._list(apart)}")
        anchor = self._one_of([thread, *self._text]) or thread
        return _doubt_if_unknown(anchor, self._unknown_in_text) or anchor

    def _one_of(self, anchors: Sequence[Anchor]) -> Anchor | None:
        """The most specific record that fits them all. Earlier anchors are the better evidence for it."""
        families = self._families
        leaves = families.most_specific(anchor.record_id for anchor in anchors)
        ancestor = families.common_ancestor(leaves)
        if ancestor is None:
            return None
        if len(leaves) > 1:
            # A lab that names a lot and its shipment writes about the lot.
            leaves = [leaf for leaf in leaves if families.lists(leaf, self._clues.sender)] or leaves
        if len(leaves) == 1:
            return next(anchor for anchor in anchors if anchor.record_id == leaves[0])
        named = next((anchor for anchor in anchors if anchor.record_id == ancestor), anchors[0])
        parts = [anchor for anchor in anchors if anchor.record_id in leaves]
        return named.model_copy(update={"record_id": ancestor}).doubted(f"it names {self._list(parts)} at once")

    def _of_document(self, key: str, item: Anchor | None) -> Anchor | None:
        named, unknown = self._named[key], self._clues.documents[key].unknown
        if not named:
            return item and _doubt_if_unknown(item, unknown)
        own = self._bill_anchor(named) if key in self._clues.bills else self._one_of(named)
        if own is None:
            about_item = item and any(self._families.in_line(each.record_id, item.record_id) for each in named)
            return item.doubted(f"its document names {self._list(named)}") if item and about_item else None
        if item and self._families.in_line(own.record_id, item.record_id):
            if item.method is AnchorMethod.DOCUMENT:
                own = _doubt_if_unknown(own, self._unknown_in_text) or own
            elif key in self._clues.bills:
                own = self._bill_anchor([item, *named]) or own
            elif not item.doubt:
                own = item
        elif item and not self._is_documented(item):
            own = own.doubted(f"the mail is about {self._list([item])}, but its document names {self._list([own])}")
        return _doubt_if_unknown(own, unknown)

    def _bill_anchor(self, anchors: Sequence[Anchor]) -> Anchor | None:
        """A supplier bills its order and a forwarder its shipment, whatever else of that family the bill names."""
        if self._families.common_ancestor([anchor.record_id for anchor in anchors]) is None:
            return None
        own = [anchor for anchor in anchors if self._families.lists(anchor.record_id, self._clues.sender)]
        return self._one_of(own or anchors)

    def _is_documented(self, item: Anchor) -> bool:
        """Whether some document is about the mail's own record, so that the others may be about other ones."""
        named = (anchor for anchors in self._named.values() for anchor in anchors)
        return any(self._families.in_line(anchor.record_id, item.record_id) for anchor in named)

    def _list(self, anchors: Sequence[Anchor]) -> str:
        references = list(dict.fromkeys(self._families[anchor.record_id].reference for anchor in anchors))
        if len(references) > 4:
            references[3:] = [f"{len(references) - 3} more"]
        return " and ".join(filter(None, [", ".join(references[:-1]), *references[-1:]]))


def _anchor(mention: RecordMention, method: AnchorMethod) -> Anchor:
    return Anchor(record_id=mention.record_id, method=method, evidence=mention.written)


def _doubt_if_unknown(anchor: Anchor | None, unknown: Sequence[str]) -> Anchor | None:
    return anchor.doubted(f"it also names {unknown[0]}, which no record has") if anchor and unknown else anchor
